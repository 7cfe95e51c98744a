//! From recipes to forms. The other files decide one recipe for each wanted reading; this one follows it.
//!
//! Terminates: recipes lead from a value to its operands, and a cyclic phi has none.
//! Every recursive rule joins two relations, so that each step costs only what is new.

use crate::rules::prelude::*;

/// What is done with the forms of two readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum How {
    Apply(BinaryOp),
    /// left + scale * right
    AddScaled(u64),
    /// A form that is worth having only if it shows the value to be invariant in its loop.
    ApplyIfInvariant(BinaryOp),
    CompareIfInvariant(Predicate),
    /// Two inputs of a phi.
    Merge,
    /// The arms of a choice.
    Arms,
    /// What the condition of a choice compares, or the condition twice.
    Condition(Option<Predicate>),
}

impl<'a> Reading<'a> {
    /// The expression, unless it is too large to be a form.
    pub(super) fn capped(self, expr: Expr<'a>) -> Expr<'a> {
        if !expr.is_too_large() {
            return expr;
        }
        if !expr.is_nameless() {
            self.value.mark_outgrown();
        }
        self.opaque()
    }

    /// Whether the value is computed in a loop in which the expression does not vary.
    pub(super) fn is_invariant(self, expr: Expr<'a>) -> bool {
        !expr.is_nameless() && self.value.innermost_loop().is_some_and(|l| !expr.varies_in(l.counter()))
    }

    /// The expression, if it is invariant or a constant.
    pub(super) fn if_invariant(self, expr: Expr<'a>) -> Expr<'a> {
        if self.is_invariant(expr) || expr.constant().is_some() { self.capped(expr) } else { self.opaque() }
    }
}

ascent::ascent_source! { evaluation:
    /// The reading is the other one, extended or cut, plus a constant.
    relation converts(Reading<'a>, Reading<'a>, i128);
    relation combines(Reading<'a>, How, Reading<'a>, Reading<'a>);

    relation wanted(Value<'a>, View);
    wanted(v, Wrapped) <-- scalar(v);
    wanted(x.value, x.view) <-- asked(x);
    wanted(x.value, x.view) <-- converts(_, x, _), if x.view != Wrapped;
    wanted(z.value, z.view) <-- combines(_, _, x, y), for z in [x, y], if z.view != Wrapped;
    // Solving a header phi in a view takes its inputs in that view.
    wanted(x, view) <-- wanted(p, view), carried_input(p, x), if *view != Wrapped;

    /// The value's wrapped form has a recipe.
    relation computed(Value<'a>);
    /// An extension of this sign can be carried to the value's operands.
    relation opens(Value<'a>, Sign);

    /// An extension that stops at the value, where ranges might have let it through.
    relation blocked(Value<'a>, Sign);
    blocked(v, sign), converts(v.read(*view), v.wrapped(), 0) <--
        wanted(v, view), if let Wide(sign, _) = view, !opens(v, sign), !changes_sign(v, sign);

    relation form(Reading<'a>, Expr<'a>);
    form(v.wrapped(), v.atom()) <-- scalar(v), !computed(v);
    form(t, t.capped(t.fit(*a).plus(*offset))) <-- form(x, a), converts(t, x, offset);

    relation has_left(Reading<'a>, How, Expr<'a>, Reading<'a>);
    has_left(t, how, a, y) <-- form(x, a), combines(t, how, x, y);

    relation operands(Reading<'a>, How, Expr<'a>, Expr<'a>);
    operands(t, how, a, b) <-- has_left(t, how, a, y), form(y, b);

    // Each use of undef may see another value, so not even undef - undef is known.
    form(t, if a.is_nameless() { t.opaque() } else { t.capped(a.apply(*op, *b)) }) <--
        operands(t, how, a, b), if let How::Apply(op) = how;
    form(t, if a.is_nameless() { t.opaque() } else { t.if_invariant(a.apply(*op, *b)) }) <--
        operands(t, how, a, b), if let How::ApplyIfInvariant(op) = how;
    form(t, if a.is_nameless() { t.opaque() } else { t.if_invariant(a.compared(*predicate, *b)) }) <--
        operands(t, how, a, b), if let How::CompareIfInvariant(predicate) = how;
}
