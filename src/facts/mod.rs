//! The base facts: all that the analyses may know about a function.

mod cell;
mod columns;
pub mod directory;
mod relation;
mod schema;
mod validate;

pub use cell::{Datum, Domain, IdKind};
pub use columns::*;
pub use schema::*;
pub use validate::Violation;

impl FunctionFacts {
    /// The function's name, with its `@`.
    pub fn function_name(&self) -> &str {
        self.function.first().map_or("", |(name,)| self.symbols.resolve(name))
    }
}
