//! Whether a loop's iterations may run at once, and whether it should change places with an outer loop.

use itertools::Itertools;

use super::provisos::provided;
use super::style::{BAD, DOUBTFUL, GOOD, paint};
use crate::analysis::{Analysis, LoopFindings};
use crate::report::wording::{Wording, listed};
use crate::rules::dependences::{CrossWalk, Interchange, Parallelism};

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
        lines = provided(&verdict, wording.provisos(&found.provisos));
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
    for alike in found
        .cross_walks
        .iter()
        .sorted_by_key(|it| it.outer)
        .collect_vec()
        .chunk_by(|a, b| a.outer == b.outer)
    {
        let CrossWalk { outer, interchange, .. } = *alike[0];
        let cells = listed(alike.iter().map(|it| wording.cell(accesses, it.access)), "and");
        let outcome = match interchange {
            Interchange::Legal => paint(GOOD, "is legal"),
            Interchange::LegalAfterSplitting => {
                paint(GOOD, "is legal") + ", once the code between them has loops of its own"
            }
            Interchange::Blocked(by) => {
                format!("{}: {}", paint(BAD, "may be wrong"), wording.blocker(accesses, by))
            }
        };
        lines.push(format!(
            "{} {} would walk {cells} with unit stride",
            paint(DOUBTFUL, "against the layout:"),
            wording.loop_name(outer)
        ));
        lines.push(format!(
            "  interchanging {} and {} {outcome}",
            wording.loop_name(findings.of),
            wording.loop_name(outer)
        ));
    }
    lines
}
