//! The rows about loops and control flow.

use itertools::Itertools;

use super::Derived;
use super::cell::row;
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

    pub(super) fn add_loops(&mut self) {
        for findings in &self.analysis.loops {
            let (l, tables) = (findings.of, &mut self.tables);
            tables.natural_loop.push(row![l, l.depth()]);
            tables.loop_parent.extend(l.parent().map(|parent| row![l, parent]));
            tables.loop_count.extend(findings.count.map(|(count, method)| row![l, count, method]));
            let constant = findings.count.and_then(|(count, _)| i128::try_from(count.constant()?).ok());
            tables.loop_constant_count.extend(constant.map(|count| row![l, count]));
            tables.loop_symbolic_bound.extend(findings.symbolic_max.map(|bound| row![l, bound]));
            tables.loop_constant_bound.extend(findings.constant_max.map(|bound| row![l, bound]));
            tables.loop_trip_multiple.extend(findings.trip_multiple.map(|multiple| row![l, multiple]));
            tables.loop_reason.extend(findings.reason.map(|it| row![l, it.cause, it.culprit]));
            tables.may_overlap.extend(findings.may_overlap.iter().map(|&(a, b)| row![l, a, b]));
            if let Some(conditional) = &findings.conditional {
                let condition = self.add_condition(conditional);
                self.tables.conditional_count.push(row![l, conditional.answer, condition]);
            }
        }
    }
}
