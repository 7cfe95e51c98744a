//! `loopfacts alias`: the verdict on accesses that the user names.

mod answers;
mod subjects;

use itertools::{Itertools, iproduct};

pub use answers::cast_of;

use super::Format;
use super::wording::{Wording, printable};
use crate::analysis::{self, Analysis};
use crate::facts::FunctionFacts;

/// Each pair is a run of the alias rules, and a paragraph to read.
const MAX_PAIRS: usize = 400;

/// Answers for each pair of the accesses that `first` and `second` name. An error says what is wrong with a name.
pub fn alias_query(
    facts: &FunctionFacts,
    options: analysis::Options,
    first: &str,
    second: &str,
    format: Format,
) -> Result<String, String> {
    analysis::analyze(facts, options, |analysis| answer(analysis, [first, second], format))
        .map_err(|it| printable(&it))
}

fn answer(analysis: &Analysis<'_>, [first, second]: [&str; 2], format: Format) -> Result<String, String> {
    let unused_number = analysis.accesses.len() as u32;
    let firsts = subjects::named(analysis, first, unused_number)?;
    let seconds = subjects::named(analysis, second, unused_number + 1)?;
    if firsts.len() * seconds.len() > MAX_PAIRS {
        return Err(format!(
            "`{first}` is {} accesses and `{second}` is {}, which makes more than {MAX_PAIRS} pairs; \
             name a load or a pointer of the IR instead",
            firsts.len(),
            seconds.len()
        ));
    }
    // Where both name one line, each pair of its accesses is asked about once.
    let mut pairs = iproduct!(firsts, seconds).unique_by(|&(a, b)| (a.min(b), a.max(b))).collect_vec();
    if pairs.len() > 1 {
        pairs.retain(|(a, b)| a != b);
    }
    Ok(answers::render(analysis, &Wording::new(analysis), &pairs, format))
}
