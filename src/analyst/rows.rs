//! One function's rows of the relations that rules read, encoded.

use itertools::Itertools;

use super::catalog::{Origin, Relation};
use super::derived::{Column, DERIVED, Derived};
use crate::analysis::Depth;
use crate::exchange::ids::{Id, Kind};
use crate::exchange::wire::Writer;
use crate::facts::{Datum, FunctionFacts, RELATIONS, Type};
use crate::model::rows_with;

/// Some of the base and derived relations.
pub struct Wanted {
    pub(super) relations: Vec<&'static Relation>,
}

/// The rows of each wanted relation.
pub struct Extract(pub(super) Vec<Writer>);

impl Wanted {
    pub fn new(relations: impl IntoIterator<Item = &'static Relation>) -> Self {
        Self { relations: relations.into_iter().unique_by(|it| it.name).collect() }
    }

    /// For each of `DERIVED`, whether it is wanted.
    pub fn derived(&self) -> Vec<bool> {
        let mut wanted = vec![false; DERIVED.len()];
        for relation in &self.relations {
            if let Origin::Derived(index) = relation.origin {
                wanted[index] = true;
            }
        }
        wanted
    }

    /// How far the analyses must run for them. `None` if all are base relations.
    pub fn depth(&self) -> Option<Depth> {
        let depth = |it: &&Relation| {
            if let Origin::Derived(index) = it.origin { Some(DERIVED[index].depth) } else { None }
        };
        self.relations.iter().filter_map(depth).max()
    }

    /// Whether the work of callees must be summarised for them.
    pub fn has_work(&self) -> bool {
        ["loop_work", "loop_estimate", "work_trait"].iter().any(|it| self.includes(it))
    }

    pub fn includes(&self, name: &str) -> bool {
        self.relations.iter().any(|it| it.name == name)
    }

    /// Each function's part of a wanted relation.
    pub fn pieces<'e>(
        &self,
        relation: &Relation,
        extracts: impl IntoIterator<Item = &'e Extract>,
    ) -> Vec<&'e [u8]> {
        let index = self.relations.iter().position(|it| it.name == relation.name).expect("a wanted relation");
        extracts.into_iter().map(|extract| &extract.0[index].0[..]).collect()
    }

    /// `notice` sees the ids of each row.
    pub fn extract(
        &self,
        function: usize,
        facts: &FunctionFacts,
        derived: Option<&Derived<'_, '_>>,
        mut notice: impl FnMut(&[Id]),
    ) -> Extract {
        let mut ids = Vec::new();
        let encode = |relation: &&Relation| {
            let mut out = Writer::default();
            let mut visit = |cells: &[Datum<'_>]| {
                ids.clear();
                let first = relation.leads_with_function.then_some(&Datum::Unsigned(0));
                for (&cell, (_, column)) in first.into_iter().chain(cells).zip(&relation.columns) {
                    ids.extend(write(function as u32, *column, cell, &mut out));
                }
                notice(&ids);
            };
            match (relation.origin, derived) {
                (Origin::Base(index), _) => (RELATIONS[index].table)(facts).visit(&facts.symbols, &mut visit),
                (Origin::Derived(index), Some(derived)) => derived.visit(index, &mut visit),
                _ => {
                    unreachable!("only given relations are wanted, and derived ones only after the analysis")
                }
            }
            if relation.name == "call_argument" {
                let is_call = |value| !rows_with(&facts.call, value, |row| row.0).is_empty();
                for row in
                    facts.operand.iter().filter(|row| is_call(row.0) && Type::of(facts, row.2).is_none())
                {
                    visit(&[row.0.0, row.1, row.2.0].map(|it| Datum::Unsigned(it.into())));
                }
            }
            out
        };
        Extract(self.relations.iter().map(encode).collect())
    }
}

/// Gives the cell's id, if it is one.
fn write(function: u32, column: Column, cell: Datum<'_>, out: &mut Writer) -> Option<Id> {
    let id = |kind: Kind, number: u32| Id { function, kind, number };
    match (column, cell) {
        (Column::Id(kind), Datum::Unsigned(number)) => {
            out.small(function);
            out.small(number as u32);
            return Some(id(kind, number as u32));
        }
        (Column::Unsigned, Datum::Unsigned(number)) => out.unsigned(number),
        (_, Datum::Unsigned(number)) => out.signed(number as i128),
        (_, Datum::Signed(number)) => out.signed(number),
        (Column::Formula, Datum::Text(postfix)) => {
            out.small(function);
            out.text(postfix);
        }
        (_, Datum::Text(text)) => out.text(text),
    }
    None
}
