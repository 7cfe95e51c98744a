//! Findings as SARIF 2.1.0.

use std::collections::HashMap;
use std::hash::Hasher;
use std::path::PathBuf;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use regex::Regex;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use crate::{BuiltIn, Finding};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct PlacedFinding {
    pub finding: Finding,
    /// From the current directory, if it lies under that.
    pub path: PathBuf,
    /// In UTF-16 code units, where the finding's own counts bytes.
    pub column: usize,
}

/// `errors` are those of the inputs and functions that failed.
pub fn sarif(findings: &[PlacedFinding], errors: &[String]) -> String {
    let own = findings.iter().map(|it| &it.finding.rule[..]).ordered();
    let ids = BuiltIn::iter().map(|kind| -> &str { kind.into() }).chain(own).unique().collect_vec();
    let mut fingerprints = Fingerprints::new();
    let result = |placed: &PlacedFinding| {
        let finding = &placed.finding;
        json!({
            "ruleId": finding.rule,
            "ruleIndex": ids.iter().position(|id| *id == finding.rule),
            "level": finding.severity,
            "message": { "text": literal(&finding.message) },
            "locations": [location(placed)],
            "partialFingerprints": { "loopfacts/v1": fingerprints.next(finding) },
        })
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
            "results": findings.iter().map(result).collect_vec(),
        }],
    });
    format!("{log:#}\n")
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

fn location(PlacedFinding { finding, path, column }: &PlacedFinding) -> Value {
    let scheme = if path.is_absolute() { "file://" } else { "" };
    let uri = format!("{scheme}{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED));
    let mut physical = json!({ "artifactLocation": { "uri": uri } });
    if let Some(at) = finding.location().filter(|it| it.line > 0) {
        physical["region"] = json!({ "startLine": at.line, "startColumn": column.max(&1) });
    }
    let function = json!({ "kind": "function", "name": finding.function.text, "decoratedName": finding.function.exact.trim_start_matches('@') });
    json!({ "physicalLocation": physical, "logicalLocations": [function] })
}

/// A fingerprint leaves out lines and the numbers of values and loops. Findings that are then alike are counted.
struct Fingerprints {
    unstable: Regex,
    seen: HashMap<u64, usize>,
}

impl Fingerprints {
    fn new() -> Self {
        Self { unstable: Regex::new(r"[%#][\w.]*").expect("a valid pattern"), seen: HashMap::new() }
    }

    fn next(&mut self, finding: &Finding) -> String {
        let file = finding.location().and_then(|it| it.file.rsplit('/').next()).unwrap_or_default();
        let parts = [
            &finding.rule,
            file,
            &finding.function.text,
            &self.unstable.replace_all(&finding.subject.text, ""),
        ];
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(parts.join("\0").as_bytes());
        let count = self.seen.entry(hasher.finish()).or_default();
        *count += 1;
        format!("{:016x}:{count}", hasher.finish())
    }
}
