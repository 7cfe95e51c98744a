//! Hash chains over a list of rows, whatever their type. Rows go by their positions from 1, and 0 ends a chain.

use std::cell::{Cell, OnceCell};

use bumpalo::Bump;

const FIRST_CAPACITY: usize = 16;
/// Up to this many rows, a scan beats hashing.
pub const SCAN_LIMIT: u32 = 12;
/// Up to this many rows the links grow fourfold, since copying costs more than the room does.
const QUICK_GROWTH: usize = 1024;

/// Room that is never written takes no memory, and what a list leaves behind does.
pub fn grown(capacity: usize) -> usize {
    assert!(capacity < 1 << 30, "positions fit in 32 bits");
    (4 * capacity).max(FIRST_CAPACITY)
}

#[derive(Clone, Copy, Default)]
pub struct Link {
    pub hash: u32,
    pub older: u32,
}

pub type HashAt<'f> = &'f dyn Hashes;

/// With `dyn Fn`, each hash would be compiled a second time, for `call_once`.
pub trait Hashes {
    /// That of the row at an index from 0.
    fn at(&self, index: usize) -> u32;
}

impl<F: Fn(usize) -> u32> Hashes for F {
    #[inline]
    fn at(&self, index: usize) -> u32 {
        self(index)
    }
}

/// The first `length` rows, by the hash of some columns.
pub struct Chains<'s> {
    pub arena: &'s Bump,
    /// One bit for each; 0 for the whole row.
    columns: u8,
    length: Cell<u32>,
    /// Twice as many as there are links, and a power of two.
    buckets: Cell<&'s [Cell<u32>]>,
    links: Cell<&'s [Cell<Link>]>,
    /// Those by other columns.
    other: OnceCell<&'s Chains<'s>>,
}

impl<'s> Chains<'s> {
    pub fn new(arena: &'s Bump, columns: u8) -> Self {
        let (length, buckets, links, other) = Default::default();
        Chains { arena, columns, length, buckets, links, other }
    }

    #[inline]
    fn bucket(&self, hash: u32) -> &Cell<u32> {
        let buckets = self.buckets.get();
        &buckets[hash as usize & (buckets.len() - 1)]
    }

    #[inline(never)]
    pub fn link_next(&self, hash: u32) {
        self.link(hash);
    }

    #[inline]
    fn link(&self, hash: u32) {
        let length = self.length.replace(self.length.get() + 1);
        let older = self.bucket(hash).replace(length + 1);
        self.links.get()[length as usize].set(Link { hash, older });
    }

    /// Links the first `length` rows, and leaves room for one more. Links that move leave the old ones as they were.
    #[inline(never)]
    fn extend(&self, length: u32, hash_at: HashAt) {
        let links = self.links.get();
        if links.len() <= length as usize {
            let least = (length as usize + 1).next_power_of_two();
            let capacity = grown(links.len()).min(QUICK_GROWTH).max(least);
            self.buckets.set(self.arena.alloc_slice_fill_default(2 * capacity));
            self.links.set(self.arena.alloc_slice_fill_default(capacity));
            links[..self.length.take() as usize].iter().for_each(|link| self.link(link.get().hash));
        }
        (self.length.get()..length).for_each(|row| self.link(hash_at.at(row as usize)));
    }

    /// The links by these columns, and the newest of the first `length` rows whose key may have the hash.
    #[inline(never)]
    pub fn newest(&self, columns: u8, length: u32, hash: u32, hash_at: HashAt) -> (&'s [Cell<Link>], u32) {
        let mut chains = self;
        while chains.columns != columns {
            chains = chains.other.get_or_init(|| self.arena.alloc(Chains::new(self.arena, columns)));
        }
        if chains.length.get() < length {
            chains.extend(length, hash_at);
        }
        let (links, mut position) = (chains.links.get(), chains.bucket(hash).get());
        while position > length {
            position = links[position as usize - 1].get().older;
        }
        (links, position)
    }

    /// The links of the `length` rows that there are, with room for one more, and the newest row that may have the hash.
    #[inline(never)]
    pub fn newest_of_all(&self, length: u32, hash: u32, hash_at: HashAt) -> (&'s [Cell<Link>], u32) {
        if self.length.get() < length || self.links.get().len() == length as usize {
            self.extend(length, hash_at);
        }
        (self.links.get(), self.bucket(hash).get())
    }
}
