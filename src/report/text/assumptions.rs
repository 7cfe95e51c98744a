//! A conditional answer with its assumptions.

use itertools::Itertools;

use super::style::{DOUBTFUL, GOOD, paint};
use crate::analysis::{Conditional, Proof};
use crate::wording::Wording;

pub fn status(proof: Proof) -> String {
    match proof {
        Proof::Open => paint(DOUBTFUL, "(not proved)"),
        Proof::ByMetadata => paint(DOUBTFUL, "(proved only by --assume strict-aliasing)"),
        Proof::Proved => paint(GOOD, "(proved)"),
    }
}

pub fn lines<'a>(wording: &Wording<'a>, claim: &str, conditional: &Conditional<'a>) -> Vec<String> {
    let assumptions = conditional
        .assumptions
        .iter()
        .map(|&(it, proof)| format!("{} {}", wording.scev_predicate(it), status(proof)));
    provided(claim, assumptions.unique().collect())
}

/// The claim and a lone condition share a line.
pub fn provided(claim: &str, open: Vec<String>) -> Vec<String> {
    match &open[..] {
        [] => vec![claim.to_owned()],
        [only] => vec![format!("{claim} if {only}")],
        all => {
            std::iter::once(format!("{claim} if")).chain(all.iter().map(|it| format!("  - {it}"))).collect()
        }
    }
}
