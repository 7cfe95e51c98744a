//! A search back through the versions of memory, for the writes that may reach a load.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use crate::model::{Change, Kind, Moment, Place, Version};
use crate::prelude::*;
use crate::summary::Contents;

/// A search follows at most this many copies.
const MAX_COPIES: u8 = 3;

/// Bytes of one object.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    /// `None` if they may lie anywhere in it.
    pub place: Option<Place<'a>>,
    pub size: Option<u64>,
    pub object: Value<'a>,
    pub kind: Kind,
    pub escape: Option<Moment>,
}

impl<'a> Bytes<'a> {
    /// How far the others start after these, modulo the width, if that is a constant.
    pub fn distance_to(&self, other: &Self) -> Option<u128> {
        self.place?.distance_to(other.place?)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.distance_to(other) == Some(0) && self.size.is_some() && self.size == other.size
    }

    /// The offset of the others, if they lie within these.
    pub fn offset_of(&self, other: &Self) -> Option<u64> {
        let offset = u64::try_from(self.distance_to(other)?).ok()?;
        (offset.checked_add(other.size?)? <= self.size?).then_some(offset)
    }

    /// Whether these end before the others start, as true numbers, where the others' terms are not negative.
    pub fn ends_before(&self, other: &Self) -> bool {
        let (Some(own), Some(later), Some(size)) = (self.place, other.place, self.size) else { return false };
        own.base == later.base
            && own.is_true
            && later.is_true
            && i128::from(own.offset) + i128::from(size) <= later.offset.into()
    }

    /// Whether the address of the local is not yet kept anywhere, when the instruction runs.
    pub fn is_hidden_at(&self, instruction: Value<'a>) -> bool {
        self.kind == Kind::Local && self.escape.is_none_or(|moment| Moment::of(instruction) < moment)
    }

    pub fn contents(&self) -> Option<&'a Contents> {
        let all = &self.object.function.facts.added.contents;
        let found = all.binary_search_by_key(&self.object.id, |row| row.0).ok()?;
        self.place.filter(|it| it.base == self.object).map(|_| &*all[found].1)
    }
}

/// What a load gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source<'a> {
    Bits(u128),
    Value(Value<'a>),
}

impl<'a> Source<'a> {
    pub fn of(value: Value<'a>) -> Self {
        value.constant().map_or(Source::Value(value), Source::Bits)
    }

    pub fn bits(self) -> Option<u128> {
        if let Source::Bits(bits) = self { Some(bits) } else { None }
    }

    pub fn is_available_at(self, instruction: Value<'a>) -> bool {
        !matches!(self, Source::Value(it) if it.block().is_some() && !it.precedes(instruction))
    }
}

impl<'a> From<Source<'a>> for Term<'a> {
    fn from(source: Source<'a>) -> Self {
        match source {
            Source::Bits(bits) => Term::Number(bits),
            Source::Value(value) => Term::Value(value),
        }
    }
}

/// A version of memory, with what is known of the change that makes it.
pub struct WriteRecord<'a> {
    pub change: Change<'a>,
    /// The version that it changes, or those that it merges.
    pub earlier: &'a [Version],
    pub target: Option<Bytes<'a>>,
    /// What a plain store writes.
    pub stored: Option<Value<'a>>,
    pub is_zeroing: bool,
    /// What a copy reads.
    pub copied: Option<&'a Bytes<'a>>,
    /// The plain load that gives its object, and the one that gives its only index.
    pub loaded_object: Option<&'a Reading<'a>>,
    pub loaded_index: Option<&'a Reading<'a>>,
}

pub type Reading<'a> = (Value<'a>, Bytes<'a>);

#[derive(Clone, Copy)]
pub struct SearchRecord<'a> {
    pub writes: &'a [WriteRecord<'a>],
    /// The load whose value is sought.
    pub load: Value<'a>,
    pub cell: Bytes<'a>,
    pub start: Version,
    /// It goes back at most this many versions, and as far forward in a loop.
    pub reach: u32,
    /// The version at which it ends, with a load that has read the cell there.
    pub until: Option<(Version, Value<'a>)>,
    /// The nearest access of the cell that dominates the load, and the object of the pointer that it has left there.
    pub expected: Option<(Value<'a>, Bytes<'a>)>,
    /// The store that steps the cell, if the search goes once round its loop.
    pub round: Option<Value<'a>>,
    /// The search that has met a copy, and the number of copies so far.
    pub behind: Option<(Search<'a>, u8)>,
}

macro_rules! handles {
    ($($handle:ident to $record:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $handle<'a>(pub &'a $record<'a>);

        impl<'a> Deref for $handle<'a> {
            type Target = $record<'a>;

            fn deref(&self) -> &$record<'a> {
                self.0
            }
        }

        impl PartialEq for $handle<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $handle<'_> {}

        impl Hash for $handle<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                std::ptr::hash(self.0, state);
            }
        }
    )*};
}

handles!(Search to SearchRecord, Write to WriteRecord);

impl<'a> Search<'a> {
    pub fn new(record: SearchRecord<'a>) -> Self {
        Search(record.load.function.algebra.arena().alloc(record))
    }

    pub(super) fn first(self) -> Self {
        self.behind.map_or(self, |it| it.0)
    }

    pub(super) fn ends_at(self, version: Version) -> bool {
        self.until.is_some_and(|it| it.0 == version)
    }

    pub(super) fn is_near(self, version: Version) -> bool {
        version.abs_diff(self.first().start) <= self.reach
    }

    /// The search for the same bytes in what a copy reads.
    pub(super) fn through(self, copy: Write<'a>) -> Option<Self> {
        let (source, offset) = (copy.copied?, copy.target?.offset_of(&self.cell)?);
        let place = source
            .place
            .and_then(|it| Some(Place { offset: it.offset.checked_add_unsigned(offset)?, ..it }))?;
        let copies = Some(self.behind.map_or(1, |it| it.1 + 1))
            .filter(|&it| it <= MAX_COPIES && self.round.is_none())?;
        let (cell, behind) =
            (Bytes { place: Some(place), size: self.cell.size, ..*source }, Some((self.first(), copies)));
        Some(Search::new(SearchRecord {
            cell,
            start: copy.earlier[0],
            until: None,
            expected: None,
            behind,
            ..*self
        }))
    }
}

impl<'a> From<Write<'a>> for Term<'a> {
    fn from(w: Write<'a>) -> Self {
        cited(w.change.instruction())
    }
}
