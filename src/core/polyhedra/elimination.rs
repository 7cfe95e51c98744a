//! Fourier and Motzkin's elimination, with each inequality tightened to the integers.
//!
//! An inequality that overflows, or that is one too many, is dropped. That only widens the answer.

use smallvec::SmallVec;

use crate::algebra::bits;

const MAX_ROWS: usize = 96;

/// The statement that the last number, plus each other one times its variable, is at least 0.
pub type Row = SmallVec<[i128; 8]>;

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

/// Adds a row, unless a parallel one says more. `None` if it can never hold.
fn add(rows: &mut Vec<Row>, mut row: Row) -> Option<()> {
    let (constant, coefficients) = row.split_last_mut()?;
    let divisor = match coefficients.iter().any(|it| it.unsigned_abs() == 1) {
        true => 1,
        false => coefficients.iter().fold(0, |divisor, it| bits::gcd(divisor, it.unsigned_abs())) as i128,
    };
    if divisor == 0 {
        return (*constant >= 0).then_some(());
    }
    if divisor > 1 {
        coefficients.iter_mut().for_each(|it| *it /= divisor);
        *constant = constant.div_euclid(divisor);
    }
    let last = coefficients.len();
    match rows.iter().position(|known| coefficients.iter().zip(known).all(|(a, b)| a == b)) {
        Some(parallel) => rows[parallel][last] = rows[parallel][last].min(*constant),
        None if rows.len() < MAX_ROWS => rows.push(row),
        None => {}
    }
    Some(())
}

/// The sum of a lower and an upper bound of the variable, scaled so that it cancels.
fn combined(lower: &Row, upper: &Row, variable: usize) -> Option<Row> {
    let (a, b) = (upper[variable].checked_neg()?, lower[variable]);
    let mut sum = lower.clone();
    for (x, &y) in sum.iter_mut().zip(upper) {
        *x = bits::product(*x, a)?.checked_add(bits::product(y, b)?)?;
    }
    Some(sum)
}

/// What the rows say of the other variables. `None` if they never hold.
pub fn eliminate(
    given: impl IntoIterator<Item = Row>,
    mut remaining: SmallVec<[usize; 16]>,
) -> Option<Vec<Row>> {
    let mut rows = Vec::with_capacity(4 * remaining.len() + 12);
    given.into_iter().try_for_each(|row| add(&mut rows, row))?;
    while !remaining.is_empty() {
        // With unit coefficients an elimination loses nothing, so those go first.
        let cost = |variable: usize| {
            let (mut is_scaled, mut lower, mut upper) = (false, 0, 0);
            for coefficient in rows.iter().map(|row| row[variable]).filter(|&it| it != 0) {
                is_scaled |= coefficient.unsigned_abs() > 1;
                *if coefficient > 0 { &mut lower } else { &mut upper } += 1usize;
            }
            (is_scaled, lower * upper)
        };
        let cheapest = (0..remaining.len()).min_by_key(|&at| cost(remaining[at]))?;
        let variable = remaining.swap_remove(cheapest);
        let bounds: Vec<Row> = rows.extract_if(.., |row| row[variable] != 0).collect();
        for lower in bounds.iter().filter(|row| row[variable] > 0) {
            let uppers = bounds.iter().filter(|row| row[variable] < 0);
            uppers
                .filter_map(|upper| combined(lower, upper, variable))
                .try_for_each(|row| add(&mut rows, row))?;
        }
    }
    Some(rows)
}

/// The bounds of variable 0 wherever all rows hold. `None` if they never do.
pub fn project(given: impl IntoIterator<Item = Row>, variables: usize) -> Option<Interval> {
    let rows = eliminate(given, (1..variables).collect())?;
    let constant =
        |coefficient: i128| rows.iter().find(|row| row[0] == coefficient).map(|row| row[variables]);
    let interval = Interval { least: constant(1).and_then(i128::checked_neg), greatest: constant(-1) };
    interval
        .least
        .zip(interval.greatest)
        .is_none_or(|(least, greatest)| least <= greatest)
        .then_some(interval)
}
