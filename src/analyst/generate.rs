//! The Rust sources of a rule file's program.
//!
//! The analyst's text keeps its lines and offsets in them, so that errors and panics can point back at it.

use itertools::Itertools;
use loopfacts_core::sorting::sorted_by_key;

use super::catalog::{variant, word_types};
use super::plan::{Plan, Stage};
use super::source::{Source, Span};

/// What the variable of the loop that counts a rule's matches starts with. Its index follows.
pub const COUNTER_PREFIX: &str = "__rule";

/// The package has loopfacts' own name and version, so that cargo keeps the versions of its lock file.
const MANIFEST: &str = concat!(
    "[package]\nname = \"loopfacts\"\nversion = \"",
    env!("CARGO_PKG_VERSION"),
    r#""
edition = "2024"

[[bin]]
name = "rules"
path = "src/main.rs"

[dependencies]
ascent = { version = "0.8.1", default-features = false, features = ["segment-codegen"] }

[profile.dev]
opt-level = 1
debug = false
debug-assertions = false
overflow-checks = true
strip = true
panic = "abort"
lto = "off"

[workspace]
"#
);

const LIBRARY: &str = "#![allow(warnings)]
mod formula;
mod ids;
mod own_aggregators;
pub mod memory;
pub mod runtime;
pub mod wire;

// Ascent's code finds this crate under its own name, and so tells which rule is running.
pub use ascent::*;
pub mod internal {
    pub use ascent::internal::*;
    pub use crate::runtime::comment;
}

pub mod prelude {
    pub use ascent::aggregators::{count, max, mean, min, percentile, sum};
    pub use ascent::lattice::{bounded_set::BoundedSet, ord_lattice::OrdLattice, set::Set};
    pub use ascent::{Dual, Lattice};
    pub use crate::formula::{Formula, arg, iteration};
    pub use crate::ids::{Id as Place, *};
    pub use crate::own_aggregators::*;
    pub use crate::words::*;
}

mod words;
";

pub struct File {
    pub path: String,
    pub text: String,
    /// Where the analyst's text starts, if the file holds it.
    pub offset: Option<usize>,
}

fn fixed(path: &str, text: impl Into<String>) -> File {
    File { path: path.to_owned(), text: text.into(), offset: None }
}

pub fn program(source: &Source, plan: &Plan, counts_matches: bool) -> Vec<File> {
    let mut stages = vec![Stage::Hooks, Stage::Checks];
    stages.retain(|&it| !plan.part(it).outputs.is_empty());
    let mut main = String::from(
        "#![allow(warnings)]\nextern crate loopfacts as ascent;\nuse loopfacts::prelude::*;\ninclude!(\"items.rs\");\n\
         const _: &str = env!(\"LOOPFACTS_PROGRAM\");\n\
         #[global_allocator] static __ALLOCATOR: loopfacts::memory::Limited = loopfacts::memory::Limited;\n",
    );
    main.extend(stages.iter().map(|&stage| runner(plan, stage, counts_matches)));
    let table = stages.iter().map(|stage| format!("(\"{stage}\", __{stage})")).join(", ");
    main += &format!("fn main() {{ loopfacts::runtime::main(&[{table}]) }}\n");

    let items = only(&source.text, plan.outline.rust_items.iter().map(|span| (span, String::new())));
    let mut files = vec![
        fixed("Cargo.toml", MANIFEST),
        fixed("src/lib.rs", LIBRARY),
        fixed("src/words.rs", word_types().map(|(name, words)| word_type(name, &words)).join("")),
        fixed("src/main.rs", main),
        File { offset: Some(0), ..fixed("src/items.rs", items) },
    ];
    files.extend(crate::exchange::SOURCES.map(|(path, text)| fixed(path, text)));
    files.extend(stages.iter().map(|&stage| rules(source, plan, stage, counts_matches)));
    files
}

/// The text with blanks for all but the spans. Each comes with what to put before its last character.
fn only<'s>(text: &str, kept: impl Iterator<Item = (&'s Span, String)>) -> String {
    let mut result = String::new();
    let mut end = 0;
    for (span, addition) in sorted_by_key(kept, |it| it.0.start) {
        result.extend(text[end..span.start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        result.extend([&text[span.start..span.end - 1], &addition, &text[span.end - 1..span.end]]);
        end = span.end;
    }
    result
}

fn rules(source: &Source, plan: &Plan, stage: Stage, counts_matches: bool) -> File {
    let (part, outline) = (plan.part(stage), &plan.outline);
    let attribute = if counts_matches { "#![measure_rule_times]" } else { "" };
    let mut opening = format!("ascent::ascent! {{ {attribute} struct __{stage:?}; ");
    for relation in &part.built_in {
        let types = relation.columns.iter().map(|(_, column)| column.rust_type()).join(", ");
        opening += &format!("relation {}({types}); ", relation.name);
    }
    let mut text = source.text.clone();
    for (output, head) in part.outputs.iter().filter_map(|it| Some((it, it.head.as_ref()?))) {
        let (field, columns) =
            (output.field(), (0..output.types.len()).map(|it| format!("x{it}")).join(", "));
        opening += &format!("relation {field}({}); ", output.types.join(", "));
        if part.rules.iter().flat_map(|&it| &outline.rules[it].body).any(|it| it.name == output.name) {
            opening += &format!("{}({columns}) <-- {field}({columns}); ", output.name);
        }
        text.replace_range(head.span.clone(), &field);
    }
    let counted = |&index: &usize| {
        let rule = &outline.rules[index];
        let link = if rule.has_body { "," } else { " <--" };
        let counter =
            format!("{link} for {COUNTER_PREFIX}{index} in loopfacts::runtime::count_match({index})");
        (&rule.span, if counts_matches { counter } else { String::new() })
    };
    let shared =
        outline.declarations.iter().map(|it| &it.span).chain(outline.macros.iter().map(|it| &it.span));
    let text = only(&text, shared.map(|span| (span, String::new())).chain(part.rules.iter().map(counted)));
    let text = format!("{opening}{text}\n}}\n");
    File { path: format!("src/{stage}.rs"), text, offset: Some(opening.len()) }
}

/// The function that reads a stage's inputs, runs it, and writes its outputs. `process` is the other end.
fn runner(plan: &Plan, stage: Stage, counts_matches: bool) -> String {
    let part = plan.part(stage);
    let mut lines = vec![
        format!("include!(\"{stage}.rs\");"),
        format!(
            "fn __{stage}(input: &mut loopfacts::wire::Reader<'static>, output: &mut loopfacts::wire::Writer) {{"
        ),
        "use loopfacts::runtime::{Cell, Debugged, Displayed};".to_owned(),
        format!("let program = Box::leak(Box::new(__{stage:?}::default()));"),
        format!("unsafe {{ loopfacts::memory::watch(program, __{stage:?}::relation_sizes_summary) }};"),
    ];
    let inputs = part.inputs().map(|it| it.name).chain(plan.loadable().map(|(_, it)| &it.name[..]));
    lines.extend(inputs.map(|name| format!("program.{name}.append(&mut input.section().rows().collect());")));
    lines.push("program.run();".to_owned());
    for output in &part.outputs {
        let name = output.field();
        let cell = |(column, of): (usize, &String)| match of == "Formula" && output.head.is_some() {
            true => format!("output.text(&row.{column}.postfix());"),
            false => format!("output.text(&(&Cell(&row.{column})).text());"),
        };
        let cells = output.types.iter().enumerate().map(cell).join(" ");
        lines.push(format!(
            "output.unsigned(program.{name}.len() as u128); for row in &program.{name} {{ {cells} }}"
        ));
    }
    if counts_matches {
        lines.push(
            "output.text(&program.scc_times_summary()); output.text(&program.relation_sizes_summary());"
                .into(),
        );
        let matches = |rule| format!("output.unsigned(loopfacts::runtime::matches_of({rule}).into());");
        lines.extend(part.rules.iter().map(matches));
    }
    lines.join("\n") + "\n}\n"
}

fn word_type(name: &str, words: &[&str]) -> String {
    let variants = words.iter().map(|word| variant(word)).join(", ");
    let arms = words.iter().map(|word| format!("{word:?} => Self::{},", variant(word))).join(" ");
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum {name} {{ {variants} }}

impl std::fmt::Display for {name} {{
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {{ out.pad({words:?}[*self as usize]) }}
}}

impl<'a> crate::wire::Decode<'a> for {name} {{
    const TYPE: &'static str = {name:?};
    fn decode(reader: &mut crate::wire::Reader<'a>) -> Self {{ match reader.text() {{ {arms} _ => unreachable!() }} }}
}}

"
    )
}
