//! A tuple of a relation, in words.

use itertools::Itertools;

use crate::algebra::{Comparison, Expr, Range, Sign};
use crate::model::{Access, Assumption, Assumptions, Block, CastedValue, Loop, ScevPredicates, Scope, Value};
use crate::polyhedra::{Condition, Integer};

#[derive(Clone)]
pub struct Sentence<'a> {
    /// Each `{}` stands for the next term.
    pub text: &'static str,
    pub terms: Vec<Term<'a>>,
}

#[derive(Clone)]
pub enum Term<'a> {
    Value(Value<'a>),
    /// A term, and the instructions that are premises of its sentence.
    Citing(Box<Term<'a>>, Vec<Value<'a>>),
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
    /// One of the grounds of added facts, by its number.
    Ground(usize),
    Integer(Integer<'a>),
    /// As it reads in a block.
    Condition(Condition<'a>, Block<'a>),
    Assumption(Assumption<'a>),
    /// Says only whether anything is assumed. Each assumption is a premise where it first appears.
    Assumed(Vec<Assumption<'a>>),
    /// The same without words, for assumptions that may be proved in the block.
    Needed(Assumptions<'a>, Block<'a>),
    Joined(&'static str, Vec<Term<'a>>),
}

macro_rules! terms {
    ($($type:ty => $convert:expr,)*) => {$(
        impl<'a> From<$type> for Term<'a> {
            fn from(it: $type) -> Self {
                $convert(it)
            }
        }
    )*};
}

terms! {
    Value<'a> => Term::Value,
    CastedValue<'a> => Term::CastedValue,
    Block<'a> => Term::Block,
    Loop<'a> => Term::Loop,
    Access<'a> => Term::Access,
    Expr<'a> => Term::Expr,
    Comparison<Expr<'a>> => Term::Comparison,
    Range => Term::Range,
    u128 => Term::Number,
    u64 => |it: u64| Term::Number(it.into()),
    &'static str => Term::Word,
    Integer<'a> => Term::Integer,
    Assumption<'a> => Term::Assumption,
    ScevPredicates<'a> => |it: ScevPredicates<'a>| Term::Assumed(it.all().iter().copied().map(Assumption::Scev).collect()),
    Assumptions<'a> => |it: Assumptions<'a>| Term::Assumed(it.all().collect()),
    Sign => |it: Sign| Term::Word(if it == Sign::Signed { "a signed" } else { "an unsigned" }),
    Scope<'a> => |it: Scope<'a>| joined(" to ", [it.first, it.last].into_iter().dedup()),
}

/// The name of a variant of an enum.
pub fn word<'a>(variant: impl Into<&'static str>) -> Term<'a> {
    Term::Word(variant.into())
}

pub fn citing<'a>(shown: impl Into<Term<'a>>, instructions: &[Value<'a>]) -> Term<'a> {
    Term::Citing(Box::new(shown.into()), instructions.to_vec())
}

pub fn cited(value: Value<'_>) -> Term<'_> {
    citing(value, &[value])
}

pub fn either<'a>(is_first: bool, first: &'static str, second: &'static str) -> Term<'a> {
    Term::Word(if is_first { first } else { second })
}

pub fn joined<'a>(separator: &'static str, parts: impl IntoIterator<Item: Into<Term<'a>>>) -> Term<'a> {
    Term::Joined(separator, parts.into_iter().map(Into::into).collect())
}
