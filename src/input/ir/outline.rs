//! What a source file says of its loops that its IR does not.

use serde::{Deserialize, Serialize};

/// The positions are lines and columns, from 1. A column of 0 stands for the whole line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Without its directories.
    pub file: String,
    pub loops: Vec<LoopStatement>,
    /// The names that are assigned to, by the look of the text.
    pub assignments: Vec<(u32, u32, String)>,
    /// The lines of Fortran's declarations. A variable with an implicit type has none, and is the whole procedure's.
    pub declarations: Vec<u32>,
    pub constructs: Vec<Construct>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoopStatement {
    pub line: u32,
    pub column: u32,
    pub last_line: u32,
    /// If it has OpenMP's canonical form: its counter, which is empty in a loop over a range.
    pub counter: Option<String>,
}

/// An OpenMP directive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Construct {
    pub line: u32,
    /// The first and the last that it governs.
    pub lines: (u32, u32),
    pub name: String,
    /// One for each argument. A clause with none has an empty one.
    pub clauses: Vec<(String, String)>,
}
