//! The rows about control flow.

use std::iter::successors;

use itertools::Itertools;

use super::Derived;
use super::cell::row;
use crate::facts;
use crate::flow::{Dominators, Graph};
use crate::model::{Block, Loop};

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_control_flow(&mut self) {
        let (function, tables) = (self.analysis.function, &mut self.tables);
        let blocks =
            || function.facts.block.iter().map(|row| function.block(row.0)).filter(|it| it.is_reachable());
        let placed = || blocks().filter_map(|block| Some((block, block.innermost_loop()?)));
        tables.block_loop.extend(placed().map(|(block, l)| row![block, l]));
        tables.loop_contains.extend(blocks().flat_map(|block| block.loops().map(move |l| row![l, block])));
        tables
            .immediate_dominator
            .extend(blocks().filter_map(|block| Some(row![block, block.immediate_dominator()?])));

        let guards = blocks().flat_map(|block| block.guards().unique().map(move |it| (block, it)));
        tables.guard.extend(guards.map(|(block, it)| row![block, it.left, it.predicate, it.right]));

        let edges =
            || function.facts.edge.iter().map(|&(from, to)| (function.block(from), function.block(to)));
        let exits = || {
            edges().flat_map(|(from, to)| {
                from.loops().filter(move |l| !l.contains(to)).map(move |l| (l, from, to))
            })
        };
        tables.loop_exit.extend(exits().map(|(l, from, to)| row![l, from, to]));
        let steady = || placed().filter(|&(block, l)| l.always_runs(block));
        tables.runs_every_iteration.extend(steady().map(|(block, l)| row![block, l]));
        if tables.runs_before_exits.is_wanted {
            let exiting = exits().map(|(l, from, _)| (l, from)).into_group_map();
            let is_first = |&(block, l): &(Block<'a>, Loop<'a>)| {
                exiting.get(&l).into_iter().flatten().all(|&it| block.dominates(it))
            };
            tables.runs_before_exits.extend(steady().filter(is_first).map(|(block, l)| row![block, l]));
        }
    }

    pub(super) fn add_post_dominance(&mut self) {
        let (function, tables) = (self.analysis.function, &mut self.tables);
        if !(tables.immediate_post_dominator.is_wanted || tables.control_dependence.is_wanted) {
            return;
        }
        // These are the dominators of the reversed graph, whose block 0 stands for the end of the function.
        let (end, reversed) = (facts::Block(0), |it: Block<'a>| facts::Block(it.id.0 + 1));
        let blocks = || function.flow.graph.order().iter().map(|&id| function.block(id));
        let edges = || blocks().flat_map(|from| from.successors().map(move |to| (from, to)));
        let ends = blocks().filter(|it| it.successors().len() == 0).map(|it| (end, reversed(it)));
        let all = edges().map(|(from, to)| (reversed(to), reversed(from))).chain(ends);
        let tree = Dominators::new(&Graph::new(function.facts.block.len() + 1, all));
        let after = |it: &Block<'a>| {
            Some(function.block(facts::Block(tree.immediate(reversed(*it))?.0.checked_sub(1)?)))
        };
        tables.immediate_post_dominator.extend(blocks().filter_map(|it| Some(row![it, after(&it)?])));
        for (from, to) in edges().filter(|it| it.0.successors().len() > 1) {
            let dependent = successors(Some(to), after).take_while(|&it| Some(it) != after(&from));
            tables.control_dependence.extend(dependent.map(|it| row![it, from, to]));
        }
    }
}
