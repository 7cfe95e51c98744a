//! The model of one function's report. It owns its data, so it outlives the analysis and can be stored.

pub mod costs;
mod grade;
mod line;
pub mod outline;
mod record;
mod rows;
pub mod sheet;
mod stated;
pub mod tallies;

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

pub use grade::Grade;
pub use line::{Line, Role};
pub use outline::Detail;
pub use sheet::Sheet;
pub use stated::Stated;

use crate::analysis::Analysis;
use crate::object::Object;
use crate::{Finding, Format, Wording};

/// One of the program's own, unless it was read back from a file.
type Word = std::borrow::Cow<'static, str>;

/// A part that was not asked for is empty. What is stored of it leaves out the parts that are printed at once, and hooks.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    /// As in the IR.
    pub function: String,
    /// It is the same in the copies of a function that several units have.
    pub identity: Option<String>,
    /// The exact answers, in the IR's names. They never rest on hooks.
    #[serde(skip)]
    pub(crate) record: Option<Object>,
    /// The loops and their accesses, in a person's words.
    pub(crate) outline: Option<outline::Outline>,
    /// One for each access.
    #[serde(skip)]
    pub(crate) rows: Vec<rows::Row>,
    pub(crate) tallies: Vec<tallies::Tally>,
    /// Absent from a function without loops.
    pub sheet: Option<Box<Sheet>>,
    pub findings: Vec<Finding>,
    /// What hooks state about the function.
    #[serde(skip)]
    pub statements: Vec<Stated>,
    /// The entries of the record that the statements change, under the record's keys.
    #[serde(skip)]
    pub(crate) stated_record: Option<serde_json::Map<String, serde_json::Value>>,
}

/// Which parts of a report to build. Words cost far more than the record, so a run asks only for what it prints.
#[derive(Clone, Copy, Default)]
pub struct Parts<'p> {
    pub record: bool,
    /// With these, the record has the work of each loop.
    pub costs: Option<&'p costs::Costs>,
    pub outline: bool,
    pub detail: Detail,
    pub rows: bool,
    pub tallies: bool,
    pub sheet: bool,
    /// In the sheet.
    pub derivations: bool,
    /// Whether the run has hooks, which may or may not speak of this function.
    pub has_hooks: bool,
    /// The function's text, which a sheet lists in place of missing source.
    pub ir: Option<&'p str>,
}

impl Parts<'_> {
    /// Those that the format prints.
    pub fn of(format: Option<Format>) -> Self {
        let [record, outline, rows] = [Format::Jsonl, Format::Text, Format::Csv].map(|it| format == Some(it));
        Parts { record, outline, rows, ..Parts::default() }
    }
}

impl Report {
    pub fn of(analysis: &Analysis<'_>, parts: Parts<'_>) -> Self {
        let wording = LazyCell::new(|| Wording::new(analysis));
        let function = analysis.function.facts.function_name().to_owned();
        let mut report = Report { function, ..Report::default() };
        let has_sheet = parts.sheet && !analysis.loops.is_empty();
        if parts.record {
            report.record = Some(record::of(analysis, parts.costs));
        }
        if analysis.loops.is_empty() && !analysis.function.has_stray_cycle() {
            report.outline = parts.outline.then(|| outline::Outline::without_loops(analysis));
        } else if parts.outline || has_sheet {
            let outline =
                outline::Outline::of(analysis, &wording, if has_sheet { Detail::Full } else { parts.detail });
            report.sheet = has_sheet.then(|| Box::new(Sheet::of(analysis, &wording, &outline, parts)));
            report.outline = parts.outline.then_some(outline);
        }
        if parts.rows {
            report.rows = rows::of(analysis, &wording, parts.has_hooks);
        }
        if parts.tallies {
            report.tallies = tallies::of(analysis);
        }
        report
    }

    /// Frees the large parts, once they are printed.
    pub fn forget_description(&mut self) {
        (self.record, self.outline, self.rows) = (None, None, Vec::new());
    }
}
