//! Loop nests over the true integers: regions of static control, and dependences.

pub mod dependences;
pub mod regions;

use loopfacts_core::{algebra, facts, model, polyhedra};
use loopfacts_macros::rules;

mod prelude {
    pub use ascent::prelude::*;
    pub use loopfacts_core::prelude::*;
    pub use loopfacts_macros::program;
}
