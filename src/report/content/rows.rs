//! A row of words for each access.

use itertools::Itertools;
use serde::Serialize;

use crate::analysis::{AccessFindings, Analysis, Movement, Placement};
use crate::wording::{Wording, conditional_stride, printable};

#[derive(Serialize)]
pub struct Row {
    /// Those of `CSV_HEADER` from `block` on. `None` is what is not known.
    pub cells: Vec<Option<String>>,
    /// In a run with hooks: their statements, if those change the row.
    pub stated: Option<String>,
}

pub(super) fn of<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, has_hooks: bool) -> Vec<Row> {
    let placements = analysis.placements(analysis.accesses.iter().map(|it| it.access));
    let row = |(findings, placement)| Row {
        cells: cells(wording, findings, placement),
        stated: has_hooks.then(String::new),
    };
    analysis.accesses.iter().zip(placements).map(row).collect()
}

fn cells<'a>(
    wording: &Wording<'a>,
    findings: &AccessFindings<'a>,
    placement: Placement<'a>,
) -> Vec<Option<String>> {
    let access = findings.access;
    let (place, within) = (wording.place_of(access.instruction), access.block.innermost_loop());
    let (innermost, conditional) = (findings.movements.first(), findings.conditional.as_ref());
    let reason = findings.movements.iter().find_map(|it| it.reason);
    let stride = |it: &Movement<'a>| Some(wording.formula(it.stride?, Some(it.of)));
    let in_loop = |it: &Movement<'a>| {
        format!("{}: {}", wording.loop_name(it.of), stride(it).as_deref().unwrap_or(it.class.into()))
    };
    vec![
        Some(printable(access.block.name())),
        Some(access.instruction.position().to_string()),
        place.map(|it| it.file()),
        place.map(|it| it.line.to_string()),
        place.map(|it| it.column.to_string()),
        place.and_then(|it| it.outermost_call_site()).map(|it| it.full()),
        access.kind.map(|it| it.to_string()),
        access.size().map(|it| it.to_string()),
        placement.base.map(|it| wording.formula(it.atom(), within)),
        Some(wording.formula(placement.offset, within)),
        within.map(|it| wording.loop_number(it)),
        Some(findings.movements.len().to_string()),
        innermost.map(|it| <&str>::from(it.class).to_owned()),
        innermost.and_then(stride),
        Some(findings.movements.iter().map(in_loop).join("; ")),
        reason.map(|it| <&str>::from(it.cause).to_owned()),
        reason.map(|it| wording.instruction(it.culprit)),
        conditional.map(|it| wording.loop_number(it.of)),
        conditional.and_then(|it| Some(wording.formula(conditional_stride(it)?, Some(it.of)))),
        conditional
            .map(|it| it.assumptions.iter().map(|it| wording.scev_predicate(it.0)).unique().join("; ")),
        conditional.map(|it| <&str>::from(it.proof()).to_owned()),
    ]
}
