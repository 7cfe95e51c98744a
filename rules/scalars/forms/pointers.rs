//! `getelementptr`. A pointer is an integer of its index width.

use crate::prelude::*;

/// Σ scale * index, in a view.
pub fn plus_indices<'a>(start: Expr<'a>, t: CastedValue<'a>) -> Expr<'a> {
    t.value.indices().fold(start, |sum, (index, scale)| {
        sum.plus_scaled(scale.into(), index.widened(Signed, t.width()).form().truncated(t.width()))
    })
}

crate::rules! { pointers:
    wanted(index, Wide(Signed, p.width())) <-- computed(p), for (index, _) in p.indices(), if index.width() < p.width();

    /// p = base + offset + Σ scale * sext index
    #[rule(address_arithmetic)]
    scev(p.wrapped(), pointers::plus_indices(a.plus(offset), p.wrapped())) <-- ready(p), gep(p, base, offset), scev(base.wrapped(), a);

    relation never_wraps(Value<'a>, u8);
    never_wraps(p, width), wanted(base, view) <--
        wanted(p, view), gep(p, base, _), if let Wide(Unsigned, width) = view,
        if p.has(Nusw) && p.indices().all(|(index, _)| index.width() <= p.width());
    wanted(index, Wide(Signed, *width)) <-- never_wraps(p, width), for (index, _) in p.indices();

    /// zext p = zext base + offset + Σ scale * sext index, where p has `nusw`
    #[rule(true_address)]
    scev(t, pointers::plus_indices(a.plus(offset), t)) <--
        ready(p), gep(p, base, offset), never_wraps(p, width), let t = p.widened(Unsigned, *width), scev(base.read(t.view), a);
}
