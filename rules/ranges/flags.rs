//! The flags that an instruction lacks, but that the ranges of its operands prove.

ascent::ascent_source! { flags:
    relation proved(Value<'a>, Flag);

    // No operands in these ranges overflow.
    proved(v, flag) <--
        binary(v, op, x, y), settled(v), if matches!(op, Add | Sub | Mul | Shl) && !(v.holds(Nsw) && v.holds(Nuw)),
        let (a, b) = (x.range_at(*v), y.range_at(*v)),
        for sign in Sign::BOTH, let flag = sign.no_wrap_flag(), if !v.holds(flag) && a.never_wraps(*op, sign, &b),
        if fired!(v, "no_overflow_in_range", [say::operand_ranges(*v)] => say::proved(v, flag));

    // On an addition, `nusw` says that adding a negative number never borrows: x + -c >= 0, where x >= c
    proved(v, Nusw) <--
        binary(v, op, x, y), settled(v), if *op == Add, if let Some(c) = y.signed_constant(),
        if c < 0 && x.range_at(*v).umin >= c.unsigned_abs(),
        if fired!(v, "no_borrow", [say::operand_ranges(*v)] => say::proved(v, Nusw));

    // Each bit is known to be clear in one operand.
    proved(v, Disjoint) <--
        binary(v, op, x, y), settled(v), if matches!(op, Or | Xor) && !v.holds(Disjoint),
        if x.range_at(*v).zeros | y.range_at(*v).zeros == bits::mask(v.width()),
        if fired!(v, "no_shared_bit", [say::operand_ranges(*v)] => say::proved(v, Disjoint));

    // The operand fits.
    proved(v, sign.no_wrap_flag()) <--
        unary(v, op, x), settled(v), if *op == Trunc, for sign in Sign::BOTH,
        if !v.holds(sign.no_wrap_flag()) && x.range_at(*v).fits(sign, v.width()),
        if fired!(v, "operand_fits", [say::operand_ranges(*v)] => say::proved(v, sign.no_wrap_flag()));
}
