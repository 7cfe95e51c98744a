//! Relations as data, so that one reader, writer and checker serve them all.

use std::cmp::Ordering;

use super::cell::{Cell, Datum, Domain, IdKind};
use super::{FunctionFacts, RELATIONS, Symbols, packed};
use crate::sorting;

/// A base relation's declaration, and the way to its rows.
pub struct Relation<Facts = FunctionFacts> {
    pub name: &'static str,
    pub doc: &'static str,
    pub columns: &'static [(&'static str, Domain)],
    /// The first format version that has the relation.
    pub since: u32,
    pub table: fn(&Facts) -> &(dyn Table + 'static),
    pub table_mut: fn(&mut Facts) -> (&mut dyn Table, &mut Symbols),
}

impl Relation {
    pub fn named(name: &str) -> &'static Self {
        RELATIONS.iter().find(|relation| relation.name == name).expect("a relation of the schema")
    }

    /// One row, with a tab before each cell.
    pub fn row_text(&self, facts: &FunctionFacts, row: usize) -> String {
        let mut text = String::new();
        (self.table)(facts).visit_row(row, &facts.symbols, &mut |cells| Datum::write_all(cells, &mut text));
        text
    }
}

/// A cell that does not belong to its column's domain.
pub struct BadCell {
    pub column: usize,
    pub expected: String,
}

/// The rows of one relation in one function, whatever their type. Each method is compiled for every type.
pub trait Table {
    fn row_count(&self) -> usize;
    fn push_row(&mut self, cells: &[&[u8]], symbols: &mut Symbols) -> Result<(), BadCell>;
    fn visit_row(&self, row: usize, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>]));
    fn normalize(&mut self, symbols: &Symbols);
    fn pack(&self, out: &mut Vec<u8>);
    fn unpack(&mut self, rows: usize, bytes: &mut &[u8]);
    /// The first row that has the same key as the row before it.
    fn first_conflict(&self, key_columns: usize) -> Option<usize>;
    /// The first row with an id that is not below `counts[kind]`, and that id.
    fn first_dangling(&self, counts: [usize; 3]) -> Option<(usize, IdKind, u32)>;
}

impl dyn Table {
    /// Shows the cells of each row to the visitor.
    pub fn visit(&self, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>])) {
        (0..self.row_count()).for_each(|row| self.visit_row(row, symbols, visitor));
    }
}

macro_rules! tables {
    ($(($($type:ident $column:tt),+))*) => {$(
        impl<$($type: Cell),+> Table for Vec<($($type,)+)> {
            fn row_count(&self) -> usize {
                self.len()
            }

            fn push_row(&mut self, cells: &[&[u8]], symbols: &mut Symbols) -> Result<(), BadCell> {
                self.push(($(parse::<$type>(cells, $column, symbols)?,)+));
                Ok(())
            }

            fn visit_row(&self, row: usize, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>])) {
                visitor(&[$(self[row].$column.datum(symbols)),+]);
            }

            fn normalize(&mut self, symbols: &Symbols) {
                let compare = |a: &($($type,)+), b: &($($type,)+)| {
                    Ordering::Equal$(.then_with(|| a.$column.compare(b.$column, symbols)))+
                };
                let is_normal = |rows: &[_]| rows.is_sorted_by(|a, b| compare(a, b).is_lt());
                if is_normal(self) {
                    return;
                }
                // Lowering mostly leaves disorder only among the rows of one value or block.
                let is_grouped = self.is_sorted_by(|a, b| a.0.compare(b.0, symbols).is_le());
                for rows in self.chunk_by_mut(|a, b| !is_grouped || a.0 == b.0) {
                    if !is_normal(rows) {
                        sorting::sort_by(rows, compare);
                    }
                }
                self.dedup();
            }

            fn pack(&self, out: &mut Vec<u8>) {
                packed::put(self.len() as u64, out);
                for row in self {
                    $(row.$column.pack(out);)+
                }
            }

            fn unpack(&mut self, rows: usize, bytes: &mut &[u8]) {
                // Summaries and loaded values add a few.
                self.reserve_exact(rows + rows / 8);
                self.extend((0..rows).map(|_| ($($type::unpack(bytes),)+)));
            }

            fn first_conflict(&self, key_columns: usize) -> Option<usize> {
                (1..self.len()).find(|&row| {
                    $((key_columns <= $column || self[row].$column == self[row - 1].$column))&&+
                })
            }

            fn first_dangling(&self, counts: [usize; 3]) -> Option<(usize, IdKind, u32)> {
                for (row, cells) in self.iter().enumerate() {
                    $(if let Some((kind, id)) = cells.$column.id() && id as usize >= counts[kind as usize] {
                        return Some((row, kind, id));
                    })+
                }
                None
            }
        }
    )*};
}

tables! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

fn parse<C: Cell>(cells: &[&[u8]], column: usize, symbols: &mut Symbols) -> Result<C, BadCell> {
    C::parse(cells[column], symbols).map_err(|expected| BadCell { column, expected })
}
