//! Sets of iterations, as formulae over inequalities.

use itertools::Itertools;

use super::integer::{Integer, Unknown};
use crate::facts::Predicate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Condition<'a> {
    NonNegative(Integer<'a>),
    Zero(Integer<'a>),
    NonZero(Integer<'a>),
    All(&'a [Condition<'a>]),
    Any(&'a [Condition<'a>]),
}

impl<'a> Condition<'a> {
    pub const ALWAYS: Self = Condition::All(&[]);
    pub const NEVER: Self = Condition::Any(&[]);

    pub fn comparing(left: Integer<'a>, predicate: Predicate, right: Integer<'a>) -> Self {
        let gap = if predicate.is_less() { right - left } else { left - right };
        let slack = gap.plus(-i128::from(predicate.is_strict()));
        let (condition, truth) = match predicate {
            Predicate::Eq => (Condition::Zero(gap), gap.constant().map(|it| it == 0)),
            Predicate::Ne => (Condition::NonZero(gap), gap.constant().map(|it| it != 0)),
            _ => (Condition::NonNegative(slack), slack.constant().map(|it| it >= 0)),
        };
        truth.map_or(condition, |truth| Self::ALWAYS.given(truth))
    }

    /// `counter < bound`. Since a counter is not negative, `counter < max(n, 0)` is `counter < n`.
    pub fn below(counter: Integer<'a>, bound: Integer<'a>) -> Self {
        let other_arm = |(coefficient, monomial): (i128, &[_])| {
            let (&[atom], rest) = (monomial, bound - bound.term(coefficient, monomial)) else { return None };
            let arms = match (Unknown::from(atom), coefficient > 0) {
                (Unknown::Max(x, y), true) | (Unknown::Min(x, y), false) => [x, y],
                _ => return None,
            };
            let [x, y] = arms.map(|arm| rest + arm.times(coefficient));
            let is_empty = |arm: Integer<'a>| arm.constant().is_some_and(|it| it <= 0);
            if is_empty(x) { Some(y) } else { is_empty(y).then_some(x) }
        };
        Condition::comparing(counter, Predicate::Slt, bound.terms().find_map(other_arm).unwrap_or(bound))
    }

    /// The condition itself, or its opposite.
    pub fn given(self, truth: bool) -> Self {
        match self {
            _ if truth => self,
            Condition::NonNegative(x) => Condition::NonNegative((-x).plus(-1)),
            Condition::Zero(x) => Condition::NonZero(x),
            Condition::NonZero(x) => Condition::Zero(x),
            Condition::All(parts) => parts.iter().fold(Self::NEVER, |any, part| any.or(part.given(false))),
            Condition::Any(parts) => parts.iter().fold(Self::ALWAYS, |all, part| all.and(part.given(false))),
        }
    }

    pub fn and(self, other: Self) -> Self {
        if self == Self::NEVER || other == Self::NEVER {
            return Self::NEVER;
        }
        let news = other.conjuncts().filter(|part| !self.conjuncts().contains(part));
        Self::joined(self.conjuncts().chain(news).collect(), Condition::All)
    }

    /// What both sides share is said once.
    pub fn or(self, other: Self) -> Self {
        if self == Self::NEVER || other == Self::NEVER {
            return if self == Self::NEVER { other } else { self };
        }
        let shared = self.with_conjuncts(|part| other.conjuncts().contains(&part));
        let [own, others] =
            [self, other].map(|side| side.with_conjuncts(|part| !shared.conjuncts().contains(&part)));
        if own == Self::ALWAYS || others == Self::ALWAYS || own.size() == 1 && own == others.given(false) {
            return shared;
        }
        shared.and(Self::joined(own.disjuncts().chain(others.disjuncts()).unique().collect(), Condition::Any))
    }

    /// With only those of its conjuncts that pass the test.
    pub fn with_conjuncts(self, is_kept: impl Fn(Self) -> bool) -> Self {
        Self::joined(self.conjuncts().filter(|&part| is_kept(part)).collect(), Condition::All)
    }

    pub fn conjuncts(self) -> impl Iterator<Item = Self> {
        let (parts, whole) =
            if let Condition::All(parts) = self { (parts, None) } else { (&[][..], Some(self)) };
        parts.iter().copied().chain(whole)
    }

    fn disjuncts(self) -> impl Iterator<Item = Self> {
        let (parts, whole) =
            if let Condition::Any(parts) = self { (parts, None) } else { (&[][..], Some(self)) };
        parts.iter().copied().chain(whole)
    }

    fn joined(parts: Vec<Self>, join: fn(&'a [Self]) -> Self) -> Self {
        match parts[..] {
            [] => join(&[]),
            [only] => only,
            [first, ..] => join(first.integers()[0].algebra().arena().alloc_slice_copy(&parts)),
        }
    }

    /// What its comparisons are about.
    pub fn integers(self) -> Vec<Integer<'a>> {
        match self {
            Condition::NonNegative(x) | Condition::Zero(x) | Condition::NonZero(x) => vec![x],
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().flat_map(|it| it.integers()).collect()
            }
        }
    }

    /// The number of its comparisons.
    pub fn size(self) -> usize {
        match self {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().map(|it| it.size()).sum(),
            _ => 1,
        }
    }

    pub fn map(self, change: &impl Fn(Integer<'a>) -> Integer<'a>) -> Self {
        let comparing = |x: Integer<'a>, predicate| Condition::comparing(change(x), predicate, x.number(0));
        match self {
            Condition::NonNegative(x) => comparing(x, Predicate::Sge),
            Condition::Zero(x) => comparing(x, Predicate::Eq),
            Condition::NonZero(x) => comparing(x, Predicate::Ne),
            Condition::All(parts) => parts.iter().fold(Self::ALWAYS, |all, part| all.and(part.map(change))),
            Condition::Any(parts) => parts.iter().fold(Self::NEVER, |any, part| any.or(part.map(change))),
        }
    }
}
