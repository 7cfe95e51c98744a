//! The operations on one value that are no linear steps.

crate::rules! { casts:
    /// The value is the operand, cut if it is narrower and zero-extended if it is wider.
    #[cited] relation resizes(Value<'a>, Value<'a>);
    resizes(v, x) <-- computed(v), unary(v, op, x), if matches!(op, Trunc | Ptrtoint | Inttoptr | UnaryOp::Copy);

    /// freeze x = x, where x cannot be poison
    #[rule(needless_freeze)]
    resizes(v, x) <-- computed(v), unary(v, UnaryOp::Freeze, x), if x.is(Attribute::Noundef) || x.constant().is_some();

    /// In the view, the value is the casted operand, cut to its width.
    #[cited] relation converts(Value<'a>, View, CastedValue<'a>);
    wanted(x.value, x.view) <-- converts(_, _, x), if x.view != Wrapped;
    converts(v, Wrapped, x.widened(Unsigned, v.width())) <-- resizes(v, x);

    // ext (zext x) = zext x, for a cast between a pointer and an integer that adds bits
    converts(v, view, x.widened(Unsigned, v.read(*view).width())) <-- wanted(v, view), resizes(v, x), if v.width() > x.width();

    /// ext (trunc x) = ext x, where the truncation loses nothing
    #[rule(truncation_undone)]
    converts(v, view, x.widened(*sign, *width)) <--
        wanted(v, view), resizes(v, x), if let Wide(sign, width) = view,
        if v.width() == x.width() || v.width() < x.width() && v.holds(sign.no_wrap_flag());

    /// The form of a cast is the cast of its operand's form.
    #[rule(cast)]
    scev(t, t.fit(a)) <-- ready(v), converts(v, view, x), let t = v.read(*view), scev(x, a);

    /// abs x = smax(x, -x)
    #[rule(absolute_value)]
    scev(v.wrapped(), a.apply(Smax, -a)) <-- ready(v), unary(v, UnaryOp::Abs, x), scev(x.wrapped(), a);
}
