//! Counts of tests with `!=` and `==`, which depend on the difference of the sides alone.

ascent::ascent_source! { equalities:
    /// The test passes until the line is 0.
    relation until_zero(ExitCondition<'a>, Comparison<Expr<'a>>, Line<'a>);
    until_zero(p, c, line) <--
        stays_while(p, c), if c.predicate == Ne,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), if !line.step.is_zero();

    /// The test passes until `stride * k = distance`, modulo 2^width, for a constant stride.
    relation congruence(ExitCondition<'a>, Comparison<Expr<'a>>, /* distance */ Expr<'a>, /* stride */ u128);
    congruence(p, c, if step < 0 { line.start } else { -line.start }, step.unsigned_abs()) <--
        until_zero(p, c, line), if let Some(step) = line.step.signed_constant();

    /// The congruence has a solution: the stride's factors of 2 divide the distance.
    relation solvable(ExitCondition<'a>, Expr<'a>, u128);
    solvable(p, distance, stride) <--
        congruence(p, c, distance, stride), let divides = || p.known().has_trailing_zeros(*distance, stride.trailing_zeros()), if divides(),
        if fired!(p.test.of, "step_divides_distance",
            [say::stays_while(*p, *c), say::given_on_entry(p.test.of, [*distance], divides)] => say::solvable(p, distance, stride));
    solvable(p, distance, stride) <--
        congruence(p, c, distance, stride), decisive(p.test),
        if fired!(p.test.of, "sure_to_fail", [say::stays_while(*p, *c), say::decisive(p.test)] => say::solvable(p, distance, stride));
    solvable(p.assuming(multiple), distance, stride) <--
        congruence(p, c, distance, stride), may_assume(p.test.of), if stride % 2 == 0 && distance.constant().is_none(),
        let multiple = ScevPredicate::Multiple(p.test.of, *distance, 1 << stride.trailing_zeros()),
        if fired!(p.test.of, "by_assumption",
            [say::stays_while(*p, *c), say::assumption(multiple)] => say::solvable(p.assuming(multiple), distance, stride));

    // 2^t * m * k = d has the least solution (d * m⁻¹ mod 2^width) / 2^t, for odd m
    fails_at(p, k, method) <--
        solvable(p, distance, stride), let twos = stride.trailing_zeros(),
        let solve = || p.known().quotient(distance.times(bits::inverse(stride >> twos)), distance.number(1 << twos)),
        let (k, method) = (solve(), Method::ModularInverse),
        if fired!(p.test.of, method,
            [say::solvable(p, distance, stride), say::given_on_entry(p.test.of, [*distance], solve)] => say::fails_at(p, k, method));

    // An induction variable that cannot wrap, and that nothing else can stop, lands on its bound: k = distance / stride
    fails_at(p, k, method) <--
        lines(p, either), if either.predicate == Ne, inescapable(p.test), for c in either.both_ways(), if c.right.step.is_zero(),
        heads(p.test, c.left, sign, is_upward),
        let (distance, stride) = if *is_upward { (c.right.start - c.left.start, c.left.step) } else { (c.left.start - c.right.start, -c.left.step) },
        (let why = say::decisive, decisive(p.test) | let why = say::inescapable, if p.known().is_nonzero(stride)),
        let (k, method) = (p.known().quotient(distance, stride), Method::LandsOnBound),
        if fired!(p.test.of, method, [
            say::lines(*p, *either), say::heads(p.test, c.left, sign, is_upward), why(p.test),
            say::given_on_entry(p.test.of, [distance, stride], || (p.known().is_nonzero(stride), p.known().quotient(distance, stride)))
        ] => say::fails_at(p, k, method));

    // A difference that changes is 0 in the first iteration or not at all: k = (start == 0)
    fails_at(p, k, method) <--
        stays_while(p, c), if c.predicate == Predicate::Eq,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), let changes = || p.known().is_nonzero(line.step), if changes(),
        let (k, method) = (line.start.number(1) - line.start.is_nonzero(), Method::LeavesEquality),
        if fired!(p.test.of, method,
            [say::stays_while(*p, *c), say::given_on_entry(p.test.of, [line.step], changes)] => say::fails_at(p, k, method));
}
