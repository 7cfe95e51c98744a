//! The rows about dependences, and about whether iterations may run at once.

use itertools::Itertools;

use super::Derived;
use super::cell::row;
use crate::rules::dependences::{Dependence, Parallelism};

impl Derived<'_, '_> {
    pub(super) fn add_dependences(&mut self) {
        self.add_directives();
        for findings in &self.analysis.loops {
            let (l, found, tables) = (findings.of, &findings.concurrency, &mut self.tables);
            tables.independent_loop.extend(found.is_independent.then(|| row![l]));
            if let Parallelism::Vectorisable(Some(width)) = found.verdict {
                tables.vector_width.push(row![l, width]);
            }
            let witnesses = found.witnesses.iter().filter(|it| found.blockers.contains(&it.of));
            tables
                .certain_dependence
                .extend(witnesses.take(1).map(|it| row![l, it.iterations[0], it.iterations[1]]));
            let reductions = found.reductions.iter().map(|it| (it.accumulator, <&str>::from(it.operator)));
            tables
                .loop_reduction
                .extend(reductions.unique().map(|(value, operator)| row![l, value, operator]));
            let blockers = found.blockers.iter().filter_map(|it| Some((<&str>::from(it), it.culprit()?)));
            tables.loop_blocker.extend(blockers.unique().map(|(kind, culprit)| row![l, kind, culprit]));
            tables.against_layout.extend(
                found.cross_walks.iter().map(|it| row![it.access, it.outer, <&str>::from(it.interchange)]),
            );

            for walk in &found.cross_walks {
                let caveats = walk.caveats.iter();
                tables
                    .interchange_caveat
                    .extend(caveats.map(|it| row![walk.access, walk.outer, <&str>::from(it), it.culprit()]));
            }

            let (by_calls, own): (Vec<&Dependence<'_>>, Vec<_>) =
                found.dependences.iter().partition(|it| it.is_by_call());
            let word = |it: &Dependence<'_>| it.distances.map_or_else(<&str>::from, |_| it.hazard().into());
            let by_calls =
                by_calls.into_iter().map(|it| (it.source.instruction, it.sink.instruction, word(it)));
            tables.call_dependence.extend(by_calls.unique().map(|(a, b, hazard)| row![l, a, b, hazard]));

            let undecided =
                own.iter().filter_map(|it| Some((it.source, it.sink, <&str>::from(it.distances.err()?))));
            tables.undecided_pair.extend(undecided.unique().map(|(a, b, cause)| row![l, a, b, cause]));
            let decided = || own.iter().filter(|it| it.distances.is_ok());
            let hazards = decided().map(|it| (it.source, it.sink, <&str>::from(it.hazard())));
            tables.dependence.extend(hazards.unique().map(|(a, b, hazard)| row![l, a, b, hazard]));
            let steps = || {
                decided().flat_map(|it| {
                    it.in_shared_loops().into_iter().flatten().map(|step| (it.source, it.sink, step))
                })
            };
            let directions = steps().map(|(a, b, (within, distance))| (a, b, within, distance.direction()));
            tables
                .dependence_direction
                .extend(directions.unique().map(|(a, b, within, sign)| row![l, a, b, within, sign]));
            let distances =
                steps().filter_map(|(a, b, (within, distance))| Some((a, b, within, distance.constant()?)));
            tables
                .dependence_distance
                .extend(distances.unique().map(|(a, b, within, count)| row![l, a, b, within, count]));

            if tables.loop_verdict.is_wanted {
                let condition = self.add_assumptions(&found.assumptions);
                self.tables.loop_verdict.push(row![l, <&str>::from(found.verdict), condition]);
            }
        }
    }
}
