//! Ids that know their function, so that a rule can ask `v.has(Nsw)` or `l.contains(b)`.

use itertools::Itertools;

use super::journal::Read;
pub use super::records::{Block, Loop, Value};
use crate::algebra::{AtomKind, Counter, Expr, Range, Sign, Time, bits};
use crate::facts::{Attribute, Flag, Width};

impl<'a> Value<'a> {
    /// As the IR spells it; empty for constants and instructions without a result.
    #[inline]
    pub fn name(self) -> &'a str {
        self.function.text(self.function.facts.value[self.id.index()].1)
    }

    pub fn width(self) -> Width {
        self.0.width
    }

    pub fn is_scalar(self) -> bool {
        self.width() != 0
    }

    pub fn is_pointer(self) -> bool {
        self.0.is_pointer
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self.is_scalar() && !self.is_pointer()
    }

    /// Tells an explanation that the instruction matters, if it does.
    #[inline]
    pub(super) fn matters(self, does: bool) -> bool {
        does.then(|| self.function.note(Read::Instruction(self))).is_some()
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.matters(self.0.flags & 1 << flag as u16 != 0)
    }

    /// Whether the instruction has the flag, or is proved to behave as if it had.
    #[inline]
    pub fn holds(self, flag: Flag) -> bool {
        let is_proved = self.proved_flags() & 1 << flag as u16 != 0;
        self.has(flag) || is_proved.then(|| self.function.note(Read::ProvedFlag(self, flag))).is_some()
    }

    /// Whether the instruction is volatile or atomic.
    #[inline]
    pub fn is_ordered(self) -> bool {
        self.has(Flag::Volatile) || self.has(Flag::Atomic)
    }

    pub fn proved_flags(self) -> u16 {
        self.0.proved.get()
    }

    pub fn prove(self, flag: Flag) {
        self.0.proved.set(self.proved_flags() | 1 << flag as u16);
    }

    #[inline]
    pub fn is(self, attribute: Attribute) -> bool {
        self.matters(self.0.attributes & 1 << attribute as u8 != 0)
    }

    pub fn constant(self) -> Option<u128> {
        self.0.constant.copied()
    }

    #[inline]
    pub fn signed_constant(self) -> Option<i128> {
        self.constant().map(|constant| bits::signed(constant, self.width()))
    }

    /// `None` unless the value is an instruction.
    pub fn block(self) -> Option<Block<'a>> {
        self.0.block
    }

    /// The position of an instruction in its block.
    pub fn position(self) -> u32 {
        self.0.position
    }

    pub fn is_live(self) -> bool {
        self.0.is_live
    }

    #[inline]
    pub fn innermost_loop(self) -> Option<Loop<'a>> {
        self.block()?.innermost_loop()
    }

    /// The loops around an instruction, innermost first.
    pub fn loops(self) -> impl Iterator<Item = Loop<'a>> {
        std::iter::successors(self.innermost_loop(), |inner| inner.parent())
    }

    /// The scalar as an expression that says nothing of how it is computed.
    pub fn atom(self) -> Expr<'a> {
        let algebra = self.function.algebra;
        let kind = match (self.constant(), self.block()) {
            (Some(bits), _) => return algebra.constant(bits, self.width()),
            // No report can name an added instruction. An added phi is sure to become a recurrence.
            (_, Some(_)) if self.is_added() && !self.is_phi() => AtomKind::Nameless(self.id),
            (_, Some(block)) => AtomKind::Value(self.id, block.time()),
            _ if self.name().is_empty() => AtomKind::Nameless(self.id),
            _ => AtomKind::Value(self.id, Time::default()),
        };
        algebra.atom(kind, self.width())
    }

    /// An atom for the value that closed forms leave alone.
    pub fn sealed_atom(self) -> Expr<'a> {
        match self.block().filter(|_| !self.is_added()) {
            Some(block) => {
                self.function.algebra.atom(AtomKind::Value(self.id, block.time().just_after()), self.width())
            }
            None => self.atom(),
        }
    }

    /// The best range that earlier stages have found.
    #[inline]
    pub fn range(self) -> Range {
        self.function.ranges.of(self.id)
    }

    /// Meets the value's range with one that a rule has derived, and says whether that was news.
    pub fn narrow(self, range: Range) -> bool {
        let before = self.function.journal.as_ref().map(|journal| (journal, self.range()));
        let is_news = self.function.ranges.narrow(self.id, &range);
        before.filter(|_| is_news).inspect(|(journal, before)| journal.meet(self, [*before, range]));
        is_news
    }

    /// The signs in which the instruction's flags say that it does not wrap.
    pub fn exact_signs(self) -> impl Iterator<Item = Sign> {
        Sign::BOTH.into_iter().filter(move |sign| self.has(sign.no_wrap_flag()))
    }
}

impl<'a> Block<'a> {
    #[inline]
    pub fn name(self) -> &'a str {
        self.function.text(self.function.facts.block[self.id.index()].1)
    }

    pub fn is_reachable(self) -> bool {
        self.0.time != Time::END
    }

    pub fn time(self) -> Time {
        self.0.time
    }

    pub fn predecessors(self) -> impl ExactSizeIterator<Item = Block<'a>> {
        self.function.flow.graph.predecessors(self.id).iter().map(move |&id| self.function.block(id))
    }

    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'a>> {
        self.function.flow.graph.successors(self.id).iter().map(move |&id| self.function.block(id))
    }

    #[inline]
    pub fn dominates(self, other: Block<'a>) -> bool {
        self.function.flow.dominators.dominates(self.id, other.id)
    }

    #[inline]
    pub fn immediate_dominator(self) -> Option<Block<'a>> {
        self.function.flow.dominators.immediate(self.id).map(|id| self.function.block(id))
    }

    /// The blocks whose immediate dominator this is.
    pub fn dominated_children(self) -> impl Iterator<Item = Block<'a>> {
        self.function.flow.dominators.children(self.id).iter().map(move |&id| self.function.block(id))
    }

    #[inline]
    pub fn innermost_loop(self) -> Option<Loop<'a>> {
        self.0.innermost_loop
    }

    /// The loops around the block, innermost first.
    pub fn loops(self) -> impl Iterator<Item = Loop<'a>> {
        std::iter::successors(self.innermost_loop(), |inner| inner.parent())
    }

    #[inline]
    pub fn headed_loop(self) -> Option<Loop<'a>> {
        self.function.flow.loops.headed_by(self.id).map(|id| self.function.natural_loop(id))
    }

    pub fn to(self, to: Block<'a>) -> Edge<'a> {
        Edge { from: self, to }
    }
}

impl<'a> Loop<'a> {
    #[inline]
    pub fn header(self) -> Block<'a> {
        self.function.block(self.function.flow.loops.header(self.id))
    }

    #[inline]
    pub fn parent(self) -> Option<Loop<'a>> {
        self.function.flow.loops.parent(self.id).map(|id| self.function.natural_loop(id))
    }

    pub fn depth(self) -> u32 {
        self.function.flow.loops.depth(self.id)
    }

    pub fn is_leaf(self) -> bool {
        self.function.flow.loops.is_leaf(self.id)
    }

    #[inline]
    pub fn contains(self, block: Block<'a>) -> bool {
        self.function.flow.loops.contains(self.id, block.id)
    }

    #[inline]
    pub fn defines(self, value: Value<'a>) -> bool {
        value.block().is_some_and(|block| self.contains(block))
    }

    pub fn latches(self) -> impl ExactSizeIterator<Item = Block<'a>> {
        self.function.flow.loops.latches(self.id).iter().map(move |&id| self.function.block(id))
    }

    /// Whether every iteration that is followed by another runs the block.
    pub fn always_runs(self, block: Block<'a>) -> bool {
        self.latches().all(|latch| block.dominates(latch))
    }

    /// The edges that leave it, but for error paths.
    pub fn usual_exits(self) -> impl Iterator<Item = Edge<'a>> {
        let order =
            &self.function.flow.graph.order()[self.function.flow.graph.rank(self.header().id) as usize..];
        let blocks =
            order.iter().map(move |&id| self.function.block(id)).filter(move |&it| self.contains(it));
        let edges = blocks.flat_map(|from| from.successors().map(move |to| from.to(to)));
        let is_fatal = move |it: &Edge<'a>| it.to.error().is_some() && it.from != self.header();
        edges.filter(move |it| !self.contains(it.to) && !is_fatal(it))
    }

    /// The sibling that starts once this loop has ended, and the blocks on the way, which do not branch.
    pub fn way_to_next(self) -> Option<(Vec<Block<'a>>, Loop<'a>)> {
        let (mut block, mut way) = (self.usual_exits().map(|it| it.to).all_equal_value().ok()?, Vec::new());
        while block.headed_loop().is_none()
            && block.predecessors().all(|it| self.contains(it) || way.last() == Some(&it))
        {
            way.push(block);
            block = block.successors().exactly_one().ok()?;
        }
        let next = block.headed_loop().filter(|it| it.parent() == self.parent())?;
        let is_known = |it: Block<'a>| next.contains(it) || self.contains(it) || way.last() == Some(&it);
        block.predecessors().all(is_known).then_some((way, next))
    }

    pub fn counter(self) -> Counter {
        self.0.counter
    }

    /// The best constant bound on the back edges taken that earlier stages have found.
    pub fn most_back_edges(self) -> Option<u128> {
        self.function.ranges.most_back_edges(self.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge<'a> {
    pub from: Block<'a>,
    pub to: Block<'a>,
}

impl<'a> Edge<'a> {
    /// Every cycle has such an edge; in a natural loop it is a back edge.
    pub fn is_retreating(self) -> bool {
        self.to.time() <= self.from.time()
    }

    /// Whether it closes a cycle that is no natural loop.
    pub fn is_stray(self) -> bool {
        self.from.function.flow.is_stray(self.from.id, self.to.id)
    }

    /// Whether every path to the edge's target takes the edge.
    pub fn dominates_its_target(self) -> bool {
        self.to.immediate_dominator() == Some(self.from)
            && self.to.predecessors().all(|other| other == self.from || self.to.dominates(other))
    }

    #[inline]
    pub fn dominates(self, other: Edge<'a>) -> bool {
        self == other || self.to.dominates(other.from) && self.dominates_its_target()
    }
}
