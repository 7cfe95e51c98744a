//! Prints the JSON Lines report: one object for a function.

use serde_json::json;

use crate::Report;
use crate::object::Object;

/// Enough for all of a line but its record and its names, unless hooks state something.
const SPARE_BYTES: usize = 80;

pub fn print(report: &Report, input_name: &str) -> String {
    let mut stated = report.stated_record.clone();
    if let Some(stated) = &mut stated {
        stated.insert("statements".to_owned(), json!(report.statements));
    }
    let record = report.record.as_ref().expect("the report has the parts for its format");
    let mut line =
        Object::with_capacity(record.size() + report.function.len() + input_name.len() + SPARE_BYTES);
    line.put("function", &report.function).maybe("input", Some(input_name).filter(|name| !name.is_empty()));
    line.and(record).with("stated", stated).with("identity", &report.identity).line()
}
