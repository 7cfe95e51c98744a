//! Where a slot needs phis: the iterated dominance frontier of its stores, where it is live.
//!
//! The frontier is found as Sreedhar and Gao do, deepest stores first. The walk below a store stays where
//! the slot is live, as the stored value can reach a join only through such blocks. So a slot costs as
//! much as its live range, not as much as the function.

use std::collections::BinaryHeap;

use super::slots::Slot;
use crate::facts::Block;
use crate::flow::{Dominators, Graph};

/// What is known of a block for one slot. Naming the slot saves clearing all blocks for the next.
#[derive(Clone, Copy, Default)]
struct State {
    slot: usize,
    writes: bool,
    is_live: bool,
    is_walked: bool,
    has_phi: bool,
}

struct Placer<'a> {
    graph: &'a Graph,
    dominators: &'a Dominators,
    states: Vec<State>,
    slot: usize,
    stack: Vec<Block>,
    places: Vec<(Block, usize)>,
}

/// Pairs of a block and the index of a slot that needs a phi there.
pub fn place(slots: &[Slot], graph: &Graph, dominators: &Dominators) -> Vec<(Block, usize)> {
    let states = vec![State::default(); graph.block_count()];
    let mut placer = Placer { graph, dominators, states, slot: 0, stack: Vec::new(), places: Vec::new() };
    for (index, slot) in slots.iter().enumerate() {
        let sees_one_store = match slot.writers[..] {
            [] => true,
            [writer] => {
                slot.readers.iter().all(|&reader| reader != writer && dominators.dominates(writer, reader))
            }
            _ => slot.readers.is_empty(),
        };
        if !sees_one_store {
            placer.slot = index;
            placer.mark_live(slot);
            placer.walk_frontier(slot);
        }
    }
    placer.places
}

impl Placer<'_> {
    fn state(&mut self, block: Block) -> &mut State {
        let state = &mut self.states[block.index()];
        if state.slot != self.slot {
            *state = State { slot: self.slot, ..State::default() };
        }
        state
    }

    /// Marks the blocks at whose start the slot's value may still be loaded.
    fn mark_live(&mut self, slot: &Slot) {
        for &writer in &slot.writers {
            self.state(writer).writes = true;
        }
        self.stack.extend(&slot.readers);
        while let Some(block) = self.stack.pop() {
            if std::mem::replace(&mut self.state(block).is_live, true) {
                continue;
            }
            for &predecessor in self.graph.predecessors(block) {
                if !self.state(predecessor).writes {
                    self.stack.push(predecessor);
                }
            }
        }
    }

    fn walk_frontier(&mut self, slot: &Slot) {
        let dominators = self.dominators;
        let mut roots: BinaryHeap<_> =
            slot.writers.iter().map(|&block| (dominators.depth(block), block)).collect();
        while let Some((root_depth, root)) = roots.pop() {
            self.stack.push(root);
            while let Some(block) = self.stack.pop() {
                if std::mem::replace(&mut self.state(block).is_walked, true) {
                    continue;
                }
                for &join in self.graph.successors(block) {
                    let state = self.state(join);
                    if state.is_live && !state.has_phi && dominators.depth(join) <= root_depth {
                        state.has_phi = true;
                        self.places.push((join, self.slot));
                        roots.push((dominators.depth(join), join));
                    }
                }
                for &child in dominators.children(block) {
                    if self.state(child).is_live {
                        self.stack.push(child);
                    }
                }
            }
        }
    }
}
