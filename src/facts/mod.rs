//! The base facts: all that the analyses may know about a function.

mod columns;
mod schema;

pub use columns::*;
pub use schema::*;
