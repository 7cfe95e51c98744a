//! A list of blocks for each block.

use crate::facts::Block;
use crate::sorting::Groups;

#[derive(Debug)]
pub(super) struct Adjacency(Groups<Block>);

impl Adjacency {
    /// Each list is sorted and free of duplicates.
    pub fn new(block_count: usize, pairs: Vec<(Block, Block)>) -> Self {
        let mut pairs = Vec::from_iter(pairs.into_iter().map(|(source, target)| (source.0, target)));
        pairs.sort_unstable_by_key(|&(source, target)| u64::from(target.0) << 32 | u64::from(source));
        pairs.dedup();
        Self(Groups::new(block_count, &pairs))
    }

    #[inline]
    pub fn of(&self, block: Block) -> &[Block] {
        self.0.of(block.0)
    }
}
