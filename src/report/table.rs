//! The CSV report: a row for each access.

use std::borrow::Cow;

use itertools::Itertools;

use super::demangle;
use super::wording::{Wording, conditional_stride, printable};
use crate::analysis::{AccessFindings, Analysis, Movement, Placement};

pub const CSV_HEADER: &str = "input,function,symbol,block,index,file,line,column,inlined_at,kind,size,base,offset,\
    loop,depth,class,stride,strides,reason,culprit,conditional_loop,conditional_stride,assumptions,proof\n";

pub(super) fn render(analysis: &Analysis<'_>, input_name: &str) -> String {
    let wording = Wording::new(analysis);
    let symbol = analysis.function.facts.function_name();
    let function = [input_name, &demangle(symbol), symbol.trim_start_matches('@')].map(printable);
    let placements = analysis.placements(analysis.accesses.iter().map(|it| it.access));
    let rows = analysis.accesses.iter().zip(placements);
    records(
        rows.map(|(findings, placement)| {
            function.iter().cloned().chain(cells(&wording, findings, placement))
        }),
    )
}

fn cells<'a>(
    wording: &Wording<'a>,
    findings: &AccessFindings<'a>,
    placement: Placement<'a>,
) -> impl Iterator<Item = String> {
    let access = findings.access;
    let (place, within) = (wording.place_of(access.instruction), access.block.innermost_loop());
    let (innermost, conditional) = (findings.movements.first(), findings.conditional.as_ref());
    let reason = findings.movements.iter().find_map(|it| it.reason);
    let stride = |it: &Movement<'a>| Some(wording.formula(it.stride?, Some(it.of)));
    let in_loop = |it: &Movement<'a>| {
        format!("{}: {}", wording.loop_name(it.of), stride(it).as_deref().unwrap_or(it.class.into()))
    };
    let cells = [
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
    ];
    cells.into_iter().map(Option::unwrap_or_default)
}

/// Rows of equal length, as CSV that is safe to open in a spreadsheet.
pub(super) fn records(rows: impl IntoIterator<Item: IntoIterator<Item = String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        row.into_iter()
            .try_for_each(|cell| writer.write_field(inert(&cell).as_bytes()))
            .expect("memory takes any cell");
        writer.write_record(None::<&[u8]>).expect("the rows have one length");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("the cells are UTF-8")
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<i128>().is_err();
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
