//! Selects, and for phis that are not on a cycle.
//!
//! An atom that every arm has dominates every arm, and so the phi.

use crate::prelude::*;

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

/// What a condition says, in the view in which a choice is read. An extension keeps the order of its own sign.
pub fn test_in<'a>(t: CastedValue<'a>, condition: Value<'a>) -> Option<Comparison<CastedValue<'a>>> {
    let test = condition.comparison()?;
    Some(test.map(|side| side.widened(test.predicate.sign().unwrap_or(Unsigned), t.width())))
}

/// The condition of a choice, and the forms that it is read with.
pub fn condition<'a>(t: CastedValue<'a>, c: Value<'a>) -> Vec<Claim<'a>> {
    let sides = test_in(t, c).map_or_else(|| vec![c.wrapped()], |test| vec![test.left, test.right]);
    say::instruction(c).into_iter().chain(sides.into_iter().flat_map(say::form)).collect()
}

ascent::ascent_source! { form_choices:
    /// A cast of a phi or select whose form is needed.
    relation open(Value<'a>, View);
    open(v, Wrapped) <-- (merge(v) | choice(v, _, _, _));
    open(v, view) <-- wanted(v, view), (merge(v) | choice(v, _, _, _));
    wanted(x, view) <-- open(v, view), if *view != Wrapped, for x in v.operands();
    wanted(side.value, side.view) <--
        open(v, view), choice(v, c, _, _), if let Some(test) = choices::test_in(v.read(*view), *c),
        for side in [test.left, test.right], if side.view != Wrapped;

    // phi(x, x, …) = x
    settled(p) <--
        due(p), open(p, view), if let Ok(x) = p.operands().map(|x| x.read(*view).form()).all_equal_value(),
        if p.read(*view).equals(x),
        if fired!(p, "equal_arms", [say::operand_forms(*p, *view)] => say::written(p.read(*view)));

    // A choice between different arms may be a minimum or a maximum. If it is invariant, it is y + c * (x - y).
    settled(v) <--
        due(v), open(v, view), choice(v, c, if_true, if_false),
        let (t, x, y) = (v.read(*view), if_true.read(*view).form(), if_false.read(*view).form()), if x != y,
        let test = choices::test_in(t, *c).map_or_else(|| Comparison::new(c.form(), Ne, c.form().number(0)), |it| it.map(CastedValue::form)),
        let is_steady = v.innermost_loop().is_some() && [test.left, test.right, x, y].into_iter().all(|it| v.is_steady(it)),
        if let Some(form) = choices::as_extreme(test, x, y).or_else(|| is_steady.then(|| choices::blended(test, x, y))),
        if t.equals(form),
        if fired!(v, if choices::as_extreme(test, x, y).is_some() { "minimum_or_maximum" } else { "invariant_choice" },
            [say::operand_forms(*v, *view), choices::condition(t, *c)] => say::written(t));
}
