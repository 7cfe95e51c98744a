//! Counts of tests with `!=` and `==`, which depend on the difference of the sides alone.

ascent::ascent_source! { equalities:
    /// The test passes until the line is 0.
    relation until_zero(Premise<'a>, Line<'a>);
    until_zero(p, line) <--
        stays_while(p, c), if c.predicate == Ne,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), if !line.step.is_zero();

    /// The test passes until `speed * k = distance`, modulo 2^width, for a constant speed.
    relation congruence(Premise<'a>, /* distance */ Expr<'a>, /* speed */ u128);
    congruence(p, if step < 0 { line.start } else { -line.start }, step.unsigned_abs()) <--
        until_zero(p, line), if let Some(step) = line.step.signed_constant();

    /// The congruence has a solution: the speed's factors of 2 divide the distance.
    relation solvable(Premise<'a>, Expr<'a>, u128);
    solvable(p, distance, speed) <--
        congruence(p, distance, speed), if p.known().has_trailing_zeros(*distance, speed.trailing_zeros());
    solvable(p, distance, speed) <-- congruence(p, distance, speed), decisive(p.test);
    solvable(p.assuming(Assumption::Multiple(p.test.of, *distance, 1 << speed.trailing_zeros())), distance, speed) <--
        congruence(p, distance, speed), hopeful(p.test.of), if speed % 2 == 0 && distance.constant().is_none();

    // 2^t * m * k = d has the least solution (d * m⁻¹ mod 2^width) / 2^t, for odd m
    fails_at(p, p.known().quotient(distance.times(bits::inverse(speed >> twos)), distance.number(1 << twos)), Method::ModularInverse) <--
        solvable(p, distance, speed), let twos = speed.trailing_zeros();

    // A runner that cannot wrap, and that nothing else can stop, lands on its goal: k = distance / speed
    fails_at(p, p.known().quotient(distance, speed), Method::LandsOnBound) <--
        lines(p, either), if either.predicate == Ne, inescapable(p.test), for c in either.both_ways(), if c.right.step.is_zero(),
        heads(p.test, c.left, _, is_upward),
        let (distance, speed) = if *is_upward { (c.right.start - c.left.start, c.left.step) } else { (c.left.start - c.right.start, -c.left.step) },
        (decisive(p.test) | if p.known().is_nonzero(speed));

    // A difference that changes is 0 in the first iteration or not at all: k = (start == 0)
    fails_at(p, line.start.number(1) - line.start.is_nonzero(), Method::LeavesEquality) <--
        stays_while(p, c), if c.predicate == Predicate::Eq,
        if let Some(line) = (c.left - c.right).line(p.test.of.counter()), if p.known().is_nonzero(line.step);
}
