//! A value as it is, or extended: each such cast has a form of its own.

use super::handles::Value;
use super::journal::Read;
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
    #[inline]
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
    #[inline]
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
    #[inline]
    pub fn opaque(self) -> Expr<'a> {
        self.fit(self.value.atom())
    }

    /// The form that the rules have found. Without one, a value that is not negative has the form of its other
    /// extension, any other extension is that of the value's form, and a value stands for itself.
    #[inline]
    pub fn form(self) -> Expr<'a> {
        let value = self.value;
        self.own_form().unwrap_or_else(|| match self.view {
            View::Wrapped => self.opaque(),
            View::Wide(sign, width) => {
                let other = value.widened(sign.other(), width).own_form();
                other.filter(|_| value.range().is_nonnegative()).unwrap_or_else(|| self.fit(value.form()))
            }
        })
    }

    #[inline]
    fn derived(self) -> Option<RankedForm<'a>> {
        match self.view {
            View::Wrapped => self.value.wrapped_form.get(),
            View::Wide(..) => {
                self.value.function.wide_forms.borrow().get(&(self.value.id, self.view)).copied()
            }
        }
    }

    /// The form that a rule has derived for this very cast.
    #[inline]
    pub fn own_form(self) -> Option<Expr<'a>> {
        self.value.function.note(Read::Form(self));
        self.derived().map(|it| it.1)
    }

    /// Takes a form that a rule has derived, unless it is too large. A later pass wins, and then the higher priority.
    /// Two forms that tie are a fault in the rules, which the tests look for.
    pub fn merge(self, form: Expr<'a>, priority: u8) {
        let (function, id) = (self.value.function, self.value.id);
        let (new, old) = (((function.form_passes.get(), priority), form), self.derived());
        if form.is_too_large() {
            function.outgrown.borrow_mut().extend((!form.is_nameless()).then_some(id));
            return;
        }
        function.has_rival_forms.update(|it| it || old.is_some_and(|old| old.0 == new.0 && old.1 != form));
        match (old.map_or(new, |old| old.max(new)), self.view) {
            (best, View::Wrapped) => self.value.wrapped_form.set(Some(best)),
            (best, _) => _ = function.wide_forms.borrow_mut().insert((id, self.view), best),
        }
    }
}

/// With the pass that has derived it, and the priority of its rule.
pub(super) type RankedForm<'a> = ((u8, u8), Expr<'a>);
