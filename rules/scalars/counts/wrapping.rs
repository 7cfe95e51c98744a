//! The operands of tests that cannot wrap.
//!
//! Branching on poison is undefined. So where the wide form of an operand is a line, that line is the
//! operand's true value each time the test is made.

crate::rules! { wrapping:
    /// {line.along(t.of.counter())} does not wrap as {sign} number. It is the wide line, which has bits to spare.
    relation true_line(t: Test<'a>, line: Line<'a>, sign: Sign, wide: Line<'a>);

    /// An operand whose extension is a line does not wrap.
    #[rule(extension_is_a_line)]
    true_line(t, line, sign, wide) <--
        headroom(t, x, casted), if let Wide(sign, _) = casted.view, let k = t.of.counter(),
        if let Some(wide) = t.closed(*casted).line(k), if let Some(line) = t.closed(x.wrapped()).line(k);

    /// As {sign} number, {line.along(t.of.counter())} never wraps and never {either(is_upward, "falls", "rises")}.
    relation heads(t: Test<'a>, line: Line<'a>, sign: Sign, is_upward: bool);

    /// A line that does not wrap moves the way of its step.
    #[rule(sign_of_step)]
    heads(t, line, sign, is_upward) <--
        true_line(t, line, sign, wide), for (is_upward, predicate) in [(true, Predicate::Sge), (false, Predicate::Sle)],
        if t.of.known().proves(wide.step, predicate, wide.step.number(0));

    /// In each iteration that starts, the line is still among the numbers.
    #[rule(room_before_wrap)]
    at_most(t.of, t.of.known().range(line.start).slack(*sign, step > 0) / step.unsigned_abs()) <--
        always_made(t), true_line(t, line, sign, wide), if let Some(step) = wide.step.signed_constant(), if step != 0;

    /// From a start that is not negative, a signed rise and an unsigned fall stay where the signs agree.
    #[rule(signs_agree)]
    heads(t, line, sign.other(), is_upward) <--
        heads(t, line, sign, is_upward), if *is_upward == (*sign == Signed),
        if t.of.known().range(line.start).is_nonnegative();
}
