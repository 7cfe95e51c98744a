//! Each test as a comparison of closed forms, and the tests that need no counting.

ascent::ascent_source! { comparisons:
    relation stated(Test<'a>, Comparison<Expr<'a>>);
    stated(t, closed) <--
        compares(t, c), let closed = c.map(|x| t.closed(x.wrapped())),
        if !closed.left.is_too_large() && !closed.right.is_too_large(),
        if fired!(t.of, "exit_test", [say::test(*t), say::operand(*t, c.left.wrapped()), say::operand(*t, c.right.wrapped())] => say::stated(*t, closed));
    stated(t, c) <--
        compares_with(t, x, predicate, bits), let closed = t.closed(x.wrapped()), if !closed.is_too_large(),
        let c = Comparison::new(closed, *predicate, closed.number(*bits)),
        if fired!(t.of, "exit_test", [say::test(*t), say::operand(*t, x.wrapped())] => say::stated(*t, c));

    /// The test passes wherever the others do.
    relation never_fails(Test<'a>);

    // The ranges of its operands decide it.
    never_fails(t) <--
        test(_, t), if let Tested::Condition(c, truth) = t.subject, if c.range().constant() == Some(truth.into()),
        if fired!(c, "decided_by_ranges", [say::range(c)] => say::never_fails(t));

    // The guards above the test imply it. That is worth asking where only counters vary.
    relation tested(Loop<'a>);
    tested(l) <-- test(l, _);
    relation few_tests(Loop<'a>);
    few_tests(l) <-- tested(l), agg tests = count() in test(l, _), if tests <= MAX_COMPARED_TESTS;
    relation foreseeable(Test<'a>, Comparison<Expr<'a>>);
    foreseeable(t, c) <-- stated(t, c), few_tests(t.of), if [c.left, c.right].iter().all(|side| side.is_free_of_values_in(t.of.counter()));
    never_fails(t) <--
        foreseeable(t, c), let holds = || t.block.known().holds(*c), if holds(),
        if fired!(t.of, "implied_by_guards", [say::stated(*t, *c), say::given_at(t.block, [c.left, c.right], holds)] => say::never_fails(t));

    // So does an earlier part of the same condition.
    never_fails(t) <--
        foreseeable(t, c), test(t.of, earlier), if earlier.block == t.block && earlier < t, stated(earlier, given),
        let holds = || t.block.known().given(*given).holds(*c), if holds(),
        if fired!(t.of, "implied_by_earlier_test",
            [say::stated(*t, *c), say::stated(*earlier, *given), say::given_at(t.block, [c.left, c.right, given.left, given.right], holds)]
            => say::never_fails(t));

    relation live(Loop<'a>, Test<'a>);
    live(l, t) <-- test(l, t), !idle(l, t);

    relation idle(Loop<'a>, Test<'a>);
    idle(t.of, t) <-- never_fails(t), if fired!(t.of, [say::never_fails(t)] => say::idle_tests(t.of));

    /// Nothing but this test can end the loop or hold it up.
    relation inescapable(Test<'a>);
    relation sole(Loop<'a>, Test<'a>);
    sole(l, t) <-- tested(l), !may_abandon(l), agg t = only(it) in live(l, it);
    inescapable(t) <--
        sole(l, t), !may_stall(l),
        if fired!(l, "only_way_out", [say::sole(t), say::idle_tests(l), say::never_stalls(l)] => say::inescapable(t));

    /// The test is sure to fail some time, as the loop must end and has no other way to.
    relation decisive(Test<'a>);
    decisive(t) <--
        sole(l, t), must_end(l),
        if fired!(l, "only_way_out", [say::sole(t), say::idle_tests(l), say::must_end(l)] => say::decisive(t));
    inescapable(t) <-- decisive(t), if fired!(t.of, "sure_to_fail", [say::decisive(t)] => say::inescapable(t));

    /// Every iteration that is followed by another has found the comparison true.
    relation stays_while(ExitCondition<'a>, Comparison<Expr<'a>>);
    stays_while(ExitCondition::of(*t), c) <-- stated(t, c), !never_fails(t), if t.is_unavoidable();
    stays_while(p, predicated) <--
        may_assume(l), live(l, t), if t.is_unavoidable(), stated(t, c), predicated(l, c.left, left, a), predicated(l, c.right, right, b),
        let (p, predicated) = (ExitCondition { assumed: a.and(*b), ..ExitCondition::of(*t) }, Comparison::new(*left, c.predicate, *right)),
        if fired!(l, "test_under_assumptions",
            [say::stated(*t, *c), say::rewritten(*l, c.left, *left, *a), say::rewritten(*l, c.right, *right, *b)] => say::stays_while(p, predicated));

    // ext x < y is x < trunc y, where y survives the round trip. Zero extensions compare alike in both signs.
    stays_while(p, narrow) <--
        stays_while(p, either), for c in either.both_ways(),
        if let Some(AtomKind::Extension(sign, x)) = c.left.kind(), if x.varies_in(p.test.of.counter()),
        let fits = || p.known().range(c.right).fits(sign, x.width()), if fits(),
        let predicate = if sign == Unsigned { c.predicate.with_sign(Unsigned) } else { c.predicate },
        let narrow = Comparison::new(x, predicate, c.right.truncated(x.width())),
        if fired!(p.test.of, "bound_fits_counter",
            [say::stays_while(*p, *either), say::given_on_entry(p.test.of, [c.right], fits)] => say::stays_while(*p, narrow));

    // A test that is sure to fail has a bound that the extension can reach.
    stays_while(p, narrow) <--
        decisive(t), stays_while(ExitCondition::of(*t), either), let p = ExitCondition::of(*t), for c in either.both_ways(),
        if let Some(AtomKind::Extension(sign, x)) = c.left.kind(), if !c.right.varies_in(t.of.counter()),
        if c.predicate == Ne || sign == Unsigned && matches!(c.predicate, Ult | Ule),
        let narrow = Comparison::new(x, c.predicate, c.right.truncated(x.width())),
        if fired!(t.of, "bound_is_reachable", [say::stays_while(p, *either), say::decisive(t)] => say::stays_while(p, narrow));

    // x > least is x != least, and x < greatest is x != greatest
    stays_while(p, unequal) <--
        stays_while(p, either), for c in either.both_ways(),
        if let Some((sign, bound)) = c.predicate.sign().zip(c.right.constant()), let width = c.left.width(),
        let (end, inward) = if c.predicate.is_less() { (sign.greatest(width), -1) } else { (sign.least(width), 1) },
        if bound == if c.predicate.is_strict() { end } else { end.wrapping_add_signed(inward) & bits::mask(width) },
        let unequal = Comparison::new(c.left, Ne, c.left.number(end)),
        if fired!(p.test.of, "bound_at_the_end", [say::stays_while(*p, *either)] => say::stays_while(*p, unequal));

    relation lines(ExitCondition<'a>, Comparison<Line<'a>>);
    lines(p, Comparison::new(left, c.predicate, right)) <--
        stays_while(p, c), let k = p.test.of.counter(), if let Some((left, right)) = c.left.line(k).zip(c.right.line(k));

    /// The first iteration in which the test fails.
    relation fails_at(ExitCondition<'a>, Expr<'a>, Method);

    fails_at(p, zero, method) <--
        lines(p, c), let fails = || p.known().holds(c.map(|side| side.start).negated()), if fails(),
        let (zero, method) = (c.left.start.number(0), Method::FailsAtOnce),
        if fired!(p.test.of, method,
            [say::lines(*p, *c), say::given_on_entry(p.test.of, [c.left.start, c.right.start], fails)] => say::fails_at(p, zero, method));

    /// The test has the same outcome in every iteration: this bit.
    relation gate(ExitCondition<'a>, Expr<'a>);
    gate(p, bit) <--
        stays_while(p, c), let k = p.test.of.counter(), if !c.left.varies_in(k) && !c.right.varies_in(k),
        let bit = c.left.compared(c.predicate, c.right),
        if fired!(p.test.of, "invariant_test", [say::stays_while(*p, *c)] => say::gate(p, bit));

    // A switch on an invariant stays for good if it takes one of the cases that stay.
    gate(ExitCondition::of(*t), bit) <--
        chooses_among(t, x, cases), if t.is_unavoidable(), let selector = t.closed(x.wrapped()), if !selector.varies_in(t.of.counter()),
        if let Some(bit) = cases.iter().map(|&case| selector.compared(Predicate::Eq, selector.number(case))).reduce(|a, b| a + b),
        if !bit.is_too_large(),
        if fired!(t.of, "invariant_switch", [say::test(*t), say::operand(*t, x.wrapped())] => say::gate(ExitCondition::of(*t), bit));

    // What must fail some time, and never changes, fails at once.
    fails_at(p, zero, method) <--
        gate(p, bit), decisive(p.test), let (zero, method) = (bit.algebra().constant(0, 32), Method::FailsAtOnce),
        if fired!(p.test.of, method, [say::gate(p, bit), say::decisive(p.test)] => say::fails_at(p, zero, method));
}
