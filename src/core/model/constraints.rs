//! The inequalities between true integers that hold in a block: those of its loops' counts, and its guards.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::journal::Read;
use super::{Block, Edge, Function, Loop, Node, Provided, Value};
use crate::algebra::{AtomKind, Comparison, Counter, Expr, Sign, Time};
use crate::facts::{BinaryOp, Predicate, Width};
use crate::polyhedra::{Condition, Integer, System, Unknown, Unwrapper};

/// The most back edges that a loop takes.
#[derive(Clone)]
pub struct Bound<'a> {
    pub most: Expr<'a>,
    /// If the bound is the count: all the blocks that can leave the loop.
    pub exits: Option<Vec<Block<'a>>>,
}

/// The answers to a question about `terms + constant` that a greater constant can only make true.
#[derive(Default)]
pub(super) struct Tried {
    least_true: Option<i128>,
    greatest_false: Option<i128>,
}

impl Tried {
    pub fn answer(&mut self, constant: i128, ask: impl FnOnce() -> bool) -> bool {
        let is_true = self.least_true.is_some_and(|least| least <= constant);
        if is_true || self.greatest_false.is_some_and(|greatest| constant <= greatest) {
            return is_true;
        }
        let holds = ask();
        *if holds { &mut self.least_true } else { &mut self.greatest_false } = Some(constant);
        holds
    }
}

/// Unrolled code and nested scopes ask the same questions again and again, so the answers are kept.
#[derive(Default)]
pub(super) struct Constraints<'a> {
    bounds: RefCell<FxHashMap<Loop<'a>, Bound<'a>>>,
    of_blocks: RefCell<FxHashMap<Block<'a>, &'a [Integer<'a>]>>,
    tried: RefCell<FxHashMap<(Block<'a>, Integer<'a>), Tried>>,
    /// By the expression, its sign, its place and the start of its scope.
    pub unwrapped: RefCell<FxHashMap<UnwrappingKey<'a>, Provided<'a, Integer<'a>>>>,
}

type UnwrappingKey<'a> = (Expr<'a>, Option<Sign>, Node<'a>, Time);

impl<'a> Function<'a> {
    /// To be called once the counts are final, and before any constraint is asked for.
    pub fn set_bounds(&self, bounds: impl Iterator<Item = (Loop<'a>, Bound<'a>)>) {
        self.constraints.bounds.borrow_mut().extend(bounds);
    }

    /// The width of C's `int`, as far as the pointers tell.
    pub fn int_width(&self) -> Width {
        self.facts.pointer.first().map_or(32, |row| if row.1 >= 32 { 32 } else { row.1 / 2 })
    }
}

impl<'a> Value<'a> {
    /// The closed form in a block, from which the value's number can best be read.
    pub fn numeric_form(self, sign: Sign, block: Block<'a>) -> Expr<'a> {
        let wide = self.with_headroom(sign).and_then(|casted| casted.own_form());
        self.function.closed(wide.unwrap_or_else(|| self.form()), block.innermost_loop())
    }
}

impl<'a> Loop<'a> {
    /// The count or the bound that the constraints of its blocks state.
    pub fn stated_bound(self) -> Option<Expr<'a>> {
        self.function.constraints.bounds.borrow().get(&self).map(|it| it.most)
    }
}

impl<'a> Edge<'a> {
    /// Whether the constraints of its block contradict a comparison under which it is taken.
    pub fn is_never_taken(self) -> bool {
        let Some(never) = self.from.loops().next().map(|l| Counter { header: Time::END, ..l.counter() })
        else {
            return false;
        };
        let known = self.from.known();
        self.own_guards().any(|guard| {
            let sign = guard.predicate.sign().unwrap_or(Sign::Signed);
            let sides = guard.map(|side| side.numeric_form(sign, self.from));
            let read = |side| Unwrapper::new(&known, never, 0).exact(side, sign);
            let is_readable = !sides.left.is_too_large() && !sides.right.is_too_large();
            match is_readable
                .then(|| Condition::comparing(read(sides.left), guard.predicate, read(sides.right)))
            {
                Some(Condition::NonNegative(x)) => self.from.proves((-x).plus(-1)),
                other => other == Some(Condition::NEVER),
            }
        })
    }
}

impl<'a> Block<'a> {
    /// Integers that are at least 0 whenever the block runs.
    pub fn constraints(self) -> &'a [Integer<'a>] {
        let constraints = &self.function.constraints;
        self.function.note(Read::Domain(self));
        if let Some(&known) = constraints.of_blocks.borrow().get(&self) {
            return known;
        }
        // Nothing varies since the end of time, so no unwrapping assumes anything.
        let Some(never) = self.loops().next().map(|l| Counter { header: Time::END, ..l.counter() }) else {
            return &[];
        };
        let all = self.function.unwatched(|| {
            let known = self.known();
            let mut reader = Unwrapper::new(&known, never, 0);
            self.inequalities(&constraints.bounds.borrow(), &mut |expr, sign| reader.exact(expr, sign))
        });
        constraints.of_blocks.borrow_mut().entry(self).or_insert(self.function.list(&all))
    }

    /// Integers that name a counter and are not 0 whenever the block runs, by a test within a loop's body.
    pub fn unequal(self) -> impl Iterator<Item = Integer<'a>> {
        let forks = std::iter::successors(Some(self), |it| it.immediate_dominator())
            .take_while(|it| it.innermost_loop().is_some());
        let edges = forks.filter_map(|to| Some(to.predecessors().exactly_one().ok()?.to(to)));
        let inner = edges.filter(|it| {
            it.from.successors().all(|to| it.from.innermost_loop().is_some_and(|l| l.contains(to)))
        });
        inner.flat_map(Edge::own_guards).filter(|it| it.predicate == Predicate::Ne).filter_map(move |guard| {
            let sides = guard.map(|side| side.numeric_form(Sign::Signed, self));
            let counter = sides.left.latest_counter().or(sides.right.latest_counter())?;
            let (known, never) = (self.known(), Counter { header: Time::END, ..counter });
            let read =
                |side| self.function.unwatched(|| Unwrapper::new(&known, never, 0).exact(side, Sign::Signed));
            (!sides.left.is_too_large() && !sides.right.is_too_large())
                .then(|| read(sides.left) - read(sides.right))
        })
    }

    /// Answers a question about some inequalities, with the ranges that their unknowns have in the block.
    pub fn ask<R>(
        self,
        required: &[Integer<'a>],
        constraints: &[Integer<'a>],
        question: impl FnOnce(&System<'_, 'a>) -> R,
    ) -> R {
        self.function.unwatched(|| question(&System::new(&self.known(), required, constraints)))
    }

    /// Whether the constraints leave the integer no way to be negative.
    pub fn follows(self, number: Integer<'a>, constraints: &[Integer<'a>]) -> bool {
        !self.ask(&[(-number).plus(-1)], constraints, |system| system.may_hold())
    }

    /// Those that the bounds and the guards give, with expressions read as the caller likes.
    pub(super) fn inequalities(
        self,
        bounds: &FxHashMap<Loop<'a>, Bound<'a>>,
        read: &mut dyn FnMut(Expr<'a>, Sign) -> Integer<'a>,
    ) -> Vec<Integer<'a>> {
        let mut conditions = Vec::new();
        for l in self.loops() {
            let Some(Bound { most, exits }) = bounds.get(&l) else { continue };
            let is_passed =
                |exit: &Block<'a>| *exit != self && exit.dominates(self) && exit.innermost_loop() == Some(l);
            let goes_on = exits.as_ref().is_some_and(|exits| exits.iter().all(is_passed));
            let (mut arms, mut next) = (vec![*most], 0);
            // Each exit bounds the loop, even where the bound of another may wrap.
            while let Some(arm) = arms.get(next) {
                match arm.kind() {
                    Some(AtomKind::Operation(BinaryOp::Umin, x, y)) => _ = arms.splice(next..=next, [x, y]),
                    _ => next += 1,
                }
            }
            let arms = arms.into_iter().map(|arm| read(arm, Sign::Unsigned));
            conditions.extend(
                arms.map(|most| Condition::below(most.counter(l.counter()), most.plus((!goes_on).into()))),
            );
        }
        for guard in self.guards() {
            let sign = guard.predicate.sign().unwrap_or(Sign::Signed);
            let Comparison { left, right, .. } = guard.map(|side| side.numeric_form(sign, self));
            let tells = guard.predicate != Predicate::Ne
                || left.latest_counter().or(right.latest_counter()).is_some();
            if !tells || left.is_too_large() || right.is_too_large() {
                continue;
            }
            let both_move = left.latest_counter().is_some() && right.latest_counter().is_some();
            let gap = both_move.then(|| self.simple_difference(guard.left, guard.right, sign)).flatten();
            let (left, right, sign) = gap.map_or((left, right, sign), |it| (it, it.number(0), Sign::Signed));
            conditions.push(Condition::comparing(read(left, sign), guard.predicate, read(right, sign)));
        }
        let (mut all, mut gaps) = (Vec::new(), Vec::new());
        for condition in conditions {
            match condition {
                Condition::NonNegative(x) => all.push(x),
                Condition::Zero(x) => all.extend([x, -x]),
                Condition::NonZero(x) => gaps.extend([x, -x]),
                _ => {}
            }
        }
        // x >= 0 and x != 0 give x >= 1, as where a stencil skips its border.
        for x in gaps.into_iter().rev() {
            let is_counter = x.counters().next().is_some_and(|k| x == x.counter(k));
            let is_remainder =
                x.atoms().any(|it| matches!(it.into(), Unknown::Floor(..))) && self.follows(x, &[]);
            all.extend((is_counter || is_remainder || all.contains(&x)).then(|| x.plus(-1)));
        }
        all
    }

    /// `left - right`, with so many bits that it cannot wrap, if both move in one loop, or if that cancels what they
    /// share: the start of a tile, say.
    fn simple_difference(self, left: Value<'a>, right: Value<'a>, sign: Sign) -> Option<Expr<'a>> {
        let wide = |x: Value<'a>| {
            let casted = x.with_headroom(sign).filter(|it| it.width() > x.width() + 1)?;
            Some(self.function.closed(casted.form(), self.innermost_loop())).filter(|it| !it.is_too_large())
        };
        let (left, right) = (wide(left)?, wide(right)?);
        let meet = left.latest_counter().is_some() && left.latest_counter() == right.latest_counter();
        Some(left - right).filter(|it| meet || it.size() < left.size().max(right.size()))
    }

    /// Whether the integer is at least 0 whenever the block runs.
    pub fn proves(self, number: Integer<'a>) -> bool {
        let (constant, terms) = (number.constant_term(), number.without_constant());
        let mut tried = self.function.constraints.tried.borrow_mut();
        self.function.note(Read::Domain(self));
        tried.entry((self, terms)).or_default().answer(constant, || {
            let span = self.function.unwatched(|| number.span(&self.known()));
            span.is_some_and(|span| span.0 >= 0) || self.follows(number, self.constraints())
        })
    }
}
