//! Polynomials over the integers, in loop counters and parameters.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::SmallVec;

use crate::algebra::{Algebra, Atom, AtomKind, Counter, Expr, Knowledge, Sign, bits};
use crate::facts::{BinaryOp, MAX_WIDTH, Width};

/// Kept as an expression of the greatest width, whose coefficients are read as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Integer<'a>(Expr<'a>);

/// A product of unknowns.
pub type Monomial<'a> = &'a [Atom<'a>];

/// What an atom of an `Integer` stands for.
#[derive(Clone, Copy)]
pub enum Unknown<'a> {
    Counter(Counter),
    /// A binomial coefficient of a counter, of order 2 or more.
    Binomial(Counter, u8),
    /// An expression that is not looked into, read as a number.
    Parameter(Expr<'a>, Sign),
    Min(Integer<'a>, Integer<'a>),
    Max(Integer<'a>, Integer<'a>),
    /// A quotient by a positive constant, rounded down.
    Floor(Integer<'a>, i128),
    /// The same, rounded towards 0.
    Quotient(Integer<'a>, i128),
}

impl<'a> From<Atom<'a>> for Unknown<'a> {
    #[inline]
    fn from(atom: Atom<'a>) -> Self {
        match atom.kind() {
            AtomKind::Binomial(counter, 1) => Unknown::Counter(counter),
            AtomKind::Binomial(counter, order) => Unknown::Binomial(counter, order),
            AtomKind::Extension(sign, x) => Unknown::Parameter(x, sign),
            AtomKind::Operation(BinaryOp::Smin, x, y) => Unknown::Min(Integer(x), Integer(y)),
            AtomKind::Operation(BinaryOp::Smax, x, y) => Unknown::Max(Integer(x), Integer(y)),
            AtomKind::Operation(BinaryOp::Udiv, x, d) => {
                Unknown::Floor(Integer(x), d.constant_term() as i128)
            }
            AtomKind::Operation(_, x, d) => Unknown::Quotient(Integer(x), d.constant_term() as i128),
            _ => unreachable!("only `Integer::of` makes the atoms of integers"),
        }
    }
}

impl<'a> Unknown<'a> {
    pub fn operands(self) -> impl Iterator<Item = Integer<'a>> {
        let operands = match self {
            Unknown::Min(x, y) | Unknown::Max(x, y) => [Some(x), Some(y)],
            Unknown::Floor(x, _) | Unknown::Quotient(x, _) => [Some(x), None],
            _ => [None, None],
        };
        operands.into_iter().flatten()
    }
}

impl<'a> Integer<'a> {
    #[inline]
    pub fn new(algebra: &'a Algebra<'a>, number: i128) -> Self {
        Integer(algebra.constant(number as u128, MAX_WIDTH))
    }

    /// A constant, plus each of some integers times its scale.
    pub fn sum(algebra: &'a Algebra<'a>, constant: i128, parts: impl Iterator<Item = (i128, Self)>) -> Self {
        Integer(algebra.sum(MAX_WIDTH, constant as u128, parts.map(|(scale, it)| (scale as u128, it.0))))
    }

    pub fn algebra(self) -> &'a Algebra<'a> {
        self.0.algebra()
    }

    /// Another integer of the same function.
    #[inline]
    pub fn number(self, number: i128) -> Self {
        Integer::new(self.algebra(), number)
    }

    /// An unknown of the same function.
    pub fn of(self, unknown: Unknown<'a>) -> Self {
        let operation = |op, x: Self, y: Self| AtomKind::Operation(op, x.0, y.0);
        let kind = match unknown {
            Unknown::Counter(counter) => AtomKind::Binomial(counter, 1),
            Unknown::Binomial(counter, order) => AtomKind::Binomial(counter, order),
            Unknown::Parameter(x, sign) => AtomKind::Extension(sign, x),
            Unknown::Min(x, y) => operation(BinaryOp::Smin, x.min(y), x.max(y)),
            Unknown::Max(x, y) => operation(BinaryOp::Smax, x.min(y), x.max(y)),
            Unknown::Floor(x, d) => operation(BinaryOp::Udiv, x, x.number(d)),
            Unknown::Quotient(x, d) => operation(BinaryOp::Sdiv, x, x.number(d)),
        };
        Integer(self.algebra().atom(kind, MAX_WIDTH))
    }

    pub fn counter(self, counter: Counter) -> Self {
        self.of(Unknown::Counter(counter))
    }

    pub fn term(self, coefficient: i128, monomial: &[Atom<'a>]) -> Self {
        Integer(self.0.product_of(coefficient as u128, monomial))
    }

    #[inline]
    pub fn constant(self) -> Option<i128> {
        self.0.signed_constant()
    }

    pub fn constant_term(self) -> i128 {
        self.0.constant_term() as i128
    }

    /// Without the constant.
    pub fn terms(self) -> impl Iterator<Item = (i128, Monomial<'a>)> {
        self.0.terms().iter().map(|term| (term.coefficient as i128, term.factors))
    }

    pub fn atoms(self) -> impl Iterator<Item = Atom<'a>> {
        self.0.atoms()
    }

    #[inline]
    pub fn without_constant(self) -> Self {
        self.0.without_constant().map_or_else(|| self.number(0), Integer)
    }

    #[inline]
    pub fn plus(self, number: i128) -> Self {
        Integer(self.0.plus(number))
    }

    pub fn times(self, number: i128) -> Self {
        Integer(self.0.times(number as u128))
    }

    /// The greatest common divisor of the terms' coefficients; 0 for a constant.
    pub fn content(self) -> u128 {
        self.0.common_scale()
    }

    pub fn size(self) -> u32 {
        self.0.size()
    }

    #[inline]
    pub fn varies_in(self, counter: Counter) -> bool {
        self.0.varies_in(counter)
    }

    /// What the counter is multiplied by.
    pub fn coefficient(self, counter: Counter) -> Self {
        Integer(self.0.coefficient(counter, 1))
    }

    /// The counters among the factors of the terms.
    pub fn counters(self) -> impl Iterator<Item = Counter> {
        self.atoms().filter_map(|atom| if let Unknown::Counter(it) = atom.into() { Some(it) } else { None })
    }

    /// Whether each unknown that has no operands, at any depth, passes the test.
    pub fn all_leaves(self, passes: &mut impl FnMut(Atom<'a>) -> bool) -> bool {
        self.atoms().all(|atom| match Unknown::from(atom) {
            Unknown::Counter(_) | Unknown::Binomial(..) | Unknown::Parameter(..) => passes(atom),
            compound => compound.operands().all(|operand| operand.all_leaves(passes)),
        })
    }

    /// Whether all that varies since `since` is counters that pass the test, with constant coefficients,
    /// and minima, maxima and quotients of such sums.
    pub fn is_affine(self, since: Counter, is_counter: &impl Fn(Counter) -> bool) -> bool {
        self.terms().all(|(_, monomial)| match *monomial {
            _ if !monomial.iter().any(|atom| atom.varies_in(since)) => true,
            [only] => match Unknown::from(only) {
                Unknown::Counter(counter) => is_counter(counter),
                Unknown::Binomial(..) | Unknown::Parameter(..) => false,
                compound => compound.operands().all(|operand| operand.is_affine(since, is_counter)),
            },
            _ => false,
        })
    }

    /// The invariant products in an affine integer, each of which is one parameter.
    pub fn parameters(self, since: Counter) -> Vec<Self> {
        let in_term = |(_, monomial): (i128, Monomial<'a>)| match *monomial {
            [only] if Unknown::from(only).operands().next().is_some() => {
                Unknown::from(only).operands().flat_map(|it| it.parameters(since)).collect()
            }
            [only] if only.varies_in(since) => Vec::new(),
            _ => vec![self.term(1, monomial)],
        };
        self.terms().flat_map(in_term).collect()
    }

    /// Replaces unknowns, at any depth.
    pub fn substituted(self, replacement: &impl Fn(Atom<'a>) -> Option<Self>) -> Self {
        let inner = |x: Self| x.substituted(replacement);
        let factor = |&atom: &Atom<'a>| {
            replacement(atom).unwrap_or_else(|| match Unknown::from(atom) {
                Unknown::Min(x, y) => self.of(Unknown::Min(inner(x), inner(y))),
                Unknown::Max(x, y) => self.of(Unknown::Max(inner(x), inner(y))),
                Unknown::Floor(x, d) => self.of(Unknown::Floor(inner(x), d)),
                Unknown::Quotient(x, d) => self.of(Unknown::Quotient(inner(x), d)),
                _ => Integer(self.0.lift(atom)),
            })
        };
        Integer(self.0.with_products(|monomial| {
            let factors = SmallVec::<[Self; 4]>::from_iter(monomial.iter().map(factor));
            std::iter::zip(&factors, monomial).find(|&(new, &old)| new.0 != self.0.lift(old))?;
            factors.into_iter().reduce(Mul::mul).map(|it| it.0)
        }))
    }

    /// The least and the greatest value, if they can be told.
    pub fn span(self, known: &Knowledge<'a>) -> Option<(i128, i128)> {
        let constant = self.constant_term();
        self.terms().try_fold((constant, constant), |(least, greatest), (coefficient, monomial)| {
            let (low, high) = product_span(monomial_span(monomial, known)?, (coefficient, coefficient))?;
            Some((least.checked_add(low)?, greatest.checked_add(high)?))
        })
    }

    /// The same number as an expression of the machine, in which it may wrap.
    pub fn as_expr(self, width: Width) -> Expr<'a> {
        self.lowered(width, true)
    }

    /// The same for reading only: every quotient is a plain division, however it rounds.
    pub fn as_plain_expr(self, width: Width) -> Expr<'a> {
        self.lowered(width, false)
    }

    fn lowered(self, width: Width, rounds_down: bool) -> Expr<'a> {
        let (algebra, inner) = (self.algebra(), |x: Self| x.lowered(width, rounds_down));
        let number = |number: i128| algebra.constant(number as u128, width);
        let factor = |&atom: &Atom<'a>| match Unknown::from(atom) {
            Unknown::Counter(_) | Unknown::Binomial(..) => algebra.atom(atom.kind(), width),
            Unknown::Parameter(x, sign) => x.resized(sign, width),
            Unknown::Min(x, y) => inner(x).apply(BinaryOp::Smin, inner(y)),
            Unknown::Max(x, y) => inner(x).apply(BinaryOp::Smax, inner(y)),
            // Any other floor has a dividend that is not negative.
            Unknown::Floor(x, d) if rounds_down && d.count_ones() == 1 => {
                inner(x).apply(BinaryOp::Ashr, number(d.ilog2().into()))
            }
            Unknown::Floor(x, d) | Unknown::Quotient(x, d) => inner(x).apply(BinaryOp::Sdiv, number(d)),
        };
        let product = |(coefficient, monomial): (i128, Monomial<'a>)| {
            (coefficient as u128, monomial.iter().map(factor).reduce(Mul::mul).expect("a term has a factor"))
        };
        algebra.sum(width, self.0.constant_term(), self.terms().map(product))
    }
}

fn product_span(a: (i128, i128), b: (i128, i128)) -> Option<(i128, i128)> {
    let corners = [
        bits::product(a.0, b.0)?,
        bits::product(a.0, b.1)?,
        bits::product(a.1, b.0)?,
        bits::product(a.1, b.1)?,
    ];
    Some((*corners.iter().min()?, *corners.iter().max()?))
}

pub(super) fn monomial_span<'a>(monomial: Monomial<'a>, known: &Knowledge<'a>) -> Option<(i128, i128)> {
    let (first, others) = monomial.split_first()?;
    others
        .iter()
        .try_fold(atom_span(*first, known)?, |product, &atom| product_span(product, atom_span(atom, known)?))
}

fn atom_span<'a>(atom: Atom<'a>, known: &Knowledge<'a>) -> Option<(i128, i128)> {
    let both = |x: Integer<'a>, y: Integer<'a>, pick: fn(i128, i128) -> i128| {
        let (x, y) = (x.span(known)?, y.span(known)?);
        Some((pick(x.0, y.0), pick(x.1, y.1)))
    };
    // No machine finishes 2^64 iterations.
    let most =
        |counter: Counter| known.most_back_edges(counter).unwrap_or(u128::MAX).min(bits::mask(64)) as i128;
    match Unknown::from(atom) {
        Unknown::Counter(counter) => Some((0, most(counter))),
        Unknown::Binomial(counter, order) => Some((0, most(counter).checked_pow(order.into())?)),
        Unknown::Parameter(x, Sign::Signed) => Some(known.range(x)).map(|it| (it.smin, it.smax)),
        Unknown::Parameter(x, Sign::Unsigned) => {
            let range = known.range(x);
            Some((range.umin.try_into().ok()?, range.umax.try_into().ok()?))
        }
        Unknown::Min(x, y) => both(x, y, i128::min),
        Unknown::Max(x, y) => both(x, y, i128::max),
        Unknown::Floor(x, d) => x.span(known).map(|(low, high)| (low.div_euclid(d), high.div_euclid(d))),
        Unknown::Quotient(x, d) => x.span(known).map(|(low, high)| (low / d, high / d)),
    }
}

impl Add for Integer<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Integer(self.0 + other.0)
    }
}

impl Sub for Integer<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Integer(self.0 - other.0)
    }
}

impl Neg for Integer<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        Integer(-self.0)
    }
}

impl Mul for Integer<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Integer(self.0.multiplied_out(other.0))
    }
}
