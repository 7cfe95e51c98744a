//! The cases whose distance rules out an overlap. Addresses wrap, so a distance is taken modulo 2^width.

use crate::algebra::Comparison;
use crate::prelude::*;

/// `(s, q, c)` with `distance = s * q + c`, where the terms of `q` have no common scale.
pub fn factored(distance: Expr<'_>) -> Option<(u128, Expr<'_>, u128)> {
    let (scale, constant) = (distance.common_scale(), distance.constant_term());
    let (quotient, _) = distance.without_constant()?.split_multiple(scale)?;
    Some((scale, quotient, constant))
}

/// The two values of `ext (x + d) - ext x`: `d`, and `d` after a wrap.
pub fn extension_gaps(quotient: Expr<'_>) -> Option<[Range; 2]> {
    let [a, b] = quotient.terms() else { return None };
    let (plus, minus) = if a.coefficient == 1 { (a, b) } else { (b, a) };
    let ([high], [low]) = (plus.factors, minus.factors) else { return None };
    let (AtomKind::Extension(sign, x), AtomKind::Extension(same, y)) = (high.kind(), low.kind()) else {
        return None;
    };
    let is_difference =
        sign == same && plus.coefficient == 1 && minus.coefficient == bits::mask(quotient.width());
    let gap = x.offset_from(y).filter(|_| is_difference)?;
    Some([gap, gap.wrapping_sub(1 << x.width())].map(|it| Range::exactly(it, quotient.width())))
}

/// The range of `q`, if that is the difference of two narrower counters of which the guard says that one is less.
pub fn under_guard<'a>(q: Expr<'a>, guard: Comparison<Value<'a>>, at: Value<'a>) -> Option<Range> {
    let (sign, width) = (guard.predicate.sign()?, q.width());
    let counts = |x: Value<'a>| x.is_integer() && x.is_header_phi() && x.width() + 1 < width;
    (matches!(guard.predicate, Slt | Predicate::Ult) && counts(guard.left) && counts(guard.right))
        .then_some(())?;
    let wide = |x: Value<'a>| at.closed_here(x.widened(sign, width).form());
    let (gap, range) =
        (wide(guard.right) - wide(guard.left), Range::between(1, bits::mask(guard.left.width()), width));
    let moved = |op, offset: u128| Range::exactly(offset, width).apply(op, &range);
    q.offset_from(gap)
        .map(|it| moved(Add, it))
        .or_else(|| q.offset_from(-gap).map(|it| moved(BinaryOp::Sub, it)))
}

crate::rules! { distances:
    relation within_one(Value<'a>, Value<'a>);
    within_one(a, b) <-- objects(a, b, x, y), if x == y;

    /// The first address less the second is {distance}.
    relation spaced(Case<'a>, distance: Expr<'a>);

    /// Within one object, a distance is the difference of the addresses. Only there can it have a useful range.
    #[rule(address_difference)]
    spaced(c, distance) <-- within_one(a, b), case(a, b, c), if let Some(distance) = c.distance();

    /// {c} {verdict}.
    relation decided(c: Case<'a>, verdict: Verdict, Rule);

    /// A constant distance and the sizes decide.
    #[rule(constant_distance_in_case)]
    decided(c, verdict, Rule::ConstantDistance) <--
        spaced(c, distance), if let Some(verdict) = distance.signed_constant().and_then(|it| c.pair.at_distance(it));

    #[cited] relation varying(Case<'a>, Expr<'a>);
    varying(c, distance) <-- spaced(c, distance), if distance.constant().is_none() && c.pair.sizes().is_some();

    #[cited] relation distance(Case<'a>, Expr<'a>);
    distance(c, d) <-- (varying(c, d) | exact_distance(c, d));

    /// size of second <= distance <= 2^width - size of first
    #[rule(distance_range)]
    decided(c, Verdict::No, Rule::DistanceRange) <-- distance(c, d), if c.pair.is_clear_within(&c.pair.known().range(*d));

    /// Wrapping keeps the remainder modulo a power of two.
    #[rule(distance_remainder)]
    decided(c, Verdict::No, Rule::DistanceRemainder) <--
        distance(c, d), let range = c.pair.known().range(*d), let modulus = 1 << (range.zeros | range.ones).trailing_ones().min(63),
        if c.pair.is_clear_modulo(range.ones % modulus, modulus);

    /// A true integer keeps its remainder modulo any divisor of its scales.
    #[rule(distance_remainder_of_true_integer)]
    decided(c, Verdict::No, Rule::DistanceRemainder) <--
        exact_distance(c, d), let scale = d.common_scale(), if (1..1 << 64).contains(&scale),
        if c.pair.is_clear_modulo((d.constant_term() as i128).rem_euclid(scale as i128) as u128, scale);

    /// The distance is `scale * q + constant`, with `q` in one of two ranges.
    #[cited] relation either_side(Case<'a>, Expr<'a>, u128, [Range; 2], u128);

    /// q != 0 is q >= 1 or q <= -1
    #[rule(indices_differ)]
    either_side(c, d, scale, [Predicate::Sgt, Slt].map(|side| range.satisfying(side, &zero)), constant) <--
        distance(c, d), if let Some((scale, q, constant)) = distances::factored(*d),
        if c.pair.known().differs_from_zero(q), let (range, zero) = (c.pair.known().range(q), Range::exactly(0, q.width()));

    /// ext (x + d) - ext x is d, or d after a wrap
    #[rule(difference_of_extensions)]
    either_side(c, d, scale, gaps, constant) <--
        distance(c, d), if d.terms().len() == 2, if let Some((scale, q, constant)) = distances::factored(*d),
        if let Some(gaps) = distances::extension_gaps(q);

    /// Two counters that have not met: under lo < hi, q is hi - lo or its negative, but for a constant.
    #[rule(counters_apart)]
    either_side(c, d, scale, [range; 2], constant) <--
        distance(c, d), if c.pair.scope == Scope::Iteration && d.latest_counter().is_some(), if let Some((scale, q, constant)) = distances::factored(*d),
        for guard in c.pair.second.block.guards(), if let Some(range) = distances::under_guard(q, guard.ascending(), c.pair.second.instruction);

    /// The accesses are clear of each other with q in either range.
    #[rule(least_distance)]
    decided(c, Verdict::No, Rule::LeastDistance) <--
        either_side(c, d, scale, sides, constant), let number = |bits: &u128| Range::exactly(*bits, sides[0].width),
        if sides.iter().all(|q| c.pair.is_clear_within(&q.apply(Mul, &number(scale)).apply(Add, &number(constant))));

    /// The guards give distance >= size of second, or distance <= -size of first.
    #[rule(guarded_distance_of_addresses)]
    decided(c, Verdict::No, Rule::GuardedDistance) <--
        distance(c, d), if d.terms().len() > 1, if let Some((first, second)) = c.pair.sizes(),
        if first.max(second) < bits::sign_bit(d.width()),
        if c.pair.known().is_beyond(*d, -(first as i128), second as i128);
}
