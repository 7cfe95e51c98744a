//! Predicates, and comparisons of two things of any kind.

use super::bits::Sign;
use crate::facts::Predicate::{self, *};

impl Predicate {
    pub fn less(sign: Sign, strict: bool) -> Predicate {
        match (sign, strict) {
            (Sign::Signed, true) => Slt,
            (Sign::Signed, false) => Sle,
            (Sign::Unsigned, true) => Ult,
            (Sign::Unsigned, false) => Ule,
        }
    }

    /// What holds of the operands when the comparison gives `truth`.
    pub fn given(self, truth: bool) -> Predicate {
        match self {
            _ if truth => self,
            Eq => Ne,
            Ne => Eq,
            _ => self.with_order(self.is_less(), !self.is_strict()).swapped(),
        }
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Predicate {
        self.with_order(!self.is_less(), self.is_strict())
    }

    /// `None` for `eq` and `ne`.
    pub fn sign(self) -> Option<Sign> {
        match self {
            Eq | Ne => None,
            Ult | Ule | Ugt | Uge => Some(Sign::Unsigned),
            Slt | Sle | Sgt | Sge => Some(Sign::Signed),
        }
    }

    pub fn with_sign(self, sign: Sign) -> Predicate {
        match self.sign() {
            None => self,
            Some(_) => Predicate::less(sign, false).with_order(self.is_less(), self.is_strict()),
        }
    }

    pub fn is_less(self) -> bool {
        matches!(self, Ult | Ule | Slt | Sle)
    }

    /// Whether equal operands fail the test.
    pub fn is_strict(self) -> bool {
        matches!(self, Ne | Ult | Ugt | Slt | Sgt)
    }

    fn with_order(self, less: bool, strict: bool) -> Predicate {
        match (self.sign(), less, strict) {
            (None, ..) => self,
            (Some(sign), true, _) => Predicate::less(sign, strict),
            (Some(Sign::Signed), false, true) => Sgt,
            (Some(Sign::Signed), false, false) => Sge,
            (Some(Sign::Unsigned), false, true) => Ugt,
            (Some(Sign::Unsigned), false, false) => Uge,
        }
    }
}

/// The statement `left predicate right`, of values or of expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Comparison<T> {
    pub left: T,
    pub predicate: Predicate,
    pub right: T,
}

impl<T: Copy> Comparison<T> {
    pub fn new(left: T, predicate: Predicate, right: T) -> Self {
        Comparison { left, predicate, right }
    }

    pub fn swapped(self) -> Self {
        Comparison::new(self.right, self.predicate.swapped(), self.left)
    }

    pub fn negated(self) -> Self {
        Comparison::new(self.left, self.predicate.given(false), self.right)
    }

    /// The statement as it stands, and with its sides exchanged.
    pub fn both_ways(self) -> [Self; 2] {
        [self, self.swapped()]
    }

    /// The same statement without `>` or `>=`.
    pub fn ascending(self) -> Self {
        if self.predicate.is_less() || self.predicate.sign().is_none() { self } else { self.swapped() }
    }

    pub fn map<U: Copy>(self, mut convert: impl FnMut(T) -> U) -> Comparison<U> {
        Comparison::new(convert(self.left), self.predicate, convert(self.right))
    }
}
