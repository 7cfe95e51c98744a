//! The tests that show two accesses never to meet, cheapest first, and the distances of those that may.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum SubscriptTest {
    ZeroIndex,
    SingleIndex,
    Gcd,
    Bounds,
}

ascent::ascent_source! { subscript_tests:
    relation dimension(Question<'a>, Model<'a>, Overlap<'a>);
    dimension(q, m, overlap) <-- model(q, m), for overlap in m.overlaps;

    relation quickly_refuted(Question<'a>, Model<'a>, SubscriptTest);

    // The gap is a constant, and too long.
    quickly_refuted(q, m, SubscriptTest::ZeroIndex) <--
        dimension(q, m, x), if x.gap.constant().is_some(), if x.window().is_some_and(|(least, greatest)| least > 0 || greatest < 0);

    // gap = step * distance + c is too long for every distance from 1 on
    quickly_refuted(q, m, SubscriptTest::SingleIndex) <--
        dimension(q, m, x), if q.is_carried, if let Some(step) = (-x.gap.coefficient(q.of.counter())).constant(),
        if (x.gap - q.setting().distance(q.of).times(step)).constant().is_some(), if x.multiples(step).is_some_and(|(_, last)| last < 1);

    // The gap is a constant plus a multiple of its coefficients' divisor, and no such number is short enough.
    quickly_refuted(q, m, SubscriptTest::Gcd) <--
        dimension(q, m, x), if x.multiples(x.gap.content() as i128).is_some_and(|(first, last)| last < first);

    /// The model rests on a proviso that is not proved.
    relation is_conditional(Question<'a>, Model<'a>);
    is_conditional(q, m) <-- model(q, m), for p in m.provisos.all(), open(q.of, p);

    relation is_settled(Question<'a>);
    is_settled(q) <-- quickly_refuted(q, m, _), !is_conditional(q, m);

    relation unsettled(Question<'a>, Model<'a>);
    unsettled(q, m) <-- model(q, m), if m.is_affine, !is_settled(q), !quickly_refuted(q, m, _), !plainly_meet(q, m);
    relation system(Setting<'a>, &'a [Overlap<'a>]);
    system(q.setting(), m.overlaps) <-- unsettled(q, m);
    relation setting(Setting<'a>);
    setting(s) <-- system(s, _);

    // Any number of index variables, within the bounds of the loops and under the guards of both accesses.
    relation solution(Setting<'a>, &'a [Overlap<'a>], Option<&'a [Interval]>);
    solution(s, overlaps, s.distances(overlaps, premises)) <-- setting(s), let premises = s.premises(), system(s, overlaps);
    relation solved(Question<'a>, Model<'a>, Option<&'a [Interval]>);
    solved(q, m, distances) <-- unsettled(q, m), solution(q.setting(), m.overlaps, distances);

    // Two cells that overlap do so at every distance. Guards could tell more, but not unblock such a loop.
    relation plainly_meet(Question<'a>, Model<'a>);
    solved(q, m, Some(q.setting().any_distances())) <-- plainly_meet(q, m);
    plainly_meet(q, m) <--
        model(q, m), !examined(q.of), if m.overlaps.iter().all(|x| x.gap.constant().is_some() && x.window().is_some()), !quickly_refuted(q, m, _);

    relation refuted(Question<'a>, Model<'a>, SubscriptTest);
    refuted(q, m, test) <-- quickly_refuted(q, m, test);
    refuted(q, m, SubscriptTest::Bounds) <-- solved(q, m, distances), if distances.is_none();

    /// One that assumes nothing comes first, and then the flat one.
    relation proof(Question<'a>, (bool, bool, SubscriptTest, Provisos<'a>));
    proof(q, (true, !m.is_flat, *test, m.provisos)) <-- refuted(q, m, test), is_conditional(q, m);
    proof(q, (false, !m.is_flat, *test, m.provisos)) <-- refuted(q, m, test), !is_conditional(q, m);

    relation refutation(Question<'a>, SubscriptTest, Provisos<'a>);
    refutation(q, best.2, best.3) <--
        question(q), agg best = min(it) in proof(q, it), let needs_bounds = best.2 == SubscriptTest::Bounds,
        if fired!(q.of, best.2, [say::model(*q, !best.1), needs_bounds.then(|| say::space(*q)).unwrap_or_default()] => say::refuted(q)),
        if fired!(q.of, [q.is_carried.then(|| say::refuted(q))] => say::refutations(q.of));

    /// Subscripts tell the distances better than a flat offset does.
    relation estimate(Question<'a>, (bool, &'a [Interval], Provisos<'a>));
    estimate(q, (m.is_flat, *distances, m.provisos)) <-- solved(q, m, found), if let Some(distances) = found;

    relation remaining(Question<'a>, &'a [Interval], Provisos<'a>);
    remaining(q, best.1, best.2) <--
        question(q), !refutation(q, _, _), agg best = min(it) in estimate(q, it),
        if fired!(q.of, "possible_distances", [say::model(*q, best.0), say::space(*q)]
            => say::decided(Dependence { of: q.of, source: q.source, sink: q.sink, distances: Ok(best.1) }));
}
