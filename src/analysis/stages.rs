//! The order of the stages. All functions of a batch go through one stage before any goes through the next.

use std::iter::zip;

use itertools::{Itertools, izip};

use super::counting::Counted;
use super::evolution::Evolution;
use super::stopwatch::{Stage, Stopwatch};
use super::{Analysis, Depth, Limit, Options, inputs};
use crate::model::Function;
use crate::rules::Solved;
use crate::rules::structure::Structure;

pub(super) fn structure<'a>(function: &'a Function<'a>) -> Box<Solved<Structure<'a>>> {
    // The facts already have what the memory rules find. They run again, so that the journal has it too.
    if function.journal.is_some() {
        super::forwarding::search(function);
    }
    let rules = Box::new(inputs::solved_structure(function));
    rules.proved.iter().for_each(|&(value, flag)| value.prove(flag));
    rules.range.iter().for_each(|&(value, range)| _ = value.narrow(range));
    rules
}

pub(super) fn run<'a>(
    functions: &'a [Function<'a>],
    options: Options,
    stopwatch: &Stopwatch,
) -> Vec<Analysis<'a>> {
    let structures = stopwatch.time(Stage::Structure, || functions.iter().map(structure).collect_vec());
    if options.depth == Depth::Structure {
        let bare = |(function, structure)| Analysis::new(function, options, structure, &Counted::default());
        return zip(functions, structures).map(bare).collect();
    }
    let settled =
        Evolution::run(zip(functions, structures.iter().map(|it| &***it)), options.left_out, stopwatch);
    let mut analyses = izip!(functions, structures, &settled)
        .map(|(function, structure, settled)| Analysis::new(function, options, structure, &settled.counted))
        .collect_vec();
    let has_loops = |analysis: &Analysis<'a>| !analysis.loops.is_empty() && !options.left_out.strides;

    stopwatch.time(Stage::Reasons, || {
        zip(&mut analyses, &settled)
            .filter(|it| has_loops(it.0))
            .for_each(|(it, settled)| it.explain(settled))
    });
    if options.depth == Depth::Scalars {
        return analyses;
    }
    let reloads = stopwatch.time(Stage::Predicated, || {
        zip(&mut analyses, &settled)
            .map(
                |(it, settled)| if has_loops(it) { it.find_conditional_answers(settled) } else { Vec::new() },
            )
            .collect_vec()
    });
    let objects = stopwatch.time(Stage::Aliases, || {
        zip(&mut analyses, reloads).map(|(it, reloads)| it.disambiguate(reloads)).collect_vec()
    });
    for (analysis, settled) in zip(&mut analyses, settled) {
        let function = analysis.function;
        let limits = [
            (Limit::ExpressionSize, function.has_outgrown_values()),
            (Limit::LoopDepth, function.flow.loops.is_too_deep()),
            (
                Limit::Effort,
                settled.is_cut_short
                    || function.facts.added.is_cut_short
                    || function.ranges.is_effort_spent()
                    || function.has_left_out_guards()
                    || !analysis.structure.set_aside.is_empty()
                    || !inputs::vast_loops(function).is_empty(),
            ),
        ];
        analysis.limits.splice(..0, limits.into_iter().filter_map(|(limit, is_hit)| is_hit.then_some(limit)));
    }
    if options.depth == Depth::Aliases {
        return analyses;
    }

    let nests = zip(&mut analyses, objects).filter(|it| has_loops(it.0));
    let regions = stopwatch
        .time(Stage::Regions, || nests.map(|(it, objects)| (it.find_regions(objects), it)).collect_vec());
    if options.depth > Depth::Regions {
        stopwatch.time(Stage::Dependences, || {
            regions.into_iter().for_each(|(rules, it)| it.find_dependences(&rules))
        });
    } else {
        drop(regions);
    }
    analyses
}
