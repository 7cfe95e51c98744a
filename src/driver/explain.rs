//! The explanations of all that is at one place.

use std::borrow::Cow;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use loopfacts_linking::Purpose;

use super::alias::only_match;
use super::study::Study;
use super::{Diagnostic, Filter, Observer, Program};
use crate::analysis::Options;
use crate::analyst::RuleSet;
use crate::explain::{self, Derivations, Format, Place};
use crate::report::wording::printable;

/// How many lines an error offers in place of one that has nothing to explain.
const LISTED_LINES: usize = 6;

pub fn explain(
    program: &Program,
    function: Option<&Filter>,
    place: &Place,
    options: Options,
    rules: &RuleSet,
    format: Format,
    observer: &dyn Observer,
) -> Result<String, Diagnostic> {
    let selected = match (place, function) {
        (Place::Line { .. }, _) | (Place::Everywhere, None) => program.select(function),
        (_, Some(filter)) => vec![only_match(program, filter)?],
        (_, None) if program.function_count() == 1 => vec![0],
        (_, None) => {
            return Err(
                program.error("a place is FILE:LINE, or a name in the function that --function selects")
            );
        }
    };
    if let (Some(filter), []) = (function, &selected[..]) {
        return Err(program.error(filter.complaint()));
    }
    let mut study = Study::begin(program, &selected, options, rules, observer)?;
    study.purpose = Purpose::Explanation;
    let outcomes = program.run(&selected, observer, |number, facts| {
        let informed = place.may_be_in(facts).then(|| study.informed(number, Cow::Borrowed(facts)));
        let found = informed.and_then(|it| explain::of_function(&it, options, place));
        let found = found.map(|it| Derivations { hooked: study.is_hooked(number), ..it });
        Ok((found, place.lines_in(facts), !facts.location.is_empty()))
    })?;
    let (found, lines, are_located): (Vec<_>, Vec<_>, Vec<bool>) = outcomes.into_iter().multiunzip();
    let found = found.into_iter().flatten().collect_vec();
    match found[..] {
        // What was asked about may lie in the function that was lost.
        [] if are_located.len() < selected.len() => Ok(String::new()),
        [] => Err(program.error(printable(&nothing_at(place, lines.concat(), are_located.contains(&true))))),
        _ => Ok(explain::render(&found, format)),
    }
}

fn nothing_at(place: &Place, lines: Vec<u32>, has_locations: bool) -> String {
    match place {
        Place::Everywhere => "there is no loop and no memory access to explain".to_owned(),
        Place::Line { .. } if !has_locations => {
            "the input has no source lines; compile it with -g, or give --function and a name of the IR"
                .to_owned()
        }
        Place::Line { file, .. } if lines.is_empty() => format!("no code comes from a file named `{file}`"),
        Place::Line { file, line } => {
            let others = lines.into_iter().filter(|it| it != line).ordered_by(|it| (it.abs_diff(*line), *it));
            let nearest = others.dedup().take(LISTED_LINES).ordered().join(", ");
            format!(
                "no loop, access or integer is at {file}:{line}; the nearest lines with code are {nearest}"
            )
        }
        Place::Position { block, index } => format!("no access, integer or pointer is at {block}:{index}"),
        Place::Name(name) => format!(
            "no loop header, access, integer or pointer is named `{name}` \
             (a promoted stack slot and its loads exist only with --keep-slots)"
        ),
    }
}
