//! Recipes for operations on two integers.

use crate::rules::prelude::*;

/// Whether the form is worth more than the value's name even where it varies. The bitwise tangle of a
/// hash function is not.
pub fn is_arithmetic<'a>(op: BinaryOp, x: Value<'a>, y: Value<'a>) -> bool {
    let constant = y.constant().or(x.constant());
    match op {
        And => constant.is_some_and(|mask| {
            mask == 0 || (mask >> mask.trailing_zeros()).wrapping_add(1).count_ones() <= 1
        }),
        Or => constant.is_some_and(|bits| bits < 64),
        Xor => constant
            .is_some_and(|bits| bits.wrapping_add(1).count_ones() <= 1 || bits == bits::sign_bit(x.width())),
        Lshr | Ashr => y.constant().is_some(),
        _ => true,
    }
}

ascent::ascent_source! { arithmetic:
    relation operation(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    relation is_sum(Value<'a>);
    // x | y = x + y, where they share no bit
    is_sum(v) <-- binary(v, op, _, _), if *op == Or && v.has(Disjoint);
    is_sum(v) <-- proved(v, Flag::Disjoint);
    operation(v, Add, x, y) <-- is_sum(v), binary(v, _, x, y);
    operation(v, op, x, y) <-- binary(v, op, x, y), !is_sum(v);

    computed(v), combines(v.wrapped(), how, x.wrapped(), y.wrapped()) <--
        operation(v, op, x, y),
        let how = if arithmetic::is_arithmetic(*op, *x, *y) { How::Apply(*op) } else { How::ApplyIfInvariant(*op) };

    computed(v), combines(v.wrapped(), How::CompareIfInvariant(*predicate), x.wrapped(), y.wrapped()) <--
        compare(v, predicate, x, y), if v.innermost_loop().is_some();

    /// ext (x op y) = ext x op ext y, for an extension of the first sign that reads y with the second.
    relation distributes(Value<'a>, Sign, /* of y */ Sign);

    // The flag says that the true result fits. A shift's amount is a plain number.
    distributes(v, sign, if *op == Shl { Unsigned } else { sign }) <--
        operation(v, op, _, _), if matches!(op, Add | Sub | Mul | Shl),
        for (flag, sign) in [(Nsw, Signed), (Nuw, Unsigned)], if v.has(flag);
    distributes(v, sign, if *op == Shl { Unsigned } else { sign }) <--
        proved(v, flag), operation(v, op, _, _), for (it, sign) in [(Nsw, Signed), (Nuw, Unsigned)], if it == *flag;

    // A sum without carries wraps in neither sign.
    distributes(v, sign, sign) <-- is_sum(v), for sign in Sign::BOTH;

    // zext (x + -c) = zext x - c, where x >= c
    distributes(v, Unsigned, Signed) <-- proved(v, Flag::Nusw), if !v.has(Nuw), !proved(v, Flag::Nuw), !is_sum(v);

    // An extension keeps the order of its own sign, and sext (not x) = not (sext x).
    distributes(v, sign, sign) <--
        operation(v, op, _, y), for sign in Sign::BOTH,
        if *op == sign.min_op() || *op == sign.max_op() || *op == Xor && sign == Signed && y.signed_constant() == Some(-1);

    opens(v, sign) <-- distributes(v, sign, _);
    combines(v.read(*view), How::Apply(*op), x.read(*view), y.widened(*right, *width)) <--
        wanted(v, view), distributes(v, sign, right), if let Wide(wanted_sign, width) = view, if sign == wanted_sign,
        operation(v, op, x, y);
}
