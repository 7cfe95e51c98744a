//! The questions that a case may ask about subscripts, regions and dependences.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::{joined, word};
use crate::analysis::{AccessFindings, Analysis, LoopFindings, Proof};
use crate::model::Assumption;
use crate::report::wording::Wording;
use crate::rules::dependences::{CrossWalk, Dependence, Interchange, Parallelism};

fn list(items: impl IntoIterator<Item = String>) -> Option<String> {
    joined(items.into_iter().unique(), "; ")
}

fn assumptions<'a>(wording: &Wording<'a>, all: &[(Assumption<'a>, Proof)]) -> Option<String> {
    let mark = |proof| match proof {
        Proof::Proved => " [proved]",
        Proof::ByLanguage => " [by the language]",
        _ => "",
    };
    list(all.iter().map(|&(it, proof)| wording.assumption(it) + mark(proof)))
}

/// Of all accesses to the base.
pub(super) fn subscripts<'a>(analysis: &Analysis<'a>, base: &str) -> Option<String> {
    let wording = Wording::new(analysis);
    let describe = |it: &AccessFindings<'a>| {
        let found = it.subscripted.as_ref().filter(|it| it.subscripts.base.name() == base)?;
        let (access, whole) = (it.access, found.subscripts);
        let conditions =
            assumptions(&wording, &found.assumptions).map(|it| format!(" if {it}")).unwrap_or_default();
        let (element, sizes) = (wording.element(access, whole), wording.sizes(access, whole));
        Some(format!("{element} in {sizes} of {}{conditions}", whole.element))
    };
    list(analysis.accesses.iter().filter_map(describe))
}

pub(super) fn domain(analysis: &Analysis<'_>, block: &str) -> Option<String> {
    let found = analysis.regions.iter().flat_map(|it| &it.statements).find(|it| it.block.name() == block)?;
    let text = Wording::new(analysis).condition(found.domain.condition, found.block.innermost_loop());
    Some(if found.domain.is_exact { text } else { format!("at most {text}") })
}

fn dependence(it: &Dependence<'_>) -> String {
    if let Err(why) = it.distances {
        return word(why);
    }
    let distances = it.in_shared_loops().into_iter().flatten();
    let each = distances.map(|(_, it)| it.constant().map_or(it.direction().to_owned(), |it| it.to_string()));
    format!("{} ({})", word(it.hazard()), each.format(", "))
}

fn verdict<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> String {
    let found = &findings.concurrency;
    let is_blocked = found.verdict == Parallelism::Blocked;
    let open = wording.assumptions(&found.assumptions).into_iter().filter(|_| !is_blocked);
    let width = if let Parallelism::Vectorisable(width) = found.verdict { width } else { None };
    let words = itertools::chain![
        [word(found.verdict)],
        width.map(|it| it.to_string()),
        found.reductions.iter().map(|it| it.operator.to_string()),
        found.blockers.iter().map(word).dedup().filter(|_| is_blocked),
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
        "region" => region.map(|it| it.loops.iter().map(|l| l.header().name()).ordered().join(" ")),
        "provided" => region.and_then(|it| assumptions(&wording, &it.assumptions)),
        "obstacles" => joined(findings.obstacles.iter().map(|it| word(it.kind)), " "),
        "dependences" => list(findings.concurrency.dependences.iter().map(dependence)),
        "verdict" => Some(verdict(&wording, findings)),
        "interchange" => list(findings.concurrency.cross_walks.iter().map(interchange)),
        _ => return None,
    })
}
