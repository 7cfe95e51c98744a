//! Offsets as true integers. A `getelementptr` with `nusw` or `nuw` does not wrap, so its terms, read with
//! that sign, add up exactly.

use crate::facts::MAX_WIDTH;
use crate::prelude::*;

/// The terms that a `getelementptr` adds to an offset. Each index is the value itself, with its own range.
pub fn extended_by<'a>(offset: Expr<'a>, p: Value<'a>, sign: Sign, constant: i128) -> Expr<'a> {
    let add = |sum: Expr<'a>, (index, scale): (Value<'a>, u64)| {
        let wide = match sign {
            Signed => index.linear_form(MAX_WIDTH),
            Unsigned => index.atom().resized(Signed, p.width()).resized(Unsigned, MAX_WIDTH),
        };
        sum.plus_scaled(scale.into(), wide)
    };
    p.indices().fold(offset.plus(constant), add)
}

crate::rules! { offsets:
    relation measured(Value<'a>, Sign);
    measured(side.pointer, sign) <--
        varying(c, _), if c.depth == 0 && c.origins[0] == c.origins[1], for sign in Sign::BOTH,
        if c.pair.sides().iter().any(|side| side.pointer.has(if sign == Signed { Nusw } else { Nuw })), for side in c.pair.sides();

    #[cited] relation exact_gep(Value<'a>, Sign, /* base */ Value<'a>, i128);
    measured(base, sign), exact_gep(p, sign, base, offset) <--
        measured(p, sign), gep(p, base, offset), if p.width() <= 64,
        if if *sign == Signed { p.has(Nusw) } else { p.has(Nuw) && (0..1 << 62).contains(offset) };

    /// As true integers, the pointer is the second plus the offset.
    #[cited] relation exact_offset(Value<'a>, Sign, Value<'a>, Expr<'a>);
    exact_offset(p, sign, p, p.function.algebra.constant(0, 128)) <-- measured(p, sign), !exact_gep(p, sign, _, _);
    exact_offset(p, sign, start, sum) <--
        exact_offset(base, sign, start, offset), exact_gep(p, sign, base, constant),
        if p.indices().all(|(index, scale)| index.width() <= p.width() && u128::from(scale) < bits::sign_bit(p.width()).min(1 << 48)),
        let sum = offsets::extended_by(*offset, *p, *sign, *constant), if !sum.is_too_large();

    /// As a true integer, the first address less the second is {distance}.
    relation exact_distance(Case<'a>, distance: Expr<'a>);

    /// Two exact offsets from one pointer differ as true integers.
    #[rule(true_difference)]
    exact_distance(c, *a - *b) <--
        varying(c, _), if c.depth == 0 && c.pair.scope != Scope::Unguarded,
        exact_offset(c.pair.first.pointer, sign, start, a), exact_offset(c.pair.second.pointer, sign, start, b),
        // Throughout a loop, an index of the first access is the same only if the loop does not compute it.
        if c.pair.scope == Scope::Iteration || a.constant().is_some();

    /// A sum whose terms are all small cannot have wrapped.
    #[rule(small_difference)]
    exact_distance(c, wide) <--
        varying(c, distance), if distance.width() <= 64 && !distance.common_scale().is_power_of_two(),
        let wide = c.pair.known().resized(*distance, Signed, 128), if wide.as_atom().is_none();
}
