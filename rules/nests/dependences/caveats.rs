//! What an interchange changes or needs, although no dependence forbids it.
//!
//! Terminates: `feeds_exit` and `loaded_before` follow uses within the nest.

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Caveat<'a> {
    /// A floating-point sum or product in this accumulator is reordered.
    Rounding(Value<'a>),
    /// So is a signed one, whose partial results may then overflow.
    Overflow(Value<'a>),
    /// The updates of the cell that this load reads come in another order.
    UpdateOrder(Value<'a>),
    /// The count of the loop that this instruction's block heads depends on the outer loop.
    NewBounds(Value<'a>),
    /// An induction variable must be computed from the counters.
    Induction(Value<'a>),
    /// A scalar needs a cell for each iteration of the outer loop.
    ScalarExpansion(Value<'a>),
    /// A branch or an accumulation between the loops must be moved.
    CodeBetween(Value<'a>),
    /// The value is read after its loop, which will end at other times.
    LiveOut(Value<'a>),
}

impl<'a> Caveat<'a> {
    pub fn culprit(self) -> Value<'a> {
        let (Self::Rounding(it)
        | Self::Overflow(it)
        | Self::UpdateOrder(it)
        | Self::NewBounds(it)
        | Self::Induction(it)
        | Self::ScalarExpansion(it)
        | Self::CodeBetween(it)
        | Self::LiveOut(it)) = self;
        it
    }
}

/// Whether the value is the same throughout a run of the loop.
pub fn is_invariant<'a>(c: Value<'a>, l: Loop<'a>) -> bool {
    let is_fixed = |x: Value<'a>| !l.defines(x) || x.is_scalar() && !x.evolution().varies_in(l.counter());
    is_fixed(c) || c.comparison().is_some_and(|it| is_fixed(it.left) && is_fixed(it.right))
}

crate::rules! { caveats:
    /// The interchange has the caveat {word(caveat)}, at {cited(caveat.culprit())}.
    relation caveat(/* inner */ Loop<'a>, /* outer */ Loop<'a>, caveat: Caveat<'a>);
    relation moved(/* inner */ Loop<'a>, /* outer */ Loop<'a>, Loop<'a>);
    moved(inner, outer, l) <-- permutable(inner, outer), band(inner, outer, l);

    /// The reduction runs over two of the loops, so its terms come in another order.
    relation shuffled(Loop<'a>, Loop<'a>, Loop<'a>, Reduction<'a>);
    shuffled(inner, outer, l, r) <--
        moved(inner, outer, l), if l != inner, reduction(l, r), carried(l, r.accumulator), link(l, r.accumulator, v), if inner.defines(*v);
    shuffled(inner, outer, d.of, r) <-- permutable(inner, outer), reversed(inner, outer, d), reduction(d.of, r), if r.store == Some(d.sink);

    /// A floating-point reduction over two of the loops is summed in another order.
    #[rule(rounding)]
    caveat(inner, outer, Caveat::Rounding(r.accumulator)) <-- shuffled(inner, outer, _, r), if r.operator.rounds();

    /// The updates of a cell come in another order.
    #[rule(update_order)]
    caveat(inner, outer, Caveat::UpdateOrder(r.accumulator)) <-- shuffled(inner, outer, l, r), if !r.operator.rounds(), !carried(l, r.accumulator);

    /// The partial results of a signed reduction change, and may overflow.
    #[rule(overflow)]
    caveat(inner, outer, Caveat::Overflow(r.accumulator)) <-- shuffled(inner, outer, l, r), link(l, r.accumulator, v), if v.has(Nsw);

    relation rectangular(/* outer */ Loop<'a>, Loop<'a>);
    rectangular(outer, l) <-- extent(outer, l, count, _), if outer == l || !count.varies_in(outer.counter());

    /// Only a rectangle keeps its bounds.
    #[rule(new_bounds)]
    caveat(inner, outer, Caveat::NewBounds(l.header().terminator())) <-- moved(inner, outer, l), !rectangular(outer, l);

    relation feeds_exit(Loop<'a>, Value<'a>);
    feeds_exit(l, exit.from.terminator()) <-- moved(_, _, l), exit(l, exit);
    feeds_exit(l, x) <-- feeds_exit(l, v), uses(v, x), if l.defines(*x) && !v.is_phi();

    // flang counts the iterations down, in a phi that follows that of the `do` variable.
    feeds_exit(l, p) <--
        feeds_exit(l, left), if l.function.is_fortran() && left.is_header_phi(), induction(l, p, _), if p.position() + 1 == left.position();

    /// A header sets one variable, from invariants: not `j = i`, nor a `p++` that goes on from row to row.
    #[rule(induction_from_counters)]
    caveat(inner, outer, Caveat::Induction(*p)) <--
        moved(inner, outer, l), rectangular(outer, l), induction(l, p, _), hoisting(outer, h),
        let is_fixed = |part: &Expr<'a>| !part.varies_in(outer.counter()),
        (!feeds_exit(l, p) | if !h.apply(p.evolution()).0.differences(l.counter()).is_some_and(|parts| parts.iter().all(is_fixed)));

    /// The value is a partial result of a reduction of one of the loops.
    relation partial(Loop<'a>, Loop<'a>, Loop<'a>, Value<'a>);
    partial(inner, outer, l, v) <-- moved(inner, outer, l), reduction(l, r), carried(l, r.accumulator), link(l, r.accumulator, v);

    /// An accumulator that starts anew in each iteration of the loop around needs a cell for each.
    #[rule(accumulator_expanded)]
    caveat(inner, outer, Caveat::ScalarExpansion(*p)) <--
        moved(inner, outer, l), if l != outer, partial(inner, outer, l, p), carried(l, p), if let Some(around) = l.parent(), !partial(inner, outer, around, p);

    /// An accumulation between the loops must be moved.
    #[rule(accumulation_between)]
    caveat(inner, outer, Caveat::CodeBetween(*v)) <--
        partial(inner, outer, l, v), if !inner.defines(*v), passes(l, _, _, v, op), if op.is_some();

    relation loaded_before(Loop<'a>, Loop<'a>, /* load */ Value<'a>, Value<'a>);
    loaded_before(inner, outer, a.instruction, a.instruction) <--
        permutable(inner, outer), written(outer, f), touch(outer, f, a), if !a.may_write() && a.block.time() < inner.header().time(),
        hoisting(outer, h), if !h.hoists(a.instruction);
    loaded_before(inner, outer, load, v) <--
        loaded_before(inner, outer, load, x), if x.block().is_some_and(|b| b.time() < inner.header().time()), uses(v, x), if outer.defines(*v);

    /// What is loaded before the inner loop and used in or after it cannot be loaded again, if the nest writes there.
    #[rule(load_expanded)]
    caveat(inner, outer, Caveat::ScalarExpansion(*load)) <--
        loaded_before(inner, outer, load, v), if v.block().is_some_and(|b| b.time() >= inner.header().time());

    /// A branch on which it depends whether a loop runs in this iteration must be moved.
    #[rule(branch_between)]
    caveat(inner, outer, Caveat::CodeBetween(test)) <--
        moved(inner, outer, l), if l != outer, if let Some(around) = l.parent(), if !around.always_runs(l.header()),
        for b in std::iter::successors(l.header().immediate_dominator(), |b| b.immediate_dominator()).take_while(|&b| around.contains(b)),
        if b.successors().filter(|&to| around.contains(to)).count() > 1, let test = b.terminator(),
        uses(test, c), if !caveats::is_invariant(*c, *outer);

    relation live_out(Loop<'a>, Value<'a>);
    live_out(l, x) <-- uses(v, x), if let Some(l) = x.innermost_loop(), if !l.defines(*v) && v.block().is_none_or(|b| b.error().is_none()), !induction(_, v, _);

    /// Which of several iterations comes first or last changes.
    #[rule(order_of_iterations)]
    caveat(inner, outer, Caveat::LiveOut(r.accumulator)) <-- shuffled(inner, outer, _, r), if r.operator.needs_order();

    /// A value that is read after its loop is left at another time.
    #[rule(live_out)]
    caveat(inner, outer, Caveat::LiveOut(*x)) <--
        permutable(inner, outer), live_out(l, x), if outer.contains(l.header()), !partial(inner, outer, _, x);
}
