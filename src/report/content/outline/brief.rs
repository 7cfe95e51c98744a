//! A loop in a line or two, for deciding where to look: its count, its verdict with the main condition or blocker, and
//! the accesses that are worth a remark.

use itertools::{Itertools, chain};
use loopfacts_core::sorting::Ordered;

use super::{Item, LoopOutline, concurrency};
use crate::algebra::Expr;
use crate::analysis::{AccessFindings, Analysis, LoopFindings, Proof};
use crate::content::Line;
use crate::content::Role::{Bad, Doubtful, Faint, Good, Strong};
use crate::model::{Assumption, Loop, ScevPredicate, Value};
use crate::rules::dependences::{Blocker, CrossWalk, Hazard, Interchange, Parallelism};
use crate::wording::{Wording, conditional_stride, directives, listed_up_to};

/// Further names are only counted.
const LISTED: usize = 3;
/// A longer formula, in bytes, is left to the full report.
const MAX_COUNT: usize = 48;
/// A shorter stride, in bytes, still uses every cache line.
const TELLING_STRIDE: u128 = 64;
/// A constant bound from here on only restates the range of a type.
const UNTELLING_BOUND: u128 = 1 << 24;

pub(super) fn natural_loop<'a>(
    analysis: &Analysis<'a>,
    wording: &Wording<'a>,
    findings: &LoopFindings<'a>,
    body: Vec<Item>,
) -> LoopOutline {
    let l = findings.of;
    let place = Faint.span(wording.loop_whereabouts(l));
    LoopOutline {
        index: l.id.index(),
        title: place
            + "  "
            + Strong.span(wording.loop_in_brief(l))
            + ", "
            + count(wording, findings)
            + ": "
            + verdict(wording, findings),
        is_located: wording.loop_place(l).is_some(),
        count: remarks(analysis, wording, findings),
        body,
        ..LoopOutline::default()
    }
}

/// Whether flang has made the loop, to pad, copy or compare characters.
pub(super) fn is_made_up<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, l: Loop<'a>) -> bool {
    let mut sizes =
        analysis.accesses.iter().filter(|it| l.contains(it.access.block)).map(|it| it.access.size());
    l.function.is_fortran()
        && l.is_leaf()
        && !wording.has_variable(l)
        && sizes.clone().next().is_some()
        && sizes.all(|it| it == Some(1))
}

fn count<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> String {
    let times = |back_edges: Expr<'a>| {
        let runs = wording.runs(back_edges, findings.of);
        let runs = runs
            .strip_prefix("max(")
            .and_then(|it| it.strip_suffix(", 0)"))
            .filter(|it| is_balanced(it))
            .unwrap_or(&runs);
        (runs.len() <= MAX_COUNT && !runs.contains("<value"))
            .then(|| if runs == "1" { "once".to_owned() } else { format!("{runs} times") })
    };
    let is_settled =
        |it: &(ScevPredicate<'a>, Proof)| it.1.is_proved() || matches!(it.0, ScevPredicate::NoError(..));
    let bound = findings.upper_bound().filter(|it| it.constant() < Some(UNTELLING_BOUND)).and_then(times);
    match (&findings.conditional, findings.count) {
        (Some(usual), _) if usual.assumptions.iter().all(is_settled) => {
            times(usual.answer).unwrap_or("counted".into())
        }
        (_, Some((exact, _))) => times(exact).unwrap_or("counted".into()),
        (Some(usual), _) => format!("conditionally {}", times(usual.answer).unwrap_or("counted".into())),
        _ => bound.map_or("no count".into(), |it| format!("at most {it}")),
    }
}

fn is_balanced(text: &str) -> bool {
    let depth = text
        .chars()
        .try_fold(0u32, |depth, it| (depth + u32::from(it == '(')).checked_sub((it == ')').into()));
    depth == Some(0)
}

fn and_more(others: usize, what: &str) -> Line {
    Faint.span(match others {
        0 => String::new(),
        1 => format!(" (and 1 more {what})"),
        _ => format!(" (and {others} more {what}s)"),
    })
}

pub fn verdict<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Line {
    let found = &findings.concurrency;
    let is_telling = |it: &Blocker<'a>| match it {
        Blocker::Dependence(pair) => (true, pair.distances.is_err(), pair.hazard() != Hazard::Flow),
        // With a count under conditions, something else is the cause.
        Blocker::EarlyExit(_) if findings.conditional.is_some() => (true, true, true),
        _ => Default::default(),
    };
    let is_certain = |blocker: &Blocker<'a>| found.witnesses.iter().any(|it| it.of == *blocker);
    let blocker =
        found.blockers.iter().min_by_key(|it| (!is_certain(it), is_telling(it))).map(|&it| {
            match (it, findings.reason) {
                (Blocker::Dependence(pair), _) if is_certain(&it) => wording.dependence_in_brief(pair, true),
                (Blocker::EarlyExit(_), Some(reason)) => wording.reason("its end", reason),
                (Blocker::Dependence(pair), _) => wording.dependence_in_brief(pair, false),
                (Blocker::Call(call), _) => wording.call_in_brief(call, findings.of),
                _ => wording.blocker(it),
            }
        });
    let verdict = match found.verdict {
        Parallelism::Reduction => {
            let targets = found
                .reductions
                .iter()
                .ordered_by(|it| it.operator.needs_order())
                .map(|&it| wording.accumulation(it));
            Good.span("parallel") + " with " + listed_up_to(LISTED, targets, "and")
        }
        other => concurrency::verdict(other),
    };
    match (found.verdict, blocker) {
        (Parallelism::Blocked, blocker) => verdict + " " + blocker.unwrap_or_default(),
        (_, Some(blocker)) => verdict + conditions(wording, findings) + "; " + blocker,
        (_, None) => verdict + conditions(wording, findings),
    }
}

fn conditions<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Line {
    let all = &findings.concurrency.assumptions;
    let (mut tables, mut arrays, mut errors, mut others) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for &(assumption, _) in all.iter().filter(|it| !it.1.is_proved()) {
        match assumption {
            Assumption::NoOverlap(a, b) => arrays.push([a, b]),
            Assumption::Scev(ScevPredicate::NoError(l, call)) => errors.push((l, call)),
            Assumption::Distinct(..) => tables.push(wording.assumption(assumption)),
            // That follows where the arrays do not overlap.
            Assumption::Invariant(_) if !arrays.is_empty() => {}
            other => others.push(wording.assumption(other)),
        }
    }
    let phrases = chain![tables, overlap(wording, &arrays), others].unique().collect_vec();
    let mut line = match phrases.first() {
        Some(main) => Doubtful.span(" if ") + main.as_str() + and_more(phrases.len() - 1, "condition"),
        None if all.iter().any(|it| it.1 == Proof::ByLanguage) => Faint.span(" (proved by the language)"),
        None => Line::from(""),
    };
    match errors[..] {
        [] => {}
        _ if errors.iter().all(|it| it.1.reports_bad_index()) => line += ", unless a bounds check fails",
        [(l, call), ref others @ ..] => {
            line = line + ", unless " + wording.error(l, call) + and_more(others.len(), "error path")
        }
    }
    line
}

/// One phrase for all pairs.
fn overlap<'a>(wording: &Wording<'a>, pairs: &[[Value<'a>; 2]]) -> Option<String> {
    let counts = pairs.concat().into_iter().counts();
    let arrays = counts.keys().copied().ordered_by(|it| (std::cmp::Reverse(counts[it]), *it)).collect_vec();
    let (&hub, others) = arrays.split_first()?;
    Some(match counts[&hub] == pairs.len() && others.len() <= LISTED {
        true => wording.apart(hub, others),
        false => format!(
            "{} do not overlap",
            listed_up_to(LISTED, arrays.iter().map(|&it| wording.name(it)), "and")
        ),
    })
}

pub fn remarks<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Vec<Line> {
    let (l, walks) = (findings.of, &findings.concurrency.cross_walks);
    let own = analysis.accesses.iter().filter(|it| it.access.block.innermost_loop() == Some(l)).collect_vec();
    let overruns = own.iter().filter_map(|it| {
        Some(format!(
            "{} {}",
            wording.overrun(it.access, it.overrun?),
            wording.line_of(it.access.instruction, l)
        ))
    });
    let by_outer = walks.iter().into_group_map_by(|it| it.outer).into_iter().ordered_by(|it| it.0);
    let others = own.iter().filter(|it| {
        l.is_leaf()
            && (wording.designator(it.access).is_some() || !wording.has_source())
            && walks.iter().all(|walk| walk.access != it.access)
    });
    let kinds = others
        .filter_map(|it| Some((pattern(it)?, it.access)))
        .into_group_map()
        .into_iter()
        .ordered_by(|it| it.0);
    let patterns = kinds.map(|(kind, all)| {
        Doubtful.span(kind) + ": " + listed_up_to(LISTED, all.into_iter().map(|it| wording.cell(it)), "and")
    });
    chain![
        directive(analysis, wording, findings),
        overruns.unique().map(|it| Bad.span(it)),
        by_outer.map(|(_, walks)| against_layout(analysis, wording, findings, &walks)),
        patterns.chain(bounds_checks(wording, findings)).reduce(|a, b| a + "; " + b)
    ]
    .collect()
}

/// That of the source; or the one to write, unless a loop around this one has one.
fn directive<'a>(
    analysis: &Analysis<'a>,
    wording: &Wording<'a>,
    findings: &LoopFindings<'a>,
) -> Option<Line> {
    let has_one =
        |l: Loop<'a>| l.mark().is_some() || directives::directive(&analysis.loops[l.id.index()]).is_some();
    let is_outermost = !findings.of.header().loops().skip(1).any(has_one);
    let refusal = || wording.refusal(findings).map(|it| format!("no directive: {it}"));
    let offered = || directives::directive(findings).or_else(refusal).filter(|_| is_outermost);
    directives::mark(findings.of).map(|it| format!("marked {it}")).or_else(offered).map(Line::from)
}

/// A word for an access that does not stream through memory in its innermost loop.
fn pattern(findings: &AccessFindings<'_>) -> Option<&'static str> {
    let movement = findings.movements.first()?;
    let likely = findings.conditional.as_ref().filter(|it| it.of == movement.of).and_then(conditional_stride);
    match movement.stride.or(likely) {
        Some(stride) if findings.access.is_next_door(stride) || findings.access.size().is_none() => None,
        Some(stride) => {
            stride.signed_constant().is_none_or(|it| it.unsigned_abs() >= TELLING_STRIDE).then_some("strided")
        }
        None if movement.class == crate::model::Class::Indirect => Some("indirect"),
        None => Some("irregular"),
    }
}

/// The walks have one outer loop.
fn against_layout<'a>(
    analysis: &Analysis<'a>,
    wording: &Wording<'a>,
    findings: &LoopFindings<'a>,
    walks: &[&CrossWalk<'a>],
) -> Line {
    let CrossWalk { outer, interchange, caveats, .. } = *walks[0];
    let cells = listed_up_to(LISTED, walks.iter().map(|it| wording.cell(it.access)), "and");
    let swap =
        format!("; interchanging {} and {} ", wording.loop_name(findings.of), wording.loop_name(outer));
    let band = findings.of.header().loops().take_while(|l| l.depth() >= outer.depth());
    let is_proved =
        band.flat_map(|l| &analysis.loops[l.id.index()].concurrency.assumptions).all(|it| it.1.is_proved());
    let legal = if is_proved { Good.span("is legal") } else { Doubtful.span("is legal under conditions") };
    Doubtful.span("against the layout")
        + ": "
        + cells
        + swap
        + match (interchange, caveats) {
            (Interchange::Blocked(_), _) => Bad.span("may be wrong"),
            (_, [first, ..]) => Doubtful.span("takes more than a swap") + ": " + wording.caveat(*first),
            (Interchange::LegalAfterSplitting, _) => {
                legal + ", once the code between them has loops of its own"
            }
            (Interchange::Legal, _) => legal,
        }
}

pub(super) fn bounds_checks<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Option<Line> {
    let part = |is_removable: bool, title: Line| {
        let calls = findings.bounds_checks.iter().filter(|it| it.1 == is_removable);
        let places = listed_up_to(LISTED, calls.map(|it| wording.checked(it.0, findings.of)), "and");
        (!places.is_empty()).then(|| title + " " + places.replace(" and on ", " and ").replace(", on ", ", "))
    };
    [part(false, "bounds checks".into()), part(true, Good.span("removable bounds checks"))]
        .into_iter()
        .flatten()
        .reduce(|a, b| a + "; " + b)
}
