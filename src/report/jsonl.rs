//! Prints the JSON Lines report: one object for a function.

use std::cell::RefCell;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Report;
use crate::content::record::Record;

thread_local! {
    /// Kept from one function to the next, so that each line is allocated once, at its size.
    static LINE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Object<'r> {
    function: &'r str,
    input: Option<&'r str>,
    #[serde(flatten)]
    record: Option<&'r Record>,
    stated: Option<Map<String, Value>>,
    identity: Option<&'r str>,
}

pub fn print(report: &Report, input_name: &str) -> String {
    let mut stated = report.stated_record.clone();
    if let Some(stated) = &mut stated {
        stated.insert("statements".to_owned(), json!(report.statements));
    }
    let input = Some(input_name).filter(|name| !name.is_empty());
    let object = Object {
        function: &report.function,
        input,
        record: report.record.as_deref(),
        stated,
        identity: report.identity.as_deref(),
    };
    LINE.with_borrow_mut(|line| {
        line.clear();
        serde_json::to_writer(&mut *line, &object).expect("all keys are strings");
        line.push(b'\n');
        String::from_utf8(line.clone()).expect("JSON is UTF-8")
    })
}
