//! What the rules talk about: a function's base facts, its control flow, the algebra of its expressions, and handles
//! on its values, blocks and loops.

pub mod algebra;
pub mod facts;
pub mod flow;
pub mod model;
pub mod parallel;
pub mod polyhedra;
pub mod prelude;
pub mod sorting;
pub mod summary;
pub mod target;
