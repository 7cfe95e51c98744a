//! What the names in one function stand for.

use rustc_hash::FxHashMap;

use super::body::Id;
use super::syntax::Name;

/// Values and blocks share one set of names.
#[derive(Clone, Copy)]
pub enum Local {
    Value(Id),
    /// Numbered in the order in which the parser first meets them.
    Label(u32),
}

#[derive(Default)]
pub struct Locals<'t> {
    /// By number, as far as a body of this size is likely to count.
    numbered: Vec<Option<Local>>,
    others: FxHashMap<Name<'t>, Local>,
}

impl<'t> Locals<'t> {
    pub fn with_numbers_below(limit: usize) -> Self {
        Locals { numbered: vec![None; limit], others: FxHashMap::default() }
    }

    #[inline]
    fn position(&self, name: &Name) -> Option<usize> {
        if let Name::Number(number) = *name {
            Some(number as usize).filter(|&it| it < self.numbered.len())
        } else {
            None
        }
    }

    #[inline]
    pub fn get(&self, name: &Name<'t>) -> Option<Local> {
        self.position(name).map_or_else(|| self.others.get(name).copied(), |at| self.numbered[at])
    }

    #[inline]
    pub fn insert(&mut self, name: Name<'t>, local: Local) {
        match self.position(&name) {
            Some(at) => self.numbered[at] = Some(local),
            None => _ = self.others.insert(name, local),
        }
    }

    /// The names that are not numbers.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.others.keys().filter_map(Name::text)
    }
}
