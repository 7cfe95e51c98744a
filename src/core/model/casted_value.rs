//! A value as it is, or extended: each such cast has a form of its own.

use super::handles::Value;
use crate::algebra::{Expr, Sign};
use crate::facts::{MAX_WIDTH, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Wrapped,
    /// Extended to a greater width.
    Wide(Sign, Width),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CastedValue<'a> {
    pub value: Value<'a>,
    pub view: View,
}

impl<'a> Value<'a> {
    pub fn read(self, view: View) -> CastedValue<'a> {
        CastedValue { value: self, view }
    }

    pub fn wrapped(self) -> CastedValue<'a> {
        self.read(View::Wrapped)
    }

    /// The casted value that gives the value extended to `width`, or that can be cut to it.
    pub fn widened(self, sign: Sign, width: Width) -> CastedValue<'a> {
        self.read(if width > self.width() { View::Wide(sign, width) } else { View::Wrapped })
    }

    /// A casted value with bits to spare: where its form is a recurrence, the value does not wrap.
    pub fn with_headroom(self, sign: Sign) -> Option<CastedValue<'a>> {
        [64, MAX_WIDTH].into_iter().find(|&width| width > self.width()).map(|width| self.widened(sign, width))
    }

    /// Whether the expression is a constant, or does not vary in the loop where this value is computed.
    pub fn is_steady(self, expr: Expr<'a>) -> bool {
        let is_invariant =
            || !expr.is_nameless() && self.innermost_loop().is_some_and(|l| !expr.varies_in(l.counter()));
        expr.constant().is_some() || is_invariant()
    }

    /// The value in terms of header phis and opaque values.
    pub fn form(self) -> Expr<'a> {
        self.wrapped().form()
    }
}

impl<'a> CastedValue<'a> {
    pub fn width(self) -> Width {
        match self.view {
            View::Wrapped => self.value.width(),
            View::Wide(_, width) => width,
        }
    }

    /// An expression extended as the view says, or cut to the casted value's width.
    pub fn fit(self, expr: Expr<'a>) -> Expr<'a> {
        match self.view {
            View::Wrapped => expr.truncated(self.width()),
            View::Wide(sign, width) => expr.resized(sign, width),
        }
    }

    /// The form that looks no further than the value.
    pub fn opaque(self) -> Expr<'a> {
        self.fit(self.value.atom())
    }

    /// The form that the rules have found.
    pub fn form(self) -> Expr<'a> {
        let value = self.value;
        match self.view {
            View::Wrapped => value.wrapped_form.get().unwrap_or_else(|| self.opaque()),
            View::Wide(sign, width) => {
                let in_other_sign = || {
                    value.widened(sign.other(), width).own_form().filter(|_| value.range().is_nonnegative())
                };
                self.own_form().or_else(in_other_sign).unwrap_or_else(|| self.fit(value.form()))
            }
        }
    }

    /// The form of an extended value, if a rule has carried the extension to the value's operands.
    pub fn own_form(self) -> Option<Expr<'a>> {
        self.value.function.wide_forms.borrow().get(&(self.value.id, self.view)).copied()
    }

    /// Records a form, unless it is too large. Always true, so that a rule can say it as a condition.
    pub fn equals(self, form: Expr<'a>) -> bool {
        let (function, id) = (self.value.function, self.value.id);
        match self.view {
            _ if form.is_nameless() => {}
            _ if form.is_too_large() => _ = function.outgrown.borrow_mut().insert(id),
            View::Wrapped => self.value.wrapped_form.set(Some(form)),
            View::Wide(..) => _ = function.wide_forms.borrow_mut().insert((id, self.view), form),
        }
        true
    }
}
