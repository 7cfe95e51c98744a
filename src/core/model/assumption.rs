//! What a region, a subscript or a dependence rests on: all that a check at run time would have to cover.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{Access, Block, ScevPredicate, Value};
use crate::polyhedra::{Fit, Integer};
use crate::sorting::sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Assumption<'a> {
    /// No byte that is written through one of the bases is touched through the other.
    NoOverlap(Value<'a>, Value<'a>),
    /// Nothing writes what the load reads.
    Invariant(Value<'a>),
    /// `span` elements from the subscript on lie in a dimension of this size.
    InBounds {
        subscript: Integer<'a>,
        span: Integer<'a>,
        size: Integer<'a>,
    },
    /// The subscripts of this Fortran array stay within the bounds in its descriptor.
    Conforms(Value<'a>),
    NonNegative(Integer<'a>),
    Fits(Fit<'a>),
    /// The base plus the offset, as true numbers, is the address.
    AddressFits(Access<'a>),
    /// What a conditional count or address assumes.
    Scev(ScevPredicate<'a>),
    /// The call returns.
    Returns(Value<'a>),
    /// Each iteration gets its own copy of the object.
    Private(Value<'a>),
    /// Neither operand of the comparison is ever a NaN.
    NotNan(Value<'a>),
    /// What the call leaves in `errno` is not read.
    ErrnoUnread(Value<'a>),
    /// Different cells of the table at this base lead to different places.
    Distinct(Entries, Value<'a>),
    /// The threads' results for this header phi are combined in the order of their iterations.
    InOrder(Value<'a>),
}

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entries {
    /// Pointers, which lead to rows that do not overlap.
    Rows,
    /// Indices, which do not repeat.
    Indices,
    /// The starts of rows, which do not fall.
    Offsets,
}

impl<'a> Assumption<'a> {
    /// Whether ranges, counts and guards show that it holds whenever the block runs.
    pub fn is_proved_in(self, block: Block<'a>) -> bool {
        self.inequalities().is_some_and(|all| all.into_iter().all(|it| block.proves(it)))
    }

    /// Whether it is proved there, or else can hold.
    pub fn is_tenable_in(self, block: Block<'a>) -> bool {
        self.is_proved_in(block) || self.can_hold_in(block)
    }

    /// Integers that are all at least 0 exactly when it holds, if it is about numbers.
    pub fn inequalities(self) -> Option<[Integer<'a>; 2]> {
        match self {
            Assumption::InBounds { subscript, span, size } => Some([subscript, size - subscript - span]),
            Assumption::NonNegative(number) => Some([number, number.number(0)]),
            Assumption::Fits(fit) if fit.width < 127 => {
                Some([fit.number.plus(-fit.ends().0), (-fit.number).plus(fit.ends().1)])
            }
            _ => None,
        }
    }
}

/// A set of assumptions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assumptions<'a>(&'a [Assumption<'a>]);

/// Rows that differ only in the middle of this list are rare, and the lists are long to hash.
impl Hash for Assumptions<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.len(), self.0.last()).hash(state);
    }
}

impl<'a> Assumptions<'a> {
    pub const NONE: Self = Assumptions(&[]);

    pub fn all(self) -> impl Iterator<Item = Assumption<'a>> {
        self.0.iter().copied()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn with(self, arena: &'a bumpalo::Bump, more: impl IntoIterator<Item = Assumption<'a>>) -> Self {
        let mut all = SmallVec::<[Assumption<'a>; 8]>::new();
        more.into_iter().filter(|it| !self.0.contains(it)).for_each(|it| all.push(it));
        self.joined(arena, &mut all)
    }

    fn joined(self, arena: &'a bumpalo::Bump, new: &mut SmallVec<[Assumption<'a>; 8]>) -> Self {
        if new.is_empty() {
            return self;
        }
        new.insert_from_slice(0, self.0);
        sort(new);
        new.dedup();
        Assumptions(arena.alloc_slice_copy(new))
    }
}
