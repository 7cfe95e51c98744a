//! Fourier and Motzkin's elimination, with each inequality tightened to the integers.
//!
//! An inequality that overflows, or that is one too many, is dropped. That only widens the answer.

use crate::algebra::bits;

const MAX_ROWS: usize = 96;

/// A system with more variables than this says nothing.
const MAX_COLUMNS: usize = 64;

/// Inclusive; `None` is no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Interval {
    pub least: Option<i128>,
    pub greatest: Option<i128>,
}

impl Interval {
    pub fn exactly(number: i128) -> Self {
        Interval { least: Some(number), greatest: Some(number) }
    }

    pub fn constant(self) -> Option<i128> {
        self.least.filter(|_| self.least == self.greatest)
    }

    pub fn may_be_negative(self) -> bool {
        self.least.is_none_or(|least| least < 0)
    }

    pub fn may_be_positive(self) -> bool {
        self.greatest.is_none_or(|greatest| greatest > 0)
    }

    pub fn contains(self, number: i128) -> bool {
        self.least.is_none_or(|it| it <= number) && self.greatest.is_none_or(|it| number <= it)
    }

    /// As a distance from an earlier iteration to a later one.
    pub fn direction(self) -> &'static str {
        match (self.may_be_positive(), self.contains(0), self.may_be_negative()) {
            (true, _, true) => "*",
            (true, true, _) => "<=",
            (true, false, _) => "<",
            (_, true, true) => ">=",
            (_, false, true) => ">",
            _ => "=",
        }
    }

    pub fn join(self, other: Self) -> Self {
        let greatest = self.greatest.zip(other.greatest).map(|(a, b)| a.max(b));
        Interval { least: self.least.min(other.least), greatest }
    }
}

/// The columns in which a row's coefficient is positive, is negative, and is neither 0 nor a unit.
#[derive(Clone, Copy, Default, PartialEq)]
struct Signs {
    positive: u64,
    negative: u64,
    scaled: u64,
}

/// Each row states that its last number, plus each other one times its variable, is at least 0.
#[derive(Clone)]
pub struct Rows {
    width: usize,
    cells: Vec<i128>,
    signs: Vec<Signs>,
}

fn columns(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

impl Rows {
    pub fn new(variables: usize) -> Self {
        let (width, room) = (variables + 1, MAX_ROWS.min(4 * variables + 12));
        Rows { width, cells: Vec::with_capacity(width * room), signs: Vec::with_capacity(room) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[i128]> {
        self.cells.chunks_exact(self.width)
    }

    /// Adds the row that `fill` writes over zeros, unless that fails or a parallel row says more. `None` if it can
    /// never hold.
    pub fn add(&mut self, fill: impl FnOnce(&mut [i128]) -> Option<()>) -> Option<()> {
        let start = self.cells.len();
        self.cells.resize(start + self.width, 0);
        let outcome = fill(&mut self.cells[start..])
            .filter(|()| self.width <= MAX_COLUMNS)
            .map(|()| self.settle(start));
        self.cells.truncate(self.signs.len() * self.width);
        outcome.unwrap_or(true).then_some(())
    }

    /// Tightens the row at the end, and gives it signs if it is to stay. Says whether it can hold.
    fn settle(&mut self, start: usize) -> bool {
        let (known, row) = self.cells.split_at_mut(start);
        let ([coefficients @ .., constant], mut signs) = (row, Signs::default()) else { return true };
        for (column, &it) in coefficients.iter().enumerate().filter(|it| *it.1 != 0) {
            *if it > 0 { &mut signs.positive } else { &mut signs.negative } |= 1 << column;
            signs.scaled |= u64::from(it.unsigned_abs() > 1) << column;
        }
        if signs.positive | signs.negative == 0 {
            return *constant >= 0;
        }
        if signs.scaled == signs.positive | signs.negative {
            let divisor = columns(signs.scaled)
                .fold(0, |all, at| bits::gcd(all, coefficients[at].unsigned_abs()))
                as i128;
            for at in columns(signs.scaled).filter(|_| divisor > 1) {
                coefficients[at] /= divisor;
                signs.scaled ^= u64::from(coefficients[at].unsigned_abs() == 1) << at;
            }
            *constant = if divisor > 1 { constant.div_euclid(divisor) } else { *constant };
        }
        let mut alike = self.signs.iter().zip(known.chunks_exact_mut(self.width)).filter(|it| *it.0 == signs);
        match alike.find(|(_, other)| columns(signs.scaled).all(|at| other[at] == coefficients[at])) {
            Some((_, parallel)) => parallel[self.width - 1] = parallel[self.width - 1].min(*constant),
            None => self.signs.extend((self.signs.len() < MAX_ROWS).then_some(signs)),
        }
        true
    }

    /// What the rows say of the other variables. `None` if they never hold.
    pub fn without(mut self, mut remaining: Vec<usize>) -> Option<Rows> {
        let (width, mut bounds) = (self.width, Vec::new());
        while !remaining.is_empty() && !self.signs.is_empty() {
            let variable = remaining.swap_remove(self.cheapest(&remaining));
            bounds.clear();
            let mut kept = 0;
            for at in 0..self.signs.len() {
                let row = at * width..(at + 1) * width;
                if self.cells[row.start + variable] != 0 {
                    bounds.extend_from_slice(&self.cells[row]);
                } else {
                    self.cells.copy_within(row, kept * width);
                    self.signs[kept] = self.signs[at];
                    kept += 1;
                }
            }
            self.signs.truncate(kept);
            self.cells.truncate(kept * width);
            for lower in bounds.chunks_exact(width).filter(|row| row[variable] > 0) {
                for upper in bounds.chunks_exact(width).filter(|row| row[variable] < 0) {
                    self.add(|sum| combine(sum, lower, upper, variable))?;
                }
            }
        }
        Some(self)
    }

    /// With unit coefficients an elimination loses nothing, so those go first, and then those that add the fewest rows.
    fn cheapest(&self, variables: &[usize]) -> usize {
        let (mut scaled, mut lower, mut upper) = (0, [0u8; MAX_COLUMNS], [0u8; MAX_COLUMNS]);
        for signs in &self.signs {
            scaled |= signs.scaled;
            columns(signs.positive).for_each(|at| lower[at] += 1);
            columns(signs.negative).for_each(|at| upper[at] += 1);
        }
        let cost = |at: usize| (scaled >> at & 1, u16::from(lower[at]) * u16::from(upper[at]));
        (0..variables.len()).min_by_key(|&at| cost(variables[at])).unwrap_or(0)
    }

    /// The bounds of variable 0 wherever all rows hold. `None` if they never do.
    pub fn project(self) -> Option<Interval> {
        let last = self.width - 1;
        let rows = self.without((1..last).collect())?;
        let constant = |coefficient: i128| rows.iter().find(|row| row[0] == coefficient).map(|row| row[last]);
        let interval = Interval { least: constant(1).and_then(i128::checked_neg), greatest: constant(-1) };
        interval
            .least
            .zip(interval.greatest)
            .is_none_or(|(least, greatest)| least <= greatest)
            .then_some(interval)
    }
}

/// The sum of a lower and an upper bound of the variable, scaled so that it cancels.
fn combine(sum: &mut [i128], lower: &[i128], upper: &[i128], variable: usize) -> Option<()> {
    let (a, b) = (upper[variable].checked_neg()?, lower[variable]);
    for (cell, (&x, &y)) in sum.iter_mut().zip(lower.iter().zip(upper)).filter(|it| it.1.0 | it.1.1 != 0) {
        *cell = bits::product(x, a)?.checked_add(bits::product(y, b)?)?;
    }
    Some(())
}
