//! The order in which rules visit values: each after its operands, except along retreating edges.

use itertools::Itertools;
use loopfacts_core::sorting::sorted_by_ids;

use crate::model::{Function, Value};
use crate::rules::structure::Structure;

/// Pairs of a computed value and an operand, or a bound that a guard gives one. Those of one value are together, after those of its operands.
pub(super) struct Uses<'a> {
    pairs: Vec<(Value<'a>, Value<'a>)>,
    value_count: usize,
}

pub(super) struct Visits<'a> {
    pub first: Vec<(Value<'a>,)>,
    /// Each other value, with the operand that is visited last.
    pub waits_for: Vec<(Value<'a>, Value<'a>)>,
}

impl<'a> Uses<'a> {
    pub fn of(function: &'a Function<'a>, structure: &Structure<'a>) -> Self {
        let facts = function.facts;
        let mut conditions = vec![None; facts.value.len()];
        structure.choice.iter().for_each(|row| conditions[row.0.id.index()] = Some(row.1));
        let computed = (facts.binary.iter().map(|row| row.0).chain(facts.gep.iter().map(|row| row.0)))
            .chain(facts.compare.iter().map(|row| row.0).chain(facts.unary.iter().map(|row| row.0)))
            .chain(
                facts.select.iter().map(|row| row.0).chain(facts.phi_input.iter().map(|row| row.0).dedup()),
            );
        let place = |value: &Value<'a>| match value.block() {
            Some(block) => [block.time().0, 2 * value.position() + u32::from(!value.is_added()), value.id.0],
            None => [0, 2 * depth(*value) + u32::from(!value.is_added()), value.id.0],
        };
        let ordered =
            sorted_by_ids(computed.map(|id| function.value(id)).filter(|value| value.is_live()), place);
        // An input along a retreating edge comes later, and so is not yet visited when its phi is.
        let mut pairs = Vec::with_capacity(2 * ordered.len());
        for user in ordered {
            let used = user.operands().chain(conditions[user.id.index()]).chain(user.bounds_of_operands());
            used.for_each(|it| pairs.push((user, it)));
        }
        Uses { pairs, value_count: facts.value.len() }
    }

    /// Visits to the eligible values that are seeds, or that use a visited value.
    pub fn visits(
        &self,
        is_eligible: impl Fn(Value<'a>) -> bool,
        is_seed: impl Fn(Value<'a>) -> bool,
    ) -> Visits<'a> {
        let mut visits = Visits { first: Vec::new(), waits_for: Vec::new() };
        // From 1; 0 for a value that is not visited.
        let mut numbers = vec![0u32; self.value_count];
        for uses in self.pairs.chunk_by(|a, b| a.0 == b.0).filter(|uses| is_eligible(uses[0].0)) {
            let (user, last) =
                uses[uses.iter().position_max_by_key(|row| numbers[row.1.id.index()]).unwrap_or(0)];
            match numbers[last.id.index()] {
                0 if is_seed(user) => visits.first.push((user,)),
                0 => continue,
                _ => visits.waits_for.push((user, last)),
            }
            numbers[user.id.index()] = numbers[last.id.index()] + 1;
        }
        visits
    }
}

/// How far a constant expression nests, along its first operands.
fn depth(constant: Value<'_>) -> u32 {
    std::iter::successors(Some(constant), |it| it.operands().next()).take(256).count() as u32
}
