//! What the loops and memory accesses of a program do, and why.

pub mod algebra;
pub mod analysis;
pub mod cases;
pub mod driver;
pub mod explain;
pub mod facts;
pub mod flow;
pub mod ir;
pub mod model;
pub mod reduce;
pub mod report;
#[path = "../rules/mod.rs"]
pub mod rules;
