//! The indices behind every relation, in place of Ascent's own.
//!
//! Most programs here see a few dozen tuples, so what counts is the cost of an index that is empty, tiny
//! or never asked. This one is a plain list until its first lookup. It also yields rows in an order that
//! depends on the input alone.

use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, Hash};
use std::iter::{Map, Once, once};
use std::slice;

use ascent::internal::{
    RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexReadAll, RelIndexWrite,
    ToRelIndex,
};
use rustc_hash::FxBuildHasher;

/// Up to this many rows, a scan beats hashing.
const SCAN_LIMIT: usize = 8;

/// Up to this many rows an index grows fourfold, since copying costs more than the room does.
const QUICK_GROWTH: usize = 512;

pub struct Row<K, V> {
    key: K,
    value: V,
    /// One more than the position of the previous row in the same bucket, or 0.
    previous: Cell<u32>,
}

pub struct Index<K, V> {
    rows: Vec<Row<K, V>>,
    buckets: OnceCell<Vec<u32>>,
}

impl<K, V> Default for Index<K, V> {
    fn default() -> Self {
        Index { rows: Vec::new(), buckets: OnceCell::new() }
    }
}

fn bucket_of<K: Hash>(key: &K, buckets: &[u32]) -> usize {
    FxBuildHasher.hash_one(key) as usize & (buckets.len() - 1)
}

impl<K: Hash + Eq, V> Index<K, V> {
    #[inline(never)]
    fn push(&mut self, key: K, value: V) {
        let mut previous = 0;
        match self.buckets.get_mut() {
            Some(buckets) if self.rows.len() < buckets.len() => {
                let bucket = bucket_of(&key, buckets);
                previous = std::mem::replace(&mut buckets[bucket], self.rows.len() as u32 + 1);
            }
            _ => self.buckets = OnceCell::new(),
        }
        if self.rows.len() == self.rows.capacity() {
            self.grow();
        }
        self.rows.push(Row { key, value, previous: Cell::new(previous) });
    }

    #[cold]
    fn grow(&mut self) {
        self.rows.reserve(if self.rows.len() < QUICK_GROWTH { 3 * self.rows.len().max(4) } else { 1 });
    }

    #[inline(never)]
    fn find(&self, key: &K) -> Option<Matches<'_, K, V>> {
        let is_scanned = self.rows.len() <= SCAN_LIMIT;
        let start = if is_scanned {
            self.rows.len() as u32
        } else {
            let buckets = self.buckets.get_or_init(|| self.hashed());
            buckets[bucket_of(key, buckets)]
        };
        let mut matches = Matches { rows: &self.rows, next: start, is_scanned };
        matches.skip_to(key);
        (matches.next != 0).then_some(matches)
    }

    #[cold]
    fn hashed(&self) -> Vec<u32> {
        let mut buckets = vec![0; (3 * self.rows.len()).next_power_of_two()];
        for (position, row) in (1..).zip(&self.rows) {
            let bucket = bucket_of(&row.key, &buckets);
            row.previous.set(std::mem::replace(&mut buckets[bucket], position));
        }
        buckets
    }

    #[inline(never)]
    fn absorb(&mut self, other: &mut Self) {
        if self.rows.len() < other.rows.len() {
            std::mem::swap(self, other);
        }
        other.buckets.take();
        if self.buckets.get().is_some() {
            other.rows.drain(..).for_each(|row| self.push(row.key, row.value));
        } else {
            self.rows.append(&mut other.rows);
        }
    }
}

/// The values under one key, newest first.
pub struct Matches<'i, K, V> {
    rows: &'i [Row<K, V>],
    next: u32,
    is_scanned: bool,
}

impl<K, V> Clone for Matches<'_, K, V> {
    fn clone(&self) -> Self {
        Matches { ..*self }
    }
}

impl<'i, K: Eq, V> Matches<'i, K, V> {
    fn row(&self) -> Option<&'i Row<K, V>> {
        self.rows.get((self.next as usize).wrapping_sub(1))
    }

    fn step_past(&mut self, row: &Row<K, V>) {
        self.next = if self.is_scanned { self.next - 1 } else { row.previous.get() };
    }

    fn skip_to(&mut self, key: &K) {
        while let Some(row) = self.row().filter(|row| row.key != *key) {
            self.step_past(row);
        }
    }
}

impl<'i, K: Eq, V> Iterator for Matches<'i, K, V> {
    type Item = &'i V;

    #[inline(never)]
    fn next(&mut self) -> Option<&'i V> {
        let row = self.row()?;
        self.step_past(row);
        self.skip_to(&row.key);
        Some(&row.value)
    }
}

impl<K, V, Relation> ToRelIndex<Relation> for Index<K, V> {
    type RelIndex<'i>
        = &'i Self
    where
        Self: 'i,
        Relation: 'i;
    type RelIndexWrite<'i>
        = &'i mut Self
    where
        Self: 'i,
        Relation: 'i;

    fn to_rel_index<'i>(&'i self, _: &'i Relation) -> &'i Self {
        self
    }

    fn to_rel_index_write<'i>(&'i mut self, _: &'i mut Relation) -> &'i mut Self {
        self
    }
}

impl<'i, K: Hash + Eq + 'i, V: 'i> RelIndexRead<'i> for Index<K, V> {
    type Key = K;
    type Value = &'i V;
    type IteratorType = Matches<'i, K, V>;

    fn index_get(&'i self, key: &K) -> Option<Matches<'i, K, V>> {
        if self.rows.is_empty() { None } else { self.find(key) }
    }

    fn len_estimate(&self) -> usize {
        self.rows.len()
    }

    fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

impl<'i, K: 'i, V: 'i> RelIndexReadAll<'i> for Index<K, V> {
    type Key = &'i K;
    type Value = &'i V;
    type ValueIteratorType = Once<&'i V>;
    type AllIteratorType = Map<slice::Iter<'i, Row<K, V>>, fn(&'i Row<K, V>) -> (&'i K, Once<&'i V>)>;

    fn iter_all(&'i self) -> Self::AllIteratorType {
        self.rows.iter().map(|row| (&row.key, once(&row.value)))
    }
}

impl<K: Hash + Eq, V> RelIndexWrite for Index<K, V> {
    type Key = K;
    type Value = V;

    fn index_insert(&mut self, key: K, value: V) {
        self.push(key, value);
    }
}

impl<K: Hash + Eq, V> RelIndexMerge for Index<K, V> {
    fn move_index_contents(from: &mut Self, to: &mut Self) {
        if !from.rows.is_empty() {
            to.absorb(from);
        }
    }
}

impl<K: Hash + Eq, V> RelFullIndexRead<'_> for Index<K, V> {
    type Key = K;

    fn contains_key(&self, key: &K) -> bool {
        self.index_get(key).is_some()
    }
}

impl<K: Hash + Eq + Clone, V> RelFullIndexWrite for Index<K, V> {
    type Key = K;
    type Value = V;

    fn insert_if_not_present(&mut self, key: &K, value: V) -> bool {
        let is_new = !self.contains_key(key);
        if is_new {
            self.push(key.clone(), value);
        }
        is_new
    }
}

// The macros by which `#![ds(...)]` asks for types. Only the indices differ from Ascent's defaults.
pub use ascent::rel::{rel, rel_codegen, rel_ind_common};

macro_rules! rel_full_ind {
    ($name:ident, $fields:ty, $indices:expr, ser, (), $key:ty, $value:ty) => {
        $crate::model::index::Index<$key, $value>
    };
}

macro_rules! rel_ind {
    ($name:ident, $fields:ty, $indices:expr, ser, (), $columns:expr, $key:ty, $value:ty) => {
        $crate::model::index::Index<$key, $value>
    };
}

pub(crate) use {rel_full_ind, rel_ind};
