//! Counts of tests with `<`, `<=`, `>` and `>=`. The comments speak of a runner that rises.
//!
//! A race is fair if the test fails just when the runner, as a true integer, reaches the goal: the runner
//! moves, and cannot wrap first. Terminates: a race is made strict once, and widened once.

use crate::rules::prelude::*;

/// Whether the expression has at most one bit set.
pub fn is_power_of_two(expr: Expr<'_>) -> bool {
    let is_shifted_one =
        matches!(expr.kind(), Some(AtomKind::Operation(Shl, one, _)) if one.constant() == Some(1));
    is_shifted_one || expr.constant().is_some_and(u128::is_power_of_two)
}

ascent::ascent_source! { inequalities:
    relation race(Race<'a>);
    race(Race { premise: *p, runner: c.left, predicate: c.predicate, goal: c.right.start }) <--
        lines(p, either), if either.predicate.sign().is_some(),
        for c in either.both_ways(), if c.right.step.is_zero() && !c.left.step.is_zero();

    // A goal that moves is never beyond the end of its range.
    race(Race { premise: Premise { is_relaxed: true, ..Premise::of(*t) }, runner, predicate: c.predicate, goal: runner.start.number(furthest) }) <--
        compares(t, either), if let Some(sign) = either.predicate.sign(), if t.is_unavoidable(), let k = t.of.counter(),
        for c in either.both_ways(), if t.closed(c.right.wrapped()).varies_in(k),
        if let Some(runner) = t.closed(c.left.wrapped()).line(k), if !runner.step.is_zero() && !runner.start.is_too_large(),
        let goals = c.right.narrowed_in(c.right.range(), Some(t.block)),
        let furthest = if c.predicate.is_less() { goals.greatest(sign) } else { goals.least(sign) };

    /// The stated test is sure to fail some time.
    relation must_finish(Race<'a>);
    must_finish(r) <-- race(r), if !r.premise.is_relaxed, decisive(r.test());

    /// If the stated test never failed, the runner would overflow, which is undefined.
    relation cannot_overrun(Race<'a>);
    cannot_overrun(r) <-- race(r), if !r.premise.is_relaxed, inescapable(r.test()), true_line(r.test(), r.runner, r.sign(), _);

    // x <= n is x < n + 1, unless n is the greatest number, and then the test never fails
    race(r.made_strict(0, 1)) <-- race(r), if !r.is_strict() && r.room() > 0;
    race(r.made_strict(0, 1)) <-- (must_finish(r) | cannot_overrun(r)), if !r.is_strict();

    /// The speed is not 0, or the test fails at once.
    relation moves(Race<'a>);
    moves(r) <-- race(r), if r.known().is_nonzero(r.speed());
    moves(r) <-- must_finish(r);

    relation fair(Race<'a>);

    // Flags rule out a wrap. A runner that goes the wrong way and cannot be stopped would break them.
    fair(r) <-- moves(r), heads(r.test(), r.runner, r.sign(), r.is_upward());
    fair(r) <-- moves(r), cannot_overrun(r);

    // The last step starts below the goal, and there is room for it.
    fair(r) <-- moves(r), if r.is_strict() && r.known().range(r.speed()).umax.saturating_sub(1) <= r.room();

    // The runner lands on the goal.
    fair(r) <-- race(r), if r.is_strict() && r.lands_on_goal();

    // After a wrap, a speed of 2^t meets only numbers below the start, and the same ones for ever.
    fair(r) <-- must_finish(r), if r.is_strict() && inequalities::is_power_of_two(r.speed());

    // a + s*k < b + t*k is a + (s - t)*k < b, where neither side wraps
    fair(r) <--
        lines(p, either), if let Some(sign) = either.predicate.sign(), let c = either.ascending(),
        true_line(p.test, c.left, sign, left), true_line(p.test, c.right, sign, right), if !right.step.is_zero() && !left.step.is_zero(),
        let closing = p.known().range(left.step - right.step), if closing.smin > 0 && closing.fits(Unsigned, c.left.step.width()),
        let r = Race { premise: *p, runner: Line { step: c.left.step - c.right.step, ..c.left }, predicate: c.predicate, goal: c.right.start };

    // While a < b, neither a + 1 nor b - 1 wraps.
    fair(Race { premise: *p, runner: Line { step: c.left.step.number(2), ..c.left }, predicate: c.predicate, goal: c.right.start }) <--
        lines(p, either), let c = either.ascending(), if matches!(c.predicate, Slt | Ult) && c.left.step.width() > 1,
        if c.left.step.constant() == Some(1) && c.right.step.signed_constant() == Some(-1);

    /// The speed is positive, read as signed.
    relation forward(Race<'a>);
    forward(r) <-- race(r), hopeful(r.test().of), if !r.premise.is_relaxed && r.known().is_positive(r.speed());
    forward(r.assuming(Assumption::Positive(r.test().of, r.speed()))) <--
        race(r), hopeful(r.test().of), if !r.premise.is_relaxed && r.known().range(r.speed()).smax > 0;

    fair(r) <-- forward(r), heads(r.test(), r.runner, r.sign(), r.is_upward());
    fair(r) <-- forward(r), true_line(r.test(), r.runner, r.sign(), wide), if wide.step == r.runner.step.resized(Signed, wide.step.width());
    fair(r.assuming(Assumption::NoWrap(l, r.runner.along(l.counter()), r.sign()))) <-- forward(r), let l = r.test().of;

    // Of true integers, x <= n is x < n + 1, and also x - 1 < n. Where neither fits, more bits do.
    fair(strict) <--
        fair(r), if !r.is_strict(),
        if let Some(strict) = match r.known().range(r.runner.start).room(r.sign(), !r.is_upward()) {
            _ if r.room() > 0 => Some(r.made_strict(0, 1)),
            0 => r.widened().map(|wide| wide.made_strict(0, 1)),
            _ => Some(r.made_strict(-1, 0)),
        };

    // k = ⌈(max(goal, start) - start) / speed⌉
    fails_at(r.premise, r.steps_to_goal(), Method::Distance) <-- fair(r), if r.is_strict();

    /// One step before its start, the runner would be here, with no wrap between.
    relation one_before(Race<'a>, Expr<'a>);
    one_before(r, before) <--
        fair(r), if r.is_strict() && r.has_firm_speed(), let before = r.runner.start - r.runner.step,
        if r.speed().constant() == Some(1) || r.known().proves(before, r.predicate, r.runner.start);
    one_before(r, before) <--
        fair(r), if r.is_strict() && r.speed().constant().is_some(), true_line(r.test(), r.runner, r.sign(), wide),
        let before = r.runner.start - r.runner.step, if wide.start - wide.step == before.resized(r.sign(), wide.step.width());

    // k = (goal - before - 1) / speed, where a guard has before < goal, as it does in a rotated loop
    fails_at(r.premise, r.known().quotient(r.onward(r.goal - *before).plus(-1), r.speed()), Method::GuardedDistance) <--
        one_before(r, before), if r.known().proves(*before, r.predicate, r.goal);

    // The count is greatest for the furthest goal, the earliest start and the least speed.
    at_most(r.test().of, gap.umax.div_ceil(known.range(r.speed()).umin.max(1))) <--
        fair(r), if r.is_strict() && r.premise.assumed.is_nothing(), let known = r.known(),
        let (start, goal) = (known.range(r.runner.start), known.range(r.goal)),
        let (low, high) = if r.is_upward() { (start, goal) } else { (goal, start) },
        let ends = [low.least(r.sign()), high.greatest(r.sign())].map(|end| Range::exactly(end, goal.width)),
        let gap = ends[1].apply(r.sign().max_op(), &ends[0]).apply(Sub, &ends[0]);
}
