//! `schema.dl`: the relations of a directory, declared for Soufflé.

use itertools::Itertools;

use super::Kind;
use crate::facts::{FORMAT_VERSION, MODULE_RELATIONS, RELATIONS, Relation};

/// The leading column of a function's rows.
pub(super) const FUNCTION_COLUMN: &str = "func";

/// Words that Soufflé does not accept as the name of a column.
const KEYWORDS: &str = "as autoinc band bnot bor brie bshl bshr bshru btree bxor cat contains count eqrel
    false inline input land lnot lor lxor magic match max mean min nil ord output overridable printsize
    range stateful strlen substr sum true";

/// A relation of a directory.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub doc: &'static str,
    /// Each column's name and Soufflé type, without the function column.
    pub columns: Vec<(&'static str, &'static str)>,
}

fn declare<F>(&Relation { name, doc, columns, .. }: &Relation<F>) -> Declaration {
    let columns = columns.iter().map(|&(name, domain)| (name, domain.souffle_type())).collect();
    Declaration { name, doc, columns }
}

/// Those of a function's relations.
pub fn base_declarations() -> Vec<Declaration> {
    RELATIONS.iter().map(declare).collect()
}

/// The text of `schema.dl`.
pub fn schema_text(kind: Kind, declarations: &[Declaration]) -> String {
    let mut text = format!(
        "// Written by loopfacts: {kind}, format version {FORMAT_VERSION}.\n\
         // `{FUNCTION_COLUMN}` numbers the functions from 0. Other ids count from 0 within their function.\n"
    );
    let of_module =
        MODULE_RELATIONS.iter().filter(|_| kind == Kind::Facts).map(|it| (declare(it), String::new()));
    let of_functions = declarations.iter().map(|it| (it.clone(), format!("{FUNCTION_COLUMN}: number, ")));
    for (Declaration { name, doc, columns }, function) in of_functions.chain(of_module) {
        let doc = doc.split_whitespace().join(" ");
        let columns = columns.iter().format_with(", ", |(column, souffle_type), emit| {
            let suffix = if KEYWORDS.split_whitespace().contains(column) { "_" } else { "" };
            emit(&format_args!("{column}{suffix}: {souffle_type}"))
        });
        text += &format!("\n// {doc}\n.decl {name}({function}{columns})\n.input {name}\n");
    }
    text
}
