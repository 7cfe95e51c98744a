//! What a handle points to: an id, its function, and the facts that rules test too often to join for.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::casted_value::RankedForm;
use super::function::Function;
use super::scope::Stretch;
use crate::algebra::{Counter, Time};
use crate::facts::{self, Symbol, Width};
use crate::flow;

pub struct ValueRecord<'a> {
    pub id: facts::Value,
    pub function: &'a Function<'a>,
    /// 0 unless the value is a scalar.
    pub(super) width: Width,
    pub(super) is_pointer: bool,
    /// 0 unless the value is a pointer.
    pub address_space: u32,
    pub(super) is_live: bool,
    pub(super) has_indices: bool,
    pub(super) flags: u16,
    pub(super) proved: Cell<u16>,
    pub(super) attributes: u8,
    pub(super) block: Option<Block<'a>>,
    pub(super) position: u32,
    pub(super) opcode: Option<Symbol>,
    pub(super) constant: Option<&'a u128>,
    pub(super) definition: Definition,
    /// The value's first row in the relation of its definition.
    pub(super) row: u32,
    pub(super) wrapped_form: Cell<Option<RankedForm<'a>>>,
}

/// The base relation that says what a value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Definition {
    Binary,
    Unary,
    Compare,
    Select,
    Phi,
    Gep,
    Other,
}

pub struct BlockRecord<'a> {
    pub id: facts::Block,
    pub function: &'a Function<'a>,
    pub(super) time: Time,
    pub(super) innermost_loop: Option<Loop<'a>>,
    pub(super) terminator: facts::Value,
}

pub struct LoopRecord<'a> {
    pub id: flow::Loop,
    pub function: &'a Function<'a>,
    pub(super) counter: Counter,
    pub(super) scope: OnceCell<Stretch<'a>>,
}

macro_rules! handles {
    ($($handle:ident to $record:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $handle<'a>(pub(super) &'a $record<'a>);

        impl<'a> Deref for $handle<'a> {
            type Target = $record<'a>;

            #[inline]
            fn deref(&self) -> &$record<'a> {
                self.0
            }
        }

        impl PartialEq for $handle<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $handle<'_> {}

        impl Hash for $handle<'_> {
            #[inline]
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        /// By id, which is the order of the records.
        impl Ord for $handle<'_> {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                std::ptr::from_ref(self.0).cmp(&std::ptr::from_ref(other.0))
            }
        }

        impl PartialOrd for $handle<'_> {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl fmt::Debug for $handle<'_> {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.id.fmt(out)
            }
        }
    )*};
}

handles!(Value to ValueRecord, Block to BlockRecord, Loop to LoopRecord);

pub(super) struct Records<'a> {
    pub values: &'a [ValueRecord<'a>],
    pub blocks: &'a [BlockRecord<'a>],
    pub loops: &'a [LoopRecord<'a>],
}

impl<'a> Records<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        let (flow, arena) = (&function.flow, function.algebra.arena());
        let time = |block: facts::Block| Time::of_rank(flow.graph.rank(block));
        let loops = &*arena.alloc_slice_fill_with(flow.loops.len(), |index| {
            let id = flow::Loop(index as u32);
            LoopRecord {
                id,
                function,
                counter: Counter { of: id, header: time(flow.loops.header(id)) },
                scope: OnceCell::new(),
            }
        });
        let terminators = function.facts.terminators();
        let blocks = &*arena.alloc_slice_fill_with(terminators.len(), |index| {
            let id = facts::Block(index as u32);
            BlockRecord {
                id,
                function,
                time: if flow.graph.is_reachable(id) { time(id) } else { Time::END },
                innermost_loop: flow.loops.innermost(id).map(|it| Loop(&loops[it.index()])),
                terminator: terminators[index].unwrap_or(facts::Value(0)),
            }
        });
        Records { values: values(function, blocks), blocks, loops }
    }
}

fn values<'a>(function: &'a Function<'a>, blocks: &'a [BlockRecord<'a>]) -> &'a [ValueRecord<'a>] {
    let facts = function.facts;
    let values = function.algebra.arena().alloc_slice_fill_with(facts.value.len(), |index| ValueRecord {
        id: facts::Value(index as u32),
        function,
        width: 0,
        is_pointer: false,
        address_space: 0,
        is_live: true,
        has_indices: false,
        flags: 0,
        proved: Cell::new(0),
        attributes: 0,
        block: None,
        position: 0,
        opcode: None,
        constant: None,
        definition: Definition::Other,
        row: 0,
        wrapped_form: Cell::new(None),
    });
    facts.integer.iter().for_each(|&(value, width)| values[value.index()].width = width);
    for &(value, width, address_space) in &facts.pointer {
        let record = &mut values[value.index()];
        (record.width, record.is_pointer, record.address_space) = (width, true, address_space);
    }
    facts.flag.iter().for_each(|&(value, flag)| values[value.index()].flags |= 1 << flag as u16);
    facts.attribute.iter().for_each(|&(value, it)| values[value.index()].attributes |= 1 << it as u8);
    facts.gep_index.iter().for_each(|row| values[row.0.index()].has_indices = true);
    facts.constant.iter().for_each(|(value, bits)| values[value.index()].constant = Some(bits));
    for &(value, block, position, opcode) in &facts.instruction {
        let record = &mut values[value.index()];
        record.block = Some(Block(&blocks[block.index()]));
        (record.position, record.opcode) = (position, Some(opcode));
        record.is_live = function.flow.graph.is_reachable(block);
    }
    macro_rules! define {
        ($($definition:ident by $relation:ident),*) => {$(
            for (row, cells) in facts.$relation.iter().enumerate().rev() {
                let record = &mut values[cells.0.index()];
                (record.definition, record.row) = (Definition::$definition, row as u32);
            }
        )*};
    }
    define!(Binary by binary, Unary by unary, Compare by compare, Select by select, Phi by phi_input, Gep by gep);
    values
}
