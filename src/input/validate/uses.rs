//! In reachable code, each use is dominated by its definition.

use super::definitions::Origin;
use super::{Violation, check_rows, require};
use crate::facts::{Block, FunctionFacts, Value};
use crate::flow::{Dominators, Graph};

struct Scope<'a> {
    origins: &'a [Origin],
    graph: Graph,
    dominators: Dominators,
}

impl Scope<'_> {
    /// `operand` can be used in `block`: at `position`, or else at its end.
    fn available(&self, operand: Value, block: Block, position: Option<u32>) -> Result<(), String> {
        let Origin::Instruction { block: home, position: defined } = self.origins[operand.index()] else {
            return Ok(());
        };
        let dominates = if home == block {
            position.is_none_or(|position| defined < position)
        } else {
            self.dominators.dominates(home, block)
        };
        require!(
            dominates || !self.graph.is_reachable(block),
            "the definition of value {} does not dominate this use in block {}",
            operand.0,
            block.0
        )
    }

    fn uses(&self, user: Value, operands: &[Value]) -> Result<(), String> {
        operands.iter().try_for_each(|&operand| match self.origins[user.index()] {
            Origin::Instruction { block, position } => self.available(operand, block, Some(position)),
            _ => {
                let origin = self.origins[operand.index()];
                let is_constant = !matches!(origin, Origin::Argument | Origin::Instruction { .. });
                require!(is_constant, "value {} is no instruction, so it cannot use {origin}", user.0)
            }
        })
    }
}

/// `opaque_use` is left out, as it also states the inputs of phis that are not scalar.
pub fn check(facts: &FunctionFacts, origins: &[Origin]) -> Result<(), Violation> {
    let graph = Graph::new(facts.block.len(), facts.edge.iter().copied());
    let scope = Scope { origins, dominators: Dominators::new(&graph), graph };
    check_rows!(facts.branch, |(block, condition, _, _)| scope.available(condition, block, None));
    check_rows!(facts.switch, |(block, selector, _)| scope.available(selector, block, None));
    check_rows!(facts.returns, |(block, result)| scope.available(result, block, None));
    check_rows!(facts.phi_input, |(_, from, input)| scope.available(input, from, None));
    check_rows!(facts.binary, |(value, _, left, right)| scope.uses(value, &[left, right]));
    check_rows!(facts.unary, |(value, _, operand)| scope.uses(value, &[operand]));
    check_rows!(facts.compare, |(value, _, left, right)| scope.uses(value, &[left, right]));
    check_rows!(facts.select, |(value, condition, yes, no)| scope.uses(value, &[condition, yes, no]));
    check_rows!(facts.overflow, |(value, _, _, left, right)| scope.uses(value, &[left, right]));
    check_rows!(facts.gep, |(value, base, _)| scope.uses(value, &[base]));
    check_rows!(facts.gep_index, |(value, _, index, _)| scope.uses(value, &[index]));
    check_rows!(facts.derived_pointer, |(value, base)| scope.uses(value, &[base]));
    check_rows!(facts.separate_storage, |(value, first, second)| scope.uses(value, &[first, second]));
    check_rows!(facts.assume, |(value, condition)| scope.uses(value, &[condition]));
    check_rows!(facts.access, |(value, _, pointer)| scope.uses(value, &[pointer]));
    check_rows!(facts.access_length, |(value, length)| scope.uses(value, &[length]));
    check_rows!(facts.stored_value, |(value, stored)| scope.uses(value, &[stored]));
    check_rows!(facts.call_argument, |(value, _, argument)| scope.uses(value, &[argument]));
    Ok(())
}
