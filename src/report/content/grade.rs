//! How good the count of a loop is.

use crate::analysis::{LoopFindings, Proof};

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Exact,
    /// Conditional, with all its assumptions proved.
    Proved,
    Conditional,
    Bound,
    Unknown,
}

impl Grade {
    /// `is_proved` is about the conditional count, if there is one.
    pub fn new(has_count: bool, is_proved: Option<bool>, has_bound: bool) -> Self {
        match is_proved {
            _ if has_count => Grade::Exact,
            Some(true) => Grade::Proved,
            Some(false) => Grade::Conditional,
            None if has_bound => Grade::Bound,
            None => Grade::Unknown,
        }
    }

    pub(super) fn of(findings: &LoopFindings<'_>) -> Self {
        let is_proved = findings.conditional.as_ref().map(|it| it.proof() == Proof::Proved);
        Grade::new(findings.count.is_some(), is_proved, findings.upper_bound().is_some())
    }

    /// Whether the count holds with nothing left to assume.
    pub fn is_certain(self) -> bool {
        self <= Grade::Proved
    }
}
