//! Control flow derived from the `edge` facts: reachability, dominators and natural loops.
//!
//! Nothing here recurses, and all of it takes near-linear time on any graph.

mod adjacency;
mod dominators;
mod graph;
mod lengauer_tarjan;
mod loops;
#[cfg(test)]
mod tests;

pub use dominators::Dominators;
pub use graph::Graph;
pub use loops::{Loop, Loops, MAX_DEPTH};

use crate::facts::{Block, FunctionFacts};

/// The control flow of one function.
#[derive(Debug)]
pub struct Flow {
    pub graph: Graph,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Flow {
    pub fn of(facts: &FunctionFacts) -> Self {
        let graph = Graph::new(facts.block.len(), facts.edge.iter().copied());
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        Self { graph, dominators, loops }
    }

    /// Whether the edge closes a cycle that is none of the loops.
    pub fn is_stray(&self, from: Block, to: Block) -> bool {
        self.graph.is_reachable(from)
            && self.graph.is_retreating(from, to)
            && !self.loops.headed_by(to).is_some_and(|l| self.loops.contains(l, from))
    }
}
