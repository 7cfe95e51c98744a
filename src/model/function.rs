//! One function under analysis: its facts, and the tables that carry results from stage to stage.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::guards::Guards;
use super::handles::{Block, Loop, Value};
use super::instruction::Operands;
use super::journal::Journal;
use super::premises::Premises;
use super::reading::View;
use super::solutions::Solutions;
use crate::algebra::{Algebra, Atom, AtomKind, AtomRanges, Expr, Range};
use crate::facts::{self, FunctionFacts, Property, Width};
use crate::flow::{self, Flow};

/// The facts about a value that rules test too often to join for.
#[derive(Clone, Default)]
pub(super) struct Outline {
    /// 0 unless the value is a scalar.
    pub width: Width,
    pub is_pointer: bool,
    pub flags: u16,
    pub proved: Cell<u16>,
    pub attributes: u8,
    pub place: Option<(facts::Block, u32)>,
    pub constant: Option<u128>,
}

pub struct Function<'a> {
    pub facts: &'a FunctionFacts,
    pub flow: Flow,
    pub algebra: &'a Algebra<'a>,
    pub ranges: AtomRanges,
    /// Only if the function is to be explained.
    pub journal: Option<Journal<'a>>,
    pub(super) outlines: Vec<Outline>,
    pub(super) guards: OnceCell<Guards<'a>>,
    pub(super) wrapped_forms: Vec<Cell<Option<Expr<'a>>>>,
    pub(super) wide_forms: RefCell<FxHashMap<(facts::Value, View), Expr<'a>>>,
    pub(super) solutions: RefCell<Solutions<'a>>,
    /// The values whose forms passed the limit of size.
    pub(super) outgrown: RefCell<FxHashSet<facts::Value>>,
    pub(super) operands: OnceCell<Operands>,
    pub(super) terminators: Vec<(u32, facts::Value)>,
    pub(super) premises: Premises<'a>,
    has_stray_cycle: bool,
}

impl<'a> Function<'a> {
    pub fn new(facts: &'a FunctionFacts, algebra: &'a Algebra<'a>) -> Self {
        let flow = Flow::of(facts);
        let outlines = outlines(facts);
        let first_range = |outline: &Outline| match outline.constant {
            Some(bits) => Range::exactly(bits, outline.width),
            None => Range::full(outline.width.max(1)),
        };
        Function {
            facts,
            algebra,
            ranges: AtomRanges::new(outlines.iter().map(first_range), flow.loops.len()),
            journal: None,
            guards: OnceCell::new(),
            wrapped_forms: vec![Cell::new(None); outlines.len()],
            wide_forms: RefCell::default(),
            solutions: RefCell::new(Solutions::new(flow.loops.len())),
            operands: OnceCell::new(),
            terminators: terminators(facts),
            outgrown: RefCell::default(),
            premises: Premises::default(),
            has_stray_cycle: facts.edge.iter().any(|&(from, to)| {
                let is_back_edge = flow.loops.headed_by(to).is_some_and(|l| flow.loops.contains(l, from));
                flow.graph.is_reachable(from) && flow.graph.is_retreating(from, to) && !is_back_edge
            }),
            outlines,
            flow,
        }
    }

    pub fn value(&'a self, id: facts::Value) -> Value<'a> {
        Value { id, function: self }
    }

    pub fn block(&'a self, id: facts::Block) -> Block<'a> {
        Block { id, function: self }
    }

    pub fn natural_loop(&'a self, id: flow::Loop) -> Loop<'a> {
        Loop { id, function: self }
    }

    /// The value that an atom stands for.
    pub fn value_of(&'a self, atom: Atom<'a>) -> Option<Value<'a>> {
        match atom.kind() {
            AtomKind::Value(id, _) => Some(self.value(id)),
            _ => None,
        }
    }

    /// The values that are not instructions of unreachable blocks.
    pub fn live_values(&'a self) -> impl Iterator<Item = Value<'a>> {
        self.facts.value.iter().map(|&(id, _)| self.value(id)).filter(|value| value.is_live())
    }

    /// Outer loops before their inner ones.
    pub fn loops(&'a self) -> impl Iterator<Item = Loop<'a>> {
        self.flow.loops.all().map(|id| self.natural_loop(id))
    }

    /// Whether some cycle is not one of the natural loops.
    pub fn has_stray_cycle(&self) -> bool {
        self.has_stray_cycle
    }

    pub fn has_outgrown_values(&self) -> bool {
        !self.outgrown.borrow().is_empty()
    }

    pub fn has(&self, property: Property) -> bool {
        self.facts.property.contains(&(property,))
    }

    pub fn text(&self, symbol: facts::Symbol) -> &'a str {
        self.facts.symbols.resolve(&symbol)
    }
}

/// The rows of a sorted slice that have a key.
pub fn rows_with<T, K: Ord>(rows: &[T], key: K, key_of: impl Fn(&T) -> K) -> &[T] {
    let rest = &rows[rows.partition_point(|row| key_of(row) < key)..];
    &rest[..rest.partition_point(|row| key_of(row) == key)]
}

fn terminators(facts: &FunctionFacts) -> Vec<(u32, facts::Value)> {
    let mut last = vec![(0, facts::Value(0)); facts.block.len()];
    for &(value, block, position, _) in &facts.instruction {
        last[block.index()] = last[block.index()].max((position, value));
    }
    last
}

fn outlines(facts: &FunctionFacts) -> Vec<Outline> {
    let mut outlines = vec![Outline::default(); facts.value.len()];
    for &(value, width) in &facts.integer {
        outlines[value.index()].width = width;
    }
    for &(value, width, _) in &facts.pointer {
        outlines[value.index()].width = width;
        outlines[value.index()].is_pointer = true;
    }
    for &(value, flag) in &facts.flag {
        outlines[value.index()].flags |= 1 << flag as u16;
    }
    for &(value, attribute) in &facts.attribute {
        outlines[value.index()].attributes |= 1 << attribute as u8;
    }
    for &(value, block, position, _) in &facts.instruction {
        outlines[value.index()].place = Some((block, position));
    }
    for &(value, bits) in &facts.constant {
        outlines[value.index()].constant = Some(bits);
    }
    outlines
}
