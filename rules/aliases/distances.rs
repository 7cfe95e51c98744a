//! The cases whose distance rules out an overlap. Addresses wrap, so a distance is taken modulo 2^width.

use crate::prelude::*;

/// `(s, q, c)` with `distance = s * q + c`, where the terms of `q` have no common scale.
pub fn factored(distance: Expr<'_>) -> Option<(u128, Expr<'_>, u128)> {
    let (scale, constant) = (distance.common_scale(), distance.constant_term());
    let (quotient, _) = (distance - distance.number(constant)).split_multiple(scale)?;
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

ascent::ascent_source! { distances:
    /// Only within one object can a distance that is not constant have a useful range.
    relation spaced(Case<'a>, Expr<'a>);
    spaced(c, distance) <--
        objects(a, b, x, y), if x == y, case(a, b, c), if let Some(distance) = c.distance();

    relation decided(Case<'a>, Verdict, Rule);
    decided(c, verdict, Rule::ConstantDistance) <--
        spaced(c, distance), if let Some(verdict) = distance.signed_constant().and_then(|it| c.pair.at_distance(it)),
        if fired!(c.pair.first.block, Rule::ConstantDistance, [say::distance(c.pair, *distance)] => say::decided(*c, verdict, Rule::ConstantDistance));

    relation varying(Case<'a>, Expr<'a>);
    varying(c, distance) <-- spaced(c, distance), if distance.constant().is_none() && c.pair.sizes().is_some();

    relation distance(Case<'a>, Expr<'a>, Range);
    distance(c, d, c.pair.known().range(*d)) <-- (varying(c, d) | exact_distance(c, d));

    // size of second <= distance <= 2^width - size of first
    decided(c, Verdict::No, rule) <--
        distance(c, d, range), let is_clear = |range: Range| c.pair.is_clear_within(&range), if is_clear(*range), let rule = Rule::DistanceRange,
        if fired!(c.pair.first.block, rule, [say::measured(c.pair, *d, is_clear)] => say::decided(*c, Verdict::No, rule));

    // Wrapping keeps the remainder modulo a power of two.
    decided(c, Verdict::No, rule) <--
        distance(c, d, range), let rule = Rule::DistanceRemainder,
        let is_clear = |range: Range| {
            let modulus = 1 << (range.zeros | range.ones).trailing_ones().min(63);
            c.pair.is_clear_modulo(range.ones % modulus, modulus)
        },
        if is_clear(*range),
        if fired!(c.pair.first.block, rule, [say::measured(c.pair, *d, is_clear)] => say::decided(*c, Verdict::No, rule));

    // A true integer keeps it modulo any divisor of its scales.
    decided(c, Verdict::No, Rule::DistanceRemainder) <--
        exact_distance(c, d), let scale = d.common_scale(), if (1..1 << 64).contains(&scale),
        if c.pair.is_clear_modulo((d.constant_term() as i128).rem_euclid(scale as i128) as u128, scale),
        if fired!(c.pair.first.block, Rule::DistanceRemainder, [say::distance(c.pair, *d)] => say::decided(*c, Verdict::No, Rule::DistanceRemainder));

    /// The distance is `scale * q + constant`, with `q` in one of two ranges.
    relation either_side(Case<'a>, Expr<'a>, u128, [Range; 2], u128);

    // q != 0 is q >= 1 or q <= -1
    either_side(c, d, scale, [Predicate::Sgt, Slt].map(|side| range.satisfying(side, &zero)), constant) <--
        distance(c, d, _), if let Some((scale, q, constant)) = distances::factored(*d),
        let (range, zero) = (c.pair.known().range(q), Range::exactly(0, q.width())), if c.pair.known().differs_from_zero(q);
    either_side(c, d, scale, gaps, constant) <--
        distance(c, d, _), if let Some((scale, q, constant)) = distances::factored(*d), if let Some(gaps) = distances::extension_gaps(q);

    decided(c, Verdict::No, Rule::LeastDistance) <--
        either_side(c, d, scale, sides, constant), let number = |bits: &u128| Range::exactly(*bits, sides[0].width),
        if sides.iter().all(|q| c.pair.is_clear_within(&q.apply(Mul, &number(scale)).apply(Add, &number(constant)))),
        if fired!(c.pair.first.block, Rule::LeastDistance,
            [say::measured(c.pair, *d, |_| distances::factored(*d).map(|(_, q, _)| (c.pair.known().range(q), c.pair.known().differs_from_zero(q))))]
            => say::decided(*c, Verdict::No, Rule::LeastDistance));

    // The guards give distance >= size of second, or distance <= -size of first.
    decided(c, Verdict::No, Rule::GuardedDistance) <--
        distance(c, d, _), if d.terms().len() > 1, if let Some((first, second)) = c.pair.sizes(),
        if first.max(second) < bits::sign_bit(d.width()),
        let is_ordered = || c.pair.known().proves(*d, Predicate::Sge, d.number(second)) || c.pair.known().proves(*d, Predicate::Sle, -d.number(first)),
        if is_ordered(),
        if fired!(c.pair.first.block, Rule::GuardedDistance,
            [say::measured(c.pair, *d, |_| is_ordered())] => say::decided(*c, Verdict::No, Rule::GuardedDistance));
}
