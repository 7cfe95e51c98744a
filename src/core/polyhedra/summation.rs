//! Exact sums of polynomials over the iterations of a loop.
//!
//! Terminates: each split removes one minimum or maximum of the counter.

use std::ops::Add;

use super::integer::{Integer, Unknown};
use crate::algebra::{Atom, Counter, bits};

/// A sum of a higher power, or of a larger polynomial, is not worked out.
const MAX_POWER: usize = 6;
const MAX_SIZE: u32 = 600;
/// Nor one with more minima and maxima of the counter.
const MAX_SPLITS: u8 = 3;

/// A whole number that is written as a quotient, such as `(n*n + n)/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Amount<'a> {
    pub numerator: Integer<'a>,
    pub denominator: i128,
}

impl<'a> From<Integer<'a>> for Amount<'a> {
    fn from(numerator: Integer<'a>) -> Self {
        Amount { numerator, denominator: 1 }
    }
}

impl Add for Amount<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let numerator = self.numerator.times(other.denominator) + other.numerator.times(self.denominator);
        Amount::new(numerator, self.denominator * other.denominator)
    }
}

impl<'a> Amount<'a> {
    /// In its lowest terms.
    pub fn new(numerator: Integer<'a>, denominator: i128) -> Self {
        let whole = bits::gcd(numerator.content(), numerator.constant_term().unsigned_abs());
        let common = bits::gcd(whole, denominator as u128) as i128;
        if common == 1 {
            return Amount { numerator, denominator };
        }
        let terms = numerator.terms().map(|(scale, monomial)| (scale / common, numerator.term(1, monomial)));
        let numerator = Integer::sum(numerator.algebra(), numerator.constant_term() / common, terms);
        Amount { numerator, denominator: denominator / common }
    }

    pub fn substituted(self, replacement: &impl Fn(Atom<'a>) -> Option<Integer<'a>>) -> Self {
        Amount::new(self.numerator.substituted(replacement), self.denominator)
    }

    /// The sum for the counter from 0 up to `end`, which is left out and is not negative.
    pub fn summed(self, counter: Counter, end: Integer<'a>) -> Option<Self> {
        let sum = between(self.numerator, counter, (end.number(0), end), MAX_SPLITS)?;
        Some(Amount::new(sum.numerator, sum.denominator * self.denominator))
    }
}

fn between<'a>(
    x: Integer<'a>,
    counter: Counter,
    (start, end): (Integer<'a>, Integer<'a>),
    splits: u8,
) -> Option<Amount<'a>> {
    let is_counter = |atom: Atom<'a>| matches!(atom.into(), Unknown::Counter(it) if it == counter);
    let Some(atom) = x.atoms().find(|&it| it.varies_in(counter) && !is_counter(it)) else {
        let mut sum = Amount::from(x.number(0));
        for (scale, monomial) in x.terms().chain([(x.constant_term(), &[][..])]) {
            let rest: Vec<_> = monomial.iter().copied().filter(|&it| !is_counter(it)).collect();
            let factor = if rest.is_empty() { x.number(scale) } else { x.term(scale, &rest) };
            for (bound, factor) in [(end, factor), (start, -factor)] {
                let powers = sum_of_powers(monomial.len() - rest.len(), bound)?;
                sum = sum + Amount { numerator: powers.numerator * factor, ..powers };
            }
            (sum.numerator.size() <= MAX_SIZE).then_some(())?;
        }
        return Some(sum);
    };

    // Two lines cross at most once, and the range is cut there.
    let (Unknown::Min(a, b) | Unknown::Max(a, b)) = atom.into() else { return None };
    let (falling, rising) = if (b - a).coefficient(counter).constant()? > 0 { (a, b) } else { (b, a) };
    let crossing = falling - rising + x.counter(counter);
    (!crossing.varies_in(counter)).then_some(())?;
    let cut = crossing.at_least(start).at_most(end);
    let arms = if matches!(atom.into(), Unknown::Max(..)) { [falling, rising] } else { [rising, falling] };
    let part = |arm: Integer<'a>, range| {
        between(x.substituted(&|it| (it == atom).then_some(arm)), counter, range, splits.checked_sub(1)?)
    };
    Some(part(arms[0], (start, cut))? + part(arms[1], (cut, end))?)
}

/// The sum of k^p for k below n is that of S(p, j) / (j + 1) * n * (n - 1) * … * (n - j) over j, with Stirling's numbers S.
fn sum_of_powers(power: usize, n: Integer<'_>) -> Option<Amount<'_>> {
    (power <= MAX_POWER && n.size().checked_pow(power as u32 + 1)? <= MAX_SIZE * MAX_SIZE).then_some(())?;
    let next_row = |row: Vec<i128>, _| {
        let at = |j: usize| row.get(j).copied().unwrap_or(0);
        (0..=row.len()).map(|j| j as i128 * at(j) + at(j.wrapping_sub(1))).collect()
    };
    let (mut sum, mut falling) = (Amount::from(n.number(0)), n.number(1));
    for (j, stirling) in (0..).zip((0..power).fold(vec![1], next_row)) {
        falling = falling * n.plus(-j);
        sum = sum + Amount::new(falling.times(stirling), j + 1);
    }
    Some(sum)
}

impl Integer<'_> {
    /// The greater of the two.
    pub fn at_least(self, other: Self) -> Self {
        let known = (self - other).constant().map(|gap| if gap > 0 { self } else { other });
        known.unwrap_or_else(|| self.of(Unknown::Max(self, other)))
    }

    /// The lesser of the two.
    pub fn at_most(self, other: Self) -> Self {
        let known = (self - other).constant().map(|gap| if gap < 0 { self } else { other });
        known.unwrap_or_else(|| self.of(Unknown::Min(self, other)))
    }
}
