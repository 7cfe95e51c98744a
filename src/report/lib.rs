//! Decodes an analysis into reports. `docs/reports.md` describes them.

mod demangle;
mod derived;
pub mod exchange;
pub mod explain;
mod findings;
mod html;
mod isl;
mod jsonl;
mod legend;
mod notation;
mod query;
pub mod reduction;
mod stated;
mod table;
pub mod text;
pub mod wording;

pub use demangle::{demangle, without_parameters};
pub use derived::{Column, DERIVED, Derived, DerivedRelation, derived_rows};
pub use findings::{
    BuiltIn, Finding, OwnCell, OwnRelation, PlacedFinding, Results, Severity, Sources, built_in_findings,
    sarif, whereabouts,
};
pub use html::{Page, Sheet};
pub use isl::isl_listing;
pub use legend::{Label, Legend, SourceLocation, decoded, is_in_loop};
pub use notation::Notation;
pub use query::alias_query;
pub use stated::{Stated, with_statements};
pub use table::CSV_HEADER;
pub use text::{Summary, ToldLoops, essence};
pub use wording::{Wording, printable};

use loopfacts_analysis::{self as analysis, Analysis};
use loopfacts_core::{algebra, facts, model, polyhedra};
use loopfacts_reduce as reduce;
use loopfacts_rules as rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Jsonl,
    Csv,
}

/// One function's part of a report. `input_name` is empty for a lone input.
pub fn render(analysis: &Analysis<'_>, format: Format, input_name: &str) -> String {
    match format {
        Format::Text => text::render(analysis),
        Format::Jsonl => jsonl::render(analysis, input_name),
        Format::Csv => table::render(analysis, input_name),
    }
}

pub fn json_line(entry: impl serde::Serialize) -> String {
    serde_json::to_string(&entry).expect("all keys are strings") + "\n"
}
