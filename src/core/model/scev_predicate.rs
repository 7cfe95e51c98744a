//! What a conditional count or address rests on.

use itertools::Itertools;

use super::handles::{Loop, Value};
use crate::algebra::{Expr, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ScevPredicate<'a> {
    /// The load gives the same value throughout one run of the loop.
    Unchanged(Loop<'a>, Value<'a>),
    /// The affine recurrence, with its step read as signed, stays among the numbers of the given sign in
    /// every iteration that starts.
    NoWrap(Loop<'a>, Expr<'a>, Sign),
    /// The expression is greater than 0, read as signed.
    Positive(Loop<'a>, Expr<'a>),
    /// The expression is a multiple of this power of two.
    Multiple(Loop<'a>, Expr<'a>, u128),
    /// The loop takes no error path that ends in this call, or that lies within it.
    NoError(Loop<'a>, Value<'a>),
    /// The call runs the definition that another unit has.
    Definition(Loop<'a>, Value<'a>),
}

impl<'a> ScevPredicate<'a> {
    pub fn about(self) -> Loop<'a> {
        let (Self::Unchanged(about, _)
        | Self::NoWrap(about, ..)
        | Self::Positive(about, _)
        | Self::NoError(about, _)
        | Self::Definition(about, _)
        | Self::Multiple(about, ..)) = self;
        about
    }
}

/// A set of predicates; empty for an unconditional answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScevPredicates<'a>(&'a [ScevPredicate<'a>]);

impl<'a> ScevPredicates<'a> {
    pub const NOTHING: ScevPredicates<'a> = ScevPredicates(&[]);

    pub fn all(self) -> &'a [ScevPredicate<'a>] {
        self.0
    }

    pub fn is_nothing(self) -> bool {
        self.0.is_empty()
    }

    pub fn with(self, assumption: ScevPredicate<'a>) -> ScevPredicates<'a> {
        self.and(ScevPredicates(assumption.about().function.algebra.arena().alloc([assumption])))
    }

    pub fn and(self, other: ScevPredicates<'a>) -> ScevPredicates<'a> {
        let Some(first) = self.0.first().filter(|_| !other.is_nothing()) else { return self.max(other) };
        let both: Vec<ScevPredicate<'a>> = self.0.iter().merge(other.0).dedup().copied().collect();
        ScevPredicates(first.about().function.algebra.arena().alloc_slice_copy(&both))
    }
}
