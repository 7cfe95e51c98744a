//! Comparisons that come to "this line is 0", and the other lines that are 0 at the same time.

use super::registers;
use crate::prelude::*;

/// The value at which a rising line first fails `line < bound`, if it cannot step over that.
pub fn limit<'a>(
    l: Loop<'a>,
    line: Line<'a>,
    sign: Sign,
    bound: Expr<'a>,
    is_rising: bool,
) -> Option<Expr<'a>> {
    let speed =
        line.step.signed_constant().filter(|&step| step != 0 && (step > 0) == is_rising)?.unsigned_abs();
    let closed = registers::closed(l, line.start).zip(registers::closed(l, bound));
    let ends = closed.map(|(start, bound)| if is_rising { (start, bound) } else { (bound, start) });
    let lands = ends.is_some_and(|(low, high)| {
        l.known().proves(low, Predicate::less(sign, false), high)
            && (speed == 1 || l.known().divides_distance(speed, low, high, sign))
    });
    let furthest = || bound.apply(if is_rising { sign.max_op() } else { sign.min_op() }, line.start);
    if lands { Some(bound) } else { (speed == 1 && registers::root(l, bound).is_none()).then(furthest) }
}

/// `x <= b` as `x < b + 1`, and `x >= b` as `x > b - 1`, where there is such a number.
pub fn strict_bound<'a>(l: Loop<'a>, predicate: Predicate, bound: Expr<'a>) -> Option<Expr<'a>> {
    if predicate.is_strict() {
        return Some(bound);
    }
    let room = l.known().range(registers::closed(l, bound)?).room(predicate.sign()?, predicate.is_less());
    (room > 0).then(|| bound.plus(if predicate.is_less() { 1 } else { -1 }))
}

/// A distance as a wider number. `zext (n - 1)` is `zext n - 1` where `n` is not 0.
pub fn widened<'a>(l: Loop<'a>, distance: Expr<'a>, width: u8) -> Expr<'a> {
    let trips = distance.plus(1);
    let is_shorter =
        trips.constant_term() == 0 && registers::closed(l, trips).is_some_and(|it| l.known().is_nonzero(it));
    if is_shorter { trips.resized(Unsigned, width).plus(-1) } else { distance.resized(Unsigned, width) }
}

/// How many of the high bits of a number that is at most `most` are clear.
pub fn spare_bits(most: u128, width: u8) -> u32 {
    (u32::from(width) + most.leading_zeros()).saturating_sub(128)
}

crate::rules! { zero_tests:
    /// The comparison has no use but this block's branch, so it can be made again just before that.
    relation decides(Value<'a>, Block<'a>);
    decides(c, b) <-- branch(b, c, _, _), compare(c, _, _, _), agg users = count() in operand(_, c, _), if users == 1;

    /// Every iteration makes the comparison, and the loop goes on only if it has this truth.
    relation must_be(Value<'a>, bool);
    must_be(c, l.contains(*yes)) <--
        subject(l, _), decides(c, b), branch(b, c, yes, no), if l.always_runs(*b) && l.contains(*yes) != l.contains(*no);

    /// The comparison is `line predicate 0`, for `==` or `!=`.
    pub relation zero_test(Value<'a>, Predicate, Expr<'a>);

    // (x == y) = (x - y == 0)
    zero_test(c, predicate, *a - *b) <--
        subject(l, _), compare(c, predicate, x, y), if predicate.sign().is_none(), line(x, a), line(y, b),
        (inductive(x, _) | inductive(y, _)), if (*a - *b).varies_in(l.counter());

    // A line that must stay short of a bound does so until it equals its limit.
    zero_test(c, Ne.given(*truth), *runner - limit) <--
        subject(l, _), must_be(c, truth), compare(c, predicate, x, y),
        for stay in Comparison::new(*x, predicate.given(*truth), *y).both_ways(), if let Some(sign) = stay.predicate.sign(),
        inductive(stay.left, runner), line(stay.right, bound), if !bound.varies_in(l.counter()),
        if let Some(strict) = comparisons::strict_bound(*l, stay.predicate, *bound),
        if let Some(limit) = comparisons::limit(*l, registers::line(*l, *runner), sign, strict, stay.predicate.is_less());

    /// The loop ends when the line is 0, at the latest.
    relation ends_at_zero(Value<'a>, Expr<'a>, Line<'a>);
    ends_at_zero(c, expr, registers::line(*l, *expr)) <--
        subject(l, _), zero_test(c, predicate, expr), must_be(c, truth), if predicate.given(*truth) == Ne;

    /// Whenever the comparison is made, this line is 0 exactly if its own is, even after a shift to the left
    /// by so many bits.
    pub relation equivalent(Value<'a>, Expr<'a>, u32);
    equivalent(c, expr, 0) <-- zero_test(c, _, expr);

    /// The line is plus or minus `distance - k`, which never passes 0.
    relation counts_down(Value<'a>, Expr<'a>, /* distance */ Expr<'a>);
    counts_down(c, expr, line.start * -line.step) <-- ends_at_zero(c, expr, line), if matches!(line.step.signed_constant(), Some(1 | -1));

    // 0 <= distance - k <= distance
    equivalent(c, expr, comparisons::spare_bits(l.known().range(closed).umax, expr.width())) <--
        subject(l, _), counts_down(c, expr, distance), if let Some(closed) = registers::closed(*l, *distance);

    // The same count in the width of the loop's widest line.
    relation line_width(u8);
    line_width(expr.width()) <-- inductive(_, expr);
    equivalent(c, Line { start, step: start.number(u128::MAX) }.along(l.counter()), u32::from(width - distance.width())) <--
        subject(l, _), counts_down(c, _, distance), agg width = max(it) in line_width(it), if width > distance.width(),
        if !registers::leaves(*distance).into_iter().any(|leaf| registers::is_pointer(*l, leaf)),
        let start = comparisons::widened(*l, *distance, width);

    /// No defined run takes the back edge more often.
    relation at_most(u128);
    at_most(most) <-- subject(l, _), if let Some(most) = l.most_back_edges();

    // An access in every iteration stays in one object, which is smaller than half the address space.
    at_most(bits::sign_bit(p.width()) / stride.unsigned_abs() + 1) <--
        subject(l, _), accesses(v, p, size), if size.bytes > 0 && v.block().is_some_and(|b| l.contains(b) && l.always_runs(b)),
        inductive(p, address), if p.has(Inbounds) || p.is_phi() && p.operands().any(|it| l.defines(it) && it.has(Inbounds)),
        if let Some(stride) = registers::line(*l, *address).step.signed_constant(), if stride.unsigned_abs() < bits::sign_bit(p.width()) / 2;

    // Where nothing else can end the loop, the line is step * (k - count), and count <= most.
    equivalent(c, expr, comparisons::spare_bits(most.saturating_mul(step.unsigned_abs()), expr.width())) <--
        subject(l, _), !may_stop(l), agg exits = count() in exit(_), if exits == 1, agg most = min(it) in at_most(it),
        ends_at_zero(c, expr, line), if let Some(step) = line.step.signed_constant();
}
