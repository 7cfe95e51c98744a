//! The base facts: all that the analyses may know about a function.

mod added;
mod cell;
mod columns;
mod editor;
mod packed;
mod relation;
mod schema;
mod symbols;

pub use added::{Added, CallTouch};
pub use cell::{Datum, Domain, IdKind, parse_number};
pub use columns::*;
pub use editor::{Editor, Type};
pub use packed::Packed;
pub use relation::{BadCell, Relation};
pub use schema::*;
pub use symbols::{Symbol, Symbols};

impl FunctionFacts {
    /// The function's name, with its `@`.
    pub fn function_name(&self) -> &str {
        self.function.first().map_or("", |(name,)| self.symbols.resolve(name))
    }

    /// The last instruction of each block. In valid facts, every block has one.
    pub fn terminators(&self) -> Vec<Option<Value>> {
        let (mut last, mut positions) = (vec![None; self.block.len()], vec![0; self.block.len()]);
        for &(value, block, position, _) in &self.instruction {
            if position >= positions[block.index()] && !self.added.includes(value) {
                (last[block.index()], positions[block.index()]) = (Some(value), position);
            }
        }
        last
    }
}

/// The text of a designator with the name of its base put in. C++ leaves out `this`.
pub fn spelled(text: &str, base: &str) -> String {
    match text.strip_prefix("{}") {
        Some(rest) if base == "this" && rest.starts_with("->") => rest[2..].to_owned(),
        Some(rest) if base.starts_with('*') && !rest.is_empty() => format!("({base}){rest}"),
        _ => text.replacen("{}", base, 1),
    }
}
