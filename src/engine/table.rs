//! The rows of one relation. All the engine's `unsafe` code is here.
//!
//! Rows are only ever appended, so Ascent's `total`, `delta` and `new` are three stretches of one list. A list that
//! grows moves to a new place in the scratch memory and leaves the old one as it was. That is why a rule may go on
//! reading a relation while it adds to it.

use std::alloc::Layout;
use std::cell::Cell;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use upstream::internal::RelIndexMerge;

use super::chains::{Chains, Link, SCAN_LIMIT, grown};
use super::hash::hash_of;
use super::scratch;

/// `'static` stands for the generation of the scratch memory.
struct List {
    row: Layout,
    rows: Cell<*mut u8>,
    length: Cell<u32>,
    capacity: Cell<usize>,
    /// Those by the whole row, which every insertion needs, lead to the others.
    chains: Chains<'static>,
}

impl List {
    /// The place for one more row, which the caller must write at once.
    #[inline]
    fn append(&self) -> *mut u8 {
        let length = self.length.get() as usize;
        if length == self.capacity.get() {
            self.grow();
        }
        self.length.set(length as u32 + 1);
        self.rows.get().wrapping_add(length * self.row.size())
    }

    #[inline(never)]
    fn grow(&self) {
        let (capacity, size) = (self.capacity.get(), self.row.size());
        let layout = Layout::from_size_align(grown(capacity).saturating_mul(size), self.row.align());
        let rows = self.chains.arena.alloc_layout(layout.expect("the rows fit in memory")).as_ptr();
        // SAFETY: the old place holds `capacity` rows, and the new one is fresh and larger.
        unsafe { rows.copy_from_nonoverlapping(self.rows.replace(rows), capacity * size) };
        self.capacity.set(grown(capacity));
    }
}

/// What of a table does not depend on the type of its rows, and so is compiled once.
#[derive(Clone, Copy)]
struct Stretch {
    list: Option<NonNull<List>>,
    generation: u64,
    from: u32,
    to: u32,
}

impl Stretch {
    #[inline]
    fn list(&self) -> &List {
        assert!(self.generation == scratch::generation(), "a program runs once");
        // SAFETY: the pointer keeps a stretch in its thread, whose arena has not been emptied since the list was made.
        unsafe { self.list.expect("the table has rows").as_ref() }
    }

    #[inline]
    fn opened(&mut self, row: Layout) -> &List {
        if self.list.is_none() {
            self.open(row);
        }
        self.list()
    }

    #[inline(never)]
    fn open(&mut self, row: Layout) {
        // SAFETY: the reference is kept only in the list, which `Stretch::list` gives out only in this generation.
        let arena = unsafe { &*scratch::arena() };
        let (rows, length, capacity) =
            (Cell::new(ptr::without_provenance_mut(row.align())), Cell::new(0), Cell::new(0));
        let list = arena.alloc(List { row, rows, length, capacity, chains: Chains::new(arena, 0) });
        (self.list, self.generation) = (Some(list.into()), scratch::generation());
    }

    #[inline(never)]
    fn append(&mut self, row: Layout) -> *mut u8 {
        let place = self.opened(row).append();
        self.to += 1;
        place
    }

    /// The start of the list, whose first `to` rows are written, and its chains.
    #[inline(never)]
    fn parts(&self) -> (*const u8, &Chains<'static>) {
        let list = self.list();
        assert!(self.to <= list.length.get());
        (list.rows.get(), &list.chains)
    }
}

/// A stretch of a relation's rows. Tables share a list only if their rows have the very same type.
pub struct Table<Row>(Stretch, PhantomData<*mut Row>);

impl<Row> Default for Table<Row> {
    #[inline]
    fn default() -> Self {
        Table(Stretch { list: None, generation: 0, from: 0, to: 0 }, PhantomData)
    }
}

impl<Row> Table<Row> {
    #[inline]
    pub(super) fn bounds(&self) -> (u32, u32) {
        (self.0.from, self.0.to)
    }

    /// All rows up to the end of the stretch, and their chains. The table must have been written to.
    #[inline]
    pub(super) fn contents(&self) -> (&[Row], &Chains<'static>) {
        let (start, chains) = self.0.parts();
        // SAFETY: only `push` writes to the list, with this type of row, and it never touches a written row.
        (unsafe { std::slice::from_raw_parts(start as *const Row, self.0.to as usize) }, chains)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, row: Row) {
        // SAFETY: the place is unused, in a list that was opened with the layout of this type.
        unsafe { ptr::write(self.0.append(const { Layout::new::<Row>() }) as *mut Row, row) }
    }

    #[inline(never)]
    pub(super) fn insert(&mut self, row: &Row) -> bool
    where
        Row: Hash + Eq + Copy,
    {
        let is_new = self.0.to == 0 || self.links_as_new(row);
        if is_new {
            self.push(*row);
        }
        is_new
    }

    /// Whether no row equals this one, which the caller must then push.
    #[inline(always)]
    fn links_as_new(&self, row: &Row) -> bool
    where
        Row: Hash + Eq,
    {
        let (rows, chains) = self.contents();
        let (mut hash, mut links, mut position) = (0, &[][..], self.0.to);
        if position > SCAN_LIMIT {
            hash = hash_of(row);
            (links, position) = chains.newest_of_all(position, hash, &|at: usize| hash_of(&rows[at]));
        }
        while let Some(at) = position.checked_sub(1) {
            let link = links.get(at as usize).map_or(Link { hash, older: at }, Cell::get);
            if link.hash == hash && rows[at as usize] == *row {
                return false;
            }
            position = link.older;
        }
        if !links.is_empty() {
            chains.link_next(hash);
        }
        true
    }
}

impl<Row> RelIndexMerge for Table<Row> {
    fn move_index_contents(_: &mut Self, _: &mut Self) {
        unreachable!("stretches move as a whole");
    }

    #[inline]
    fn init(new: &mut Self, delta: &mut Self, _: &mut Self) {
        new.0 = delta.0;
    }

    #[inline]
    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        total.0 = Stretch { from: 0, to: delta.0.to, ..new.0 };
        delta.0 = Stretch { from: delta.0.to, ..new.0 };
    }
}
