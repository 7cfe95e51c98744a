//! The flags that an instruction lacks, but that the ranges of its operands prove.

crate::rules! { flags:
    /// {v} behaves as if it had the flag {word(flag)}
    pub relation proved(v: Value<'a>, flag: Flag);

    /// No operands in these ranges overflow.
    #[rule(no_overflow_in_range)]
    proved(v, sign.no_wrap_flag()) <--
        ready(v), binary(v, op, x, y), if matches!(op, Add | Sub | Mul | Shl) && !(v.holds(Nsw) && v.holds(Nuw)),
        range_at(x, v, a), range_at(y, v, b), for sign in Sign::BOTH, if !v.holds(sign.no_wrap_flag()) && a.never_wraps(op, sign, &b);

    /// x + -c never borrows, where x >= c. On an addition, `nusw` says so.
    #[rule(no_borrow)]
    proved(v, Nusw) <--
        ready(v), binary(v, BinaryOp::Add, x, y), if let Some(c @ ..0) = y.signed_constant(), range_at(x, v, a), if a.umin >= c.unsigned_abs();

    /// Each bit is known to be clear in one operand.
    #[rule(no_shared_bit)]
    proved(v, Disjoint) <--
        ready(v), binary(v, op, x, y), if matches!(op, Or | Xor) && !v.holds(Disjoint),
        range_at(x, v, a), range_at(y, v, b), if a.zeros | b.zeros == bits::mask(v.width());

    /// The operand of a truncation fits.
    #[rule(operand_fits)]
    proved(v, sign.no_wrap_flag()) <--
        ready(v), unary(v, UnaryOp::Trunc, x), range_at(x, v, a), for sign in Sign::BOTH, if !v.holds(sign.no_wrap_flag()) && a.fits(sign, v.width());
}
