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

crate::rules! { inequalities:
    /// The test {r.test()} passes only while {r}{r.exit}.
    relation bound_test(r: BoundTest<'a>);
    bound_test(BoundTest { exit: *p, iv: c.left, predicate: c.predicate, bound: c.right.start }) <--
        lines(p, either), if either.predicate.sign().is_some(),
        for c in either.both_ways(), if c.right.step.is_zero() && !c.left.step.is_zero();

    /// A bound that moves is never beyond the end of its range.
    #[rule(furthest_bound)]
    bound_test(r) <--
        compares(t, either), if let Some(sign) = either.predicate.sign(), if t.is_unavoidable(), let k = t.of.counter(),
        for c in either.both_ways(), if t.closed(c.right.wrapped()).varies_in(k),
        if let Some(iv) = t.closed(c.left.wrapped()).line(k), if !iv.step.is_zero() && !iv.start.is_too_large(),
        let bounds = c.right.narrowed_in(c.right.range(), Some(t.block)),
        let furthest = if c.predicate.is_less() { bounds.greatest(sign) } else { bounds.least(sign) },
        let r = BoundTest { exit: ExitCondition { is_relaxed: true, ..ExitCondition::of(*t) }, iv, predicate: c.predicate, bound: iv.start.number(furthest) };

    /// The stated test is sure to fail some time.
    #[cited] relation must_finish(BoundTest<'a>);
    must_finish(r) <-- bound_test(r), if !r.exit.is_relaxed, decisive(r.test());

    /// If the stated test never failed, the IV would overflow, which is undefined.
    #[cited] relation cannot_overrun(BoundTest<'a>);
    cannot_overrun(r) <-- bound_test(r), if !r.exit.is_relaxed, inescapable(r.test()), true_line(r.test(), r.iv, r.sign(), _);

    /// x <= n is x < n + 1, where n is not the greatest number
    #[rule(inclusive_bound)]
    bound_test(r.made_strict(0, 1)) <-- bound_test(r), if !r.is_strict() && r.room() > 0;

    /// x <= n is x < n + 1 in a test that is sure to fail, as the greatest n would never let it
    #[rule(inclusive_bound_is_passed)]
    bound_test(r.made_strict(0, 1)) <-- must_finish(r), if !r.is_strict();

    /// x <= n is x < n + 1, where the greatest n would make the IV overflow
    #[rule(inclusive_bound_without_overrun)]
    bound_test(r.made_strict(0, 1)) <-- cannot_overrun(r), if !r.is_strict();

    /// The step {r.iv.step} is not 0, or the test fails at once.
    relation moves(r: BoundTest<'a>);

    /// The range of the stride, or a guard, excludes 0.
    #[rule(nonzero_step)]
    moves(r) <-- bound_test(r), if r.known().is_nonzero(r.stride());

    /// An IV moves if its test is sure to fail.
    #[rule(must_move)]
    moves(r) <-- must_finish(r);

    /// {r} ends with no wrap first{r.exit}.
    relation ends_unwrapped(r: BoundTest<'a>);

    /// Flags rule out a wrap of an IV that heads for its bound.
    #[rule(flags_forbid_wrapping)]
    ends_unwrapped(r) <-- moves(r), heads(r.test(), r.iv, r.sign(), r.is_upward());

    /// An IV that goes the wrong way, and that nothing else can stop, would break its flags.
    #[rule(overrun_is_undefined)]
    ends_unwrapped(r) <-- moves(r), cannot_overrun(r);

    /// The last step starts below the bound, and there is room for it.
    #[rule(room_for_last_step)]
    ends_unwrapped(r) <-- moves(r), if r.is_strict() && r.has_room_for_a_step();

    /// The IV lands on the bound.
    #[rule(whole_steps_to_bound)]
    ends_unwrapped(r) <-- bound_test(r), if r.is_strict() && r.lands_on_bound();

    /// After a wrap, a stride of 2^t meets only numbers below the start, and the same ones for ever.
    #[rule(power_of_two_step)]
    ends_unwrapped(r) <-- must_finish(r), if r.is_strict() && inequalities::is_power_of_two(r.stride());

    /// a + s*k < b + t*k is a + (s - t)*k < b, where neither side wraps
    #[rule(both_sides_move)]
    ends_unwrapped(r) <--
        lines(p, either), if let Some(sign) = either.predicate.sign(), let c = either.ascending(),
        true_line(p.test, c.left, sign, left), true_line(p.test, c.right, sign, right), if !right.step.is_zero() && !left.step.is_zero(),
        let closing = p.known().range(left.step - right.step), if closing.smin > 0 && closing.fits(Unsigned, c.left.step.width()),
        let r = BoundTest { exit: *p, iv: Line { step: c.left.step - c.right.step, ..c.left }, predicate: c.predicate, bound: c.right.start };

    /// While a < b, neither a + 1 nor b - 1 wraps.
    #[rule(sides_meet)]
    ends_unwrapped(r) <--
        lines(p, either), let c = either.ascending(), if matches!(c.predicate, Slt | Ult) && c.left.step.width() > 1,
        if c.left.step.constant() == Some(1) && c.right.step.signed_constant() == Some(-1),
        let r = BoundTest { exit: *p, iv: Line { step: c.left.step.number(2), ..c.left }, predicate: c.predicate, bound: c.right.start };

    /// The stride {r.stride()} is positive{r.exit}.
    relation forward(r: BoundTest<'a>);

    /// The range of the stride, or a guard, shows it to be positive.
    #[rule(positive_step)]
    forward(r) <-- bound_test(r), may_assume(r.test().of), if !r.exit.is_relaxed && r.known().is_positive(r.stride());

    /// A stride that can be positive may be assumed to be.
    #[rule(assumed_positive)]
    forward(r.assuming(positive)) <--
        bound_test(r), may_assume(r.test().of), if !r.exit.is_relaxed && r.known().range(r.stride()).smax > 0,
        let positive = ScevPredicate::Positive(r.test().of, r.stride());

    /// Flags rule out a wrap of an IV that has a positive stride and heads for its bound.
    #[rule(flags_forbid_wrapping_forward)]
    ends_unwrapped(r) <-- forward(r), heads(r.test(), r.iv, r.sign(), r.is_upward());

    /// An IV that does not wrap has its step as a true integer.
    #[rule(true_line_moves_forward)]
    ends_unwrapped(r) <--
        forward(r), true_line(r.test(), r.iv, r.sign(), wide), if wide.step == r.iv.step.resized(Signed, wide.step.width());

    /// An IV with a positive stride may be assumed not to wrap.
    #[rule(assumed_to_end_unwrapped)]
    ends_unwrapped(r.assuming(no_wrap)) <--
        forward(r), let l = r.test().of, let no_wrap = ScevPredicate::NoWrap(l, r.iv.along(l.counter()), r.sign());

    /// Of true integers, x <= n is x < n + 1, and also x - 1 < n. Where neither fits, more bits do.
    #[rule(inclusive_bound_of_true_integers)]
    ends_unwrapped(strict) <--
        ends_unwrapped(r), if !r.is_strict(),
        if let Some(strict) = match r.known().range(r.iv.start).room(r.sign(), !r.is_upward()) {
            _ if r.room() > 0 => Some(r.made_strict(0, 1)),
            0 => r.widened().map(|wide| wide.made_strict(0, 1)),
            _ => Some(r.made_strict(-1, 0)),
        };

    /// k = ⌈(max(bound, start) - start) / stride⌉
    #[rule(distance)]
    fails_at(r.exit, k, Method::Distance) <--
        ends_unwrapped(r), if r.is_strict(), let k = r.steps_to_bound();

    /// One step before the start {r.iv.start} lies {before}, with no wrap between.
    relation one_before(r: BoundTest<'a>, before: Expr<'a>);

    /// A step of 1 back from the start, or one that guards show to be ordered, does not wrap.
    #[rule(step_back)]
    one_before(r, before) <--
        ends_unwrapped(r), if r.is_strict() && r.has_firm_stride(), let before = r.iv.start - r.iv.step,
        if r.stride().constant() == Some(1) || r.known().proves(before, r.predicate, r.iv.start);

    /// A step back does not wrap if it is the same on the line with bits to spare.
    #[rule(step_back_on_true_line)]
    one_before(r, before) <--
        ends_unwrapped(r), if r.is_strict() && r.stride().constant().is_some(), true_line(r.test(), r.iv, r.sign(), wide),
        let before = r.iv.start - r.iv.step, if wide.start - wide.step == before.resized(r.sign(), wide.step.width());

    /// k = (bound - before - 1) / stride, where a guard has before < bound, as it does in a rotated loop
    #[rule(guarded_distance)]
    fails_at(r.exit, r.known().quotient(r.onward(r.bound - *before).plus(-1), r.stride()), Method::GuardedDistance) <--
        one_before(r, before), if r.known().proves(*before, r.predicate, r.bound);

    /// The count is greatest for the furthest bound, the earliest start and the least stride.
    #[rule(longest_way)]
    at_most(r.test().of, most) <--
        ends_unwrapped(r), if r.is_strict() && r.exit.assumed.is_nothing(), let most = r.most_steps();
}
