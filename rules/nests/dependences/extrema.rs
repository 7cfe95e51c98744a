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
    relation writes_in(Block<'a>);
    writes_in(a.block) <-- write(l, _, a), examined(l);

    relation phi_in(Block<'a>, Value<'a>);
    phi_in(edge.to, p) <-- phi_input(p, edge, _);

    /// The only phi of its block takes the value when the condition has this truth, and no store depends on that.
    relation arm(Value<'a>, /* condition */ Value<'a>, bool, Value<'a>, /* what tests it */ Value<'a>);
    arm(p, c, side == *yes, x, fork.terminator()) <--
        phi_input(p, edge, x), if edge.to.predecessors().len() == 2, if let Some(fork) = edge.to.immediate_dominator(),
        branch(fork, c, yes, _), orders(c, _, _, _), if let Some(side) = extrema::side_of(*edge, fork),
        (!writes_in(side) | if side == edge.to), agg _ = only(it) in phi_in(edge.to, it);

    relation choice(Value<'a>, /* condition */ Value<'a>, Value<'a>, Value<'a>, /* what tests it */ Value<'a>);
    choice(v, c, x, y, v) <-- select(v, c, x, y), orders(c, _, _, _);
    choice(p, c, x, y, test) <-- arm(p, c, true, x, test), arm(p, c, false, y, _);

    relation load_of(Value<'a>, Access<'a>);
    load_of(a.instruction, a) <-- touch(l, _, a), examined(l), if a.kind == Some(AccessKind::Load) && !a.instruction.has(Volatile);

    /// The arm is what was compared: the value itself, or a second load of it with no store since the first.
    relation same(/* arm */ Value<'a>, Value<'a>);
    same(x, x) <-- choice(_, _, a, b, _), for x in [a, b];
    same(x, y) <--
        choice(_, c, a, b, test), orders(c, p, q, _), for x in [a, b], for y in [p, q], load_of(x, again), load_of(y, first),
        if again.address() == first.address() && again.size() == first.size() && Some(first.block) == test.block(), !writes_in(first.block);

    /// a < b ? a : b is the minimum, and a < b ? b : a the maximum.
    relation picks(Value<'a>, Operator, /* comparison */ Value<'a>);
    picks(v, extrema::operator(*sign, is_min), c) <--
        choice(v, c, x, y, test), orders(c, a, b, sign), for (is_min, first, second) in [(true, x, y), (false, y, x)],
        same(first, a), same(second, b), agg user = only(it) in uses(it, c), if user == *test;

    /// Where the comparison meets a NaN, the choice is this arm. Only an accumulator there outlasts the NaN.
    relation chosen_on_nan(Value<'a>, Value<'a>);
    chosen_on_nan(v, x) <-- choice(v, c, x, _, _), float_order_on_nan(c, outcome), if *outcome != NanOutcome::False;
    chosen_on_nan(v, y) <-- choice(v, c, _, y, _), float_order_on_nan(c, outcome), if *outcome != NanOutcome::True;
}
