//! The rules. Each folder is one stage: its `mod.rs` lists the relations that come in and the rule files.
//!
//! Above each rule stands the identity it uses, and when that holds. A last condition `fired!(…)` is always
//! true: it names the rule and its premises for explanations, in the words of the folder's `say.rs`.

// The code that Ascent generates clones, borrows and casts uniformly, whatever the column's type.
#![allow(clippy::clone_on_copy, clippy::type_complexity, clippy::unused_unit, clippy::collapsible_if)]

mod aggregators;
pub mod aliases;
pub mod counts;
pub mod decompositions;
pub mod dependences;
pub mod forms;
pub mod predicated;
pub mod ranges;
pub mod reasons;
pub mod recurrences;
pub mod reduction;
pub mod regions;
pub mod structure;

pub use ascent::{Program, Solved};
use loopfacts_core::{algebra, facts, flow, model, polyhedra, target};

/// The names that every rule may use.
mod prelude {
    pub use ascent::aggregators::{count, max, min};
    pub use ascent::lattice::ord_lattice::OrdLattice;
    pub use ascent::{Dual, ascent};

    pub use itertools::Itertools;

    pub use super::aggregators::{all, only};
    pub use crate::algebra::Sign::{Signed, Unsigned};
    pub use crate::algebra::{Atom, AtomKind, Comparison, Expr, Line, Range, Sign, bits};
    pub use crate::facts::BinaryOp::{self, *};
    pub use crate::facts::Flag::{self, *};
    pub use crate::facts::Predicate::{self, Ne, Slt, Ule, Ult};
    pub use crate::facts::UnaryOp::{self, Inttoptr, Ptrtoint, Sext, Trunc, Zext};
    pub use crate::facts::{AccessKind, Attribute, Effect, Memory, Property};
    pub use crate::model::View::{Wide, Wrapped};
    pub use crate::model::journal::{Claim, Term, say};
    pub use crate::model::journal::{claims, fired};
    pub use crate::model::{
        Access, Block, CastedValue, Edge, Loop, ScevPredicate, ScevPredicates, Value, View,
    };
}

macro_rules! programs {
    ($($program:ty),*) => {$(
        impl Program for $program {
            fn derive(&mut self) {
                self.run();
            }
        }
    )*};
}

programs!(
    aliases::Aliases<'_>,
    counts::Counts<'_>,
    decompositions::Decompositions<'_>,
    dependences::Dependences<'_>,
    forms::Forms<'_>,
    predicated::Predicated<'_>,
    ranges::Ranges<'_>,
    reasons::Reasons<'_>,
    recurrences::Recurrences<'_>,
    reduction::Formulae<'_, '_>,
    reduction::Uses<'_, '_>,
    regions::Regions<'_>,
    structure::Structure<'_>
);
