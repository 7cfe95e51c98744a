//! The analysis of a program with analysts' rules around it: hooks before, checks after.
//!
//! Functions are numbered on from one input of the program to the next.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use loopfacts_linking::Purpose;
use rustc_hash::FxHashSet;

use super::hooking::Hooked;
use super::profile::Profile;
use super::program::Task;
use super::{Diagnostic, Observer, Program, decode};
use crate::analysis::{self, Analysis, Depth, Options, Stopwatch};
use crate::analyst::derived::{Context, Derived};
use crate::analyst::legend::{Legend, is_in_loop};
use crate::analyst::{Extract, RuleSet, Stage, Wanted};
use crate::exchange::ids::Id;
use crate::facts::FunctionFacts;
use crate::report::{Results, Stated, Wishes, Wording};

pub struct Study<'a, 'p> {
    /// Each with the number of its first function.
    inputs: Vec<(&'a Program<'p>, usize)>,
    pub(super) options: Options,
    pub(super) rules: &'a RuleSet,
    pub(super) observer: &'a dyn Observer,
    /// What the checks read.
    wanted: Wanted,
    wanted_derived: Vec<bool>,
    pub(super) hooked: HashMap<usize, Hooked>,
    profile: Mutex<Profile>,
    pub(super) purpose: Purpose,
    wishes: Arc<Wishes>,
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
    /// Runs the hooks on the selected functions of an input that is linked.
    pub fn begin(
        program: &'a Program<'p>,
        selected: &[usize],
        options: Options,
        rules: &'a RuleSet,
        observer: &'a dyn Observer,
    ) -> Result<Self, Diagnostic> {
        Self::of_inputs(&[(program, selected)], options, rules, Arc::default(), observer)
    }

    /// The same for several inputs, which rules see at once.
    pub(super) fn of_inputs(
        inputs: &[(&'a Program<'p>, &[usize])],
        options: Options,
        rules: &'a RuleSet,
        wishes: Arc<Wishes>,
        observer: &'a dyn Observer,
    ) -> Result<Self, Diagnostic> {
        let wanted = rules.wanted(Stage::Checks);
        let options =
            Options { depth: wanted.depth().map_or(options.depth, |it| it.max(options.depth)), ..options };
        let firsts =
            inputs.iter().scan(0, |next, it| Some(std::mem::replace(next, *next + it.0.function_count())));
        let numbered = inputs.iter().map(|it| it.0).zip(firsts).collect_vec();
        let selected = inputs
            .iter()
            .zip(&numbered)
            .flat_map(|(it, (_, first))| it.1.iter().map(move |it| first + it))
            .collect_vec();
        let (wanted_derived, hooked, profile, purpose) =
            (wanted.derived(), HashMap::new(), Mutex::default(), Purpose::Report);
        let mut study = Study {
            inputs: numbered,
            options,
            rules,
            observer,
            wanted,
            wanted_derived,
            hooked,
            profile,
            purpose,
            wishes,
        };
        if rules.has(Stage::Hooks) {
            study.hook(selected)?;
        }
        Ok(study)
    }

    pub(super) fn first_function(&self, input: usize) -> usize {
        self.inputs[input].1
    }

    fn input_of(&self, function: usize) -> usize {
        self.inputs.partition_point(|it| it.1 <= function) - 1
    }

    /// The function's input, and its number there.
    pub(super) fn locate(&self, function: usize) -> (&'a Program<'p>, usize) {
        let (program, first) = self.inputs[self.input_of(function)];
        (program, function - first)
    }

    /// Gives the task the numbers and the facts of a few functions at a time. It returns a result for each.
    pub(super) fn each<R: Send>(&self, functions: &[usize], task: Task<'_, R>) -> Result<Vec<R>, Diagnostic> {
        let of_input = |functions: &[usize]| {
            let (program, first) = self.inputs[self.input_of(functions[0])];
            let own = functions.iter().map(|it| it - first).collect_vec();
            program.run_together(&own, self.observer, &|batch| {
                task(batch.into_iter().map(|it| (first + it.0, it.1)).collect())
            })
        };
        let mut parts = functions.chunk_by(|&a, &b| self.input_of(a) == self.input_of(b)).map(of_input);
        let mut all = parts.next().transpose()?.unwrap_or_default();
        parts.try_for_each(|part| part.map(|it| all.extend(it))).map(|()| all)
    }

    /// Analyses each function, and gives it to the task.
    pub fn run<R: Send>(
        &self,
        functions: &[usize],
        task: impl Fn(&Subject<'_, '_>) -> Result<R, String> + Sync,
    ) -> Result<Vec<R>, Diagnostic> {
        self.run_to(self.options.depth, functions, &task)
    }

    pub(super) fn run_to<R: Send>(
        &self,
        depth: Depth,
        functions: &[usize],
        task: &(dyn Fn(&Subject<'_, '_>) -> Result<R, String> + Sync),
    ) -> Result<Vec<R>, Diagnostic> {
        self.each(functions, &|batch| {
            let informed =
                batch.into_iter().map(|(number, facts)| (number, self.informed(number, facts))).collect_vec();
            let (all, stopwatch) = (informed.iter().map(|it| &it.1).collect_vec(), Stopwatch::default());
            let results =
                analysis::analyze_together(&all, Options { depth, ..self.options }, &stopwatch, |analyses| {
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
        let (program, number) = self.locate(function);
        program.informed(
            number,
            self.hooked.get(&function).map_or(facts, |it| Cow::Borrowed(&it.facts)),
            self.purpose,
        )
    }

    /// As the input has them.
    pub fn facts(&self, subject: &Subject<'_, '_>) -> Cow<'p, FunctionFacts> {
        let (program, number) = self.locate(subject.number);
        program.facts(number).expect("a function that is analysed can be read").0
    }

    pub fn context(&self, subject: &Subject<'_, '_>) -> Context {
        let (program, number) = self.locate(subject.number);
        Context {
            overview: program.overview(number),
            remarks: program.remarks.clone(),
            wishes: self.wishes.clone(),
        }
    }

    /// If hooks state something about the function: its analysis without them, and the statements.
    pub(super) fn without_hooks(
        &self,
        subject: &Subject<'_, '_>,
        consume: impl FnOnce(&Analysis<'_>, Vec<Stated>),
    ) {
        let Some(Hooked { statements, .. }) = self.hooked.get(&subject.number) else { return };
        let ((program, number), depth) =
            (self.locate(subject.number), self.options.depth.max(Depth::Scalars));
        let facts = program.informed(number, self.facts(subject), Purpose::Report);
        analysis::analyze(&facts, Options { depth, ..self.options }, |plain| {
            let wording = Wording::new(plain);
            consume(plain, statements.iter().map(|it| it.stated(plain, &wording)).collect())
        })
    }

    /// `None` if there are no checks.
    pub fn evidence(&self, subject: &Subject<'_, '_>) -> Option<Evidence> {
        if !self.rules.has(Stage::Checks) {
            return None;
        }
        let derived = Derived::new(subject.analysis, &self.context(subject), &self.wanted_derived);
        // Most results are about loops. Labels for those rows now spare a second analysis later.
        let (mut likely, has_formulae) = (FxHashSet::default(), self.options.depth >= Depth::Scalars);
        let rows = self.wanted.extract(subject.number, &self.facts(subject), Some(&derived), |ids| {
            if has_formulae && ids.iter().any(|&id| is_in_loop(subject.analysis, id)) {
                likely.extend(ids);
            }
        });
        Some(Evidence { number: subject.number, rows, legend: Legend::of(subject.number, &derived, likely) })
    }

    /// Runs the checks, and decodes what they report, for each input.
    pub fn check(&self, evidence: Vec<Evidence>) -> Result<Vec<Results>, Diagnostic> {
        let (extracts, mut legends): (Vec<_>, HashMap<_, _>) =
            evidence.into_iter().map(|it| (it.rows, (it.number, it.legend))).unzip();
        let mut tables = Vec::new();
        for file in self.rules.with(Stage::Checks) {
            let outcome = file.run(Stage::Checks, &self.wanted, &extracts.iter().collect_vec())?;
            self.profile().rules += &outcome.profile;
            tables.extend(outcome.tables.into_iter().map(|table| (file.name(), table)));
        }

        let is_unlabelled =
            |id: &Id| legends.get(&(id.function as usize)).is_some_and(|it| it.get(*id).is_none());
        let missing = tables
            .iter()
            .flat_map(|it| it.1.rows.iter().flat_map(|row| decode::ids(row)))
            .filter(is_unlabelled);
        let missing = missing.into_group_map_by(|id| id.function as usize);
        let label = |subject: &Subject<'_, '_>| {
            let derived = Derived::new(subject.analysis, &self.context(subject), &self.wanted_derived);
            let legend = Legend::of(subject.number, &derived, missing[&subject.number].iter().copied());
            Ok((subject.number, legend))
        };
        let functions = missing.keys().copied().ordered().collect_vec();
        for (number, legend) in self.run_to(self.options.depth.max(Depth::Scalars), &functions, &label)? {
            legends.entry(number).or_default().extend(legend);
        }

        // A row goes with the input of its first id, or else with the last.
        let last = self.inputs.len() - 1;
        let input =
            |row: &[String]| decode::ids(row).next().map_or(last, |it| self.input_of(it.function as usize));
        let results = |own: usize| {
            let tables =
                tables.iter_mut().map(|(file, table)| (*file, table.take_rows(|row| input(row) == own)));
            let tables = tables.filter(|it| own == last || !it.1.rows.is_empty());
            decode::results(tables.collect(), &legends, |function| self.is_hooked(function))
        };
        Ok((0..=last).map(results).collect())
    }

    pub(super) fn profile(&self) -> MutexGuard<'_, Profile> {
        self.profile.lock().expect("no holder panics")
    }
}
