//! The comparisons that hold on an edge, or in a block and all that it dominates.
//!
//! Branching on poison is undefined, so the operands of a guard are not poison and their forms are exact.
//! Terminates: `amounts_to` follows operands, and never those of a cyclic phi.

use crate::prelude::*;

/// A long chain of conditions, each tested and also a part of the next, would give quadratically many guards.
pub const MAX_CONDITION_DEPTH: u8 = 12;

/// What a comparison states: with `samesign`, the same in the other sign too.
pub fn stated<'a>(
    c: Value<'a>,
    predicate: Predicate,
    x: Value<'a>,
    y: Value<'a>,
) -> impl Iterator<Item = Comparison<Value<'a>>> {
    let predicates = Sign::BOTH.map(|sign| predicate.with_sign(sign)).into_iter();
    predicates.filter(move |&it| it == predicate || c.has(Samesign)).map(move |it| Comparison::new(x, it, y))
}

ascent::ascent_source! { guards:
    /// The condition has this truth whenever the edge is taken. The number is its depth in the branch's condition.
    relation known_on(Edge<'a>, Value<'a>, bool, u8);
    known_on(from.to(*to), c, truth, 0) <--
        branch(from, c, yes, no), if yes != no, for (to, truth) in [(yes, true), (no, false)];
    known_on(edge, part, part_truth, depth + 1) <--
        known_on(edge, c, truth, depth), amounts_to(c, truth, part, part_truth), if *depth < MAX_CONDITION_DEPTH;

    /// Control may leave the block at an instruction before this position.
    relation may_leave_at(Block<'a>, u32);
    may_leave_at(b, v.position()) <-- flag(v, Flag::MayNotReturn), if let Some(b) = v.block();

    /// The assumed condition has this truth in the block.
    relation known_in(Block<'a>, Value<'a>, bool);
    // A block that is sure to reach its assumption obeys it from the start.
    known_in(b, c, true) <--
        assume(v, c), !leaves_before(v), if let Some(b) = v.block();
    known_in(below, c, true) <--
        leaves_before(v), assume(v, c), if let Some(b) = v.block(), for below in b.dominated_children();
    known_in(b, part, part_truth) <-- known_in(b, c, truth), amounts_to(c, truth, part, part_truth);

    relation leaves_before(/* assume */ Value<'a>);
    leaves_before(v) <--
        assume(v, _), if let Some(b) = v.block(), agg first = min(at) in may_leave_at(b, at), if first < v.position();

    relation edge_guard(Edge<'a>, Comparison<Value<'a>>);
    edge_guard(edge, guard) <--
        known_on(edge, c, truth, _), compare(c, predicate, x, y), for guard in stated(*c, predicate.given(*truth), *x, *y),
        if fired!(c, "branch_taken", [say::instruction(c), say::instruction(edge.from.terminator())] => say::guard(edge, guard));

    relation guard(Block<'a>, Comparison<Value<'a>>);
    guard(edge.to, guard) <-- edge_guard(edge, guard), if edge.dominates_its_target();
    guard(b, guard) <--
        known_in(b, c, truth), compare(c, predicate, x, y), for guard in stated(*c, predicate.given(*truth), *x, *y),
        if fired!(c, "llvm_assume", [say::instruction(c)] => say::block_guard(*b, guard));

    /// The operation is known not to break the flag once this edge is taken.
    relation safe_after(Value<'a>, Flag, Edge<'a>);
    safe_after(v, flag, edge) <-- overflow(c, op, flag, x, y), known_on(edge, c, false, _), guarded_operation(v, op, x, y);

    relation used_unchecked(Value<'a>, Flag, Edge<'a>);
    used_unchecked(v, flag, edge) <-- safe_after(v, flag, edge), use_on(v, place), if !edge.dominates(*place);

    /// Every use of the value comes after its overflow check, so to all its users it is as if it had the flag.
    relation checked(Value<'a>, Flag);
    checked(v, flag) <--
        safe_after(v, flag, edge), !used_unchecked(v, flag, edge),
        if fired!(v, "checked_for_overflow", [say::instruction(v), say::instruction(edge.from.terminator())] => say::proved(v, flag));
}
