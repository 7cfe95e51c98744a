//! Findings and rows for programs: as JSON Lines, and as CSV.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::{OwnCell, Results, Severity, whereabouts};
use crate::table::records;
use crate::{Label, SourceLocation, json_line, printable};

/// JSON's readers round a larger number.
const MAX_EXACT: u64 = 1 << 53;

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct FindingEntry<'f> {
    relation: &'static str,
    input: Option<&'f str>,
    rule: &'f str,
    severity: Severity,
    message: &'f str,
    place: IdEntry<'f>,
    stated: Option<bool>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct RowEntry<'f> {
    relation: &'f str,
    input: Option<&'f str>,
    rules: &'f str,
    row: Vec<Value>,
}

#[derive(Serialize)]
struct IdEntry<'f> {
    function: &'f str,
    name: &'f str,
    text: &'f str,
    #[serde(flatten)]
    location: Option<&'f SourceLocation>,
}

fn id<'f>(function: &'f Label, label: &'f Label) -> IdEntry<'f> {
    IdEntry {
        function: &function.exact,
        name: &label.exact,
        text: &label.text,
        location: label.location.as_ref(),
    }
}

fn cell(cell: &OwnCell) -> Value {
    match cell {
        OwnCell::Id { function, label } => json!(id(function, label)),
        OwnCell::Other(text) => match (text.parse::<i64>(), text.parse::<bool>()) {
            (Ok(number), _) if number.unsigned_abs() <= MAX_EXACT => json!(number),
            (_, Ok(truth)) => json!(truth),
            _ => json!(text),
        },
        OwnCell::Text(text) => json!(text),
    }
}

pub fn jsonl(results: &Results, input_name: &str) -> String {
    let input = Some(input_name).filter(|it| !it.is_empty());
    let rows = results.relations.iter().flat_map(|relation| {
        let entry = move |row: &Vec<OwnCell>| RowEntry {
            relation: &relation.name,
            input,
            rules: &relation.rules,
            row: row.iter().map(cell).collect(),
        };
        relation.rows.iter().map(entry).map(json_line)
    });
    let findings = results.findings.iter().map(|it| FindingEntry {
        relation: "finding",
        input,
        rule: &it.rule,
        severity: it.severity,
        message: &it.message,
        place: IdEntry { location: it.location(), ..id(&it.function, &it.subject) },
        stated: it.is_stated.then_some(true),
    });
    rows.chain(findings.map(json_line)).collect()
}

/// That of the CSV table of findings and rows.
pub fn results_header(cells: usize) -> String {
    let cells = (1..=cells).map(|number| format!(",cell{number}")).join("");
    format!("input,relation,function,file,line,column,severity,rule,message,stated{cells}\n")
}

pub fn csv(results: &Results, input_name: &str, cells: usize) -> String {
    let record = |relation: &str,
                  function: Option<&Label>,
                  at: Option<&SourceLocation>,
                  finding: [&str; 4],
                  row: &[OwnCell]| {
        let place = [
            at.map(|it| it.file.clone()),
            at.map(|it| it.line.to_string()),
            at.map(|it| it.column.to_string()),
        ];
        let all = itertools::chain![
            [input_name, relation, function.map_or("", |it| &it.text)].map(printable),
            place.map(Option::unwrap_or_default),
            finding.map(printable),
            row.iter().map(|it| printable(it.text())).pad_using(cells, |_| String::new()),
        ];
        all.collect_vec()
    };
    let rows =
        results.relations.iter().flat_map(|relation| relation.rows.iter().map(move |row| (relation, row)));
    let rows = rows.map(|(relation, row)| {
        let (function, location) = whereabouts(row);
        record(&relation.name, function, location, [""; 4], row)
    });
    let findings = results.findings.iter().map(|it| {
        let stated = if it.is_stated { "true" } else { "" };
        record(
            "finding",
            Some(&it.function),
            it.location(),
            [it.severity.into(), &it.rule, &it.message, stated],
            &[],
        )
    });
    records(rows.chain(findings))
}
