//! The rows of one relation, whatever their type, and hash chains over them.
//!
//! Rows are only ever appended, so Ascent's `total`, `delta` and `new` are three stretches of one list. A list or a
//! chain that grows moves to a new place in the scratch memory and leaves the old one as it was. That is why a rule
//! may go on reading a relation while it adds to it.

use std::alloc::Layout;
use std::ptr::NonNull;

use upstream::internal::RelIndexMerge;

use super::scratch;

const FIRST_CAPACITY: u32 = 16;
/// Up to this many rows a list grows fourfold, since copying costs more than the room does.
const QUICK_GROWTH: u32 = 1024;

/// A stretch of a relation's rows.
#[derive(Clone, Copy, Default)]
pub struct Table {
    store: Option<NonNull<Store>>,
    pub(super) from: u32,
    pub(super) to: u32,
}

/// How to hash some columns of a row.
pub(super) struct Keying {
    /// One bit for each; 0 for the whole row.
    pub columns: u8,
    pub row: Layout,
    pub hash: unsafe fn(*const u8) -> u32,
}

struct Store {
    rows: NonNull<u8>,
    capacity: u32,
    /// Those by the whole row, which every insertion needs, lead to the others.
    chains: Chains,
}

/// The first `length` rows, by the hash of some columns. Rows go by their positions from 1, and 0 ends a chain.
struct Chains {
    columns: u8,
    length: u32,
    /// A power of two, or 0. There are this many links, and twice as many buckets.
    capacity: u32,
    newest: NonNull<u32>,
    links: NonNull<Link>,
    other: Option<NonNull<Chains>>,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub hash: u32,
    pub older: u32,
}

fn grown(capacity: u32) -> u32 {
    let factor = if capacity < QUICK_GROWTH { 4 } else { 2 };
    capacity.checked_mul(factor).expect("a relation has under 2^31 rows").max(FIRST_CAPACITY)
}

impl Chains {
    fn new(columns: u8) -> Self {
        let (newest, links) = (NonNull::dangling(), NonNull::dangling());
        Chains { columns, length: 0, capacity: 0, newest, links, other: None }
    }

    /// The capacity must not be 0.
    #[inline]
    unsafe fn bucket(&self, hash: u32) -> NonNull<u32> {
        unsafe { self.newest.add(hash as usize & (2 * self.capacity as usize - 1)) }
    }

    /// There must be room for the row.
    #[inline]
    unsafe fn link(&mut self, hash: u32) {
        unsafe {
            let older = self.bucket(hash).replace(self.length + 1);
            self.links.add(self.length as usize).write(Link { hash, older });
        }
        self.length += 1;
    }

    /// Links the list's first `length` rows, and leaves room for one more.
    #[inline(never)]
    unsafe fn extend(&mut self, rows: NonNull<u8>, length: u32, keying: &Keying) {
        unsafe {
            if self.capacity <= length {
                let (links, linked) = (self.links, std::mem::take(&mut self.length));
                self.capacity = grown(self.capacity).max((length + 1).next_power_of_two());
                let capacity = self.capacity as usize;
                (self.newest, self.links) = (scratch::array(2 * capacity), scratch::array(capacity));
                self.newest.write_bytes(0, 2 * capacity);
                (0..linked as usize).for_each(|row| self.link(links.add(row).read().hash));
            }
            for row in self.length as usize..length as usize {
                self.link((keying.hash)(rows.add(row * keying.row.size()).as_ptr()));
            }
        }
    }
}

impl Store {
    /// Moves the list, which is full.
    #[inline(never)]
    unsafe fn grow(&mut self, row: Layout) {
        let rows = scratch::allocate(grown(self.capacity) as usize, row);
        unsafe { rows.copy_from_nonoverlapping(self.rows, self.capacity as usize * row.size()) };
        (self.rows, self.capacity) = (rows, grown(self.capacity));
    }
}

/// A table is used only in the run that made its store, and no reference to a store outlasts a method. Each unsafe
/// method needs the layout or the keying of the type that the rows have.
impl Table {
    /// The start of the whole list.
    #[inline]
    pub(super) fn rows<Row>(&self) -> NonNull<Row> {
        self.store.map_or(NonNull::dangling(), |store| unsafe { store.as_ref() }.rows.cast())
    }

    #[inline(never)]
    fn open(&mut self, row: Layout) -> NonNull<Store> {
        let (store, rows) = (scratch::array(1), scratch::allocate(FIRST_CAPACITY as usize, row));
        unsafe { store.write(Store { rows, capacity: FIRST_CAPACITY, chains: Chains::new(0) }) };
        *self.store.insert(store)
    }

    /// The place for one more row, which the caller must write.
    #[inline(always)]
    pub(super) unsafe fn append(&mut self, row: Layout) -> NonNull<u8> {
        unsafe {
            let store = self.store.unwrap_or_else(|| self.open(row)).as_mut();
            if store.capacity == self.to {
                store.grow(row);
            }
            self.to += 1;
            store.rows.add((self.to - 1) as usize * row.size())
        }
    }

    /// The links, and the newest row of the stretch or before it whose key may have the hash. The stretch must have rows.
    #[inline(never)]
    pub(super) unsafe fn chain(&self, keying: &Keying, hash: u32) -> (NonNull<Link>, u32) {
        unsafe {
            let store = self.store.expect("the table has rows").as_mut();
            let mut chains = &mut store.chains;
            while chains.columns != keying.columns {
                let new = || {
                    let place = scratch::array(1);
                    place.write(Chains::new(keying.columns));
                    place
                };
                chains = chains.other.get_or_insert_with(new).as_mut();
            }
            if chains.length < self.to {
                chains.extend(store.rows, self.to, keying);
            }
            let mut position = chains.bucket(hash).read();
            while position > self.to {
                position = chains.links.add(position as usize - 1).read().older;
            }
            (chains.links, position)
        }
    }

    /// Like `append`, unless the list has a row with this hash for which `is_same` holds.
    #[inline(never)]
    pub(super) unsafe fn append_if_new(
        &mut self,
        keying: &Keying,
        hash: u32,
        is_same: &dyn Fn(*const u8) -> bool,
    ) -> Option<NonNull<u8>> {
        unsafe {
            let Store { rows, chains, .. } = self.store.unwrap_or_else(|| self.open(keying.row)).as_mut();
            if chains.length < self.to || chains.capacity == self.to {
                chains.extend(*rows, self.to, keying);
            }
            let mut position = chains.bucket(hash).read() as usize;
            while let Some(row) = position.checked_sub(1) {
                let link = chains.links.add(row).read();
                if link.hash == hash && is_same(rows.add(row * keying.row.size()).as_ptr()) {
                    return None;
                }
                position = link.older as usize;
            }
            chains.link(hash);
            Some(self.append(keying.row))
        }
    }
}

impl RelIndexMerge for Table {
    fn move_index_contents(_: &mut Self, _: &mut Self) {
        unreachable!("stretches move as a whole");
    }

    #[inline]
    fn init(new: &mut Self, delta: &mut Self, _: &mut Self) {
        *new = *delta;
    }

    #[inline]
    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        *total = Table { store: new.store, from: 0, to: delta.to };
        *delta = Table { store: new.store, from: delta.to, to: new.to };
    }
}
