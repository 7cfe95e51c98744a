//! Questions to a set of inequalities. Each product of unknowns is one variable.

use std::cell::OnceCell;

use itertools::Itertools;
use smallvec::SmallVec;

use super::elimination::{Interval, Row, eliminate, project};
use super::integer::{Integer, Monomial, Unknown, monomial_span};
use crate::algebra::Knowledge;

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
    rows: OnceCell<Vec<Row>>,
}

impl<'k, 'a> System<'k, 'a> {
    /// The required inequalities, and those constraints that have a bearing on them.
    pub fn new(known: &'k Knowledge<'a>, required: &[Integer<'a>], constraints: &[Integer<'a>]) -> Self {
        let mut system = System {
            known,
            variables: Vec::new(),
            inequalities: Vec::new(),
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
                self.define(inequality.term(1, monomial), monomial);
            }
        }
    }

    /// Adds what a variable is known to be.
    fn define(&mut self, own: Integer<'a>, monomial: Monomial<'a>) {
        let &[atom] = monomial else { return };
        let bounds = match Unknown::from(atom) {
            _ if self.variables.len() > MAX_VARIABLES => return,
            Unknown::Min(x, y) => [x - own, y - own],
            Unknown::Max(x, y) => [own - x, own - y],
            Unknown::Floor(x, d) => [x - own.times(d), (own.times(d) - x).plus(d - 1)],
            Unknown::Quotient(x, d) => [(x - own.times(d)).plus(d - 1), (own.times(d) - x).plus(d - 1)],
            // Both readings of a number that is not negative agree.
            Unknown::Parameter(x, sign) if self.known.range(x).is_nonnegative() => {
                let other = own.of(Unknown::Parameter(x, sign.other()));
                if !other.terms().all(|term| self.variables.contains(&term.1)) {
                    return;
                }
                [own - other, other - own]
            }
            _ => return,
        };
        if matches!(atom.into(), Unknown::Min(..) | Unknown::Max(..)) && self.splits.len() < MAX_SPLITS {
            self.splits.push(bounds.map(|bound| -bound));
        }
        bounds.into_iter().for_each(|bound| self.add(bound));
    }

    /// Column 0 is for the subject of a question, and the last for the constant.
    fn row(&self, subject: i128, inequality: Integer<'a>) -> Option<Row> {
        let mut row = Row::from_elem(0, self.variables.len() + 2);
        (row[0], row[self.variables.len() + 1]) = (subject, inequality.constant_term());
        for (coefficient, monomial) in inequality.terms() {
            row[1 + self.variables.iter().position(|it| *it == monomial)?] = coefficient;
        }
        Some(row)
    }

    fn all_rows(&self) -> Vec<Row> {
        let mut rows = self.inequalities.iter().filter_map(|&it| self.row(0, it)).collect_vec();
        let constant = self.variables.len() + 1;
        for (column, &monomial) in (1..).zip(&self.variables) {
            let Some((least, greatest)) = monomial_span(monomial, self.known) else { continue };
            for (sign, end) in [(1, least.saturating_neg()), (-1, greatest)] {
                let mut row = Row::from_elem(0, constant + 1);
                (row[column], row[constant]) = (sign, end);
                rows.extend((end != i128::MAX).then_some(row));
            }
        }
        rows
    }

    /// What the integer can be. `None` if the inequalities have no solution.
    pub fn bounds_of(&self, subject: Integer<'a>) -> Option<Interval> {
        self.cases([self.row(1, -subject), self.row(-1, subject)]).reduce(Interval::join)
    }

    /// The bounds of the subject that the rows state, for each choice of arms that has a solution.
    fn cases(&self, own: [Option<Row>; 2]) -> impl Iterator<Item = Interval> {
        let rows = self.rows.get_or_init(|| self.all_rows());
        self.choices(self.splits.clone()).filter_map(move |arms| {
            project(rows.iter().chain(own.iter().flatten()).cloned().chain(arms), self.variables.len() + 1)
        })
    }

    /// Each way to take one arm of each of these minima and maxima.
    fn choices(&self, splits: Splits<'a>) -> impl Iterator<Item = impl Iterator<Item = Row>> {
        (0..1usize << splits.len()).map(move |choices| {
            let arms = splits.clone().into_iter().enumerate();
            arms.filter_map(move |(at, arms)| self.row(0, arms[choices >> at & 1]))
        })
    }

    pub fn may_hold(&self) -> bool {
        self.cases([None, None]).next().is_some()
    }

    /// The projection that leaves out some variables, as a union of sets of inequalities. Ranges are not used.
    pub fn without(&self, is_left_out: impl Fn(Monomial<'a>) -> bool) -> Vec<Vec<Integer<'a>>> {
        let Some(&like) = self.inequalities.first() else { return vec![Vec::new()] };
        let inequality = |row: &Row| {
            let terms = self.variables.iter().zip(&row[1..]).map(|(it, &scale)| (scale, like.term(1, it)));
            Integer::sum(like.algebra(), row[self.variables.len() + 1], terms)
        };
        let splits = self.splits.iter().filter(|arms| arms[0].terms().any(|term| is_left_out(term.1)));
        let projected = self.choices(splits.copied().collect()).filter_map(|arms| {
            let rows = self.inequalities.iter().filter_map(|&it| self.row(0, it)).chain(arms);
            eliminate(rows, self.variables.iter().positions(|it| is_left_out(it)).map(|at| at + 1).collect())
        });
        projected.map(|rows| rows.iter().map(inequality).collect()).collect()
    }
}
