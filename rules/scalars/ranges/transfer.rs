//! The range of a result, from the ranges that its operands have under the guards of its block.
//!
//! Terminates: each value is ready once.

use crate::prelude::*;

/// The right operands that do not make the result poison: the amount of a shift is below the width.
pub fn allowed(op: BinaryOp, b: Range) -> Range {
    let widest = Range::exactly(u128::from(b.width) - 1, b.width);
    if matches!(op, Shl | Lshr | Ashr) { b.satisfying(Ule, &widest) } else { b }
}

/// The range of some inputs of a phi, each under the guards of its edge.
pub fn arriving<'a>(inputs: impl Iterator<Item = (Edge<'a>, Value<'a>)>) -> Option<Range> {
    inputs.map(|(edge, x)| x.narrowed_on(x.range(), edge)).reduce(|a, b| a.join(&b))
}

crate::rules! { transfer:
    /// x op y lies among the results of the operation on the two ranges.
    #[rule(operand_ranges)]
    range(v, a.apply(op, &transfer::allowed(op, b))) <-- ready(v), binary(v, op, x, y), range_at(x, v, a), range_at(y, v, b);

    /// With a no-wrap flag, it lies among the true results that fit.
    #[rule(range_without_wrap)]
    range(v, a.without_wrap(op, sign, &transfer::allowed(op, b))) <--
        ready(v), binary(v, op, x, y), if matches!(op, Add | Sub | Mul | Shl), for sign in v.exact_signs(), range_at(x, v, a), range_at(y, v, b);

    /// A cast lies in the cast of its operand's range.
    #[rule(range_of_cast)]
    range(v, a.resized(if op == Sext { Signed } else { Unsigned }, v.width())) <--
        ready(v), unary(v, op, x), if matches!(op, Sext | Zext | Trunc | Ptrtoint | Inttoptr | UnaryOp::Copy), range_at(x, v, a);

    /// The operand of `zext nneg` is not negative.
    #[rule(nonnegative_operand)]
    range(v, a.satisfying(Predicate::Sge, &Range::exactly(0, a.width)).resized(Unsigned, v.width())) <--
        ready(v), unary(v, UnaryOp::Zext, x), if v.has(Nneg), range_at(x, v, a);

    /// The operand of a truncation with a no-wrap flag fits.
    #[rule(fitting_operand)]
    range(v, fitting.resized(Unsigned, v.width())) <--
        ready(v), unary(v, UnaryOp::Trunc, x), if v.has(Nsw) || v.has(Nuw), range_at(x, v, a),
        let fitting = v.exact_signs().fold(a, |a, sign| a.meet(&Range::full(v.width()).resized(sign, a.width)));

    /// freeze x has the range of x, where x cannot be poison. Frozen poison is any number.
    #[rule(range_of_freeze)]
    range(v, a) <-- ready(v), unary(v, UnaryOp::Freeze, x), if x.is(Attribute::Noundef) || x.constant().is_some(), range_at(x, v, a);

    /// A count of bits, or an absolute value, is bounded by its operand's range.
    #[rule(range_of_measure)]
    range(v, a.measured(op, v.has(EdgeIsPoison))) <--
        ready(v), unary(v, op, x), if !matches!(op, Sext | Zext | Trunc | Ptrtoint | Inttoptr | UnaryOp::Copy | UnaryOp::Freeze), range_at(x, v, a);

    /// A comparison that has one outcome throughout the two ranges is that constant.
    #[rule(decided_comparison)]
    range(v, Range::exactly(truth.into(), 1)) <--
        ready(v), compare(v, c), range_at(c.left, v, a), range_at(c.right, v, b), for truth in [true, false], if a.always(c.predicate.given(truth), &b);

    /// A select is one of the arms that its condition can choose, each under its own outcome of the condition.
    #[rule(arm_ranges)]
    range(v, match outcome.constant() { Some(0) => no, Some(_) => yes, None => yes.join(&no) }) <--
        ready(v), select(v, c, x, y), range(c, outcome), range_at(x, v, a), range_at(y, v, b),
        let (yes, no) = (x.narrowed_by(a, c.comparison()), y.narrowed_by(b, c.comparison().map(Comparison::negated)));

    /// A phi is one of its inputs.
    #[rule(input_ranges)]
    range(p, all) <-- ready(p), if p.is_phi(), if let Some(all) = transfer::arriving(p.inputs());
}
