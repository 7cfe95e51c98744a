//! The order in which rules visit values: each after its operands, except along retreating edges.

use itertools::Itertools;

use super::inputs::lifted;
use crate::model::{Block, Function, Value};
use crate::rules::structure::Structure;

/// Pairs of a computed value and an operand. Those of one value are together, after those of its operands.
pub(super) struct Uses<'a> {
    pairs: Vec<(Value<'a>, Value<'a>)>,
    value_count: usize,
}

pub(super) struct Turns<'a> {
    pub first: Vec<(Value<'a>,)>,
    /// Each other value, with the operand that has its turn last.
    pub waits_for: Vec<(Value<'a>, Value<'a>)>,
    /// From 1; 0 for a value without a turn.
    numbers: Vec<u32>,
}

impl<'a> Uses<'a> {
    pub fn of(function: &'a Function<'a>, structure: &Structure<'a>) -> Self {
        let facts = function.facts;
        let mut pairs: Vec<(Value<'a>, Value<'a>)> = Vec::new();
        pairs.extend(lifted(function, &facts.binary).flat_map(|(v, _, x, y)| [(v, x), (v, y)]));
        pairs.extend(lifted(function, &facts.gep).map(|(v, base, _)| (v, base)));
        pairs.extend(lifted(function, &facts.gep_index).map(|(v, _, index, _)| (v, index)));
        pairs.extend(structure.compare.iter().flat_map(|&(v, _, x, y)| [(v, x), (v, y)]));
        pairs.extend(structure.choice.iter().flat_map(|&(v, c, x, y)| [(v, c), (v, x), (v, y)]));
        pairs.extend(structure.unary.iter().map(|&(v, _, x)| (v, x)));
        pairs
            .extend(structure.phi_input.iter().filter(|row| !row.1.is_retreating()).map(|&(v, _, x)| (v, x)));
        let nesting =
            |value: Value<'a>| if value.block().is_some() { value.position() } else { depth(value) };
        pairs.sort_by_cached_key(|&(user, _)| (user.block().map(Block::time), nesting(user), user.id));
        Uses { pairs, value_count: facts.value.len() }
    }

    /// Turns for the eligible values that are seeds, or that use a value with a turn.
    pub fn turns(
        &self,
        is_eligible: impl Fn(Value<'a>) -> bool,
        is_seed: impl Fn(Value<'a>) -> bool,
    ) -> Turns<'a> {
        let mut turns =
            Turns { first: Vec::new(), waits_for: Vec::new(), numbers: vec![0; self.value_count] };
        for uses in self.pairs.chunk_by(|a, b| a.0 == b.0).filter(|uses| is_eligible(uses[0].0)) {
            let (user, last) =
                uses[uses.iter().position_max_by_key(|row| turns.numbers[row.1.id.index()]).unwrap_or(0)];
            match turns.numbers[last.id.index()] {
                0 if is_seed(user) => turns.first.push((user,)),
                0 => continue,
                _ => turns.waits_for.push((user, last)),
            }
            turns.numbers[user.id.index()] = turns.numbers[last.id.index()] + 1;
        }
        turns
    }
}

/// How far a constant expression nests, along its first operands.
fn depth(constant: Value<'_>) -> u32 {
    std::iter::successors(Some(constant), |it| it.operands().first().copied()).take(256).count() as u32
}

impl Turns<'_> {
    pub fn include(&self, value: Value<'_>) -> bool {
        self.numbers[value.id.index()] != 0
    }
}
