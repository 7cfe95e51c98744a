//! Keys are unique, ids are dense, and no id dangles.

use itertools::Itertools;

use super::{Violation, check_rows, require};
use crate::facts::{FunctionFacts, RELATIONS, Relation};

/// How many leading columns determine the rest of a row, if fewer than all do.
fn key_columns(relation: &Relation) -> Option<usize> {
    match relation.name {
        "function" | "function_location" | "source_language" => Some(0),
        "block" | "branch" | "switch" | "latch_location" | "value" | "integer" | "pointer" | "argument"
        | "instruction" | "constant" | "binary" | "unary" | "compare" | "select" | "overflow" | "gep"
        | "derived_pointer" | "declared_range" | "assume" | "alignment" | "object_size"
        | "dereferenceable" | "access_size" | "access_length" | "call" | "access_type" | "location"
        | "float_order" | "float_order_on_nan" | "opaque_select" | "inlined_at" | "located"
        | "source_name" | "value_type" | "descriptor" | "designator" => Some(1),
        "switch_case"
        | "phi_input"
        | "opaque_phi_input"
        | "gep_index"
        | "access"
        | "call_argument"
        | "operand"
        | "designator_subscript" => Some(2),
        _ => None,
    }
}

pub fn check(facts: &FunctionFacts) -> Result<(), Violation> {
    RELATIONS.iter().try_for_each(|relation| check_key(facts, relation))?;
    check_rows!(facts.function, |_| require!(!facts.block.is_empty(), "block.facts gives it no block"));
    check_dense("block", facts.block.iter().map(|row| row.0.index()))?;
    check_dense("value", facts.value.iter().map(|row| row.0.index()))?;
    check_dense("location", facts.location.iter().map(|row| row.0.index()))?;

    // In the order of `IdKind`.
    let counts = [facts.value.len(), facts.block.len(), facts.location.len()];
    for relation in RELATIONS {
        if let Some((row, kind, id)) = (relation.table)(facts).first_dangling(counts) {
            let cause = format!("{kind} {id} is not in {kind}.facts");
            return Err(Violation { relation: relation.name, row, cause });
        }
    }
    Ok(())
}

fn check_key(facts: &FunctionFacts, relation: &Relation) -> Result<(), Violation> {
    let Some(key) = key_columns(relation) else { return Ok(()) };
    let Some(row) = (relation.table)(facts).first_conflict(key) else { return Ok(()) };
    let subject = match key {
        0 => "function".into(),
        _ => relation.columns[..key].iter().map(|(name, _)| format!("`{name}`")).join(" and "),
    };
    let other = relation.row_text(facts, row - 1).split('\t').skip(1).join(", ");
    let cause = format!("conflicts with the row ({other}), which has the same {subject}");
    Err(Violation { relation: relation.name, row, cause })
}

fn check_dense(relation: &'static str, ids: impl Iterator<Item = usize>) -> Result<(), Violation> {
    let Some((row, _)) = ids.enumerate().find(|(row, id)| row != id) else { return Ok(()) };
    let cause = format!("{relation} {row} is missing: {relation}s are numbered from 0 without gaps");
    Err(Violation { relation, row, cause })
}
