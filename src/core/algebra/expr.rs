//! Interned polynomials modulo 2^width, and the atoms they are made of.
//!
//! An atom's operands are smaller than it, and forms have a limit of size. That bounds each recursion over parts.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::bits::{self, Sign};
use super::interner::Algebra;
use crate::facts::{BinaryOp, Value, Width};
use crate::flow::Loop;

/// An expression that prints more atoms and constants than this is replaced by the value it describes.
const MAX_SIZE: u32 = 160;

/// When an atom gets its value: later blocks in reverse post-order have later times.
///
/// Of the atoms that dominate a place in a loop, those that vary in the loop are exactly those no earlier
/// than its header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub u32);

impl Time {
    /// Before every loop.
    pub const START: Time = Time(0);
    /// Later than every atom.
    pub const END: Time = Time(u32::MAX);

    pub fn of_rank(rank: u32) -> Time {
        Time(2 * rank + 2)
    }

    pub fn just_after(self) -> Time {
        Time(self.0 + 1)
    }

    pub fn just_before(self) -> Time {
        Time(self.0 - 1)
    }
}

/// The iteration number of a loop: 0, 1, 2, …
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Counter {
    pub of: Loop,
    pub header: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomKind<'a> {
    Value(Value, Time),
    /// `undef`, or a constant that no report can spell. It makes any expression too large.
    Nameless(Value),
    /// A value of a loop that is assumed to be the same in all iterations.
    Steady(Value, Counter),
    /// The binomial coefficient of a counter over an order of at least 1.
    Binomial(Counter, u8),
    Extension(Sign, Expr<'a>),
    Truncation(Expr<'a>),
    Operation(BinaryOp, Expr<'a>, Expr<'a>),
}

/// What polynomial arithmetic cannot look into.
#[derive(Clone, Copy)]
pub struct Atom<'a>(pub(super) &'a AtomNode<'a>);

pub(super) struct AtomNode<'a> {
    pub kind: AtomKind<'a>,
    pub width: Width,
    pub time: Time,
    pub size: u32,
    /// Depends on the structure alone, so that the order of operands does too.
    pub fingerprint: u64,
    pub as_expr: OnceCell<Expr<'a>>,
}

/// A coefficient, never 0, times one or more atoms in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term<'a> {
    pub coefficient: u128,
    pub factors: &'a [Atom<'a>],
}

/// A constant plus terms. Equal polynomials are one object, so `==` is quick; `!=` proves nothing.
#[derive(Clone, Copy)]
pub struct Expr<'a>(pub(super) &'a Node<'a>);

pub(super) struct Node<'a> {
    pub constant: u128,
    pub terms: &'a [Term<'a>],
    /// Only if there are both terms and a constant.
    pub without_constant: Option<Expr<'a>>,
    pub algebra: &'a Algebra<'a>,
    pub width: Width,
    pub time: Time,
    pub size: u32,
    pub fingerprint: u64,
}

/// Few expressions have more atoms.
pub type Atoms<'a> = SmallVec<[Atom<'a>; 8]>;

impl<'a> Atom<'a> {
    pub fn kind(self) -> AtomKind<'a> {
        self.0.kind
    }

    pub(super) fn as_expr(self) -> Expr<'a> {
        *self.0.as_expr.get().expect("an atom is made with its expression")
    }

    pub fn width(self) -> Width {
        self.0.width
    }

    pub fn varies_in(self, counter: Counter) -> bool {
        self.0.time >= counter.header
    }

    /// Whether this is a loop's counter, or a binomial of it.
    pub fn is_counter(self) -> bool {
        matches!(self.kind(), AtomKind::Binomial(..))
    }

    /// The expressions directly inside a cast or an operation.
    pub fn operands(self) -> impl Iterator<Item = Expr<'a>> {
        let operands = match self.kind() {
            AtomKind::Extension(_, x) | AtomKind::Truncation(x) => [Some(x), None],
            AtomKind::Operation(_, x, y) => [Some(x), Some(y)],
            _ => [None, None],
        };
        operands.into_iter().flatten()
    }
}

impl<'a> Expr<'a> {
    pub fn algebra(self) -> &'a Algebra<'a> {
        self.0.algebra
    }

    pub fn width(self) -> Width {
        self.0.width
    }

    pub fn terms(self) -> &'a [Term<'a>] {
        self.0.terms
    }

    pub fn constant_term(self) -> u128 {
        self.0.constant
    }

    /// The sum of the terms; `None` if there are none.
    #[inline]
    pub fn without_constant(self) -> Option<Expr<'a>> {
        self.0.without_constant.or((!self.0.terms.is_empty()).then_some(self))
    }

    #[inline]
    pub fn constant(self) -> Option<u128> {
        self.0.terms.is_empty().then_some(self.0.constant)
    }

    #[inline]
    pub fn signed_constant(self) -> Option<i128> {
        self.constant().map(|constant| bits::signed(constant, self.width()))
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.constant() == Some(0)
    }

    /// A constant of this expression's width.
    #[inline]
    pub fn number(self, bits: u128) -> Expr<'a> {
        self.algebra().constant(bits, self.width())
    }

    /// One of this expression's atoms, as an expression.
    pub fn lift(self, atom: Atom<'a>) -> Expr<'a> {
        atom.as_expr()
    }

    #[inline]
    pub fn as_atom(self) -> Option<Atom<'a>> {
        match (self.0.constant, self.0.terms) {
            (0, [Term { coefficient: 1, factors: [atom] }]) => Some(*atom),
            _ => None,
        }
    }

    pub fn kind(self) -> Option<AtomKind<'a>> {
        self.as_atom().map(Atom::kind)
    }

    /// The factors of all terms.
    pub fn atoms(self) -> impl Iterator<Item = Atom<'a>> {
        self.0.terms.iter().flat_map(|term| term.factors).copied()
    }

    /// The atoms at any depth that vary in a loop, outer ones first.
    pub fn atoms_varying_in(self, counter: Counter) -> Atoms<'a> {
        self.atoms_within(|atom| atom.varies_in(counter))
    }

    /// The atoms at any depth that pass a test, and lie only inside others that do.
    pub fn atoms_within(self, wanted: impl Fn(Atom<'a>) -> bool) -> Atoms<'a> {
        let (mut found, mut greatest) = (Atoms::new(), None);
        let mut visit = |expr: Expr<'a>, found: &mut Atoms<'a>| {
            for atom in expr.atoms().filter(|&atom| wanted(atom)) {
                // The atoms of a sum mostly ascend, which spares the search.
                if greatest < Some(atom) {
                    greatest = Some(atom);
                } else if found.contains(&atom) {
                    continue;
                }
                found.push(atom);
            }
        };
        visit(self, &mut found);
        let mut next = 0;
        while let Some(&atom) = found.get(next) {
            atom.operands().for_each(|operand| visit(operand, &mut found));
            next += 1;
        }
        found
    }

    /// Meaningful for an expression that is valid at some place in the loop.
    pub fn varies_in(self, counter: Counter) -> bool {
        self.0.time >= counter.header
    }

    /// Whether no opaque value in the expression varies in the loop.
    pub fn is_free_of_values_in(self, counter: Counter) -> bool {
        let is_free = |atom: Atom<'a>| {
            !matches!(atom.kind(), AtomKind::Value(..))
                && atom.operands().all(|it| it.is_free_of_values_in(counter))
        };
        self.atoms().filter(|atom| atom.varies_in(counter)).all(is_free)
    }

    pub fn time(self) -> Time {
        self.0.time
    }

    pub fn size(self) -> u32 {
        self.0.size
    }

    pub fn is_nameless(self) -> bool {
        self.0.size == u32::MAX
    }

    pub fn is_too_large(self) -> bool {
        self.0.size > MAX_SIZE
    }
}

macro_rules! interned {
    ($($name:ident),*) => {$(
        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $name<'_> {}

        impl Hash for $name<'_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                state.write_u64(self.0.fingerprint);
            }
        }

        impl Ord for $name<'_> {
            fn cmp(&self, other: &Self) -> Ordering {
                // The address only keeps apart two structures with one fingerprint.
                let key = |it: &Self| (it.0.time, it.0.fingerprint, std::ptr::from_ref(it.0));
                key(self).cmp(&key(other))
            }
        }

        impl PartialOrd for $name<'_> {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
    )*};
}

interned!(Atom, Expr);

impl fmt::Debug for Atom<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(out)
    }
}

impl fmt::Debug for Expr<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "i{} {} + {:?}", self.width(), self.constant_term(), self.terms())
    }
}
