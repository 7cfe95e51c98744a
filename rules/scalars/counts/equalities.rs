//! Counts of tests with `!=` and `==`, which depend on the difference of the sides alone.

crate::rules! { equalities:
    /// The test passes until the line is 0.
    #[cited] relation until_zero(ExitCondition<'a>, Comparison<Expr<'a>>, Line<'a>);
    until_zero(p, c, line) <--
        stays_while(p, c), if c.predicate == Ne,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), if !line.step.is_zero();

    /// The test passes until `stride * k = distance`, modulo 2^width, for a constant stride.
    #[cited] relation congruence(ExitCondition<'a>, Comparison<Expr<'a>>, /* distance */ Expr<'a>, /* stride */ u128);
    congruence(p, c, if step < 0 { line.start } else { -line.start }, step.unsigned_abs()) <--
        until_zero(p, c, line), if let Some(step) = line.step.signed_constant();

    /// Some number of steps of {stride} covers {distance}{p}.
    relation solvable(p: ExitCondition<'a>, distance: Expr<'a>, stride: u128);

    /// A congruence has a solution where the stride's factors of 2 divide the distance.
    #[rule(step_divides_distance)]
    solvable(p, distance, stride) <--
        congruence(p, c, distance, stride), if p.known().has_trailing_zeros(*distance, stride.trailing_zeros());

    /// The congruence of a test that is sure to fail has a solution.
    #[rule(congruence_must_hold)]
    solvable(p, distance, stride) <-- congruence(p, c, distance, stride), decisive(p.test);

    /// The distance may be assumed to have the stride's factors of 2.
    #[rule(assumed_multiple)]
    solvable(p.assuming(multiple), distance, stride) <--
        congruence(p, c, distance, stride), may_assume(p.test.of), if stride % 2 == 0 && distance.constant().is_none(),
        let multiple = ScevPredicate::Multiple(p.test.of, *distance, 1 << stride.trailing_zeros());

    /// 2^t * m * k = d has the least solution (d * m⁻¹ mod 2^width) / 2^t, for odd m
    #[rule(modular_inverse)]
    fails_at(p, k, Method::ModularInverse) <--
        solvable(p, distance, stride), let twos = stride.trailing_zeros(),
        let k = p.known().quotient(distance.times(bits::inverse(stride >> twos)), distance.number(1 << twos));

    /// An induction variable that cannot wrap, and that nothing else can stop, lands on its bound: k = distance / stride
    #[rule(lands_on_bound)]
    fails_at(p, k, Method::LandsOnBound) <--
        lines(p, either), if either.predicate == Ne, inescapable(p.test), for c in either.both_ways(), if c.right.step.is_zero(),
        heads(p.test, c.left, sign, is_upward),
        let (distance, stride) = if *is_upward { (c.right.start - c.left.start, c.left.step) } else { (c.left.start - c.right.start, -c.left.step) },
        (decisive(p.test) | if p.known().is_nonzero(stride)),
        let k = p.known().quotient(distance, stride);

    /// A difference that changes is 0 in the first iteration or not at all: k = (start == 0)
    #[rule(leaves_equality)]
    fails_at(p, k, Method::LeavesEquality) <--
        stays_while(p, c), if c.predicate == Predicate::Eq,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), if p.known().is_nonzero(line.step),
        let k = line.start.number(1) - line.start.is_nonzero();
}
