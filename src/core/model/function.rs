//! One function under analysis: its facts, and the tables that carry results from stage to stage.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Fate;
use super::casted_value::{RankedForm, View};
use super::constraints::Constraints;
use super::feasibility::Feasibility;
use super::guards::Guards;
use super::journal::Journal;
use super::records::{Block, Loop, Records, Value};
use super::reloads::Reloads;
use super::solutions::Solutions;
use crate::algebra::{Algebra, Atom, AtomKind, AtomRanges};
use crate::facts::{self, FunctionFacts, Property};
use crate::flow::{self, Flow};
use crate::sorting::Groups;

pub struct Function<'a> {
    pub facts: &'a FunctionFacts,
    pub flow: Arc<Flow>,
    pub algebra: &'a Algebra<'a>,
    pub ranges: AtomRanges,
    /// Only if the function is to be explained.
    pub journal: Option<Journal<'a>>,
    records: OnceCell<Records<'a>>,
    pub(super) guards: OnceCell<Guards<'a>>,
    pub(super) wide_forms: RefCell<FxHashMap<(facts::Value, View), RankedForm<'a>>>,
    /// How often the rules for forms have run.
    pub form_passes: Cell<u8>,
    pub has_rival_forms: Cell<bool>,
    pub(super) solutions: RefCell<Solutions<'a>>,
    /// The values whose forms passed the limit of size.
    pub(super) outgrown: RefCell<FxHashSet<facts::Value>>,
    pub(super) operands: OnceCell<Groups<facts::Value>>,
    pub(super) constraints: Constraints<'a>,
    pub(super) feasibility: Feasibility<'a>,
    pub(super) reloads: Reloads<'a>,
    pub(super) fates: OnceCell<Vec<Fate<'a>>>,
    has_stray_cycle: bool,
}

impl<'a> Function<'a> {
    pub fn new(facts: &'a FunctionFacts, algebra: &'a Algebra<'a>) -> Self {
        let flow = facts.added.flow.get_or_init(|| Arc::new(Flow::of(facts))).clone();
        Function {
            facts,
            algebra,
            ranges: AtomRanges::new(facts, flow.loops.len()),
            journal: None,
            guards: OnceCell::new(),
            wide_forms: RefCell::default(),
            form_passes: Cell::new(0),
            has_rival_forms: Cell::new(false),
            solutions: RefCell::new(Solutions::new(flow.loops.len())),
            operands: OnceCell::new(),
            outgrown: RefCell::default(),
            constraints: Constraints::default(),
            feasibility: Feasibility::default(),
            reloads: Reloads::default(),
            fates: OnceCell::new(),
            has_stray_cycle: facts.edge.iter().any(|&(from, to)| flow.is_stray(from, to)),
            records: OnceCell::new(),
            flow,
        }
    }

    /// They point back to the function, so they are made once it has its place.
    #[inline]
    fn records(&'a self) -> &'a Records<'a> {
        self.records.get_or_init(|| Records::of(self))
    }

    #[inline]
    pub fn value(&'a self, id: facts::Value) -> Value<'a> {
        Value(&self.records().values[id.index()])
    }

    #[inline]
    pub fn block(&'a self, id: facts::Block) -> Block<'a> {
        Block(&self.records().blocks[id.index()])
    }

    #[inline]
    pub fn natural_loop(&'a self, id: flow::Loop) -> Loop<'a> {
        Loop(&self.records().loops[id.index()])
    }

    /// The value that an atom stands for.
    pub fn value_of(&'a self, atom: Atom<'a>) -> Option<Value<'a>> {
        match atom.kind() {
            AtomKind::Value(id, _) => Some(self.value(id)),
            _ => None,
        }
    }

    /// The same, even if the value is only assumed to be unchanged.
    pub fn value_behind(&'a self, atom: Atom<'a>) -> Option<Value<'a>> {
        match atom.kind() {
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) => Some(self.value(id)),
            _ => None,
        }
    }

    /// The values of the IR that are not instructions of unreachable blocks.
    pub fn live_values(&'a self) -> impl Iterator<Item = Value<'a>> {
        self.records().values.iter().map(Value).filter(|value| value.is_live() && !value.is_added())
    }

    /// Outer loops before their inner ones.
    pub fn loops(&'a self) -> impl Iterator<Item = Loop<'a>> {
        self.flow.loops.all().map(|id| self.natural_loop(id))
    }

    /// Whether some cycle is not one of the natural loops.
    pub fn has_stray_cycle(&self) -> bool {
        self.has_stray_cycle
    }

    /// Whether control can come back to earlier code other than round a natural loop, as after `setjmp`.
    pub fn may_jump_back(&self) -> bool {
        self.has_stray_cycle || !self.facts.returns_twice.is_empty()
    }

    pub fn has_outgrown_values(&self) -> bool {
        !self.outgrown.borrow().is_empty()
    }

    #[inline]
    pub fn has(&self, property: Property) -> bool {
        self.facts.property.contains(&(property,))
    }

    /// A list that a row can hold.
    pub fn list<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.algebra.arena().alloc_slice_copy(items)
    }

    #[inline]
    pub fn text(&self, symbol: facts::Symbol) -> &'a str {
        self.facts.symbols.resolve(&symbol)
    }
}

/// The rows of a sorted slice that have a key.
pub fn rows_with<T, K: Ord>(rows: &[T], key: K, key_of: impl Fn(&T) -> K) -> &[T] {
    let rest = &rows[rows.partition_point(|row| key_of(row) < key)..];
    &rest[..rest.iter().take_while(|row| key_of(row) == key).count()]
}
