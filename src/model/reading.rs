//! A value as it is, or extended: each such reading has a form of its own.

use super::function::Function;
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
pub struct Reading<'a> {
    pub value: Value<'a>,
    pub view: View,
    /// A value with many operands is built up in steps: part `n` leaves out the first `n` operands.
    pub part: u8,
}

impl<'a> Value<'a> {
    pub fn read(self, view: View) -> Reading<'a> {
        Reading { value: self, view, part: 0 }
    }

    pub fn wrapped(self) -> Reading<'a> {
        self.read(View::Wrapped)
    }

    /// The reading that gives the value extended to `width`, or that can be cut to it.
    pub fn widened(self, sign: Sign, width: Width) -> Reading<'a> {
        self.read(if width > self.width() { View::Wide(sign, width) } else { View::Wrapped })
    }

    /// A reading with bits to spare: where its form is a recurrence, the value does not wrap.
    pub fn with_headroom(self, sign: Sign) -> Option<Reading<'a>> {
        [64, MAX_WIDTH].into_iter().find(|&width| width > self.width()).map(|width| self.widened(sign, width))
    }

    /// The value in terms of header phis and opaque values.
    pub fn form(self) -> Expr<'a> {
        self.wrapped().form()
    }
}

impl<'a> Reading<'a> {
    pub fn part(self, part: u8) -> Reading<'a> {
        Reading { part, ..self }
    }

    pub fn width(self) -> Width {
        match self.view {
            View::Wrapped => self.value.width(),
            View::Wide(_, width) => width,
        }
    }

    /// An expression extended as the view says, or cut to the reading's width.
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

    /// The form that the last run of the form rules found.
    pub fn form(self) -> Expr<'a> {
        let function = self.value.function;
        match self.view {
            View::Wrapped => {
                function.wrapped_forms[self.value.id.index()].get().unwrap_or_else(|| self.opaque())
            }
            View::Wide(..) => {
                let known = function.wide_forms.borrow().get(&(self.value.id, self.view)).copied();
                known.unwrap_or_else(|| self.fit(self.value.form()))
            }
        }
    }
}

impl<'a> Function<'a> {
    pub fn set_forms(&self, forms: &[(Reading<'a>, Expr<'a>)]) {
        let mut wide = self.wide_forms.borrow_mut();
        for &(reading, form) in forms.iter().filter(|(reading, _)| reading.part == 0) {
            match reading.view {
                View::Wrapped => self.wrapped_forms[reading.value.id.index()].set(Some(form)),
                View::Wide(..) => _ = wide.insert((reading.value.id, reading.view), form),
            }
        }
        self.forget_knowledge();
    }
}
