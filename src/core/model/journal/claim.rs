//! A tuple of a relation, as a sentence with terms.

use std::iter::{Once, once};

use itertools::Itertools;

use crate::algebra::{Comparison, Expr, Range, Sign};
use crate::model::{
    Access, Assumption, Block, CastedValue, Loop, ScevPredicate, ScevPredicates, Scope, Value,
};
use crate::polyhedra::{Condition, Integer};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim<'a> {
    pub standing: Standing,
    pub relation: &'static str,
    /// Each `{}` stands for the next term. Terms that are left over only tell claims apart.
    pub sentence: &'static str,
    pub terms: Vec<Term<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    /// Needs no derivation: it is in the input, it is assumed, or it says that something is absent.
    Fact,
    Derived,
    /// Stands for the claims that rules have added to it: the premises of a rule that says "for all".
    Group,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term<'a> {
    Value(Value<'a>),
    /// A value with its operation and operands.
    Definition(Value<'a>),
    CastedValue(CastedValue<'a>),
    Block(Block<'a>),
    Loop(Loop<'a>),
    Access(Access<'a>),
    Expr(Expr<'a>),
    Comparison(Comparison<Expr<'a>>),
    Range(Range),
    Number(u128),
    Word(&'static str),
    ScevPredicate(ScevPredicate<'a>),
    Integer(Integer<'a>),
    /// As it reads in a block.
    Condition(Condition<'a>, Block<'a>),
    Assumption(Assumption<'a>),
    Joined(&'static str, Vec<Term<'a>>),
    /// Says only whether anything is assumed.
    ScevPredicates(ScevPredicates<'a>),
    /// The first is shown, and the others only tell claims apart.
    Tagged(Vec<Term<'a>>),
}

macro_rules! terms {
    ($($variant:ident($type:ty)),*) => {$(
        impl<'a> From<$type> for Term<'a> {
            fn from(it: $type) -> Self {
                Term::$variant(it)
            }
        }
    )*};
}

terms!(
    Value(Value<'a>),
    CastedValue(CastedValue<'a>),
    Block(Block<'a>),
    Loop(Loop<'a>),
    Access(Access<'a>),
    Expr(Expr<'a>),
    Comparison(Comparison<Expr<'a>>),
    Range(Range),
    Number(u128),
    Word(&'static str),
    ScevPredicate(ScevPredicate<'a>),
    ScevPredicates(ScevPredicates<'a>),
    Integer(Integer<'a>),
    Assumption(Assumption<'a>)
);

impl From<Sign> for Term<'_> {
    fn from(sign: Sign) -> Self {
        Term::Word(if sign == Sign::Signed { "a signed" } else { "an unsigned" })
    }
}

impl<'a> From<Scope<'a>> for Term<'a> {
    fn from(s: Scope<'a>) -> Self {
        let loops = [s.first, s.last].into_iter().dedup().map(Term::Loop).collect();
        Term::Tagged(vec![Term::Joined(" to ", loops), s.entry.block().into()])
    }
}

impl Term<'_> {
    /// The name of a variant of an enum.
    pub fn word(variant: impl Into<&'static str>) -> Self {
        Term::Word(variant.into())
    }
}

/// So that a premise may be one claim, an optional one or several.
impl<'a> IntoIterator for Claim<'a> {
    type Item = Self;
    type IntoIter = Once<Self>;

    fn into_iter(self) -> Once<Self> {
        once(self)
    }
}

/// Declares a function for each kind of claim. It takes columns as a rule has them, by value or by reference.
#[macro_export]
macro_rules! claims {
    ($(
        $(#[$doc:meta])*
        $standing:ident $relation:ident($($column:ident: $type:ty),*) => $sentence:literal $(, $term:expr)*;
    )*) => {$(
        $(#[$doc])*
        pub fn $relation<'a>($($column: impl std::borrow::Borrow<$type>),*) -> $crate::model::journal::Claim<'a> {
            $(let $column: $type = *$column.borrow();)*
            $crate::model::journal::Claim {
                standing: $crate::model::journal::Standing::$standing,
                relation: stringify!($relation),
                sentence: $sentence,
                terms: vec![$($term.into()),*],
            }
        }
    )*};
}

pub use claims;
