//! A pure call whose arguments do not change in a loop moves before that loop, where the rules see it as fixed.

use loopfacts_core::sorting::sorted_by_key;

use crate::facts::{BinaryOp, Block, FunctionFacts, Value};
use crate::flow::{Flow, Loop};
use crate::model::rows_with;

/// How many instructions may move with one call.
const MAX_MOVED: usize = 32;

pub fn invariant_calls(facts: &mut FunctionFacts, calls: impl Iterator<Item = Value>) {
    let flow = Flow::of(facts);
    // No move changes which instruction is a block's last.
    let terminators: Vec<_> =
        facts.terminators().into_iter().map(|it| it.expect("a block has a terminator")).collect();
    let place = |call| rows_with(&facts.instruction, call, |row| row.0).first().map(|row| (row.1, row.2));
    let placed =
        calls.filter_map(|call| Some((place(call)?, call))).filter(|it| flow.graph.is_reachable(it.0.0));
    // An earlier call may be a later one's argument.
    for ((block, _), call) in
        sorted_by_key(placed, |&((block, position), _)| (flow.graph.rank(block), position))
    {
        for l in flow.loops.around(block) {
            let Some(before) = flow.dominators.immediate(flow.loops.header(l)) else { break };
            let (flow, terminators) = (&flow, &terminators[..]);
            let mut plan = Plan { facts, flow, terminators, from: l, before, moved: Vec::new(), visits: 0 };
            if plan.add(call).is_none() {
                break;
            }
            let moved = plan.moved;
            move_to_end(facts, &moved, before, terminators[before.index()]);
        }
    }
}

struct Plan<'f> {
    facts: &'f FunctionFacts,
    flow: &'f Flow,
    terminators: &'f [Value],
    from: Loop,
    before: Block,
    /// Each after its operands.
    moved: Vec<Value>,
    visits: usize,
}

impl Plan<'_> {
    /// Plans to move the instruction with its operands, if they all can. `MAX_MOVED` bounds the recursion.
    fn add(&mut self, value: Value) -> Option<()> {
        let facts = self.facts;
        self.visits += 1;
        let &(_, block, ..) = rows_with(&facts.instruction, value, |row| row.0).first()?;
        if self.visits > MAX_MOVED || self.terminators[block.index()] == value {
            return None;
        }
        let operands = itertools::chain![
            rows_with(&facts.call_argument, value, |row| row.0).iter().map(|row| row.2),
            rows_with(&facts.opaque_use, value, |row| row.0).iter().map(|row| row.1),
            rows_with(&facts.binary, value, |row| row.0).iter().flat_map(|row| [row.2, row.3]),
            rows_with(&facts.unary, value, |row| row.0).iter().map(|row| row.2),
            rows_with(&facts.gep, value, |row| row.0).iter().map(|row| row.1),
            rows_with(&facts.gep_index, value, |row| row.0).iter().map(|row| row.2),
        ];
        for operand in operands {
            match rows_with(&facts.instruction, operand, |row| row.0).first() {
                _ if self.moved.contains(&operand) => {}
                Some(row) if self.flow.loops.contains(self.from, row.1) => {
                    self.add(Some(operand).filter(|&it| is_harmless(facts, it))?)?;
                }
                // The result of an `invoke` does not exist before the end of its block.
                Some(row) if row.1 == self.before && self.terminators[row.1.index()] == operand => {
                    return None;
                }
                _ => {}
            }
        }
        self.moved.push(value);
        Some(())
    }
}

/// Whether the instruction only computes, and cannot trap.
fn is_harmless(facts: &FunctionFacts, value: Value) -> bool {
    use BinaryOp::{Sdiv, Srem, Udiv, Urem};
    rows_with(&facts.binary, value, |row| row.0).iter().any(|row| !matches!(row.1, Sdiv | Udiv | Srem | Urem))
        || !rows_with(&facts.unary, value, |row| row.0).is_empty()
        || !rows_with(&facts.gep, value, |row| row.0).is_empty()
}

fn move_to_end(facts: &mut FunctionFacts, moved: &[Value], block: Block, last: Value) {
    let row_of = |facts: &FunctionFacts, value| facts.instruction.partition_point(|row| row.0 < value);
    let end = facts.instruction[row_of(facts, last)].2;
    for (position, &value) in (end..).zip(moved.iter().chain([&last])) {
        let row = row_of(facts, value);
        (facts.instruction[row].1, facts.instruction[row].2) = (block, position);
    }
}
