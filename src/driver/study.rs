//! The analysis of a program with analysts' rules around it: hooks before, checks after.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use loopfacts_linking::Purpose;
use rustc_hash::FxHashSet;

use super::profile::Profile;
use super::{Diagnostic, Observer, Program, decode};
use crate::analysis::{self, Analysis, Stopwatch};
use crate::analyst::derived::Derived;
use crate::analyst::hooks::{self, Statement};
use crate::analyst::legend::{Legend, is_in_loop};
use crate::analyst::{Extract, RuleSet, Stage, Wanted};
use crate::exchange::ids::Id;
use crate::facts::FunctionFacts;
use crate::report::{Results, Stated, Wording};

pub struct Study<'a, 'p> {
    program: &'a Program<'p>,
    options: analysis::Options,
    rules: &'a RuleSet,
    observer: &'a dyn Observer,
    /// What the checks read.
    wanted: Wanted,
    wanted_derived: Vec<bool>,
    hooked: HashMap<usize, Hooked>,
    profile: Mutex<Profile>,
    pub(super) purpose: Purpose,
}

/// A function that hooks state something about.
struct Hooked {
    statements: Vec<Statement>,
    facts: FunctionFacts,
}

/// One function, analysed with all statements about it.
pub struct Subject<'r, 'a> {
    pub number: usize,
    pub analysis: &'r Analysis<'a>,
}

/// What the checks need of one function.
pub struct Evidence {
    number: usize,
    rows: Extract,
    legend: Legend,
}

impl<'a, 'p> Study<'a, 'p> {
    /// Runs the hooks on the selected functions of a program that is linked.
    pub fn begin(
        program: &'a Program<'p>,
        selected: &[usize],
        options: analysis::Options,
        rules: &'a RuleSet,
        observer: &'a dyn Observer,
    ) -> Result<Self, Diagnostic> {
        let wanted = rules.wanted(Stage::Checks);
        let (wanted_derived, hooked, profile) = (wanted.derived(), HashMap::new(), Mutex::default());
        let mut study = Study {
            program,
            options,
            rules,
            observer,
            wanted,
            wanted_derived,
            hooked,
            profile,
            purpose: Purpose::Report,
        };
        if rules.has(Stage::Hooks) {
            study.hooked = study.hook(selected)?;
        }
        Ok(study)
    }

    fn hook(&self, selected: &[usize]) -> Result<HashMap<usize, Hooked>, Diagnostic> {
        let wanted = self.rules.wanted(Stage::Hooks);
        let extract = |number, facts: &FunctionFacts| Ok(wanted.extract(number, facts, None, |_| {}));
        let extracts = self.program.run(selected, self.observer, extract)?;
        let mut statements = Vec::new();
        for file in self.rules.with(Stage::Hooks) {
            let outcome = file.run(Stage::Hooks, &wanted, &extracts)?;
            self.profile().rules += &outcome.profile;
            for table in &outcome.tables {
                statements.extend(hooks::statements(file, table)?);
            }
        }
        let mut statements = statements.into_iter().into_group_map();
        let functions = statements.keys().copied().ordered().collect_vec();
        let rewrite =
            |number, facts: &FunctionFacts| Ok((number, hooks::rewritten(facts, &statements[&number])));
        let rewritten = self.program.run(&functions, self.observer, rewrite)?;
        let hooked = |(number, facts): (usize, Result<_, Diagnostic>)| {
            Ok((number, Hooked { statements: statements.remove(&number).unwrap_or_default(), facts: facts? }))
        };
        rewritten.into_iter().map(hooked).collect()
    }

    /// Analyses each function, and gives it to the task.
    pub fn run<R: Send>(
        &self,
        functions: &[usize],
        task: impl Fn(&Subject<'_, '_>) -> Result<R, String> + Sync,
    ) -> Result<Vec<R>, Diagnostic> {
        self.program.run_together(functions, self.observer, &|batch| {
            let informed =
                batch.into_iter().map(|(number, facts)| (number, self.informed(number, facts))).collect_vec();
            let (all, stopwatch) = (informed.iter().map(|it| &it.1).collect_vec(), Stopwatch::default());
            let results = analysis::analyze_together(&all, self.options, &stopwatch, |analyses| {
                informed
                    .iter()
                    .zip(analyses)
                    .map(|(it, analysis)| task(&Subject { number: it.0, analysis }))
                    .collect()
            });
            self.profile().add_stages(&stopwatch);
            results
        })
    }

    pub(super) fn is_hooked(&self, function: usize) -> bool {
        self.hooked.contains_key(&function)
    }

    /// The function's facts with what hooks state, and what the rest of the program tells.
    pub(super) fn informed(&self, function: usize, facts: Cow<'_, FunctionFacts>) -> FunctionFacts {
        self.program.informed(
            function,
            self.hooked.get(&function).map_or(facts, |it| Cow::Borrowed(&it.facts)),
            self.purpose,
        )
    }

    /// As the input has them.
    pub fn facts(&self, subject: &Subject<'_, '_>) -> Cow<'p, FunctionFacts> {
        self.program.facts(subject.number).expect("a function that is analysed can be read").0
    }

    /// If hooks state something about the function: its analysis without them, and the statements.
    pub(super) fn without_hooks(
        &self,
        subject: &Subject<'_, '_>,
        consume: impl FnOnce(&Analysis<'_>, Vec<Stated>),
    ) {
        let Some(Hooked { statements, .. }) = self.hooked.get(&subject.number) else { return };
        analysis::analyze(
            &self.program.informed(subject.number, self.facts(subject), Purpose::Report),
            self.options,
            |plain| {
                let wording = Wording::new(plain);
                consume(plain, statements.iter().map(|it| it.stated(plain, &wording)).collect())
            },
        )
    }

    /// `None` if there are no checks.
    pub fn evidence(&self, subject: &Subject<'_, '_>) -> Option<Evidence> {
        if !self.rules.has(Stage::Checks) {
            return None;
        }
        let derived = Derived::new(subject.analysis, &self.wanted_derived);
        // Most results are about loops. Labels for those rows now spare a second analysis later.
        let mut likely = FxHashSet::default();
        let rows = self.wanted.extract(subject.number, &self.facts(subject), Some(&derived), |ids| {
            if ids.iter().any(|&id| is_in_loop(subject.analysis, id)) {
                likely.extend(ids);
            }
        });
        Some(Evidence { number: subject.number, rows, legend: Legend::of(subject.number, &derived, likely) })
    }

    /// Runs the checks, and decodes what they report.
    pub fn check(&self, evidence: Vec<Evidence>) -> Result<Results, Diagnostic> {
        let (extracts, mut legends): (Vec<_>, HashMap<_, _>) =
            evidence.into_iter().map(|it| (it.rows, (it.number, it.legend))).unzip();
        let mut tables = Vec::new();
        for file in self.rules.with(Stage::Checks) {
            let outcome = file.run(Stage::Checks, &self.wanted, &extracts)?;
            self.profile().rules += &outcome.profile;
            tables.extend(outcome.tables.into_iter().map(|table| (file.name(), table)));
        }

        let is_unlabelled =
            |id: &Id| legends.get(&(id.function as usize)).is_some_and(|it| it.get(*id).is_none());
        let missing = tables.iter().flat_map(|it| decode::ids(&it.1)).filter(is_unlabelled);
        let missing = missing.into_group_map_by(|id| id.function as usize);
        let label = |subject: &Subject<'_, '_>| {
            let derived = Derived::new(subject.analysis, &self.wanted_derived);
            let legend = Legend::of(subject.number, &derived, missing[&subject.number].iter().copied());
            Ok((subject.number, legend))
        };
        for (number, legend) in self.run(&missing.keys().copied().ordered().collect_vec(), label)? {
            legends.entry(number).or_default().extend(legend);
        }
        Ok(decode::results(tables, &legends, |function| self.is_hooked(function)))
    }

    pub(super) fn profile(&self) -> MutexGuard<'_, Profile> {
        self.profile.lock().expect("no holder panics")
    }
}
