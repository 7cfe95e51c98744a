//! Ranges, forms, recurrences and counts, which each improve the others, run in rounds until they settle.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::counting::{Counted, Counting};
use super::stopwatch::{Stage, Stopwatch};
use super::visits::Uses;
use super::{LeftOut, inputs};
use crate::algebra::{AtomKind, Expr};
use crate::model::{CastedValue, Function, Loop, Value, View};
use crate::rules::recurrences::Recurrences;
use crate::rules::structure::Structure;

/// Each round lets one more loop of a nest, or of a row, learn from its neighbours.
const MAX_ROUNDS: usize = 12;
/// Each pass solves the phis whose steps the pass before has solved.
pub const MAX_SOLVING_PASSES: usize = 8;

/// What lets an extension through a value: its proved flags, and whether it is not negative.
type Openness = (u16, bool);

/// The header phis that are no recurrences, as the last pass over them left them.
#[derive(Default)]
pub(super) struct Phis<'a> {
    /// With the start and the next value.
    pub carried: Vec<(Loop<'a>, CastedValue<'a>, Expr<'a>, Expr<'a>)>,
    /// With the start and the step.
    pub increment: Vec<(Loop<'a>, CastedValue<'a>, Expr<'a>, Expr<'a>)>,
}

/// What the rounds leave for later stages, besides the function's tables of forms and ranges.
pub(super) struct Settled<'a> {
    pub phis: Phis<'a>,
    pub counted: Counted<'a>,
    pub is_cut_short: bool,
}

pub(super) struct Evolution<'r, 'a> {
    function: &'a Function<'a>,
    structure: &'r Structure<'a>,
    uses: Uses<'a>,
    /// The values at which an extension has stopped.
    blocked: Vec<(Value<'a>, Openness)>,
    unsolved: Vec<(Loop<'a>, Value<'a>, View)>,
    phis: Phis<'a>,
    counting: Counting<'r, 'a>,
    /// The phis whose ranges the latest counts have narrowed.
    narrowed: FxHashSet<Value<'a>>,
    is_cut_short: bool,
}

fn openness(value: Value<'_>) -> Openness {
    (value.proved_flags(), value.range().is_nonnegative())
}

impl<'r, 'a> Evolution<'r, 'a> {
    fn new(function: &'a Function<'a>, structure: &'r Structure<'a>) -> Self {
        Evolution {
            function,
            structure,
            uses: Uses::of(function, structure),
            blocked: Vec::new(),
            unsolved: Vec::new(),
            phis: Phis::default(),
            counting: Counting::new(function, structure),
            narrowed: FxHashSet::default(),
            is_cut_short: false,
        }
    }

    /// Forms and recurrences alone, with no help from ranges or counts.
    pub fn first_round(function: &'a Function<'a>, structure: &'r Structure<'a>) {
        let mut evolution = Evolution::new(function, structure);
        evolution.find_forms(Vec::new());
        evolution.solve_all_phis();
    }

    pub fn only_ranges(function: &'a Function<'a>, structure: &'r Structure<'a>) {
        let mut evolution = Evolution::new(function, structure);
        evolution.narrow_ranges(|_| true);
        evolution.spread_ranges(true);
    }

    pub fn run(
        functions: impl Iterator<Item = (&'a Function<'a>, &'r Structure<'a>)>,
        left_out: LeftOut,
        stopwatch: &Stopwatch,
    ) -> Vec<Settled<'a>> {
        let mut all =
            stopwatch.time(Stage::Structure, || functions.map(|it| Evolution::new(it.0, it.1)).collect_vec());
        let has_loops = |it: &&mut Self| !it.function.flow.loops.is_empty();
        let mut unsettled =
            all.iter_mut().filter(|it| has_loops(it) || !left_out.straight_code).collect_vec();
        stopwatch.time(Stage::Ranges, || unsettled.iter_mut().for_each(|it| it.narrow_ranges(|_| true)));
        stopwatch
            .time(Stage::Forms, || unsettled.iter_mut().for_each(|it| it.find_forms(it.wanted_by_counts())));
        unsettled.retain(has_loops);
        for round in 0..MAX_ROUNDS {
            if unsettled.is_empty() {
                break;
            }
            stopwatch.time(Stage::Recurrences, || unsettled.iter_mut().for_each(|it| it.solve_all_phis()));
            stopwatch.time(Stage::Counts, || unsettled.retain_mut(|it| it.count()));
            let mut changed =
                unsettled.iter_mut().filter(|it| round == 0 || !it.narrowed.is_empty()).collect_vec();
            stopwatch.time(Stage::Ranges, || changed.iter_mut().for_each(|it| it.spread_ranges(round == 0)));
            let improvable = changed.into_iter().filter(|it| it.has_better_forms());
            stopwatch.time(Stage::Forms, || improvable.for_each(|it| it.find_forms(it.wanted_by_counts())));
        }
        unsettled.into_iter().for_each(|it| it.is_cut_short = true);
        let settled =
            |it: Self| Settled { phis: it.phis, counted: it.counting.results, is_cut_short: it.is_cut_short };
        all.into_iter().map(settled).collect()
    }

    /// Says whether some loop was counted anew.
    fn count(&mut self) -> bool {
        self.counting.run(&self.phis).map(|narrowed| self.narrowed = FxHashSet::from_iter(narrowed)).is_some()
    }

    fn spread_ranges(&mut self, is_first_round: bool) {
        let narrowed = std::mem::take(&mut self.narrowed);
        // The first pass met each header phi before the values that come back to it.
        self.narrow_ranges(|value| is_first_round && value.is_header_phi() || narrowed.contains(&value));
    }

    fn narrow_ranges(&mut self, is_seed: impl Fn(Value<'a>) -> bool) {
        if let Some(first) = self.uses.visits(Value::is_integer, is_seed) {
            let (rules, is_cut) = inputs::ranges(self.function, first);
            rules.solved(self.function).proved.iter().for_each(|&(value, flag)| value.prove(flag));
            self.function.forget_knowledge();
            self.is_cut_short |= is_cut;
        }
    }

    /// Whether an extension can now get through a recurrence of a loop that still has a use for that.
    fn has_better_forms(&self) -> bool {
        let counts = &self.counting.results;
        let extensions = counts
            .obstacle
            .iter()
            .filter(|row| matches!(row.1.kind(), AtomKind::Extension(..)) && !self.function.is_solved(row.1));
        let uncounted: FxHashSet<_> = counts.uncounted.iter().map(|row| row.1).collect();
        let is_regular =
            |l: Loop<'a>, sides: [Expr<'a>; 2]| sides.iter().all(|side| side.line(l.counter()).is_some());
        let bound_tests = counts
            .stated
            .iter()
            .filter(|(test, it)| uncounted.contains(test) && is_regular(test.of, [it.left, it.right]));
        let troubled: FxHashSet<_> =
            extensions.map(|row| row.0.id).chain(bound_tests.map(|row| row.0.of.id)).collect();
        let opened = self.blocked.iter().filter(|&&(value, before)| openness(value) != before);
        opened
            .filter_map(|(value, _)| value.evolution().latest_counter())
            .any(|counter| troubled.contains(&counter.of))
    }

    fn wanted_by_counts(&self) -> Vec<(Value<'a>, View)> {
        self.structure.headroom.iter().map(|row| (row.2.value, row.2.view)).unique().collect()
    }

    fn find_forms(&mut self, wanted: Vec<(Value<'a>, View)>) {
        let Some(first) = self.uses.visits(|_| true, |_| true) else { return };
        let mut rules = inputs::forms(self.function, self.structure, first);
        rules.wanted = wanted;
        self.function.form_passes.update(|it| it + 1);
        let rules = rules.solved(self.function);
        self.function.forget_knowledge();
        let blocked = rules
            .wanted
            .iter()
            .filter(|&&(value, view)| value.read(view).own_form().is_none() && !value.is_phi());
        self.blocked = blocked.map(|&(value, _)| (value, openness(value))).collect();
        let wrapped = self.structure.enters_with.iter().map(|row| (row.1, View::Wrapped));
        let carrier = |(phi, view): (Value<'a>, View)| {
            Some((phi.block()?.headed_loop().filter(|_| phi.is_phi())?, phi, view))
        };
        self.unsolved = wrapped.chain(rules.wanted.iter().copied()).filter_map(carrier).collect();
        self.unsolved.dedup();
    }

    fn solve_all_phis(&mut self) {
        let has_settled = (0..MAX_SOLVING_PASSES).any(|_| !self.solve_phis());
        self.is_cut_short |= !has_settled;
    }

    /// Says whether a phi was solved.
    fn solve_phis(&mut self) -> bool {
        let is_solved = |phi: Value<'a>, view: View| {
            phi.read(view).opaque().as_atom().is_none_or(|atom| self.function.is_solved(atom))
        };
        self.unsolved.retain(|&(_, phi, view)| !is_solved(phi, view));
        self.phis = Phis::default();
        if self.unsolved.is_empty() {
            return false;
        }
        let mut rules = Recurrences::default();
        rules.unsolved = self.unsolved.clone();
        rules.enters_with = self.structure.enters_with.clone();
        rules.returns_with = self.structure.returns_with.clone();
        let rules = rules.solved(self.function);
        self.phis = Phis { carried: rules.carried.clone(), increment: rules.increment.clone() };
        self.function.solve(&rules.solution)
    }
}
