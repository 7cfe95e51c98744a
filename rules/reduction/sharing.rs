//! The formulae that let one group use another's registers, and the choice of those that are kept.

use std::cmp::Reverse;

use crate::prelude::*;

/// Only this many recurrences are offered to all groups.
pub const MAX_OFFERED: usize = 48;

/// Those that most groups have thought of come first, and then the simplest.
pub fn most_wanted(recurrences: Vec<Expr<'_>>) -> impl Iterator<Item = Expr<'_>> {
    let counted = recurrences.into_iter().dedup_with_count();
    counted
        .ordered_by(|&(groups, it)| (Reverse(groups), it.size(), it.constant_term() != 0))
        .take(MAX_OFFERED)
        .map(|it| it.1)
}

crate::rules! { sharing:
    relation has_recurrence(Group<'a>, Expr<'a>);
    has_recurrence(g, f.scaled) <-- target(target), own(g, f), if f.is_encodable(*g, target);

    relation offered(Expr<'a>);
    offered(r) <-- agg recurrences = all(it) in has_recurrence(_, it), for r in sharing::most_wanted(recurrences);

    /// Some recurrences were not offered.
    pub relation withheld(Expr<'a>);
    withheld(r) <-- has_recurrence(_, r), !offered(r);

    /// The goal is the formula plus an invariant.
    relation leaves_over(Group<'a>, Formula<'a>, Expr<'a>, Origin);

    // x = f * r + (x - f * r), where f * r has the step of x. Truncation keeps sums and products.
    leaves_over(g, Formula::new(factor, *r, x.width()), rest, origin) <--
        goal(g, x, _), let step = registers::line(g.of, *x).step, offered(r),
        if r.width() == x.width() || r.width() > x.width() && !r.atoms().any(|atom| registers::is_pointer(g.of, atom)),
        let cut = r.truncated(x.width()), if let Some(factor) = registers::ratio(step, registers::line(g.of, cut).step),
        if !g.is_test() || factor == -1, let rest = x.plus_scaled(-factor as u128, cut),
        let origin = match rest.constant() {
            _ if r.width() > x.width() => Origin::Truncation,
            Some(_) => Origin::CrossUseOffset,
            None => Origin::SharedRecurrence,
        };

    relation candidate(Group<'a>, Formula<'a>, Origin);
    candidate(g, f, origin) <-- made(g, f, origin);

    // What is left over is a base, or a base and an immediate.
    candidate(g, whole, origin) <-- leaves_over(g, f, rest, origin), if let Some(whole) = f.with_base(*rest);
    candidate(g, folded, origin) <--
        leaves_over(g, f, rest, origin), let unit = g.key.unit.resized(Unsigned, f.width), let count = registers::count_of(unit, *rest),
        if let Some(folded) = f.with_offset(count).with_base(rest.plus_scaled(-count as u128, unit));

    // b = h + (b - h), where the program has h already and the two are a constant apart
    candidate(g, folded, Origin::CrossUseOffset) <--
        leaves_over(g, f, rest, _), if g.key.kind == Kind::Address, held(h), if h.width() == rest.width() && h.terms() == rest.terms(),
        let count = registers::count_of(g.key.unit, *rest - *h), if h.plus_scaled(count as u128, g.key.unit) == *rest,
        if let Some(folded) = f.with_offset(count).with_base(*h);

    relation encodable(Group<'a>, Formula<'a>);
    encodable(g, f) <-- target(target), candidate(g, f, _), if f.is_encodable(*g, target);

    /// The search space.
    pub relation formula(Group<'a>, Formula<'a>, Origin);
    formula(g, f, first) <-- encodable(g, f), agg first = min(it) in candidate(g, f, it);
}
