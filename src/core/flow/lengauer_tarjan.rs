//! Immediate dominators by Lengauer and Tarjan's algorithm with path compression.
//!
//! Vertices are numbers in depth-first preorder.

use super::Graph;
use crate::facts::Block;

const NONE: usize = usize::MAX;

/// For each block, its immediate dominator.
pub(super) fn immediate_dominators(graph: &Graph) -> Vec<Option<Block>> {
    let tree = &graph.search_tree;
    let mut vertex_of = vec![NONE; graph.block_count()];
    for (vertex, (block, _)) in tree.iter().enumerate() {
        vertex_of[block.index()] = vertex;
    }

    let mut forest = Forest::new(tree.len());
    let mut dominator = vec![0; tree.len()];
    // For each vertex, a linked list of the vertices that it semidominates.
    let mut first_waiting = vec![NONE; tree.len()];
    let mut next_waiting = vec![NONE; tree.len()];
    for (vertex, &(block, parent)) in tree.iter().enumerate().skip(1).rev() {
        for predecessor in graph.predecessors(block) {
            let least = forest.least_on_path(vertex_of[predecessor.index()]);
            forest.semi[vertex] = forest.semi[vertex].min(forest.semi[least]);
        }
        next_waiting[vertex] = std::mem::replace(&mut first_waiting[forest.semi[vertex]], vertex);

        let parent = vertex_of[parent.index()];
        forest.ancestor[vertex] = parent;
        let mut waiting = std::mem::replace(&mut first_waiting[parent], NONE);
        while waiting != NONE {
            let least = forest.least_on_path(waiting);
            let is_lower = forest.semi[least] < forest.semi[waiting];
            dominator[waiting] = if is_lower { least } else { parent };
            waiting = next_waiting[waiting];
        }
    }

    let mut immediate = vec![None; graph.block_count()];
    for (vertex, (block, _)) in tree.iter().enumerate().skip(1) {
        if dominator[vertex] != forest.semi[vertex] {
            dominator[vertex] = dominator[dominator[vertex]];
        }
        immediate[block.index()] = Some(tree[dominator[vertex]].0);
    }
    immediate
}

/// The part of the search tree that has been processed.
struct Forest {
    semi: Vec<usize>,
    ancestor: Vec<usize>,
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    fn new(size: usize) -> Self {
        let vertices = Vec::from_iter(0..size);
        Self { semi: vertices.clone(), ancestor: vec![NONE; size], least: vertices, path: Vec::new() }
    }

    /// The vertex with the least semidominator from `vertex` up to, but without, its root.
    fn least_on_path(&mut self, vertex: usize) -> usize {
        let mut top = vertex;
        while self.ancestor[top] != NONE && self.ancestor[self.ancestor[top]] != NONE {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            if self.semi[self.least[above]] < self.semi[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.least[vertex]
    }
}
