//! One verdict for each loop: what stops its iterations from running at once, if anything does.

use super::Dependence;
use crate::model::Assumption;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Parallelism {
    Parallel,
    /// Parallel, once each thread has accumulators of its own.
    Reduction,
    /// This many iterations may run in step, statement by statement; `None` is any number.
    Vectorisable(Option<i128>),
    #[default]
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Blocker<'a> {
    /// The number of iterations is not known as the loop starts.
    EarlyExit(Value<'a>),
    Call(Value<'a>),
    /// A volatile or atomic instruction.
    OrderedAccess(Value<'a>),
    /// The loop has too many accesses, or a cycle that is no loop.
    Unanalysed,
    CarriedScalar(Value<'a>),
    Dependence(Dependence<'a>),
}

impl<'a> Blocker<'a> {
    /// The one instruction at fault, if it is one.
    pub fn culprit(self) -> Option<Value<'a>> {
        match self {
            Self::EarlyExit(it) | Self::Call(it) | Self::OrderedAccess(it) | Self::CarriedScalar(it) => {
                Some(it)
            }
            Self::Unanalysed | Self::Dependence(_) => None,
        }
    }
}

impl<'a> From<Blocker<'a>> for Term<'a> {
    fn from(by: Blocker<'a>) -> Self {
        let culprit = by.culprit();
        citing(joined(", at ", [word(by)].into_iter().chain(culprit.map(Term::Value))), culprit.as_slice())
    }
}

impl<'a> From<Parallelism> for Term<'a> {
    fn from(verdict: Parallelism) -> Self {
        match verdict {
            Parallelism::Parallel => "parallel".into(),
            Parallelism::Reduction => "parallel with a reduction".into(),
            Parallelism::Vectorisable(None) => "vectorisable at any width".into(),
            Parallelism::Vectorisable(Some(width)) => {
                joined("", ["vectorisable up to width ".into(), Term::Number(width.unsigned_abs())])
            }
            Parallelism::Blocked => "not parallel".into(),
        }
    }
}

pub fn is_about_calls(assumption: Assumption<'_>) -> bool {
    matches!(assumption, Assumption::Scev(ScevPredicate::NoError(..) | ScevPredicate::Definition(..)))
}

crate::rules! { loop_verdicts:
    /// The call writes, or may read what the loop writes.
    relation meddles(Loop<'a>, Value<'a>);
    meddles(l, v) <-- opaque_effect(l, v, effect), if *effect == Effect::Write;
    meddles(l, v) <-- opaque_effect(l, v, _), written(l, f), if !f.is_private || v.reads_arguments() || !v.behaves(Behaviour::Summarised);

    /// {l} is held up: {by}. That is whatever its accesses do.
    relation hurdle(l: Loop<'a>, by: Blocker<'a>);

    /// The loop has too many accesses, or a cycle that is no loop.
    #[rule(unanalysed)]
    hurdle(l, Blocker::Unanalysed) <-- unanalysed(l), !meddles(l, _);

    /// The loop has no affine count that is known as it starts.
    #[rule(early_exit)]
    hurdle(l, Blocker::EarlyExit(*v)) <--
        (count_culprit(l, v) | natural_loop(l), !count_culprit(l, _), !unanalysed(l), let v = &l.header().terminator()), !counted(l, _);

    /// A call writes, or may read what the loop writes.
    #[rule(call)]
    hurdle(l, Blocker::Call(*v)) <-- meddles(l, v), if !v.is_ordered();

    /// Volatile and atomic instructions keep their order.
    #[rule(ordered_access)]
    hurdle(l, Blocker::OrderedAccess(*v)) <-- event(l, v), if v.is_ordered();

    relation reduced(Loop<'a>, Value<'a>);
    reduced(l, r.accumulator) <-- reduction(l, r);

    /// A header phi is neither an induction nor a reduction.
    #[rule(carried_scalar)]
    hurdle(l, Blocker::CarriedScalar(*p)) <-- carried(l, p), !induction(l, p, _), !reduced(l, p);

    #[absent("no other accesses of {l}, one of them writing, may meet in one base")]
    #[cited] relation carries(l: Loop<'a>, Dependence<'a>);
    carries(d.of, d) <-- dependence(d), if d.is_carried();

    relation contended(Loop<'a>, Access<'a>);
    contended(l, a) <-- carries(l, d), for a in [d.source, d.sink];

    /// The dependence goes away with copies of a local for each iteration, or is that of a reduction on itself.
    #[rules_out(blocker(d.of))]
    #[cited] relation privatised(d: Dependence<'a>);
    privatised(d) <-- carries(l, d), touch(l, f, d.source), private(l, f), touch(l, f, d.sink);
    assumes(d.of, Assumption::Private(f.root)) <-- privatised(d), touch(d.of, f, d.source), if !privates::is_allocated_in(d.of, *f);
    relation excused(Dependence<'a>);
    excused(d) <-- privatised(d);
    excused(d) <-- carries(l, d), reduces(l, d.source, cell), reduces(l, d.sink, cell);

    #[cited] relation obstructs(Loop<'a>, Dependence<'a>);
    obstructs(l, d) <-- carries(l, d), !excused(d);

    #[absent("nothing else passes between the iterations of {l}, or can end it early")]
    #[cited] pub relation blocker(l: Loop<'a>, Blocker<'a>);
    blocker(l, b) <-- hurdle(l, b);
    blocker(l, Blocker::Dependence(*d)) <-- obstructs(l, d);

    /// Iterations in step keep a dependence that points forwards in the body, and one longer than their number.
    #[cited] relation width_limit(Loop<'a>, i128);
    width_limit(l, 1) <-- obstructs(l, d), if d.distances.is_err() || !l.is_leaf();
    width_limit(l, distances[0].least.unwrap_or(1)) <--
        obstructs(l, d), if let Ok(distances) = d.distances, if !question::comes_first(*l, d.source, d.sink) || d.source.instruction == d.sink.instruction && d.sink.by_call.is_some();

    /// {l} is {verdict}.
    pub relation verdict(l: Loop<'a>, verdict: Parallelism);

    /// Nothing passes from one iteration to another.
    #[rule(no_blocker)]
    verdict(l, Parallelism::Parallel) <-- natural_loop(l), !blocker(l, _), !reduction(l, _);

    /// Nothing but reductions passes from one iteration to another.
    #[rule(only_reductions)]
    verdict(l, Parallelism::Reduction) <-- reduction(l, _), !blocker(l, _);

    /// Something other than a dependence blocks the loop.
    #[rule(held_up)]
    verdict(l, Parallelism::Blocked) <-- natural_loop(l), agg _ = min(it) in hurdle(l, it);

    /// Iterations in step keep all dependences that point forwards in the body.
    #[rule(forward_dependences)]
    verdict(l, Parallelism::Vectorisable(None)) <-- obstructs(l, _), !hurdle(l, _), !width_limit(l, _);

    /// The shortest dependence that points backwards limits how many iterations run in step.
    #[rule(shortest_dependence)]
    verdict(l, if width > 1 { Parallelism::Vectorisable(Some(width)) } else { Parallelism::Blocked }) <--
        natural_loop(l), !hurdle(l, _), agg width = min(it) in width_limit(l, it);

    /// What the verdict and the dependences rest on.
    pub relation assumes(Loop<'a>, Assumption<'a>);
    assumes(l, p) <-- (rests_on(l, all) | counted(l, all) | induction(l, _, all)), for p in all.all();

    /// The report offers to run the loop's iterations in another order.
    relation reordered(Loop<'a>);
    reordered(l) <-- verdict(l, v), if *v != Parallelism::Blocked;
    reordered(l) <-- permutable(inner, outer), band(inner, outer, l);
    assumes(l, p) <-- slices_need(l, p);
    assumes(l, Assumption::InOrder(r.accumulator)) <-- reduction(l, r), if r.operator.needs_order();
    assumes(l, p) <-- reordered(l), open(l, p), !within_table(l, p), if matches!(p, Assumption::NoOverlap(..) | Assumption::Returns(_)) || verdicts::is_about_calls(*p);

    // Of all that iterations leave in `errno`, the last counts only if something reads it.
    relation sets_errno(Loop<'a>, Value<'a>);
    sets_errno(l, v) <-- event(l, v), if v.behaves(Behaviour::SetsErrno);
    relation errno_is_read_after(Loop<'a>);
    errno_is_read_after(l) <-- sets_errno(l, _), if l.function.facts.added.is_errno_read_later;
    errno_is_read_after(l) <-- sets_errno(l, _), errno_reader(v), if privates::may_follow(*v, *l), !is_on_error_path(l, v);
    relation is_on_error_path(Loop<'a>, Value<'a>);
    is_on_error_path(l, v) <--
        sets_errno(l, _), errno_reader(v), if let Some(call) = v.block().and_then(Block::error),
        open(l, Assumption::Scev(ScevPredicate::NoError(*l, call)));
    assumes(l, Assumption::ErrnoUnread(first)) <--
        reordered(l), errno_is_read_after(l),
        agg first = min(it) in sets_errno(l, it);
    assumes(l, Assumption::NotNan(*c)) <-- lost_on_nan(l, c);

    /// No two iterations of {l} touch one byte through one base, one of them writing. That assumes nothing.
    pub relation independent(l: Loop<'a>);
    relation rests_on_assumption(Loop<'a>);
    rests_on_assumption(q.of) <-- refutation(q, _, all), if q.is_carried, for p in all.all(), unproved(q.of, p);
    rests_on_assumption(l) <-- slices_need(l, p), unproved(l, p);
    rests_on_assumption(l) <-- event(l, v), if [Behaviour::MayFail, Behaviour::Assumed, Behaviour::SetsErrno, Behaviour::Allocates].into_iter().any(|it| v.behaves(it));
    rests_on_assumption(l) <-- open(l, p), if matches!(p, Assumption::Scev(ScevPredicate::NoError(_, call)) if l.defines(*call) && call.opcode() == "call");

    /// Every pair of accesses is kept apart without an open assumption.
    #[rule(no_carried_dependence)]
    independent(l) <-- natural_loop(l), !unanalysed(l), !meddles(l, _), !carries(l, _), !rests_on_assumption(l);
}
