//! Counts of tests with `!=` and `==`, which depend on the difference of the sides alone.

ascent::ascent_source! { equalities:
    /// The test passes until the line is 0.
    relation until_zero(Premise<'a>, Comparison<Expr<'a>>, Line<'a>);
    until_zero(p, c, line) <--
        stays_while(p, c), if c.predicate == Ne,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), if !line.step.is_zero();

    /// The test passes until `speed * k = distance`, modulo 2^width, for a constant speed.
    relation congruence(Premise<'a>, Comparison<Expr<'a>>, /* distance */ Expr<'a>, /* speed */ u128);
    congruence(p, c, if step < 0 { line.start } else { -line.start }, step.unsigned_abs()) <--
        until_zero(p, c, line), if let Some(step) = line.step.signed_constant();

    /// The congruence has a solution: the speed's factors of 2 divide the distance.
    relation solvable(Premise<'a>, Expr<'a>, u128);
    solvable(p, distance, speed) <--
        congruence(p, c, distance, speed), let divides = || p.known().has_trailing_zeros(*distance, speed.trailing_zeros()), if divides(),
        if fired!(p.test.of, "step_divides_distance",
            [say::stays_while(*p, *c), say::given_on_entry(p.test.of, [*distance], divides)] => say::solvable(p, distance, speed));
    solvable(p, distance, speed) <--
        congruence(p, c, distance, speed), decisive(p.test),
        if fired!(p.test.of, "sure_to_fail", [say::stays_while(*p, *c), say::decisive(p.test)] => say::solvable(p, distance, speed));
    solvable(p.assuming(multiple), distance, speed) <--
        congruence(p, c, distance, speed), hopeful(p.test.of), if speed % 2 == 0 && distance.constant().is_none(),
        let multiple = Assumption::Multiple(p.test.of, *distance, 1 << speed.trailing_zeros()),
        if fired!(p.test.of, "by_assumption",
            [say::stays_while(*p, *c), say::assumption(multiple)] => say::solvable(p.assuming(multiple), distance, speed));

    // 2^t * m * k = d has the least solution (d * m⁻¹ mod 2^width) / 2^t, for odd m
    fails_at(p, k, method) <--
        solvable(p, distance, speed), let twos = speed.trailing_zeros(),
        let solve = || p.known().quotient(distance.times(bits::inverse(speed >> twos)), distance.number(1 << twos)),
        let (k, method) = (solve(), Method::ModularInverse),
        if fired!(p.test.of, method,
            [say::solvable(p, distance, speed), say::given_on_entry(p.test.of, [*distance], solve)] => say::fails_at(p, k, method));

    // A runner that cannot wrap, and that nothing else can stop, lands on its goal: k = distance / speed
    fails_at(p, k, method) <--
        lines(p, either), if either.predicate == Ne, inescapable(p.test), for c in either.both_ways(), if c.right.step.is_zero(),
        heads(p.test, c.left, sign, is_upward),
        let (distance, speed) = if *is_upward { (c.right.start - c.left.start, c.left.step) } else { (c.left.start - c.right.start, -c.left.step) },
        (let why = say::decisive, decisive(p.test) | let why = say::inescapable, if p.known().is_nonzero(speed)),
        let (k, method) = (p.known().quotient(distance, speed), Method::LandsOnBound),
        if fired!(p.test.of, method, [
            say::lines(*p, *either), say::heads(p.test, c.left, sign, is_upward), why(p.test),
            say::given_on_entry(p.test.of, [distance, speed], || (p.known().is_nonzero(speed), p.known().quotient(distance, speed)))
        ] => say::fails_at(p, k, method));

    // A difference that changes is 0 in the first iteration or not at all: k = (start == 0)
    fails_at(p, k, method) <--
        stays_while(p, c), if c.predicate == Predicate::Eq,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), let changes = || p.known().is_nonzero(line.step), if changes(),
        let (k, method) = (line.start.number(1) - line.start.is_nonzero(), Method::LeavesEquality),
        if fired!(p.test.of, method,
            [say::stays_while(*p, *c), say::given_on_entry(p.test.of, [line.step], changes)] => say::fails_at(p, k, method));
}
