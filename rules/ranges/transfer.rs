//! The range of a result, from the ranges that its operands have under the guards of its block.
//!
//! Terminates: each value is visited once.

use crate::prelude::*;

/// The results of `v = a op b` that are not poison.
pub fn result(v: Value<'_>, op: BinaryOp, a: &Range, b: &Range) -> Range {
    let width = a.width;
    let b = match op {
        Shl | Lshr | Ashr => b.satisfying(Ule, &Range::exactly(u128::from(width) - 1, width)),
        _ => *b,
    };
    let signs = v.exact_signs().filter(|_| matches!(op, Add | Sub | Mul | Shl));
    signs.fold(a.apply(op, &b), |range, sign| range.meet(&a.without_wrap(op, sign, &b)))
}

/// The range of all the inputs of a phi, each under the guards of its edge.
pub fn arriving<'r, 'a: 'r>(
    inputs: impl Iterator<Item = (&'r Edge<'a>, &'r Value<'a>)>,
) -> impl Iterator<Item = Range> {
    inputs.map(|(edge, x)| x.narrowed_on(x.range(), *edge)).reduce(|a, b| a.join(&b)).into_iter()
}

ascent::ascent_source! { transfer:
    relation settled(Value<'a>);
    due(v) <-- settled(x), waits_for(v, x);

    settled(v) <--
        due(v), binary(v, op, x, y), let range = transfer::result(*v, *op, &x.range_at(*v), &y.range_at(*v)),
        if fired!(v, "operand_ranges", [say::operand_ranges(*v)] => say::lies_in(v, range)), if v.lies_in(range);

    settled(v) <--
        due(v), unary(v, op, x), let (a, width) = (x.range_at(*v), v.width()),
        let range = match op {
            Zext if v.has(Nneg) => a.satisfying(Predicate::Sge, &Range::exactly(0, a.width)).resized(Unsigned, width),
            Sext => a.resized(Signed, width),
            // A flag on a truncation says that the operand fits.
            Trunc => v.exact_signs().fold(a, |a, sign| a.meet(&Range::full(width).resized(sign, a.width))).resized(Unsigned, width),
            Zext | Ptrtoint | Inttoptr | UnaryOp::Copy => a.resized(Unsigned, width),
            // Frozen poison is any number.
            UnaryOp::Freeze => if x.is(Attribute::Noundef) || x.constant().is_some() { a } else { Range::full(width) },
            _ => a.measured(*op, v.has(EdgeIsPoison)),
        },
        if fired!(v, "operand_ranges", [say::operand_ranges(*v)] => say::lies_in(v, range)), if v.lies_in(range);

    settled(v) <--
        due(v), compare(v, predicate, x, y), let (a, b) = (x.range_at(*v), y.range_at(*v)),
        let range = Range::between(a.always(*predicate, &b).into(), (!a.always(predicate.given(false), &b)).into(), 1),
        if fired!(v, "operand_ranges", [say::operand_ranges(*v)] => say::lies_in(v, range)), if v.lies_in(range);

    // Each arm of a select is taken only with its own outcome of the condition.
    settled(v) <--
        due(v), select(v, c, x, y), let test = c.comparison(),
        let (a, b) = (x.narrowed_by(x.range_at(*v), test), y.narrowed_by(y.range_at(*v), test.map(Comparison::negated))),
        let range = match c.range().constant() { Some(0) => b, Some(_) => a, None => a.join(&b) },
        if fired!(v, "arm_ranges", [say::operand_ranges(*v), say::operand_ranges(*c), say::range(*c)] => say::lies_in(v, range)), if v.lies_in(range);

    settled(p) <--
        due(p), phi(p), agg range = (transfer::arriving)(edge, x) in phi_input(p, edge, x),
        if fired!(p, "input_ranges", [say::operand_ranges(*p)] => say::lies_in(p, range)), if p.lies_in(range);
}
