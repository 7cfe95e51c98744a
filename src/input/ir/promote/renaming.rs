//! Gives each load, and each input of a new phi, the value that its slot holds there.

use super::slots::Slots;
use super::{Phi, Replacements};
use crate::facts::Block;
use crate::flow::{Dominators, Graph};
use crate::ir::body::{Body, Id, Op};

enum Step {
    Enter(Block),
    /// Leaves a block's subtree, undoing all but this many assignments.
    Leave(usize),
}

/// Walks the dominator tree, starting with `held` in the slots. Returns the slot, the value and the block of every
/// store, dominating ones first.
pub fn rename(
    body: &mut Body,
    slots: &Slots,
    phis: &[Phi],
    mut held: Vec<Id>,
    graph: &Graph,
    dominators: &Dominators,
    replacements: &mut Replacements,
) -> Vec<(usize, Id, Block)> {
    let phis_of = |block: Block| {
        let first = phis.partition_point(|phi| phi.block < block);
        phis[first..].iter().take_while(move |phi| phi.block == block)
    };
    for block in body.block_ids().filter(|&block| !graph.is_reachable(block)) {
        for &load in body.instructions(block).iter().filter(|&&id| body[id].op == Op::Load) {
            slots.of(load).inspect(|&slot| replacements.set(load, held[slot]));
        }
    }
    let (mut stored, mut overwritten) = (Vec::new(), Vec::new());
    let mut steps = vec![Step::Enter(Block(0))];
    while let Some(step) = steps.pop() {
        let block = match step {
            Step::Enter(block) => block,
            Step::Leave(kept) => {
                overwritten.drain(kept..).rev().for_each(|(slot, value)| held[slot] = value);
                continue;
            }
        };
        steps.push(Step::Leave(overwritten.len()));
        steps.extend(dominators.children(block).iter().rev().copied().map(Step::Enter));
        for phi in phis_of(block) {
            overwritten.push((phi.slot, std::mem::replace(&mut held[phi.slot], phi.id)));
        }
        for &id in body.instructions(block) {
            match (slots.of(id), body[id].op) {
                (Some(slot), Op::Load) => replacements.set(id, held[slot]),
                (Some(slot), Op::Store) => {
                    let value = replacements.resolve(body.operands(id)[0]);
                    overwritten.push((slot, std::mem::replace(&mut held[slot], value)));
                    stored.push((slot, value, block));
                }
                _ => {}
            }
        }
        for phi in graph.successors(block).iter().flat_map(|&successor| phis_of(successor)) {
            let position = body.targets(phi.id).partition_point(|&from| from < block);
            let first_input = body[phi.id].operands.range().start;
            body.operands[first_input + position] = held[phi.slot];
        }
    }
    stored
}
