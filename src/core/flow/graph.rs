//! The reachable part of a control-flow graph.

use super::adjacency::Adjacency;
use crate::facts::Block;

const UNREACHABLE: u32 = u32::MAX;

/// A control-flow graph whose entry is block 0. Edges out of unreachable blocks are left out.
#[derive(Debug)]
pub struct Graph {
    successors: Adjacency,
    predecessors: Adjacency,
    order: Vec<Block>,
    ranks: Vec<u32>,
    /// The reachable blocks in depth-first preorder, each with its parent in the search.
    pub(super) search_tree: Vec<(Block, Block)>,
}

impl Graph {
    pub fn new(block_count: usize, edges: impl IntoIterator<Item = (Block, Block)>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().collect();
        let mut successors = Adjacency::new(block_count, edges.clone());
        let (search_tree, order) = search(block_count, &successors);
        let mut ranks = vec![UNREACHABLE; block_count];
        for (rank, block) in (0..).zip(&order) {
            ranks[block.index()] = rank;
        }
        if order.len() < block_count {
            edges.retain(|(from, _)| ranks[from.index()] != UNREACHABLE);
            successors = Adjacency::new(block_count, edges.clone());
        }
        let reversed = edges.into_iter().map(|(from, to)| (to, from)).collect();
        let predecessors = Adjacency::new(block_count, reversed);
        Self { successors, predecessors, order, ranks, search_tree }
    }

    /// The number of blocks, reachable or not.
    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }

    /// In order of block id.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.of(block)
    }

    /// In order of block id.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.of(block)
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHABLE
    }

    /// The reachable blocks in reverse post-order.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The block's position in `order`; `u32::MAX` if it is unreachable.
    pub fn rank(&self, block: Block) -> u32 {
        self.ranks[block.index()]
    }

    /// Every cycle, irreducible ones too, has a retreating edge.
    pub fn is_retreating(&self, from: Block, to: Block) -> bool {
        self.rank(to) <= self.rank(from)
    }
}

/// The depth-first search tree in preorder, and the reverse post-order.
fn search(block_count: usize, successors: &Adjacency) -> (Vec<(Block, Block)>, Vec<Block>) {
    if block_count == 0 {
        return Default::default();
    }
    let entry = Block(0);
    let mut tree = Vec::with_capacity(block_count);
    tree.push((entry, entry));
    let mut order = Vec::with_capacity(block_count);
    let mut seen = vec![false; block_count];
    seen[entry.index()] = true;
    let mut path = vec![(entry, successors.of(entry).iter())];
    while let Some((block, rest)) = path.last_mut() {
        // Visiting the last successor first keeps the result close to the order of the text.
        if let Some(&next) = rest.rfind(|next| !seen[next.index()]) {
            seen[next.index()] = true;
            tree.push((next, *block));
            path.push((next, successors.of(next).iter()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    (tree, order)
}
