//! Cases: `.ll` files whose comments say what the analyses and rule files must find.

mod expectations;
mod nests;
mod questions;
mod reduction;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use crate::analyst::{self, RuleSet};
use crate::driver::{Diagnostic, Input, Linking, Program, Quiet, Source, Study, Subject};
use crate::report::{OwnCell, Results, whereabouts};
use crate::{analysis, ir};
use expectations::{Case, Expectation};

#[derive(Default)]
pub struct Settings {
    /// The rule files for every case, besides those that it names.
    pub rules: Vec<PathBuf>,
    pub running: analyst::Settings,
    pub lowering: ir::Options,
}

#[derive(Default)]
pub struct Outcome {
    pub held: usize,
    pub failures: Vec<Diagnostic>,
    /// About the text of the rule files.
    pub warnings: Vec<Diagnostic>,
}

/// The answer, if there is one, or what is wrong with the question.
type Answer = Result<Option<String>, String>;

const UNKNOWN: &str = "this is no known question";

fn word(name: impl Into<&'static str>) -> String {
    name.into().to_owned()
}

/// `None` if there are no items.
fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> Option<String> {
    items.into_iter().reduce(|text, item| text + separator + &item)
}

/// The files that are named, and the `.ll` files under the directories, in order.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut found = Vec::new();
    for path in paths {
        let failure = |cause: String| Diagnostic::new(path.display(), cause);
        let entries: Vec<_> =
            WalkDir::new(path).sort_by_file_name().into_iter().try_collect().map_err(|error| {
                failure(error.io_error().map_or_else(|| error.to_string(), ToString::to_string))
            })?;
        let is_case = |it: &&walkdir::DirEntry| {
            it.path().is_file() && (it.depth() == 0 || it.path().extension() == Some("ll".as_ref()))
        };
        let before = found.len();
        found.extend(entries.iter().filter(is_case).map(|it| it.path().to_owned()));
        if found.len() == before {
            return Err(failure("there is no .ll file here".into()));
        }
    }
    Ok(found)
}

pub fn run(path: &Path, settings: &Settings, announce: &dyn Fn(&str)) -> Result<Outcome, Diagnostic> {
    let input = Input::load(&Source::Path(path.to_owned()))?;
    let program = Program::open(&input, settings.lowering)?;
    let case = Case::read(path, program.function_count())?;
    let running = analyst::Settings {
        facts: [&settings.running.facts[..], &case.facts].concat(),
        ..settings.running.clone()
    };
    let rules = RuleSet::load(&[&settings.rules[..], &case.rules].concat(), &running, announce)?;

    let (all, options) =
        (program.select(None), analysis::Options { strict_aliasing: case.is_strict, ..Default::default() });
    program.link(&Linking::default(), &all);
    let study = Study::begin(&program, &all, options, &rules, &Quiet)?;
    let ask = |subject: &Subject<'_, '_>| {
        let answer = |it: &Expectation| questions::Subject(subject.analysis).answer(&it.words());
        Ok((case.expectations[subject.number].iter().map(answer).collect_vec(), study.evidence(subject)))
    };
    let (answers, evidence): (Vec<_>, Vec<_>) = study.run(&all, ask)?.into_iter().unzip();
    let results = study.check(evidence.into_iter().flatten().collect())?.remove(0);

    let mut outcome = Outcome { warnings: rules.warnings().collect(), ..Outcome::default() };
    for (function, (expectations, answers)) in case.expectations.iter().zip(answers).enumerate() {
        for (expectation, built_in) in expectations.iter().zip(answers) {
            let own =
                answer_of_rules(&rules, &results, program.function_name(function), &expectation.words());
            match expectation.complaint(own.unwrap_or(built_in)) {
                Some(complaint) => {
                    outcome.failures.push(Diagnostic::new(path.display(), complaint).at(expectation.line))
                }
                None => outcome.held += 1,
            }
        }
    }
    Ok(outcome)
}

/// `None` unless the question is to the rule files.
fn answer_of_rules(rules: &RuleSet, results: &Results, function: &str, question: &[&str]) -> Option<Answer> {
    let found = match *question {
        ["finding", rule] if !rules.may_find(rule) => {
            return Some(Err("no rule file has such a finding".into()));
        }
        ["rows", name] if !rules.reports(name) => {
            return Some(Err("no rule file reports such a relation".into()));
        }
        ["finding", rule] => {
            let findings =
                results.findings.iter().filter(|it| it.rule == rule && it.function.exact == function);
            findings.map(|it| it.message.clone()).collect_vec()
        }
        ["rows", name] => {
            let rows = results.relations.iter().filter(|it| it.name == name).flat_map(|it| &it.rows);
            let rows = rows.filter(|row| whereabouts(row).0.is_none_or(|it| it.exact == function));
            rows.map(|row| row.iter().map(OwnCell::text).join(", ")).collect_vec()
        }
        _ => return None,
    };
    Some(Ok(joined(found, " | ")))
}
