//! An analyst's relation as a table for a person.

use itertools::Itertools;

use super::{OwnCell, OwnRelation, whereabouts};
use crate::text::style::{FAINT, STRONG, paint};
use crate::wording::printable;

/// A longer cell, in characters, does not widen its column.
const MAX_WIDTH: usize = 40;

pub fn text(relation: &OwnRelation) -> String {
    let cells =
        relation.rows.iter().map(|row| row.iter().map(|it| printable(it.text())).collect_vec()).collect_vec();
    let width = |column: usize| {
        cells.iter().map(|row| row[column].chars().count()).filter(|&it| it <= MAX_WIDTH).max()
    };
    let widths =
        (0..cells.first().map_or(0, Vec::len)).map(|column| width(column).unwrap_or(0)).collect_vec();
    let rows = if cells.len() == 1 { "row" } else { "rows" };
    let mut text =
        format!("{}  {}\n", paint(STRONG, &relation.name), paint(FAINT, format!("{} {rows}", cells.len())));
    for (row, cells) in relation.rows.iter().zip(&cells) {
        let padded = cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).join("  ");
        text += &match context(row) {
            context if context.is_empty() => format!("  {}\n", padded.trim_end()),
            context => format!("  {padded}  {}\n", paint(FAINT, context)),
        };
    }
    text + "\n"
}

/// The row's line, and its function unless a cell names that.
fn context(row: &[OwnCell]) -> String {
    let (function, location) = whereabouts(row);
    let function = function.filter(|function| row.iter().all(|cell| cell.text() != function.text));
    let location = location.map(|at| at.file_and_line());
    location.into_iter().chain(function.map(|it| format!("in {}", it.text))).join(" ")
}
