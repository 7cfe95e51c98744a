//! The part of a function's journal that leads to the results asked for, in words.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::places::Subject;
use super::results::{self, Results};
use super::sentences::Sentences;
use crate::analysis::Analysis;
use crate::content::outline::{accesses, concurrency, counts};
use crate::model::journal::Journal;
use crate::wording::{Wording, limit_phrase, printable};

#[derive(Serialize)]
pub struct Derivations {
    pub function: String,
    /// The limits that the analysis hit, in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<&'static str>,
    /// Hooks have rewritten the function.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hooked: bool,
    pub subjects: Vec<Explained>,
    /// Each step comes after its premises.
    pub steps: Vec<Step>,
    /// How often each named rule has fired in the function.
    pub firings: BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
pub struct Explained {
    pub kind: &'static str,
    /// As the command line takes it.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// What the text report says.
    #[serde(skip)]
    pub heading: Vec<String>,
    pub results: Vec<Conclusion>,
}

#[derive(Serialize)]
pub struct Conclusion {
    pub key: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub answer: String,
    pub step: usize,
}

#[derive(Serialize)]
pub struct Step {
    pub relation: &'static str,
    pub claim: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fact: bool,
    /// The source's name of an instruction's value, and its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub premises: Vec<usize>,
}

impl Derivations {
    pub(super) fn of<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, subjects: &[Subject<'a>]) -> Self {
        let journal = analysis.function.journal.as_ref().expect("the analysis has kept a journal");
        let mut subjects = subjects.iter().map(|&it| explained(analysis, wording, journal, it)).collect_vec();
        let needed =
            reachable(journal, subjects.iter().flat_map(|it| &it.results).map(|it| it.step).collect());
        let numbers: FxHashMap<usize, usize> = needed.iter().copied().zip(0..).collect();
        subjects.iter_mut().flat_map(|it| &mut it.results).for_each(|it| it.step = numbers[&it.step]);
        let sentences = Sentences { function: analysis.function, wording };
        let in_words = |&number: &usize| {
            let step = journal.step(number);
            let defined = Sentences::defined_by(&step.sentence);
            Step {
                relation: step.relation,
                claim: sentences.of(&step.sentence),
                rule: step.rule,
                fact: step.rule.is_none(),
                variable: defined.and_then(|v| wording.source_name(v)).map(printable),
                location: defined.and_then(|v| wording.place_of(v)).map(|it| it.short()),
                premises: step.premises.iter().map(|it| numbers[it]).collect(),
            }
        };
        Derivations {
            function: analysis.function.facts.function_name().to_owned(),
            limits: analysis.limits.iter().copied().map(limit_phrase).collect(),
            hooked: false,
            subjects,
            firings: journal.firings().into_iter().collect(),
            steps: needed.iter().map(in_words).collect(),
        }
    }
}

/// The steps and all their premises, in the journal's order.
fn reachable(journal: &Journal<'_>, mut pending: Vec<usize>) -> Vec<usize> {
    let mut found = BTreeSet::new();
    while let Some(number) = pending.pop() {
        if found.insert(number) {
            pending.extend(journal.step(number).premises);
        }
    }
    found.into_iter().collect()
}

fn explained<'a>(
    analysis: &Analysis<'a>,
    wording: &Wording<'a>,
    journal: &Journal<'a>,
    subject: Subject<'a>,
) -> Explained {
    let mut results = Results { analysis, journal, found: Vec::new() };
    let (kind, name, place, heading) = match subject {
        Subject::Loop(l) => {
            let (findings, place) = (&analysis.loops[l.id.index()], wording.loop_place(l));
            let title = format!("{}  {}", wording.loop_title(l), wording.loop_whereabouts(l));
            let lines =
                [counts::lines(wording, findings), concurrency::lines(wording, analysis, findings)].concat();
            let heading =
                [title].into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect();
            results.of_loop(findings);
            ("loop", l.header().name().to_owned(), place, heading)
        }
        Subject::Access(a) => {
            let findings = &analysis.accesses[a.number as usize];
            let lines = accesses::lines(wording, findings, analysis.placements([a])[0]);
            let heading = lines.iter().map(ToString::to_string).collect();
            let name = results::position(a.instruction);
            results.of_access(findings);
            let kind = a.kind.expect("a real access has a kind").into();
            (kind, name, wording.place_of(a.instruction), heading)
        }
        Subject::Value(v) => {
            let formula = Some(v.evolution()).filter(|&it| it != v.atom() && !it.is_nameless());
            let formula = formula.map(|it| format!("  is {}", wording.formula(it, v.innermost_loop())));
            let range = Some(v.range())
                .filter(|it| v.is_integer() && !it.is_full())
                .map(|it| format!("  lies from {} to {}", it.smin, it.smax));
            let heading = [Some(wording.instruction(v)), formula, range].into_iter().flatten().collect();
            results.of_value(v);
            ("value", v.name().to_owned(), wording.place_of(v), heading)
        }
    };
    Explained { kind, name, location: place.map(|it| it.full()), heading, results: results.found }
}
