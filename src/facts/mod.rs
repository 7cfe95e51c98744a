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

    /// The last instruction of each block. In valid facts, every block has one.
    pub(crate) fn terminators(&self) -> Vec<Option<Value>> {
        let mut last = vec![None; self.block.len()];
        for &(value, block, position, _) in &self.instruction {
            last[block.index()] = last[block.index()].max(Some((position, value)));
        }
        last.into_iter().map(|it| it.map(|(_, value)| value)).collect()
    }
}
