//! The values that a loop only accumulates into, with one associative and commutative operator.
//!
//! Terminates: the recursive relations stay among the values and blocks of the loop.

use crate::facts::Operator;
use crate::prelude::*;
use crate::regions::Footprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reduction<'a> {
    /// The header phi, or the load from the cell.
    pub accumulator: Value<'a>,
    pub operator: Operator,
    /// The store into the cell, if there is one.
    pub store: Option<Access<'a>>,
}

/// A place in memory with its operator, and the register that it is a copy of, if it is one.
pub type Cell<'a> = (Footprint<'a>, Operator, Option<Value<'a>>);

crate::rules! { reductions:
    /// A header phi whose value the loop uses.
    relation carried(Loop<'a>, Value<'a>);
    carried(l, p) <-- phi_in(b, p), if let Some(l) = b.headed_loop(), examined(l), uses(user, p), if l.defines(*user);

    /// Each iteration of {l} can compute {p} from its own number{assumed}.
    #[rules_out(blocker(l))]
    relation induction(l: Loop<'a>, p: Value<'a>, assumed: Assumptions<'a>);

    /// A recurrence is a function of the counter.
    #[rule(induction_variable)]
    induction(l, p, Assumptions::NONE) <--
        carried(l, p), if p.is_scalar() && p.evolution().is_free_of_values_in(l.counter());

    /// A phi is a function of the counter if its step is invariant once loads are hoisted.
    #[rule(induction_with_reloaded_step)]
    induction(l, p, assumptions) <--
        carried(l, p), if p.is_scalar() && l.latches().len() == 1, phi_input(p, edge, next), if l.contains(edge.from), hoisting(l, h),
        let (step, assumptions) = h.apply(l.closed(next.form() - p.atom())), if !assumptions.is_empty() && !step.varies_in(l.counter());

    /// A load and a later store of one cell in one block. With the counters of inner loops held still, the cell
    /// does not move.
    relation update(Loop<'a>, Family<'a>, Access<'a>, Access<'a>);
    update(l, f, load, store) <--
        write(l, f, store), examined(l), !busy(l, f, _), if store.kind == Some(AccessKind::Store),
        footprint(l.site(*store), print), if print.offset.is_affine(l.counter(), &|k| k != l.counter()) && Scope::of(*l).is_affine(print.offset, store.block),
        touch(l, f, load), if load.kind == Some(AccessKind::Load) && load.block == store.block && load < store,
        footprint(l.site(*load), print);
    relation interrupted(Access<'a>, Access<'a>);
    interrupted(load, store) <-- update(l, f, load, store), write(l, f, other), if load < other && other < store;

    /// {cited(v)} is a partial result of {acc}. It is the accumulator, combined with others zero or more times.
    #[rules_out(broken(l, acc))]
    relation link(l: Loop<'a>, acc: Value<'a>, v: Value<'a>);
    link(l, p, p) <-- carried(l, p), !induction(l, p, _);
    link(l, load.instruction, load.instruction) <-- update(l, _, load, store), !interrupted(load, store);

    relation use_of(Loop<'a>, /* accumulator */ Value<'a>, /* link */ Value<'a>, /* user */ Value<'a>);
    use_of(l, acc, x, v) <-- link(l, acc, x), uses(v, x), if l.defines(*v);

    relation merges(Value<'a>, Value<'a>);
    merges(v, x) <-- phi_input(v, _, x);
    merges(v, x), merges(v, y) <-- select(v, _, x, y);

    /// The user passes the link on: with an operator, or else as it is.
    relation passes(Loop<'a>, Value<'a>, Value<'a>, Value<'a>, Option<Operator>);
    passes(l, acc, x, v, Some(*op)) <-- use_of(l, acc, x, v), combines(v, op, x);
    passes(l, acc, x, v, Some(*op)) <-- use_of(l, acc, x, v), picks(v, op, _), merges(v, x);
    passes(l, acc, x, v, None) <-- use_of(l, acc, x, v), merges(v, x), !picks(v, _, _);
    passes(l, acc, x, v, None) <-- use_of(l, acc, x, v), resizes(v, x), if v.width() >= acc.width();

    /// An operator, a choice or a cast passes a partial result on.
    #[rule(partial_result)]
    link(l, acc, v) <-- passes(l, acc, _, v, _);

    /// The store keeps the accumulator in memory: the cell that it was loaded from, or a copy of the register.
    relation deposit(Loop<'a>, Value<'a>, Access<'a>);
    deposit(l, load.instruction, store) <--
        update(l, _, load, store), !interrupted(load, store), stored_value(store.instruction, x), link(l, load.instruction, x);
    deposit(l, p, store) <--
        carried(l, p), phi_input(p, edge, x), link(l, p, x), if l.contains(edge.from) && l.latches().len() == 1,
        stored_value(v, x), write(l, _, store), if store.instruction == *v && store.kind == Some(AccessKind::Store),
        if l.always_runs(store.block) && !store.address().varies_in(l.counter());

    relation is_harmless(Loop<'a>, Value<'a>, Value<'a>, Value<'a>);
    is_harmless(l, acc, x, v) <-- passes(l, acc, x, v, _);
    is_harmless(l, acc, x, c) <-- passes(l, acc, x, v, _), picks(v, _, c);
    is_harmless(l, acc, x, store.instruction) <-- deposit(l, acc, store), stored_value(store.instruction, x), if store.pointer != *x;

    /// Something sees a partial result, counts the accumulator twice, or puts another value in its place.
    #[absent("nothing else in {l} uses a partial result of {acc}")]
    relation broken(l: Loop<'a>, acc: Value<'a>);
    broken(l, acc) <-- use_of(l, acc, x, v), !is_harmless(l, acc, x, v);
    broken(l, acc) <-- passes(l, acc, x, v, op), if op.is_some(), use_of(l, acc, y, v), if x != y;
    broken(l, acc) <-- passes(l, acc, _, v, op), if op.is_none() && v != acc, merges(v, x), !link(l, acc, x);
    broken(l, p) <-- link(l, p, p), phi_input(p, edge, x), if l.contains(edge.from) && edge.to == l.header(), !link(l, p, x);

    // Two loads of one cell that meet in one store count it twice.
    broken(l, acc) <-- deposit(l, acc, store), deposit(l, other, store), if acc != other;

    /// After the loop, the link is read by way of this edge. One from a block to itself stands for that block.
    relation read_later(Loop<'a>, Value<'a>, Value<'a>, Edge<'a>);
    read_later(l, acc, x, way) <-- link(l, acc, x), phi_input(v, way, x), if !l.defines(*v);
    read_later(l, acc, x, b.to(b)) <-- link(l, acc, x), uses(v, x), if let Some(b) = v.block(), if !l.contains(b), !phi_input(v, _, _);

    /// As the loop is left from this block, the link must be the whole result.
    relation result(Loop<'a>, Value<'a>, Value<'a>, Block<'a>);
    result(l, acc, x, exit.from) <--
        read_later(l, acc, x, way), agg exits = all(it) in exit(l, it), let taken = exits.iter().find(|it| it.dominates(*way)),
        for exit in exits.iter().filter(|&it| taken.is_none_or(|taken| taken == it)), if x.block().is_some_and(|b| b.dominates(exit.from));
    result(l, p, p, exit.from) <-- deposit(l, p, copy), carried(l, p), exit(l, exit), if !copy.block.dominates(exit.from);

    /// By the end of the block, another link may have been computed since this one.
    relation outdated(Loop<'a>, Value<'a>, Value<'a>, Block<'a>);
    outdated(l, acc, x, b) <--
        result(l, acc, x, _), link(l, acc, y), if let Some(b) = y.block(), if x.block() != Some(b) || x.position() < y.position();
    outdated(l, acc, x, next) <-- outdated(l, acc, x, b), for next in b.successors(), if l.contains(next) && x.block() != Some(next);

    /// The link leads on to the accumulator of the next iteration.
    relation leads_back(Loop<'a>, Value<'a>, Value<'a>);
    leads_back(l, acc, acc) <-- result(l, acc, _, _);
    leads_back(l, acc, x) <-- leads_back(l, acc, v), passes(l, acc, x, v, _);

    // No thread's accumulator holds an earlier link, one on a side branch, or one with further bits.
    broken(l, acc) <-- result(l, acc, x, b), (outdated(l, acc, x, b) | !leads_back(l, acc, x) | if x.width() != acc.width());
    broken(l, acc) <-- read_later(l, acc, _, _), !carried(l, acc);

    // A change of width keeps the low bits, but not the order.
    broken(l, acc) <-- link(l, acc, v), resizes(v, _), operator(l, acc, op), if op.is_extremum();

    relation operator(Loop<'a>, Value<'a>, Operator);
    operator(l, acc, op) <-- passes(l, acc, _, _, found), if let Some(op) = found;

    /// {l} only accumulates into {cited(acc)}, with {word(op)}.
    relation accumulates(l: Loop<'a>, acc: Value<'a>, op: Operator);

    /// All that changes the accumulator has one associative and commutative operator.
    #[rule(one_operator)]
    accumulates(l, acc, op) <-- link(l, acc, acc), !broken(l, acc), agg op = only(it) in operator(l, acc, it);

    /// Where the rules find no reduction, that of a hook is believed.
    #[rule(stated_accumulator)]
    accumulates(l, p, op) <-- stated_accumulator(p, op), carried(l, p), broken(l, p);

    #[cited] relation candidate(Loop<'a>, Reduction<'a>);
    candidate(l, Reduction { accumulator: *acc, operator: *op, store: Some(store) }) <--
        accumulates(l, acc, op), agg store = only(it) in deposit(l, acc, it);
    candidate(l, Reduction { accumulator: *p, operator: *op, store: None }) <-- accumulates(l, p, op), carried(l, p), !deposit(l, p, _);

    /// The access updates the cell. Updates with one operator may come in any order; the copy of a register has no
    /// partner but itself.
    relation updates(Loop<'a>, Access<'a>, reductions::Cell<'a>);
    updates(l, a, (*print, r.operator, None)) <--
        candidate(l, r), if let Some(store) = r.store, load_of(r.accumulator, load), footprint(l.site(*load), print), for a in [*load, store];
    updates(l, store, (*print, r.operator, Some(r.accumulator))) <--
        candidate(l, r), carried(l, r.accumulator), if let Some(store) = r.store, footprint(l.site(store), print);

    /// Some other access of the loop may read a partial result from the cell, or reset it, in any iteration.
    relation disturbed(Loop<'a>, reductions::Cell<'a>);
    disturbed(l, cell) <--
        dependence(d), for (own, other) in [(d.source, d.sink), (d.sink, d.source)], updates(l, own, cell),
        if l.contains(d.of.header()), !updates(l, other, cell);

    relation reduces(Loop<'a>, Access<'a>, reductions::Cell<'a>);
    reduces(l, a, cell) <-- updates(l, a, cell), !disturbed(l, cell);

    #[rules_out(blocker(l))]
    #[cited] pub relation reduction(l: Loop<'a>, Reduction<'a>);
    reduction(l, r) <-- candidate(l, r), if r.store.is_none();
    reduction(l, r) <-- candidate(l, r), if let Some(store) = r.store, reduces(l, store, _);

    /// A NaN in this comparison would take the place of the least or greatest so far.
    relation lost_on_nan(Loop<'a>, Value<'a>);
    lost_on_nan(l, c) <--
        reduction(l, r), if matches!(r.operator, Operator::Fmin | Operator::Fmax),
        passes(l, r.accumulator, x, v, _), picks(v, _, c), !chosen_on_nan(v, x);
}
