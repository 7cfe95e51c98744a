//! A list of blocks for each block, in two allocations.

use crate::facts::Block;

#[derive(Debug)]
pub(super) struct Adjacency {
    starts: Vec<u32>,
    targets: Vec<Block>,
}

impl Adjacency {
    /// Each list is sorted and free of duplicates.
    pub fn new(block_count: usize, mut pairs: Vec<(Block, Block)>) -> Self {
        pairs.sort_unstable_by_key(|(source, target)| u64::from(source.0) << 32 | u64::from(target.0));
        pairs.dedup();
        let mut starts = vec![0; block_count + 1];
        for (source, _) in &pairs {
            starts[source.index() + 1] += 1;
        }
        for index in 0..block_count {
            starts[index + 1] += starts[index];
        }
        let targets = pairs.into_iter().map(|(_, target)| target).collect();
        Self { starts, targets }
    }

    pub fn of(&self, block: Block) -> &[Block] {
        &self.targets[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}
