//! What makes a run exit with status 3: `--deny`, and `loopfacts diff`.

use std::path::PathBuf;

use crate::analyst::RuleSet;
use crate::diff;
use crate::driver::Diagnostic;
use crate::report::{BuiltIn, Finding, Format, Severity};
use anstyle::AnsiColor;
use clap::Args;
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::console::Console;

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

#[derive(Args)]
#[command(after_help = "\
Example:
  loopfacts analyze -p build --format jsonl -o new.jsonl
  loopfacts diff old.jsonl new.jsonl

The exit status is 3 if something became worse.")]
pub struct Diff {
    /// The earlier report, from `analyze --format jsonl`
    old: PathBuf,
    /// The later report
    new: PathBuf,
}

pub fn diff(arguments: &Diff, console: &Console) -> Result<(), Diagnostic> {
    let diff::Comparison { changes, matched_loops, added_loops, removed_loops } =
        diff::compare(&arguments.old, &arguments.new)?;
    let lines = changes.iter().sorted_by_key(|it| !it.is_worse).map(|change| {
        let (word, colour) =
            if change.is_worse { ("worse", AnsiColor::Red) } else { ("better", AnsiColor::Green) };
        let style = colour.on_default().bold();
        format!("{style}{word}:{style:#} {}\n", change.text)
    });
    let worse = changes.iter().filter(|it| it.is_worse).count();
    let better = changes.len() - worse;
    let totals = format!(
        "{worse} worse, {better} better; loops: {matched_loops} matched, {added_loops} added, {removed_loops} removed\n"
    );
    console.print(Format::Text, [lines.collect::<String>().as_str(), &totals]);
    if worse > 0 {
        console.close_gate();
    }
    Ok(())
}
