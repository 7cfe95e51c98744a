//! Recipes for operations on one value.

ascent::ascent_source! { casts:
    /// The value's own wrap flags favour reading it as unsigned.
    relation only_unsigned(Value<'a>);
    only_unsigned(v) <-- distributes(v, Sign::Unsigned, _), !distributes(v, Sign::Signed, _);
    only_unsigned(p) <-- carried_input(p, x), distributes(x, Sign::Unsigned, _), !distributes(x, Sign::Signed, _);

    /// The value is the operand, extended with this sign if it is wider and cut if it is narrower.
    relation resizes(Value<'a>, Sign, Value<'a>);
    resizes(v, Signed, x) <-- unary(v, UnaryOp::Sext, x);
    resizes(v, Unsigned, x) <--
        unary(v, op, x), if matches!(op, Trunc | Ptrtoint | Inttoptr | UnaryOp::Copy) || *op == Zext && !v.has(Nneg);

    // Of a number that is not negative both extensions agree, so take the one that can go further.
    resizes(v, Signed, x) <-- unary(v, UnaryOp::Zext, x), if v.has(Nneg), !only_unsigned(x);
    resizes(v, Unsigned, x) <-- unary(v, UnaryOp::Zext, x), if v.has(Nneg), only_unsigned(x);

    computed(v), converts(v.wrapped(), x.widened(*sign, v.width()), 0) <-- resizes(v, sign, x);

    /// Extending the value with the first sign is extending its operand with the second.
    relation passes(Value<'a>, Sign, Sign, Value<'a>);
    // sext (sext x) = sext x
    passes(v, sign, sign, x) <-- resizes(v, sign, x), if v.width() > x.width();
    // A value with a clear sign bit may be extended either way.
    passes(v, outer, inner, x) <--
        resizes(v, inner, x), if v.width() > x.width() && (*inner == Unsigned || v.has(Nneg)), for outer in Sign::BOTH;
    // A truncation that loses nothing is undone by the extension.
    passes(v, sign, sign, x) <--
        resizes(v, _, x), for (flag, sign) in [(Nsw, Signed), (Nuw, Unsigned)],
        if v.width() == x.width() || v.width() < x.width() && v.has(flag);
    passes(v, sign, sign, x) <--
        proved(v, flag), unary(v, UnaryOp::Trunc, x), for (it, sign) in [(Nsw, Signed), (Nuw, Unsigned)], if it == *flag;

    opens(v, sign) <-- passes(v, sign, _, _);
    converts(v.read(*view), x.widened(*inner, *width), 0) <--
        wanted(v, view), passes(v, outer, inner, x), if let Wide(sign, width) = view, if sign == outer;

    /// An extension of this sign is blocked, but the value is not negative and the other sign is not.
    relation changes_sign(Value<'a>, Sign);
    changes_sign(v, sign) <--
        opens(v, other), let sign = other.other(), !opens(v, sign), if v.range().is_nonnegative();
    converts(v.read(*view), v.widened(sign.other(), *width), 0) <--
        wanted(v, view), changes_sign(v, sign), if let Wide(wanted_sign, width) = view, if sign == wanted_sign;

    // abs x = smax(x, -x)
    computed(v) <-- unary(v, UnaryOp::Abs, _);
    relation is_magnitude_of(Reading<'a>, Reading<'a>);
    is_magnitude_of(v.wrapped(), x.wrapped()) <-- unary(v, UnaryOp::Abs, x);
    form(t, t.capped(a.apply(Smax, -*a))) <-- form(x, a), is_magnitude_of(t, x);

    // freeze x = x, where x cannot be poison
    resizes(v, Unsigned, x) <-- unary(v, UnaryOp::Freeze, x), if x.is(Attribute::Noundef) || x.constant().is_some();
}
