//! Fourier and Motzkin's elimination, with each inequality tightened to the integers.
//!
//! An inequality that overflows, or that is one too many, is dropped. That only widens the answer.

use smallvec::SmallVec;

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

/// The constant, plus each coefficient times its variable, is at least 0. It has two variables or more.
#[derive(Clone, Copy)]
struct Row {
    constant: i128,
    signs: Signs,
    /// Where its coefficients are among the cells.
    start: usize,
}

/// The constant of a bound that says nothing.
const UNBOUNDED: i128 = i128::MAX;

/// Inequalities over numbered variables. Most are bounds on one, which are kept apart as they cost far less.
#[derive(Clone)]
pub struct Rows {
    /// For each variable x, the least `c` and `d` that are known with `x + c >= 0` and `d - x >= 0`.
    bounds: Vec<[i128; 2]>,
    rows: Vec<Row>,
    cells: Vec<i64>,
}

fn columns(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

impl Signs {
    fn all(self) -> u64 {
        self.positive | self.negative
    }
}

impl Rows {
    pub fn new(variables: usize) -> Self {
        let (width, room) = (if variables > MAX_COLUMNS { 0 } else { variables }, 16);
        Rows {
            bounds: vec![[UNBOUNDED; 2]; width],
            rows: Vec::with_capacity(room),
            cells: Vec::with_capacity(2 * room * width),
        }
    }

    /// Each inequality as its constant, and its variables with their coefficients.
    pub fn into_list(self) -> Vec<(i128, Vec<(usize, i128)>)> {
        let terms = |row: &Row| columns(row.signs.all()).map(|at| (at, self.coefficient(row, at))).collect();
        let mut all = Vec::from_iter(self.rows.iter().map(|row| (row.constant, terms(row))));
        for (at, &[lower, upper]) in self.bounds.iter().enumerate() {
            all.extend((lower != UNBOUNDED).then(|| (lower, vec![(at, 1)])));
            all.extend((upper != UNBOUNDED).then(|| (upper, vec![(at, -1)])));
        }
        all
    }

    fn coefficient(&self, row: &Row, column: usize) -> i128 {
        self.cells[row.start + column].into()
    }

    /// States that `x + constant`, or else `constant - x`, is at least 0. `None` if that can never hold.
    pub fn bound(&mut self, variable: usize, is_upper: bool, constant: i128) -> Option<()> {
        let Some(bounds) = self.bounds.get_mut(variable) else { return Some(()) };
        bounds[usize::from(is_upper)] = constant.min(bounds[usize::from(is_upper)]);
        (bounds.contains(&UNBOUNDED) || bounds[0].saturating_add(bounds[1]) >= 0).then_some(())
    }

    /// Adds a row, unless it overflows. `None` if it can never hold.
    pub fn add(&mut self, constant: i128, terms: impl Iterator<Item = (usize, Option<i128>)>) -> Option<()> {
        let (start, width, mut signs) = (self.cells.len(), self.bounds.len(), Signs::default());
        self.cells.resize(start + width, 0);
        for (column, coefficient) in terms {
            let small = coefficient.filter(|it| column < width && it.unsigned_abs() < 1 << 63);
            let Some(coefficient) = small else { return Some(()) };
            self.cells[start + column] = coefficient as i64;
            signs.positive |= u64::from(coefficient > 0) << column;
            signs.negative |= u64::from(coefficient < 0) << column;
            signs.scaled |= u64::from(coefficient.unsigned_abs() > 1) << column;
        }
        let outcome = self.settle(Row { constant, signs, start });
        if self.rows.last().is_none_or(|it| it.start != start) {
            self.cells.truncate(start);
        }
        outcome
    }

    /// Tightens the row, and keeps it unless the bounds or a parallel row say as much.
    fn settle(&mut self, mut row: Row) -> Option<()> {
        let (all, cells) = (row.signs.all(), &mut self.cells[row.start..]);
        if all == 0 {
            return (row.constant >= 0).then_some(());
        }
        if row.signs.scaled == all {
            let divisor = columns(all).fold(0, |it, at| bits::gcd(it, cells[at].unsigned_abs().into()));
            for at in columns(all).filter(|_| divisor > 1) {
                cells[at] /= divisor as i64;
                row.signs.scaled ^= u64::from(cells[at].unsigned_abs() == 1) << at;
            }
            row.constant = bits::floor(row.constant, divisor as i128);
        }
        if all.is_power_of_two() {
            return self.bound(all.trailing_zeros() as usize, row.signs.positive == 0, row.constant);
        }
        let least = columns(all).try_fold(row.constant, |sum, at| {
            let end = Some(self.bounds[at][usize::from(cells[at] < 0)]).filter(|&it| it != UNBOUNDED)?;
            sum.checked_sub(bits::product(cells[at].abs().into(), end)?)
        });
        if least.is_some_and(|it| it >= 0) {
            return Some(());
        }
        let is_parallel = |other: &Row| {
            other.signs == row.signs
                && columns(row.signs.scaled)
                    .all(|at| self.cells[other.start + at] == self.cells[row.start + at])
        };
        match self.rows.iter().position(is_parallel) {
            Some(at) => self.rows[at].constant = self.rows[at].constant.min(row.constant),
            None => self.rows.extend((self.rows.len() < MAX_ROWS).then_some(row)),
        }
        Some(())
    }

    /// What the rows say of the variables whose bits are not in the mask. `None` if they never hold.
    pub fn without(mut self, mask: u64) -> Option<Rows> {
        let mut own = SmallVec::<[Row; 16]>::new();
        while let Some(variable) = self.cheapest(mask) {
            own.clear();
            self.rows.retain(|row| {
                let has_it = row.signs.all() >> variable & 1 != 0;
                if has_it {
                    own.push(*row);
                }
                !has_it
            });
            let bounds = std::mem::replace(&mut self.bounds[variable], [UNBOUNDED; 2]);
            for row in &own {
                let is_lower = row.signs.positive >> variable & 1 != 0;
                self.add_at_bound(row, variable, bounds[usize::from(is_lower)])?;
                for upper in own.iter().filter(|it| is_lower && it.signs.negative >> variable & 1 != 0) {
                    self.add_sum(row, upper, variable)?;
                }
            }
        }
        let width = self.bounds.len();
        columns(mask).take_while(|&at| at < width).for_each(|at| self.bounds[at] = [UNBOUNDED; 2]);
        Some(self)
    }

    /// The row, with the variable at the bound that favours it.
    fn add_at_bound(&mut self, row: &Row, variable: usize, bound: i128) -> Option<()> {
        let gain = bits::product(self.coefficient(row, variable).abs(), bound).filter(|_| bound != UNBOUNDED);
        let Some(constant) = gain.and_then(|it| it.checked_add(row.constant)) else { return Some(()) };
        let others = columns(row.signs.all() ^ 1 << variable);
        let terms = Terms::from_iter(others.map(|at| (at, Some(self.coefficient(row, at)))));
        self.add(constant, terms.iter().copied())
    }

    /// The sum of a lower and an upper bound of the variable, scaled so that it cancels.
    fn add_sum(&mut self, lower: &Row, upper: &Row, variable: usize) -> Option<()> {
        let (a, b) = (-self.coefficient(upper, variable), self.coefficient(lower, variable));
        let sum = |x: i128, y: i128| bits::product(x, a)?.checked_add(bits::product(y, b)?);
        let Some(constant) = sum(lower.constant, upper.constant) else { return Some(()) };
        let others = columns((lower.signs.all() | upper.signs.all()) ^ 1 << variable);
        let terms = Terms::from_iter(
            others.map(|at| (at, sum(self.coefficient(lower, at), self.coefficient(upper, at)))),
        );
        self.add(constant, terms.iter().copied())
    }

    /// With unit coefficients an elimination loses nothing, so those go first, and then those that add the fewest rows.
    fn cheapest(&self, mask: u64) -> Option<usize> {
        let (mut used, mut scaled, mut counts) = (0, 0, [[0u8; 2]; MAX_COLUMNS]);
        for Row { signs, .. } in &self.rows {
            (used, scaled) = (used | signs.all(), scaled | signs.scaled);
            columns(signs.positive & mask).for_each(|at| counts[at][0] += 1);
            columns(signs.negative & mask).for_each(|at| counts[at][1] += 1);
        }
        let count = |at: usize, side: usize| {
            u16::from(counts[at][side]) + u16::from(self.bounds[at][side] != UNBOUNDED)
        };
        columns(used & mask).min_by_key(|&at| (scaled >> at & 1, count(at, 0) * count(at, 1)))
    }

    /// The bounds of variable 0 wherever all rows hold. `None` if they never do.
    pub fn project(self) -> Option<Interval> {
        let bounds = self.without(!1)?.bounds.first().copied().unwrap_or([UNBOUNDED; 2]);
        let [lower, upper] = bounds.map(|it| Some(it).filter(|&it| it != UNBOUNDED));
        Some(Interval { least: lower.and_then(i128::checked_neg), greatest: upper })
    }
}

type Terms = SmallVec<[(usize, Option<i128>); 8]>;
