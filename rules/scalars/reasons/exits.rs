//! Why a loop has no exact count.

crate::rules! { exit_reasons:
    /// The instruction that makes a test: its condition, or else the terminator.
    #[cited] relation made_by(Loop<'a>, Test<'a>, Value<'a>);
    made_by(l, t, by) <--
        uncounted(l, t),
        let by = match t.subject { Tested::Condition(c, _) if l.defines(c) => c, _ => t.block.terminator() };

    #[cited] relation looks_at(Loop<'a>, Test<'a>, Value<'a>);
    looks_at(l, t, x), examined(l, x) <--
        made_by(l, t, by), for x in by.operands().chain([*by]),
        if if x == *by { by.is_scalar() && by.comparison().is_none() } else { by.comparison().is_some() || !by.is_scalar() };

    /// {l} has no exact count: {word(blame.cause)}, at {cited(blame.culprit)}.
    relation exit_fault(l: Loop<'a>, blame: Blame<'a>);

    /// A test has no count if what it looks at is no recurrence.
    #[rule(tested_value_at_fault)]
    exit_fault(l, worst) <-- looks_at(l, t, x), blame(l, x, worst);

    /// A call decides the test, or leaves the loop by throwing.
    #[rule(exit_by_call)]
    exit_fault(l, Cause::Call.at(*by)) <-- made_by(l, t, by), call(by);

    /// An iteration can go round without making the test.
    #[rule(skipped_test)]
    exit_fault(l, Cause::ConditionalExit.at(*by)) <-- made_by(l, t, by), if !t.is_unavoidable();

    /// For all that is known, the test never fails.
    #[rule(test_may_never_fail)]
    exit_fault(l, Cause::MayNotEnd.at(*by)) <-- made_by(l, t, by), agg _ = count() in stated(t, _);

    /// A side of the test is a polynomial of higher degree, or has the counter of an inner loop.
    #[rule(test_is_no_line)]
    exit_fault(l, if is_inner { Cause::InnerLoop } else { Cause::Nonlinear }.at(*by)) <--
        made_by(l, t, by), stated(t, c), for side in [c.left, c.right], if side.line(l.counter()).is_none() && side.atoms().all(Atom::is_counter),
        let is_inner = side.latest_counter().is_some_and(|k| k.header > l.counter().header);

    /// An ordered test of a counter that is sure to move has a count, unless the counter wraps.
    #[rule(counter_may_wrap)]
    exit_fault(l, Cause::MayWrap.at(*by)) <--
        made_by(l, t, by), stated(t, either), if either.predicate.sign().is_some(), for c in either.both_ways(),
        if !c.right.varies_in(l.counter()) && c.left.line(l.counter()).is_some_and(|line| l.known().is_nonzero(line.step));

    /// No test of the loop is sure to fail.
    #[rule(no_way_out)]
    exit_fault(l, Cause::MayNotEnd.at(latch.terminator())) <-- countless(l), !uncounted(l, _), for latch in l.latches();

    #[rules_out(extent(Scope::of(l), l), counted(l))]
    #[cited] pub relation loop_reason(l: Loop<'a>, Blame<'a>);
    loop_reason(l, worst) <-- countless(l), agg worst = min(it) in exit_fault(l, it);
}
