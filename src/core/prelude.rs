//! The names that every rule may use.

pub use itertools::Itertools;

pub use crate::algebra::Sign::{Signed, Unsigned};
pub use crate::algebra::{Atom, AtomKind, Comparison, Expr, Line, Range, Sign, bits};
pub use crate::facts::BinaryOp::{self, *};
pub use crate::facts::Flag::{self, *};
pub use crate::facts::Predicate::{self, Ne, Slt, Ule, Ult};
pub use crate::facts::UnaryOp::{self, Inttoptr, Ptrtoint, Sext, Trunc, Zext};
pub use crate::facts::{AccessKind, Attribute, Effect, Memory, Property};
pub use crate::model::View::{Wide, Wrapped};
pub use crate::model::journal::{self, Explaining, Term, cited, citing, either, joined, word};
pub use crate::model::{
    Access, Block, CastedValue, Edge, Function, Hashed, Loop, ScevPredicate, ScevPredicates, Value, View,
};
pub use crate::sorting::{Ordered, all};
pub use crate::summary::Behaviour;
