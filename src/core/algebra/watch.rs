//! Lets an explanation see which entries of a table a calculation reads, and hide some of them from it.

use std::cell::{Cell, RefCell};

pub struct Watch<Entry> {
    is_on: Cell<bool>,
    hidden: RefCell<Vec<Entry>>,
    read: RefCell<Vec<Entry>>,
}

impl<Entry> Default for Watch<Entry> {
    fn default() -> Self {
        Watch { is_on: Cell::new(false), hidden: RefCell::default(), read: RefCell::default() }
    }
}

impl<Entry: PartialEq> Watch<Entry> {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Says whether it was on.
    pub fn switch(&self, is_on: bool) -> bool {
        self.is_on.replace(is_on)
    }

    pub fn start(&self, hidden: Vec<Entry>) {
        self.hidden.replace(hidden);
    }

    /// The entries that were read since the start.
    pub fn end(&self) -> Vec<Entry> {
        self.read.take()
    }

    /// Notes that the entry is asked for.
    #[cold]
    pub fn hides(&self, entry: Entry) -> bool {
        let (is_hidden, mut read) = (self.hidden.borrow().contains(&entry), self.read.borrow_mut());
        if !read.contains(&entry) {
            read.push(entry);
        }
        is_hidden
    }
}
