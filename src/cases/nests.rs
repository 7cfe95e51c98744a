//! The questions that a case may ask about subscripts, regions and dependences.

use itertools::Itertools;

use crate::analysis::{AccessFindings, Analysis, LoopFindings, Proof};
use crate::model::Assumption;
use crate::report::wording::Wording;
use crate::rules::dependences::{CrossWalk, Dependence, Interchange, Parallelism};

fn list(items: impl IntoIterator<Item = String>) -> Option<String> {
    items.into_iter().unique().reduce(|a, b| format!("{a}; {b}"))
}

fn assumptions<'a>(wording: &Wording<'a>, all: &[(Assumption<'a>, Proof)]) -> Option<String> {
    list(
        all.iter().map(|&(it, proof)| {
            wording.assumption(it) + if proof == Proof::Proved { " [proved]" } else { "" }
        }),
    )
}

/// Of all accesses to the base.
pub(super) fn subscripts<'a>(analysis: &Analysis<'a>, base: &str) -> Option<String> {
    let wording = Wording::new(analysis);
    let describe = |it: &AccessFindings<'a>| {
        let found = it.subscripted.as_ref().filter(|it| it.subscripts.base.name() == base)?;
        let (access, whole) = (it.access, found.subscripts);
        let conditions =
            assumptions(&wording, &found.assumptions).map(|it| format!(" if {it}")).unwrap_or_default();
        Some(format!(
            "{} in {} of {}{conditions}",
            wording.element(access, whole),
            wording.sizes(access, whole),
            whole.element
        ))
    };
    list(analysis.accesses.iter().filter_map(describe))
}

pub(super) fn domain(analysis: &Analysis<'_>, block: &str) -> Option<String> {
    let found = analysis.regions.iter().flat_map(|it| &it.statements).find(|it| it.block.name() == block)?;
    let text = Wording::new(analysis).condition(found.domain.condition, found.block.innermost_loop());
    Some(if found.domain.is_exact { text } else { format!("at most {text}") })
}

fn dependence(it: &Dependence<'_>) -> String {
    match (it.in_shared_loops(), it.distances) {
        (_, Err(why)) => <&str>::from(why).to_owned(),
        (distances, _) => {
            let each = distances
                .into_iter()
                .flatten()
                .map(|(_, it)| it.constant().map_or(it.direction().to_owned(), |it| it.to_string()));
            format!("{} ({})", <&str>::from(it.hazard()), each.format(", "))
        }
    }
}

fn verdict<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> String {
    let found = &findings.concurrency;
    let open =
        wording.assumptions(&found.assumptions).into_iter().filter(|_| found.verdict != Parallelism::Blocked);
    let words = itertools::chain![
        [<&str>::from(found.verdict).to_owned()],
        if let Parallelism::Vectorisable(Some(width)) = found.verdict {
            Some(width.to_string())
        } else {
            None
        },
        found.reductions.iter().map(|it| it.operator.to_string()),
        found
            .blockers
            .iter()
            .map(|it| <&str>::from(it).to_owned())
            .dedup()
            .filter(|_| found.verdict == Parallelism::Blocked),
        found.is_independent.then(|| "(independent)".to_owned()),
        list(open).map(|it| format!("if {it}")),
    ];
    words.format(" ").to_string()
}

/// `None` if it is no such question.
pub(super) fn about_loop<'a>(
    analysis: &Analysis<'a>,
    question: &str,
    findings: &LoopFindings<'a>,
) -> Option<Option<String>> {
    let (wording, region) = (Wording::new(analysis), findings.region.map(|number| &analysis.regions[number]));
    let interchange = |it: &CrossWalk<'a>| match it.interchange {
        Interchange::Blocked(by) => format!("blocked {}", <&str>::from(by)),
        legal => itertools::chain([legal.into()], it.caveats.iter().map(<&str>::from).dedup()).join(" "),
    };
    Some(match question {
        "region" => region.map(|it| it.loops.iter().map(|l| l.header().name()).sorted().join(" ")),
        "provided" => region.and_then(|it| assumptions(&wording, &it.assumptions)),
        "obstacles" => findings
            .obstacles
            .iter()
            .map(|it| <&str>::from(it.kind).to_owned())
            .reduce(|a, b| format!("{a} {b}")),
        "dependences" => list(findings.concurrency.dependences.iter().map(dependence)),
        "verdict" => Some(verdict(&wording, findings)),
        "interchange" => list(findings.concurrency.cross_walks.iter().map(interchange)),
        _ => return None,
    })
}
