//! Relations as data, so that one reader, writer and checker serve them all.

use std::cmp::Ordering;

use csv::ByteRecord;

use super::cell::{Cell, Datum, Domain, IdKind};
use super::{FunctionFacts, RELATIONS, Symbols};

/// A base relation's declaration, and the way to its rows.
pub struct Relation {
    pub name: &'static str,
    pub doc: &'static str,
    pub columns: &'static [(&'static str, Domain)],
    /// The first format version that has the relation.
    pub since: u32,
    pub table: fn(&FunctionFacts) -> &dyn Table,
    pub table_mut: fn(&mut FunctionFacts) -> (&mut dyn Table, &mut Symbols),
}

impl Relation {
    pub fn named(name: &str) -> &'static Self {
        RELATIONS.iter().find(|relation| relation.name == name).expect("a relation of the schema")
    }

    /// One row, with a tab before each cell.
    pub fn row_text(&self, facts: &FunctionFacts, row: usize) -> String {
        let mut text = String::new();
        (self.table)(facts).write_row(row, &facts.symbols, &mut text);
        text
    }
}

/// A cell that does not belong to its column's domain.
pub struct BadCell {
    pub column: usize,
    pub expected: String,
}

/// A tuple of cells.
pub trait Row: Copy + Eq {
    /// The first cell, which numbers the function, is skipped.
    fn parse(cells: &ByteRecord, symbols: &mut Symbols) -> Result<Self, BadCell>;
    fn write(self, symbols: &Symbols, out: &mut String);
    fn visit(self, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>]));
    fn compare(self, other: Self, symbols: &Symbols) -> Ordering;
    /// How many leading columns are equal.
    fn shared_prefix(self, other: Self) -> usize;
    fn ids(self) -> impl Iterator<Item = (IdKind, u32)>;

    fn normalize(rows: &mut Vec<Self>, symbols: &Symbols) {
        if !rows.is_sorted_by(|a, b| a.compare(*b, symbols).is_lt()) {
            // Lowering leaves a few long runs, which the stable sort merges.
            rows.sort_by(|a, b| a.compare(*b, symbols));
            rows.dedup();
        }
    }
}

macro_rules! rows {
    ($(($($type:ident $column:tt),+))*) => {$(
        impl<$($type: Cell),+> Row for ($($type,)+) {
            fn parse(cells: &ByteRecord, symbols: &mut Symbols) -> Result<Self, BadCell> {
                Ok(($(
                    $type::parse(&cells[$column + 1], symbols)
                        .map_err(|expected| BadCell { column: $column, expected })?,
                )+))
            }

            fn write(self, symbols: &Symbols, out: &mut String) {
                $(
                    out.push('\t');
                    self.$column.write(symbols, out);
                )+
            }

            fn visit(self, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>])) {
                visitor(&[$(self.$column.datum(symbols)),+]);
            }

            fn compare(self, other: Self, symbols: &Symbols) -> Ordering {
                Ordering::Equal$(.then_with(|| self.$column.compare(other.$column, symbols)))+
            }

            fn shared_prefix(self, other: Self) -> usize {
                [$(self.$column == other.$column),+].into_iter().take_while(|&equal| equal).count()
            }

            fn ids(self) -> impl Iterator<Item = (IdKind, u32)> {
                [$(self.$column.id()),+].into_iter().flatten()
            }
        }
    )*};
}

rows! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// The rows of one relation in one function, whatever their type.
pub trait Table {
    fn row_count(&self) -> usize;
    fn push_row(&mut self, cells: &ByteRecord, symbols: &mut Symbols) -> Result<(), BadCell>;
    /// Writes a tab before each cell.
    fn write_row(&self, row: usize, symbols: &Symbols, out: &mut String);
    /// Shows the cells of each row to the visitor.
    fn visit(&self, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>]));
    /// The first row that has the same key as the row before it.
    fn first_conflict(&self, key_columns: usize) -> Option<usize>;
    /// The first row with an id that is not below the count of its kind, and that id.
    fn first_dangling(&self, count: &dyn Fn(IdKind) -> usize) -> Option<(usize, IdKind, u32)>;
}

impl<R: Row> Table for Vec<R> {
    fn row_count(&self) -> usize {
        self.len()
    }

    fn push_row(&mut self, cells: &ByteRecord, symbols: &mut Symbols) -> Result<(), BadCell> {
        self.push(R::parse(cells, symbols)?);
        Ok(())
    }

    fn write_row(&self, row: usize, symbols: &Symbols, out: &mut String) {
        self[row].write(symbols, out);
    }

    fn visit(&self, symbols: &Symbols, visitor: &mut dyn FnMut(&[Datum<'_>])) {
        self.iter().for_each(|row| row.visit(symbols, visitor));
    }

    fn first_conflict(&self, key_columns: usize) -> Option<usize> {
        (1..self.len()).find(|&row| self[row].shared_prefix(self[row - 1]) >= key_columns)
    }

    fn first_dangling(&self, count: &dyn Fn(IdKind) -> usize) -> Option<(usize, IdKind, u32)> {
        self.iter().enumerate().find_map(|(row, cells)| {
            cells.ids().find(|&(kind, id)| id as usize >= count(kind)).map(|(kind, id)| (row, kind, id))
        })
    }
}
