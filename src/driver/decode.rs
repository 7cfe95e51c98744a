//! From the rows that checks report, with tokens for ids, to findings and readable rows in a fixed order.

use std::collections::HashMap;

use itertools::Itertools;

use crate::analyst::Table;
use crate::analyst::catalog::FINDING;
use crate::analyst::legend::{Legend, decoded, tokens};
use crate::exchange::ids::Id;
use crate::report::{Finding, Label, OwnCell, OwnRelation, Results};

/// Every id that the row mentions.
pub fn ids(row: &[String]) -> impl Iterator<Item = Id> {
    row.iter().flat_map(|cell| tokens(cell))
}

/// Each table comes with its rule file. There is a legend for each function.
pub fn results(
    tables: Vec<(&str, Table)>,
    legends: &HashMap<usize, Legend>,
    is_hooked: impl Fn(usize) -> bool,
) -> Results {
    let label = |id: Id| legends.get(&(id.function as usize))?.get(id);
    let labels = |id: Id| -> Option<(Label, Label)> {
        Some((label(id.function().into())?.clone(), label(id)?.clone()))
    };
    let finding = |row: &Vec<String>| {
        let id = Id::of_token(&row[0])?;
        let ((function, subject), severity) = (labels(id)?, row[1].parse().ok()?);
        let (rule, message) = (row[2].clone(), decoded(&row[3], label));
        let is_stated = is_hooked(id.function as usize);
        Some((id, Finding { is_stated, ..Finding::new(function, subject, severity, rule, message) }))
    };
    let cell = |(text, &is_text): (&String, &bool)| match Id::of_token(text).and_then(labels) {
        _ if is_text => OwnCell::Text(decoded(text, label)),
        Some((function, label)) => OwnCell::Id { function, label },
        None => OwnCell::Other(decoded(text, label)),
    };

    let (findings, relations): (Vec<_>, Vec<_>) = tables.into_iter().partition(|it| it.1.name == FINDING);
    let findings = findings.iter().flat_map(|it| &it.1.rows).filter_map(finding);
    let findings = findings.sorted_by_cached_key(|(id, it)| {
        (id.function, it.location().cloned(), *id, it.rule.clone(), it.message.clone())
    });
    let relation = |(rules, table): (&str, Table)| {
        let order = |row: &&Vec<String>| {
            row.iter().map(|it| (Id::of_token(it), it.parse::<i128>().ok(), it.clone())).collect_vec()
        };
        let rows = table
            .rows
            .iter()
            .sorted_by_cached_key(order)
            .map(|row| row.iter().zip(&table.is_text).map(cell).collect());
        OwnRelation { rows: rows.collect(), name: table.name.clone(), rules: rules.to_owned() }
    };
    Results {
        findings: findings.map(|it| it.1).collect(),
        relations: relations.into_iter().map(relation).collect(),
    }
}
