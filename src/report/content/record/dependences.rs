//! Dependences and the verdicts on loops in the record.

use serde::Serialize;

use super::assumptions::{AssumptionEntry, assumptions};
use super::{Decimal, FaultEntry, calls, fault};
use crate::analysis::LoopFindings;
use crate::rules::dependences::{Blocker, CrossWalk, Dependence, Interchange, Parallelism, Reduction};
use crate::wording::{BLOCKING, directives, trail_of};
use crate::{Notation, polyhedra::Integer};

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct ConcurrencyEntry {
    independent: bool,
    verdict: &'static str,
    width: Option<Decimal<i128>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reductions: Vec<ReductionEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blockers: Vec<FaultEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dependences: Vec<DependenceEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    call_dependences: Vec<DependenceEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<AssumptionEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    against_layout: Vec<CrossWalkEntry>,
    certainty: Option<Certainty>,
    directive: Option<String>,
    no_directive: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables: Vec<VariableEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    live_out: Vec<String>,
    marked: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Certainty {
    Serial { blocker: usize, iterations: [Decimal<i128>; 2], given: Vec<(String, Decimal<i128>)> },
    Undecided { cause: &'static str },
}

#[derive(Serialize)]
struct VariableEntry {
    name: String,
    role: &'static str,
}

fn certainty<'a>(findings: &LoopFindings<'a>) -> Option<Certainty> {
    let found = &findings.concurrency;
    let Some((blocker, witness)) = found.witness() else {
        let cause = match found.blockers.first()? {
            Blocker::Dependence(it) => it.distances.map_or_else(Into::into, |_| "possible_dependence"),
            other => other.into(),
        };
        return Some(Certainty::Undecided { cause });
    };
    let text = |it: Integer<'a>| Notation::integer(findings.of.function, it.as_plain_expr(64)).text();
    let given = witness.given.iter().map(|it| (text(it.0), Decimal(it.1))).collect();
    Some(Certainty::Serial { blocker, iterations: witness.iterations.map(Decimal), given })
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
pub struct Ends {
    source: Option<u32>,
    sink: Option<u32>,
    source_touch: Option<u32>,
    sink_touch: Option<u32>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct DependenceEntry {
    #[serde(flatten)]
    ends: Ends,
    kind: Option<&'static str>,
    directions: Option<Vec<&'static str>>,
    distances: Option<Vec<Option<Decimal<i128>>>>,
    undecided: Option<&'static str>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct ReductionEntry {
    accumulator: String,
    operator: &'static str,
    store: Option<u32>,
    reorders_floating_point: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct CrossWalkEntry {
    access: u32,
    unit_stride_in: String,
    interchange: &'static str,
    blocker: Option<FaultEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    caveats: Vec<FaultEntry>,
}

pub fn concurrency(findings: &LoopFindings<'_>) -> ConcurrencyEntry {
    let found = &findings.concurrency;
    ConcurrencyEntry {
        independent: found.is_independent,
        verdict: found.verdict.into(),
        width: if let Parallelism::Vectorisable(width) = found.verdict { width.map(Decimal) } else { None },
        reductions: found.reductions.iter().map(reduction).collect(),
        blockers: found.blockers.iter().map(blocker).collect(),
        dependences: found.dependences.iter().filter(|it| !it.is_by_call()).map(dependence).collect(),
        call_dependences: found.dependences.iter().filter(|it| it.is_by_call()).map(dependence).collect(),
        assumptions: assumptions(findings.of.function, &found.assumptions),
        against_layout: found.cross_walks.iter().map(cross_walk).collect(),
        certainty: certainty(findings),
        directive: directives::directive(findings),
        no_directive: found
            .refusals
            .first()
            .filter(|_| found.verdict != Parallelism::Blocked)
            .map(Into::into),
        variables: found
            .roles
            .iter()
            .map(|it| VariableEntry { name: it.0.name.to_owned(), role: it.1.into() })
            .collect(),
        live_out: found
            .live_out
            .iter()
            .filter(|&&it| found.is_private(it))
            .map(|it| it.name().to_owned())
            .collect(),
        marked: directives::mark(findings.of),
    }
}

fn ends(pair: &Dependence<'_>) -> Ends {
    let ((source, source_touch), (sink, sink_touch)) =
        (calls::numbers(pair.source), calls::numbers(pair.sink));
    Ends { source, sink, source_touch, sink_touch }
}

fn dependence(it: &Dependence<'_>) -> DependenceEntry {
    let distances = it.in_shared_loops();
    DependenceEntry {
        ends: ends(it),
        kind: it.distances.is_ok().then(|| it.hazard().into()),
        directions: distances.as_ref().map(|all| all.iter().map(|it| it.1.direction()).collect()),
        distances: distances.map(|all| all.iter().map(|it| it.1.constant().map(Decimal)).collect()),
        undecided: it.distances.err().map(Into::into),
    }
}

fn reduction(it: &Reduction<'_>) -> ReductionEntry {
    ReductionEntry {
        accumulator: it.accumulator.name().to_owned(),
        operator: it.operator.into(),
        store: it.store.map(|store| store.number),
        reorders_floating_point: it.operator.rounds(),
    }
}

fn blocker(it: &Blocker<'_>) -> FaultEntry {
    let (kind, ends, trail) = match it {
        Blocker::Dependence(pair) => match pair.source.by_call.or(pair.sink.by_call) {
            // Readers rely on a `dependence` having both `source` and `sink`.
            Some(touch) => ("call_dependence", Some(ends(pair)), &touch.trail[..]),
            None => (it.into(), Some(ends(pair)), &[][..]),
        },
        Blocker::Call(call) => (it.into(), None, trail_of(*call, BLOCKING)),
        _ => (it.into(), None, &[][..]),
    };
    FaultEntry { ends, in_callee: calls::trail(trail), ..fault(kind, it.culprit()) }
}

fn cross_walk(it: &CrossWalk<'_>) -> CrossWalkEntry {
    CrossWalkEntry {
        access: it.access.number,
        unit_stride_in: it.outer.header().name().to_owned(),
        interchange: it.interchange.into(),
        blocker: if let Interchange::Blocked(by) = &it.interchange { Some(blocker(by)) } else { None },
        caveats: it.caveats.iter().map(|it| fault(it.into(), Some(it.culprit()))).collect(),
    }
}
