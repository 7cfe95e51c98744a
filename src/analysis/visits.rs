//! The order in which rules visit values: each after its operands, except along retreating edges.

use itertools::Itertools;
use loopfacts_core::sorting::sorted_by_ids;

use crate::model::{Function, Value, Wave};
use crate::rules::structure::Structure;

/// Pairs of a computed value and an operand, or a bound that a guard gives one. Those of one value are together, after those of its operands.
pub(super) struct Uses<'a> {
    pairs: Vec<(Value<'a>, Value<'a>)>,
    function: &'a Function<'a>,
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
        Uses { pairs, function }
    }

    /// Visits to the eligible values that are seeds, or that use a visited value.
    pub fn visits(
        &self,
        is_eligible: impl Fn(Value<'a>) -> bool,
        is_seed: impl Fn(Value<'a>) -> bool,
    ) -> Option<Wave<'a>> {
        // How many waves it takes to visit each value; 0 if it is not visited.
        let (mut waves, mut numbered) = (vec![0u32; self.function.facts.value.len()], Vec::new());
        for uses in self.pairs.chunk_by(|a, b| a.0 == b.0).filter(|uses| is_eligible(uses[0].0)) {
            let (user, earlier) =
                (uses[0].0, uses.iter().map(|row| waves[row.1.id.index()]).fold(0, u32::max));
            if earlier > 0 || is_seed(user) {
                numbered.push((earlier, user));
                waves[user.id.index()] = earlier + 1;
            }
        }
        Wave::first(self.function, &numbered)
    }
}

/// How far a constant expression nests, along its first operands.
fn depth(constant: Value<'_>) -> u32 {
    std::iter::successors(Some(constant), |it| it.operands().next()).take(256).count() as u32
}
