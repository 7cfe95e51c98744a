//! The ways in which base facts come in and go out: as LLVM IR, and as fact directories.

pub mod directory;
pub mod files;
pub mod ir;
pub mod temporary;
mod validate;

use loopfacts_core::{algebra, facts, flow, model, sorting};
pub use validate::{Violation, validate};
