//! What a call does, in terms of its arguments and of globals. A summary owns its data, and outlives its function.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::algebra::{Range, Sign};
use crate::facts::{BinaryOp, Effect, Flag, Predicate, Type, UnaryOp, Width};

/// A function or a global, numbered throughout a program.
pub type Id = u32;
/// A statement that a function's summary rests on, numbered within that function.
pub type Statement = u32;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    strum::EnumIter,
    strum::IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum Behaviour {
    /// Memory that is none of its touches, as through a loaded pointer.
    WritesAnywhere,
    /// What the program has no pointer to, such as a file.
    WritesState,
    ReadsAnywhere,
    ReadsState,
    /// It may run for ever, or leave in a way that is no error path.
    MayNotReturn,
    /// It has an error path, whose effects the summary leaves out.
    MayFail,
    NeverReturns,
    SetsErrno,
    ReadsErrno,
    /// It takes memory from the heap or gives some back, which calls may do in any order.
    Allocates,
    /// It rests on a definition in another unit, which may not be the one that runs.
    Assumed,
    /// The call has a summary.
    Summarised,
    /// It returns the address of `errno`.
    LocatesErrno,
    /// It returns new memory that is all zeros.
    Zeroes,
}

impl Behaviour {
    pub fn anywhere(effect: Effect) -> Self {
        if effect == Effect::Read { Self::ReadsAnywhere } else { Self::WritesAnywhere }
    }

    pub fn state(effect: Effect) -> Self {
        if effect == Effect::Read { Self::ReadsState } else { Self::WritesState }
    }

    /// Whether a caller has it too.
    pub fn is_inherited(self) -> bool {
        self <= Self::Assumed && self != Self::NeverReturns
    }
}

/// Bytes from a pointer, as true numbers. A missing end is that of the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: Option<i64>,
    pub end: Option<i64>,
}

impl Span {
    pub const WHOLE: Span = Span { start: None, end: None };

    pub fn from_pointer(bytes: Option<u64>) -> Self {
        Span { start: Some(0), end: bytes.and_then(|it| it.try_into().ok()) }
    }

    pub fn moved(self, by: Option<i64>) -> Self {
        let moved = |edge: Option<i64>| edge?.checked_add(by?);
        Span { start: moved(self.start), end: moved(self.start).and(moved(self.end)) }
    }

    pub fn size(self) -> Option<u64> {
        Some(self.end?.abs_diff(self.start?))
    }

    pub fn hull(self, other: Self) -> Self {
        Span { start: self.start.min(other.start), end: self.end.zip(other.end).map(|(a, b)| a.max(b)) }
    }
}

/// An object that a caller can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Root {
    Argument(u32),
    Global(Id),
}

/// Where a pointer leads, as far as one function tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    Outside(Root),
    /// A stack slot, or a `byval` argument, by its value's number.
    Slot(u32),
    /// What the function's call with this number returns.
    Result(u32),
    /// The same, where that is new memory.
    Fresh(u32),
    Errno,
    Null,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub root: Root,
    pub effect: Effect,
    pub span: Span,
    pub statement: Statement,
}

/// An integer in a global.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub global: Id,
    pub offset: i64,
    pub width: Width,
}

/// An integer that is fixed as a call starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Argument(u32),
    Cell(Cell),
}

/// A sum of products, as true numbers.
pub type Polynomial = Vec<(i128, Vec<(Input, Sign)>)>;

/// A touch whose ends depend on inputs. It is empty where its length is not positive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub root: Root,
    pub effect: Effect,
    pub start: Polynomial,
    pub length: Polynomial,
    /// The start's variable part is a multiple of this, and the multiplication does not wrap.
    pub scale: u64,
    /// Whenever the function returns, it has written all these bytes.
    pub fills: bool,
}

/// A number in terms of a function's arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Quantity {
    Argument(u32),
    /// Of products, each with its coefficient.
    Sum(Vec<(i128, Vec<Quantity>)>),
    Min(Box<Quantity>, Box<Quantity>),
    Max(Box<Quantity>, Box<Quantity>),
    Quotient(Box<Quantity>, i128),
}

/// What one call does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkSummary {
    /// Iterations, flops, bytes and unseen operations, each with its denominator, if the arguments decide them.
    pub amounts: Option<Vec<(Quantity, i128)>>,
    pub is_exact: bool,
    /// A guess, for where they do not.
    pub operations: i128,
}

/// One step of a formula. Its operands are earlier steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operation {
    Argument(u32),
    Constant(u128),
    Binary(BinaryOp),
    Unary(UnaryOp),
    Compare(Predicate),
    Select,
    /// The base, and then an index for each scale.
    Gep(i128, Vec<u64>),
    /// The function's call with this number. A summary has the callee's steps in its place.
    Call(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub of: Type,
    pub operation: Operation,
    pub flags: Vec<Flag>,
    pub operands: Vec<usize>,
}

/// What a returned pointer points into, unless it is null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Returned {
    Argument(u32),
    /// Memory to which no other pointer leads.
    Fresh,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Sorted, each with its first cause.
    pub behaviours: Vec<(Behaviour, Statement)>,
    /// All that it reads or writes on its way to a return, unless it does so anywhere.
    pub touches: Vec<Touch>,
    /// The same more closely, for some roots and effects.
    pub extents: Vec<Extent>,
    /// The arguments that it keeps nowhere, on any path, and those among them that it never writes through.
    pub lets_go: Vec<u32>,
    pub only_reads: Vec<u32>,
    pub returned: Option<Returned>,
    /// The result is the last step.
    pub formula: Vec<Step>,
    pub range: Option<Range>,
    /// Some touches were too many to keep.
    pub is_cut_short: bool,
}

impl Summary {
    pub fn has(&self, behaviour: Behaviour) -> bool {
        self.cause(behaviour).is_some()
    }

    pub fn cause(&self, behaviour: Behaviour) -> Option<Statement> {
        self.behaviours.iter().find(|it| it.0 == behaviour).map(|it| it.1)
    }
}

/// A statement of a callee, and those of further callees that it leads to.
pub type Trail = Vec<Arc<Spot>>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// With its `@`.
    pub function: Arc<str>,
    pub block: Box<str>,
    pub position: u32,
    /// The file and the line.
    pub place: Option<(Arc<str>, u32)>,
    pub deed: Deed,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    /// Empty if the callee is no global.
    Call(Arc<str>),
    Global(Effect, Arc<str>),
    /// Through an argument, or through any other pointer.
    Access(Effect, bool),
    /// A volatile or atomic access, or what the reader does not know.
    Ordered,
    Loop,
    Throw,
    Return,
}

/// The bytes that a variable starts with.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    pub size: u64,
    /// Offsets and sizes, in order, with the integers among them. All else is zero.
    pub entries: Vec<(u64, u64, Option<u128>)>,
}

impl Contents {
    pub fn at(&self, offset: u64, bytes: u64) -> Option<u128> {
        let end = offset.checked_add(bytes).filter(|&end| end <= self.size)?;
        match self.entries.get(self.entries.partition_point(|it| it.0 + it.1 <= offset)) {
            Some(&(start, size, bits)) if start < end => bits.filter(|_| (start, size) == (offset, bytes)),
            _ => Some(0),
        }
    }
}
