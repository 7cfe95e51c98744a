//! Offsets as true integers. A `getelementptr` with `nusw` does not wrap, so its terms add up exactly.

use crate::facts::MAX_WIDTH;
use crate::rules::prelude::*;

/// The terms that a `getelementptr` adds to an offset. Each index is the value itself, with its own range.
pub fn extended_by<'a>(offset: Expr<'a>, constant: i128, indices: &[(u32, Value<'a>, u64)]) -> Expr<'a> {
    let add = |sum: Expr<'a>, &(_, index, scale): &(u32, Value<'a>, u64)| {
        sum.plus_scaled(scale.into(), index.linear_form(MAX_WIDTH))
    };
    indices.iter().fold(offset.plus(constant), add)
}

ascent::ascent_source! { offsets:
    relation measured(Value<'a>);
    measured(side.pointer) <-- varying(c, _), if c.depth == 0 && c.origins[0] == c.origins[1], for side in c.pair.sides();

    relation exact_gep(Value<'a>, /* base */ Value<'a>, i128);
    measured(base), exact_gep(p, base, offset) <-- measured(p), gep(p, base, offset), if p.has(Nusw) && p.width() <= 64;

    /// As true integers, the pointer is the second plus the offset.
    relation exact_offset(Value<'a>, Value<'a>, Expr<'a>);
    exact_offset(p, p, p.function.algebra.constant(0, 128)) <-- measured(p), !exact_gep(p, _, _);
    exact_offset(p, start, sum) <--
        exact_offset(base, start, offset), exact_gep(p, base, constant), agg indices = all(it) in gep_index(p, it),
        if indices.iter().all(|(_, index, scale)| index.width() <= p.width() && u128::from(*scale) < bits::sign_bit(p.width()).min(1 << 48)),
        let sum = offsets::extended_by(*offset, *constant, &indices), if !sum.is_too_large();

    /// The distance as a true integer.
    relation exact_distance(Case<'a>, Expr<'a>);
    exact_distance(c, *a - *b) <--
        varying(c, _), if c.depth == 0 && c.pair.scope != Scope::Unguarded,
        exact_offset(c.pair.first.pointer, start, a), exact_offset(c.pair.second.pointer, start, b),
        // Throughout a loop, an index of the first access is the same only if the loop does not compute it.
        if c.pair.scope == Scope::Iteration || a.constant().is_some();

    // A sum whose terms are all small cannot have wrapped.
    exact_distance(c, wide) <--
        varying(c, distance), if distance.width() <= 64 && !distance.common_scale().is_power_of_two(),
        let wide = c.pair.known().resized(*distance, Signed, 128), if wide.as_atom().is_none();
}
