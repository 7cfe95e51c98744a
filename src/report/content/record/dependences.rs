//! Dependences and the verdicts on loops in the record.

use itertools::Itertools;

use super::assumptions::assumptions;
use super::calls::{in_callee, own_number};
use super::{Decimal, fault, word};
use crate::Notation;
use crate::analysis::LoopFindings;
use crate::object::Object;
use crate::polyhedra::Integer;
use crate::rules::dependences::{Blocker, CrossWalk, Dependence, Interchange, Parallelism, Reduction};
use crate::wording::{BLOCKING, directives, trail_of};

pub fn concurrency(out: &mut Object, findings: &LoopFindings<'_>) {
    let found = &findings.concurrency;
    let width = if let Parallelism::Vectorisable(width) = found.verdict { width } else { None };
    let dependences = |by_call: bool| found.dependences.iter().filter(move |it| it.is_by_call() == by_call);
    let refusal = found.refusals.first().filter(|_| found.verdict != Parallelism::Blocked);
    let live_out = found.live_out.iter().filter(|&&it| found.is_private(it)).map(|it| it.name());
    out.put("independent", found.is_independent)
        .put("verdict", word(found.verdict))
        .maybe("width", width.map(Decimal))
        .list_if_any("reductions", &found.reductions, reduction)
        .list_if_any("blockers", &found.blockers, blocker)
        .list_if_any("dependences", dependences(false), dependence)
        .list_if_any("call_dependences", dependences(true), dependence);
    if !found.assumptions.is_empty() {
        assumptions(out, findings.of.function, &found.assumptions);
    }
    out.list_if_any("against_layout", &found.cross_walks, cross_walk)
        .object("certainty", found.blockers.first(), |out, first| certainty(out, findings, first))
        .maybe("directive", directives::directive(findings).as_deref())
        .maybe("no_directive", refusal.map(word))
        .list_if_any("variables", &found.roles, |out, it| {
            _ = out.put("name", it.0.name).put("role", word(it.1))
        })
        .maybe("live_out", Some(live_out.collect_vec()).filter(|it| !it.is_empty()))
        .maybe("marked", directives::mark(findings.of).as_deref());
}

fn certainty<'a>(out: &mut Object, findings: &LoopFindings<'a>, first: &Blocker<'a>) {
    let Some((blocker, witness)) = findings.concurrency.witness() else {
        let cause = match first {
            Blocker::Dependence(it) => it.distances.map_or_else(word, |_| "possible_dependence"),
            other => other.into(),
        };
        out.put("kind", "undecided").put("cause", cause);
        return;
    };
    let notation = |it: Integer<'a>| Notation::integer(findings.of.function, it.as_plain_expr(64));
    out.put("kind", "serial")
        .put("blocker", blocker)
        .put("iterations", witness.iterations.map(Decimal))
        .put("given", witness.given.iter().map(|it| (notation(it.0), Decimal(it.1))).collect_vec());
}

fn ends<'o>(out: &'o mut Object, pair: &Dependence<'_>) -> &'o mut Object {
    out.maybe("source", own_number(pair.source))
        .maybe("sink", own_number(pair.sink))
        .maybe("source_touch", pair.source.touch_number)
        .maybe("sink_touch", pair.sink.touch_number)
}

fn dependence(out: &mut Object, it: &Dependence<'_>) {
    ends(out, it).maybe("undecided", it.distances.err().map(word));
    if let Some(all) = it.in_shared_loops() {
        out.put("kind", word(it.hazard()))
            .put("directions", all.iter().map(|it| it.1.direction()).collect_vec())
            .put("distances", all.iter().map(|it| it.1.constant().map(Decimal)).collect_vec());
    }
}

fn reduction(out: &mut Object, it: &Reduction<'_>) {
    out.put("accumulator", it.accumulator.name())
        .put("operator", word(it.operator))
        .maybe("store", it.store.map(|store| store.number))
        .put("reorders_floating_point", it.operator.rounds());
}

fn blocker(out: &mut Object, it: &Blocker<'_>) {
    match it {
        Blocker::Dependence(pair) => match pair.source.by_call.or(pair.sink.by_call) {
            // Readers rely on a `dependence` having both `source` and `sink`.
            Some(touch) => in_callee(ends(out.put("kind", "call_dependence"), pair), &touch.trail),
            None => ends(out.put("kind", word(it)), pair),
        },
        Blocker::Call(call) => in_callee(fault(out, it.into(), it.culprit()), trail_of(*call, BLOCKING)),
        _ => fault(out, it.into(), it.culprit()),
    };
}

fn cross_walk(out: &mut Object, it: &CrossWalk<'_>) {
    let blocked_by = if let Interchange::Blocked(by) = &it.interchange { Some(by) } else { None };
    out.put("access", it.access.number)
        .put("unit_stride_in", it.outer.header().name())
        .put("interchange", word(it.interchange))
        .object("blocker", blocked_by, blocker)
        .list_if_any("caveats", it.caveats, |out, it| _ = fault(out, it.into(), Some(it.culprit())));
}
