//! The generated part of `docs/facts.md`.

use itertools::Itertools;

use crate::facts::{Domain, MODULE_RELATIONS, RELATIONS, Relation};

/// Markdown tables of the base relations, and of the words that their columns may hold.
pub fn reference_text() -> String {
    let mut text = table("relation", RELATIONS) + "\n" + &table("relation of the module", MODULE_RELATIONS);
    text += "\n| column type | words |\n| --- | --- |\n";
    let columns = RELATIONS.iter().map(|it| it.columns).chain(MODULE_RELATIONS.iter().map(|it| it.columns));
    let domains = columns.flatten().map(|&(_, domain)| domain);
    for domain in domains.unique_by(|&domain| label(domain)) {
        if let Domain::Word { name, words } = domain {
            text += &format!("| {name} | `{}` |\n", words().join("` `"));
        }
    }
    text
}

fn table<F>(title: &str, relations: &[Relation<F>]) -> String {
    let mut text = format!("| {title} | columns | meaning |\n| --- | --- | --- |\n");
    for relation in relations {
        let mut columns =
            relation.columns.iter().map(|&(name, domain)| format!("`{name}`: {}", label(domain)));
        text += &format!("| `{}` | {} | {} |\n", relation.name, columns.join(", "), relation.doc.trim());
    }
    text
}

fn label(domain: Domain) -> String {
    match domain {
        Domain::Id(kind) => format!("{kind:?}"),
        Domain::Number => "number".into(),
        Domain::WideNumber | Domain::Bits => "wide number".into(),
        Domain::Text => "text".into(),
        Domain::Word { name, .. } => name.into(),
    }
}
