//! Each test as a comparison of closed forms, and the tests that need no counting.

crate::rules! { comparisons:
    /// The test {citing(t, &[t.maker(), t.block.terminator()])} passes only while {c}.
    pub relation stated(t: Test<'a>, c: Comparison<Expr<'a>>);

    /// A branch leaves the loop unless its comparison holds.
    #[rule(exit_test)]
    stated(t, closed) <--
        compares(t, c), let closed = c.map(|x| t.closed(x.wrapped())),
        if !closed.left.is_too_large() && !closed.right.is_too_large();

    /// A switch, a truth or an overflow check is a comparison with a constant.
    #[rule(exit_on_constant)]
    stated(t, c) <--
        compares_with(t, x, predicate, bits), let closed = t.closed(x.wrapped()), if !closed.is_too_large(),
        let c = Comparison::new(closed, *predicate, closed.number(*bits));

    /// The test {t} passes wherever the others do.
    pub relation never_fails(t: Test<'a>);

    /// The ranges of its operands decide the test.
    #[rule(decided_by_ranges)]
    never_fails(t) <--
        test(_, t), if let Tested::Condition(c, truth) = t.subject, if c.range().constant() == Some(truth.into());

    // It is worth asking whether guards imply a test only where nothing but counters varies.
    relation tested(Loop<'a>);
    tested(l) <-- test(l, _);
    relation few_tests(Loop<'a>);
    few_tests(l) <-- tested(l), agg tests = count() in test(l, _), if tests <= MAX_COMPARED_TESTS;
    #[cited] relation foreseeable(Test<'a>, Comparison<Expr<'a>>);
    foreseeable(t, c) <-- stated(t, c), few_tests(t.of), if [c.left, c.right].iter().all(|side| side.is_free_of_values_in(t.of.counter()));

    /// The guards above the test imply it.
    #[rule(implied_by_guards)]
    never_fails(t) <-- foreseeable(t, c), if t.block.known().holds(*c);

    /// An earlier part of the same condition implies the test.
    #[rule(implied_by_earlier_test)]
    never_fails(t) <--
        foreseeable(t, c), test(t.of, earlier), if earlier.block == t.block && earlier < t, stated(earlier, given),
        if t.block.known().given(*given).holds(*c);

    relation live(Loop<'a>, Test<'a>);
    live(l, t) <-- test(l, t), !idle(l, t);

    #[rules_out(live(l), is_uncounted(l))]
    #[cited] relation idle(l: Loop<'a>, Test<'a>);
    idle(t.of, t) <-- (never_fails(t) | errs(t, _));

    /// Only the test {t} can end or hold up {t.of}.
    relation inescapable(t: Test<'a>);
    #[cited] relation sole(Loop<'a>, Test<'a>);
    sole(l, t) <-- tested(l), !may_abandon(l), agg t = only(it) in live(l, it);

    /// No other test can fail, and every iteration ends.
    #[rule(only_way_out)]
    inescapable(t) <-- sole(l, t), !may_stall(l);

    /// The test {t} is sure to fail some time.
    relation decisive(t: Test<'a>);

    /// The loop must end, and has no other way to.
    #[rule(sure_to_fail)]
    decisive(t) <-- sole(l, t), must_end(l);
    inescapable(t) <-- decisive(t);

    /// The test {p.test} passes only while {c}{p}. Every iteration that is followed by another has found that true.
    relation stays_while(p: ExitCondition<'a>, c: Comparison<Expr<'a>>);
    stays_while(ExitCondition::of(*t), c) <-- stated(t, c), !never_fails(t), if t.is_unavoidable();

    /// The sides of a test are what they are under assumptions.
    #[rule(test_under_assumptions)]
    stays_while(p, predicated) <--
        may_assume(l), live(l, t), if t.is_unavoidable(), stated(t, c), predicated(l, c.left, left, a), predicated(l, c.right, right, b),
        let (p, predicated) = (ExitCondition { assumed: a.and(*b), ..ExitCondition::of(*t) }, Comparison::new(*left, c.predicate, *right));

    /// ext x < y is x < trunc y, where y survives the round trip. Zero extensions compare alike in both signs.
    #[rule(bound_fits_counter)]
    stays_while(p, narrow) <--
        stays_while(p, either), for c in either.both_ways(),
        if let Some(AtomKind::Extension(sign, x)) = c.left.kind(), if x.varies_in(p.test.of.counter()),
        if p.known().range(c.right).fits(sign, x.width()),
        let predicate = if sign == Unsigned { c.predicate.with_sign(Unsigned) } else { c.predicate },
        let narrow = Comparison::new(x, predicate, c.right.truncated(x.width()));

    /// A test that is sure to fail has a bound that the extension can reach.
    #[rule(bound_is_reachable)]
    stays_while(p, narrow) <--
        decisive(t), stays_while(ExitCondition::of(*t), either), let p = ExitCondition::of(*t), for c in either.both_ways(),
        if let Some(AtomKind::Extension(sign, x)) = c.left.kind(), if !c.right.varies_in(t.of.counter()),
        if c.predicate == Ne || sign == Unsigned && matches!(c.predicate, Ult | Ule),
        let narrow = Comparison::new(x, c.predicate, c.right.truncated(x.width()));

    /// x > least is x != least, and x < greatest is x != greatest
    #[rule(bound_at_the_end)]
    stays_while(p, unequal) <--
        stays_while(p, either), for c in either.both_ways(),
        if let Some((sign, bound)) = c.predicate.sign().zip(c.right.constant()), let width = c.left.width(),
        let (end, inward) = if c.predicate.is_less() { (sign.greatest(width), -1) } else { (sign.least(width), 1) },
        if bound == if c.predicate.is_strict() { end } else { end.wrapping_add_signed(inward) & bits::mask(width) },
        let unequal = Comparison::new(c.left, Ne, c.left.number(end));

    #[cited] relation lines(ExitCondition<'a>, Comparison<Line<'a>>);
    lines(p, Comparison::new(left, c.predicate, right)) <--
        stays_while(p, c), let k = p.test.of.counter(), if let Some((left, right)) = c.left.line(k).zip(c.right.line(k));

    /// The test {p.test} first fails in iteration {k}{p}.
    relation fails_at(p: ExitCondition<'a>, k: Expr<'a>, Method);

    /// The starts of the two sides fail the test.
    #[rule(fails_at_once)]
    fails_at(p, zero, Method::FailsAtOnce) <--
        lines(p, c), if p.known().holds(c.map(|side| side.start).negated()),
        let zero = c.left.start.number(0);

    /// The test {p.test} has the outcome {bit} in every iteration{p}.
    relation gate(p: ExitCondition<'a>, bit: Expr<'a>);

    /// A comparison of invariants has one outcome.
    #[rule(invariant_test)]
    gate(p, bit) <--
        stays_while(p, c), let k = p.test.of.counter(), if !c.left.varies_in(k) && !c.right.varies_in(k),
        let bit = c.left.compared(c.predicate, c.right);

    /// A switch on an invariant stays for good if it takes one of the cases that stay.
    #[rule(invariant_switch)]
    gate(ExitCondition::of(*t), bit) <--
        chooses_among(t, x, cases), if t.is_unavoidable(), let selector = t.closed(x.wrapped()), if !selector.varies_in(t.of.counter()),
        if let Some(bit) = cases.iter().map(|&case| selector.compared(Predicate::Eq, selector.number(case))).reduce(|a, b| a + b),
        if !bit.is_too_large();

    /// What must fail some time, and never changes, fails at once.
    #[rule(fails_at_once_or_never)]
    fails_at(p, zero, Method::FailsAtOnce) <--
        gate(p, bit), decisive(p.test), let zero = bit.algebra().constant(0, 32);
}
