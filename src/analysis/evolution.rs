//! Ranges, forms, recurrences and counts, which each improve the others, run in turns until they settle.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::inputs;
use super::stages::{Stage, Stopwatch};
use crate::algebra::{Atom, Expr, Sign};
use crate::facts::Flag;
use crate::model::{Function, Loop, Value, View};
use crate::rules::counts::{Carried, Counts};
use crate::rules::recurrences::Recurrences;
use crate::rules::structure::Structure;

/// Each round lets one more level of a nest learn from its neighbours.
const MAX_ROUNDS: usize = 6;
/// Each pass solves the phis whose steps the pass before has solved.
const MAX_SOLVING_PASSES: usize = 8;

pub(super) struct Evolution<'r, 'a> {
    function: &'a Function<'a>,
    structure: &'r Structure<'a>,
    stopwatch: &'r Stopwatch,
    /// The flags that the forms have been told of.
    proved: FxHashSet<(Value<'a>, Flag)>,
    /// The values at which an extension stops, and whether they were known not to be negative then.
    blocked: Vec<(Value<'a>, Sign, bool)>,
    header_readings: Vec<(Loop<'a>, Value<'a>, View)>,
    pub recurrences: Recurrences<'a>,
    pub counts: Counts<'a>,
    pub is_cut_short: bool,
}

impl<'r, 'a> Evolution<'r, 'a> {
    pub fn run(function: &'a Function<'a>, structure: &'r Structure<'a>, stopwatch: &'r Stopwatch) -> Self {
        let mut evolution = Evolution {
            function,
            structure,
            stopwatch,
            proved: structure.checked.iter().copied().collect(),
            blocked: Vec::new(),
            header_readings: Vec::new(),
            recurrences: Recurrences::default(),
            counts: Counts::default(),
            is_cut_short: false,
        };
        evolution.narrow_ranges();
        evolution.find_forms();
        if !function.flow.loops.is_empty() {
            let has_settled = (0..MAX_ROUNDS).any(|round| !evolution.round(round == 0));
            evolution.is_cut_short |= !has_settled;
        }
        evolution
    }

    /// Says whether another round could find more.
    fn round(&mut self, is_first: bool) -> bool {
        let has_settled = (0..MAX_SOLVING_PASSES).any(|_| !self.solve_phis());
        self.is_cut_short |= !has_settled;
        let (has_solutions, has_ranges) = self.count();
        if (is_first || has_ranges) && self.narrow_ranges() {
            self.find_forms();
            return true;
        }
        has_solutions || has_ranges
    }

    /// Says whether some form can now be better.
    fn narrow_ranges(&mut self) -> bool {
        self.stopwatch.time(Stage::Ranges, || {
            let (mut rules, is_cut) = inputs::ranges(self.function, self.structure);
            rules.run();
            self.function.forget_knowledge();
            self.is_cut_short |= is_cut;
            let news: FxHashSet<Value<'a>> =
                rules.proved.iter().filter(|&&row| self.proved.insert(row)).map(|row| row.0).collect();
            let is_unblocked = |&(value, _, was_nonnegative): &(Value<'a>, Sign, bool)| {
                news.contains(&value) || !was_nonnegative && value.range().is_nonnegative()
            };
            self.blocked.iter().any(is_unblocked)
        })
    }

    fn find_forms(&mut self) {
        self.stopwatch.time(Stage::Forms, || {
            let mut rules = inputs::forms(self.function, self.structure);
            rules.proved = self.proved.iter().copied().sorted().collect();
            rules.run();
            self.function.set_forms(&rules.form);
            let is_computed = |value: Value<'a>| value.form() != value.atom();
            let blocked = rules.blocked.iter().filter(|row| is_computed(row.0));
            self.blocked =
                blocked.map(|&(value, sign)| (value, sign, value.range().is_nonnegative())).collect();
            let carrier = |&(phi, view): &(Value<'a>, View)| {
                Some((phi.block()?.headed_loop().filter(|_| phi.is_phi())?, phi, view))
            };
            self.header_readings = rules.wanted.iter().filter_map(carrier).collect();
        });
    }

    /// Says whether a phi was solved while others are not.
    fn solve_phis(&mut self) -> bool {
        self.stopwatch.time(Stage::Recurrences, || {
            let is_solved = |phi: Value<'a>, view: View| {
                phi.read(view).opaque().as_atom().is_none_or(|atom| self.function.is_solved(atom))
            };
            self.header_readings.retain(|&(_, phi, view)| !is_solved(phi, view));
            let mut rules = Recurrences::default();
            if !self.header_readings.is_empty() {
                rules.unsolved = self.header_readings.clone();
                rules.enters_with = self.structure.enters_with.clone();
                rules.returns_with = self.structure.returns_with.clone();
                rules.run();
            }
            self.recurrences = rules;
            self.function.solve(&self.recurrences.solution)
        })
    }

    /// Says whether there are new closed forms, and whether there are new ranges.
    fn count(&mut self) -> (bool, bool) {
        self.stopwatch.time(Stage::Counts, || {
            let mut rules = self.count_inputs(|_| true);
            rules.enters_with = self.structure.enters_with.clone();
            rules.obstacle = self.obstacles();
            rules.run();
            let (function, ranges) = (self.function, &self.function.ranges);
            let has_solutions = function.solve(&rules.solution) | function.finish(&rules.last_counter);
            let has_bounds = rules.bound.iter().filter(|(l, most)| ranges.limit(l.id, *most)).count() > 0;
            let has_ranges =
                rules.swept.iter().filter(|(phi, range)| ranges.narrow(phi.id, range)).count() > 0;
            function.forget_knowledge();
            self.counts = rules;
            (has_solutions || has_bounds, has_ranges)
        })
    }

    /// The count rules, ready to run on some of the loops.
    pub fn count_inputs(&self, is_wanted: impl Fn(Loop<'a>) -> bool) -> Counts<'a> {
        let structure = self.structure;
        let mut rules = Counts::default();
        rules.test = structure.test.iter().copied().filter(|row| is_wanted(row.0)).collect();
        rules.compares = structure.compares.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
        rules.compares_with =
            structure.compares_with.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
        rules.headroom = structure.headroom.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
        rules.chooses_among =
            structure.chooses_among.iter().filter(|row| is_wanted(row.0.of)).cloned().collect();
        rules.always_made = structure.always_made.clone();
        rules.must_end = structure.must_end.clone();
        rules.may_abandon = structure.may_abandon.clone();
        let is_finite = |l: &Loop<'a>| l.most_back_edges().is_some() || structure.must_end.contains(&(*l,));
        let around_endless = self
            .function
            .loops()
            .filter(|l| l.parent().is_some() && !is_finite(l))
            .flat_map(|l| l.header().loops().skip(1));
        rules.may_stall =
            around_endless.map(|l| (l,)).chain(structure.has_stray_cycle.iter().copied()).collect();
        let wrapped = self.recurrences.carried.iter().filter(|row| row.1.view == View::Wrapped);
        rules.carried = wrapped
            .filter_map(|&(l, t, start, next)| Some((l, Carried { phi: t.opaque().as_atom()?, start, next })))
            .collect();
        rules
    }

    /// The casts and operations that vary in addresses and steps, each with the loop of its latest counter.
    fn obstacles(&self) -> Vec<(Loop<'a>, Atom<'a>)> {
        let function = self.function;
        let accesses =
            inputs::lifted(function, &function.facts.access).filter(|row| row.0.innermost_loop().is_some());
        let addresses = accesses.map(|(instruction, _, pointer)| instruction.closed_here(pointer.form()));
        let steps = self.recurrences.increment.iter().flat_map(|row| [row.2, row.3]);
        let is_compound = |atom: Atom<'a>| atom.operands().next().is_some();
        let with_loop = |atom: Atom<'a>| {
            Some((function.natural_loop(atom.operands().next().and_then(Expr::latest_counter)?.of), atom))
        };
        addresses
            .chain(steps)
            .flat_map(|expr| expr.atoms_within(is_compound))
            .filter_map(with_loop)
            .unique()
            .collect()
    }
}
