//! Scalar evolution, with the ranges and the trip counts that it needs and gives, and the affinity of accesses.

pub mod counts;
pub mod decompositions;
pub mod forms;
pub mod predicated;
pub mod ranges;
pub mod reasons;
pub mod recurrences;
pub mod structure;

use loopfacts_core::{algebra, facts, flow, model};
use loopfacts_macros::rules;

mod prelude {
    pub use ascent::prelude::*;
    pub use loopfacts_core::prelude::*;
    pub use loopfacts_macros::program;
}
