//! A conditional answer with its assumptions.

use itertools::Itertools;

use super::style::{DOUBTFUL, GOOD, paint};
use crate::analysis::{Conditional, Proof};
use crate::report::wording::Wording;

/// The claim and a lone assumption share a line.
pub fn lines<'a>(wording: &Wording<'a>, claim: &str, conditional: &Conditional<'a>) -> Vec<String> {
    let status = |proof| match proof {
        Proof::Open => paint(DOUBTFUL, "(not proved)"),
        Proof::ByMetadata => paint(DOUBTFUL, "(proved only by --assume strict-aliasing)"),
        Proof::Proved => paint(GOOD, "(proved)"),
    };
    let assumptions = conditional
        .assumptions
        .iter()
        .map(|&(it, proof)| format!("{} {}", wording.assumption(it), status(proof)));
    match &assumptions.unique().collect_vec()[..] {
        [only] => vec![format!("{claim} if {only}")],
        all => {
            std::iter::once(format!("{claim} if")).chain(all.iter().map(|it| format!("  - {it}"))).collect()
        }
    }
}
