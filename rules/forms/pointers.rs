//! `getelementptr`. A pointer is an integer of its index width.

use crate::prelude::*;

/// base + offset + Σ scale * index, in a view.
pub fn address<'a>(t: CastedValue<'a>, base: Value<'a>, offset: i128) -> Expr<'a> {
    let add = |sum: Expr<'a>, (index, scale): (Value<'a>, u64)| {
        sum.plus_scaled(scale.into(), index.widened(Signed, t.width()).form().truncated(t.width()))
    };
    t.value.indices().fold(base.read(t.view).form().plus(offset), add)
}

/// What `address` has read.
pub fn parts<'a>(t: CastedValue<'a>, base: Value<'a>) -> Vec<Claim<'a>> {
    let indices = t.value.indices().flat_map(|(index, _)| say::form(index.widened(Signed, t.width())));
    say::instruction(t.value).into_iter().chain(say::form(base.read(t.view))).chain(indices).collect()
}

ascent::ascent_source! { pointers:
    wanted(index, Wide(Signed, p.width())) <-- gep(p, _, _), for (index, _) in p.indices(), if index.width() < p.width();
    settled(p) <--
        due(p), gep(p, base, offset), let t = p.wrapped(), if t.equals(pointers::address(t, *base, *offset)),
        if fired!(p, "address_arithmetic", [pointers::parts(t, *base)] => say::written(t));

    /// With nusw, the unsigned base plus the signed offsets is the true address.
    relation true_address(Value<'a>, u8, /* base */ Value<'a>, i128);
    true_address(p, width, base, offset), wanted(base, view) <--
        wanted(p, view), gep(p, base, offset), if let Wide(Unsigned, width) = view,
        if p.has(Nusw) && p.indices().all(|(index, _)| index.width() <= p.width());
    wanted(index, Wide(Signed, *width)) <-- true_address(p, width, _, _), for (index, _) in p.indices();
    settled(p) <--
        due(p), true_address(p, width, base, offset), let t = p.widened(Unsigned, *width), if t.equals(pointers::address(t, *base, *offset)),
        if fired!(p, "true_address", [pointers::parts(t, *base), say::flag(p, Nusw)] => say::written(t));
}
