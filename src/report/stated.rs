//! The report on a function that hooks state something about. What differs from the report without them is marked.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};
use similar::{ChangeTag, TextDiff};

use super::Format;
use super::text::style::{DOUBTFUL, paint};
use super::wording::printable;

/// A hook's statement, in words.
#[derive(Clone, Debug, Serialize)]
pub struct Stated {
    pub hook: String,
    /// The rule file and a line in it.
    pub rules: String,
    pub value: String,
    pub text: String,
}

/// One report out of the two, with and without the statements.
pub fn with_statements(format: Format, plain: &str, hooked: &str, statements: &[Stated]) -> String {
    match format {
        Format::Text => text(plain, hooked, statements),
        Format::Jsonl => jsonl(plain, hooked, statements),
        Format::Csv => csv(plain, hooked, statements),
    }
}

fn text(plain: &str, hooked: &str, statements: &[Stated]) -> String {
    if plain == hooked {
        return plain.to_owned();
    }
    let mark = paint(DOUBTFUL, "[stated]");
    let [before, now] = [plain, hooked].map(|text| text.trim_end().to_owned() + "\n");
    let difference = TextDiff::from_lines(&before, &now);
    let lines = difference.iter_all_changes().filter_map(|change| match change.tag() {
        ChangeTag::Equal => Some(change.value().trim_end().to_owned()),
        ChangeTag::Insert => Some(format!("{}  {mark}", change.value().trim_end())),
        ChangeTag::Delete => None,
    });
    let grounds =
        statements.iter().map(|it| format!("  {mark} {}, by {}", it.text, printable(&it.rules))).unique();
    lines.chain(grounds).join("\n") + "\n\n"
}

/// The usual keys stay unconditional. `stated` has the statements, and each entry that they change.
fn jsonl(plain: &str, hooked: &str, statements: &[Stated]) -> String {
    let parse = |text| serde_json::from_str::<Map<String, Value>>(text).expect("our own object");
    let before = parse(plain);
    let mut stated = Map::from_iter([("statements".to_owned(), serde_json::json!(statements))]);
    for (key, mut now) in parse(hooked).into_iter().filter(|(key, now)| before.get(key) != Some(now)) {
        if let (Some(entries), Some(Value::Array(earlier))) = (now.as_array_mut(), before.get(&key)) {
            let earlier: rustc_hash::FxHashSet<_> = earlier.iter().collect();
            entries.retain(|entry| !earlier.contains(entry));
        }
        stated.insert(key, now);
    }
    let open = plain.trim_end().strip_suffix('}').expect("an object");
    format!("{open},\"stated\":{}}}\n", Value::Object(stated))
}

/// Each row gets one more cell.
fn csv(plain: &str, hooked: &str, statements: &[Stated]) -> String {
    let grounds = super::table::records([[statements.iter().map(|it| &it.text).unique().join("; ")]]);
    let row = |(before, now): (&str, &str)| format!("{now},{}", if before == now { "\n" } else { &grounds });
    plain.lines().zip(hooked.lines()).map(row).collect()
}
