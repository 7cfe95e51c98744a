//! Sums and products in canonical form.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::SmallVec;

use super::bits;
use super::expr::{Atom, AtomKind, Counter, Expr, Term};
use super::interner::{Algebra, Operation};
use crate::facts::{BinaryOp, Width};
use crate::sorting::sort;

/// A product that would pass one of these limits is not multiplied out: it becomes an atom.
const MAX_PRODUCT_TERMS: usize = 48;
const MAX_DEGREE: usize = 7;

/// A polynomial being added up.
pub(super) struct Sum<'a> {
    algebra: &'a Algebra<'a>,
    width: Width,
    constant: u128,
    terms: SmallVec<[Term<'a>; 6]>,
}

impl<'a> Sum<'a> {
    pub fn new(algebra: &'a Algebra<'a>, width: Width, constant: u128) -> Self {
        Sum { algebra, width, constant, terms: SmallVec::new() }
    }

    pub fn add_term(&mut self, coefficient: u128, factors: &'a [Atom<'a>]) {
        if factors.is_empty() {
            self.constant = self.constant.wrapping_add(coefficient);
            return;
        }
        if self.terms.last().is_none_or(|last| last.factors < factors) {
            return self.terms.push(Term { coefficient, factors });
        }
        match self.terms.binary_search_by(|term| term.factors.cmp(factors)) {
            Ok(at) => self.terms[at].coefficient = self.terms[at].coefficient.wrapping_add(coefficient),
            Err(at) => self.terms.insert(at, Term { coefficient, factors }),
        }
    }

    pub fn add(&mut self, scale: u128, expr: Expr<'a>) {
        assert_eq!(self.width, expr.width(), "the operands of a sum have one width");
        self.constant = self.constant.wrapping_add(scale.wrapping_mul(expr.constant_term()));
        let is_first = self.terms.is_empty();
        for &Term { coefficient, factors } in expr.terms() {
            let coefficient = scale.wrapping_mul(coefficient);
            if is_first {
                self.terms.push(Term { coefficient, factors })
            } else {
                self.add_term(coefficient, factors)
            }
        }
    }

    pub fn finish(&mut self) -> Expr<'a> {
        let mask = bits::mask(self.width);
        self.terms.retain(|term| {
            term.coefficient &= mask;
            term.coefficient != 0
        });
        self.algebra.polynomial(self.width, self.constant, &self.terms)
    }

    /// Adds a product of sorted factors, keeping to one binomial for each counter.
    fn add_product(&mut self, coefficient: u128, factors: &[Atom<'a>]) {
        let Some((first, second, counter, a, b)) = two_binomials_of_one_counter(factors) else {
            return self.add_term(coefficient, self.algebra.arena().alloc_slice_copy(factors));
        };
        // C(k,a) C(k,b) = Σ (a+b-j)! / (j! (a-j)! (b-j)!) C(k,a+b-j): two subsets that share j members.
        let factorial = |n: u8| (1..=u128::from(n)).product::<u128>();
        for j in 0..=a.min(b) {
            let ways = factorial(a + b - j) / (factorial(j) * factorial(a - j) * factorial(b - j));
            let mut merged: SmallVec<[Atom<'a>; 8]> = factors.into();
            merged.remove(second);
            merged.remove(first);
            merged.extend(self.algebra.atom(AtomKind::Binomial(counter, a + b - j), self.width).atoms());
            sort(&mut merged);
            self.add_product(coefficient.wrapping_mul(ways), &merged);
        }
    }
}

impl<'a> Algebra<'a> {
    /// A constant, plus each of some expressions times its scale. No partial sum is interned.
    pub fn sum(
        &'a self,
        width: Width,
        constant: u128,
        parts: impl Iterator<Item = (u128, Expr<'a>)>,
    ) -> Expr<'a> {
        let mut sum = Sum::new(self, width, constant);
        parts.for_each(|(scale, part)| sum.add(scale, part));
        sum.finish()
    }
}

fn two_binomials_of_one_counter(factors: &[Atom<'_>]) -> Option<(usize, usize, Counter, u8, u8)> {
    factors.iter().enumerate().find_map(|(second, atom)| {
        let AtomKind::Binomial(counter, b) = atom.kind() else { return None };
        factors[..second].iter().enumerate().find_map(|(first, other)| match other.kind() {
            AtomKind::Binomial(same, a) if same == counter => Some((first, second, counter, a, b)),
            _ => None,
        })
    })
}

impl<'a> Expr<'a> {
    /// The terms, after the constant as a term without factors.
    fn monomials(self) -> impl Iterator<Item = (u128, &'a [Atom<'a>])> {
        let constant = (self.constant_term() != 0).then_some((self.constant_term(), &[][..]));
        constant.into_iter().chain(self.terms().iter().map(|term| (term.coefficient, term.factors)))
    }

    fn degree(self) -> usize {
        let weight = |atom: &Atom<'a>| match atom.kind() {
            AtomKind::Binomial(_, order) => usize::from(order),
            _ => 1,
        };
        self.terms().iter().map(|term| term.factors.iter().map(weight).sum()).max().unwrap_or(0)
    }

    pub(super) fn sum_from(self, constant: u128) -> Sum<'a> {
        Sum::new(self.algebra(), self.width(), constant)
    }

    /// The product of some of this expression's atoms, which must be in ascending order.
    pub fn product_of(self, coefficient: u128, factors: &[Atom<'a>]) -> Expr<'a> {
        if let [atom] = factors {
            return atom.as_expr().times(coefficient);
        }
        let mut sum = self.sum_from(0);
        sum.add_product(coefficient, factors);
        sum.finish()
    }

    /// The product as a sum of terms, however many they are.
    pub fn multiplied_out(self, other: Expr<'a>) -> Expr<'a> {
        if let Some((scale, rest)) = other.constant().zip(Some(self)).or(self.constant().zip(Some(other))) {
            return rest.times(scale);
        }
        let mut sum = self.sum_from(0);
        for (a, left) in self.monomials() {
            for (b, right) in other.monomials() {
                let mut factors: SmallVec<[Atom<'a>; 8]> = left.iter().chain(right).copied().collect();
                sort(&mut factors);
                sum.add_product(a.wrapping_mul(b), &factors);
            }
        }
        sum.finish()
    }

    /// With another product in place of the factors of each term for which `product` gives one.
    pub fn with_products(self, mut product: impl FnMut(&'a [Atom<'a>]) -> Option<Expr<'a>>) -> Expr<'a> {
        let (mut sum, mut is_changed) = (self.sum_from(self.constant_term()), false);
        for term in self.terms() {
            match product(term.factors) {
                Some(other) => {
                    sum.add(term.coefficient, other);
                    is_changed = true;
                }
                None => sum.add_term(term.coefficient, term.factors),
            }
        }
        if is_changed { sum.finish() } else { self }
    }

    #[inline]
    pub fn plus(self, constant: i128) -> Expr<'a> {
        self.with_constant_term(self.constant_term().wrapping_add_signed(constant))
    }

    pub fn times(self, scale: u128) -> Expr<'a> {
        let constant = scale.wrapping_mul(self.constant_term());
        let terms = match (self.without_constant(), scale) {
            (_, 1) => return self,
            (None, _) | (_, 0) => return self.number(constant),
            (Some(terms), _) => terms,
        };
        let work = || self.algebra().sum(self.width(), 0, [(scale, terms)].into_iter());
        self.remembered(scale, |it| Operation::Times(terms, it), work).with_constant_term(constant)
    }

    /// `self + scale * other`.
    pub fn plus_scaled(self, scale: u128, other: Expr<'a>) -> Expr<'a> {
        assert_eq!(self.width(), other.width(), "the operands of a sum have one width");
        let constant = self.constant_term().wrapping_add(scale.wrapping_mul(other.constant_term()));
        let sum = match (self.without_constant(), other.without_constant()) {
            (_, None) => self,
            (None, Some(y)) => y.times(scale),
            (x, y) if x == y && scale == u128::MAX => return self.number(constant),
            (Some(x), Some(y)) => {
                let work = || self.algebra().sum(self.width(), 0, [(1, x), (scale, y)].into_iter());
                self.remembered(scale, |it| Operation::PlusScaled(x, it, y), work)
            }
        };
        sum.with_constant_term(constant)
    }

    #[inline]
    fn remembered(
        self,
        scale: u128,
        by: impl Fn(i64) -> Operation<'a>,
        work: impl Fn() -> Expr<'a>,
    ) -> Expr<'a> {
        i64::try_from(scale as i128).map_or_else(|_| work(), |it| self.algebra().remembered(by(it), &work))
    }

    /// `self - other`, if that is a constant.
    pub fn offset_from(self, other: Expr<'a>) -> Option<u128> {
        (self.width() == other.width() && self.without_constant() == other.without_constant())
            .then(|| self.constant_term().wrapping_sub(other.constant_term()) & bits::mask(self.width()))
    }

    /// The greatest common divisor of the terms' coefficients, read as signed; 0 for a constant.
    pub fn common_scale(self) -> u128 {
        let magnitude = |term: &Term<'a>| bits::signed(term.coefficient, self.width()).unsigned_abs();
        self.terms().iter().map(magnitude).fold(0, bits::gcd)
    }

    /// `(q, r)` with `self = divisor * q + r` and `r < divisor`, if `divisor` divides all coefficients.
    pub fn split_multiple(self, divisor: u128) -> Option<(Expr<'a>, u128)> {
        let signed_divisor = i128::try_from(divisor).ok().filter(|&divisor| divisor > 0)?;
        if !self.common_scale().is_multiple_of(divisor) {
            return None;
        }
        let constant = bits::signed(self.constant_term(), self.width());
        let mut quotient = self.sum_from(constant.div_euclid(signed_divisor) as u128);
        for term in self.terms() {
            let coefficient = bits::signed(term.coefficient, self.width()) / signed_divisor;
            quotient.add_term(coefficient as u128, term.factors);
        }
        Some((quotient.finish(), constant.rem_euclid(signed_divisor) as u128))
    }
}

impl<'a> Add for Expr<'a> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus_scaled(1, other)
    }
}

impl<'a> Sub for Expr<'a> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus_scaled(u128::MAX, other)
    }
}

impl<'a> Neg for Expr<'a> {
    type Output = Self;

    fn neg(self) -> Self {
        self.times(u128::MAX)
    }
}

impl<'a> Mul for Expr<'a> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        assert_eq!(self.width(), other.width(), "the operands of a product have one width");
        let terms = self.terms().len() * other.terms().len();
        if terms > MAX_PRODUCT_TERMS || terms > 0 && self.degree() + other.degree() > MAX_DEGREE {
            return self.min(other).opaque(BinaryOp::Mul, self.max(other));
        }
        self.multiplied_out(other)
    }
}
