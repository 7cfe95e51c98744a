//! The reference of the relations: for the terminal, and as `docs/relations.md`.

use itertools::Itertools;

use super::catalog::{CATALOG, Origin, Relation, closest, variant, word_types};
use crate::exchange::ids::Kind;

const WIDTH: usize = 100;

fn section(relation: &Relation) -> &'static str {
    match relation.origin {
        Origin::Base(_) => "Base relations",
        Origin::Derived(_) => "Derived relations",
        Origin::Hook => "Hooks",
        Origin::Finding => "Findings",
    }
}

/// Each type of column that is not Rust's own, with what it holds.
fn types() -> impl Iterator<Item = (&'static str, String)> {
    let ids = Kind::ALL.iter().map(|kind| (kind.name(), kind.doc().trim().to_owned()));
    let others = [
        ("Place", "Any id. A variable converts by itself, and an expression with `.into()`."),
        (
            "Formula",
            "A formula of whole numbers, `arg(N)`, `Formula::from(value)` and `iteration(l)`, with Rust's arithmetic \
             operators and the methods `at_least`, `at_most`, `compare`, `constant`, `given` and `evaluate`.",
        ),
    ];
    let words = word_types().map(|(name, words)| {
        (name, format!("One of {}.", words.iter().map(|word| format!("`{}`", variant(word))).join(", ")))
    });
    ids.chain(others.map(|(name, doc)| (name, doc.to_owned()))).chain(words)
}

fn entry(title: &str, doc: &str) -> String {
    let indented = textwrap::Options::new(WIDTH).initial_indent("    ").subsequent_indent("    ");
    format!("{title}\n{}\n", textwrap::fill(doc, indented))
}

/// All relations and types.
pub fn everything() -> String {
    let mut text = String::new();
    for relations in CATALOG.chunk_by(|a, b| section(a) == section(b)) {
        text += &format!("# {}\n\n", section(&relations[0]));
        text.extend(relations.iter().map(|it| entry(&it.signature(), &it.doc)));
        text += "\n";
    }
    text + "# Types\n\n" + &types().map(|(name, doc)| entry(name, &doc)).join("")
}

/// One relation with its types, one type, or else the relations whose names contain the text.
pub fn about(name: &str) -> Result<String, String> {
    if let Some(relation) = Relation::named(name) {
        let used = types().filter(|(name, _)| relation.columns.iter().any(|it| it.1.rust_type() == *name));
        let used = used.map(|(name, doc)| entry(name, &doc)).join("");
        return Ok(format!("{}\n{used}", entry(&relation.signature(), &relation.doc)));
    }
    let of_type = types().filter(|it| it.0 == name).map(|(name, doc)| entry(name, &doc));
    let related =
        CATALOG.iter().filter(|it| it.name.contains(name)).map(|it| entry(&it.signature(), &it.doc));
    Some(of_type.chain(related).join("")).filter(|text| !text.is_empty()).ok_or_else(|| {
        let hint =
            closest(name, CATALOG.iter().map(|it| it.name)).map(|it| format!("; did you mean `{it}`?"));
        format!("no relation has this name{}", hint.unwrap_or_default())
    })
}

/// The text of `docs/relations.md`.
pub fn page() -> String {
    let mut text = String::from(
        "# Relations\n\n\
         What a [rule file](rules.md) can use without declaring it. `loopfacts relations [NAME]` prints the same.\n\
         Sizes, offsets and strides are in bytes. Base relations include unreachable code, and derived ones do not.\n\n\
         <!-- Generated from the declarations: LOOPFACTS_UPDATE=1 cargo test reference -->\n",
    );
    for relations in CATALOG.chunk_by(|a, b| section(a) == section(b)) {
        text += &format!("\n## {}\n\n| relation | meaning |\n| --- | --- |\n", section(&relations[0]));
        text.extend(relations.iter().map(|it| format!("| `{}` | {} |\n", it.signature(), it.doc)));
    }
    text += "\n## Types\n\nEvery id has `.function()`. Write a word with its type, as in `Class::UnitStride`.\n\n";
    text + "| type | holds |\n| --- | --- |\n"
        + &types().map(|(name, doc)| format!("| `{name}` | {doc} |\n")).join("")
}
