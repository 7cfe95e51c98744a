//! Runs the dependence rules on what the region rules found in each loop.

use itertools::Itertools;

use super::Analysis;
use super::findings::{Limit, Proof};
use super::inputs::lifted;
use super::regions::Proofs;
use crate::facts::{BinaryOp, Effect, Operator, UnaryOp};
use crate::model::{Function, Loop, Proviso, Scope, Value};
use crate::rules::dependences::{
    Blocker, CrossWalk, Dependence, Dependences, Parallelism, Reduction, Undecided,
};
use crate::rules::regions::{Hindrance, Regions};

/// A call that writes blocks its loop whatever the accesses do, so only this many of them are compared.
const MAX_ACCESSES_BESIDE_CALL: usize = 12;

/// Whether the iterations of a loop may run at once.
pub struct Concurrency<'a> {
    pub verdict: Parallelism,
    /// No two iterations touch one byte through one base, one of them writing. This assumes nothing.
    pub is_independent: bool,
    /// Those that the loop carries, and those within one iteration that no inner loop lists.
    pub dependences: Vec<Dependence<'a>>,
    pub reductions: Vec<Reduction<'a>>,
    pub blockers: Vec<Blocker<'a>>,
    pub provisos: Vec<(Proviso<'a>, Proof)>,
    pub cross_walks: Vec<CrossWalk<'a>>,
}

impl Default for Concurrency<'_> {
    fn default() -> Self {
        Concurrency {
            verdict: Parallelism::Blocked,
            is_independent: false,
            dependences: Vec::new(),
            reductions: Vec::new(),
            blockers: Vec::new(),
            provisos: Vec::new(),
            cross_walks: Vec::new(),
        }
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn find_dependences(&mut self, regions: &Regions<'a>, proofs: &Proofs<'a>) {
        let mut rules = self.dependence_rules(regions);
        rules.run();
        let mut found = self.loops.iter().map(|_| Concurrency::default()).collect_vec();
        macro_rules! sort_into {
            ($($field:ident from $rows:expr),*) => {$(
                $rows.sorted_unstable().for_each(|(l, row): (Loop<'a>, _)| found[l.id.index()].$field.push(row));
            )*};
        }
        sort_into!(
            dependences from rules.dependence.iter().map(|&(it,)| (it.of, it)),
            reductions from rules.reduction.iter().copied(),
            blockers from rules.blocker.iter().copied(),
            cross_walks from rules.cross_walk.iter().copied()
        );
        rules.verdict.iter().for_each(|&(l, verdict)| found[l.id.index()].verdict = verdict);
        rules.independent.iter().for_each(|(l,)| found[l.id.index()].is_independent = true);
        for (l, provisos) in rules.assumes.iter().copied().into_group_map() {
            found[l.id.index()].provisos = proofs.judge(Scope::of(l), provisos.into_iter());
        }
        self.loops.iter_mut().zip(found).for_each(|(findings, found)| findings.concurrency = found);
        let is_skipped = |l: Loop<'a>| regions.opaque_write.contains(&(Scope::of(l),));
        if rules.doubt.iter().any(|row| row.3 == Undecided::TooManyAccesses)
            || rules.unanalysed.iter().any(|row| is_skipped(row.0))
        {
            self.limits.push(Limit::DependencePairs);
        }
    }

    fn dependence_rules(&self, regions: &Regions<'a>) -> Dependences<'a> {
        let mut rules = Dependences::default();
        let is_opaque = |kind| matches!(kind, Hindrance::TooLarge | Hindrance::IrreducibleControl);
        rules.natural_loop = self.function.loops().map(|l| (l,)).collect();
        rules.unanalysed =
            regions.flaw.iter().filter(|row| is_opaque(row.1.kind)).map(|row| (row.0.first,)).collect();
        let sizes = regions.site.iter().counts_by(|row| row.0.scope.first.id);
        let hopeless = regions.opaque_write.iter().map(|row| (row.0.first,));
        rules.unanalysed.extend(hopeless.filter(|(l,)| sizes.get(&l.id) > Some(&MAX_ACCESSES_BESIDE_CALL)));
        rules.unanalysed = rules.unanalysed.iter().copied().unique().collect();
        let mut is_analysed = vec![true; self.loops.len()];
        rules.unanalysed.iter().for_each(|(l,)| is_analysed[l.id.index()] = false);
        let touches = regions.family_of.iter().map(|&(t, family)| (t.scope.first, family, t.access));
        rules.touch = touches.filter(|row| is_analysed[row.0.id.index()]).collect();
        rules.footprint = regions
            .footprint
            .iter()
            .filter(|row| is_analysed[row.0.scope.first.id.index()])
            .map(|&(t, it)| (t.scope.first, t.access, it))
            .collect();
        rules.subscripts = regions
            .subscripts
            .iter()
            .filter(|row| is_analysed[row.0.scope.first.id.index()])
            .map(|&(t, it)| (t.scope.first, t.access, it))
            .collect();
        rules.wanders = regions
            .wanders
            .iter()
            .filter(|row| is_analysed[row.0.scope.first.id.index()])
            .map(|(t,)| (t.scope.first, t.access))
            .collect();
        rules.hoisting = regions.hoisting.iter().map(|&(s, it)| (s.first, it)).collect();
        rules.open = regions
            .open
            .iter()
            .filter(|row| is_analysed[row.0.first.id.index()])
            .map(|&(s, it)| (s.first, it))
            .collect();
        rules.event = regions.event.iter().map(|&(s, it)| (s.first, it)).collect();
        rules.opaque_effect =
            regions.opaque_effect.iter().map(|&(s, it, effect)| (s.first, it, effect)).collect();
        rules.counted =
            regions.extent.iter().filter(|row| row.0.first == row.1).map(|row| (row.1, row.2.1)).collect();
        rules.count_culprit = self.loops.iter().filter_map(|it| Some((it.of, it.reason?.culprit))).collect();
        let nested = self.accesses.iter().filter(|it| it.movements.len() > 1);
        rules.class =
            nested.flat_map(|it| it.movements.iter().map(|step| (it.access, step.of, step.class))).collect();

        let mut is_examined = vec![false; self.loops.len()];
        rules.counted.iter().for_each(|(l, _)| is_examined[l.id.index()] = is_analysed[l.id.index()]);
        let writers = rules.opaque_effect.iter().filter(|row| row.2 == Effect::Write);
        writers.for_each(|row| is_examined[row.0.id.index()] = false);
        rules.examined = self.function.loops().filter(|l| is_examined[l.id.index()]).map(|l| (l,)).collect();
        if !rules.examined.is_empty() {
            add_scalars(self.function, |value| value.loops().any(|l| is_examined[l.id.index()]), &mut rules);
        }
        rules
    }
}

/// What the operation does to its left operand, and whether it does the same to its right one.
fn operator_of(op: BinaryOp) -> Option<(Operator, bool)> {
    if op == BinaryOp::Sub {
        Some((Operator::Add, false))
    } else {
        Some((<&str>::from(op).parse().ok()?, true))
    }
}

fn add_scalars<'a>(
    function: &'a Function<'a>,
    is_wanted: impl Fn(Value<'a>) -> bool,
    rules: &mut Dependences<'a>,
) {
    let facts = function.facts;
    macro_rules! wanted {
        ($relation:ident) => {
            lifted(function, &facts.$relation).filter(|row| is_wanted(row.0))
        };
    }
    let phi_inputs = wanted!(phi_input).chain(wanted!(opaque_phi_input));
    rules.phi_input =
        phi_inputs.filter_map(|(phi, from, input)| Some((phi, from.to(phi.block()?), input))).collect();
    rules.select = wanted!(select).chain(wanted!(opaque_select)).collect();
    rules.branch = lifted(function, &facts.branch).filter(|row| is_wanted(row.0.terminator())).collect();
    let stored_floats = wanted!(opaque_use).filter(|row| row.0.opcode() == "store");
    rules.stored_value = wanted!(stored_value).chain(stored_floats).collect();
    let is_resize = |op| matches!(op, UnaryOp::Sext | UnaryOp::Zext | UnaryOp::Trunc);
    rules.resizes = wanted!(unary).filter(|row| is_resize(row.1)).map(|row| (row.0, row.2)).collect();
    rules.combines = wanted!(combines).collect();
    for (value, op, left, right) in wanted!(binary).filter(|row| row.2 != row.3) {
        let Some((operator, commutes)) = operator_of(op) else { continue };
        rules.combines.extend(
            [(value, operator, left)].into_iter().chain(commutes.then_some((value, operator, right))),
        );
    }
    let comparisons = wanted!(compare).filter_map(|row| Some((row.0, row.0.comparison()?.ascending())));
    let orders =
        comparisons.filter_map(|(value, it)| Some((value, it.left, it.right, Some(it.predicate.sign()?))));
    rules.orders =
        orders.chain(wanted!(float_order).map(|(value, less, more)| (value, less, more, None))).collect();

    let instructions = facts.instruction.iter().map(|row| function.value(row.0)).filter(|&it| is_wanted(it));
    let mut uses = instructions.flat_map(|user| user.operands().map(move |used| (user, used))).collect_vec();
    uses.extend(rules.select.iter().map(|row| (row.0, row.1)));
    uses.extend(rules.branch.iter().map(|row| (row.0.terminator(), row.1)));
    uses.extend(
        wanted!(access).map(|row| (row.0, row.2)).chain(wanted!(access_length)).chain(wanted!(stored_value)),
    );
    uses.retain(|row| is_wanted(row.1));
    uses.sort_unstable();
    uses.dedup();
    rules.uses = uses;
}
