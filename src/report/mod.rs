//! Decodes an analysis into reports.

mod jsonl;
mod notation;

pub use notation::Notation;

use crate::analysis::{self, Analysis};
use crate::facts::FunctionFacts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Jsonl,
    Csv,
}

/// One function's part of a report. `input_name` is empty for a lone input.
pub fn render(analysis: &Analysis<'_>, _format: Format, input_name: &str) -> String {
    jsonl::render(analysis, input_name)
}

pub const CSV_HEADER: &str = "";
#[derive(Default, Debug)]
pub struct Summary;
impl Summary {
    pub fn of(_: &Analysis<'_>) -> Self {
        Summary
    }
}
impl std::ops::AddAssign for Summary {
    fn add_assign(&mut self, _: Self) {}
}
impl std::fmt::Display for Summary {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}
pub fn demangle(name: &str) -> String {
    name.to_owned()
}
pub struct DerivedRelation {
    pub name: &'static str,
    pub doc: &'static str,
    pub columns: &'static [(&'static str, &'static str)],
}
pub const DERIVED: &[DerivedRelation] = &[];
pub fn derived_rows(_: &Analysis<'_>) -> Vec<Vec<Vec<String>>> {
    Vec::new()
}
pub fn alias_query(
    _: &FunctionFacts,
    _: analysis::Options,
    _: &str,
    _: &str,
    _: Format,
) -> Result<String, String> {
    Err("unfinished".into())
}
