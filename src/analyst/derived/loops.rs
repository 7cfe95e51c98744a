//! The rows about the counts and the order of loops.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::Derived;
use super::cell::row;
use crate::analysis::Depth;
use crate::facts::Flag;
use crate::model::rows_with;

impl Derived<'_, '_> {
    pub(super) fn add_neighbours(&mut self) {
        let (analysis, function, tables) = (self.analysis, self.analysis.function, &mut self.tables);
        let in_order = function.loops().ordered_by(|l| l.header().time()).enumerate();
        tables.loop_order.extend(in_order.map(|(position, l)| row![l, position]));
        if !(tables.next_loop.is_wanted
            || tables.between_loops.is_wanted
            || analysis.options.depth == Depth::Neighbours)
        {
            return;
        }
        let (facts, ways) = (function.facts, function.loops().filter_map(|l| Some((l, l.way_to_next()?))));
        let touches = |id| {
            !rows_with(&facts.access, id, |row| row.0).is_empty()
                || !rows_with(&facts.memory_effect, id, |row| row.0).is_empty()
                || !function.value(id).touches().is_empty()
        };
        for (l, (way, next)) in ways {
            tables.next_loop.push(row![l, next]);
            let between =
                function.live_values().filter(|it| it.block().is_some_and(|block| way.contains(&block)));
            tables
                .between_loops
                .extend(between.filter(|it| touches(it.id) && !it.has(Flag::Lifetime)).map(|it| row![l, it]));
            let onward = analysis.loops[l.id.index()].concurrency.onward.iter();
            let (plain, by_calls): (Vec<_>, Vec<_>) =
                onward.partition(|it| it.0.by_call.or(it.1.by_call).is_none());
            tables
                .neighbour_dependence
                .extend(plain.into_iter().map(|&(a, b, it)| row![l, next, a, b, it.direction()]));
            let by_calls =
                by_calls.into_iter().map(|&(a, b, it)| (a.instruction, b.instruction, it.direction()));
            tables
                .neighbour_call_dependence
                .extend(by_calls.unique().map(|(a, b, sign)| row![l, next, a, b, sign]));
        }
    }

    pub(super) fn add_loops(&mut self) {
        for findings in &self.analysis.loops {
            let wants_runs = self.tables.loop_runs.is_wanted || self.tables.loop_constant_runs.is_wanted;
            let runs =
                findings.count.filter(|_| wants_runs).map(|it| self.wording().exact_runs(it.0, findings.of));
            let (l, tables) = (findings.of, &mut self.tables);
            tables.loop_runs.extend(runs.map(|runs| row![l, runs]));
            tables
                .loop_constant_runs
                .extend(runs.and_then(|it| Some(row![l, i128::try_from(it.constant()?).ok()?])));
            tables.bounds_check.extend(findings.bounds_checks.iter().map(|it| row![l, it.0]));
            tables
                .removable_check
                .extend(findings.bounds_checks.iter().filter(|it| it.1).map(|it| row![it.0]));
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
