//! Which findings a run shows, and which it forbids.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::{Diagnostic, MAX_INPUT_BYTES, read_text};
use crate::analyst::{RuleSet, advice};
use crate::report::{BuiltIn, FINGERPRINT, Finding, Fingerprints, Severity, Sources};

static SILENCER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?://|/\*|!|^[cC*]\s).*?\bloopfacts:\s*allow\b(?:\s*\(([^)]*)\))?").expect("a valid pattern")
});

/// Rules, and severities that stand for themselves and the higher ones.
#[derive(Default)]
pub struct Kinds(Vec<String>);

impl Kinds {
    /// A misspelt kind would let everything pass, so it is an error.
    pub fn new(option: &str, kinds: &[String], rules: &RuleSet) -> Result<Self, Diagnostic> {
        let known = BuiltIn::iter().map(<&str>::from).chain(Severity::iter().map(Into::into));
        let known = known.chain(advice::FILES.iter().map(|it| it.0)).collect_vec();
        kinds.iter().find(|it| !known.contains(&&it[..]) && !rules.may_find(it)).map_or(
            Ok(Self(kinds.to_vec())),
            |kind| {
                let cause =
                    format!("expected the name of a rule in a rule file, or one of {}", known.join(", "));
                Err(Diagnostic::new(format!("{option} {kind}"), cause))
            },
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn covers(&self, rule: &str, severity: Severity) -> bool {
        self.0.iter().any(|kind| kind == rule || kind.parse().is_ok_and(|least: Severity| severity >= least))
    }
}

#[derive(Default)]
pub struct Gates {
    pub denied: Kinds,
    pub only: Kinds,
    /// Here a severity stands for itself alone.
    pub allowed: Kinds,
    /// The fingerprints of the old findings.
    pub baseline: HashSet<String>,
}

/// A comment on the finding's line, or alone on the one above it and its directives.
fn is_silenced(finding: &Finding, sources: &Sources) -> bool {
    let Some(at) = finding.location() else { return false };
    let mut above = (1..at.line).rev().map_while(|it| sources.line(&at.file, it));
    let above =
        above.find(|it| !it.trim_start().starts_with("#pragma") && !it.trim_start().starts_with("!$"));
    let alone = above.and_then(|line| {
        SILENCER.captures(line).filter(|it| line[..it.get_match().start()].trim().is_empty())
    });
    let comments =
        sources.line(&at.file, at.line).and_then(|it| SILENCER.captures(it)).into_iter().chain(alone);
    comments
        .into_iter()
        .any(|it| it.get(1).is_none_or(|rules| rules.as_str().split(',').any(|it| it.trim() == finding.rule)))
}

impl Gates {
    /// The fingerprints in a SARIF log of an earlier run.
    pub fn read_baseline(path: &Path) -> Result<HashSet<String>, Diagnostic> {
        let failure = |cause: &str| {
            Diagnostic::new(path.display(), format!("a baseline is a log of `--format sarif`, and {cause}"))
        };
        let log: Value = serde_json::from_str(&read_text(path, MAX_INPUT_BYTES)?)
            .map_err(|error| failure(&format!("this is no JSON: {error}")).at(error.line()))?;
        let results = log["runs"][0]["results"].as_array().ok_or_else(|| failure("this has no results"))?;
        Ok(results
            .iter()
            .filter_map(|it| Some(it["partialFingerprints"][FINGERPRINT].as_str()?.to_owned()))
            .collect())
    }

    /// The built-in findings that are asked for by name.
    pub fn built_in(&self) -> Vec<BuiltIn> {
        BuiltIn::iter()
            .filter(|&kind| {
                [&self.denied, &self.only].iter().any(|it| it.covers(kind.into(), kind.severity()))
            })
            .collect()
    }

    /// Gives the findings their fingerprints, and drops those that are not to be shown.
    pub fn sift(&self, findings: &mut Vec<Finding>, sources: &Sources, fingerprints: &mut Fingerprints) {
        findings.retain_mut(|it| {
            it.fingerprint = fingerprints.next(it);
            let is_chosen = self.only.is_empty()
                || [&self.only, &self.denied].iter().any(|kinds| kinds.covers(&it.rule, it.severity));
            let is_allowed =
                self.allowed.0.iter().any(|kind| *kind == it.rule || kind.parse() == Ok(it.severity));
            is_chosen && !is_allowed && !self.baseline.contains(&it.fingerprint) && !is_silenced(it, sources)
        });
    }

    /// Makes an error of a denied finding, and says so.
    pub fn deny(&self, finding: &mut Finding) -> bool {
        let is_denied = self.denied.covers(&finding.rule, finding.severity);
        finding.severity = if is_denied { Severity::Error } else { finding.severity };
        is_denied
    }
}
