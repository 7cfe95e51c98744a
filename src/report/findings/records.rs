//! Findings and rows for programs: as JSON Lines, and as CSV.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{OwnCell, OwnRelation, Results, Whereabouts, whereabouts};
use crate::object::{Object, object};
use crate::table::records;
use crate::{Label, SourceLocation, json_line, printable};

/// JSON's readers round a larger number.
const MAX_EXACT: u64 = 1 << 53;

fn id(function: &Label, label: &Label, at: Option<&SourceLocation>) -> Object {
    object! {
        function: &function.exact,
        name: &label.exact,
        text: &label.text,
        file: at.map(|it| &it.file),
        line: at.map(|it| it.line),
        column: at.map(|it| it.column),
    }
}

/// Each with its relation.
fn rows(results: &Results) -> impl Iterator<Item = (&OwnRelation, &Vec<OwnCell>)> {
    results.relations.iter().flat_map(|relation| relation.rows.iter().map(move |row| (relation, row)))
}

fn cell(cell: &OwnCell) -> Value {
    match cell {
        OwnCell::Id { function, label } => json!(id(function, label, label.location.as_ref())),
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
    let rows = rows(results).map(|(relation, row)| {
        let cells = row.iter().map(cell).collect_vec();
        object! { relation: &relation.name, input: input, rules: &relation.rules, row: cells }
    });
    let findings = results.findings.iter().map(|it| {
        object! {
            relation: "finding",
            input: input,
            rule: &it.rule,
            severity: it.severity,
            message: &it.message,
            place: id(&it.function, &it.subject, it.location()),
            stated: it.is_stated.then_some(true),
        }
    });
    rows.chain(findings).map(json_line).collect()
}

/// That of the CSV table of findings and rows.
pub fn results_header(cells: usize) -> String {
    let cells = (1..=cells).map(|number| format!(",cell{number}")).join("");
    format!("input,relation,function,file,line,column,severity,rule,message,stated{cells}\n")
}

pub fn csv(results: &Results, input_name: &str, cells: usize) -> String {
    let record = |relation: &str, (function, at): Whereabouts<'_>, finding: [&str; 4], row: &[OwnCell]| {
        let place = at.map(|it| [it.file.clone(), it.line.to_string(), it.column.to_string()]);
        let all = itertools::chain![
            [input_name, relation, function.map_or("", |it| &it.text)].map(printable),
            place.unwrap_or_default(),
            finding.map(printable),
            row.iter().map(|it| printable(it.text())).pad_using(cells, |_| String::new()),
        ];
        all.collect_vec()
    };
    let rows = rows(results).map(|(relation, row)| record(&relation.name, whereabouts(row), [""; 4], row));
    let findings = results.findings.iter().map(|it| {
        let finding = [it.severity.into(), &it.rule[..], &it.message, if it.is_stated { "true" } else { "" }];
        record("finding", (Some(&it.function), it.location()), finding, &[])
    });
    records(rows.chain(findings))
}
