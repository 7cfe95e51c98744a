//! Objects that may be one, but that the accesses' sizes and offsets, or an assumption, tell apart.

use crate::prelude::*;

/// The least that a `getelementptr` adds to its base, if that is not far below 0.
pub fn least_step<'a>(p: Value<'a>, constant: i128) -> Option<i128> {
    p.indices().try_fold(constant, |sum, (index, scale)| {
        let is_exact = index.width() <= p.width() && u128::from(scale) < bits::sign_bit(p.width());
        sum.checked_add(index.range_at(p).smin.checked_mul(scale.into()).filter(|_| is_exact)?)
    })
}

/// How far from `start` the access ends at most, if it does not begin before it.
pub fn greatest_end<'a>(access: Access<'a>, start: Value<'a>) -> Option<u128> {
    let offset = (access.address().width() == start.width()).then(|| access.address() - start.atom())?;
    start.function.known().range(offset).umax.checked_add(access.greatest_size?.into())
}

crate::rules! { sizes:
    /// {p} lies at least {least} bytes into its object.
    relation least_offset(p: Value<'a>, least: u128);
    #[cited] relation inbounds_step(Value<'a>, /* base */ Value<'a>, i128);
    relation stepped(Value<'a>);
    stepped(c.pair.sides()[*side].pointer) <-- intrudes(c, side, _, _, _);
    stepped(base), inbounds_step(p, base, step) <--
        stepped(p), gep(p, base, constant), if p.has(Inbounds),
        if let Some(step) = sizes::least_step(*p, *constant), if step.unsigned_abs() < bits::sign_bit(p.width());
    least_offset(p, 0) <-- stepped(p), !inbounds_step(p, _, _);

    /// An `inbounds` step stays within its object, which starts no later than its base.
    #[rule(inbounds_step)]
    least_offset(p, further) <--
        least_offset(base, least), inbounds_step(p, base, step), let further = least.saturating_add_signed(*step);

    /// The accesses do not meet in {x} and {y}.
    #[rules_out(contested(c))]
    relation excluded(c: Case<'a>, x: Value<'a>, y: Value<'a>, Rule);

    /// One side may point into the object of the other side, whose start is known.
    relation intrudes(Case<'a>, /* side */ usize, /* the other's object */ Value<'a>, Value<'a>, Value<'a>);
    relation whole_object(Value<'a>);
    whole_object(o) <-- root(o), (stack_slot(o) | object_size(o, _), !kind(o, Kind::Foreign) | global(o), !kind(o, Kind::Constant));
    intrudes(c, side, other, x, y) <--
        clash(a, b, x, y), if x != y, for (side, other) in [(0, y), (1, x)], whole_object(other), case(a, b, c);

    /// The access would end past the object's end.
    #[rule(larger_than_object)]
    excluded(c, x, y, Rule::LargerThanObject) <--
        intrudes(c, side, other, x, y), object_size(other, size), let own = c.pair.sides()[*side], least_offset(own.pointer, least),
        if least.saturating_add(own.least_size.into()) > u128::from(*size);

    /// More bytes can be read from the pointer than the object has.
    #[rule(larger_than_object_when_dereferenced)]
    excluded(c, x, y, Rule::LargerThanObject) <--
        intrudes(c, side, other, x, y), object_size(other, size), dereferenceable([x, y][*side], bytes), if bytes > size;

    /// Even in the same object, the access would start after the other has ended.
    #[rule(beyond_offset)]
    excluded(c, x, y, Rule::BeyondOffset) <--
        intrudes(c, side, other, x, y), let own = c.pair.sides()[*side], least_offset(own.pointer, least),
        if *least > 0 && own.greatest_size.is_some() && c.depth == 0 && c.origins[1 - side] == *other,
        if sizes::greatest_end(c.pair.sides()[1 - side], *other).is_some_and(|end| end <= *least);

    /// An assumption has been passed on the way to one of the accesses.
    #[rule(separate_storage)]
    excluded(c, x, y, Rule::SeparateStorage) <--
        separate_storage(assume, p, q), origin(p, first), origin(q, second), for (a, b) in [(first, second), (second, first)],
        case(a, b, c), if c.pair.sides().iter().any(|side| assume.precedes(side.instruction)),
        if [a, b].iter().all(|origin| origin.innermost_loop().is_none() && !origin.function.has_stray_cycle()), clash(a, b, x, y);
}
