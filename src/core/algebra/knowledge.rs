//! The range of an expression, given the ranges of its atoms and some comparisons known to hold.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bits::{self, Sign};
use super::comparison::Comparison;
use super::expr::{Atom, AtomKind, Counter, Expr, Term};
use super::inequalities::Linear;
use super::range::Range;
use super::watch::Watch;
use crate::facts::{BinaryOp, FunctionFacts, Predicate, Value};
use crate::flow::Loop;

/// Counting steps, not time, keeps results the same on every machine.
const BASIC_EFFORT: usize = 100_000;
const EFFORT_PER_VALUE: usize = 50;
const MAX_EFFORT: usize = 1_200_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Bounded {
    Value(Value),
    Counter(Loop),
}

/// What holds of each value wherever it is not poison, and of each loop's counter. Rules only ever narrow it.
pub struct AtomRanges {
    /// Each value's place in `ranges`. Until it is narrowed, it shares the full range of its width.
    places: Vec<Cell<u32>>,
    ranges: RefCell<Vec<Range>>,
    /// How many of those are shared.
    full_ranges: u32,
    most_back_edges: Vec<Cell<Option<u128>>>,
    /// Counts the changes, so that what was worked out from older ranges is not used.
    version: Cell<u64>,
    /// The steps that proofs may still take in this function.
    pub(super) effort: Cell<usize>,
    pub watch: Watch<Bounded>,
}

impl AtomRanges {
    pub fn new(facts: &FunctionFacts, loops: usize) -> Self {
        let (places, mut ranges) = (vec![Cell::new(0); facts.value.len()], vec![Range::full(1)]);
        for (value, width) in facts.integer.iter().copied().chain(facts.pointer.iter().map(|it| (it.0, it.1)))
        {
            let place = ranges.iter().position(|it| it.width == width).unwrap_or(ranges.len());
            ranges.extend((place == ranges.len()).then(|| Range::full(width)));
            places[value.index()].set(place as u32);
        }
        let full_ranges = ranges.len() as u32;
        ranges.reserve(facts.constant.len() + facts.integer.len() / 2);
        let atoms = AtomRanges {
            effort: Cell::new(MAX_EFFORT.min(BASIC_EFFORT + EFFORT_PER_VALUE * places.len())),
            places,
            ranges: RefCell::new(ranges),
            full_ranges,
            version: Cell::new(0),
            most_back_edges: vec![Cell::new(None); loops],
            watch: Watch::default(),
        };
        for &(value, bits) in &facts.constant {
            atoms.replace(value, Range::exactly(bits, atoms.of(value).width));
        }
        atoms
    }

    pub fn is_effort_spent(&self) -> bool {
        self.effort.get() == 0
    }

    #[inline]
    pub fn of(&self, value: Value) -> Range {
        let range = self.ranges.borrow()[self.places[value.index()].get() as usize];
        if self.watch.is_on() && self.watch.hides(Bounded::Value(value)) {
            Range::full(range.width)
        } else {
            range
        }
    }

    pub fn most_back_edges(&self, of: Loop) -> Option<u128> {
        self.most_back_edges[of.index()]
            .get()
            .filter(|_| !self.watch.is_on() || !self.watch.hides(Bounded::Counter(of)))
    }

    /// Says whether this was news.
    pub fn narrow(&self, value: Value, range: &Range) -> bool {
        if range.is_full() {
            return false;
        }
        let known = self.of(value);
        let narrowed = known.meet(range);
        if narrowed != known {
            self.replace(value, narrowed);
        }
        narrowed != known
    }

    fn replace(&self, value: Value, range: Range) {
        self.version.update(|it| it + 1);
        let (place, mut ranges) = (&self.places[value.index()], self.ranges.borrow_mut());
        if place.get() >= self.full_ranges {
            ranges[place.get() as usize] = range;
        } else {
            place.set(ranges.len() as u32);
            ranges.push(range);
        }
    }

    /// Runs proofs that do not count against the function's steps.
    pub fn with_spare_effort<R>(&self, work: impl FnOnce() -> R) -> R {
        let left = self.effort.replace(BASIC_EFFORT);
        let result = work();
        self.effort.set(left);
        result
    }

    pub fn limit(&self, of: Loop, most: u128) {
        self.version.update(|it| it + 1);
        self.most_back_edges[of.index()].update(|known| Some(known.map_or(most, |known| known.min(most))));
    }
}

/// What is known at one place.
pub struct Knowledge<'a> {
    pub(super) atoms: &'a AtomRanges,
    pub(super) comparisons: Vec<Comparison<Expr<'a>>>,
    /// The range of a sum of terms plus a constant.
    bounds: Vec<(Expr<'a>, Rc<(u128, Range)>)>,
    /// The ranges of sums and compound atoms, with the version of the atoms' ranges. `None` while it learns.
    sums: Option<RefCell<FxHashMap<Expr<'a>, (u64, Range)>>>,
    pub(super) inequalities: OnceCell<Vec<Linear<'a>>>,
}

impl<'a> Knowledge<'a> {
    pub fn new(atoms: &'a AtomRanges) -> Self {
        Knowledge {
            atoms,
            comparisons: Vec::new(),
            bounds: Vec::new(),
            sums: None,
            inequalities: OnceCell::new(),
        }
    }

    pub fn learn(&mut self, comparison: Comparison<Expr<'a>>) {
        let Comparison { left, predicate, right } = comparison.ascending();
        let (low, high) = (self.range(left), self.range(right));
        self.learn_range(left, low.satisfying(predicate, &high));
        self.learn_range(right, high.satisfying(predicate.swapped(), &low));
        if left.constant().is_none() && right.constant().is_none() {
            let width = left.width();
            let (least, most) = match predicate.sign() {
                Some(sign) => (predicate.is_strict(), high.greatest(sign).wrapping_sub(low.least(sign))),
                None if predicate == Predicate::Ne => (true, u128::MAX),
                None => (false, 0),
            };
            let distance = Range::between(u128::from(least), most, width);
            self.learn_range(right - left, distance);
            self.learn_range(left - right, Range::exactly(0, width).apply(BinaryOp::Sub, &distance));
        }
        self.comparisons.push(Comparison { left, predicate, right });
        self.inequalities.take();
    }

    /// For knowledge that has learnt all, and will be asked much.
    pub fn remembering(self) -> Self {
        Knowledge { sums: Some(RefCell::default()), ..self }
    }

    /// What would be known if the comparison held too.
    pub fn given(&self, comparison: Comparison<Expr<'a>>) -> Self {
        let mut more = self.ready_to_learn();
        more.learn(comparison);
        more
    }

    /// A copy, with room for one more comparison.
    pub fn ready_to_learn(&self) -> Self {
        let mut copy = Knowledge::new(self.atoms);
        copy.comparisons.reserve_exact(self.comparisons.len() + 1);
        copy.comparisons.extend_from_slice(&self.comparisons);
        copy.bounds.reserve_exact(self.bounds.len() + 8);
        copy.bounds.extend_from_slice(&self.bounds);
        copy
    }

    pub fn learn_range(&mut self, expr: Expr<'a>, range: Range) {
        let Some(sum) = expr.without_constant().filter(|_| !range.is_full()) else { return };
        self.bounds.push((sum, Rc::new((expr.constant_term(), range))));
        self.sums = None;
        let shift = Range::exactly(expr.constant_term(), expr.width());
        if let [Term { coefficient: 1, factors: [atom] }] = expr.terms() {
            let own = range.apply(BinaryOp::Sub, &shift);
            match atom.kind() {
                AtomKind::Extension(_, x) => {
                    let own = own.meet(&self.range(expr.lift(*atom)));
                    self.learn_range(x, own.resized(Sign::Unsigned, x.width()));
                }
                AtomKind::Truncation(x) => {
                    self.learn_range(x, Range::with_bits(own.zeros, own.ones, x.width()))
                }
                _ => {}
            }
        }
    }

    pub fn range(&self, expr: Expr<'a>) -> Range {
        let width = expr.width();
        let Some(sum) = expr.without_constant() else { return Range::exactly(expr.constant_term(), width) };
        let mut range = match expr.as_atom() {
            Some(atom) if atom.operands().next().is_none() => self.atom_range(atom),
            Some(atom) => self.remembered(sum, || self.atom_range(atom)),
            None => self.polynomial_range(expr, sum),
        };
        for (constant, bound) in self.bounds.iter().filter(|it| it.0 == sum).map(|it| &*it.1) {
            range = match expr.constant_term().wrapping_sub(*constant) {
                0 => range.meet(bound),
                offset => range.meet(&bound.apply(BinaryOp::Add, &Range::exactly(offset, width))),
            };
        }
        range
    }

    /// Whether the lowest `count` bits are 0.
    pub fn has_trailing_zeros(&self, expr: Expr<'a>, count: u32) -> bool {
        count == 0
            || self.range(expr).trailing_zeros() >= count
            || self.range(expr.truncated(count as u8)).umax == 0
    }

    pub fn most_back_edges(&self, counter: Counter) -> Option<u128> {
        self.atoms.most_back_edges(counter.of)
    }

    pub fn is_positive(&self, expr: Expr<'a>) -> bool {
        self.proves(expr, Predicate::Sgt, expr.number(0))
    }

    pub fn is_nonzero(&self, expr: Expr<'a>) -> bool {
        self.proves(expr, Predicate::Ne, expr.number(0))
    }

    /// Like `is_nonzero`, and also sees through extensions: `ext x - ext y` is 0 only if `x - y` is.
    pub fn differs_from_zero(&self, expr: Expr<'a>) -> bool {
        let narrow = expr.atoms().filter_map(|atom| match atom.kind() {
            AtomKind::Extension(_, x) => Some(x.width()),
            _ => None,
        });
        let cut = narrow.max().map(|width| expr.truncated(width));
        [Some(expr), cut].into_iter().flatten().any(|it| !self.range(it).contains(0))
    }

    fn polynomial_range(&self, expr: Expr<'a>, sum: Expr<'a>) -> Range {
        let mut range = self.sum_range(sum);
        if expr != sum {
            range = range.apply(BinaryOp::Add, &Range::exactly(expr.constant_term(), expr.width()));
        }
        self.remainder_range(expr).map_or(range, |remainder| range.meet(&remainder))
    }

    fn sum_range(&self, sum: Expr<'a>) -> Range {
        let product = |term: &Term<'a>| {
            let factors = term.factors.iter().map(|&atom| self.factor_range(sum, atom));
            let product = factors.reduce(|a, b| a.apply(BinaryOp::Mul, &b)).expect("a term has a factor");
            if term.coefficient == 1 {
                product
            } else {
                product.apply(BinaryOp::Mul, &Range::exactly(term.coefficient, sum.width()))
            }
        };
        match sum.terms() {
            [only @ Term { coefficient: 1, factors: [_] }] => product(only),
            terms => self.remembered(sum, || {
                terms.iter().map(product).reduce(|a, b| a.apply(BinaryOp::Add, &b)).expect("a sum has terms")
            }),
        }
    }

    fn remembered(&self, sum: Expr<'a>, range: impl FnOnce() -> Range) -> Range {
        let (Some(sums), version) = (&self.sums, self.atoms.version.get()) else { return range() };
        if let Some(&(_, known)) = sums.borrow().get(&sum).filter(|it| it.0 == version) {
            return known;
        }
        let range = range();
        sums.borrow_mut().insert(sum, (version, range));
        range
    }

    fn factor_range(&self, expr: Expr<'a>, atom: Atom<'a>) -> Range {
        if self.bounds.is_empty() { self.atom_range(atom) } else { self.range(expr.lift(atom)) }
    }

    /// Sees `x - d * (x / d)` in a sum, where adding up the terms' ranges would say nothing.
    fn remainder_range(&self, expr: Expr<'a>) -> Option<Range> {
        let width = expr.width();
        expr.terms().iter().find_map(|term| {
            let [quotient] = term.factors else { return None };
            let AtomKind::Operation(op @ (BinaryOp::Udiv | BinaryOp::Sdiv), x, d) = quotient.kind() else {
                return None;
            };
            let divisor = d.signed_constant().filter(|&divisor| divisor > 0)?;
            let coefficient = bits::signed(term.coefficient, width);
            let scale =
                (coefficient % divisor == 0).then(|| (coefficient / divisor).wrapping_neg() as u128)?;
            let rest = expr - (x - d * expr.lift(*quotient)).times(scale);
            // The rest is no part of the sum, so only its being smaller ends the recursion.
            let is_smaller = rest.size().saturating_add(x.size()) <= expr.size();
            (is_smaller && rest.terms().len() + 1 < expr.terms().len()).then(|| {
                let remainder = if op == BinaryOp::Udiv { BinaryOp::Urem } else { BinaryOp::Srem };
                let remainder = self.range(x).apply(remainder, &self.range(d));
                remainder
                    .apply(BinaryOp::Mul, &Range::exactly(scale, width))
                    .apply(BinaryOp::Add, &self.range(rest))
            })
        })
    }

    fn atom_range(&self, atom: Atom<'a>) -> Range {
        let width = atom.width();
        match atom.kind() {
            AtomKind::Value(value, _) => self.atoms.of(value),
            AtomKind::Nameless(_) | AtomKind::Steady(..) => Range::full(width),
            AtomKind::Binomial(counter, order) => {
                let choose = |most: u128| {
                    (0..u128::from(order))
                        .try_fold(1u128, |c, i| Some(c.checked_mul(most.saturating_sub(i))? / (i + 1)))
                };
                let most = self.atoms.most_back_edges(counter.of).and_then(choose);
                Range::between(0, most.unwrap_or(u128::MAX).min(bits::mask(width)), width)
            }
            AtomKind::Extension(sign, x) => self.range(x).resized(sign, width),
            AtomKind::Truncation(x) => self.range(x).resized(Sign::Unsigned, width),
            AtomKind::Operation(op, x, y) => self.range(x).apply(op, &self.range(y)),
        }
    }
}
