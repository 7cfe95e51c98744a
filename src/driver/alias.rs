//! One alias question about one function.

use itertools::Itertools;

use super::{Diagnostic, Filter, Observer, Program};
use crate::analysis;
use crate::report::{self, Format};

/// How many of the functions that match an ambiguous pattern are named.
const LISTED_CANDIDATES: usize = 5;

pub fn alias(
    program: &Program,
    function: &Filter,
    [first, second]: [&str; 2],
    options: analysis::Options,
    format: Format,
    observer: &dyn Observer,
) -> Result<String, Diagnostic> {
    let selected = [only_match(program, function)?];
    let answers = program.run_informed(&selected, observer, |facts| {
        report::alias_query(facts, options, first, second, format)
    });
    Ok(answers?.concat())
}

/// A whole name wins over the names that merely contain it.
pub(super) fn only_match(program: &Program, filter: &Filter) -> Result<usize, Diagnostic> {
    let (named, others): (Vec<_>, Vec<_>) = program
        .select(Some(filter))
        .into_iter()
        .partition(|&function| filter.is_name_of(program.function_name(function)));
    let pattern = filter.pattern();
    match if named.is_empty() { &others[..] } else { &named[..] } {
        [function] => Ok(*function),
        [] => Err(program.error(filter.complaint())),
        several => {
            let names = several
                .iter()
                .take(LISTED_CANDIDATES)
                .map(|&function| program.function_name(function))
                .join(", ");
            let more = if several.len() > LISTED_CANDIDATES { ", ..." } else { "" };
            Err(program
                .error(format!("{} functions match `{pattern}`; name one: {names}{more}", several.len())))
        }
    }
}
