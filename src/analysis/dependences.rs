//! Runs the dependence rules on what the region rules found in each loop.

use itertools::{Itertools, chain};
use loopfacts_core::sorting::{sort, sorted_by_ids};

use super::findings::{Limit, Proof};
use super::inputs::lifted;
use super::regions::Proofs;
use super::{Analysis, Depth};
use crate::facts::{AccessKind, BinaryOp, Operator, UnaryOp};
use crate::model::{Access, Assumption, Function, Loop, Node, Scope, Site, Value, Variable, rows_with};
use crate::polyhedra::Interval;
use crate::rules::dependences::{
    Blocker, CrossWalk, Dependence, Dependences, Parallelism, Reduction, Refusal, Role, Undecided, Witness,
};
use crate::rules::regions::Regions;

/// Whether the iterations of a loop may run at once.
#[derive(Default)]
pub struct Concurrency<'a> {
    pub verdict: Parallelism,
    /// No two iterations touch one byte through one base, one of them writing. This assumes nothing.
    pub is_independent: bool,
    /// Those that the loop carries, and those within one iteration that no inner loop lists.
    pub dependences: Vec<Dependence<'a>>,
    pub reductions: Vec<Reduction<'a>>,
    pub blockers: Vec<Blocker<'a>>,
    pub assumptions: Vec<(Assumption<'a>, Proof)>,
    pub cross_walks: Vec<CrossWalk<'a>>,
    /// For the blockers that are certain; in a loop that OpenMP marks, for all such dependences.
    pub witnesses: Vec<Witness<'a>>,
    /// The objects that are private, and are read after the loop.
    pub live_out: Vec<Value<'a>>,
    /// These three are found where the loop's statement is known, and it is marked or not blocked.
    pub roles: Vec<(Variable<'a>, Role)>,
    pub refusals: Vec<Refusal<'a>>,
    /// The variables from outside that it sets in registers, and whether every iteration does.
    pub assigned: Vec<(Variable<'a>, bool)>,
    /// From an access of this loop to one of the next, with the distance. Found only at `Depth::Neighbours`.
    pub onward: Vec<(Access<'a>, Access<'a>, Interval)>,
}

impl<'a> Concurrency<'a> {
    /// The first blocker that is certain, by its position.
    pub fn witness(&self) -> Option<(usize, Witness<'a>)> {
        let proof = |blocker: &Blocker<'a>| self.witnesses.iter().copied().find(|it| it.of == *blocker);
        self.blockers.iter().enumerate().find_map(|(at, it)| Some((at, proof(it)?)))
    }

    pub fn is_private(&self, object: Value<'a>) -> bool {
        self.assumptions.iter().any(|it| it.0 == Assumption::Private(object))
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn find_dependences(&mut self, regions: &Regions<'a>) {
        let rules = self.dependence_rules(regions).solved(self.function);
        let scoped = |&(l, it): &(Loop<'a>, Assumption<'a>)| (Scope::of(l), it);
        let proofs = Proofs::new(rules.unproved.iter().map(scoped), rules.by_language.iter().map(scoped));
        let mut found = self.loops.iter().map(|_| Concurrency::default()).collect_vec();
        macro_rules! sort_into {
            ($($field:ident from $rows:expr),*) => {$(
                $rows.for_each(|(l, row): (Loop<'a>, _)| found[l.id.index()].$field.push(row));
                found.iter_mut().for_each(|it| sort(&mut it.$field));
            )*};
        }
        sort_into!(
            dependences from rules.dependence.iter().map(|&(it,)| (it.of, it)),
            reductions from rules.reduction.iter().copied(),
            blockers from rules.blocker.iter().copied(),
            witnesses from rules.witness.iter().copied(),
            live_out from rules.live_after.iter().map(|row| (row.0, row.1.root)),
            roles from rules.role.iter().map(|row| (row.0, (row.1, row.2))),
            refusals from rules.refusal.iter().copied(),
            assigned from rules.sets.iter().map(|row| (row.0, (row.1, row.2))),
            cross_walks from rules.cross_walk.iter().copied(),
            onward from rules.neighbour_dependence.iter().map(|row| (row.0, (row.2, row.3, row.4)))
        );
        rules.verdict.iter().for_each(|&(l, verdict)| found[l.id.index()].verdict = verdict);
        rules.independent.iter().for_each(|(l,)| found[l.id.index()].is_independent = true);
        for (l, assumptions) in rules.assumes.iter().copied().into_group_map() {
            found[l.id.index()].assumptions = proofs.judge(Scope::of(l), assumptions.into_iter());
        }
        self.loops.iter_mut().zip(found).for_each(|(findings, found)| findings.concurrency = found);
        let is_busy = rules.doubt.iter().any(|row| row.3 <= Undecided::TooManyInOneIteration);
        self.limits
            .extend((is_busy || !regions.not_worth_comparing.is_empty()).then_some(Limit::DependencePairs));
    }

    /// By loop, whether it is among the rows.
    fn marked(&self, rows: &[(Loop<'a>,)]) -> Vec<bool> {
        let mut is_marked = vec![false; self.loops.len()];
        rows.iter().for_each(|(l,)| is_marked[l.id.index()] = true);
        is_marked
    }

    fn dependence_rules(&self, regions: &Regions<'a>) -> Dependences<'a> {
        let mut rules = Dependences::default();
        rules.natural_loop = self.function.loops().map(|l| (l,)).collect();
        rules.unanalysed = regions.unanalysed.clone();
        (rules.counted, rules.examined) = (regions.counted.clone(), regions.examined.clone());
        let (is_unanalysed, is_examined) = (self.marked(&rules.unanalysed), self.marked(&rules.examined));
        macro_rules! of_analysed_loops {
            ($($relation:ident from $source:ident: $from:pat => $to:expr;)*) => {$(
                let rows = regions.$source.iter().map(|&$from| $to);
                rules.$relation = rows.filter(|row| !is_unanalysed[row.0.id.index()]).collect();
            )*};
        }
        of_analysed_loops! {
            reaches from family_of: (t, family) => (t.scope.first, family, t.access);
            wanders from wanders: (t,) => (t.scope.first, t.access);
            open_in from open_in: (s, block, it) => (s.first, block, it);
            extent from extent: (s, l, count) => (s.first, l, count.0, count.1);
        }
        let is_analysed = |t: Site<'a>| !is_unanalysed[t.scope.first.id.index()];
        rules.footprint = regions.footprint.iter().copied().filter(|row| is_analysed(row.0)).collect();
        rules.subscripts = regions.subscripts.iter().copied().filter(|row| is_analysed(row.0)).collect();
        rules.open = regions.open.iter().map(|&(s, it)| (s.first, it)).collect();
        rules.settled = regions.by_language.iter().map(|&(s, it)| (s.first, it)).collect();
        rules.bounds_of = regions.bounds_of.iter().copied().filter(|row| !row.1.is_empty()).collect();
        rules.trusted = regions.trusted.iter().map(|row| (row.0.first,)).collect();
        rules.exit = regions.exit.iter().copied().filter(|row| is_examined[row.0.id.index()]).collect();
        rules.hoisting = regions.hoisting.iter().map(|&(s, it)| (s.first, it)).collect();
        rules.event = regions.event.iter().map(|&(s, it)| (s.first, it)).collect();
        rules.opaque_effect =
            regions.opaque_effect.iter().map(|&(s, it, effect)| (s.first, it, effect)).collect();
        rules.errno_reader =
            self.function.facts.added.errno_readers.iter().map(|&it| (self.function.value(it),)).collect();
        rules.count_culprit = self.loops.iter().filter_map(|it| Some((it.of, it.reason?.culprit))).collect();
        rules.stated_accumulator = lifted(self.function, &self.function.facts.added.accumulators).collect();
        rules.stated_distinct =
            self.function.facts.added.distinct_indices.iter().map(|&it| (self.function.value(it),)).collect();
        let exact = regions.domain.iter().filter(|row| row.2.is_exact);
        rules.exact_domain = exact
            .filter_map(
                |&(s, node, it)| {
                    if let Node::Block(b) = node { Some((s.first, b, it.condition)) } else { None }
                },
            )
            .collect();
        add_variables(self.function, &mut rules);
        if self.options.depth == Depth::Neighbours {
            let is_analysed = |l: &Loop<'a>| !is_unanalysed[l.id.index()];
            rules.next_loop = self.function.loops().filter_map(|l| Some((l, l.way_to_next()?.1))).collect();
            rules.next_loop.retain(|(first, second)| is_analysed(first) && is_analysed(second));
        }
        let nested = self.accesses.iter().filter(|it| it.movements.len() > 1);
        rules.class =
            nested.flat_map(|it| it.movements.iter().map(|step| (it.access, step.of, step.class))).collect();
        if !rules.examined.is_empty() {
            let is_wanted =
                |value: Value<'a>| !value.is_added() && value.loops().any(|l| is_examined[l.id.index()]);
            add_scalars(self.function, is_wanted, &mut rules);
            add_uses(self.function, is_wanted, &mut rules);
        }
        rules
    }
}

fn add_variables<'a>(function: &'a Function<'a>, rules: &mut Dependences<'a>) {
    let (facts, all) = (function.facts, function.variables().collect_vec());
    let numbered = |number: u32| all.binary_search_by_key(&number, |it| it.number).ok().map(|at| all[at]);
    let (block, value) = (|id| function.block(id), |id| function.value(id));
    rules.statement = function.loops().filter_map(|l| Some((l, l.statement()?.counter))).collect();
    rules.marked = function.loops().filter(|l| l.marked_by().is_some()).map(|l| (l,)).collect();
    let stated = function
        .constructs()
        .filter(|it| it.is("threadprivate"))
        .flat_map(|it| it.clauses())
        .map(|it| it.1)
        .collect_vec();
    let is_stated = |id| {
        rows_with(&facts.source_name, id, |row| row.0)
            .iter()
            .any(|row| stated.contains(&function.text(row.1)))
    };
    let globals = facts.added.symbols.iter().map(|it| it.0).filter(|&it| !stated.is_empty() && is_stated(it));
    rules.per_thread =
        globals.chain(facts.added.thread_locals.iter().copied()).map(|it| (value(it),)).collect();
    rules.variable = all.iter().map(|&it| (it,)).collect();
    rules.lives_at =
        facts.variable_address.iter().filter_map(|it| Some((numbered(it.0)?, value(it.1)))).collect();
    rules.assignment = facts.assigned.iter().filter_map(|it| Some((numbered(it.0)?, block(it.1)))).collect();
    rules.live_at = facts.merged.iter().filter_map(|it| Some((numbered(it.0)?, block(it.1)))).collect();
    let held = facts.variable_value.iter().filter_map(|it| Some((numbered(it.0)?, block(it.1), value(it.2))));
    rules.holds = held.collect();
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
    let phi_inputs = lifted(function, &facts.phi_input).chain(lifted(function, &facts.opaque_phi_input));
    let phi_inputs = phi_inputs.filter(|row| !row.0.is_added() && (is_wanted(row.0) || is_wanted(row.2)));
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
    rules.float_order_on_nan = wanted!(float_order_on_nan).collect();
}

/// Those of the wanted values; and of all pointers, if a loop writes to a local.
fn add_uses<'a>(
    function: &'a Function<'a>,
    is_wanted: impl Fn(Value<'a>) -> bool,
    rules: &mut Dependences<'a>,
) {
    use AccessKind::{MemcpyWrite, MemmoveWrite, Memset, Store};
    let facts = function.facts;
    let writes_local = rules.reaches.iter().any(|row| row.2.may_write() && row.1.root.opcode() == "alloca");
    // Only the IR's own uses count: a forwarded value still passes through memory.
    let instructions = lifted(function, &facts.instruction).map(|row| row.0);
    let uses = chain!(
        instructions.flat_map(|user| user
            .operands()
            .filter(move |&it| !user.is_forwarded_from(it))
            .map(move |used| (user, used))),
        lifted(function, &facts.select)
            .chain(lifted(function, &facts.opaque_select))
            .map(|row| (row.0, row.1)),
        lifted(function, &facts.branch).map(|row| (row.0.terminator(), row.1)),
        lifted(function, &facts.access).map(|row| (row.0, row.2)),
        lifted(function, &facts.access_length),
        lifted(function, &facts.stored_value),
    );
    let uses =
        uses.filter(|row| !row.0.is_added() && (writes_local && row.1.is_pointer() || is_wanted(row.1)));
    rules.uses = sorted_by_ids(uses, |row| [0, row.0.id.0, row.1.id.0]);
    rules.uses.dedup();
    if writes_local {
        let writes = lifted(function, &facts.access)
            .filter(|row| matches!(row.1, Store | Memset | MemcpyWrite | MemmoveWrite));
        rules.overwrites = writes.map(|row| (row.0, row.2)).collect();
    }
}
