//! Findings, and the rows of analysts' relations, in each format.

mod diagnostics;
mod kinds;
mod records;
mod sarif;
mod sources;
mod tables;

pub use kinds::BuiltIn;
pub use records::results_header;
pub use sarif::{FINGERPRINT, Fingerprints, Fix, PlacedFinding, Spot, sarif};
pub use sources::Sources;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::{Advice, Format, Label, SourceLocation};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Serialize,
    Deserialize,
    IntoStaticStr,
    EnumIter,
    EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub function: Label,
    /// What it is about.
    pub subject: Label,
    pub severity: Severity,
    pub rule: String,
    pub message: String,
    /// Whether hooks state something about its function.
    pub is_stated: bool,
    /// The blockers of its loop.
    pub related: Vec<Label>,
    pub advice: Option<Advice>,
    /// A run gives it that, once it knows the findings before it.
    pub fingerprint: String,
}

/// An analyst's relation, decoded.
pub struct OwnRelation {
    pub name: String,
    /// The rule file.
    pub rules: String,
    pub rows: Vec<Vec<OwnCell>>,
}

pub enum OwnCell {
    Id {
        function: Label,
        label: Label,
    },
    Text(String),
    /// A number, a truth, or anything else as it prints.
    Other(String),
}

/// All that the rules say of one input.
#[derive(Default)]
pub struct Results {
    pub findings: Vec<Finding>,
    pub relations: Vec<OwnRelation>,
}

impl Finding {
    pub fn new(function: Label, subject: Label, severity: Severity, rule: String, message: String) -> Self {
        let (is_stated, related, advice, fingerprint) = Default::default();
        Finding { function, subject, severity, rule, message, is_stated, related, advice, fingerprint }
    }

    /// That of the subject, or else of its function.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.subject.location.as_ref().or(self.function.location.as_ref())
    }
}

impl OwnCell {
    pub fn text(&self) -> &str {
        match self {
            OwnCell::Id { label, .. } => &label.text,
            OwnCell::Text(text) | OwnCell::Other(text) => text,
        }
    }
}

/// The function and the location of a row.
type Whereabouts<'r> = (Option<&'r Label>, Option<&'r SourceLocation>);

/// They are those of the first ids that have them, but a function's last.
pub fn whereabouts(row: &[OwnCell]) -> Whereabouts<'_> {
    let ids = || {
        row.iter().filter_map(|cell| {
            if let OwnCell::Id { function, label } = cell { Some((function, label)) } else { None }
        })
    };
    let mut finest_first = ids().filter(|(function, label)| function != label).chain(ids());
    (ids().next().map(|it| it.0), finest_first.find_map(|it| it.1.location.as_ref()))
}

impl Results {
    /// `cells` is the number of columns that CSV has for the cells of a row.
    pub fn render(&self, format: Format, input_name: &str, sources: &Sources, cells: usize) -> String {
        match format {
            Format::Text => {
                self.relations.iter().map(tables::text).join("") + &diagnostics::text(&self.findings, sources)
            }
            Format::Jsonl => records::jsonl(self, input_name),
            Format::Csv => records::csv(self, input_name, cells),
        }
    }
}
