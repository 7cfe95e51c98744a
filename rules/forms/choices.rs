//! Recipes for selects, and for phis that are not on a cycle.
//!
//! An atom that every arm has dominates every arm, and so the phi.

use crate::rules::prelude::*;

/// `left predicate right ? x : y` as a minimum or maximum, if it is one.
pub fn as_extreme<'a>(test: Comparison<Expr<'a>>, x: Expr<'a>, y: Expr<'a>) -> Option<Expr<'a>> {
    if test.left.width() != x.width() || [test.left, test.right, x, y].iter().any(|it| it.is_nameless()) {
        return None;
    }
    let Comparison { left: a, predicate, right: b } = test.ascending();
    let Some(sign) = predicate.sign() else {
        // (a == 0 ? c + d : a + d) = umax(a, c) + d, for c <= 1
        let (if_equal, otherwise) = if predicate == Ne { (y, x) } else { (x, y) };
        let rest = otherwise - (a - b);
        let least = (if_equal - rest).constant().filter(|&least| least <= 1)?;
        return Some((a - b).apply(Umax, a.number(least)) + rest);
    };
    // Against a constant, a < c is a <= c - 1, and a <= c is a < c + 1.
    let (gap, ends) =
        (if predicate.is_strict() { 1 } else { -1 }, [sign.least(a.width()), sign.greatest(a.width())]);
    let is_inner = |side: Expr<'a>, by: i128| side.constant().is_some_and(|c| c != ends[usize::from(by > 0)]);
    let shifted = [is_inner(b, -gap).then(|| (a, b.plus(-gap))), is_inner(a, gap).then(|| (a.plus(gap), b))];
    [Some((a, b))].into_iter().chain(shifted).flatten().find_map(|(a, b)| {
        match (x - a == y - b, x - b == y - a) {
            // (a < b ? a + d : b + d) = min(a, b) + d
            (true, _) => Some(a.apply(sign.min_op(), b) + (x - a)),
            // (a < b ? b + d : a + d) = max(a, b) + d
            (_, true) => Some(a.apply(sign.max_op(), b) + (x - b)),
            // (a < 0 ? -a : a) = smax(a, -a)
            _ => (sign == Signed && x == -y && (a == y && b.is_zero() || b == x && a.is_zero()))
                .then(|| x.apply(Smax, y)),
        }
    })
}

pub fn blended<'a>(test: Comparison<Expr<'a>>, x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    y + test.left.compared(test.predicate, test.right).resized(Unsigned, x.width()) * (x - y)
}

ascent::ascent_source! { form_choices:
    computed(v) <-- choice(v, _, _, _);
    computed(p) <-- merge_input(p, 0, _, _);
    opens(v, sign) <-- choice(v, _, _, _), for sign in Sign::BOTH;
    opens(p, sign) <-- merge_input(p, 0, _, _), for sign in Sign::BOTH;

    /// No rule sees through the wide reading, so it is the extension of the wrapped one.
    relation falls_back(Reading<'a>, Reading<'a>);
    form(t, t.capped(t.fit(*a))) <-- falls_back(t, x), form(x, a);

    relation undecided(Reading<'a>);
    form(t, t.opaque()) <-- undecided(t), if t.view == Wrapped || t.part > 0;
    falls_back(t, t.value.wrapped()) <-- undecided(t), if t.view != Wrapped && t.part == 0;

    // phi(x, x, …) = x
    converts(p.read(*view).part(*n), x.read(*view), 0) <-- wanted(p, view), merge_input(p, n, x, is_last), if *is_last;
    combines(t.part(*n), How::Merge, t.part(n + 1), x.read(*view)) <--
        wanted(p, view), merge_input(p, n, x, is_last), if !is_last, let t = p.read(*view);
    form(t, if t.part == 0 { t.capped(*a) } else { *a }) <-- operands(t, how, a, b), if *how == How::Merge && a == b;
    undecided(t) <-- operands(t, how, a, b), if *how == How::Merge && a != b;

    combines(v.read(*view), How::Arms, x.read(*view), y.read(*view)) <-- wanted(v, view), choice(v, _, x, y);

    /// What the condition of a choice compares. An order is kept by an extension of its own sign.
    relation decided_by(Value<'a>, Predicate, Value<'a>, Value<'a>);
    decided_by(v, predicate, a, b) <-- choice(v, c, _, _), compare(c, predicate, a, b);
    combines(t, How::Condition(Some(*predicate)), a.widened(sign, t.width()), b.widened(sign, t.width())) <--
        wanted(v, view), decided_by(v, predicate, a, b), let t = v.read(*view), let sign = predicate.sign().unwrap_or(Unsigned);
    combines(v.read(*view), How::Condition(None), c.wrapped(), c.wrapped()) <--
        wanted(v, view), choice(v, c, _, _), !decided_by(v, _, _, _);

    relation arms(Reading<'a>, Expr<'a>, Expr<'a>);
    arms(t, x, y) <-- operands(t, how, x, y), if *how == How::Arms;
    relation condition(Reading<'a>, Comparison<Expr<'a>>);
    condition(t, predicate.map_or_else(|| Comparison::new(*a, Ne, a.number(0)), |it| Comparison::new(*a, it, *b))) <--
        operands(t, how, a, b), if let How::Condition(predicate) = how;

    /// A choice whose arms differ.
    relation open_choice(Reading<'a>, Comparison<Expr<'a>>, Expr<'a>, Expr<'a>, /* as an extreme */ Option<Expr<'a>>);
    // (c ? x : x) = x
    form(t, t.capped(*x)) <-- arms(t, x, y), if x == y;
    open_choice(t, test, x, y, choices::as_extreme(*test, *x, *y).filter(|it| !it.is_too_large())) <--
        arms(t, x, y), condition(t, test), if x != y;
    form(t, extreme) <-- open_choice(t, _, _, _, found), if let Some(extreme) = found;

    // (c ? x : y) = y + c * (x - y), which is worth having if it shows the choice to be invariant
    relation blend(Reading<'a>, Option<Expr<'a>>);
    blend(t, is_invariant.then(|| choices::blended(*test, *x, *y)).filter(|it| !it.is_too_large())) <--
        open_choice(t, test, x, y, extreme), if extreme.is_none(),
        let is_invariant = [test.left, test.right, *x, *y].into_iter().all(|it| t.is_invariant(it));
    form(t, blended) <-- blend(t, found), if let Some(blended) = found;
    undecided(t) <-- blend(t, found), if found.is_none();
}
