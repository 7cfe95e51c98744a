//! Runs the rules for what would hold under assumptions, and counts again on that.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evolution::Settled;
use super::{AccessFindings, Analysis, Conditional, Proof, counting};
use crate::algebra::Expr;
use crate::model::{Bound, Loop, ScevPredicates, Value};
use crate::rules::predicated::Predicated;

fn unproved<'a>(of: Loop<'a>, answer: Expr<'a>, assumed: ScevPredicates<'a>) -> Option<Conditional<'a>> {
    let assumptions = assumed.all().iter().map(|&assumption| (assumption, Proof::Open)).collect_vec();
    (!assumptions.is_empty()).then_some(Conditional { of, answer, assumed, assumptions })
}

impl<'a> Analysis<'a> {
    /// Finds the conditional answers, and returns the reloads that they may rest on.
    pub(super) fn find_conditional_answers(
        &mut self,
        settled: &Settled<'a>,
    ) -> Vec<(Loop<'a>, Value<'a>, ScevPredicates<'a>)> {
        let errors: FxHashSet<_> = self.structure.error_test.iter().map(|row| row.0).collect();
        let harmless: FxHashSet<_> = settled.counted.never_fails.iter().map(|row| row.0).collect();
        let by_block = errors
            .iter()
            .map(|it| ((it.of, it.block), harmless.contains(it)))
            .into_grouping_map()
            .reduce(|a, _, b| a && b);
        let taken =
            self.structure.error_exit.iter().filter(|row| by_block.get(&(row.0, row.1.from)) != Some(&true));
        self.errors = taken.map(|row| (row.0, row.2)).unique().collect();
        let failing: FxHashSet<_> = self.errors.iter().map(|row| row.0).collect();
        let is_uncounted = |l: Loop<'a>| self.loops[l.id.index()].count.is_none() || failing.contains(&l);
        let troubled = |it: &AccessFindings<'a>| {
            Some((it.movements.iter().find(|it| it.stride.is_none())?.of, it.access.address))
        };
        let tests =
            settled.counted.stated.iter().filter(|row| is_uncounted(row.0.of) && !errors.contains(&row.0));
        let sides = tests.flat_map(|(test, sides)| [(test.of, sides.left), (test.of, sides.right)]);
        let mut rules = Predicated::default();
        rules.wanted = self.accesses.iter().filter_map(troubled).chain(sides).unique().collect();
        if rules.wanted.is_empty() {
            self.state_counts();
            return Vec::new();
        }
        rules.access = self.accesses_in_loops();
        rules.assumed_result =
            super::inputs::lifted(self.function, &self.function.facts.added.assumed_results).collect();
        rules.increment = settled.phis.increment.clone();
        let rules = rules.solved(self.function);
        let predicated: FxHashMap<_, _> = rules
            .predicated
            .iter()
            .map(|&(l, original, answer, assumed)| ((l, original), (answer, assumed)))
            .collect();

        let mut is_blocked = vec![false; self.loops.len()];
        let is_predicated = |l: Loop<'a>, side: Expr<'a>| predicated.contains_key(&(l, side));
        let stated = settled
            .counted
            .stated
            .iter()
            .filter(|(test, it)| is_predicated(test.of, it.left) && is_predicated(test.of, it.right));
        let promising: FxHashSet<_> = stated.map(|row| row.0).collect();
        settled.counted.uncounted.iter().for_each(|(l, test)| {
            is_blocked[l.id.index()] |= !promising.contains(test) && !errors.contains(test)
        });
        let is_wanted = |l: Loop<'a>| is_uncounted(l) && !is_blocked[l.id.index()];
        let may_assume = self.function.loops().filter(|&l| is_wanted(l)).map(|l| (l,)).collect_vec();
        if !may_assume.is_empty() {
            let mut counts = counting::inputs(self.function, &self.structure, &settled.phis, is_wanted);
            counts.may_assume = may_assume;
            counts.errs =
                self.structure.error_test.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
            counts.predicated = rules.predicated.clone();
            for &(l, count) in &counts.solved(self.function).loop_count {
                let findings = &mut self.loops[l.id.index()];
                let is_news = findings.count.is_none_or(|(exact, _)| exact != count.value);
                findings.conditional = unproved(l, count.value, count.assumed).filter(|_| is_news);
            }
        }
        // A conditional count may refute its own assumptions, as that of `i < 300` does for a byte.
        self.state_counts();
        let refuted = self.loops.iter_mut().filter_map(|it| it.conditional.take_if(|it| !it.can_hold()));
        if refuted.count() > 0 {
            self.state_counts();
        }
        for findings in &mut self.accesses {
            let found = troubled(findings).and_then(|key| Some((key.0, *predicated.get(&key)?)));
            let conditional = found.and_then(|(l, (answer, assumed))| unproved(l, answer, assumed));
            findings.conditional = conditional.filter(Conditional::can_hold);
        }
        rules.repeats.clone()
    }

    /// Gives the function the bounds that proofs may use, and the counts that assumptions are held against.
    fn state_counts(&self) {
        let exits: std::collections::HashMap<_, _> = self.structure.exits_at.iter().copied().into_group_map();
        let bound = |l: Loop<'a>, most: Expr<'a>, is_count: bool| {
            let exits = exits.get(&l).filter(|_| is_count && !self.function.has_stray_cycle()).cloned();
            (l, Bound { most, exits })
        };
        let loops = || self.loops.iter();
        self.function
            .set_bounds(loops().filter_map(|it| Some(bound(it.of, it.symbolic_max?, it.count.is_some()))));
        self.function.set_likely_counts(loops().filter_map(|it| {
            let count = it.count.map(|it| it.0).or(it.conditional.as_ref().map(|it| it.answer))?;
            Some(bound(it.of, count, true))
        }));
    }
}
