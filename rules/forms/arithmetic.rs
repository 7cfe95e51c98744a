//! Operations on two integers.

use crate::prelude::*;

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

/// x | y = x + y, where they share no bit
pub fn plain_op(v: Value<'_>, op: BinaryOp) -> BinaryOp {
    if v.holds(Disjoint) { Add } else { op }
}

/// The flag that lets an extension through the operation, if it needs one.
pub fn licence(v: Value<'_>, view: View) -> Option<Claim<'_>> {
    let Wide(sign, _) = view else { return None };
    [sign.no_wrap_flag(), Disjoint, Nusw].into_iter().find_map(|flag| say::holds(v, flag))
}

ascent::ascent_source! { arithmetic:
    // Each use of undef may see another value, so not even undef - undef is known.
    settled(v) <--
        due(v), binary(v, written, x, y), let (op, a) = (arithmetic::plain_op(*v, *written), x.form()), if !a.is_nameless(),
        if arithmetic::is_arithmetic(op, *x, *y) || v.is_steady(a) && v.is_steady(y.form()), if v.wrapped().equals(a.apply(op, y.form())),
        if fired!(v, "arithmetic", [say::operand_forms(*v, Wrapped), say::holds(*v, Disjoint)] => say::written(v.wrapped()));

    // A comparison is worth a form only if that shows it to be invariant.
    settled(v) <--
        due(v), compare(v, predicate, x, y), if v.is_steady(x.form()) && v.is_steady(y.form()),
        if v.wrapped().equals(x.form().compared(*predicate, y.form())),
        if fired!(v, "invariant_comparison", [say::operand_forms(*v, Wrapped)] => say::written(v.wrapped()));

    relation widening(Value<'a>, Sign, u8, BinaryOp, Value<'a>, Value<'a>);
    widening(v, sign, width, arithmetic::plain_op(*v, *op), x, y) <-- wanted(v, view), binary(v, op, x, y), if let Wide(sign, width) = view;

    /// ext (x op y) = ext x op ext y
    relation distributes(Value<'a>, View, BinaryOp, CastedValue<'a>, CastedValue<'a>);
    wanted(x.value, x.view), wanted(y.value, y.view) <-- distributes(_, _, _, x, y);
    settled(v) <--
        due(v), distributes(v, view, op, x, y), if !x.form().is_nameless(), if v.read(*view).equals(x.form().apply(*op, y.form())),
        if fired!(v, "extension_distributes",
            [say::instruction(v), arithmetic::licence(*v, *view), say::form(*x), say::form(*y)] => say::written(v.read(*view)));

    // The flag says that the true result fits, and a sum without carries always does. A shift's amount is a plain number.
    distributes(v, Wide(*sign, *width), op, x.widened(*sign, *width), y.widened(if *op == Shl { Unsigned } else { *sign }, *width)) <--
        widening(v, sign, width, op, x, y), if matches!(op, Add | Sub | Mul | Shl) && (v.holds(sign.no_wrap_flag()) || v.holds(Disjoint));

    // zext (x + -c) = zext x - c, where x >= c
    distributes(v, Wide(Unsigned, *width), Add, x.widened(Unsigned, *width), y.widened(Signed, *width)) <--
        widening(v, sign, width, _, x, y), if *sign == Unsigned && v.holds(Nusw) && !v.holds(Nuw);

    // An extension keeps the order of its own sign, and sext (not x) = not (sext x).
    distributes(v, Wide(*sign, *width), op, x.widened(*sign, *width), y.widened(*sign, *width)) <--
        widening(v, sign, width, op, x, y),
        if *op == sign.min_op() || *op == sign.max_op() || *op == Xor && *sign == Signed && y.signed_constant() == Some(-1);
}
