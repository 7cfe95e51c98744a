//! The operands of tests that cannot wrap.
//!
//! Branching on poison is undefined. So where the wide form of an operand is a line, that line is the
//! operand's true value each time the test is made.

ascent::ascent_source! { wrapping:
    /// Read with the sign, the first line is the second, which has bits to spare.
    relation true_line(Test<'a>, Line<'a>, Sign, Line<'a>);
    true_line(t, line, sign, wide) <--
        headroom(t, x, casted), if let Wide(sign, _) = casted.view, let k = t.of.counter(),
        if let Some(wide) = t.closed(*casted).line(k), if let Some(line) = t.closed(x.wrapped()).line(k),
        if fired!(t.of, "extension_is_a_line", [say::operand(*t, *casted)] => say::true_line(t, line, sign));

    /// The line never passes an end of the numbers of this sign, and moves only up (true) or only down.
    relation heads(Test<'a>, Line<'a>, Sign, bool);
    heads(t, line, sign, is_upward) <--
        true_line(t, line, sign, wide), for (is_upward, predicate) in [(true, Predicate::Sge), (false, Predicate::Sle)],
        let has_sign = || t.of.known().proves(wide.step, predicate, wide.step.number(0)), if has_sign(),
        if fired!(t.of, "sign_of_step",
            [say::true_line(t, line, sign), say::given_on_entry(t.of, [wide.step], has_sign)] => say::heads(t, line, sign, is_upward));

    // In each iteration that starts, the line is still among the numbers.
    at_most(t.of, most()) <--
        always_made(t), true_line(t, line, sign, wide), if let Some(step) = wide.step.signed_constant(), if step != 0,
        let most = || t.of.known().range(line.start).slack(*sign, step > 0) / step.unsigned_abs(),
        if fired!(t.of, "room_before_wrap",
            [say::true_line(t, line, sign), say::given_on_entry(t.of, [line.start], most)] => say::at_most(t.of, most()));

    // From a start that is not negative, a signed rise and an unsigned fall stay where the signs agree.
    heads(t, line, sign.other(), is_upward) <--
        heads(t, line, sign, is_upward), if *is_upward == (*sign == Signed),
        let is_nonnegative = || t.of.known().range(line.start).is_nonnegative(), if is_nonnegative(),
        if fired!(t.of, "signs_agree",
            [say::heads(t, line, sign, is_upward), say::given_on_entry(t.of, [line.start], is_nonnegative)]
            => say::heads(t, line, sign.other(), is_upward));
}
