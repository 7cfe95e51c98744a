//! Why a loop has no exact count.

ascent::ascent_source! { exit_reasons:
    /// The instruction that makes a test: its condition, or else the terminator.
    relation made_by(Loop<'a>, Test<'a>, Value<'a>);
    made_by(l, t, by) <--
        uncounted(l, t),
        let by = match t.subject { Tested::Condition(c, _) if l.defines(c) => c, _ => t.block.terminator() };

    relation looks_at(Loop<'a>, Test<'a>, Value<'a>);
    looks_at(l, t, x), examined(l, x) <--
        made_by(l, t, by), for x in by.operands().chain([*by]),
        if if x == *by { by.is_scalar() && by.comparison().is_none() } else { by.comparison().is_some() || !by.is_scalar() };

    relation exit_fault(Loop<'a>, Blame<'a>);
    exit_fault(l, worst) <--
        looks_at(l, t, x), blame(l, x, worst),
        if fired!(l, "operand_at_fault", [say::uncounted(t), say::test(*t), say::blame(*l, *x, *worst)] => say::no_count(l, worst));
    exit_fault(l, blame) <--
        made_by(l, t, by), call(by), let blame = Cause::Call.at(*by),
        if fired!(l, "opaque_call", [say::uncounted(t), say::test(*t)] => say::no_count(l, blame));
    exit_fault(l, blame) <--
        made_by(l, t, by), if !t.is_unavoidable(), let blame = Cause::ConditionalExit.at(*by),
        if fired!(l, "skipped_test", [say::avoidable(t), say::test(*t)] => say::no_count(l, blame));
    exit_fault(l, blame) <--
        made_by(l, t, by), let blame = Cause::MayNotEnd.at(*by), agg comparisons = all(it) in stated(t, it),
        if fired!(l, "test_may_never_fail",
            [say::uncounted(t), say::test(*t), comparisons.iter().map(|c| say::stated(*t, *c))] => say::no_count(l, blame));
    exit_fault(l, blame) <--
        made_by(l, t, by), stated(t, c), for side in [c.left, c.right], if side.line(l.counter()).is_none(),
        let blame = Cause::within(side, *l, l.header()).unwrap_or(Cause::Nonlinear).at(*by), if side.atoms().all(Atom::is_counter),
        if fired!(l, "test_is_no_line", [say::uncounted(t), say::stated(*t, *c)] => say::no_count(l, blame));
    // An ordered test of a counter that is sure to move has a count, unless the counter wraps.
    exit_fault(l, blame) <--
        made_by(l, t, by), stated(t, either), if either.predicate.sign().is_some(), for c in either.both_ways(),
        if !c.right.varies_in(l.counter()) && c.left.line(l.counter()).is_some_and(|line| l.known().is_nonzero(line.step)),
        let blame = Cause::MayWrap.at(*by),
        if fired!(l, "counter_may_wrap", [say::uncounted(t), say::stated(*t, *either)] => say::no_count(l, blame));
    exit_fault(l, blame) <--
        countless(l), !uncounted(l, _), for latch in l.latches(), let blame = Cause::MayNotEnd.at(latch.terminator()),
        if fired!(l, "no_way_out", [say::no_ending_test(l), say::instruction(blame.culprit)] => say::no_count(l, blame));

    relation loop_reason(Loop<'a>, Blame<'a>);
    loop_reason(l, worst) <-- countless(l), agg worst = min(it) in exit_fault(l, it);
}
