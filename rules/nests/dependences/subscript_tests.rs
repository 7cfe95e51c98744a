//! The tests that show two accesses never to meet, cheapest first, and the distances of those that may.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum SubscriptTest {
    ZeroIndex,
    SingleIndex,
    Gcd,
    Bounds,
    /// Blume and Eigenmann's, for a symbolic stride.
    RangeTest,
}

crate::rules! { subscript_tests:
    #[cited] relation dimension(Question<'a>, Model<'a>, Overlap<'a>);
    dimension(q, m, overlap) <-- model(q, m), for overlap in m.overlaps;

    /// {q}{Term::Needed(m.assumptions, q.source.block)}.
    relation quickly_refuted(q: Question<'a>, m: Model<'a>, SubscriptTest);

    /// The gap is a constant, and too long.
    #[rule(zero_index)]
    quickly_refuted(q, m, SubscriptTest::ZeroIndex) <--
        dimension(q, m, x), if x.gap.constant().is_some(), if x.window().is_some_and(|(least, greatest)| least > 0 || greatest < 0);

    /// gap = step * distance + c is too long for every distance from 1 on
    #[rule(single_index)]
    quickly_refuted(q, m, SubscriptTest::SingleIndex) <--
        dimension(q, m, x), if q.is_carried, if let Some(step) = (-x.gap.coefficient(q.of.counter())).constant(),
        if (x.gap - q.setting().distance(q.of).times(step)).constant().is_some(), if x.multiples(step).is_some_and(|(_, last)| last < 1);

    /// The gap is a constant plus a multiple of its coefficients' divisor, and no such number is short enough.
    #[rule(gcd)]
    quickly_refuted(q, m, SubscriptTest::Gcd) <--
        dimension(q, m, x), if x.multiples(x.gap.content() as i128).is_some_and(|(first, last)| last < first);

    /// Two accesses that each stay within half a step of their row's start cannot reach each other.
    #[rule(half_a_step)]
    quickly_refuted(q, m, SubscriptTest::RangeTest) <-- narrow_band(q, m, _);

    /// The model rests on this assumption, which is not proved.
    relation condition(Question<'a>, Model<'a>, Assumption<'a>);
    condition(q, m, p) <-- model(q, m), for p in m.assumptions.all(), unproved(q.of, p);

    relation is_settled(Question<'a>);
    is_settled(q) <-- quickly_refuted(q, m, _), !condition(q, m, _);

    #[cited] relation unsettled(Question<'a>, Model<'a>);
    unsettled(q, m) <-- model(q, m), if m.is_affine, !is_settled(q), !quickly_refuted(q, m, _), !plainly_meet(q, m);
    relation system(Setting<'a>, &'a [Overlap<'a>]);
    system(q.setting(), m.overlaps) <-- unsettled(q, m);
    relation setting(Setting<'a>);
    setting(s) <-- system(s, _);

    #[cited] relation solution(Setting<'a>, &'a [Overlap<'a>], Option<&'a [Interval]>);
    solution(s, overlaps, s.distances(overlaps, constraints)) <-- setting(s), let constraints = s.constraints(), system(s, overlaps);
    #[cited] relation solved(Question<'a>, Model<'a>, Option<&'a [Interval]>);
    solved(q, m, distances) <-- unsettled(q, m), solution(q.setting(), m.overlaps, distances);

    // Two cells that overlap do so at every distance. Guards could tell more, but not unblock such a loop.
    relation plainly_meet(Question<'a>, Model<'a>);
    solved(q, m, Some(q.setting().any_distances())) <-- plainly_meet(q, m);
    plainly_meet(q, m) <--
        model(q, m), !examined(q.of), if m.overlaps.iter().all(|x| x.gap.constant().is_some() && x.window().is_some()), !quickly_refuted(q, m, _);

    /// {q}{Term::Needed(m.assumptions, q.source.block)}.
    relation refuted(q: Question<'a>, m: Model<'a>, SubscriptTest);
    refuted(q, m, test) <-- quickly_refuted(q, m, test);

    /// The equations have no solution within the bounds of the loops and under the guards of both accesses.
    #[rule(bounds)]
    refuted(q, m, SubscriptTest::Bounds) <-- solved(q, m, distances), if distances.is_none();

    #[cited] relation has_clear_steps(Setting<'a>, Integer<'a>, Integer<'a>, Overlap<'a>, Option<Integer<'a>>);
    relation steps(Setting<'a>, Integer<'a>, Integer<'a>, Overlap<'a>, Option<Integer<'a>>);
    relation is_solved(Question<'a>);
    is_solved(q) <-- (is_settled(q) | solved(q, m, distances), if distances.is_none(), !condition(q, m, _));
    steps(q.setting(), step, rest, m.overlaps[0], m.positive) <-- strided(q, m, step, rest), !is_solved(q);
    has_clear_steps(s, step, rest, x, positive) <-- steps(s, step, rest, x, positive), if s.steps_clear(*step, *rest, *x, *positive);

    /// |step * distance| >= |step| for every distance from 1 on, and the rest of the gap cannot make up for that
    #[rule(range_test)]
    refuted(q, m, SubscriptTest::RangeTest) <--
        strided(q, m, step, rest), has_clear_steps(q.setting(), step, rest, m.overlaps[0], m.positive);
}
