//! What attributes say of a function, a call, a parameter or a result.

mod parse;

use super::types::Type;
use crate::facts::{Effect, Memory};
pub use parse::{AttributeParser, Place};

/// An attribute without arguments that bears on the facts.
#[derive(Clone, Copy, Debug)]
pub enum Mark {
    Noalias,
    Nonnull,
    Noundef,
    NoCapture,
    NoRead,
    NoWrite,
    Returned,
    Byval,
    /// `inalloca` or `preallocated`: the call owns the memory and may overwrite it.
    Consumed,
    MustProgress,
    WillReturn,
    NoUnwind,
    NullIsValid,
    ReturnsTwice,
    OptNone,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Marks(u16);

impl Marks {
    pub fn has(self, mark: Mark) -> bool {
        self.0 & (1 << mark as u16) != 0
    }

    pub fn insert(&mut self, mark: Mark) {
        self.0 |= 1 << mark as u16;
    }

    /// What the table says of the marks that are present.
    pub fn select<T: Copy>(self, table: &[(Mark, T)]) -> impl Iterator<Item = T> {
        table.iter().filter(move |row| self.has(row.0)).map(|row| row.1)
    }

    pub fn union(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }
}

/// A set of pairs of a `Memory` and an `Effect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Effects = Effects(0);
    pub const READS: Effects = Effects(0b01_01_01);
    pub const WRITES: Effects = Effects(0b10_10_10);
    pub const ALL: Effects = Effects(0b11_11_11);

    /// Reading and writing one kind of memory.
    pub fn on(memory: Memory) -> Effects {
        Effects(0b11 << (2 * memory as u8))
    }

    pub fn of(memory: Memory, effect: Effect) -> Effects {
        let anywhere = if effect == Effect::Read { Effects::READS } else { Effects::WRITES };
        Effects::on(memory).intersection(anywhere)
    }

    pub fn has(self, memory: Memory, effect: Effect) -> bool {
        self.intersection(Effects::of(memory, effect)) != Effects::NONE
    }

    pub fn union(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }

    pub fn intersection(self, other: Effects) -> Effects {
        Effects(self.0 & other.0)
    }

    /// The effects on one kind of memory, as effects on another.
    pub fn moved(self, from: Memory, to: Memory) -> Effects {
        Effects((self.0 >> (2 * from as u8) & 0b11) << (2 * to as u8))
    }

    pub fn without(self, other: Effects) -> Effects {
        Effects(self.0 & !other.0)
    }
}

impl Default for Effects {
    /// Where nothing is declared, anything may happen.
    fn default() -> Self {
        Effects::ALL
    }
}

/// The integers of a type from `low` up to but not including `end`, counting modulo their width.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub ty: Type,
    pub low: u128,
    pub end: u128,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub marks: Marks,
    pub effects: Effects,
    /// In bytes; 0 if none is declared.
    pub alignment: u64,
    /// In bytes; 0 if none is declared.
    pub dereferenceable: u64,
    pub range: Option<Box<Range>>,
    /// What a `byval` or `sret` parameter points to.
    pub pointee: Option<Type>,
    /// The arguments whose product is the size of the allocation that the function returns.
    pub allocation_size: Option<(u32, Option<u32>)>,
}

impl Attributes {
    /// Adds what an attribute group says of a function.
    pub fn include(&mut self, group: &Attributes) {
        self.marks = self.marks.union(group.marks);
        self.effects = self.effects.intersection(group.effects);
        self.allocation_size = self.allocation_size.or(group.allocation_size);
    }
}
