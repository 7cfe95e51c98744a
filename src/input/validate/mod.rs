//! What the analyses take for granted about facts, checked for facts that come from outside.
//!
//! The checks run in order, and each relies on those before it.

mod control;
mod cycles;
mod definitions;
mod ids;
mod types;
mod uses;

use crate::facts::FunctionFacts;

/// A row that breaks a rule of the schema.
#[derive(Debug, thiserror::Error)]
#[error("{relation}: {cause}")]
pub struct Violation {
    pub relation: &'static str,
    /// The row's index in its normalized relation.
    pub row: usize,
    pub cause: String,
}

/// Checks normalized facts that have their `function` row.
pub fn validate(facts: &FunctionFacts) -> Result<(), Violation> {
    ids::check(facts)?;
    let origins = definitions::check(facts)?;
    types::check(facts)?;
    control::check(facts, &origins)?;
    uses::check(facts, &origins)?;
    cycles::check(facts)
}

/// Runs a test on each row of a relation, and returns from the caller at the first that fails.
macro_rules! check_rows {
    ($facts:ident.$relation:ident, |$row:pat_param| $test:expr) => {
        super::first_violation(stringify!($relation), &$facts.$relation, |$row| $test)?
    };
}

/// Fails a row's test, with a formatted cause, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        if $condition { Ok(()) } else { Err(format!($($cause)+)) }
    };
}

use {check_rows, require};

fn first_violation<Row: Copy>(
    relation: &'static str,
    rows: &[Row],
    mut test: impl FnMut(Row) -> Result<(), String>,
) -> Result<(), Violation> {
    for (row, &cells) in rows.iter().enumerate() {
        if let Err(cause) = test(cells) {
            return Err(Violation { relation, row, cause });
        }
    }
    Ok(())
}
