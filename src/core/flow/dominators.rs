//! The dominator tree and its queries.

use super::Graph;
use super::adjacency::Adjacency;
use super::lengauer_tarjan::immediate_dominators;
use crate::facts::Block;

/// The dominator tree of the reachable blocks.
#[derive(Debug)]
pub struct Dominators {
    immediate: Vec<Option<Block>>,
    children: Adjacency,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The subtree has the preorder numbers `first..first + size`. It is empty if unreachable.
    first: u32,
    size: u32,
    depth: u32,
    /// An ancestor at a skew-binary distance, so that any ancestor is O(log n) hops away.
    jump: Block,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let immediate = immediate_dominators(graph);
        let parent_and_child = |&block: &Block| Some((immediate[block.index()]?, block));
        let tree_edges: Vec<_> = graph.order().iter().filter_map(parent_and_child).collect();

        let unreachable = Node { first: u32::MAX, size: 0, depth: 0, jump: Block(0) };
        let mut nodes = vec![unreachable; graph.block_count()];
        for block in graph.order() {
            nodes[block.index()] = Node { first: 0, size: 1, ..unreachable };
        }
        for (parent, child) in tree_edges.iter().rev() {
            nodes[parent.index()].size += nodes[child.index()].size;
        }

        let children = Adjacency::new(graph.block_count(), tree_edges);
        for &block in graph.order() {
            let parent = nodes[block.index()];
            let once = nodes[parent.jump.index()];
            let twice = nodes[once.jump.index()];
            let hops_are_equal = parent.depth - once.depth == once.depth - twice.depth;
            let jump = if hops_are_equal { once.jump } else { block };
            let mut first = parent.first + 1;
            for child in children.of(block) {
                let size = nodes[child.index()].size;
                nodes[child.index()] = Node { first, size, depth: parent.depth + 1, jump };
                first += size;
            }
        }
        Self { immediate, children, nodes }
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.immediate[block.index()]
    }

    /// The blocks that `block` immediately dominates, in order of block id.
    pub fn children(&self, block: Block) -> &[Block] {
        self.children.of(block)
    }

    /// Reflexive; false if either block is unreachable.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let above = &self.nodes[above.index()];
        self.nodes[below.index()].first.wrapping_sub(above.first) < above.size
    }

    /// In this order, the blocks that one dominates follow it without a gap.
    pub fn preorder(&self, block: Block) -> u32 {
        self.nodes[block.index()].first
    }

    /// 0 for the entry and for unreachable blocks.
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block.index()].depth
    }

    /// The nearest common dominator; the entry if either block is unreachable.
    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while !self.dominates(first, second) {
            let Some(parent) = self.immediate(first) else {
                return Block(0);
            };
            let jump = self.nodes[first.index()].jump;
            first = if self.dominates(jump, second) { parent } else { jump };
        }
        first
    }
}
