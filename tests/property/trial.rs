//! One program, its runs, and the library's report on it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use loopfacts_analysis as analysis;
use loopfacts_core::facts::FunctionFacts;
use loopfacts_core::flow::Flow;
use loopfacts_input::ir;
use loopfacts_report as report;
use rayon::iter::Either;
use rayon::prelude::*;

use crate::property::claims::{self, Checker, Kind, Subject, Tally};
use crate::property::machine::{self, Ending, Inputs, Trace};
use crate::property::program::Program;

pub struct Trial<'a> {
    program: &'a Program,
    flow: Flow,
    /// The runs without undefined behaviour.
    runs: Vec<(Inputs, Trace)>,
}

impl<'a> Trial<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, flow: program.flow(), runs: Vec::new() }
    }

    /// Keeps the run if it is defined. Returns the fuel that it used.
    pub fn try_inputs(&mut self, inputs: Inputs, fuel: usize) -> usize {
        let mut left = fuel;
        if let Ok(trace) = machine::run(self.program, &self.flow, &inputs, &mut left) {
            self.runs.push((inputs, trace));
        }
        fuel - left
    }

    pub fn runs(&self) -> &[(Inputs, Trace)] {
        &self.runs
    }

    pub fn has_runs(&self) -> bool {
        !self.runs.is_empty()
    }

    /// Whether the runs go round a loop, and reach at least half of the blocks in loops.
    pub fn is_lively(&self) -> bool {
        let Flow { graph, loops, .. } = &self.flow;
        let paths = || self.runs.iter().map(|(_, trace)| &trace.path);
        let looping = graph.order().iter().filter(|&&block| loops.innermost(block).is_some());
        let reached = looping.clone().filter(|block| paths().any(|path| path.contains(block)));
        paths().any(|path| path.windows(2).any(|edge| graph.is_retreating(edge[0], edge[1])))
            && 2 * reached.count() >= looping.count()
    }

    /// Analyses the program, and holds every claim against every run. An error tells all about a failure.
    pub fn check(&self, keep_slots: bool) -> Result<Tally, String> {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let facts = self.lower(keep_slots)?;
            let render = |analysis: &analysis::Analysis| report::render(analysis, report::Format::Jsonl, "");
            let informed = analysis::with_loaded_values(facts.clone());
            self.check_report(&facts, &analysis::analyze(&informed, analysis::Options::default(), render))
        }));
        let flag = if keep_slots { " with --keep-slots" } else { "" };
        let outcome = outcome.unwrap_or_else(|_| Err("a panic".into()));
        outcome.map_err(|failure| format!("analysed{flag}:\n{}\n{failure}", self.program))
    }

    pub fn lower(&self, keep_slots: bool) -> Result<FunctionFacts, String> {
        lowered(&self.program.to_string(), keep_slots)
    }

    pub fn check_report(&self, facts: &FunctionFacts, json: &str) -> Result<Tally, String> {
        let subject = Subject::new(self.program, &self.flow, facts);
        let claims = claims::read(json, &subject)?;
        let mut checker = Checker::new(&subject, &claims);
        for (inputs, trace) in &self.runs {
            checker.check(trace).map_err(|claim| {
                format!("inputs: {}\nfalse claim: {claim}", inputs.describe(self.program))
            })?;
        }
        let mut tally = checker.tally();
        let is_endless = self.runs.iter().any(|(_, trace)| matches!(trace.ending, Ending::Endless(Some(_))));
        tally.add(Kind::EndlessProgram, is_endless.into());
        tally.add(Kind::PromotedProgram, subject.added_phis.iter().any(|phis| !phis.is_empty()).into());
        Ok(tally)
    }
}

/// The valid facts of the first function.
pub fn lowered(text: &str, keep_slots: bool) -> Result<FunctionFacts, String> {
    let unreadable = |error: ir::Error| format!("line {}: {}", error.line, error.cause);
    let module = ir::Module::parse(text).map_err(unreadable)?;
    let mut lowered = module.lower(0, ir::Options { keep_slots }).map_err(unreadable)?;
    if let Some(warning) = lowered.warnings.first() {
        return Err(format!("line {}: {}", warning.line, warning.text));
    }
    lowered.facts.normalize();
    loopfacts_input::validate(&lowered.facts).map_err(|violation| violation.to_string())?;
    Ok(lowered.facts)
}

/// Checks all cases in parallel. Panics with the shortest failure, which is the easiest to read.
pub fn check_all<Case: Sync>(cases: &[Case], check: impl Fn(&Case) -> Result<Tally, String> + Sync) -> Tally {
    let pool = loopfacts::internal::thread_pool(std::thread::available_parallelism().map_or(1, usize::from))
        .unwrap();
    let (tallies, failures): (Vec<_>, Vec<_>) = pool.install(|| {
        cases.par_iter().partition_map(|case| check(case).map_or_else(Either::Right, Either::Left))
    });
    if let Some(shortest) = failures.iter().min_by_key(|failure| failure.len()) {
        let names = failures.iter().take(20).filter_map(|failure| failure.split(", analysed").next());
        panic!(
            "{} of {} cases fail: {:?}\n\n{shortest}\n",
            failures.len(),
            cases.len(),
            names.collect::<Vec<_>>()
        );
    }
    tallies.into_iter().fold(Tally::default(), Tally::merge)
}
