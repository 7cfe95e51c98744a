//! Expressions read as recurrences: `{a,+,b,+,c}` is `a + b * C(k,1) + c * C(k,2)` in a counter `k`.

use smallvec::{SmallVec, smallvec};

use super::bits::Sign;
use super::expr::{Atom, AtomKind, Counter, Expr, Term};
use super::interner::Operation;
use crate::facts::{BinaryOp, MAX_WIDTH, Width};

/// The highest order of a recurrence.
const MAX_ORDER: usize = 7;

/// `start + step * k`, where neither varies in the loop of `k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line<'a> {
    pub start: Expr<'a>,
    pub step: Expr<'a>,
}

impl<'a> Line<'a> {
    pub fn along(self, counter: Counter) -> Expr<'a> {
        self.start + self.step * self.start.binomial(counter, 1)
    }
}

impl<'a> Expr<'a> {
    fn binomial(self, counter: Counter, order: usize) -> Expr<'a> {
        self.algebra().atom(AtomKind::Binomial(counter, order as u8), self.width())
    }

    /// The start and the differences, if the counter is all that varies in its loop.
    pub fn differences(self, counter: Counter) -> Option<SmallVec<[Expr<'a>; 3]>> {
        if !self.varies_in(counter) {
            return Some(smallvec![self]);
        }
        let is_regular = |atom: Atom<'a>| !atom.varies_in(counter) || order_of(atom, counter).is_some();
        self.atoms().all(is_regular).then(|| self.coefficients(counter))
    }

    /// The coefficient of each binomial of the counter, from order 0.
    pub fn coefficients(self, counter: Counter) -> SmallVec<[Expr<'a>; 3]> {
        match self.atoms().filter_map(|atom| order_of(atom, counter)).max() {
            Some(highest) => (0..=highest).map(|order| self.coefficient(counter, order)).collect(),
            None => smallvec![self],
        }
    }

    /// That of one binomial.
    pub fn coefficient(self, counter: Counter, order: usize) -> Expr<'a> {
        let Some(terms) = self.without_constant() else { return self.times((order == 0).into()) };
        let operation = Operation::Coefficient(terms, counter, order as u8);
        let found = self.algebra().remembered(operation, || terms.terms_of_order(counter, order));
        if order == 0 { found.with_constant_term(self.constant_term()) } else { found }
    }

    fn terms_of_order(self, counter: Counter, order: usize) -> Expr<'a> {
        let mut sum = self.sum_from(0);
        for &Term { coefficient, factors } in self.terms() {
            let own = factors.iter().enumerate().find_map(|(at, &atom)| Some((at, order_of(atom, counter)?)));
            let rest = match own {
                _ if own.map_or(0, |it| it.1) != order => continue,
                None => factors,
                Some((at, _)) if at + 1 == factors.len() => &factors[..at],
                Some((at, _)) => {
                    self.algebra().arena().alloc_slice_copy(&[&factors[..at], &factors[at + 1..]].concat())
                }
            };
            sum.add_term(coefficient, rest);
        }
        sum.finish()
    }

    /// The expression as a line, if it is affine in the loop. An invariant has step 0.
    pub fn line(self, counter: Counter) -> Option<Line<'a>> {
        match self.differences(counter)?[..] {
            [start] => Some(Line { start, step: self.number(0) }),
            [start, step] => Some(Line { start, step }),
            _ => None,
        }
    }

    /// The sum of the expression over the iterations before the current one: Σ C(i,n) = C(k,n+1).
    pub fn summed_over(self, counter: Counter) -> Option<Expr<'a>> {
        let differences = self.differences(counter).filter(|all| all.len() <= MAX_ORDER)?;
        let raised = differences.iter().enumerate().map(|(order, &c)| c * self.binomial(counter, order + 1));
        raised.reduce(|a, b| a + b)
    }

    /// The recurrence that is one iteration behind this one, and its start.
    pub fn delayed(self, counter: Counter) -> Option<(Expr<'a>, Expr<'a>)> {
        let mut differences = self.differences(counter)?;
        for order in (1..differences.len()).rev() {
            differences[order - 1] = differences[order - 1] - differences[order];
        }
        let terms = differences.iter().enumerate().skip(1);
        Some((
            terms.fold(differences[0], |sum, (order, &c)| sum + c * self.binomial(counter, order)),
            differences[0],
        ))
    }

    /// C(self, order) modulo 2^width, with `self` read as unsigned.
    ///
    /// The falling product is taken with as many spare bits as `order!` has factors of 2, so that dividing
    /// by them is exact; the odd part of `order!` has an inverse.
    pub fn choose(self, order: u8, width: Width) -> Option<Expr<'a>> {
        let factorial: u128 = (1..=u128::from(order)).product();
        let twos = factorial.trailing_zeros() as Width;
        let wide = self.resized(Sign::Unsigned, Some(width + twos).filter(|&wide| wide <= MAX_WIDTH)?);
        let product = (1..order).fold(wide, |product, i| product * wide.plus(-i128::from(i)));
        let halved = product.apply(BinaryOp::Udiv, wide.number(1 << twos));
        Some(halved.truncated(width).times(super::bits::inverse(factorial >> twos)))
    }
}

fn order_of(atom: Atom<'_>, counter: Counter) -> Option<usize> {
    match atom.kind() {
        AtomKind::Binomial(of, order) if of == counter => Some(usize::from(order)),
        _ => None,
    }
}
