//! Decodes an analysis into reports. `docs/reports.md` describes them.
//!
//! `content` builds a [`Report`] out of an analysis. `text`, `jsonl`, `table`, `html` and `findings` print it.

mod advice;
mod content;
mod demangle;
pub mod explain;
mod findings;
mod html;
mod isl;
mod jsonl;
mod notation;
mod object;
mod query;
pub mod reduction;
mod table;
mod text;
pub mod wording;

pub use advice::{Advice, Edit, Item, RankedLoop, Ranking};
pub use content::costs::{CallSite, Costs, Remark, Wishes};
pub use content::outline::overlaps::list as overlap_phrase;
pub use content::{Detail, Grade, Parts, Report, Sheet, Stated};
pub use demangle::{demangle, without_parameters};
pub use findings::{
    BuiltIn, FINGERPRINT, Finding, Fingerprints, Fix, OwnCell, OwnRelation, PlacedFinding, Results, Severity,
    Sources, Spot, results_header, sarif, whereabouts,
};
pub use html::Page;
pub use isl::isl_listing;
pub use notation::Notation;
pub use query::{alias_query, cast_of};
pub use table::CSV_HEADER;
pub use text::{Summary, ToldLoops, essence, input_heading};
pub use wording::{Label, SourceLocation, Wording, printable};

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

impl Format {
    /// Prints a report that has the parts for this format. `input_name` is empty for a lone input.
    pub fn print(self, report: &Report, input_name: &str) -> String {
        match self {
            Format::Text => text::print(report, None),
            Format::Jsonl => jsonl::print(report, input_name),
            Format::Csv => table::print(report, input_name),
        }
    }
}

/// Builds the full report of one function, and prints it.
pub fn render(analysis: &Analysis<'_>, format: Format, input_name: &str) -> String {
    format.print(&Report::of(analysis, Parts { detail: Detail::Full, ..Parts::of(Some(format)) }), input_name)
}

fn json_line(entry: impl serde::Serialize) -> String {
    serde_json::to_string(&entry).expect("all keys are strings") + "\n"
}
