//! Each test as a comparison of closed forms, and the tests that need no counting.

ascent::ascent_source! { comparisons:
    relation stated(Test<'a>, Comparison<Expr<'a>>);
    stated(t, closed) <--
        compares(t, c), let closed = c.map(|x| t.closed(x.wrapped())),
        if !closed.left.is_too_large() && !closed.right.is_too_large();
    stated(t, Comparison::new(closed, *predicate, closed.number(*bits))) <--
        compares_with(t, x, predicate, bits), let closed = t.closed(x.wrapped()), if !closed.is_too_large();

    /// The test passes wherever the others do.
    relation never_fails(Test<'a>);

    // The ranges of its operands decide it.
    never_fails(t) <-- test(_, t), if let Tested::Condition(c, truth) = t.subject, if c.range().constant() == Some(truth.into());

    // The guards above the test imply it. That is worth asking where only counters vary.
    relation tested(Loop<'a>);
    tested(l) <-- test(l, _);
    relation few_tests(Loop<'a>);
    few_tests(l) <-- tested(l), agg tests = count() in test(l, _), if tests <= MAX_COMPARED_TESTS;
    relation foreseeable(Test<'a>, Comparison<Expr<'a>>);
    foreseeable(t, c) <-- stated(t, c), few_tests(t.of), if [c.left, c.right].iter().all(|side| side.is_free_of_values_in(t.of.counter()));
    never_fails(t) <-- foreseeable(t, c), if t.block.known().holds(*c);

    // So does an earlier part of the same condition.
    never_fails(t) <--
        foreseeable(t, c), test(t.of, earlier), if earlier.block == t.block && earlier < t, stated(earlier, given),
        if t.block.known().given(*given).holds(*c);

    relation live(Loop<'a>, Test<'a>);
    live(l, t) <-- test(l, t), !never_fails(t);

    /// Nothing but this test can end the loop or hold it up.
    relation inescapable(Test<'a>);
    relation sole(Loop<'a>, Test<'a>);
    sole(l, t) <-- tested(l), !may_abandon(l), agg t = only(it) in live(l, it);
    inescapable(t) <-- sole(l, t), !may_stall(l);

    /// The test is sure to fail some time, as the loop must end and has no other way to.
    relation decisive(Test<'a>);
    decisive(t) <-- sole(l, t), must_end(l);
    inescapable(t) <-- decisive(t);

    /// Every iteration that is followed by another has found the comparison true.
    relation stays_while(Premise<'a>, Comparison<Expr<'a>>);
    stays_while(Premise::of(*t), c) <-- stated(t, c), !never_fails(t), if t.is_unavoidable();
    stays_while(Premise { assumed: a.and(*b), ..Premise::of(*t) }, Comparison::new(*left, c.predicate, *right)) <--
        hopeful(l), live(l, t), if t.is_unavoidable(), stated(t, c), hoped(l, c.left, left, a), hoped(l, c.right, right, b);

    // ext x < y is x < trunc y, where y survives the round trip. Zero extensions compare alike in both signs.
    stays_while(p, Comparison::new(x, predicate, c.right.truncated(x.width()))) <--
        stays_while(p, either), for c in either.both_ways(),
        if let Some(AtomKind::Extension(sign, x)) = c.left.kind(), if x.varies_in(p.test.of.counter()),
        if p.known().range(c.right).fits(sign, x.width()),
        let predicate = if sign == Unsigned { c.predicate.with_sign(Unsigned) } else { c.predicate };

    // A test that is sure to fail has a goal that the extension can reach.
    stays_while(p, Comparison::new(x, c.predicate, c.right.truncated(x.width()))) <--
        decisive(t), stays_while(Premise::of(*t), either), let p = Premise::of(*t), for c in either.both_ways(),
        if let Some(AtomKind::Extension(sign, x)) = c.left.kind(), if !c.right.varies_in(t.of.counter()),
        if c.predicate == Ne || sign == Unsigned && matches!(c.predicate, Ult | Ule);

    // x > least is x != least, and x < greatest is x != greatest
    stays_while(p, Comparison::new(c.left, Ne, c.left.number(end))) <--
        stays_while(p, either), for c in either.both_ways(),
        if let Some((sign, bound)) = c.predicate.sign().zip(c.right.constant()), let width = c.left.width(),
        let (end, inward) = if c.predicate.is_less() { (sign.greatest(width), -1) } else { (sign.least(width), 1) },
        if bound == if c.predicate.is_strict() { end } else { end.wrapping_add_signed(inward) & bits::mask(width) };

    relation lines(Premise<'a>, Comparison<Line<'a>>);
    lines(p, Comparison::new(left, c.predicate, right)) <--
        stays_while(p, c), let k = p.test.of.counter(), if let Some((left, right)) = c.left.line(k).zip(c.right.line(k));

    /// The first iteration in which the test fails.
    relation fails_at(Premise<'a>, Expr<'a>, Method);

    fails_at(p, c.left.start.number(0), Method::FailsAtOnce) <--
        lines(p, c), if p.known().holds(c.map(|side| side.start).negated());

    /// The test has the same outcome in every iteration: this bit.
    relation gate(Premise<'a>, Expr<'a>);
    gate(p, c.left.compared(c.predicate, c.right)) <--
        stays_while(p, c), let k = p.test.of.counter(), if !c.left.varies_in(k) && !c.right.varies_in(k);

    // A switch on an invariant stays for good if it takes one of the cases that stay.
    gate(Premise::of(*t), bit) <--
        chooses_among(t, x, cases), if t.is_unavoidable(), let selector = t.closed(x.wrapped()), if !selector.varies_in(t.of.counter()),
        if let Some(bit) = cases.iter().map(|&case| selector.compared(Predicate::Eq, selector.number(case))).reduce(|a, b| a + b),
        if !bit.is_too_large();

    // What must fail some time, and never changes, fails at once.
    fails_at(p, bit.algebra().constant(0, 32), Method::FailsAtOnce) <-- gate(p, bit), decisive(p.test);
}
