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
//!     "load 8 B of a[n*i + k] moves by 8 in loop #3 over k",
//! );
//! # Ok::<(), loopfacts::Error>(())
//! ```

// The code that Ascent generates finds its storage under this name. The example uses Ascent's own.
extern crate loopfacts_engine as ascent;

mod advice;
mod analyst;
mod api;
mod cases;
mod cli;
mod compile;
mod diff;
mod driver;
mod store;

use analyst::exchange;
use loopfacts_analysis as analysis;
use loopfacts_core::{algebra, facts, flow, model, polyhedra};
use loopfacts_input::{directory, files, ir, temporary};
use loopfacts_reduce as reduce;
use loopfacts_report::{self as report, explain};
use loopfacts_rules as rules;

pub use api::{Error, Relations};
pub use exchange::formula::Formula;
pub use exchange::ids::{Access, Block, Condition, Expr, Function, Id, Location, Loop, Value};
pub use exchange::wire::Row;
pub use report::SourceLocation;

/// What the binary, the tests and the benchmarks need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::analyst::RuleSet;
    pub use crate::analyst::catalog::{CATALOG, Relation};
    pub use crate::analyst::derived::DERIVED;
    pub use crate::analyst::reference::page as reference_page;
    pub use crate::cli::{Allocator, run};
    pub use crate::driver::{
        Diagnostic, Input, Linking, MAX_INPUT_BYTES, Observer, Program, Quiet, Source, Study, Subject,
        export, reduce, thread_pool,
    };
}
