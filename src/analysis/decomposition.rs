//! Runs the decomposition rules on demand, so that a report pays only for what it shows.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Analysis, inputs};
use crate::algebra::Expr;
use crate::model::{Access, Value};
use crate::rules::Solved;
use crate::rules::decompositions::Decompositions;
use crate::rules::forms::Forms;

/// An address as a base pointer, if it has one, plus an offset in bytes.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub base: Option<Value<'a>>,
    pub offset: Expr<'a>,
}

impl<'a> Analysis<'a> {
    /// The placement of each access, in their order.
    pub fn placements(&self, accesses: impl IntoIterator<Item = Access<'a>>) -> Vec<Placement<'a>> {
        let accesses = accesses.into_iter().collect_vec();
        let mut rules = Decompositions::default();
        rules.access = accesses.iter().unique().map(|&access| (access,)).collect();
        let rules = rules.solved(self.function);
        let bases: FxHashMap<_, _> = rules.access_base.iter().copied().collect();
        let offsets: FxHashMap<_, _> = rules.access_offset.iter().copied().collect();
        accesses.iter().map(|it| Placement { base: bases.get(it).copied(), offset: offsets[it] }).collect()
    }

    /// The linear decompositions of the values.
    pub fn decompose(&self, values: impl IntoIterator<Item = Value<'a>>) -> Solved<Forms<'a>> {
        let mut rules = inputs::steps(self.function);
        rules.asked = values.into_iter().unique().map(|value| (value,)).collect();
        rules.solved(self.function)
    }

    /// The expressions as flat relations.
    pub fn flatten(&self, expressions: impl IntoIterator<Item = Expr<'a>>) -> Solved<Decompositions<'a>> {
        let mut rules = Decompositions::default();
        rules.expression = expressions.into_iter().unique().map(|expr| (expr,)).collect();
        rules.solved(self.function)
    }
}
