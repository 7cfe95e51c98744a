//! The rules. Each folder is one stage: its `mod.rs` lists the relations that come in and the rule files.
//!
//! Above each rule stands the identity it uses, and when that holds. `program!` derives explanations from that text:
//! `docs/architecture.md` says how.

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

pub use ascent::Solved;
use loopfacts_core::{algebra, facts, flow, model, polyhedra, target};
use loopfacts_macros::rules;

/// The names that every rule may use.
mod prelude {
    pub use ascent::aggregators::{count, max, min};
    pub use ascent::lattice::ord_lattice::OrdLattice;
    pub use ascent::Dual;
    pub use loopfacts_macros::program;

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
    pub use crate::model::journal::{self, Explaining, Term, cited, citing, either, joined, word};
    pub use crate::model::{
        Access, Block, CastedValue, Edge, Function, Loop, ScevPredicate, ScevPredicates, Value, View,
    };
}

/// The named rules of each stage.
pub const STAGES: &[(&str, &[model::journal::Rule])] = &[
    ("structure", structure::Structure::RULES),
    ("ranges", ranges::Ranges::RULES),
    ("forms", forms::Forms::RULES),
    ("recurrences", recurrences::Recurrences::RULES),
    ("counts", counts::Counts::RULES),
    ("reasons", reasons::Reasons::RULES),
    ("predicated", predicated::Predicated::RULES),
    ("aliases", aliases::Aliases::RULES),
    ("regions", regions::Regions::RULES),
    ("dependences", dependences::Dependences::RULES),
];
