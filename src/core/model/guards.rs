//! Looks up the comparisons that hold at a place, among those that the guard rules found.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::function::{Function, rows_with};
use super::handles::{Block, Edge, Loop, Value};
use super::journal::Journal;
use crate::algebra::{Atom, AtomKind, Comparison, Expr, Knowledge, Memo, Range, Sign};
use crate::facts::{BinaryOp, Predicate};
use crate::sorting::{Groups, sort_by_key, sorted_by_ids};

/// Only this many guards are used at a place, and for a value: the nearest.
const NEAREST_AT_A_PLACE: usize = 24;
const NEAREST_OF_A_VALUE: usize = 16;

/// Once the guards used in a function add up to this size, a place gets only its nearest.
const BASIC_ALLOWANCE: usize = 500_000;
const ALLOWANCE_PER_VALUE: usize = 20;
const MAX_ALLOWANCE: usize = 800_000;

/// A long chain of conditions, each tested and also a part of the next, would give quadratically many guards.
pub const MAX_CONDITION_DEPTH: u8 = 12;

pub type Guard<'a> = Comparison<Value<'a>>;

/// With the edge from which on it holds. One from a block to itself stands for that block.
pub type PlacedGuard<'a> = (Edge<'a>, Guard<'a>);

pub struct Guards<'a> {
    of_blocks: Groups<Guard<'a>>,
    /// By the blocks that they leave, and in order.
    of_edges: Groups<PlacedGuard<'a>>,
    /// Each guard under both its sides, in the order of its blocks' times.
    of_values: Groups<(Block<'a>, Guard<'a>)>,
    /// For each block, the nearest dominator that has guards, itself included.
    nearest: Vec<Option<Block<'a>>>,
    /// That of the analysis, and that of a rule that an explanation watches.
    knowledge: [RefCell<Learned<'a>>; 2],
    allowance: Cell<usize>,
}

#[derive(Default)]
struct Learned<'a> {
    places: FxHashMap<Place<'a>, Rc<Knowledge<'a>>>,
    /// Places share their furthest guards. By the address of what was known before a guard, and its closed form.
    steps: FxHashMap<(usize, Guard<'a>, Comparison<Expr<'a>>), Rc<Knowledge<'a>>>,
    unguarded: Option<Rc<Knowledge<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    Entry(Loop<'a>),
    Block(Block<'a>),
}

impl<'a> Place<'a> {
    fn innermost_loop(self) -> Option<Loop<'a>> {
        match self {
            Place::Block(block) => block.innermost_loop(),
            Place::Entry(l) => l.parent(),
        }
    }

    /// Nearest first.
    fn guards(self) -> Vec<Guard<'a>> {
        match self {
            Place::Block(block) => block.guards().collect(),
            Place::Entry(l) => match l.header().predecessors().filter(|&it| !l.contains(it)).exactly_one() {
                Ok(only) => only.to(l.header()).guards().collect(),
                Err(_) => l.header().immediate_dominator().unwrap_or(l.header()).guards().collect(),
            },
        }
    }
}

impl<'a> Function<'a> {
    pub fn set_guards(&'a self, of_blocks: &[(Block<'a>, Guard<'a>)], of_edges: &[PlacedGuard<'a>]) {
        let (blocks, values) = (self.facts.block.len(), self.facts.value.len());
        let mut nearest = vec![None; blocks];
        of_blocks.iter().for_each(|&(block, _)| nearest[block.id.index()] = Some(block));
        let of_blocks = Groups::new(blocks, &of_blocks.iter().map(|it| (it.0.id.0, it.1)).collect_vec());
        let of_edges =
            sorted_by_ids(of_edges.iter().map(|it| (it.0.from.id.0, *it)), |it| [0, 0, it.1.0.to.id.0]);
        let mut of_values = Vec::new();
        for &block in self.flow.graph.order() {
            let above = self.flow.dominators.immediate(block).and_then(|above| nearest[above.index()]);
            nearest[block.index()] = nearest[block.index()].or(above);
            let sides = of_blocks.of(block.0).iter().flat_map(|guard| guard.both_ways());
            let variable = sides.filter(|guard| guard.left.constant().is_none());
            of_values.extend(variable.map(|guard| (guard.left.id.0, (self.block(block), guard))));
        }
        let knowledge = Default::default();
        let allowance = Cell::new(MAX_ALLOWANCE.min(BASIC_ALLOWANCE + ALLOWANCE_PER_VALUE * values));
        let (of_edges, of_values) = (Groups::new(blocks, &of_edges), Groups::new(values, &of_values));
        self.guards.get_or_init(|| Guards { of_blocks, of_edges, of_values, nearest, knowledge, allowance });
    }

    fn guards(&self) -> &Guards<'a> {
        self.guards.get().expect("the guard rules run first")
    }

    /// To be called when forms or ranges have changed.
    pub fn forget_knowledge(&self) {
        let mut learned = self.guards().knowledge[0].borrow_mut();
        learned.places.clear();
        learned.steps.clear();
        learned.unguarded = None;
    }

    pub fn has_left_out_guards(&self) -> bool {
        self.guards().allowance.get() == 0
    }

    fn knowledge(&'a self, place: Place<'a>) -> Rc<Knowledge<'a>> {
        let learned = &mut *self.guards().knowledge[usize::from(self.ranges.watch.is_on())].borrow_mut();
        if let Some(known) = learned.places.get(&place) {
            return known.clone();
        }
        let mut guards = place.guards();
        // Once the furthest guards are left out, few places start alike.
        let is_shared = guards.len() < NEAREST_AT_A_PLACE;
        guards.truncate(if self.has_left_out_guards() { 1 } else { usize::MAX });
        let mut known = learned.unguarded.get_or_insert_with(|| Rc::new(self.known().remembering())).clone();
        for &guard in guards.iter().rev() {
            let closed =
                guard.map(|side| self.unwatched(|| self.closed(side.form(), place.innermost_loop())));
            if !closed.left.is_too_large() && !closed.right.is_too_large() {
                let (key, learn) =
                    ((Rc::as_ptr(&known).addr(), guard, closed), || self.learn(&known, guard, closed));
                known =
                    if is_shared { learned.steps.entry(key).or_insert_with(learn).clone() } else { learn() };
            }
        }
        learned.places.insert(place, known.clone());
        known
    }

    fn learn(
        &self,
        known: &Knowledge<'a>,
        guard: Guard<'a>,
        closed: Comparison<Expr<'a>>,
    ) -> Rc<Knowledge<'a>> {
        let (size, mut more) = (closed.left.size() + closed.right.size(), known.ready_to_learn());
        self.guards().allowance.update(|left| left.saturating_sub(size as usize));
        more.learn_range(closed.left, guard.left.range());
        more.learn_range(closed.right, guard.right.range());
        more.learn(closed);
        Rc::new(more.remembering())
    }

    /// Does some work under the journal's eyes. It leaves no trace in the analysis.
    pub(super) fn watching<R>(&self, work: impl FnOnce() -> R) -> R {
        let allowance = self.guards.get().map(|it| (it, it.allowance.get()));
        self.ranges.watch.switch(true);
        let result = self.ranges.with_spare_effort(work);
        self.ranges.watch.switch(false);
        if let Some((guards, allowance)) = allowance {
            guards.allowance.set(allowance);
            guards.knowledge[1].take();
        }
        result
    }

    /// Work whose result is kept must see all that is known.
    #[inline]
    pub(super) fn unwatched<R>(&self, work: impl FnOnce() -> R) -> R {
        let was_on = self.ranges.watch.switch(false);
        let result = work();
        self.ranges.watch.switch(was_on);
        result
    }

    /// The guard, unless an explanation asks what follows without it.
    #[inline]
    fn seen(&self, (edge, guard): PlacedGuard<'a>) -> Option<Guard<'a>> {
        let hides = |journal: &Journal<'a>| journal.guards.hides((edge, guard.min(guard.swapped())));
        Some(guard).filter(|_| !self.ranges.watch.is_on() || !self.journal.as_ref().is_some_and(hides))
    }

    /// What holds everywhere.
    pub fn known(&'a self) -> Knowledge<'a> {
        Knowledge::new(&self.ranges)
    }
}

impl<'a> Block<'a> {
    /// The guards that hold in the block, nearest first.
    pub fn guards(self) -> impl Iterator<Item = Guard<'a>> {
        self.placed_guards().filter_map(move |it| self.function.seen(it))
    }

    pub(super) fn placed_guards(self) -> impl Iterator<Item = PlacedGuard<'a>> {
        let guards = self.function.guards();
        let nearest = |block: Block<'a>| guards.nearest[block.id.index()];
        std::iter::successors(nearest(self), move |block| nearest(block.immediate_dominator()?))
            .flat_map(|block| {
                guards.of_blocks.of(block.id.0).iter().map(move |&guard| (block.to(block), guard))
            })
            .take(NEAREST_AT_A_PLACE)
    }

    /// What holds of closed forms in the block.
    pub fn known(self) -> Rc<Knowledge<'a>> {
        self.function.knowledge(Place::Block(self))
    }
}

impl<'a> Edge<'a> {
    /// The guards that hold as the edge is taken, nearest first.
    pub fn guards(self) -> impl Iterator<Item = Guard<'a>> {
        self.own_guards().chain(self.from.guards())
    }

    /// The expression, with the outcome put in for each comparison that one of `guards` decides, and for each select
    /// or unsigned minimum on such a comparison.
    pub fn decided<I: Iterator<Item = Guard<'a>>>(self, expr: Expr<'a>, guards: fn(Self) -> I) -> Expr<'a> {
        let truth = |condition: Value<'a>| {
            let tested = condition.comparison()?;
            let decides = |it: &Guard<'a>| *it == tested || *it == tested.negated();
            Some(guards(self).flat_map(Comparison::both_ways).find(decides)? == tested)
        };
        let outcome = |atom: Atom<'a>| {
            if let AtomKind::Operation(BinaryOp::Umin, x, y) = atom.kind() {
                let orders = guards(self)
                    .map(Comparison::ascending)
                    .filter(|it| it.predicate.sign() == Some(Sign::Unsigned));
                return orders
                    .map(|it| [it.left.form(), it.right.form()])
                    .find(|&it| it == [x, y] || it == [y, x])
                    .map(|it| it[0]);
            }
            let value = self.from.function.value_of(atom)?;
            match value.select() {
                Some((c, x, y)) => Some(if truth(c)? { x } else { y }.form()).filter(|it| !it.is_too_large()),
                None => {
                    Some(expr.algebra().constant(truth(Some(value).filter(|it| it.width() == 1)?)?.into(), 1))
                }
            }
        };
        expr.rewritten(&outcome, &Memo::default())
    }

    /// The guards that the edge's own branch gives.
    pub fn own_guards(self) -> impl Iterator<Item = Guard<'a>> {
        let rows = rows_with(self.from.function.guards().of_edges.of(self.from.id.0), self.to, |it| it.0.to);
        rows.iter().take(NEAREST_AT_A_PLACE).filter_map(move |&it| self.from.function.seen(it))
    }
}

impl<'a> Loop<'a> {
    /// What holds of closed forms whenever the loop is entered.
    pub fn known(self) -> Rc<Knowledge<'a>> {
        self.function.knowledge(Place::Entry(self))
    }
}

impl<'a> Value<'a> {
    /// The range of this value as an operand of `user`.
    #[inline]
    pub fn range_at(self, user: Value<'a>) -> Range {
        self.narrowed_in(self.range(), user.block())
    }

    /// The values whose ranges narrow those of this one's operands.
    pub fn bounds_of_operands(self) -> smallvec::SmallVec<[Value<'a>; 4]> {
        let mut bounds = smallvec::SmallVec::new();
        let mut add = |x: Value<'a>, block: Block<'a>| {
            x.guards_in(block).for_each(|guard| bounds.push(guard.right));
        };
        match self.block().filter(|_| self.is_integer()) {
            Some(_) if self.is_phi() => self.inputs().for_each(|(edge, x)| add(x, edge.from)),
            Some(block) => self.operands().for_each(|x| add(x, block)),
            None => {}
        }
        for (edge, x) in self.is_phi().then(|| self.inputs()).into_iter().flatten() {
            let sides = edge.own_guards().flat_map(Comparison::both_ways);
            bounds.extend(sides.filter(|guard| guard.left == x).map(|guard| guard.right));
        }
        bounds
    }

    /// A range of this value, narrowed by the guards that hold in a block.
    pub fn narrowed_in(self, range: Range, block: Option<Block<'a>>) -> Range {
        let guards = self.function.guards();
        let Some(block) = block.filter(|_| !guards.of_values.of(self.id.0).is_empty()) else { return range };
        self.narrowed_by(range, self.guards_in(block))
    }

    /// The nearest guards that hold in a block and have this value on their left.
    fn guards_in(self, block: Block<'a>) -> impl Iterator<Item = Guard<'a>> {
        let own = self.function.guards().of_values.of(self.id.0);
        let earlier = &own[..own.partition_point(|(guarded, _)| guarded.time() <= block.time())];
        let nearest = &earlier[earlier.len().saturating_sub(NEAREST_OF_A_VALUE)..];
        let above = nearest.iter().filter(move |(guarded, _)| guarded.dominates(block));
        above.filter_map(move |&(guarded, guard)| self.function.seen((guarded.to(guarded), guard)))
    }

    /// A range of this value, narrowed by the guards that hold as an edge is taken.
    pub fn narrowed_on(self, range: Range, edge: Edge<'a>) -> Range {
        if self.constant().is_some() {
            return range;
        }
        self.narrowed_by(self.narrowed_in(range, Some(edge.from)), edge.own_guards())
    }

    /// A range of this value, narrowed by those of some comparisons that speak of it.
    pub fn narrowed_by(self, range: Range, guards: impl IntoIterator<Item = Guard<'a>>) -> Range {
        let own = guards.into_iter().flat_map(Comparison::both_ways).filter(|guard| guard.left == self);
        // `ne` only bites at the end of an interval, so it goes last.
        let mut own: smallvec::SmallVec<[Guard<'a>; 4]> = own.collect();
        sort_by_key(&mut own, |guard| guard.predicate == Predicate::Ne);
        own.into_iter().fold(range, |range, guard| range.satisfying(guard.predicate, &guard.right.range()))
    }
}
