//! What loads give, what calls do, and what callers pass. All of it is derived before scalar evolution, and added to
//! the facts.

pub mod callers;
pub mod extents;
pub mod globals;
pub mod memory;
pub mod summaries;

use loopfacts_core::{algebra, model, polyhedra, summary};
use loopfacts_macros::rules;

mod prelude {
    pub use ascent::prelude::*;
    pub use loopfacts_core::prelude::*;
    pub use loopfacts_macros::program;
}
