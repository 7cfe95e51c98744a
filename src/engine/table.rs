//! The rows of one relation, whatever their type, and hash chains over them.
//!
//! Rows are only ever appended, so Ascent's `total`, `delta` and `new` are three stretches of one list. A list or a
//! chain that grows moves to a new place in the scratch memory and leaves the old one as it was. That is why a rule
//! may go on reading a relation while it adds to it.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::{self, NonNull};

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
    /// One bit for each.
    pub columns: u8,
    pub row: Layout,
    pub hash: unsafe fn(*const u8) -> u32,
}

struct Store {
    rows: Cell<NonNull<u8>>,
    capacity: Cell<u32>,
    chains: Cell<Option<NonNull<Chains>>>,
}

/// The first `length` rows, by the hash of some columns. Rows go by their positions from 1, and 0 ends a chain.
struct Chains {
    columns: u8,
    length: u32,
    /// A power of two. There are this many links, and twice as many buckets.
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
    fn bucket(&self, hash: u32) -> NonNull<u32> {
        // SAFETY: the mask keeps the position below the number of buckets.
        unsafe { self.newest.add(hash as usize & (2 * self.capacity as usize - 1)) }
    }

    /// There must be room for the row.
    unsafe fn link(&mut self, hash: u32) {
        unsafe {
            let older = self.bucket(hash).replace(self.length + 1);
            self.links.add(self.length as usize).write(Link { hash, older });
        }
        self.length += 1;
    }

    #[inline(never)]
    fn make_room(&mut self, rows: u32) {
        let (links, length) = (self.links, std::mem::take(&mut self.length));
        self.capacity = grown(self.capacity).max(rows.next_power_of_two());
        (self.newest, self.links) =
            (scratch::array(2 * self.capacity as usize), scratch::array(self.capacity as usize));
        // SAFETY: the new arrays have the sizes just asked for, and the old links stay in place.
        unsafe {
            self.newest.write_bytes(0, 2 * self.capacity as usize);
            (0..length as usize).for_each(|row| self.link(links.add(row).read().hash));
        }
    }
}

/// Each unsafe method needs the layout or the keying of the type that the rows have.
impl Table {
    #[inline]
    fn store(&self) -> Option<&Store> {
        // SAFETY: a table is used only in the run that made its store.
        self.store.map(|store| unsafe { store.as_ref() })
    }

    /// The start of the whole list.
    #[inline]
    pub(super) fn rows<Row>(&self) -> NonNull<Row> {
        self.store().map_or(NonNull::dangling(), |store| store.rows.get().cast())
    }

    /// The place for one more row, which the caller must write.
    #[inline]
    pub(super) unsafe fn append(&mut self, row: Layout) -> NonNull<u8> {
        if self.store().is_none_or(|store| store.capacity.get() == self.to) {
            unsafe { self.grow(row) };
        }
        self.to += 1;
        unsafe { self.rows::<u8>().add((self.to - 1) as usize * row.size()) }
    }

    #[inline(never)]
    unsafe fn grow(&mut self, row: Layout) {
        let capacity = grown(self.to);
        let list = Layout::from_size_align(capacity as usize * row.size(), row.align());
        let rows = scratch::allocate(list.expect("the list fits in memory"));
        let chains = self.store().and_then(|store| store.chains.get());
        unsafe {
            ptr::copy_nonoverlapping(self.rows().as_ptr(), rows.as_ptr(), self.to as usize * row.size());
            let store = Store { rows: rows.into(), capacity: capacity.into(), chains: chains.into() };
            self.store.get_or_insert_with(|| scratch::array(1)).write(store);
        }
    }

    /// The chains over all rows up to the end of this stretch, with room for `spare` more.
    #[inline]
    unsafe fn chains(&self, keying: &Keying, spare: u32) -> NonNull<Chains> {
        let store = self.store().expect("the table has room for a row");
        unsafe {
            let mut known = std::iter::successors(store.chains.get(), |it| it.as_ref().other);
            let mut found = known.find(|it| it.as_ref().columns == keying.columns).unwrap_or_else(|| {
                let (new, newest, links) = (scratch::array(1), NonNull::dangling(), NonNull::dangling());
                let other = store.chains.replace(Some(new));
                new.write(Chains { columns: keying.columns, length: 0, capacity: 0, newest, links, other });
                new
            });
            let chains = found.as_mut();
            if chains.capacity < self.to + spare {
                chains.make_room(self.to + spare);
            }
            for row in chains.length as usize..self.to as usize {
                chains.link((keying.hash)(store.rows.get().add(row * keying.row.size()).as_ptr()));
            }
            found
        }
    }

    /// The links, and the newest row of the stretch or before it whose key may have the hash.
    #[inline(never)]
    pub(super) unsafe fn chain(&self, keying: &Keying, hash: u32) -> (NonNull<Link>, u32) {
        unsafe {
            let chains = self.chains(keying, 0).as_ref();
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
            if self.store.is_none() {
                self.grow(keying.row);
            }
            let chains = self.chains(keying, 1).as_mut();
            let mut position = chains.bucket(hash).read() as usize;
            while let Some(row) = position.checked_sub(1) {
                let link = chains.links.add(row).read();
                if link.hash == hash && is_same(self.rows::<u8>().add(row * keying.row.size()).as_ptr()) {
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
