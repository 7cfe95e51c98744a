//! Selects, and phis that are not on a cycle.
//!
//! An atom that every arm has dominates every arm, and so the phi.

use crate::prelude::*;

/// What a condition says, in the view in which a choice is read. An extension keeps the order of its own sign.
pub fn sides<'a>(t: CastedValue<'a>, condition: Value<'a>) -> Option<Comparison<CastedValue<'a>>> {
    let test = condition.comparison()?;
    Some(test.map(|side| side.widened(test.predicate.sign().unwrap_or(Unsigned), t.width())))
}

/// `choice = test ? x : y`, in forms.
pub fn arms<'a>(
    t: CastedValue<'a>,
    [c, x, y]: [Value<'a>; 3],
) -> Option<(Comparison<Expr<'a>>, Expr<'a>, Expr<'a>)> {
    let (x, y) = Some((x.read(t.view).form(), y.read(t.view).form())).filter(|(x, y)| x != y)?;
    let test = sides(t, c)
        .map_or_else(|| Comparison::new(c.form(), Ne, c.form().number(0)), |it| it.map(CastedValue::form));
    [test.left, test.right, x, y].iter().all(|it| !it.is_nameless()).then_some((test, x, y))
}

/// The ways to read an ordered test as `a < b` or `a <= b`. Against a constant, a < c is also a <= c - 1.
pub fn orders<'a>(test: Comparison<Expr<'a>>, width: u8) -> impl Iterator<Item = (Expr<'a>, Sign, Expr<'a>)> {
    let Comparison { left: a, predicate, right: b } = test.ascending();
    predicate.sign().filter(|_| a.width() == width).into_iter().flat_map(move |sign| {
        let (gap, ends) =
            (if predicate.is_strict() { 1 } else { -1 }, [sign.least(width), sign.greatest(width)]);
        let moved = |side: Expr<'a>, by: i128| {
            side.constant().filter(|&c| c != ends[usize::from(by > 0)]).map(|_| side.plus(by))
        };
        let shifted = moved(b, -gap).map(|b| (a, sign, b)).or_else(|| moved(a, gap).map(|a| (a, sign, b)));
        [(a, sign, b)].into_iter().chain(shifted)
    })
}

crate::rules! { form_choices:
    /// A cast of a phi or select whose form is needed.
    relation open(Value<'a>, View);
    open(v, Wrapped) <-- (merge(v) | choice(v, _, _, _));
    open(v, view) <-- wanted(v, view), (merge(v) | choice(v, _, _, _));
    wanted(x, view) <-- open(v, view), if *view != Wrapped, for x in v.operands();

    relation chooses(Value<'a>, CastedValue<'a>, [Value<'a>; 3]);
    chooses(v, v.read(*view), [*c, *x, *y]) <-- open(v, view), choice(v, c, x, y);
    wanted(side.value, side.view) <--
        chooses(_, t, parts), if let Some(test) = choices::sides(*t, parts[0]), for side in [test.left, test.right], if side.view != Wrapped;

    #[lookup(choices::arms(t, parts)?)]
    relation arms(t: CastedValue<'a>, parts: [Value<'a>; 3], Comparison<Expr<'a>>, if_true: Expr<'a>, if_false: Expr<'a>);

    /// phi(x, x, …) = x
    #[rule(equal_arms)]
    scev(p.read(*view), x) <--
        ready(p), if p.is_choice(), open(p, view), if let Ok(x) = p.operands().map(|x| x.read(*view).form()).all_equal_value();

    /// (a < b ? a + d : b + d) = min(a, b) + d
    #[rule(minimum)]
    #[priority(3)]
    scev(t, a.apply(sign.min_op(), b) + (x - a)) <--
        ready(v), if v.is_choice(), chooses(v, t, parts), arms(t, parts, test, x, y),
        for (a, sign, b) in choices::orders(test, t.width()), if x - a == y - b;

    /// (a < b ? b + d : a + d) = max(a, b) + d
    #[rule(maximum)]
    #[priority(2)]
    scev(t, a.apply(sign.max_op(), b) + (x - b)) <--
        ready(v), if v.is_choice(), chooses(v, t, parts), arms(t, parts, test, x, y),
        for (a, sign, b) in choices::orders(test, t.width()), if x - b == y - a;

    /// (a < 0 ? -a : a) = smax(a, -a)
    #[rule(magnitude)]
    #[priority(1)]
    scev(t, x.apply(Smax, y)) <--
        ready(v), if v.is_choice(), chooses(v, t, parts), arms(t, parts, test, x, y),
        for (a, sign, b) in choices::orders(test, t.width()), if sign == Signed && (a == y && b.is_zero() || b == x && a.is_zero()) && x == -y;

    /// (a == 0 ? c + d : a + d) = umax(a, c) + d, for c <= 1
    #[rule(zero_replaced)]
    #[priority(1)]
    scev(t, a.apply(Umax, c) + d) <--
        ready(v), if v.is_choice(), chooses(v, t, parts), arms(t, parts, test, x, y),
        if test.predicate.sign().is_none() && test.left.width() == t.width(), let a = test.left - test.right,
        let (if_equal, d) = if test.predicate == Ne { (y, x - a) } else { (x, y - a) },
        let c = if_equal - d, if c.constant().is_some_and(|c| c <= 1);

    /// (c ? x : y) = y + c * (x - y), which is worth a form only if all three are invariant
    #[rule(invariant_choice)]
    scev(t, y + test.left.compared(test.predicate, test.right).resized(Unsigned, t.width()) * (x - y)) <--
        ready(v), if v.is_choice() && v.innermost_loop().is_some(), chooses(v, t, parts), arms(t, parts, test, x, y),
        if [test.left, test.right, x, y].into_iter().all(|it| v.is_steady(it));
}
