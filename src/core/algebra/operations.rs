//! The operations that are not sums or products, written as arithmetic wherever they are that in disguise.

use super::bits::{self, Sign};
use super::expr::{AtomKind, Expr};
use crate::facts::BinaryOp::{self, *};
use crate::facts::{Predicate, Width};

impl<'a> Expr<'a> {
    /// `self op other`, with the total meaning of `bits::evaluate`.
    pub fn apply(self, op: BinaryOp, other: Expr<'a>) -> Expr<'a> {
        if let (Some(a), Some(b)) = (self.constant(), other.constant()) {
            return self.number(bits::evaluate(op, a, b, self.width()));
        }
        match op {
            Add => self + other,
            Sub => self - other,
            Mul => self * other,
            Urem => self.remainder(Udiv, other),
            Srem => self.remainder(Sdiv, other),
            Shl if self.constant() == Some(1) => self.opaque(Shl, other),
            Shl => self * self.number(1).apply(Shl, other),
            UaddSat => self + other.apply(Umin, self.complement()),
            UsubSat => self.apply(Umax, other) - other,
            Udiv | Sdiv | Lshr | Ashr if self.is_zero() => self,
            Udiv | Sdiv | Lshr | Ashr => other
                .constant()
                .and_then(|constant| self.scaled_down(op, constant))
                .unwrap_or_else(|| self.opaque(op, other)),
            Xor if self == other => self.number(0),
            _ if self == other => self,
            And | Or | Xor | Smin | Smax | Umin | Umax => {
                let swap = (other.constant().is_none(), other) < (self.constant().is_none(), self);
                let (first, second) = if swap { (other, self) } else { (self, other) };
                first
                    .constant()
                    .and_then(|constant| second.with_constant(op, constant))
                    .unwrap_or_else(|| first.opaque(op, second))
            }
        }
    }

    pub fn complement(self) -> Expr<'a> {
        (-self).plus(-1)
    }

    /// 1 if the expression is not 0, else 0.
    pub fn is_nonzero(self) -> Expr<'a> {
        self.apply(Umin, self.number(1))
    }

    /// The outcome of a comparison, as one bit.
    pub fn compared(self, predicate: Predicate, other: Expr<'a>) -> Expr<'a> {
        if !predicate.is_strict() {
            return self.compared(predicate.given(false), other).complement();
        }
        let gap = match predicate.sign() {
            None => self - other,
            Some(sign) if predicate.is_less() => self.apply(sign.max_op(), other) - self,
            Some(sign) => self.apply(sign.max_op(), other) - other,
        };
        if gap.width() == 1 { gap } else { gap.is_nonzero().truncated(1) }
    }

    pub(super) fn opaque(self, op: BinaryOp, other: Expr<'a>) -> Expr<'a> {
        assert_eq!(self.width(), other.width(), "the operands of an operation have one width");
        self.algebra().atom(AtomKind::Operation(op, self, other), self.width())
    }

    /// Right for every divisor but 0, which no defined execution divides by.
    fn remainder(self, division: BinaryOp, divisor: Expr<'a>) -> Expr<'a> {
        match divisor.constant() {
            Some(power) if division == Udiv && power.is_power_of_two() => self.apply(And, divisor.plus(-1)),
            _ => self - self.apply(division, divisor) * divisor,
        }
    }

    fn scaled_down(self, op: BinaryOp, by: u128) -> Option<Expr<'a>> {
        let width = self.width();
        match op {
            Udiv | Sdiv if by <= 1 && width > 1 => Some(self),
            Lshr | Ashr if by == 0 => Some(self),
            Lshr if by >= u128::from(width) => Some(self.number(0)),
            Lshr => Some(self.apply(Udiv, self.number(1 << by))),
            Ashr if by < u128::from(width) => self.shifted_out(Sign::Signed, by as Width),
            Udiv => match self.kind() {
                // (x / a) / b = x / (a * b)
                Some(AtomKind::Operation(Udiv, x, first)) => {
                    let both = first.constant()?.checked_mul(by).filter(|&both| both <= bits::mask(width));
                    Some(both.map_or(self.number(0), |both| x.apply(Udiv, self.number(both))))
                }
                _ if by.is_power_of_two() => self.shifted_out(Sign::Unsigned, by.trailing_zeros() as Width),
                _ => None,
            },
            _ => None,
        }
    }

    /// (2^s * q + r) >> s is the low bits of q, extended.
    fn shifted_out(self, sign: Sign, shift: Width) -> Option<Expr<'a>> {
        let (quotient, _) = self.split_multiple(1 << shift)?;
        Some(quotient.truncated(self.width() - shift).resized(sign, self.width()))
    }

    fn with_constant(self, op: BinaryOp, constant: u128) -> Option<Expr<'a>> {
        let width = self.width();
        let (ones, sign_bit) = (bits::mask(width), bits::sign_bit(width));
        let (neutral, absorbing) = match op {
            And | Umin => (ones, Some(0)),
            Or | Umax => (0, Some(ones)),
            Smin => (sign_bit - 1, Some(sign_bit)),
            Smax => (sign_bit, Some(sign_bit - 1)),
            _ => (0, None),
        };
        match (op, self.kind()) {
            _ if constant == neutral => Some(self),
            _ if Some(constant) == absorbing => Some(self.number(constant)),
            (Xor, _) if constant == ones => Some(self.complement()),
            (Xor, _) if constant == sign_bit => Some(self + self.number(sign_bit)),
            // Flipping all the bits that an extension may set.
            (Xor, Some(AtomKind::Extension(Sign::Unsigned, x))) if constant == bits::mask(x.width()) => {
                Some(self.number(constant) - self)
            }
            (_, Some(AtomKind::Operation(same, first, rest))) if same == op && first.constant().is_some() => {
                Some(first.apply(op, self.number(constant)).apply(op, rest))
            }
            (And, _) => self.field(constant),
            // Bits below every term's lowest belong to the constant alone.
            (Or | Xor, _) if constant.ilog2() < self.common_scale().trailing_zeros() => {
                let merged = bits::evaluate(op, self.constant_term(), constant, width);
                Some(self.with_constant_term(merged))
            }
            _ => None,
        }
    }

    /// x & mask, for one run of set bits: shift the run down, cut it out, and shift it back.
    fn field(self, mask: u128) -> Option<Expr<'a>> {
        let (low, length) = (mask.trailing_zeros() as Width, mask.count_ones() as Width);
        if mask >> low != bits::mask(length) {
            return None;
        }
        let to_top = low + length == self.width();
        if let Some((_, rest)) = self.split_multiple(1 << low).filter(|_| to_top) {
            return Some(self.plus(-(rest as i128)));
        }
        let shifted = self.apply(Udiv, self.number(1 << low));
        let field =
            if to_top { shifted } else { shifted.truncated(length).resized(Sign::Unsigned, self.width()) };
        Some(field.times(1 << low))
    }
}
