//! Natural loops and how they nest.
//!
//! A back edge is one whose target dominates its source. A header's loop is the blocks that reach
//! one of its back edges without passing through it. A cycle with several entries is no loop.

use std::iter::successors;

use super::{Dominators, Graph};
use crate::facts::Block;

/// Loops nested deeper are not listed: their blocks belong to the listed ancestor.
pub const MAX_DEPTH: u32 = 64;

/// A natural loop, numbered in preorder of the loop tree, siblings by their headers' ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(pub u32);

impl Loop {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The loop tree of one function.
#[derive(Debug)]
pub struct Loops {
    nodes: Vec<Node>,
    innermost: Vec<Option<Loop>>,
    is_too_deep: bool,
}

#[derive(Debug)]
struct Node {
    header: Block,
    latches: Vec<Block>,
    parent: Option<Loop>,
    depth: u32,
    last_descendant: Loop,
}

impl Loops {
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let Nesting { mut latches, enclosing_header } = Nesting::find(graph, dominators);
        let mut loops =
            Self { nodes: Vec::new(), innermost: vec![None; graph.block_count()], is_too_deep: false };

        // Pushed in descending order, so that they are popped in ascending order.
        let mut pending = Vec::new();
        let mut subloops = vec![Vec::new(); graph.block_count()];
        for index in (0..graph.block_count()).rev().filter(|&index| !latches[index].is_empty()) {
            let header = Block(index as u32);
            match enclosing_header[index] {
                Some(outer) => subloops[outer.index()].push(header),
                None => pending.push((header, None)),
            }
        }
        while let Some((header, parent)) = pending.pop() {
            let depth = parent.map_or(1, |parent| loops.depth(parent) + 1);
            if depth > MAX_DEPTH {
                loops.is_too_deep = true;
                continue;
            }
            let id = Loop(loops.nodes.len() as u32);
            let latches = std::mem::take(&mut latches[header.index()]);
            loops.nodes.push(Node { header, latches, parent, depth, last_descendant: id });
            loops.innermost[header.index()] = Some(id);
            pending.extend(subloops[header.index()].iter().map(|&inner| (inner, Some(id))));
        }

        for index in (0..loops.len()).rev() {
            let Node { parent, last_descendant, .. } = loops.nodes[index];
            if let Some(parent) = parent {
                let last = &mut loops.nodes[parent.index()].last_descendant;
                *last = last_descendant.max(*last);
            }
        }
        for block in graph.order() {
            if let (None, Some(header)) = (loops.innermost(*block), enclosing_header[block.index()]) {
                loops.innermost[block.index()] = loops.innermost(header);
            }
        }
        loops
    }

    /// Every loop, outer before inner.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + Clone + use<> {
        (0..self.nodes.len() as u32).map(Loop)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn header(&self, of: Loop) -> Block {
        self.nodes[of.index()].header
    }

    pub fn parent(&self, of: Loop) -> Option<Loop> {
        self.nodes[of.index()].parent
    }

    /// 1 for an outermost loop.
    pub fn depth(&self, of: Loop) -> u32 {
        self.nodes[of.index()].depth
    }

    /// Whether no listed loop lies inside it.
    pub fn is_leaf(&self, of: Loop) -> bool {
        self.nodes[of.index()].last_descendant == of
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()]
    }

    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| self.encloses(outer, inner))
    }

    /// Reflexive.
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        outer <= inner && inner <= self.nodes[outer.index()].last_descendant
    }

    /// The loops that contain the block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> + Clone {
        successors(self.innermost(block), |&inner| self.parent(inner))
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&inner| self.header(inner) == block)
    }

    /// The sources of the loop's back edges, in order of block id.
    pub fn latches(&self, of: Loop) -> &[Block] {
        &self.nodes[of.index()].latches
    }

    /// Whether some loop is not listed because it lies deeper than `MAX_DEPTH`.
    pub fn is_too_deep(&self) -> bool {
        self.is_too_deep
    }
}

/// For each block: the sources of the back edges to it, and the header of the innermost loop that
/// contains it, other than its own.
struct Nesting {
    latches: Vec<Vec<Block>>,
    enclosing_header: Vec<Option<Block>>,
}

impl Nesting {
    /// Works from the inside out, collapsing each loop into its header so that no block is walked twice.
    fn find(graph: &Graph, dominators: &Dominators) -> Self {
        let mut latches = vec![Vec::new(); graph.block_count()];
        let mut enclosing_header = vec![None; graph.block_count()];
        let mut collapsed_into: Vec<_> = (0..graph.block_count() as u32).map(Block).collect();
        let mut pending = Vec::new();
        for &header in graph.order().iter().rev() {
            let predecessors = graph.predecessors(header).iter();
            pending.extend(predecessors.filter(|&&from| dominators.dominates(header, from)));
            latches[header.index()].clone_from(&pending);
            while let Some(block) = pending.pop() {
                let block = representative(&mut collapsed_into, block);
                if block != header {
                    collapsed_into[block.index()] = header;
                    enclosing_header[block.index()] = Some(header);
                    pending.extend(graph.predecessors(block));
                }
            }
        }
        Self { latches, enclosing_header }
    }
}

/// Union-find with path halving.
fn representative(collapsed_into: &mut [Block], mut block: Block) -> Block {
    while collapsed_into[block.index()] != block {
        let grandparent = collapsed_into[collapsed_into[block.index()].index()];
        collapsed_into[block.index()] = grandparent;
        block = grandparent;
    }
    block
}
