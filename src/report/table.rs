//! Prints the CSV report: a row for each access.

use itertools::chain;

use crate::{Report, demangle, printable};

pub const CSV_HEADER: &str = "input,function,symbol,block,index,file,line,column,inlined_at,kind,size,base,offset,\
    loop,depth,class,stride,strides,reason,culprit,conditional_loop,conditional_stride,assumptions,proof\n";

pub(super) fn print(report: &Report, input_name: &str) -> String {
    let symbol = &report.function;
    let function = [input_name, &demangle(symbol), symbol.trim_start_matches('@')].map(printable);
    records(report.rows.iter().map(|row| {
        let cells = row.cells.iter().map(|it| it.clone().unwrap_or_default());
        chain![function.clone(), cells, row.stated.clone()].collect()
    }))
}

/// Rows of equal length, as CSV that is safe to open in a spreadsheet.
pub(super) fn records(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(inert)).expect("the rows have one length");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("the cells are UTF-8")
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn inert(cell: String) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<i128>().is_err();
    if is_formula { format!("'{cell}") } else { cell }
}
