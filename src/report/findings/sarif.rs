//! Findings as SARIF 2.1.0.

use std::collections::HashMap;
use std::hash::Hasher;
use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use regex::Regex;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use crate::{BuiltIn, Finding};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub const FINGERPRINT: &str = "loopfacts/v1";

pub struct Spot {
    /// From the current directory, if it lies under that.
    pub path: PathBuf,
    /// 0 if it is not known.
    pub line: u32,
    /// In UTF-16 code units, where a finding's own counts bytes.
    pub column: usize,
}

/// Text in place of that from one line and column up to another.
pub struct Fix {
    pub start: (usize, usize),
    pub end: (usize, usize),
    pub text: String,
}

pub struct PlacedFinding {
    pub finding: Finding,
    pub spot: Spot,
    /// One for each of the finding's related labels.
    pub related: Vec<Spot>,
    /// The parts of one edit, in the finding's file.
    pub fixes: Vec<Fix>,
}

/// `errors` are those of the inputs and functions that failed.
pub fn sarif(findings: &[&PlacedFinding], errors: &[String]) -> String {
    let own = findings.iter().map(|it| &it.finding.rule[..]).ordered();
    let ids = BuiltIn::iter().map(|kind| -> &str { kind.into() }).chain(own).unique().collect_vec();
    let result = |placed: &&PlacedFinding| {
        let finding = &placed.finding;
        let mut result = json!({
            "ruleId": finding.rule,
            "ruleIndex": ids.iter().position(|id| *id == finding.rule),
            "level": finding.severity,
            "message": { "text": literal(&finding.message) },
            "locations": [location(placed)],
            "partialFingerprints": { FINGERPRINT: finding.fingerprint },
        });
        if !placed.related.is_empty() {
            let related = placed.related.iter().zip(&finding.related).enumerate().map(|(id, (spot, label))| {
                json!({ "id": id, "physicalLocation": physical(spot), "message": { "text": literal(&label.text) } })
            });
            result["relatedLocations"] = related.collect();
        }
        if let Some(advice) = finding.advice.as_ref().filter(|_| !placed.fixes.is_empty()) {
            let replacement = |Fix { start, end, text }: &Fix| {
                let region = json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 });
                json!({ "deletedRegion": region, "insertedContent": { "text": text } })
            };
            let replacements = placed.fixes.iter().map(replacement).collect_vec();
            let change = json!({ "artifactLocation": physical(&placed.spot)["artifactLocation"], "replacements": replacements });
            result["fixes"] =
                json!([{ "description": { "text": literal(&advice.change) }, "artifactChanges": [change] }]);
        }
        result
    };
    let notices =
        errors.iter().map(|it| json!({ "level": "error", "message": { "text": literal(it) } })).collect_vec();
    let log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "loopfacts",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": ids.iter().map(|id| rule(id)).collect_vec(),
            } },
            "invocations": [{ "executionSuccessful": errors.is_empty(), "toolExecutionNotifications": notices }],
            "columnKind": "utf16CodeUnits",
            "results": [],
        }],
    });
    // A tree of all results would take many times the room of their text.
    let (frame, indent) = (format!("{log:#}\n"), "\n        ");
    let Some((start, end)) = frame.split_once("\"results\": [").filter(|_| !findings.is_empty()) else {
        return frame;
    };
    let results = findings.iter().map(|it| format!("\n{:#}", result(it)).replace('\n', indent));
    format!("{start}\"results\": [{}\n      {end}", results.format(","))
}

/// In a message, `[text](target)` would be a link, and `{0}` a placeholder.
fn literal(text: &str) -> String {
    text.replace("](", "\\](").replace('{', "{{").replace('}', "}}")
}

fn rule(id: &str) -> Value {
    match id.parse::<BuiltIn>() {
        Ok(kind) => json!({
            "id": id,
            "shortDescription": { "text": kind.description() },
            "defaultConfiguration": { "level": kind.severity() },
        }),
        Err(_) => json!({ "id": id }),
    }
}

fn physical(Spot { path, line, column }: &Spot) -> Value {
    let scheme = if path.is_absolute() { "file://" } else { "" };
    let uri = format!("{scheme}{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED));
    let mut physical = json!({ "artifactLocation": { "uri": uri } });
    if *line > 0 {
        physical["region"] = json!({ "startLine": line, "startColumn": column.max(&1) });
    }
    physical
}

fn location(PlacedFinding { finding, spot, .. }: &PlacedFinding) -> Value {
    let function = json!({ "kind": "function", "name": finding.function.text, "decoratedName": finding.function.exact.trim_start_matches('@') });
    json!({ "physicalLocation": physical(spot), "logicalLocations": [function] })
}

/// A fingerprint leaves out lines and the numbers of values and loops. Findings that are then alike are counted.
#[derive(Default)]
pub struct Fingerprints {
    seen: HashMap<u64, usize>,
}

static UNSTABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[%#][\w.]*").expect("a valid pattern"));

impl Fingerprints {
    pub fn next(&mut self, finding: &Finding) -> String {
        let file = finding.location().and_then(|it| it.file.rsplit('/').next()).unwrap_or_default();
        let parts =
            [&finding.rule, file, &finding.function.text, &UNSTABLE.replace_all(&finding.subject.text, "")];
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(parts.join("\0").as_bytes());
        let count = self.seen.entry(hasher.finish()).or_default();
        *count += 1;
        format!("{:016x}:{count}", hasher.finish())
    }
}
