//! Whether a loop's iterations may run at once, and whether it should change places with an outer loop.

use itertools::{Itertools, chain};

use super::assumptions::provided;
use super::style::{BAD, DOUBTFUL, GOOD, paint};
use crate::analysis::{Analysis, LoopFindings};
use crate::model::Loop;
use crate::rules::dependences::{CrossWalk, Interchange, Parallelism};
use crate::wording::{Wording, listed};

/// Further blockers are only counted.
const LISTED_BLOCKERS: usize = 4;

pub fn lines<'a>(wording: &Wording<'a>, analysis: &Analysis<'a>, findings: &LoopFindings<'a>) -> Vec<String> {
    let (found, accesses) = (&findings.concurrency, &analysis.accesses);
    let verdict = match found.verdict {
        Parallelism::Parallel => paint(GOOD, "parallel"),
        Parallelism::Reduction => paint(GOOD, "parallel with a reduction"),
        Parallelism::Vectorisable(None) => paint(DOUBTFUL, "vectorisable at any width"),
        Parallelism::Vectorisable(Some(width)) => {
            paint(DOUBTFUL, format!("vectorisable up to width {width}"))
        }
        Parallelism::Blocked => paint(BAD, "not parallel:"),
    };
    let mut lines = vec![verdict.clone()];
    if found.verdict != Parallelism::Blocked {
        lines = provided(&verdict, wording.assumptions(&found.assumptions));
        lines.extend(
            found
                .reductions
                .iter()
                .map(|&it| format!("  accumulates {}", wording.reduction(accesses, it)))
                .unique(),
        );
    }
    let (blockers, others) = found.blockers.split_at(found.blockers.len().min(LISTED_BLOCKERS));
    lines.extend(blockers.iter().map(|&it| format!("  - {}", wording.blocker(accesses, it))).unique());
    lines.extend((!others.is_empty()).then(|| format!("  - and {} more", others.len())));
    let walks = found.cross_walks.iter().sorted_by_key(|it| it.outer).collect_vec();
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
) -> Vec<String> {
    let (CrossWalk { outer, interchange, caveats, .. }, accesses) = (*walks[0], &analysis.accesses);
    let (inner_name, outer_name) = (wording.loop_name(inner), wording.loop_name(outer));
    let cells = listed(walks.iter().map(|it| wording.cell(accesses, it.access)), "and");
    let mut lines = vec![format!(
        "{} {outer_name} would walk {cells} with unit stride",
        paint(DOUBTFUL, "against the layout:")
    )];
    let subject = format!("interchanging {inner_name} and {outer_name}");
    if let Interchange::Blocked(by) = interchange {
        lines.push(format!("  {subject} {}: {}", paint(BAD, "may be wrong"), wording.blocker(accesses, by)));
        return lines;
    }
    let mut claim = match caveats {
        [] => format!("{subject} {}", paint(GOOD, "is legal")),
        _ => format!("{subject} {}", paint(DOUBTFUL, "takes more than swapping them")),
    };
    if interchange == Interchange::LegalAfterSplitting && caveats.is_empty() {
        claim += ", once the code between them has loops of its own";
    }
    let band = inner.header().loops().take_while(|l| l.depth() >= outer.depth());
    let assumed = band.flat_map(|l| &analysis.loops[l.id.index()].concurrency.assumptions).copied();
    let conditions = wording.assumptions(&assumed.sorted().dedup().collect_vec());
    let legality = if caveats.is_empty() {
        provided(&claim, conditions)
    } else {
        let splitting = (interchange == Interchange::LegalAfterSplitting)
            .then(|| "the accesses between them need loops of their own".to_owned());
        let needs = splitting.into_iter().chain(caveats.iter().map(|&it| wording.caveat(accesses, it)));
        let assumptions = conditions.into_iter().map(|it| format!("it assumes that {it}"));
        chain([claim + ":"], needs.chain(assumptions).unique().map(|it| format!("  - {it}"))).collect()
    };
    lines.extend(legality.into_iter().map(|line| format!("  {line}")));
    lines
}
