//! Loads from one place, which most likely give one value. Nothing is proved from that: it only rules out
//! assumptions that they differ.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Function, Value};
use crate::algebra::{Atom, Expr, Memo};
use crate::facts::Width;

/// Two chains of loads, as in `a->b->c`, are compared this far back.
const MAX_LOADS: u8 = 5;

#[derive(Default)]
pub(super) struct Reloads<'a> {
    /// The load that stands for all of one address and width.
    of_places: RefCell<FxHashMap<(Expr<'a>, Width), Value<'a>>>,
    of_loads: RefCell<FxHashMap<Value<'a>, Value<'a>>>,
}

impl<'a> Function<'a> {
    /// The expression with one name for all loads from one place.
    pub fn without_reloads(&'a self, expr: Expr<'a>) -> Expr<'a> {
        self.unwatched(|| self.without_reloads_within(expr, MAX_LOADS))
    }

    fn without_reloads_within(&'a self, expr: Expr<'a>, loads: u8) -> Expr<'a> {
        let replacement = |atom: Atom<'a>| {
            let value = self.value_behind(atom)?;
            let is_load = value.opcode() == "load";
            is_load.then(|| value.original_within(loads).atom()).filter(|it| it.as_atom() != Some(atom))
        };
        expr.rewritten(&replacement, &Memo::default())
    }
}

impl<'a> Value<'a> {
    /// The same value for all loads from one place; or else the value itself.
    pub fn original(self) -> Value<'a> {
        self.function.unwatched(|| self.original_within(MAX_LOADS))
    }

    fn original_within(self, loads: u8) -> Value<'a> {
        let Reloads { of_places, of_loads } = &self.function.reloads;
        if let Some(&known) = of_loads.borrow().get(&self) {
            return known;
        }
        let Some(address) = self.loaded_from().filter(|it| loads > 0 && !it.is_nameless()) else {
            return self;
        };
        let place = (self.function.without_reloads_within(address, loads - 1), self.width());
        let original = *of_places.borrow_mut().entry(place).or_insert(self);
        of_loads.borrow_mut().insert(self, original);
        original
    }
}
