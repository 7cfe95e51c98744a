//! The arithmetic that rules call: canonical expressions, ranges, and what follows from inequalities.
//!
//! Nothing here looks at instructions. Every identity holds for all values of an expression's atoms.

mod arithmetic;
pub mod bits;
mod casts;
mod comparison;
mod expr;
mod inequalities;
mod interner;
mod knowledge;
mod operations;
mod range;
mod range_transfer;
mod recurrence;
mod rewrite;
mod shape;
mod watch;

pub use bits::Sign;
pub use comparison::Comparison;
pub use expr::{Atom, AtomKind, Atoms, Counter, Expr, Term, Time};
pub use interner::Algebra;
pub use knowledge::{AtomRanges, Bounded, Knowledge};
pub use range::Range;
pub use recurrence::Line;
pub use rewrite::Memo;
pub use shape::Shape;
pub use watch::Watch;
