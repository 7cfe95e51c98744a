//! The questions that the alias rules take, and their answers.

use std::rc::Rc;

use crate::algebra::Knowledge;
use crate::prelude::*;

/// Which executions of two accesses are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    /// Those of one iteration: a value is the same for both, and the guards of both hold.
    Iteration,
    /// All those of one run of a loop, in which the first address is invariant.
    WholeLoop,
    /// A value in both addresses is the same for both, but guards may speak of other iterations.
    Unguarded,
    /// Any two, so that only their objects can tell them apart.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pair<'a> {
    pub first: Access<'a>,
    pub second: Access<'a>,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    No,
    Must,
    Partial,
}

/// The rule that decided. Where several do, the first is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    /// The addresses are a constant apart.
    ConstantDistance,
    /// One pointer is null or `undef`.
    InvalidPointer,
    /// Each is a stack slot, a global, a fresh allocation, or a `noalias` or `byval` argument.
    DistinctObjects,
    /// An argument cannot point into an object that is the function's own.
    ArgumentAndLocal,
    /// One object's address has not escaped when the other pointer is made.
    NotEscaped,
    /// One object is a global that nothing writes, and one access writes.
    ReadOnly,
    /// One object is a global whose address is never taken.
    NeverTaken,
    /// No caller and no store makes them one object.
    KnownDistinct,
    /// An `llvm.assume` says that the objects differ.
    SeparateStorage,
    /// One access needs more bytes than the other's object has.
    LargerThanObject,
    /// One access lies further into its object than the other reaches into its own.
    BeyondOffset,
    /// One access touches no byte.
    EmptyAccess,
    /// The range of the distance excludes an overlap.
    DistanceRange,
    /// The distance's remainder, modulo a divisor of all its scales, excludes an overlap.
    DistanceRemainder,
    /// Two indices differ, so the addresses are at least one scale apart.
    LeastDistance,
    /// The guards order the addresses.
    GuardedDistance,
    /// It holds for each input of a phi or select.
    EveryAlternative,
    /// Only with `--assume strict-aliasing`.
    TypeMetadata,
    /// Only with `--assume strict-aliasing`.
    ScopeMetadata,
}

impl Rule {
    pub fn trusts_metadata(self) -> bool {
        self >= Rule::TypeMetadata
    }
}

/// A pair, given that some phis or selects took certain inputs.
pub type Case<'a> = Hashed<'a, Choices<'a>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choices<'a> {
    pub pair: Pair<'a>,
    /// Where each pointer comes from.
    pub origins: [Value<'a>; 2],
    /// The distance once an input has been chosen.
    pub moved: Option<Expr<'a>>,
    /// How many inputs have been chosen.
    pub depth: u8,
}

impl<'a> From<Verdict> for Term<'a> {
    fn from(verdict: Verdict) -> Self {
        Term::Word(match verdict {
            Verdict::No => "do not overlap",
            Verdict::Must => "have the same address",
            Verdict::Partial => "overlap",
        })
    }
}

impl<'a> From<Pair<'a>> for Term<'a> {
    fn from(p: Pair<'a>) -> Self {
        let scope = either(p.scope == Scope::WholeLoop, "in any iterations,", "within one iteration,");
        citing(joined(" ", [scope, joined(" and ", p.sides())]), &p.sides().map(|it| it.instruction))
    }
}

impl<'a> From<Choices<'a>> for Term<'a> {
    fn from(c: Choices<'a>) -> Self {
        let origins =
            ["where the pointers come from ".into(), joined(" and ", c.origins), ", the accesses".into()];
        if c.depth == 0 { c.pair.into() } else { citing(joined("", origins), &c.origins) }
    }
}

impl<'a> Pair<'a> {
    pub fn sides(self) -> [Access<'a>; 2] {
        [self.first, self.second]
    }

    /// One number may name different bytes in two address spaces, and two numbers one byte.
    fn has_comparable_addresses(self) -> bool {
        self.scope != Scope::Any && self.first.pointer.address_space == self.second.pointer.address_space
    }

    pub fn distance(self) -> Option<Expr<'a>> {
        let (a, b) = (self.first.address(), self.second.address());
        let is_comparable = self.has_comparable_addresses()
            && a.width() == b.width()
            && !a.is_too_large()
            && !b.is_too_large();
        is_comparable.then(|| a - b)
    }

    /// The first address less the second, if that is a constant.
    pub(super) fn constant_distance(self) -> Option<i128> {
        let (a, b) = (self.first.address(), self.second.address());
        a.offset_from(b)
            .filter(|_| self.has_comparable_addresses() && !a.is_nameless())
            .map(|it| bits::signed(it, a.width()))
    }

    /// What the accesses are, if their distance is this constant.
    pub(super) fn at_distance(self, distance: i128) -> Option<Verdict> {
        let lower = if distance < 0 { self.first } else { self.second };
        let width = self.first.address().width();
        let gap = distance as u128 & bits::mask(width);
        if self.is_clear_between(gap, gap, width) {
            Some(Verdict::No)
        } else if distance == 0 {
            Some(Verdict::Must)
        } else {
            let touches = self.sides().iter().all(|side| side.least_size > 0);
            (touches && distance.unsigned_abs() < u128::from(lower.least_size)).then_some(Verdict::Partial)
        }
    }

    /// Whether the accesses share no byte at any of these distances, modulo 2^width.
    pub(super) fn is_clear_within(self, distances: &Range) -> bool {
        self.is_clear_between(distances.umin, distances.umax, distances.width)
    }

    fn is_clear_between(self, least: u128, greatest: u128, width: u8) -> bool {
        self.sizes().is_some_and(|(first, second)| {
            least >= second && first.saturating_sub(1) <= bits::mask(width) - greatest
        })
    }

    /// Whether the accesses share no byte at any distance with this remainder.
    pub(super) fn is_clear_modulo(self, remainder: u128, modulus: u128) -> bool {
        self.sizes().is_some_and(|(first, second)| remainder >= second && modulus - remainder >= first)
    }

    pub(super) fn sizes(self) -> Option<(u128, u128)> {
        Some((self.first.greatest_size?.into(), self.second.greatest_size?.into()))
    }

    /// Throughout a loop, the first access stands for all iterations, and so the second counts as later.
    pub(super) fn later_block(self) -> Block<'a> {
        let is_first_later =
            self.scope == Scope::Iteration && self.first.block.time() > self.second.block.time();
        if is_first_later { self.first.block } else { self.second.block }
    }

    /// What holds when both accesses execute: at the later one.
    pub(super) fn known(self) -> Rc<Knowledge<'a>> {
        match self.scope {
            Scope::Iteration | Scope::WholeLoop => self.later_block().known(),
            Scope::Unguarded | Scope::Any => Rc::new(self.first.block.function.known()),
        }
    }
}
