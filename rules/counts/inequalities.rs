//! Counts of tests with `<`, `<=`, `>` and `>=`. The comments speak of an induction variable (IV) that rises.
//!
//! A test ends unwrapped if it fails just when the IV, as a true integer, reaches the bound: the IV
//! moves, and cannot wrap first. Terminates: a test is made strict once, and widened once.

use crate::prelude::*;

/// Whether the expression has at most one bit set.
pub fn is_power_of_two(expr: Expr<'_>) -> bool {
    let is_shifted_one =
        matches!(expr.kind(), Some(AtomKind::Operation(Shl, one, _)) if one.constant() == Some(1));
    is_shifted_one || expr.constant().is_some_and(u128::is_power_of_two)
}

ascent::ascent_source! { inequalities:
    relation bound_test(BoundTest<'a>);
    bound_test(BoundTest { exit: *p, iv: c.left, predicate: c.predicate, bound: c.right.start }) <--
        lines(p, either), if either.predicate.sign().is_some(),
        for c in either.both_ways(), if c.right.step.is_zero() && !c.left.step.is_zero();

    // A bound that moves is never beyond the end of its range.
    bound_test(r) <--
        compares(t, either), if let Some(sign) = either.predicate.sign(), if t.is_unavoidable(), let k = t.of.counter(),
        for c in either.both_ways(), if t.closed(c.right.wrapped()).varies_in(k),
        if let Some(iv) = t.closed(c.left.wrapped()).line(k), if !iv.step.is_zero() && !iv.start.is_too_large(),
        let bounds = c.right.narrowed_in(c.right.range(), Some(t.block)),
        let furthest = if c.predicate.is_less() { bounds.greatest(sign) } else { bounds.least(sign) },
        let r = BoundTest { exit: ExitCondition { is_relaxed: true, ..ExitCondition::of(*t) }, iv, predicate: c.predicate, bound: iv.start.number(furthest) },
        if fired!(t.of, "furthest_bound", [say::test(*t), say::operand(*t, c.left.wrapped()), say::range_in(c.right, Some(t.block))] => say::bound_test(r));

    /// The stated test is sure to fail some time.
    relation must_finish(BoundTest<'a>);
    must_finish(r) <-- bound_test(r), if !r.exit.is_relaxed, decisive(r.test());

    /// If the stated test never failed, the IV would overflow, which is undefined.
    relation cannot_overrun(BoundTest<'a>);
    cannot_overrun(r) <-- bound_test(r), if !r.exit.is_relaxed, inescapable(r.test()), true_line(r.test(), r.iv, r.sign(), _);

    // x <= n is x < n + 1, unless n is the greatest number, and then the test never fails
    bound_test(r.made_strict(0, 1)) <--
        bound_test(r), if !r.is_strict() && r.room() > 0,
        if fired!(r.test().of, "inclusive_bound", [say::bound_test(*r), say::given(*r, || r.room() > 0)] => say::bound_test(r.made_strict(0, 1)));
    bound_test(r.made_strict(0, 1)) <--
        must_finish(r), if !r.is_strict(),
        if fired!(r.test().of, "inclusive_bound", [say::bound_test(*r), say::decisive(r.test())] => say::bound_test(r.made_strict(0, 1)));
    bound_test(r.made_strict(0, 1)) <--
        cannot_overrun(r), if !r.is_strict(),
        if fired!(r.test().of, "inclusive_bound", [say::bound_test(*r), say::cannot_overrun(*r)] => say::bound_test(r.made_strict(0, 1)));

    /// The stride is not 0, or the test fails at once.
    relation moves(BoundTest<'a>);
    moves(r) <--
        bound_test(r), let is_nonzero = || r.known().is_nonzero(r.stride()), if is_nonzero(),
        if fired!(r.test().of, "nonzero_step", [say::bound_test(*r), say::given(*r, is_nonzero)] => say::moves(r));
    moves(r) <-- must_finish(r), if fired!(r.test().of, "sure_to_fail", [say::bound_test(*r), say::decisive(r.test())] => say::moves(r));

    relation ends_unwrapped(BoundTest<'a>);

    // Flags rule out a wrap. An IV that goes the wrong way and cannot be stopped would break them.
    ends_unwrapped(r) <--
        moves(r), heads(r.test(), r.iv, r.sign(), r.is_upward()),
        if fired!(r.test().of, "flags_forbid_wrapping", [say::moves(r), say::heads(r.test(), r.iv, r.sign(), r.is_upward())] => say::ends_unwrapped(r));
    ends_unwrapped(r) <--
        moves(r), cannot_overrun(r),
        if fired!(r.test().of, "overrun_is_undefined", [say::moves(r), say::cannot_overrun(*r)] => say::ends_unwrapped(r));

    // The last step starts below the bound, and there is room for it.
    ends_unwrapped(r) <--
        moves(r), if r.is_strict() && r.has_room_for_a_step(),
        if fired!(r.test().of, "room_for_last_step", [say::moves(r), say::given(*r, || r.has_room_for_a_step())] => say::ends_unwrapped(r));

    // The IV lands on the bound.
    ends_unwrapped(r) <--
        bound_test(r), if r.is_strict() && r.lands_on_bound(),
        if fired!(r.test().of, "whole_steps_to_bound", [say::bound_test(*r), say::given(*r, || r.lands_on_bound())] => say::ends_unwrapped(r));

    // After a wrap, a stride of 2^t meets only numbers below the start, and the same ones for ever.
    ends_unwrapped(r) <--
        must_finish(r), if r.is_strict() && inequalities::is_power_of_two(r.stride()),
        if fired!(r.test().of, "power_of_two_step", [say::bound_test(*r), say::decisive(r.test())] => say::ends_unwrapped(r));

    // a + s*k < b + t*k is a + (s - t)*k < b, where neither side wraps
    ends_unwrapped(r) <--
        lines(p, either), if let Some(sign) = either.predicate.sign(), let c = either.ascending(),
        true_line(p.test, c.left, sign, left), true_line(p.test, c.right, sign, right), if !right.step.is_zero() && !left.step.is_zero(),
        let closes = || { let by = p.known().range(left.step - right.step); by.smin > 0 && by.fits(Unsigned, c.left.step.width()) }, if closes(),
        let r = BoundTest { exit: *p, iv: Line { step: c.left.step - c.right.step, ..c.left }, predicate: c.predicate, bound: c.right.start },
        if fired!(p.test.of, "both_sides_move", [
            say::lines(*p, *either), say::true_line(p.test, c.left, sign), say::true_line(p.test, c.right, sign),
            say::given_on_entry(p.test.of, [left.step, right.step], closes)
        ] => say::ends_unwrapped(r));

    // While a < b, neither a + 1 nor b - 1 wraps.
    ends_unwrapped(r) <--
        lines(p, either), let c = either.ascending(), if matches!(c.predicate, Slt | Ult) && c.left.step.width() > 1,
        if c.left.step.constant() == Some(1) && c.right.step.signed_constant() == Some(-1),
        let r = BoundTest { exit: *p, iv: Line { step: c.left.step.number(2), ..c.left }, predicate: c.predicate, bound: c.right.start },
        if fired!(p.test.of, "sides_meet", [say::lines(*p, *either)] => say::ends_unwrapped(r));

    /// The stride is positive, read as signed.
    relation forward(BoundTest<'a>);
    forward(r) <--
        bound_test(r), may_assume(r.test().of), let is_positive = || r.known().is_positive(r.stride()), if !r.exit.is_relaxed && is_positive(),
        if fired!(r.test().of, "positive_step", [say::bound_test(*r), say::given(*r, is_positive)] => say::forward(r));
    forward(r.assuming(positive)) <--
        bound_test(r), may_assume(r.test().of), if !r.exit.is_relaxed && r.known().range(r.stride()).smax > 0,
        let positive = ScevPredicate::Positive(r.test().of, r.stride()),
        if fired!(r.test().of, "by_assumption", [say::bound_test(*r), say::assumption(positive)] => say::forward(r.assuming(positive)));

    ends_unwrapped(r) <--
        forward(r), heads(r.test(), r.iv, r.sign(), r.is_upward()),
        if fired!(r.test().of, "flags_forbid_wrapping", [say::forward(r), say::heads(r.test(), r.iv, r.sign(), r.is_upward())] => say::ends_unwrapped(r));
    ends_unwrapped(r) <--
        forward(r), true_line(r.test(), r.iv, r.sign(), wide), if wide.step == r.iv.step.resized(Signed, wide.step.width()),
        if fired!(r.test().of, "flags_forbid_wrapping", [say::forward(r), say::true_line(r.test(), r.iv, r.sign())] => say::ends_unwrapped(r));
    ends_unwrapped(r.assuming(no_wrap)) <--
        forward(r), let l = r.test().of, let no_wrap = ScevPredicate::NoWrap(l, r.iv.along(l.counter()), r.sign()),
        if fired!(l, "by_assumption", [say::forward(r), say::assumption(no_wrap)] => say::ends_unwrapped(r.assuming(no_wrap)));

    // Of true integers, x <= n is x < n + 1, and also x - 1 < n. Where neither fits, more bits do.
    ends_unwrapped(strict) <--
        ends_unwrapped(r), if !r.is_strict(),
        let make_strict = || match r.known().range(r.iv.start).room(r.sign(), !r.is_upward()) {
            _ if r.room() > 0 => Some(r.made_strict(0, 1)),
            0 => r.widened().map(|wide| wide.made_strict(0, 1)),
            _ => Some(r.made_strict(-1, 0)),
        },
        if let Some(strict) = make_strict(),
        if fired!(r.test().of, "inclusive_bound", [say::ends_unwrapped(r), say::given(*r, make_strict)] => say::ends_unwrapped(strict));

    // k = ⌈(max(bound, start) - start) / stride⌉
    fails_at(r.exit, k, method) <--
        ends_unwrapped(r), if r.is_strict(), let (k, method) = (r.steps_to_bound(), Method::Distance),
        if fired!(r.test().of, method, [say::ends_unwrapped(r), say::given(*r, || r.steps_to_bound())] => say::fails_at(r.exit, k, method));

    /// One step before its start, the IV would be here, with no wrap between.
    relation one_before(BoundTest<'a>, Expr<'a>);
    one_before(r, before) <--
        ends_unwrapped(r), if r.is_strict() && r.has_firm_stride(), let before = r.iv.start - r.iv.step,
        let is_ordered = || r.stride().constant() == Some(1) || r.known().proves(before, r.predicate, r.iv.start), if is_ordered(),
        if fired!(r.test().of, "step_back", [say::ends_unwrapped(r), say::given(*r, is_ordered)] => say::one_before(r, before));
    one_before(r, before) <--
        ends_unwrapped(r), if r.is_strict() && r.stride().constant().is_some(), true_line(r.test(), r.iv, r.sign(), wide),
        let before = r.iv.start - r.iv.step, if wide.start - wide.step == before.resized(r.sign(), wide.step.width()),
        if fired!(r.test().of, "step_back", [say::ends_unwrapped(r), say::true_line(r.test(), r.iv, r.sign())] => say::one_before(r, before));

    // k = (bound - before - 1) / stride, where a guard has before < bound, as it does in a rotated loop
    fails_at(r.exit, k, method) <--
        one_before(r, before), let method = Method::GuardedDistance,
        let solve = || r.known().proves(*before, r.predicate, r.bound).then(|| r.known().quotient(r.onward(r.bound - *before).plus(-1), r.stride())),
        if let Some(k) = solve(),
        if fired!(r.test().of, method, [say::one_before(r, before), say::given(*r, solve)] => say::fails_at(r.exit, k, method));

    // The count is greatest for the furthest bound, the earliest start and the least stride.
    at_most(r.test().of, most) <--
        ends_unwrapped(r), if r.is_strict() && r.exit.assumed.is_nothing(), let most = r.most_steps(),
        if fired!(r.test().of, "longest_way", [say::ends_unwrapped(r), say::given(*r, || r.most_steps())] => say::at_most(r.test().of, most));
}
