//! Ranges, forms, recurrences and counts, which each improve the others, run in turns until they settle.

use rustc_hash::FxHashSet;

use super::counting::Counting;
use super::inputs;
use super::stages::{Stage, Stopwatch};
use super::turns::Uses;
use crate::algebra::AtomKind;
use crate::model::{Block, Function, Loop, Value, View};
use crate::rules::recurrences::Recurrences;
use crate::rules::structure::Structure;

/// Each round lets one more loop of a nest, or of a row, learn from its neighbours.
const MAX_ROUNDS: usize = 12;
/// Each pass solves the phis whose steps the pass before has solved.
pub const MAX_SOLVING_PASSES: usize = 8;

/// What lets an extension through a value: its proved flags, and whether it is not negative.
type Openness = (u16, bool);

pub(super) struct Evolution<'r, 'a> {
    function: &'a Function<'a>,
    structure: &'r Structure<'a>,
    stopwatch: &'r Stopwatch,
    uses: Uses<'a>,
    /// The values at which an extension has stopped.
    blocked: Vec<(Value<'a>, Openness)>,
    unsolved: Vec<(Loop<'a>, Value<'a>, View)>,
    pub recurrences: Recurrences<'a>,
    pub counting: Counting<'r, 'a>,
    pub is_cut_short: bool,
}

fn openness(value: Value<'_>) -> Openness {
    (value.proved_flags(), value.range().is_nonnegative())
}

impl<'r, 'a> Evolution<'r, 'a> {
    fn new(function: &'a Function<'a>, structure: &'r Structure<'a>, stopwatch: &'r Stopwatch) -> Self {
        Evolution {
            function,
            structure,
            stopwatch,
            uses: stopwatch.time(Stage::Structure, || Uses::of(function, structure)),
            blocked: Vec::new(),
            unsolved: Vec::new(),
            recurrences: Recurrences::default(),
            counting: Counting::new(function, structure),
            is_cut_short: false,
        }
    }

    /// Forms and recurrences alone, with no help from ranges or counts.
    pub fn first_round(function: &'a Function<'a>, structure: &'r Structure<'a>, stopwatch: &'r Stopwatch) {
        let mut evolution = Evolution::new(function, structure, stopwatch);
        evolution.find_forms();
        evolution.solve_all_phis();
    }

    pub fn run(function: &'a Function<'a>, structure: &'r Structure<'a>, stopwatch: &'r Stopwatch) -> Self {
        let mut evolution = Evolution::new(function, structure, stopwatch);
        evolution.narrow_ranges(|_| true);
        evolution.find_forms();
        if !function.flow.loops.is_empty() {
            let has_settled = (0..MAX_ROUNDS).any(|round| !evolution.round(round == 0));
            evolution.is_cut_short |= !has_settled;
        }
        evolution
    }

    /// Says whether another round could find more.
    fn round(&mut self, is_first: bool) -> bool {
        self.solve_all_phis();
        let counted = self.stopwatch.time(Stage::Counts, || self.counting.run(&self.recurrences));
        let Some(narrowed) = counted.map(FxHashSet::from_iter) else { return false };
        // The first pass met each header phi before the values that come back to it.
        let is_seed = |value: Value<'a>| {
            narrowed.contains(&value)
                || is_first && value.block().and_then(Block::headed_loop).is_some() && value.is_phi()
        };
        if is_first || !narrowed.is_empty() {
            self.narrow_ranges(is_seed);
            if self.has_better_forms() {
                self.find_forms();
            }
        }
        true
    }

    fn narrow_ranges(&mut self, is_seed: impl Fn(Value<'a>) -> bool) {
        self.stopwatch.time(Stage::Ranges, || {
            let turns = self.uses.turns(Value::is_integer, is_seed);
            if !turns.first.is_empty() {
                let (mut rules, is_cut) = inputs::ranges(self.function, self.structure, turns);
                rules.run();
                rules.proved.iter().for_each(|&(value, flag)| value.prove(flag));
                self.function.forget_knowledge();
                self.is_cut_short |= is_cut;
            }
        });
    }

    /// Whether an extension can now get through a recurrence of a loop that still has a use for that.
    fn has_better_forms(&self) -> bool {
        let counts = &self.counting.results;
        let extensions = counts
            .obstacle
            .iter()
            .filter(|row| matches!(row.1.kind(), AtomKind::Extension(..)) && !self.function.is_solved(row.1));
        let uncounted: FxHashSet<_> = counts.uncounted.iter().map(|row| row.1).collect();
        let is_regular = |l: Loop<'a>, sides: [crate::algebra::Expr<'a>; 2]| {
            sides.iter().all(|side| side.line(l.counter()).is_some())
        };
        let races = counts
            .stated
            .iter()
            .filter(|(test, it)| uncounted.contains(test) && is_regular(test.of, [it.left, it.right]));
        let troubled: FxHashSet<_> =
            extensions.map(|row| row.0.id).chain(races.map(|row| row.0.of.id)).collect();
        let opened = self.blocked.iter().filter(|&&(value, before)| openness(value) != before);
        opened
            .filter_map(|(value, _)| value.evolution().latest_counter())
            .any(|counter| troubled.contains(&counter.of))
    }

    fn find_forms(&mut self) {
        self.stopwatch.time(Stage::Forms, || {
            let mut rules = inputs::forms(self.function, self.structure, self.uses.turns(|_| true, |_| true));
            rules.run();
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
        });
    }

    fn solve_all_phis(&mut self) {
        let has_settled = (0..MAX_SOLVING_PASSES).any(|_| !self.solve_phis());
        self.is_cut_short |= !has_settled;
    }

    /// Says whether a phi was solved.
    fn solve_phis(&mut self) -> bool {
        self.stopwatch.time(Stage::Recurrences, || {
            let is_solved = |phi: Value<'a>, view: View| {
                phi.read(view).opaque().as_atom().is_none_or(|atom| self.function.is_solved(atom))
            };
            self.unsolved.retain(|&(_, phi, view)| !is_solved(phi, view));
            let mut rules = Recurrences::default();
            if !self.unsolved.is_empty() {
                rules.unsolved = self.unsolved.clone();
                rules.enters_with = self.structure.enters_with.clone();
                rules.returns_with = self.structure.returns_with.clone();
                rules.run();
            }
            self.recurrences = rules;
            self.function.solve(&self.recurrences.solution)
        })
    }
}
