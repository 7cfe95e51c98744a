//! Extensions and truncations.

use super::arithmetic::Sum;
use super::bits::{self, Sign};
use super::expr::{Atom, AtomKind, Expr};
use crate::facts::{BinaryOp, Width};

impl<'a> Expr<'a> {
    /// The expression extended or truncated to `width`.
    pub fn resized(self, sign: Sign, width: Width) -> Expr<'a> {
        if width <= self.width() { self.truncated(width) } else { self.extended(sign, width) }
    }

    fn extended(self, sign: Sign, width: Width) -> Expr<'a> {
        if let Some(constant) = self.constant() {
            let wide =
                if sign == Sign::Signed { bits::signed(constant, self.width()) as u128 } else { constant };
            return self.algebra().constant(wide, width);
        }
        match self.kind() {
            // A zero extension has a clear sign bit, so either extension continues it.
            Some(AtomKind::Extension(inner, x)) if inner == sign || inner == Sign::Unsigned => {
                x.extended(inner, width)
            }
            // An extension keeps the order of its own sign.
            Some(AtomKind::Operation(op, x, y)) if op == sign.min_op() || op == sign.max_op() => {
                x.extended(sign, width).apply(op, y.extended(sign, width))
            }
            _ => {
                // A constant that fits below the lowest bit of the other terms never carries.
                let clear = self.common_scale().trailing_zeros().min(u32::from(self.width()) - 1);
                let low = (self.constant_term() & bits::mask(clear as Width)) as i128;
                self.algebra().atom(AtomKind::Extension(sign, self.plus(-low)), width).plus(low)
            }
        }
    }

    /// Truncation is a ring homomorphism, so it goes down to the atoms.
    pub fn truncated(self, width: Width) -> Expr<'a> {
        if width == self.width() {
            return self;
        }
        let mut sum = Sum::new(self.algebra(), width, self.constant_term());
        for term in self.terms() {
            let factors = term.factors.iter().map(|&atom| self.truncated_atom(atom, width));
            sum.add(term.coefficient, factors.reduce(|a, b| a * b).expect("a term has a factor"));
        }
        sum.finish()
    }

    fn truncated_atom(self, atom: Atom<'a>, width: Width) -> Expr<'a> {
        match atom.kind() {
            AtomKind::Binomial(..) => self.algebra().atom(atom.kind(), width),
            AtomKind::Extension(sign, x) => x.resized(sign, width),
            AtomKind::Truncation(x) => x.truncated(width),
            AtomKind::Operation(op, x, y) if keeps_order_when_cut(op, [x, y], width) => {
                x.truncated(width).apply(op, y.truncated(width))
            }
            _ => self.algebra().atom(AtomKind::Truncation(self.lift(atom)), width),
        }
    }

    /// Whether the expression is plainly an extension from `width` bits or fewer.
    fn is_extended_from(self, sign: Sign, width: Width) -> bool {
        match self.kind() {
            Some(AtomKind::Extension(inner, x)) => inner == sign && x.width() <= width,
            _ => self.constant().is_some() && self.truncated(width).resized(sign, self.width()) == self,
        }
    }
}

fn keeps_order_when_cut(op: BinaryOp, operands: [Expr<'_>; 2], width: Width) -> bool {
    Sign::BOTH.into_iter().any(|sign| {
        (op == sign.min_op() || op == sign.max_op())
            && operands.iter().all(|x| x.is_extended_from(sign, width))
    })
}
