//! Division of polynomials: from strides to the sizes of an array, and from a flat index to subscripts.

use itertools::Itertools;

use super::integer::{Integer, Monomial};
use crate::algebra::{Atom, bits};
use crate::sorting::Ordered;

/// Arrays have at most this many dimensions.
const MAX_DIMENSIONS: usize = 8;
/// A division stops after this many terms of the quotient.
const MAX_STEPS: usize = 64;
/// In a row, a constant this close to the end is taken for a step back from the next row's start.
const NEIGHBOURHOOD: i128 = 4;

fn without<'a>(monomial: Monomial<'a>, factors: &[Atom<'a>]) -> Option<Vec<Atom<'a>>> {
    let mut rest = monomial.to_vec();
    for factor in factors {
        rest.remove(rest.iter().position(|it| it == factor)?);
    }
    Some(rest)
}

impl<'a> Integer<'a> {
    fn leading_term(self) -> (i128, Monomial<'a>) {
        self.terms()
            .max_by_key(|&(_, monomial)| (monomial.len(), monomial))
            .unwrap_or((self.constant_term(), &[]))
    }

    /// The polynomial or its negative, whichever leads with a positive coefficient.
    pub fn magnitude(self) -> Self {
        if self.leading_term().0 < 0 { -self } else { self }
    }

    /// The greatest number that divides it, whatever the unknowns are.
    pub fn divisor(self) -> u128 {
        bits::gcd(self.content(), self.constant_term().unsigned_abs())
    }

    /// Without its constant factor.
    pub fn primitive(self) -> Self {
        self.over(self.number(self.divisor() as i128)).unwrap_or(self)
    }

    /// The quotient, if nothing remains.
    pub fn over(self, divisor: Self) -> Option<Self> {
        let (quotient, remainder) = self.divided(divisor);
        (remainder.constant() == Some(0)).then_some(quotient)
    }

    /// `(q, r)` with `self = q * divisor + r`, and as much in `q` as will go.
    fn divided(self, divisor: Self) -> (Self, Self) {
        let (scale, factors) = divisor.leading_term();
        let (mut quotient, mut remainder) = (self.number(0), self);
        for _ in 0..MAX_STEPS {
            let part = |(coefficient, monomial): (i128, Monomial<'a>)| {
                let times = coefficient.checked_div(scale).filter(|&times| times != 0)?;
                Some(self.term(times, &without(monomial, factors)?))
            };
            let constant = (remainder.constant_term(), &[][..]);
            let Some(part) = remainder.terms().chain([constant]).find_map(part) else { break };
            (quotient, remainder) = (quotient + part, remainder - part * divisor);
        }
        (quotient, remainder)
    }

    /// Like `divided`, but a step of over half a constant row is a step back in the next, as in `a[i][9 - i]`.
    fn divided_to_nearest(self, size: Self) -> (Self, Self) {
        let (row, column) = self.divided(size);
        let Some(half) = size.constant().map(|it| it.unsigned_abs() / 2) else { return (row, column) };
        let long_steps = column.terms().filter(|(step, _)| step.unsigned_abs() > half);
        let rows = long_steps.fold(self.number(0), |sum, (step, of)| sum + self.term(step.signum(), of));
        (row + rows, column - rows * size)
    }

    /// The row and the column of a flat index, where rows have this size.
    fn row_and_column(self, size: Self) -> (Self, Self) {
        let (row, column) = self.divided_to_nearest(size);
        let (rises, constant) = (column.terms().any(|term| term.0 > 0), column.constant_term());
        let is_near_end = |size: i128| size > 2 * NEIGHBOURHOOD && size - constant <= NEIGHBOURHOOD;
        match () {
            // A column that is never positive counts from the end of the row before.
            _ if !rises && constant <= 0 && column.constant() != Some(0) => (row.plus(-1), column + size),
            _ if rises && size.constant().is_some_and(is_near_end) => (row.plus(1), column - size),
            _ => (row, column),
        }
    }

    /// The subscripts of a flat index, given the sizes of all dimensions but the first. Where one of the `declared`
    /// subscripts has a dimension's size and leaves whole rows, it is taken.
    pub fn subscripts(self, sizes: &[Self], declared: &[(Self, Self)]) -> &'a [Self] {
        let mut subscripts = vec![self];
        for &size in sizes.iter().rev() {
            let mut columns = declared.iter().filter(|it| it.1 == size).map(|it| it.0);
            let as_written = columns.find_map(|column| Some(((subscripts[0] - column).over(size)?, column)));
            let (row, column) = as_written.unwrap_or_else(|| subscripts[0].row_and_column(size));
            subscripts.splice(..1, [row, column]);
        }
        self.algebra().arena().alloc_slice_copy(&subscripts)
    }
}

/// The unknowns that divide all of the strides.
fn common_factor<'a>(strides: &[Integer<'a>]) -> Option<Integer<'a>> {
    let divides_all = |factor: &Integer<'a>| strides.iter().all(|stride| stride.over(*factor).is_some());
    let mut factors = strides[0].leading_term().1.iter().map(|&atom| strides[0].term(1, &[atom]));
    factors.find(divides_all)
}

/// The sizes of all dimensions but the first, in an array that is walked with these positive strides.
pub fn sizes_from<'a>(strides: &[Integer<'a>]) -> &'a [Integer<'a>] {
    let Some(arena) = strides.first().map(|it| it.algebra().arena()) else { return &[] };
    let order = |it: &Integer<'a>| (it.leading_term().1.len(), it.leading_term().0, it.size());
    let mut strides = strides.iter().copied().ordered_by(order).collect_vec();
    // The least constant stride walks the last dimension, whatever it is.
    if strides[0].constant().is_some() {
        strides.remove(0);
    }
    let mut sizes = Vec::new();
    while let Some(&least) = strides.first().filter(|_| sizes.len() < MAX_DIMENSIONS - 1) {
        let divides_all = strides.iter().all(|stride| stride.over(least).is_some());
        let Some(size) = Some(least).filter(|_| divides_all).or_else(|| common_factor(&strides)) else {
            strides.remove(0);
            continue;
        };
        strides =
            strides.iter().filter_map(|it| it.over(size)).filter(|it| it.constant() != Some(1)).collect();
        sizes.insert(0, size);
    }
    arena.alloc_slice_copy(&sizes)
}
