//! Decodes an analysis into reports. `docs/reports.md` describes them.

mod demangle;
mod derived;
mod jsonl;
mod notation;
mod query;
mod table;
mod text;
mod wording;

pub use demangle::demangle;
pub use derived::{DERIVED, DerivedRelation, derived_rows};
pub use notation::Notation;
pub use query::alias_query;
pub use table::CSV_HEADER;
pub use text::Summary;

use crate::analysis::Analysis;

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
