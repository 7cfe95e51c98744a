//! Operations on one value.

use crate::prelude::*;

/// Whether the flags on a value, or on a phi's inputs, favour reading it as unsigned.
pub fn is_only_unsigned(v: Value<'_>) -> bool {
    let favours = |v: Value<'_>| (v.holds(Nuw) || v.holds(Nusw)) && !v.holds(Nsw);
    favours(v) || v.is_phi() && v.operands().any(favours)
}

ascent::ascent_source! { casts:
    /// The value is the operand, extended with this sign if it is wider and cut if it is narrower.
    relation resizes(Value<'a>, Sign, Value<'a>);
    resizes(v, Signed, x) <-- unary(v, op, x), if *op == Sext;
    resizes(v, Unsigned, x) <--
        unary(v, op, x), if matches!(op, Trunc | Ptrtoint | Inttoptr | UnaryOp::Copy) || *op == Zext && !v.has(Nneg);

    // Of a number that is not negative both extensions agree, so take the one that can go further.
    resizes(v, if casts::is_only_unsigned(*x) { Unsigned } else { Signed }, x) <-- unary(v, op, x), if *op == Zext && v.has(Nneg);

    // freeze x = x, where x cannot be poison
    resizes(v, Unsigned, x) <-- unary(v, op, x), if *op == UnaryOp::Freeze && (x.is(Attribute::Noundef) || x.constant().is_some());

    /// The cast of the value is the casted operand, cut to its width.
    relation converts(Value<'a>, View, CastedValue<'a>);
    wanted(x.value, x.view) <-- converts(_, _, x), if x.view != Wrapped;
    settled(v) <--
        due(v), converts(v, view, x), let t = v.read(*view), if t.equals(t.fit(x.form())),
        if fired!(v, "cast", [say::instruction(v), arithmetic::licence(*v, *view), say::form(*x)] => say::written(t));

    converts(v, Wrapped, x.widened(*sign, v.width())) <-- resizes(v, sign, x);

    // sext (sext x) = sext x, and a value with a clear sign bit may be extended either way
    converts(v, view, x.widened(*inner, *width)) <--
        wanted(v, view), resizes(v, inner, x), if let Wide(outer, width) = view,
        if v.width() > x.width() && (inner == outer || *inner == Unsigned || v.has(Nneg));

    // A truncation that loses nothing is undone by the extension.
    converts(v, view, x.widened(*sign, *width)) <--
        wanted(v, view), resizes(v, _, x), if let Wide(sign, width) = view,
        if v.width() == x.width() || v.width() < x.width() && v.holds(sign.no_wrap_flag());

    // abs x = smax(x, -x)
    settled(v) <--
        due(v), unary(v, op, x), if *op == UnaryOp::Abs, if v.wrapped().equals(x.form().apply(Smax, -x.form())),
        if fired!(v, "absolute_value", [say::operand_forms(*v, Wrapped)] => say::written(v.wrapped()));
}
