//! The names of one function. A program has many thousands of these tables, most of them tiny.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A name, interned in its function's `symbols`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    text: String,
    ends: Vec<u32>,
    /// With their hashes.
    interned: HashTable<(u32, Symbol)>,
}

impl Symbols {
    pub fn with_capacity(count: usize) -> Self {
        Symbols {
            text: String::with_capacity(8 * count),
            ends: Vec::with_capacity(count),
            interned: HashTable::with_capacity(count.min(28)),
        }
    }

    #[inline]
    pub fn resolve(&self, symbol: &Symbol) -> &str {
        let start = symbol.0.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.text[start as usize..self.ends[symbol.0 as usize] as usize]
    }

    /// In the order of their numbers.
    pub fn strings(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len() as u32).map(|number| self.resolve(&Symbol(number)))
    }

    pub fn get_or_intern(&mut self, text: impl AsRef<str>) -> Symbol {
        self.intern(text.as_ref())
    }

    fn intern(&mut self, text: &str) -> Symbol {
        let (hash, spread) =
            (FxBuildHasher.hash_one(text) as u32, |hash: u32| u64::from(hash) * 0x1_0000_0001);
        if let Some(known) =
            self.interned.find(spread(hash), |it| it.0 == hash && self.resolve(&it.1) == text)
        {
            return known.1;
        }
        let symbol = self.add_unique(&[text]);
        self.interned.insert_unique(spread(hash), (hash, symbol), |it| spread(it.0));
        symbol
    }

    /// For a text that is in no other cell, such as the name of a local value. It comes in pieces.
    #[inline]
    pub fn add_unique(&mut self, pieces: &[&str]) -> Symbol {
        pieces.iter().for_each(|it| self.text.push_str(it));
        self.ends.push(self.text.len().try_into().expect("an input is smaller than 4 GiB"));
        Symbol(self.ends.len() as u32 - 1)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        (self.text, self.ends) = (self.text.clone(), self.ends.clone());
    }
}
