//! The region that a loop starts, or all that keeps it out of one.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::assumptions::{assuming, bullet};
use crate::analysis::{Analysis, LoopFindings, Region};
use crate::content::Line;
use crate::content::Role::{Bad, Good};
use crate::wording::{Wording, listed};

/// `inner` are the loops directly in this one.
pub fn lines<'a>(
    wording: &Wording<'a>,
    analysis: &Analysis<'a>,
    findings: &LoopFindings<'a>,
    inner: &[&LoopFindings<'a>],
) -> Vec<Line> {
    let Some(region) = findings.region.map(|number| &analysis.regions[number]) else {
        return obstacles(wording, findings, inner);
    };
    let first = region.scope.first;
    match findings.of {
        l if l == first => description(wording, region),
        l if l.parent() == first.parent() => {
            vec![
                Line::from("in the ") + Good.span("affine region") + " of loop " + wording.loop_number(first),
            ]
        }
        _ => Vec::new(),
    }
}

pub fn description<'a>(wording: &Wording<'a>, region: &Region<'a>) -> Vec<Line> {
    let mut title = Good.span("affine region");
    if region.loops.len() > 1 {
        title += format!(" of loops {}", listed(region.loops.iter().map(|&l| wording.loop_number(l)), "and"));
    }
    let place = region.scope.first.parent();
    match region.parameters().into_iter().map(|it| wording.integer(it, place)).unique().join(", ") {
        names if names.is_empty() => {}
        names => title += format!(", with parameters {names}"),
    }
    let domains = region.statements.iter().filter(|it| it.block.innermost_loop() != place).filter_map(|it| {
        let (first, _) = it.accesses.first()?;
        let verb = if it.domain.is_exact { "runs for" } else { "runs at most for" };
        let domain = wording.condition(it.domain.condition, it.block.innermost_loop());
        Some((format!("{verb} {domain}"), wording.whereabouts(first.instruction)))
    });
    let domains = domains
        .unique_by(|it| it.0.clone())
        .map(|(domain, place)| format!("  the code {place} {domain}").into());
    assuming(wording, title, &region.assumptions).into_iter().chain(domains).collect()
}

fn obstacles<'a>(
    wording: &Wording<'a>,
    findings: &LoopFindings<'a>,
    inner: &[&LoopFindings<'a>],
) -> Vec<Line> {
    let shown: FxHashSet<_> =
        inner.iter().flat_map(|it| &it.obstacles).map(|it| (it.kind, it.culprit)).collect();
    let own = findings.obstacles.iter().filter(|it| !shown.contains(&(it.kind, it.culprit))).collect_vec();
    let mut lines = vec![Bad.span("no affine region:")];
    lines.extend(own.iter().map(|&&it| wording.obstacle(it)).unique().map(bullet));
    if own.len() < findings.obstacles.len() {
        let loops = inner.iter().filter(|it| !it.obstacles.is_empty()).map(|it| wording.loop_number(it.of));
        lines.push(bullet(format!("the obstacles of loop {}", listed(loops, "and"))));
    }
    lines
}
