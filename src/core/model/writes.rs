//! Memory SSA: each write makes a version of memory, and versions merge where control does.

use itertools::Itertools;

use super::function::{Function, rows_with};
use super::handles::{Block, Value};
use crate::facts::{AccessKind, Effect, Memory, Promise};
use crate::sorting::{sorted_by_ids, sorted_by_key};
use crate::summary::{Behaviour, Span};

/// Versions are numbered in reverse post-order.
pub type Version = u32;

/// Bytes near a pointer.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub pointer: Value<'a>,
    pub span: Span,
}

/// How a version comes from those before it.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    /// Nothing is known of memory: at the entry, in a landing pad, or after a call that returns twice.
    Unknown(Value<'a>),
    Merge(Block<'a>),
    /// The instruction may write whatever others can reach.
    Anywhere(Value<'a>),
    Write(Value<'a>, Target<'a>),
}

impl<'a> Change<'a> {
    pub fn instruction(self) -> Value<'a> {
        match self {
            Change::Unknown(it) | Change::Anywhere(it) | Change::Write(it, _) => it,
            Change::Merge(block) => block.terminator(),
        }
    }
}

pub struct Versions<'a> {
    /// Each with the version before it in its block.
    changes: Vec<(Change<'a>, Version)>,
    /// By block: the version at its start, the first that its instructions make, and the one at its end.
    blocks: Vec<[Version; 3]>,
}

impl<'a> Versions<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        let place = |it: Value<'a>| [0, it.block().map_or(0, |it| it.time().0), it.position()];
        let mut writes =
            sorted_by_ids(changes(function), |it| place(it.instruction())).into_iter().peekable();
        let mut versions = Versions { changes: Vec::new(), blocks: vec![[0; 3]; function.facts.block.len()] };
        let pads = sorted_by_key(function.facts.unwind_edge.iter().map(|row| row.1), |it| *it);
        for block in function.flow.graph.order().iter().map(|&id| function.block(id)) {
            let earlier = |from: Block<'a>| (!from.to(block).is_retreating()).then(|| versions.after(from));
            let first = match block.predecessors().map(earlier).all_equal_value() {
                _ if block.id.index() == 0 || pads.binary_search(&block.id).is_ok() => {
                    versions.push(Change::Unknown(block.terminator()), 0)
                }
                Ok(Some(only)) => only,
                _ => versions.push(Change::Merge(block), 0),
            };
            let next = versions.changes.len() as Version;
            let own = writes.peeking_take_while(|it| it.instruction().block() == Some(block));
            let last = own.fold(first, |before, change| versions.push(change, before));
            versions.blocks[block.id.index()] = [first, next, last];
        }
        versions
    }

    fn push(&mut self, change: Change<'a>, before: Version) -> Version {
        self.changes.push((change, before));
        self.changes.len() as Version - 1
    }

    pub fn change(&self, version: Version) -> Change<'a> {
        self.changes[version as usize].0
    }

    pub fn all(&self) -> impl Iterator<Item = Change<'a>> {
        self.changes.iter().map(|it| it.0)
    }

    /// The version that a write changes.
    pub fn previous(&self, version: Version) -> Version {
        self.changes[version as usize].1
    }

    pub fn at_start(&self, block: Block<'a>) -> Version {
        self.blocks[block.id.index()][0]
    }

    pub fn after(&self, block: Block<'a>) -> Version {
        self.blocks[block.id.index()][2]
    }

    /// The version once the instructions before this position have run.
    pub fn at(&self, block: Block<'a>, position: u32) -> Version {
        let [first, next, last] = self.blocks[block.id.index()];
        let own = self.changes.get(next as usize..=last as usize).unwrap_or_default();
        match own.partition_point(|it| it.0.instruction().position() < position) {
            0 => first,
            earlier => next + earlier as Version - 1,
        }
    }
}

impl<'a> Value<'a> {
    /// What a load, a store or a memory intrinsic touches through the pointer.
    pub fn target(self, pointer: Value<'a>) -> Target<'a> {
        let size = rows_with(&self.function.facts.access_size, self.id, |row| row.0).first().map(|row| row.1);
        Target {
            pointer,
            span: Span::from_pointer(size.or_else(|| self.length()?.constant()?.try_into().ok())),
        }
    }

    /// The pointers that a call with an effect on its arguments may write through.
    pub fn written_arguments(self) -> impl Iterator<Item = Value<'a>> {
        let passed = self.arguments().filter(move |it| !self.promises(it.0, Promise::NoWrite)).map(|it| it.1);
        let used = rows_with(&self.function.facts.opaque_use, self.id, |row| row.0).iter();
        passed.chain(used.map(move |row| self.function.value(row.1))).filter(|it| it.is_pointer())
    }

    /// Whether an effect on this memory may reach more than the objects of the instruction's pointers. A vector of
    /// pointers is an argument that no touch describes.
    pub fn reaches_anywhere(self, memory: Memory) -> bool {
        memory == Memory::Other || memory == Memory::Arguments && self.operands().any(|it| !it.is_scalar())
    }
}

fn changes<'a>(function: &'a Function<'a>) -> Vec<Change<'a>> {
    use AccessKind::{Load, MemcpyRead, MemmoveRead};
    let (facts, value) = (function.facts, |id| function.value(id));
    let mut all = Vec::new();
    let stores = facts.access.iter().filter(|row| !matches!(row.1, Load | MemcpyRead | MemmoveRead));
    all.extend(stores.map(|row| Change::Write(value(row.0), value(row.0).target(value(row.2)))));
    for &(call, memory, _) in facts.memory_effect.iter().filter(|row| row.2 == Effect::Write) {
        let call = value(call);
        all.extend(call.reaches_anywhere(memory).then_some(Change::Anywhere(call)));
        if memory == Memory::Arguments {
            all.extend(
                call.written_arguments()
                    .map(|pointer| Change::Write(call, Target { pointer, span: Span::WHOLE })),
            );
        }
    }
    let touches = facts
        .added
        .touches
        .iter()
        .filter(|it| it.effect == Effect::Write && !value(it.call).behaves(Behaviour::Assumed));
    all.extend(
        touches.map(|it| Change::Write(value(it.call), Target { pointer: value(it.pointer), span: it.span })),
    );
    let zeroed =
        facts.added.behaviours.iter().filter(|row| row.1 == Behaviour::Zeroes).map(|row| value(row.0));
    all.extend(zeroed.map(|call| Change::Write(call, Target { pointer: call, span: Span::WHOLE })));
    all.extend(facts.returns_twice.iter().map(|row| Change::Unknown(value(row.0))));
    all.retain(|it| it.instruction().block().is_some_and(Block::is_reachable));
    all
}
