//! The ways in which rules read and write a table. An index holds nothing: it only knows the type of the rows.
//!
//! The unsafe blocks rest on one thing: Ascent hands an index only the tables of its own relation.

use std::alloc::Layout;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ptr::NonNull;

use upstream::internal::{RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexWrite};

use super::columns::{Every, Split};
use super::hash::hash_of;
use super::table::{Keying, Link, Table};

/// Up to this many rows, a scan beats hashing.
const SCAN_LIMIT: u32 = 12;

pub struct Index<Row, Columns>(PhantomData<fn() -> (Row, Columns)>);

/// The index without a key, through which a rule reads all rows.
pub type Unkeyed<Row> = Index<Row, ()>;

impl<Row, Columns> Default for Index<Row, Columns> {
    #[inline]
    fn default() -> Self {
        Index(PhantomData)
    }
}

impl<Row: Split<Columns>, Columns> Index<Row, Columns> {
    const KEYING: Keying = Keying {
        columns: if Row::IS_WHOLE { 0 } else { Row::KEYED },
        row: Layout::new::<Row>(),
        hash: |row| hash_of(&unsafe { &*row.cast::<Row>() }.key()),
    };

    #[inline]
    pub fn to_rel_index<'r>(&self, table: &'r Table) -> Reader<'r, Row, Columns> {
        Reader(*table, PhantomData)
    }

    #[inline]
    #[expect(clippy::wrong_self_convention, reason = "the generated code calls it so")]
    pub fn to_rel_index_write<'r>(&mut self, table: &'r mut Table) -> Writer<'r, Row, Columns> {
        Writer(table, PhantomData)
    }
}

pub struct Reader<'r, Row, Columns>(Table, PhantomData<(&'r Row, Columns)>);

impl<'r, Row: Split<Columns>, Columns> Reader<'r, Row, Columns> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.from == self.0.to
    }

    #[inline]
    pub fn len_estimate(&self) -> usize {
        (self.0.to - self.0.from) as usize
    }

    #[inline]
    pub fn index_get(&self, key: &Row::Key) -> Option<Matches<'r, Row, Columns>> {
        let Table { from, to, .. } = self.0;
        if from == to {
            None
        } else if const { Row::KEYED == 0 } {
            Some(Matches { rows: self.0.rows(), links: None, next: to, end: from, of: PhantomData })
        } else {
            Self::find(self.0, key)
        }
    }

    #[inline(never)]
    fn find(table: Table, key: &Row::Key) -> Option<Matches<'r, Row, Columns>> {
        let mut matches =
            Matches { rows: table.rows(), links: None, next: table.to, end: table.from, of: PhantomData };
        if table.to - table.from > SCAN_LIMIT {
            let (links, newest) = unsafe { table.chain(&Index::<Row, Columns>::KEYING, hash_of(key)) };
            (matches.links, matches.next) = (Some(links), newest);
        }
        matches.skip_to(key);
        (matches.next > matches.end).then_some(matches)
    }

    #[inline]
    pub fn iter_all(self) -> Self {
        self
    }

    /// Visits each row, as a group of its own.
    #[inline]
    pub fn for_each(self, visit: impl FnMut((KeyOf<'r, Row, Columns>, RestOf<'r, Row, Columns>))) {
        if !self.is_empty() {
            self.scan(visit);
        }
    }

    /// A rule starts with this, or with `Matches::visit_all`. Out of line, it costs a program nothing until it has rows.
    #[inline(never)]
    fn scan(self, mut visit: impl FnMut((KeyOf<'r, Row, Columns>, RestOf<'r, Row, Columns>))) {
        let rows = self.0.rows::<Row>();
        for position in self.0.from..self.0.to {
            let row = unsafe { rows.add(position as usize).as_ref() };
            visit((KeyOf(row, PhantomData), RestOf(row, PhantomData)));
        }
    }
}

pub struct KeyOf<'r, Row, Columns>(&'r Row, PhantomData<Columns>);

impl<'r, Row: Split<Columns>, Columns> KeyOf<'r, Row, Columns> {
    #[inline]
    pub fn tuple_of_borrowed(self) -> Row::KeyRefs<'r> {
        self.0.key_refs()
    }
}

pub struct RestOf<'r, Row, Columns>(&'r Row, PhantomData<Columns>);

impl<'r, Row: Split<Columns>, Columns> RestOf<'r, Row, Columns> {
    #[inline]
    pub fn tuple_of_borrowed(self) -> Row::RestRefs<'r> {
        self.0.rest_refs()
    }

    #[inline]
    pub fn for_each(self, visit: impl FnOnce(Self)) {
        visit(self);
    }
}

/// The rows with one key, newest first.
pub struct Matches<'r, Row, Columns> {
    rows: NonNull<Row>,
    /// `None` in a scan.
    links: Option<NonNull<Link>>,
    /// From 1. That row has the key, unless it is at or below `end`.
    next: u32,
    end: u32,
    of: PhantomData<(&'r Row, Columns)>,
}

impl<Row, Columns> Clone for Matches<'_, Row, Columns> {
    #[inline]
    fn clone(&self) -> Self {
        Matches { ..*self }
    }
}

impl<'r, Row: Split<Columns>, Columns> Matches<'r, Row, Columns> {
    #[inline]
    fn row(&self) -> &'r Row {
        unsafe { self.rows.add(self.next as usize - 1).as_ref() }
    }

    #[inline]
    fn skip_to(&mut self, key: &Row::Key) {
        while self.next > self.end && self.row().key() != *key {
            self.next = older(self.links, self.next);
        }
    }

    #[inline(never)]
    fn skip_to_like(&mut self, row: &Row) {
        self.skip_to(&row.key());
    }

    #[inline(never)]
    fn visit_all(self, mut visit: impl FnMut(RestOf<'r, Row, Columns>)) {
        for position in self.end..self.next {
            visit(RestOf(unsafe { self.rows.add(position as usize).as_ref() }, PhantomData));
        }
    }

    /// Hides the iterator's own, which takes the compiler three functions for each clause of each rule.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(RestOf<'r, Row, Columns>)) {
        if const { Row::KEYED == 0 } {
            self.visit_all(visit);
        } else {
            for rest in self {
                visit(rest);
            }
        }
    }
}

#[inline]
fn older(links: Option<NonNull<Link>>, position: u32) -> u32 {
    match links {
        Some(links) => unsafe { links.add(position as usize - 1).read().older },
        None => position - 1,
    }
}

impl<'r, Row: Split<Columns>, Columns> Iterator for Matches<'r, Row, Columns> {
    type Item = RestOf<'r, Row, Columns>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next <= self.end {
            return None;
        }
        let row = self.row();
        self.next = older(self.links, self.next);
        if const { Row::KEYED != 0 } && self.next > self.end {
            self.skip_to_like(row);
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

impl<Row, Columns> Combine<'_> for Reader<'_, Row, Columns> {
    type Both = Self;

    #[inline]
    fn followed_by(&self, delta: &Self) -> Self {
        let mut both = delta.0;
        both.from = 0;
        Reader(both, PhantomData)
    }
}

/// The index of a lattice.
impl<'i, 'l: 'i, I> Combine<'i> for &'l I {
    type Both = upstream::internal::RelIndexCombined<'i, &'l I, &'l I>;

    fn followed_by(&'i self, delta: &'i Self) -> Self::Both {
        upstream::internal::RelIndexCombined::new(self, delta)
    }
}

/// Ascent asks `total` and `delta` before it inserts into `new`. Here that insertion looks at all three.
impl<Row> RelFullIndexRead<'_> for Reader<'_, Row, Every> {
    type Key = Row;

    #[inline]
    fn contains_key(&self, _: &Row) -> bool {
        false
    }
}

pub struct Writer<'r, Row, Columns>(&'r mut Table, PhantomData<(Row, Columns)>);

impl<Row: Split<Every, Key = Row> + Hash + Eq> RelFullIndexWrite for Writer<'_, Row, Every> {
    type Key = Row;
    type Value = ();

    #[inline]
    fn insert_if_not_present(&mut self, row: &Row, (): ()) -> bool {
        insert(self.0, row)
    }
}

#[inline(never)]
fn insert<Row: Split<Every, Key = Row> + Hash + Eq>(table: &mut Table, row: &Row) -> bool {
    let is_same = |other: *const u8| unsafe { *other.cast::<Row>() == *row };
    let place = unsafe { table.append_if_new(&Index::<Row, Every>::KEYING, hash_of(row), &is_same) };
    place.inspect(|place| unsafe { place.cast().write(*row) }).is_some()
}

/// Ascent gives each row to all the indices. Only the one whose key is the whole row stores it.
impl<Row: Split<Columns>, Columns> RelIndexWrite for Writer<'_, Row, Columns> {
    type Key = Row::Key;
    type Value = Row::Rest;

    #[inline]
    fn index_insert(&mut self, key: Row::Key, _: Row::Rest) {
        if const { Row::IS_WHOLE } {
            unsafe { self.0.append(Layout::new::<Row>()).cast().write(key) };
        }
    }
}

impl<Row, Columns> RelIndexMerge for Writer<'_, Row, Columns> {
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    #[inline]
    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}
