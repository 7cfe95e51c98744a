//! A stretch of memory that an instruction touches.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::handles::{Block, Loop, Value};
use super::journal::Read;
use crate::algebra::Expr;
use crate::facts::AccessKind::{self, Load, MemcpyRead, MemmoveRead};
use crate::facts::CallTouch;

pub struct Touch<'a> {
    /// Tells the touches of one function apart. Those of real accesses count from 0, in the IR's order.
    pub number: u32,
    pub instruction: Value<'a>,
    pub block: Block<'a>,
    /// `None` for a pointer that is handed to a call, or that a user asks about: anything in its object.
    pub kind: Option<AccessKind>,
    pub pointer: Value<'a>,
    /// The closed form of the pointer at the instruction.
    pub address: Expr<'a>,
    /// The bytes touched from the pointer on are at least this many.
    pub least_size: u64,
    /// And at most this many. `None` if they may also lie before the pointer.
    pub greatest_size: Option<u64>,
    /// If a callee makes the access. Its kind then only tells a read from a write.
    pub by_call: Option<&'a CallTouch>,
    /// Then also its number among the touches of calls.
    pub touch_number: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Access<'a>(&'a Touch<'a>);

impl<'a> Access<'a> {
    pub fn new(touch: Touch<'a>) -> Self {
        Access(touch.instruction.function.algebra.arena().alloc(touch))
    }

    /// How rules read the field, so that an explanation can cite it.
    #[inline]
    pub fn address(self) -> Expr<'a> {
        self.block.function.note(Read::Address(self));
        self.0.address
    }

    #[inline]
    pub fn size(self) -> Option<u64> {
        self.greatest_size.filter(|&size| size == self.least_size)
    }

    /// The number of bytes, for a memory intrinsic or a call.
    pub fn length(self) -> Option<Value<'a>> {
        match self.by_call {
            Some(touch) => touch.length.map(|id| self.block.function.value(id)),
            None => self.instruction.length(),
        }
    }

    /// The closed form of that, if a report can name it.
    pub fn length_form(self) -> Option<Expr<'a>> {
        Some(self.instruction.closed_here(self.length()?.form())).filter(|it| !it.is_nameless())
    }

    /// Whether no byte that it touches lies before the pointer.
    pub fn is_forward(self) -> bool {
        self.by_call.is_none_or(|it| it.span.start == Some(0))
    }

    pub fn may_write(self) -> bool {
        !matches!(self.kind, Some(Load | MemcpyRead | MemmoveRead))
    }

    /// The loops around the access, innermost first.
    pub fn loops(self) -> impl Iterator<Item = Loop<'a>> {
        self.block.loops()
    }
}

impl<'a> Deref for Access<'a> {
    type Target = Touch<'a>;

    fn deref(&self) -> &Touch<'a> {
        self.0
    }
}

impl PartialEq for Access<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Access<'_> {}

impl Hash for Access<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl Ord for Access<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.number.cmp(&other.number)
    }
}

impl PartialOrd for Access<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Access<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "access {}", self.number)
    }
}

/// How an address moves in a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Invariant,
    /// The stride is the size of the access, up or down.
    UnitStride,
    ConstantStride,
    SymbolicStride,
    /// The stride itself depends on counters.
    Polynomial,
    /// The address depends on loaded data.
    Indirect,
    Irregular,
}
