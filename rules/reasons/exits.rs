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
    exit_fault(l, worst) <-- looks_at(l, _, x), blame(l, x, worst);
    exit_fault(l, Cause::Call.at(*by)) <-- made_by(l, _, by), call(by);
    exit_fault(l, Cause::ConditionalExit.at(*by)) <-- made_by(l, t, by), if !t.is_unavoidable();
    exit_fault(l, Cause::MayNotEnd.at(*by)) <-- made_by(l, _, by);
    exit_fault(l, cause.at(*by)) <--
        made_by(l, t, by), stated(t, c), for side in [c.left, c.right], if side.line(l.counter()).is_none(),
        let cause = Cause::within(side, *l, l.header()).unwrap_or(Cause::Nonlinear), if side.atoms().all(Atom::is_counter);
    exit_fault(l, Cause::MayNotEnd.at(latch.terminator())) <-- countless(l), !uncounted(l, _), for latch in l.latches();

    relation loop_reason(Loop<'a>, Blame<'a>);
    loop_reason(l, worst) <-- countless(l), agg worst = min(it) in exit_fault(l, it);
}
