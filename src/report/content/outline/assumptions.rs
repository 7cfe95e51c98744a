//! A conditional answer with its assumptions.

use itertools::{Either, Itertools, chain};

use crate::analysis::{Conditional, Proof};
use crate::content::Line;
use crate::content::Role::{Doubtful, Good};
use crate::model::{Assumption, Loop, ScevPredicate, Value};
use crate::wording::Wording;

pub fn with_status(assumption: String, proof: Proof) -> Line {
    let status = match proof {
        Proof::Open => Doubtful.span("(not proved)"),
        Proof::ByMetadata => Doubtful.span("(proved only by --assume strict-aliasing)"),
        Proof::ByLanguage => Good.span("(proved by the language)"),
        Proof::Proved => Good.span("(proved)"),
    };
    Line::from(assumption) + " " + status
}

/// An assumption that is proved is no condition.
pub fn lines<'a>(wording: &Wording<'a>, claim: Line, conditional: &Conditional<'a>) -> Vec<Line> {
    let (errors, others) =
        without_errors(conditional.assumptions.iter().map(|&(it, proof)| (Assumption::Scev(it), proof)));
    let open = others
        .into_iter()
        .filter(|it| it.1 != Proof::Proved)
        .map(|(it, proof)| with_status(wording.assumption(it), proof));
    excepted(provided(claim, open.unique()), wording.unless(errors))
}

/// The claim with the open assumptions of a region or a verdict.
pub fn assuming<'a>(wording: &Wording<'a>, claim: Line, all: &[(Assumption<'a>, Proof)]) -> Vec<Line> {
    let (errors, others) = without_errors(all.iter().copied());
    excepted(provided(claim, wording.assumptions(&others)), wording.unless(errors))
}

type Errors<'a> = Vec<(Loop<'a>, Value<'a>)>;

fn without_errors<'a>(
    all: impl Iterator<Item = (Assumption<'a>, Proof)>,
) -> (Errors<'a>, Vec<(Assumption<'a>, Proof)>) {
    all.partition_map(|it| match it.0 {
        Assumption::Scev(ScevPredicate::NoError(l, call)) => Either::Left((l, call)),
        _ => Either::Right(it),
    })
}

fn excepted(mut lines: Vec<Line>, exception: Option<String>) -> Vec<Line> {
    match (&mut lines[..], exception) {
        ([only], Some(text)) => *only += format!(", {text}"),
        (_, text) => lines.extend(text.map(|it| Line::from(it).indented())),
    }
    lines
}

/// The claim and a lone condition share a line.
fn provided(claim: Line, conditions: impl IntoIterator<Item: Into<Line>>) -> Vec<Line> {
    match conditions.into_iter().at_most_one() {
        Ok(None) => vec![claim],
        Ok(Some(only)) => vec![claim + " if " + only],
        Err(all) => chain([claim + " if"], all.map(bullet)).collect(),
    }
}

pub fn bullet(text: impl Into<Line>) -> Line {
    Line::from("  - ") + text
}
