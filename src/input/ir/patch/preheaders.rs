//! Finds the block for each loop's set-up, or decides that one must be made.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Instruction, Place, Subject};
use crate::facts::Block;
use crate::ir::body::Op;

/// How a patched loop is entered.
pub struct Entrance {
    pub latch: Block,
    /// The blocks outside the loop that branch to its header, each once for every edge.
    pub edges: SmallVec<[Block; 2]>,
    pub latch_edges: usize,
    /// Whether those edges go to a new block.
    pub is_split: bool,
}

/// `written` are the indices of the new instructions that appear in the text.
pub fn entrances(subject: &Subject, written: &[usize]) -> FxHashMap<Block, Entrance> {
    let Subject { body, patch, .. } = subject;
    let empty = |latch| Entrance { latch, edges: SmallVec::new(), latch_edges: 0, is_split: false };
    let mut entrances: FxHashMap<_, _> =
        patch.latches.iter().map(|(&header, &latch)| (header, empty(latch))).collect();
    for (from, to) in body.edges() {
        match entrances.get_mut(&to) {
            Some(entrance) if entrance.latch == from => entrance.latch_edges += 1,
            Some(entrance) => entrance.edges.push(from),
            None => {}
        }
    }
    for &index in written {
        if let (Place::Preheader(header), instruction) = patch.instructions[index] {
            let entrance = entrances.get_mut(&header).expect("each header has its latch");
            let is_jump =
                |from| body[body.terminator(from)].op == Op::Branch && body.successors(from).len() == 1;
            let has_room = matches!(entrance.edges[..], [from] if is_jump(from));
            entrance.is_split |= !has_room || matches!(instruction, Instruction::Entry(_));
        }
    }
    entrances
}
