//! Where a loop tests, which decides how its back edges relate to the runs of its body.

use rustc_hash::FxHashSet;

use crate::model::{Block, Loop};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Testing {
    /// The body runs once for each back edge.
    #[default]
    AtTheTop,
    /// A write or an inner loop comes before the first test, and runs once more than the rest.
    Midway,
    /// The body runs once more than the back edges are taken.
    AtTheBottom,
}

impl Testing {
    pub(super) fn of<'a>(l: Loop<'a>, exits: &[Block<'a>], writing_blocks: &FxHashSet<Block<'a>>) -> Self {
        let first_exit = exits.iter().copied().min_by_key(|exit| (!l.always_runs(*exit), exit.time()));
        let dominators = std::iter::successors(first_exit, |block| block.immediate_dominator());
        let does_work =
            |block: Block<'a>| writing_blocks.contains(&block) || block.innermost_loop() != Some(l);
        if l.latches().any(|latch| exits.contains(&latch)) {
            Testing::AtTheBottom
        } else if dominators.take_while(|&block| l.contains(block)).any(does_work) {
            Testing::Midway
        } else {
            Testing::AtTheTop
        }
    }
}
