//! Numbers for formulae of work, with guesses at the sizes that are not given.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::{WORD, Work, Workload};
use crate::algebra::{Atom, Expr};
use crate::model::Loop;
use crate::polyhedra::{Amount, Integer, Unknown};

const USUAL_SIZE: f64 = 1000.0;
/// For a loop without a count.
const USUAL_RUNS: f64 = 30.0;

pub struct Estimator<'w, 'r, 'a> {
    workload: &'w Workload<'r, 'a>,
    given: &'w dyn Fn(Expr<'a>) -> Option<f64>,
    /// The parameters that counts subtract from others, such as `first` in `last - first`. They are taken to be 0.
    starts: FxHashSet<Atom<'a>>,
    has_guessed: Cell<bool>,
}

impl<'w, 'r, 'a> Estimator<'w, 'r, 'a> {
    pub fn new(workload: &'w Workload<'r, 'a>, given: &'w dyn Fn(Expr<'a>) -> Option<f64>) -> Self {
        let mut starts = FxHashSet::default();
        for count in workload.levels.values().filter_map(|it| it.back_edges) {
            let mut pending = vec![(count, 1)];
            while let Some((number, sign)) = pending.pop() {
                for (scale, &atom) in
                    number.terms().filter_map(|it| Some((it.0.signum() * sign, it.1.first()?)))
                {
                    pending.extend(Unknown::from(atom).operands().map(|it| (it, scale)));
                    starts.extend((scale < 0).then_some(atom));
                }
            }
        }
        Estimator { workload, given, starts, has_guessed: false.into() }
    }

    /// Whether a number since the last time of asking rests on a guess.
    pub fn has_guessed(&self) -> bool {
        self.has_guessed.take()
    }

    pub fn runs(&self, l: Loop<'a>) -> f64 {
        self.integer(self.workload.runs(l)).max(0.0)
    }

    /// The counters of the loops around are taken halfway.
    pub fn amount(&self, amount: Amount<'a>) -> f64 {
        (self.integer(amount.numerator) / amount.denominator as f64).max(0.0)
    }

    /// A measure of the time that the work takes.
    pub fn operations(&self, work: Work<'a>) -> f64 {
        self.amount(work.iterations)
            + self.amount(work.flops)
            + self.amount(work.bytes) / WORD
            + self.amount(work.unseen)
    }

    fn integer(&self, number: Integer<'a>) -> f64 {
        let product =
            |(scale, atoms): (i128, &[Atom<'a>])| atoms.iter().fold(scale as f64, |x, &it| x * self.atom(it));
        number.constant_term() as f64 + number.terms().map(product).sum::<f64>()
    }

    fn atom(&self, atom: Atom<'a>) -> f64 {
        let function = self.workload.analysis.function;
        let halfway = |counter: crate::algebra::Counter| {
            (self.runs(function.natural_loop(counter.of)) - 1.0).max(0.0) / 2.0
        };
        match atom.into() {
            Unknown::Counter(counter) => halfway(counter),
            Unknown::Binomial(counter, order) => {
                (0..order).map(f64::from).map(|it| (halfway(counter) - it) / (it + 1.0)).product()
            }
            Unknown::Min(x, y) => self.integer(x).min(self.integer(y)),
            Unknown::Max(x, y) => self.integer(x).max(self.integer(y)),
            Unknown::Floor(x, divisor) => (self.integer(x) / divisor as f64).floor(),
            Unknown::Quotient(x, divisor) => (self.integer(x) / divisor as f64).trunc(),
            Unknown::Parameter(x, _) => (self.given)(x).unwrap_or_else(|| {
                self.has_guessed.set(true);
                match x.as_atom().and_then(|it| function.value_behind(it)) {
                    _ if self.starts.contains(&atom) => 0.0,
                    Some(value) if value.is_integer() => USUAL_SIZE.min(value.range().umax as f64),
                    Some(value) if !value.is_scalar() => {
                        let most = value.innermost_loop().and_then(Loop::most_back_edges);
                        most.map_or(USUAL_RUNS, |it| USUAL_RUNS.min(it as f64 + 1.0))
                    }
                    _ => USUAL_SIZE,
                }
            }),
        }
    }
}
