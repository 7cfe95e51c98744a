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
    race(r) <--
        compares(t, either), if let Some(sign) = either.predicate.sign(), if t.is_unavoidable(), let k = t.of.counter(),
        for c in either.both_ways(), if t.closed(c.right.wrapped()).varies_in(k),
        if let Some(runner) = t.closed(c.left.wrapped()).line(k), if !runner.step.is_zero() && !runner.start.is_too_large(),
        let goals = c.right.narrowed_in(c.right.range(), Some(t.block)),
        let furthest = if c.predicate.is_less() { goals.greatest(sign) } else { goals.least(sign) },
        let r = Race { premise: Premise { is_relaxed: true, ..Premise::of(*t) }, runner, predicate: c.predicate, goal: runner.start.number(furthest) },
        if fired!(t.of, "furthest_bound", [say::test(*t), say::operand(*t, c.left.wrapped()), say::range_in(c.right, Some(t.block))] => say::race(r));

    /// The stated test is sure to fail some time.
    relation must_finish(Race<'a>);
    must_finish(r) <-- race(r), if !r.premise.is_relaxed, decisive(r.test());

    /// If the stated test never failed, the runner would overflow, which is undefined.
    relation cannot_overrun(Race<'a>);
    cannot_overrun(r) <-- race(r), if !r.premise.is_relaxed, inescapable(r.test()), true_line(r.test(), r.runner, r.sign(), _);

    // x <= n is x < n + 1, unless n is the greatest number, and then the test never fails
    race(r.made_strict(0, 1)) <--
        race(r), if !r.is_strict() && r.room() > 0,
        if fired!(r.test().of, "inclusive_bound", [say::race(*r), say::given(*r, || r.room() > 0)] => say::race(r.made_strict(0, 1)));
    race(r.made_strict(0, 1)) <--
        must_finish(r), if !r.is_strict(),
        if fired!(r.test().of, "inclusive_bound", [say::race(*r), say::decisive(r.test())] => say::race(r.made_strict(0, 1)));
    race(r.made_strict(0, 1)) <--
        cannot_overrun(r), if !r.is_strict(),
        if fired!(r.test().of, "inclusive_bound", [say::race(*r), say::cannot_overrun(*r)] => say::race(r.made_strict(0, 1)));

    /// The speed is not 0, or the test fails at once.
    relation moves(Race<'a>);
    moves(r) <--
        race(r), let is_nonzero = || r.known().is_nonzero(r.speed()), if is_nonzero(),
        if fired!(r.test().of, "nonzero_step", [say::race(*r), say::given(*r, is_nonzero)] => say::moves(r));
    moves(r) <-- must_finish(r), if fired!(r.test().of, "sure_to_fail", [say::race(*r), say::decisive(r.test())] => say::moves(r));

    relation fair(Race<'a>);

    // Flags rule out a wrap. A runner that goes the wrong way and cannot be stopped would break them.
    fair(r) <--
        moves(r), heads(r.test(), r.runner, r.sign(), r.is_upward()),
        if fired!(r.test().of, "flags_forbid_wrapping", [say::moves(r), say::heads(r.test(), r.runner, r.sign(), r.is_upward())] => say::fair(r));
    fair(r) <--
        moves(r), cannot_overrun(r),
        if fired!(r.test().of, "overrun_is_undefined", [say::moves(r), say::cannot_overrun(*r)] => say::fair(r));

    // The last step starts below the goal, and there is room for it.
    fair(r) <--
        moves(r), if r.is_strict() && r.has_room_for_a_step(),
        if fired!(r.test().of, "room_for_last_step", [say::moves(r), say::given(*r, || r.has_room_for_a_step())] => say::fair(r));

    // The runner lands on the goal.
    fair(r) <--
        race(r), if r.is_strict() && r.lands_on_goal(),
        if fired!(r.test().of, "whole_steps_to_bound", [say::race(*r), say::given(*r, || r.lands_on_goal())] => say::fair(r));

    // After a wrap, a speed of 2^t meets only numbers below the start, and the same ones for ever.
    fair(r) <--
        must_finish(r), if r.is_strict() && inequalities::is_power_of_two(r.speed()),
        if fired!(r.test().of, "power_of_two_step", [say::race(*r), say::decisive(r.test())] => say::fair(r));

    // a + s*k < b + t*k is a + (s - t)*k < b, where neither side wraps
    fair(r) <--
        lines(p, either), if let Some(sign) = either.predicate.sign(), let c = either.ascending(),
        true_line(p.test, c.left, sign, left), true_line(p.test, c.right, sign, right), if !right.step.is_zero() && !left.step.is_zero(),
        let closes = || { let by = p.known().range(left.step - right.step); by.smin > 0 && by.fits(Unsigned, c.left.step.width()) }, if closes(),
        let r = Race { premise: *p, runner: Line { step: c.left.step - c.right.step, ..c.left }, predicate: c.predicate, goal: c.right.start },
        if fired!(p.test.of, "both_sides_move", [
            say::lines(*p, *either), say::true_line(p.test, c.left, sign), say::true_line(p.test, c.right, sign),
            say::given_on_entry(p.test.of, [left.step, right.step], closes)
        ] => say::fair(r));

    // While a < b, neither a + 1 nor b - 1 wraps.
    fair(r) <--
        lines(p, either), let c = either.ascending(), if matches!(c.predicate, Slt | Ult) && c.left.step.width() > 1,
        if c.left.step.constant() == Some(1) && c.right.step.signed_constant() == Some(-1),
        let r = Race { premise: *p, runner: Line { step: c.left.step.number(2), ..c.left }, predicate: c.predicate, goal: c.right.start },
        if fired!(p.test.of, "sides_meet", [say::lines(*p, *either)] => say::fair(r));

    /// The speed is positive, read as signed.
    relation forward(Race<'a>);
    forward(r) <--
        race(r), hopeful(r.test().of), let is_positive = || r.known().is_positive(r.speed()), if !r.premise.is_relaxed && is_positive(),
        if fired!(r.test().of, "positive_step", [say::race(*r), say::given(*r, is_positive)] => say::forward(r));
    forward(r.assuming(positive)) <--
        race(r), hopeful(r.test().of), if !r.premise.is_relaxed && r.known().range(r.speed()).smax > 0,
        let positive = Assumption::Positive(r.test().of, r.speed()),
        if fired!(r.test().of, "by_assumption", [say::race(*r), say::assumption(positive)] => say::forward(r.assuming(positive)));

    fair(r) <--
        forward(r), heads(r.test(), r.runner, r.sign(), r.is_upward()),
        if fired!(r.test().of, "flags_forbid_wrapping", [say::forward(r), say::heads(r.test(), r.runner, r.sign(), r.is_upward())] => say::fair(r));
    fair(r) <--
        forward(r), true_line(r.test(), r.runner, r.sign(), wide), if wide.step == r.runner.step.resized(Signed, wide.step.width()),
        if fired!(r.test().of, "flags_forbid_wrapping", [say::forward(r), say::true_line(r.test(), r.runner, r.sign())] => say::fair(r));
    fair(r.assuming(no_wrap)) <--
        forward(r), let l = r.test().of, let no_wrap = Assumption::NoWrap(l, r.runner.along(l.counter()), r.sign()),
        if fired!(l, "by_assumption", [say::forward(r), say::assumption(no_wrap)] => say::fair(r.assuming(no_wrap)));

    // Of true integers, x <= n is x < n + 1, and also x - 1 < n. Where neither fits, more bits do.
    fair(strict) <--
        fair(r), if !r.is_strict(),
        let make_strict = || match r.known().range(r.runner.start).room(r.sign(), !r.is_upward()) {
            _ if r.room() > 0 => Some(r.made_strict(0, 1)),
            0 => r.widened().map(|wide| wide.made_strict(0, 1)),
            _ => Some(r.made_strict(-1, 0)),
        },
        if let Some(strict) = make_strict(),
        if fired!(r.test().of, "inclusive_bound", [say::fair(r), say::given(*r, make_strict)] => say::fair(strict));

    // k = ⌈(max(goal, start) - start) / speed⌉
    fails_at(r.premise, k, method) <--
        fair(r), if r.is_strict(), let (k, method) = (r.steps_to_goal(), Method::Distance),
        if fired!(r.test().of, method, [say::fair(r), say::given(*r, || r.steps_to_goal())] => say::fails_at(r.premise, k, method));

    /// One step before its start, the runner would be here, with no wrap between.
    relation one_before(Race<'a>, Expr<'a>);
    one_before(r, before) <--
        fair(r), if r.is_strict() && r.has_firm_speed(), let before = r.runner.start - r.runner.step,
        let is_ordered = || r.speed().constant() == Some(1) || r.known().proves(before, r.predicate, r.runner.start), if is_ordered(),
        if fired!(r.test().of, "step_back", [say::fair(r), say::given(*r, is_ordered)] => say::one_before(r, before));
    one_before(r, before) <--
        fair(r), if r.is_strict() && r.speed().constant().is_some(), true_line(r.test(), r.runner, r.sign(), wide),
        let before = r.runner.start - r.runner.step, if wide.start - wide.step == before.resized(r.sign(), wide.step.width()),
        if fired!(r.test().of, "step_back", [say::fair(r), say::true_line(r.test(), r.runner, r.sign())] => say::one_before(r, before));

    // k = (goal - before - 1) / speed, where a guard has before < goal, as it does in a rotated loop
    fails_at(r.premise, k, method) <--
        one_before(r, before), let method = Method::GuardedDistance,
        let solve = || r.known().proves(*before, r.predicate, r.goal).then(|| r.known().quotient(r.onward(r.goal - *before).plus(-1), r.speed())),
        if let Some(k) = solve(),
        if fired!(r.test().of, method, [say::one_before(r, before), say::given(*r, solve)] => say::fails_at(r.premise, k, method));

    // The count is greatest for the furthest goal, the earliest start and the least speed.
    at_most(r.test().of, most) <--
        fair(r), if r.is_strict() && r.premise.assumed.is_nothing(), let most = r.most_steps(),
        if fired!(r.test().of, "longest_way", [say::fair(r), say::given(*r, || r.most_steps())] => say::at_most(r.test().of, most));
}
