//! The findings that `--deny` forbids.

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::Diagnostic;
use crate::analyst::RuleSet;
use crate::report::{BuiltIn, Finding, Severity};

/// The kinds of `--deny`: rules, and severities from which on all is denied.
pub struct Denied<'a>(&'a [String]);

impl<'a> Denied<'a> {
    /// A misspelt kind would let everything pass, so it is an error.
    pub fn new(kinds: &'a [String], rules: &RuleSet) -> Result<Self, Diagnostic> {
        let is_known = |kind: &&String| {
            kind.parse::<BuiltIn>().is_ok() || kind.parse::<Severity>().is_ok() || rules.may_find(kind)
        };
        kinds.iter().find(|kind| !is_known(kind)).map_or(Ok(Self(kinds)), |kind| {
            let known = BuiltIn::iter().map(<&str>::from).chain(Severity::iter().map(Into::into)).join(", ");
            Err(Diagnostic::new(
                format!("--deny {kind}"),
                format!("expected the name of a rule in a rule file, or one of {known}"),
            ))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn covers(&self, rule: &str, severity: Severity) -> bool {
        self.0.iter().any(|kind| kind == rule || kind.parse().is_ok_and(|least: Severity| severity >= least))
    }

    pub fn built_in(&self) -> Vec<BuiltIn> {
        BuiltIn::iter().filter(|&kind| self.covers(kind.into(), kind.severity())).collect()
    }

    /// Makes errors of the denied findings, and counts them.
    pub fn apply(&self, findings: &mut [Finding]) -> usize {
        let denied = findings.iter_mut().filter(|it| self.covers(&it.rule, it.severity));
        denied.fold(0, |count, finding| {
            finding.severity = Severity::Error;
            count + 1
        })
    }
}
