//! Whether a loop's iterations may run at once, and whether it should change places with an outer loop.

use itertools::{Itertools, chain};
use loopfacts_core::sorting::Ordered;

use super::assumptions::{assuming, bullet};
use crate::analysis::{Analysis, LoopFindings, Proof};
use crate::content::Line;
use crate::content::Role::{Bad, Doubtful, Good};
use crate::model::{Assumption, Loop};
use crate::rules::dependences::{CrossWalk, Interchange, Parallelism};
use crate::wording::{Wording, directives, listed};

/// Further blockers are only counted.
const LISTED_BLOCKERS: usize = 4;

pub fn verdict(verdict: Parallelism) -> Line {
    match verdict {
        Parallelism::Parallel => Good.span("parallel"),
        Parallelism::Reduction => Good.span("parallel with a reduction"),
        Parallelism::Vectorisable(None) => Doubtful.span("vectorisable at any width"),
        Parallelism::Vectorisable(Some(width)) => Doubtful.span(format!("vectorisable up to width {width}")),
        Parallelism::Blocked => Bad.span("not parallel:"),
    }
}

pub fn lines<'a>(wording: &Wording<'a>, analysis: &Analysis<'a>, findings: &LoopFindings<'a>) -> Vec<Line> {
    let found = &findings.concurrency;
    let verdict = verdict(found.verdict);
    let mut lines = vec![verdict.clone()];
    if found.verdict != Parallelism::Blocked {
        lines = assuming(wording, verdict, &found.assumptions);
        let by_language = found
            .assumptions
            .iter()
            .filter(|it| it.1 == Proof::ByLanguage && !matches!(it.0, Assumption::Invariant(_)));
        let demanded = listed(by_language.map(|it| wording.assumption(it.0)), "and");
        lines.extend((!demanded.is_empty()).then(|| format!("  proved by the language: {demanded}").into()));
        let reductions = found.reductions.iter().map(|&it| wording.reduction(it)).unique();
        lines.extend(reductions.map(|it| format!("  accumulates {it}").into()));
    }
    let (blockers, others) = found.blockers.split_at(found.blockers.len().min(LISTED_BLOCKERS));
    lines.extend(blockers.iter().map(|&it| wording.blocker(it)).unique().map(bullet));
    lines.extend((!others.is_empty()).then(|| bullet(format!("and {} more", others.len()))));
    let live = found.live_out.iter().filter(|&&it| found.is_private(it)).map(|&it| wording.name(it));
    lines.extend(
        live.map(|it| format!("  {it} may be read afterwards, as the last iteration leaves it").into()),
    );
    lines.extend(
        found
            .witness()
            .map(|(_, it)| format!("  serial for certain: {}", wording.witness(it, findings.of)).into()),
    );
    lines.extend(directives::mark(findings.of).map(|it| format!("  marked {it}").into()));
    lines.extend(directives::directive(findings).map(|it| format!("  {it}").into()));
    lines.extend(wording.refusal(findings).map(|it| format!("  no directive: {it}").into()));
    let walks = found.cross_walks.iter().ordered_by(|it| it.outer).collect_vec();
    let against_layout = |alike: &[&CrossWalk<'a>]| against_layout(wording, analysis, findings.of, alike);
    lines.extend(walks.chunk_by(|a, b| a.outer == b.outer).flat_map(against_layout));
    lines
}

/// The walks have one outer loop.
fn against_layout<'a>(
    wording: &Wording<'a>,
    analysis: &Analysis<'a>,
    inner: Loop<'a>,
    walks: &[&CrossWalk<'a>],
) -> Vec<Line> {
    let CrossWalk { outer, interchange, caveats, .. } = *walks[0];
    let (inner_name, outer_name) = (wording.loop_name(inner), wording.loop_name(outer));
    let cells = listed(walks.iter().map(|it| wording.cell(it.access)), "and");
    let title =
        Doubtful.span("against the layout:") + format!(" {outer_name} would walk {cells} with unit stride");
    let subject = Line::from(format!("interchanging {inner_name} and {outer_name} "));
    if let Interchange::Blocked(by) = interchange {
        return vec![title, subject.indented() + Bad.span("may be wrong") + ": " + wording.blocker(by)];
    }
    let mut claim = match caveats {
        [] => subject + Good.span("is legal"),
        _ => subject + Doubtful.span("takes more than swapping them"),
    };
    if interchange == Interchange::LegalAfterSplitting && caveats.is_empty() {
        claim += ", once the code between them has loops of its own";
    }
    let band = inner.header().loops().take_while(|l| l.depth() >= outer.depth());
    let assumed = band.flat_map(|l| &analysis.loops[l.id.index()].concurrency.assumptions).copied();
    let assumed = assumed.ordered().dedup().collect_vec();
    let legality = if caveats.is_empty() {
        assuming(wording, claim, &assumed)
    } else {
        let splitting = (interchange == Interchange::LegalAfterSplitting)
            .then(|| "the accesses between them need loops of their own".to_owned());
        let needs = splitting.into_iter().chain(caveats.iter().map(|&it| wording.caveat(it)));
        let assumptions = wording.assumptions(&assumed).into_iter().map(|it| format!("it assumes that {it}"));
        chain([claim + ":"], needs.chain(assumptions).unique().map(bullet)).collect()
    };
    chain([title], legality.into_iter().map(Line::indented)).collect()
}
