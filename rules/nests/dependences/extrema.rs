//! The selects and phis that pick the lesser or the greater of two values, and do nothing else.

use crate::facts::Operator;
use crate::prelude::*;

pub fn operator(sign: Option<Sign>, is_min: bool) -> Operator {
    match (sign, is_min) {
        (None, true) => Operator::Fmin,
        (None, false) => Operator::Fmax,
        (Some(Signed), true) => Operator::Smin,
        (Some(Signed), false) => Operator::Smax,
        (Some(Unsigned), true) => Operator::Umin,
        (Some(Unsigned), false) => Operator::Umax,
    }
}

/// The fork's side that the edge ends, if nothing but one block lies between the two.
pub fn side_of<'a>(edge: Edge<'a>, fork: Block<'a>) -> Option<Block<'a>> {
    let is_plain = edge.from.predecessors().eq([fork]) && edge.from.successors().len() == 1;
    if edge.from == fork { Some(edge.to) } else { is_plain.then_some(edge.from) }
}

crate::rules! { extrema:
    relation write_in(Block<'a>, Access<'a>);
    write_in(a.block, a) <-- write(l, _, a), examined(l);

    relation phi_in(Block<'a>, Value<'a>);
    phi_in(edge.to, p) <-- phi_input(p, edge, _);

    /// The phi takes the value when the condition has this truth, and no store depends on that.
    relation arm(Value<'a>, /* condition */ Value<'a>, bool, Value<'a>, /* what tests it */ Value<'a>);
    arm(p, c, side == *yes, x, fork.terminator()) <--
        phi_input(p, edge, x), if edge.to.predecessors().len() == 2, if let Some(fork) = edge.to.immediate_dominator(),
        branch(fork, c, yes, _), orders(c, _, _, _), if let Some(side) = extrema::side_of(*edge, fork),
        (!write_in(side, _) | if side == edge.to);

    relation choice(Value<'a>, /* condition */ Value<'a>, Value<'a>, Value<'a>, /* what tests it */ Value<'a>);
    choice(v, c, x, y, v) <-- select(v, c, x, y), orders(c, _, _, _);
    choice(p, c, x, y, test) <-- arm(p, c, true, x, test), arm(p, c, false, y, _);

    relation load_of(Value<'a>, Access<'a>);
    load_of(a.instruction, a) <-- touch(l, _, a), examined(l), if a.kind == Some(AccessKind::Load) && !a.instruction.has(Volatile);

    /// The value would be taken, if the comparison says so.
    relation offered(Value<'a>, /* comparison */ Value<'a>, /* what tests it */ Value<'a>);
    offered(x, c, test) <-- choice(_, c, a, b, test), for x in [a, b];
    offered(x, c, fork.terminator()) <-- guarded_store(_, store, fork, c, _), stored_value(store.instruction, x);

    /// The comparison orders the two values as they are, or as they were before one extension of both.
    relation compares(Value<'a>, Value<'a>, Value<'a>, Option<Sign>);
    compares(c, a, b, sign) <-- offered(_, c, _), orders(c, a, b, sign);
    compares(c, a, b, Some(if first == UnaryOp::Zext { Unsigned } else { *sign })) <--
        offered(_, c, _), orders(c, p, q, found), if let Some(sign) = found, if let Some(((first, a), (second, b))) = p.unary().zip(q.unary()),
        if first == second && matches!(first, UnaryOp::Zext | UnaryOp::Sext) && a.width() == b.width();

    /// It is what was compared: the value itself, or a second load of it with no store since the first.
    relation same(/* arm */ Value<'a>, Value<'a>);
    same(x, x) <-- offered(x, _, _);
    same(x, y) <--
        offered(x, c, test), compares(c, p, q, _), for y in [p, q], load_of(x, again), load_of(y, first),
        if again.address() == first.address() && again.size() == first.size() && Some(first.block) == test.block(), !write_in(first.block, _);

    relation has_other_use(Value<'a>);
    has_other_use(c) <-- offered(_, c, _), uses(user, c), !offered(_, c, user);

    /// a < b ? a : b is the minimum, and a < b ? b : a the maximum.
    relation picks(Value<'a>, Operator, /* comparison */ Value<'a>);
    picks(v, extrema::operator(*sign, is_min), c) <--
        choice(v, c, x, y, _), compares(c, a, b, sign), for (is_min, first, second) in [(true, x, y), (false, y, x)],
        same(first, a), same(second, b), !has_other_use(c);

    /// The store is all that depends on the comparison, and runs where that has this truth.
    relation guarded_store(Loop<'a>, Access<'a>, /* fork */ Block<'a>, Value<'a>, bool);
    guarded_store(l, store, fork, c, *yes == b) <--
        contended(l, store), examined(l), if store.kind == Some(AccessKind::Store) && store.by_call.is_none(), let b = store.block,
        if let Ok(fork) = b.predecessors().exactly_one(), branch(fork, c, yes, no), orders(c, _, _, _),
        let join = if *yes == b { *no } else { *yes }, if b.successors().eq([join]) && l.contains(join), !phi_in(join, _), !write_in(fork, _),
        agg _ = only(it) in write_in(b, it);

    /// if (x < *p) *p = x is the minimum in a cell.
    relation improves(Loop<'a>, /* load */ Access<'a>, Access<'a>, Operator, /* comparison */ Value<'a>, bool);
    improves(l, load, store, extrema::operator(*sign, truth != is_less), c, truth) <--
        guarded_store(l, store, fork, c, truth), orders(c, a, b, sign), for (old, new, is_less) in [(a, b, &true), (b, a, &false)],
        load_of(old, load), if load.block == *fork && load.address() == store.address() && load.size() == store.size(),
        stored_value(store.instruction, x), same(x, new), !has_other_use(c), agg _ = only(it) in uses(it, old);

    /// The phi is `c || …` or `c && …`, and no store depends on that.
    relation short_cut(Value<'a>, /* c */ Value<'a>, Operator, /* what tests it */ Value<'a>);
    short_cut(p, c, if bit == 1 { Operator::Or } else { Operator::And }, edge.from.terminator()) <--
        phi_input(p, edge, known), if p.width() == 1 && edge.to.predecessors().len() == 2, if let Some(bit) = known.constant(),
        branch(edge.from, c, yes, _), if (*yes == edge.to) == (bit == 1), phi_input(p, other, _), if other != edge,
        if let Some(side) = extrema::side_of(*other, edge.from), !write_in(side, _), agg _ = only(it) in phi_in(edge.to, it);

    /// Where the comparison meets a NaN, the choice is this arm. Only an accumulator there outlasts the NaN.
    relation chosen_on_nan(Value<'a>, Value<'a>);
    chosen_on_nan(v, x) <-- choice(v, c, x, _, _), float_order_on_nan(c, outcome), if *outcome != NanOutcome::False;
    chosen_on_nan(v, y) <-- choice(v, c, _, y, _), float_order_on_nan(c, outcome), if *outcome != NanOutcome::True;
}
