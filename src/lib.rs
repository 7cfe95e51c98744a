//! What the loops and memory accesses of a program do, and why.
//!
//! [`Relations`] analyses a module of LLVM IR, and gives the relations that rule files see as typed rows:
//!
//! ```
//! use loopfacts::{Access, Loop, Relations};
//!
//! let relations = Relations::analyze("facts/matmul", &["access_constant_stride"])?;
//! let strides: Vec<(Access, Loop, i128)> = relations.rows("access_constant_stride")?;
//! let (access, within, bytes) = strides[0];
//! assert_eq!(
//!     relations.decode(&format!("{access} moves by {bytes} in {within}")),
//!     "load 8 B at a + 8*n*i + 8*k moves by 8 in loop #3 over k",
//! );
//! # Ok::<(), loopfacts::Error>(())
//! ```

// The code that Ascent generates finds its storage under `ascent::`, and so takes that of `engine`.
extern crate ascent as upstream;
extern crate self as ascent;

mod api;
mod engine;
mod files;
mod target;

use engine::{aggregators, internal, rel};
use upstream::{Lattice, ascent, ascent_source};

pub use api::{Error, Relations};
pub use exchange::ids::{Access, Block, Condition, Expr, Function, Id, Location, Loop, Value};
pub use exchange::wire::Row;
pub use report::SourceLocation;

// These modules serve the binary, the tests and the benchmarks. They may change in any release.
#[doc(hidden)]
pub mod algebra;
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod analyst;
#[doc(hidden)]
pub mod cases;
#[doc(hidden)]
pub mod compile;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod exchange;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod facts;
#[doc(hidden)]
pub mod flow;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod polyhedra;
#[doc(hidden)]
pub mod reduce;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
#[path = "../rules/mod.rs"]
pub mod rules;
#[doc(hidden)]
pub mod temporary;
