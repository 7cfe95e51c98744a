//! A conditional answer with its assumptions.

use itertools::{Itertools, chain};

use crate::analysis::{Conditional, Proof};
use crate::content::Line;
use crate::content::Role::{Doubtful, Good};
use crate::wording::Wording;

pub fn with_status(assumption: String, proof: Proof) -> Line {
    let status = match proof {
        Proof::Open => Doubtful.span("(not proved)"),
        Proof::ByMetadata => Doubtful.span("(proved only by --assume strict-aliasing)"),
        Proof::Proved => Good.span("(proved)"),
    };
    Line::from(assumption) + " " + status
}

pub fn lines<'a>(wording: &Wording<'a>, claim: Line, conditional: &Conditional<'a>) -> Vec<Line> {
    let assumptions = conditional.assumptions.iter();
    provided(claim, assumptions.map(|&(it, proof)| with_status(wording.scev_predicate(it), proof)).unique())
}

/// The claim and a lone condition share a line.
pub fn provided(claim: Line, conditions: impl IntoIterator<Item: Into<Line>>) -> Vec<Line> {
    match conditions.into_iter().at_most_one() {
        Ok(None) => vec![claim],
        Ok(Some(only)) => vec![claim + " if " + only],
        Err(all) => chain([claim + " if"], all.map(bullet)).collect(),
    }
}

pub fn bullet(text: impl Into<Line>) -> Line {
    Line::from("  - ") + text
}
