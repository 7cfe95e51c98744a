//! Whether an assumption about numbers can hold in every iteration, for some parameters with which the loops have
//! work to do.
//!
//! The iterations that break it are projected onto the parameters, which must then lie outside that shadow. A wrong
//! answer costs only precision. So this takes the likely view: nothing wraps, reloads agree, conditional counts hold,
//! and a branch on data goes either way.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::constraints::Tried;
use super::{Assumption, Block, Bound, Function, Loop, ScevPredicate};
use crate::algebra::{Atom, Counter, Expr, Sign, Time};
use crate::polyhedra::{Fit, Integer, Monomial, System, Unknown, Unwrapper};

/// Integers that are at least 0.
type Inequalities<'a> = &'a [Integer<'a>];

#[derive(Default)]
pub(super) struct Feasibility<'a> {
    counts: RefCell<FxHashMap<Loop<'a>, Bound<'a>>>,
    domains: RefCell<FxHashMap<Block<'a>, Domain<'a>>>,
    demands: RefCell<FxHashMap<(Block<'a>, Assumption<'a>), Option<Inequalities<'a>>>>,
    /// Blocks share their guards and their loops' counts.
    intended: RefCell<FxHashMap<(Expr<'a>, Sign), Integer<'a>>>,
    /// The accesses of a block ask much the same of its domain.
    tried: RefCell<FxHashMap<Inequalities<'a>, FxHashMap<Integer<'a>, Tried>>>,
}

#[derive(Clone, Copy)]
struct Domain<'a> {
    /// The iterations in which a block runs.
    all: Inequalities<'a>,
    /// Those of them that are not the first of any loop that can have a second. `None` if it never runs.
    later: Option<Inequalities<'a>>,
}

impl<'a> Function<'a> {
    /// The exact counts, and the conditional ones.
    pub fn set_likely_counts(&self, counts: impl Iterator<Item = (Loop<'a>, Bound<'a>)>) {
        self.feasibility.counts.replace(counts.collect());
        self.feasibility.intended.take();
        self.feasibility.domains.take();
        self.feasibility.demands.take();
    }

    /// Whether some parameters meet the demands of all, each in its block.
    pub fn can_hold_together(&'a self, assumptions: &[(Block<'a>, Assumption<'a>)]) -> bool {
        let demands: Option<Vec<_>> = assumptions.iter().map(|&(block, it)| block.demands(it)).collect();
        let work =
            assumptions.iter().filter_map(|it| it.0.domain().later).flatten().copied().unique().collect_vec();
        demands.is_some_and(|demands| {
            let demands = demands.into_iter().flatten().copied().unique().collect_vec();
            // Blocks that exclude each other have no work in common, and may well demand opposites.
            demands.len() < 2 || self.is_solvable(&demands, &work) || !self.is_solvable(&work, &[])
        })
    }

    fn is_solvable(&'a self, required: &[Integer<'a>], constraints: &[Integer<'a>]) -> bool {
        System::new(&self.known(), required, constraints).may_hold()
    }

    fn may_be_nonnegative(&'a self, number: Integer<'a>, constraints: &[Integer<'a>]) -> bool {
        let (constant, terms) = (number.constant_term(), number.without_constant());
        let mut tried = self.feasibility.tried.borrow_mut();
        if !tried.contains_key(constraints) {
            tried.insert(self.list(constraints), FxHashMap::default());
        }
        let answers = tried.get_mut(constraints).expect("it is there").entry(terms).or_default();
        answers.answer(constant, || self.is_solvable(&[number], constraints))
    }

    /// Whether the variable takes all values that the domain allows. Any other is a parameter.
    fn is_swept(&'a self, variable: Monomial<'a>) -> bool {
        let is_counted = |k: Counter| self.feasibility.counts.borrow().contains_key(&self.natural_loop(k.of));
        let &[atom] = variable else { return false };
        match Unknown::from(atom) {
            Unknown::Counter(k) => is_counted(k),
            compound => compound.operands().flat_map(Integer::terms).any(|term| self.is_swept(term.1)),
        }
    }
}

impl<'a> Assumption<'a> {
    /// `false` if the bounds and guards of the block refute it, whenever its loops have work to do.
    pub fn can_hold_in(self, block: Block<'a>) -> bool {
        block.demands(self).is_some()
    }
}

impl<'a> ScevPredicate<'a> {
    pub fn can_hold(self) -> bool {
        match self {
            ScevPredicate::Unchanged(..) | ScevPredicate::NoError(..) | ScevPredicate::Definition(..) => true,
            ScevPredicate::Multiple(l, expr, of) => l.known().range(expr).ones % of == 0,
            _ => Assumption::Scev(self).can_hold_in(self.about().header()),
        }
    }
}

impl<'a> Block<'a> {
    /// The number that the expression is meant to be.
    fn intended(self, expr: Expr<'a>, sign: Sign) -> Integer<'a> {
        let mut known = self.function.feasibility.intended.borrow_mut();
        *known
            .entry((expr, sign))
            .or_insert_with(|| self.function.unwatched(|| self.find_intended(expr, sign)))
    }

    fn find_intended(self, expr: Expr<'a>, sign: Sign) -> Integer<'a> {
        let (function, int_width) = (self.function, self.function.int_width());
        let always = Counter { of: crate::flow::Loop(0), header: Time::default() };
        let number = function.ranges.with_spare_effort(|| {
            Unwrapper::new(&function.known(), always, int_width).exact(function.without_reloads(expr), sign)
        });
        number.substituted(&|atom| match Unknown::from(atom) {
            Unknown::Parameter(x, _) if x.width() >= int_width => {
                Some(number.of(Unknown::Parameter(x, Sign::Signed)))
            }
            _ => None,
        })
    }

    /// The same for the parameters of an integer.
    pub fn intended_integer(self, number: Integer<'a>) -> Integer<'a> {
        number.substituted(&|atom: Atom<'a>| match Unknown::from(atom) {
            Unknown::Parameter(x, sign) => Some(self.intended(x, sign)),
            _ => None,
        })
    }

    fn domain(self) -> Domain<'a> {
        let (function, Feasibility { counts, domains, .. }) = (self.function, &self.function.feasibility);
        if let Some(&known) = domains.borrow().get(&self) {
            return known;
        }
        let zero = Integer::new(function.algebra, 0);
        let counted = self.loops().filter(|l| counts.borrow().contains_key(l));
        let counters = counted.map(|l| zero.counter(l.counter())).collect_vec();
        let mut all = counters.clone();
        all.extend(self.inequalities(&counts.borrow(), &mut |expr, sign| self.intended(expr, sign)));
        let mut later = all.clone();
        for &k in &counters {
            if function.may_be_nonnegative(k.plus(-1), &later) {
                // The second iteration's own bounds are linear, even where the step is a parameter.
                let is_scaled =
                    |it: &&Integer<'a>| k.counters().any(|k| it.coefficient(k).constant().is_none());
                let second =
                    |it: &Integer<'a>| it.substituted(&|atom| k.atoms().contains(&atom).then(|| k.number(1)));
                later.extend(all.iter().filter(is_scaled).map(second).chain([k.plus(-1)]));
            }
        }
        let runs = later.len() > all.len() || function.is_solvable(&all, &[]);
        let domain = Domain { all: function.list(&all), later: runs.then(|| function.list(&later)) };
        domains.borrow_mut().insert(self, domain);
        domain
    }

    /// What the parameters must at least meet for the assumption to hold. `None` if none can.
    fn demands(self, assumption: Assumption<'a>) -> Option<Inequalities<'a>> {
        let known = &self.function.feasibility.demands;
        if let Some(&demands) = known.borrow().get(&(self, assumption)) {
            return demands;
        }
        let demands =
            self.function.unwatched(|| self.find_demands(assumption)).map(|it| self.function.list(&it));
        known.borrow_mut().insert((self, assumption), demands);
        demands
    }

    fn find_demands(self, assumption: Assumption<'a>) -> Option<Vec<Integer<'a>>> {
        let (function, known, claims) = (self.function, self.function.known(), self.claims_of(assumption));
        let is_plain = |claim: &Integer<'a>| claim.span(&known).is_some_and(|span| span.0 >= 0);
        let claims = claims.into_iter().filter(|it| !is_plain(it)).collect_vec();
        let domain = Some(&claims).filter(|it| !it.is_empty()).map(|_| self.domain());
        let Some(Domain { all, later: Some(later) }) = domain else { return Some(Vec::new()) };
        let mut work = later.to_vec();
        for more in self.work_for(assumption) {
            work.extend(function.may_be_nonnegative(more, &work).then_some(more));
        }
        let opposite = |it: Integer<'a>| (-it).plus(-1);
        let mut demands = Vec::new();
        for claim in claims {
            for shadow in System::new(&known, &[opposite(claim)], all).without(|it| function.is_swept(it)) {
                let ways_out = shadow.into_iter().filter(|it| !work.contains(it)).map(opposite);
                match ways_out.filter(|&it| function.may_be_nonnegative(it, &work)).take(2).collect_vec()[..]
                {
                    [] => return None,
                    [only] => demands.push(only),
                    _ => {}
                }
            }
        }
        (demands.len() < 2 || function.is_solvable(&demands, &work)).then_some(demands)
    }

    /// What else is at least 0 where the assumption is of any use.
    fn work_for(self, assumption: Assumption<'a>) -> Vec<Integer<'a>> {
        match assumption {
            // The access touches something, and the factors of a product are positive: so none exceeds it.
            Assumption::InBounds { subscript, span, size } => {
                let factors = |of: Integer<'a>| {
                    let products = self.intended_integer(of).terms().filter(|term| term.1.len() > 1);
                    products.flat_map(move |(_, all)| {
                        all.iter().map(move |&it| (of.term(1, &[it]), of.term(1, all)))
                    })
                };
                let positive = factors(size).map(|it| it.0).chain([self.intended_integer(span)]);
                let excess = factors(subscript).map(|(factor, product)| product - factor);
                positive.map(|it| it.plus(-1)).chain(excess).filter(|it| it.constant().is_none()).collect()
            }
            // A header runs once more than the body.
            Assumption::Scev(it) => {
                vec![Integer::new(self.function.algebra, 0).counter(it.about().counter()).plus(-2)]
            }
            _ => Vec::new(),
        }
    }

    /// Integers that are at least 0 where the assumption holds.
    fn claims_of(self, assumption: Assumption<'a>) -> Vec<Integer<'a>> {
        match assumption {
            Assumption::Scev(ScevPredicate::Positive(_, expr)) => {
                vec![self.intended(expr, Sign::Signed).plus(-1)]
            }
            Assumption::Scev(ScevPredicate::NoWrap(l, expr, sign)) => {
                let Some(line) = expr.line(l.counter()) else { return Vec::new() };
                let (start, step) = (self.intended(line.start, sign), self.intended(line.step, Sign::Signed));
                let number = start + step * step.counter(l.counter());
                Assumption::Fits(Fit { number, sign, width: expr.width() })
                    .inequalities()
                    .map_or(Vec::new(), Vec::from)
            }
            _ => {
                assumption.inequalities().into_iter().flatten().map(|it| self.intended_integer(it)).collect()
            }
        }
    }
}
