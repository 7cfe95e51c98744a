//! Whenever two accesses really meet in a run of a loop, the analysis has said that they may.

use std::collections::BTreeSet;

use itertools::Itertools;
use loopfacts_analysis::{Concurrency, Proof};
use loopfacts_core::facts::UnaryOp;
use loopfacts_core::model::{Assumption, Loop, Scope};
use loopfacts_rules::dependences::{Blocker, Dependence, Parallelism, Undecided};

use super::visits::{Execution, Run, Touch, Visit};
use crate::property::claims::{Kind, Tally};
use crate::property::program::{Id, Op, Program};

/// Only the first touches of a run are paired.
const MAX_TOUCHES: usize = 80;

type Event<'r, 'a> = (&'r Visit<'a>, &'r Touch<'a>);

/// The one object that the access's pointer leads back to, if it is one.
fn base(program: &Program, access: Id) -> Option<Id> {
    let (mut seen, mut pending, mut roots) =
        (BTreeSet::new(), vec![program.values[access].operands[0]], Vec::new());
    while let Some(id) = pending.pop() {
        let value = &program.values[id];
        match value.op {
            _ if !seen.insert(id) => {}
            Op::Gep(..) | Op::Unary(UnaryOp::Copy) => pending.push(value.operands[0]),
            Op::Phi(_) => pending.extend(&value.operands),
            Op::Select => pending.extend(&value.operands[1..]),
            _ => roots.push(id),
        }
    }
    roots.into_iter().exactly_one().ok()
}

pub fn check(execution: &Execution, tally: &mut Tally) -> Result<(), String> {
    for findings in &execution.analysis.loops {
        let (l, found) = (findings.of, &findings.concurrency);
        for run in execution.runs(Scope::of(l)).filter(|_| !found.blockers.contains(&Blocker::Unanalysed)) {
            check_run(run, l, found, tally)
                .map_err(|claim| format!("in the loop {}: {claim}", l.header().name()))?;
        }
    }
    Ok(())
}

fn check_run<'a>(
    run: Run<'_, 'a>,
    l: Loop<'a>,
    found: &Concurrency<'a>,
    tally: &mut Tally,
) -> Result<(), String> {
    let (program, is_honoured) = (run.execution.program, run.honours(&found.assumptions));
    let assumes = |wanted: fn(&Assumption) -> bool| {
        found.assumptions.iter().any(|it| it.1 != Proof::Proved && wanted(&it.0))
    };
    let events = run.touches().take(MAX_TOUCHES).collect_vec();
    let meetings = events
        .iter()
        .array_combinations()
        .filter(|[a, b]| (a.1.access.may_write() || b.1.access.may_write()) && a.1.meets(b.1));
    for [&source, &sink] in meetings {
        let fail = |what: &str| {
            let describe = |it: Event| {
                format!(
                    "{} in {:?}",
                    program.values[program.values[it.1.id].operands[0]].name, it.0.iterations
                )
            };
            Err(format!(
                "{what}, but the access through {} meets that through {}",
                describe(source),
                describe(sink)
            ))
        };
        let distance = sink.0.iteration(l) - source.0.iteration(l);
        let is_one_base = base(program, source.1.id).is_some_and(|it| Some(it) == base(program, sink.1.id));
        if is_one_base && distance > 0 && found.is_independent {
            return fail("it is called independent");
        }
        if !is_honoured {
            continue;
        }
        if is_one_base && !is_listed(l, found, source, sink, tally) {
            return fail("no such dependence is listed");
        }
        let is_excused = assumes(|it| matches!(it, Assumption::Private(_)))
            || !is_one_base && assumes(|it| matches!(it, Assumption::NoOverlap(..)));
        if distance > 0 && !is_excused && !allows(found, source, sink, distance, tally) {
            return fail(&format!("it is called {:?}", found.verdict));
        }
    }
    let is_telling = events.iter().any(|it| it.1.access.may_write() && it.0.iteration(l) > 0);
    tally.add(Kind::Independent, (is_telling && found.is_independent).into());
    tally.add(
        Kind::ConditionallyParallel,
        (is_telling && is_honoured && !found.is_independent && found.verdict == Parallelism::Parallel).into(),
    );
    Ok(())
}

fn is_listed<'a>(
    l: Loop<'a>,
    found: &Concurrency<'a>,
    source: Event<'_, 'a>,
    sink: Event<'_, 'a>,
    tally: &mut Tally,
) -> bool {
    let (first, second) = (source.1.access, sink.1.access);
    let distance = |l: Loop<'a>| sink.0.iteration(l) - source.0.iteration(l);
    let covers = |it: &&Dependence<'a>| match it.in_shared_loops() {
        Some(all) => {
            (it.source, it.sink) == (first, second)
                && all.iter().all(|&(l, range)| range.contains(distance(l)))
        }
        None => {
            it.distances == Err(Undecided::TooManyAccesses)
                || [(first, second), (second, first)].contains(&(it.source, it.sink))
        }
    };
    let listed = found.dependences.iter().find(covers);
    if let Some(Ok(distances)) = listed.filter(|it| it.is_carried()).map(|it| it.distances) {
        tally.add(if distances[0].constant().is_some() { Kind::Distance } else { Kind::Direction }, 1);
    }
    let is_inner_matter = distance(l) == 0 && first.loops().find(|it| it.contains(second.block)) != Some(l);
    listed.is_some() || is_inner_matter
}

/// Whether the verdict leaves room for two iterations that meet.
fn allows<'a>(
    found: &Concurrency<'a>,
    source: Event<'_, 'a>,
    sink: Event<'_, 'a>,
    distance: i128,
    tally: &mut Tally,
) -> bool {
    let (first, second) = (source.1.access, sink.1.access);
    let reduces = |access: loopfacts_core::model::Access<'a>| {
        found.reductions.iter().any(|it| it.store == Some(access) || it.accumulator == access.instruction)
    };
    match found.verdict {
        Parallelism::Blocked => true,
        _ if reduces(first) && reduces(second) => {
            tally.add(Kind::Reduction, 1);
            (source.1.address, source.1.size) == (sink.1.address, sink.1.size)
        }
        Parallelism::Vectorisable(width) => {
            tally.add(Kind::Vectorisable, 1);
            width.is_some_and(|width| distance >= width)
                || (first.block.time(), first.number) < (second.block.time(), second.number)
        }
        Parallelism::Parallel | Parallelism::Reduction => false,
    }
}
