//! `loopfacts explain`: the derivations of the results at a place, from the journal of the rules that fired.

mod definitions;
mod derivation;
mod dot;
mod json;
mod places;
mod results;
mod sentences;
mod text;

use itertools::Itertools;

pub use derivation::Derivations;
pub use places::Place;
use places::Subject;

use crate::analysis::{self, Options};
use crate::facts::FunctionFacts;
use crate::text::style::{FAINT, paint};
use crate::wording::Wording;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// What holds, and the reasons for it in the source's terms.
    Sentences,
    /// The same with the derivations.
    Text,
    Json,
    Dot,
}

/// The explanations of one function, or `None` if it has nothing at the place.
pub fn of_function(facts: &FunctionFacts, options: Options, place: &Place) -> Option<Derivations> {
    analysis::analyze_with_journal(facts, options, |analysis| {
        let wording = Wording::new(analysis);
        let subjects = place.subjects(analysis, &wording);
        (!subjects.is_empty()).then(|| Derivations::of(analysis, &wording, &subjects))
    })
}

/// The explanations of a function's loops and of the accesses in them, as JSON.
pub fn of_loops(facts: &FunctionFacts, options: Options) -> String {
    analysis::analyze_with_journal(facts, options, |analysis| {
        let accesses = analysis
            .accesses
            .iter()
            .filter(|it| !it.movements.is_empty())
            .map(|it| Subject::Access(it.access));
        let subjects = analysis.function.loops().map(Subject::Loop).chain(accesses).collect_vec();
        serde_json::to_string(&Derivations::of(analysis, &Wording::new(analysis), &subjects))
            .expect("all keys are strings")
    })
}

pub fn render(functions: &[Derivations], format: Format) -> String {
    match format {
        Format::Sentences => {
            let hint = paint(FAINT, "-v derives each of these, rule by rule.");
            format!("{}\n{hint}\n", functions.iter().map(|it| text::render(it, false)).join("\n"))
        }
        Format::Text => functions.iter().map(|it| text::render(it, true)).join("\n"),
        Format::Json => json::render(functions),
        Format::Dot => dot::render(functions),
    }
}
