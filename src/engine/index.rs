//! The ways in which rules read and write a table. An index holds nothing: it only names the columns of its key.
//!
//! The compiler checks each call here thousands of times, and pays for every lifetime and bound in it. So only tables
//! know the type of the rows, and only a lookup or an insertion asks anything of that type.

use std::cell::Cell;
use std::hash::Hash;
use std::marker::PhantomData;

use upstream::internal::RelIndexMerge;

use super::chains::{Link, SCAN_LIMIT};
use super::columns::{By, Every, Keyed, Split};
use super::hash::hash_of;
use super::table::Table;

pub struct Index<Key>(PhantomData<Key>);

impl<Key> Default for Index<Key> {
    #[inline]
    fn default() -> Self {
        Index(PhantomData)
    }
}

impl<Key> Index<Key> {
    #[inline]
    pub fn to_rel_index<'r, Row>(&self, table: &'r Table<Row>) -> Reader<'r, Row, Key> {
        Reader { table, from: table.bounds().0, key: PhantomData }
    }

    #[inline]
    pub fn to_rel_index_write<Table>(&mut self, _: Table) -> Idle {
        Idle
    }
}

/// The index whose key is the whole row. Ascent gives each row to all the indices, and only this one stores it.
#[derive(Default)]
pub struct FullIndex;

impl FullIndex {
    #[inline]
    pub fn to_rel_index<'r, Row>(&self, table: &'r Table<Row>) -> Reader<'r, Row, By<Every>> {
        Reader { table, from: table.bounds().0, key: PhantomData }
    }

    #[inline]
    pub fn to_rel_index_write<Table>(&mut self, table: Table) -> Writer<Table> {
        Writer(table)
    }
}

pub struct Reader<'r, Row, Key> {
    table: &'r Table<Row>,
    from: u32,
    key: PhantomData<Key>,
}

impl<'r, Row, Key> Reader<'r, Row, Key> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.from == self.table.bounds().1
    }

    #[inline]
    pub fn len_estimate(&self) -> usize {
        (self.table.bounds().1 - self.from) as usize
    }

    #[inline]
    pub fn iter_all(self) -> Self {
        self
    }

    /// Visits each row, as a group of its own.
    #[inline]
    pub fn for_each(self, visit: impl FnMut((KeyOf<'r, Row, Key>, RestOf<'r, Row, Key>))) {
        if !self.is_empty() {
            self.scan(visit);
        }
    }

    /// A rule starts with this, or with `Rows::for_each`. Out of line, it costs a program nothing until it has rows.
    #[inline(never)]
    fn scan(self, mut visit: impl FnMut((KeyOf<'r, Row, Key>, RestOf<'r, Row, Key>))) {
        let mut rows = rows_from(self.table, self.from);
        while let [row, later @ ..] = rows {
            visit((KeyOf(row, PhantomData), RestOf(row, PhantomData)));
            rows = later;
        }
    }
}

#[inline(never)]
fn rows_from<Row>(table: &Table<Row>, from: u32) -> &[Row] {
    &table.contents().0[from as usize..]
}

impl<'r, Row> Reader<'r, Row, ()> {
    #[inline]
    pub fn index_get(self, _: &()) -> Option<Rows<'r, Row>> {
        if self.is_empty() { None } else { Some(Rows(rows_from(self.table, self.from))) }
    }
}

impl<'r, Row: Keyed<Columns>, Columns> Reader<'r, Row, By<Columns>> {
    #[inline]
    pub fn index_get(self, key: &Row::Key) -> Option<Matches<'r, Row, By<Columns>>> {
        if self.is_empty() { None } else { self.find(key) }
    }

    #[inline(never)]
    fn find(self, key: &Row::Key) -> Option<Matches<'r, Row, By<Columns>>> {
        let ((rows, chains), to) = (self.table.contents(), self.table.bounds().1);
        let (links, next) = match to - self.from {
            ..=SCAN_LIMIT => (&[] as &[_], to),
            _ => chains.newest(Row::COLUMNS, to, hash_of(key), &|at: usize| hash_of(&rows[at].key())),
        };
        let mut chain = Chain { links, next, end: self.from };
        let row = chain.skip_to(rows, key)?;
        Some(Matches { rows, chain, row, skip: Matches::skip_other_keys })
    }
}

pub struct KeyOf<'r, Row, Key>(&'r Row, PhantomData<Key>);

impl<'r, Row: Split<'r, Key>, Key> KeyOf<'r, Row, Key> {
    #[inline]
    pub fn tuple_of_borrowed(self) -> Row::Key {
        self.0.key_columns()
    }
}

pub struct RestOf<'r, Row, Key>(&'r Row, PhantomData<Key>);

impl<'r, Row, Key> RestOf<'r, Row, Key> {
    #[inline]
    pub fn tuple_of_borrowed(self) -> Row::Rest
    where
        Row: Split<'r, Key>,
    {
        self.0.other_columns()
    }

    #[inline]
    pub fn for_each(self, visit: impl FnOnce(Self)) {
        visit(self);
    }
}

/// All rows of a stretch. A clause visits them oldest first, and an aggregate newest first.
pub struct Rows<'r, Row>(&'r [Row]);

impl<Row> Clone for Rows<'_, Row> {
    #[inline]
    fn clone(&self) -> Self {
        Rows(self.0)
    }
}

impl<'r, Row> Rows<'r, Row> {
    #[inline(never)]
    pub fn for_each(mut self, mut visit: impl FnMut(RestOf<'r, Row, ()>)) {
        while let [row, later @ ..] = self.0 {
            visit(RestOf(row, PhantomData));
            self.0 = later;
        }
    }
}

impl<'r, Row> Iterator for Rows<'r, Row> {
    type Item = RestOf<'r, Row, ()>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let [earlier @ .., row] = self.0 else { return None };
        self.0 = earlier;
        Some(RestOf(row, PhantomData))
    }
}

/// The positions, from 1, at which a key may be: `next`, and older ones above `end`.
#[derive(Clone, Copy)]
struct Chain<'r> {
    /// Empty in a scan.
    links: &'r [Cell<Link>],
    next: u32,
    end: u32,
}

impl Chain<'_> {
    #[inline]
    fn is_over(&self) -> bool {
        self.next <= self.end
    }

    #[inline]
    fn advance(&mut self) {
        let at = self.next as usize - 1;
        self.next = if at < self.links.len() { self.links[at].get().older } else { at as u32 };
    }

    #[inline(never)]
    fn skip_to<'r, Row: Keyed<Columns>, Columns>(
        &mut self,
        rows: &'r [Row],
        key: &Row::Key,
    ) -> Option<&'r Row> {
        if self.links.is_empty() {
            let mut unseen = &rows[self.end as usize..self.next as usize];
            while let [earlier @ .., row] = unseen {
                if row.key() == *key {
                    self.next = self.end + unseen.len() as u32;
                    return Some(row);
                }
                unseen = earlier;
            }
            self.next = self.end;
        }
        while !self.is_over() {
            let row = &rows[self.next as usize - 1];
            if row.key() == *key {
                return Some(row);
            }
            self.advance();
        }
        None
    }
}

/// The rows with one key, newest first.
pub struct Matches<'r, Row, Key> {
    rows: &'r [Row],
    chain: Chain<'r>,
    /// The chain's next row, which has the key, unless the chain is over.
    row: &'r Row,
    /// `skip_other_keys`, whose bounds each clause would otherwise have to prove.
    skip: fn(&mut Matches<'r, Row, Key>),
}

impl<Row, Key> Clone for Matches<'_, Row, Key> {
    #[inline]
    fn clone(&self) -> Self {
        Matches { ..*self }
    }
}

impl<Row: Keyed<Columns>, Columns> Matches<'_, Row, By<Columns>> {
    fn skip_other_keys(&mut self) {
        if let Some(row) = self.chain.skip_to(self.rows, &self.row.key()) {
            self.row = row;
        }
    }
}

impl<'r, Row, Key> Matches<'r, Row, Key> {
    /// Hides the iterator's own, which takes the compiler three functions for each clause of each rule.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(RestOf<'r, Row, Key>)) {
        for rest in self {
            visit(rest);
        }
    }
}

impl<'r, Row, Key> Iterator for Matches<'r, Row, Key> {
    type Item = RestOf<'r, Row, Key>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.chain.is_over() {
            return None;
        }
        let row = self.row;
        self.chain.advance();
        if !self.chain.is_over() {
            (self.skip)(self);
        }
        Some(RestOf(row, PhantomData))
    }
}

/// Reads `total` and `delta` as one.
pub struct RelIndexCombined;

pub trait Combine<'i> {
    type Both;

    fn followed_by(&'i self, delta: &'i Self) -> Self::Both;
}

impl RelIndexCombined {
    #[inline]
    #[expect(clippy::new_ret_no_self, reason = "the generated code calls it so")]
    pub fn new<'i, I: Combine<'i>>(total: &'i I, delta: &'i I) -> I::Both {
        total.followed_by(delta)
    }
}

impl<Row, Key> Combine<'_> for Reader<'_, Row, Key> {
    type Both = Self;

    #[inline]
    fn followed_by(&self, delta: &Self) -> Self {
        Reader { from: 0, ..*delta }
    }
}

/// The index of a lattice.
impl<'i, 'l: 'i, I> Combine<'i> for &'l I {
    type Both = upstream::internal::RelIndexCombined<'i, &'l I, &'l I>;

    fn followed_by(&'i self, delta: &'i Self) -> Self::Both {
        upstream::internal::RelIndexCombined::new(self, delta)
    }
}

pub struct RelFullIndexRead;

impl RelFullIndexRead {
    /// Ascent asks `total` and `delta` before it inserts into `new`. Here that insertion looks at all three.
    #[inline]
    pub fn contains_key<Reader, Row>(_: Reader, _: Row) -> bool {
        false
    }
}

pub struct Writer<Table>(Table);

/// Writes to an index that stores nothing.
pub struct Idle;

pub struct RelFullIndexWrite;

impl RelFullIndexWrite {
    #[inline]
    pub fn insert_if_not_present<Row: Hash + Eq + Copy>(
        writer: &mut Writer<&mut Table<Row>>,
        row: &Row,
        (): (),
    ) -> bool {
        writer.0.insert(row)
    }
}

/// Unlike Ascent's own, it lets one type take all keys.
pub trait RelIndexWrite<Key, Rest> {
    #[inline]
    fn index_insert(&mut self, _: Key, _: Rest) {}
}

impl<Key, Rest> RelIndexWrite<Key, Rest> for Idle {}

impl<Row> RelIndexWrite<Row, ()> for Writer<&mut Table<Row>> {
    #[inline(never)]
    fn index_insert(&mut self, row: Row, (): ()) {
        self.0.push(row);
    }
}

/// The index of a lattice.
impl<I: upstream::internal::RelIndexWrite> RelIndexWrite<I::Key, I::Value> for I {
    fn index_insert(&mut self, key: I::Key, rest: I::Value) {
        upstream::internal::RelIndexWrite::index_insert(self, key, rest);
    }
}

impl RelIndexMerge for Idle {
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    #[inline]
    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}

impl<Table> RelIndexMerge for Writer<Table> {
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    #[inline]
    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}
