//! What the loops and memory accesses of a program do, and why.

pub mod driver;
pub mod facts;
pub mod flow;
pub mod ir;
