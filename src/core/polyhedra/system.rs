//! Questions to a set of inequalities. Each product of unknowns is one variable.

use std::cell::OnceCell;

use itertools::Itertools;
use smallvec::SmallVec;

use super::elimination::{Interval, Rows};
use super::integer::{Integer, Monomial, Unknown, monomial_span};
use crate::algebra::{Atom, AtomKind, Knowledge};

/// Constraints that would bring in more variables than this are not used.
const MAX_VARIABLES: usize = 14;
/// Only this many minima and maxima are taken arm by arm.
const MAX_SPLITS: usize = 2;

/// One of each pair holds.
type Splits<'a> = SmallVec<[[Integer<'a>; 2]; MAX_SPLITS]>;

/// Each integer in it is at least 0.
pub struct System<'k, 'a> {
    known: &'k Knowledge<'a>,
    variables: Vec<Monomial<'a>>,
    inequalities: Vec<Integer<'a>>,
    splits: Splits<'a>,
    /// With the ranges of the variables. `None` if they plainly never hold.
    rows: OnceCell<Option<Rows>>,
}

impl<'k, 'a> System<'k, 'a> {
    /// The required inequalities, and those constraints that have a bearing on them.
    pub fn new(known: &'k Knowledge<'a>, required: &[Integer<'a>], constraints: &[Integer<'a>]) -> Self {
        let mut system = System {
            known,
            variables: Vec::with_capacity(MAX_VARIABLES),
            inequalities: Vec::with_capacity(required.len() + constraints.len()),
            splits: Splits::new(),
            rows: OnceCell::new(),
        };
        required.iter().for_each(|&inequality| system.add(inequality));
        let mut unused = constraints.to_vec();
        while let Some(next) = unused.iter().position(|&it| system.is_concerned_with(it)) {
            system.add(unused.remove(next));
        }
        system
    }

    fn is_concerned_with(&self, constraint: Integer<'a>) -> bool {
        let new = constraint.terms().filter(|term| !self.variables.contains(&term.1)).count();
        new < constraint.terms().count() && self.variables.len() + new <= MAX_VARIABLES
    }

    fn add(&mut self, inequality: Integer<'a>) {
        self.inequalities.push(inequality);
        for (_, monomial) in inequality.terms() {
            if !self.variables.contains(&monomial) {
                self.variables.push(monomial);
                if let &[atom] = monomial {
                    self.define(inequality.term(1, monomial), atom);
                }
            }
        }
    }

    /// Adds what a variable is known to be.
    fn define(&mut self, own: Integer<'a>, atom: Atom<'a>) {
        let bounds = match Unknown::from(atom) {
            _ if self.variables.len() > MAX_VARIABLES => return,
            Unknown::Min(x, y) => [x - own, y - own],
            Unknown::Max(x, y) => [own - x, own - y],
            Unknown::Floor(x, d) => [x - own.times(d), (own.times(d) - x).plus(d - 1)],
            Unknown::Quotient(x, d) => [(x - own.times(d)).plus(d - 1), (own.times(d) - x).plus(d - 1)],
            // Both readings of a number that is not negative agree.
            Unknown::Parameter(x, sign) => {
                let is_other = |it: &Monomial<'a>| matches!(it, &[it] if it.kind() == AtomKind::Extension(sign.other(), x));
                if !self.variables.iter().any(is_other) || !self.known.range(x).is_nonnegative() {
                    return;
                }
                let other = own.of(Unknown::Parameter(x, sign.other()));
                [own - other, other - own]
            }
            _ => return,
        };
        if matches!(atom.into(), Unknown::Min(..) | Unknown::Max(..)) && self.splits.len() < MAX_SPLITS {
            self.splits.push(bounds.map(|bound| -bound));
        }
        bounds.into_iter().for_each(|bound| self.add(bound));
    }

    /// Column 0 is for the subject of a question.
    fn state(&self, rows: &mut Rows, subject: i128, inequality: Integer<'a>) -> Option<()> {
        let term = |(coefficient, monomial): (i128, Monomial<'a>)| {
            self.variables
                .iter()
                .position(|it| *it == monomial)
                .map_or((0, None), |at| (1 + at, Some(coefficient)))
        };
        rows.add(
            inequality.constant_term(),
            [(0, Some(subject))].into_iter().chain(inequality.terms().map(term)),
        )
    }

    fn stated_in(&self, mut rows: Rows) -> Option<Rows> {
        self.inequalities.iter().try_for_each(|&it| self.state(&mut rows, 0, it))?;
        Some(rows)
    }

    fn all_rows(&self) -> Option<Rows> {
        let mut rows = Rows::new(self.variables.len() + 1);
        for (column, &monomial) in (1..).zip(&self.variables) {
            let Some((least, greatest)) = monomial_span(monomial, self.known) else { continue };
            rows.bound(column, false, least.saturating_neg()).and(rows.bound(column, true, greatest))?;
        }
        self.stated_in(rows)
    }

    /// What the integer can be. `None` if the inequalities have no solution.
    pub fn bounds_of(&self, subject: Integer<'a>) -> Option<Interval> {
        let mut rows = self.rows.get_or_init(|| self.all_rows()).clone()?;
        self.state(&mut rows, 1, -subject).and(self.state(&mut rows, -1, subject))?;
        self.choices(rows, &self.splits).filter_map(Rows::project).reduce(Interval::join)
    }

    /// The rows with each way to take one arm of each of these minima and maxima.
    fn choices(&self, rows: Rows, splits: &[[Integer<'a>; 2]]) -> impl Iterator<Item = Rows> {
        std::iter::repeat_n(rows, 1 << splits.len()).enumerate().filter_map(move |(choices, mut rows)| {
            splits
                .iter()
                .enumerate()
                .try_for_each(|(at, arms)| self.state(&mut rows, 0, arms[choices >> at & 1]))?;
            Some(rows)
        })
    }

    pub fn may_hold(&self) -> bool {
        self.all_rows().is_some_and(|rows| self.choices(rows, &self.splits).any(|it| it.project().is_some()))
    }

    /// The projection that leaves out some variables, as a union of sets of inequalities. Ranges are not used.
    pub fn without(&self, is_left_out: impl Fn(Monomial<'a>) -> bool) -> Vec<Vec<Integer<'a>>> {
        let Some(&like) = self.inequalities.first() else { return vec![Vec::new()] };
        let inequality = |(constant, terms): (i128, Vec<(usize, i128)>)| {
            let terms =
                terms.into_iter().map(|(column, scale)| (scale, like.term(1, self.variables[column - 1])));
            Integer::sum(like.algebra(), constant, terms)
        };
        let splits = self
            .splits
            .iter()
            .filter(|arms| arms[0].terms().any(|term| is_left_out(term.1)))
            .copied()
            .collect_vec();
        let columns = (1..u64::BITS).zip(&self.variables);
        let left_out = columns.fold(0, |mask, (column, it)| mask | u64::from(is_left_out(it)) << column);
        let rows = self.stated_in(Rows::new(self.variables.len() + 1));
        let cases = rows.into_iter().flat_map(|rows| self.choices(rows, &splits));
        cases
            .filter_map(|rows| {
                Some(rows.without(left_out)?.into_list().into_iter().map(inequality).collect())
            })
            .collect()
    }
}
