//! Which values are lines in the loop's counter, and which values from before the loop can be used again.
//!
//! An extended phi is solved like a wrapped one, because poison spreads: a phi that is not poison
//! now was not in any earlier iteration, so the flags on its increment held every time.

use crate::algebra::Memo;
use crate::prelude::*;

/// The form with the solved phis put in, if that makes it a line.
pub fn solved<'a>(l: Loop<'a>, form: Expr<'a>, solutions: &[(Atom<'a>, Expr<'a>)]) -> Option<Expr<'a>> {
    let solution = |atom| solutions.iter().find(|it| it.0 == atom).map(|it| it.1);
    let closed = form.rewritten(&solution, &Memo::default());
    closed.line(l.counter()).filter(|_| closed.size() <= super::local_forms::MAX_SIZE).map(|_| closed)
}

crate::rules! { local_induction:
    /// The entries bring different values to the phi.
    relation has_several_starts(Value<'a>);
    has_several_starts(p) <-- returns_with(p, _), agg starts = count() in enters_with(p, _), if starts > 1;

    wanted(x.read(t.view)) <-- wanted(t), (enters_with(t.value, x) | returns_with(t.value, x));

    pub relation start(CastedValue<'a>, Expr<'a>);
    start(t, t.fit(registers::entry_of(*l, t.value))) <-- subject(l, _), wanted(t), has_several_starts(t.value);
    start(t, a) <-- wanted(t), enters_with(t.value, x), !has_several_starts(t.value), form(x.read(t.view), a);

    // p = start + step * k, where p comes back as p + step
    relation solution((Atom<'a>, Expr<'a>));
    solution((atom, Line { start: *start, step }.along(l.counter()))) <--
        subject(l, _), start(t, start), returns_with(t.value, x), form(x.read(t.view), next),
        let step = *next - t.opaque(), if !step.varies_in(l.counter()), if let Some(atom) = t.opaque().as_atom();

    /// The value equals the line wherever it is not poison.
    pub relation line(Value<'a>, Expr<'a>);
    line(t.value, closed) <--
        subject(l, _), agg solutions = all(it) in solution(it), form(t, expr), if t.view == Wrapped,
        if let Some(closed) = induction::solved(*l, *expr, &solutions);

    /// The value is an induction expression that a register can hold.
    relation inductive(Value<'a>, Expr<'a>);
    inductive(v, closed) <--
        subject(l, _), target(target), line(v, closed), if closed.varies_in(l.counter()),
        if v.width() > 1 && (v.is_pointer() || v.width() <= target.register_bits());

    /// The instruction has no effect, and formulae may leave it without a use.
    pub relation replaceable(Value<'a>);
    replaceable(v) <-- (opened(v) | returns_with(v, _)), if v.block().is_some(), form(v.wrapped(), _);

    /// A leaf cancels in the value's form, so the value may be poison where its form is not.
    relation loses_leaf(Value<'a>);
    loses_leaf(v) <--
        subject(l, _), opened(v), if !l.defines(*v), form(v.wrapped(), whole), let kept = registers::leaves(*whole),
        for x in v.operands(), form(x.wrapped(), part), if registers::leaves(*part).iter().any(|leaf| !kept.contains(leaf));
    loses_leaf(v) <-- subject(l, _), opened(v), if !l.defines(*v), for x in v.operands(), loses_leaf(x);

    /// Without its flags and those of its operands, the instruction before the loop computes this.
    pub relation reusable(Value<'a>, Expr<'a>);
    reusable(v, expr) <--
        subject(l, _), opened(v), if !l.defines(*v) && v.block().is_some(), form(v.wrapped(), expr),
        if expr.constant().is_none(), !loses_leaf(v);
}
