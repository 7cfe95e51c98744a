//! The flags that an instruction lacks, but that the ranges of its operands prove.

ascent::ascent_source! { flags:
    /// As if the value had the flag. On an addition, `nusw` says that adding a negative number never borrows.
    relation proved(Value<'a>, Flag);

    // No operands in these ranges overflow.
    proved(v, sign.no_wrap_flag()) <--
        settled(v), binary(v, op, x, y), if matches!(op, Add | Sub | Mul | Shl) && !(v.has(Nsw) && v.has(Nuw)),
        let (a, b) = (x.range_at(*v), y.range_at(*v)),
        for sign in Sign::BOTH, if !v.has(sign.no_wrap_flag()) && a.never_wraps(*op, sign, &b);

    // x + -c >= 0, where x >= c
    proved(v, Nusw) <--
        settled(v), binary(v, op, x, y), if *op == Add, if let Some(c) = y.signed_constant(),
        if c < 0 && x.range_at(*v).umin >= c.unsigned_abs();

    // Each bit is known to be clear in one operand.
    proved(v, Disjoint) <--
        settled(v), binary(v, op, x, y), if matches!(op, Or | Xor) && !v.has(Disjoint),
        if x.range_at(*v).zeros | y.range_at(*v).zeros == bits::mask(v.width());

    // The operand fits.
    proved(v, sign.no_wrap_flag()) <--
        settled(v), unary(v, op, x), if *op == Trunc, for sign in Sign::BOTH,
        if !v.has(sign.no_wrap_flag()) && x.range_at(*v).fits(sign, v.width());
}
