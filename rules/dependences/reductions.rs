//! The values that a loop only accumulates into, with one associative and commutative operator.
//!
//! Terminates: `link` stays among the values of the loop.

use crate::facts::Operator;
use crate::rules::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reduction<'a> {
    /// The header phi, or the load from the cell.
    pub accumulator: Value<'a>,
    pub operator: Operator,
    /// The store into the cell, if there is one.
    pub store: Option<Access<'a>>,
}

ascent::ascent_source! { reductions:
    /// A header phi whose value the loop uses.
    relation carried(Loop<'a>, Value<'a>);
    carried(l, p) <-- phi_in(b, p), if let Some(l) = b.headed_loop(), examined(l), uses(user, p), if l.defines(*user);

    /// Each iteration can compute the phi from its own number.
    relation induction(Loop<'a>, Value<'a>, Provisos<'a>);
    induction(l, p, Provisos::NONE) <--
        carried(l, p), if p.is_scalar() && p.evolution().is_free_of_values_in(l.counter()),
        if fired!(l, [say::closed(p.wrapped(), Some(*l))] => say::harmless(l));
    induction(l, p, provisos) <--
        carried(l, p), if p.is_scalar() && l.latches().len() == 1, phi_input(p, edge, next), if l.contains(edge.from), hoisting(l, h),
        let (step, provisos) = h.apply(l.closed(next.form() - p.atom())), if !provisos.is_empty() && !step.varies_in(l.counter()),
        if fired!(l, [say::instruction(p), say::provisos(provisos)] => say::harmless(l));

    /// A load and a later store of one cell in one block. With the counters of inner loops held still, the cell
    /// does not move.
    relation update(Loop<'a>, Family<'a>, Access<'a>, Access<'a>);
    update(l, f, load, store) <--
        write(l, f, store), examined(l), !busy(l, f, _), if store.kind == Some(AccessKind::Store),
        footprint(l, store, print), if print.offset.coefficient(l.counter()).constant() == Some(0) && Scope::of(*l).is_affine(print.offset, store.block),
        touch(l, f, load), if load.kind == Some(AccessKind::Load) && load.block == store.block && load < store,
        footprint(l, load, print);
    relation interrupted(Access<'a>, Access<'a>);
    interrupted(load, store) <-- update(l, f, load, store), write(l, f, other), if load < other && other < store;

    /// The value is the accumulator, combined with others zero or more times.
    relation link(Loop<'a>, /* accumulator */ Value<'a>, Value<'a>);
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
    link(l, acc, v) <-- passes(l, acc, _, v, _), if fired!(l, [say::instruction(v)] => say::links(l, acc));

    /// The store keeps the accumulator in memory: the cell that it was loaded from, or a copy of the register.
    relation deposit(Loop<'a>, Value<'a>, Access<'a>);
    deposit(l, load.instruction, store) <--
        update(l, _, load, store), !interrupted(load, store), stored_value(store.instruction, x), link(l, load.instruction, x);
    deposit(l, p, store) <--
        carried(l, p), phi_input(p, edge, x), link(l, p, x), if l.contains(edge.from) && l.latches().len() == 1,
        stored_value(v, x), write(l, _, store), if store.instruction == *v && store.kind == Some(AccessKind::Store),
        if l.always_runs(store.block) && !store.address.varies_in(l.counter());

    relation is_harmless(Loop<'a>, Value<'a>, Value<'a>, Value<'a>);
    is_harmless(l, acc, x, v) <-- passes(l, acc, x, v, _);
    is_harmless(l, acc, x, c) <-- passes(l, acc, x, v, _), picks(v, _, c);
    is_harmless(l, acc, x, store.instruction) <-- deposit(l, acc, store), stored_value(store.instruction, x), if store.pointer != *x;

    /// Something sees a partial result, counts the accumulator twice, or puts another value in its place.
    relation broken(Loop<'a>, Value<'a>);
    broken(l, acc) <-- use_of(l, acc, x, v), !is_harmless(l, acc, x, v);
    broken(l, acc) <-- passes(l, acc, x, v, op), if op.is_some(), use_of(l, acc, y, v), if x != y;
    broken(l, acc) <-- passes(l, acc, _, v, op), if op.is_none() && v != acc, merges(v, x), !link(l, acc, x);
    broken(l, p) <-- link(l, p, p), phi_input(p, edge, x), if l.contains(edge.from) && edge.to == l.header(), !link(l, p, x);

    // A change of width keeps the low bits, but not the order.
    broken(l, acc) <-- link(l, acc, v), resizes(v, _), operator(l, acc, op), if op.is_extremum();

    relation operator(Loop<'a>, Value<'a>, Operator);
    operator(l, acc, op) <-- passes(l, acc, _, _, found), if let Some(op) = found;

    relation accumulates(Loop<'a>, Value<'a>, Operator);
    accumulates(l, acc, op) <-- link(l, acc, acc), !broken(l, acc), agg op = only(it) in operator(l, acc, it);

    relation reduction(Loop<'a>, Reduction<'a>);
    reduction(l, Reduction { accumulator: *acc, operator: *op, store: Some(store) }) <--
        accumulates(l, acc, op), agg store = only(it) in deposit(l, acc, it);
    reduction(l, Reduction { accumulator: *p, operator: *op, store: None }) <-- accumulates(l, p, op), carried(l, p), !deposit(l, p, _);

    /// The access belongs to a reduction. Those with one operator and one cell may come in any order; the
    /// copy of a register has no partner but itself.
    relation reduces(Loop<'a>, Access<'a>, (Footprint<'a>, Operator, Option<Value<'a>>));
    reduces(l, a, (*print, r.operator, None)) <--
        reduction(l, r), if let Some(store) = r.store, load_of(r.accumulator, load), footprint(l, load, print), for a in [*load, store];
    reduces(l, store, (*print, r.operator, Some(r.accumulator))) <--
        reduction(l, r), carried(l, r.accumulator), if let Some(store) = r.store, footprint(l, store, print);
}
