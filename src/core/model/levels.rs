//! The control flow of one iteration: each loop's body as an acyclic graph, with its inner loops as nodes.

use crate::sorting::{Ordered, sort};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::function::{Function, rows_with};
use super::handles::{Block, Edge, Loop};
use crate::algebra::Time;
use crate::facts;
use crate::flow::{Dominators, Graph};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node<'a> {
    Block(Block<'a>),
    /// A whole run of the loop.
    Loop(Loop<'a>),
}

impl<'a> Node<'a> {
    /// The block, or the loop around it, that lies directly in the level.
    pub fn at(block: Block<'a>, level: Option<Loop<'a>>) -> Self {
        block.loops().take_while(|&l| Some(l) != level).last().map_or(Node::Block(block), Node::Loop)
    }

    pub fn block(self) -> Block<'a> {
        match self {
            Node::Block(block) => block,
            Node::Loop(l) => l.header(),
        }
    }

    /// The loop in whose body it lies.
    pub fn level(self) -> Option<Loop<'a>> {
        match self {
            Node::Block(block) => block.innermost_loop(),
            Node::Loop(l) => l.parent(),
        }
    }

    /// The nearest node of their level that every path to either passes.
    pub fn common_dominator(self, other: Self) -> Self {
        let function = self.block().function;
        Node::at(
            function.block(function.flow.dominators.common(self.block().id, other.block().id)),
            self.level(),
        )
    }

    /// In the graph of all levels, where 0 is the end of an iteration.
    fn number(self) -> facts::Block {
        let blocks = self.block().function.facts.block.len();
        facts::Block(match self {
            Node::Block(block) => 1 + block.id.index(),
            Node::Loop(l) => 1 + blocks + l.id.index(),
        } as u32)
    }
}

fn place_of<'a>(l: &Loop<'a>) -> (Option<Loop<'a>>, Time) {
    (l.parent(), l.header().time())
}

pub struct Levels<'a> {
    /// Each node, with one that it can directly follow and an edge between them. Sorted.
    steps: Vec<(Node<'a>, Node<'a>, Edge<'a>)>,
    post_dominators: Dominators,
    /// By their parents, and then in the order in which they can run.
    loops: Vec<Loop<'a>>,
}

impl<'a> Levels<'a> {
    /// Edges into `doomed` blocks are never taken.
    pub fn of(function: &'a Function<'a>, doomed: &FxHashSet<Block<'a>>) -> Self {
        let (graph, end) = (&function.flow.graph, facts::Block(0));
        let (mut steps, mut reversed) = (Vec::new(), Vec::new());
        for from in graph.order().iter().map(|&id| function.block(id)) {
            let targets = graph.successors(from.id).iter().map(|&id| function.block(id));
            let targets = targets.filter(|to| !doomed.contains(to)).collect_vec();
            reversed.extend(targets.is_empty().then(|| (end, Node::Block(from).number())));
            for to in targets {
                let left = from.loops().take_while(|l| !l.contains(to)).map(Node::Loop);
                let mut nodes = std::iter::once(Node::Block(from)).chain(left).collect_vec();
                let outermost = nodes.pop_if(|_| !from.to(to).is_retreating());
                reversed.extend(nodes.iter().map(|node| (end, node.number())));
                steps.extend(outermost.map(|node| (Node::at(to, node.level()), node, from.to(to))));
            }
        }
        sort(&mut steps);
        reversed.extend(steps.iter().map(|(to, from, _)| (to.number(), from.number())));
        let nodes = 1 + function.facts.block.len() + function.flow.loops.len();
        let loops = function.loops().ordered_by(place_of).collect();
        Levels { steps, post_dominators: Dominators::new(&Graph::new(nodes, reversed)), loops }
    }

    /// Two loops of one level, and those between them.
    pub fn loops_from(&self, first: Loop<'a>, last: Loop<'a>) -> impl Iterator<Item = Loop<'a>> {
        let position = |l: Loop<'a>| self.loops.partition_point(|it| place_of(it) < place_of(&l));
        self.loops[position(first)..=position(last)].iter().copied()
    }

    pub fn steps_to(&self, node: Node<'a>) -> &[(Node<'a>, Node<'a>, Edge<'a>)] {
        rows_with(&self.steps, node, |row| row.0)
    }

    /// The nearest earlier node of its level that runs exactly when this one does.
    pub fn twin_of(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.steps_to(node).first()?;
        let above = Node::at(node.block().immediate_dominator()?, node.level());
        (self.post_dominators.immediate(above.number()) == Some(node.number())).then_some(above)
    }
}
