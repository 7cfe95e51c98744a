//! From the counts of tests to those of loops.

use super::premise::{Method, Premise};
use crate::rules::prelude::*;

/// How often back edges are taken, as an unsigned number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Count<'a> {
    /// Orders the counts of one test: fewer assumptions, then fewer bits, then a shorter formula.
    cost: (usize, bool, u32),
    pub method: Method,
    pub value: Expr<'a>,
    pub assumed: Assumed<'a>,
}

impl<'a> Count<'a> {
    pub(super) fn new(premise: Premise<'a>, value: Expr<'a>, method: Method) -> Self {
        let (value, assumed) = (premise.known().simplified(value), premise.assumed);
        Count { cost: (assumed.all().len(), value.width() > 64, value.size()), method, value, assumed }
    }

    /// The least of some counts, at the width of the widest.
    pub(super) fn least(l: Loop<'a>, mut counts: impl Iterator<Item = Count<'a>>) -> Option<Self> {
        let lesser = |a: Count<'a>, b: Count<'a>| {
            let width = a.value.width().max(b.value.width());
            let [x, y] = [a, b].map(|it| l.known().resized(it.value, Unsigned, width));
            let value = l.known().extreme(Umin, x, y);
            (!value.is_too_large()).then(|| Count { value, assumed: a.assumed.and(b.assumed), ..a })
        };
        let first = counts.next()?;
        counts.try_fold(first, lesser)
    }

    /// The count if the gate's bit is 1, else 0.
    pub(super) fn gated(self, (bit, assumed): (Expr<'a>, Assumed<'a>)) -> Self {
        Count {
            value: self.value * bit.resized(Unsigned, self.value.width()),
            assumed: self.assumed.and(assumed),
            ..self
        }
    }
}

/// A number that divides `count + 1`.
pub fn trip_multiple<'a>(l: Loop<'a>, count: Expr<'a>) -> u128 {
    let twos = 1 << l.known().range(count.plus(1)).trailing_zeros().min(63);
    let trips = (count.width() <= 64).then(|| l.known().resized(count, Unsigned, 128).plus(1));
    let common =
        |trips: Expr<'a>| bits::gcd(trips.common_scale(), (trips.constant_term() as i128).unsigned_abs());
    let common = trips.map_or(1, common).max(1);
    (common / bits::gcd(common, twos)).checked_mul(twos).unwrap_or(twos)
}

ascent::ascent_source! { loops:
    relation candidate(Test<'a>, Count<'a>);
    candidate(p.test, Count::new(*p, *k, *method)) <-- fails_at(p, k, method), if !p.is_relaxed && !k.is_too_large();
    candidate(p.test, Count::new(*p, *k, Method::Evaluation)) <-- evaluated(p, k);

    relation test_count(Loop<'a>, Test<'a>, Count<'a>);
    test_count(l, t, best) <-- live(l, t), agg best = min(it) in candidate(t, it);

    relation gate_of(Test<'a>, (Expr<'a>, Assumed<'a>));
    gate_of(p.test, (*bit, p.assumed)) <-- gate(p, bit), !candidate(p.test, _);
    relation test_gate(Loop<'a>, Test<'a>, (Expr<'a>, Assumed<'a>));
    test_gate(l, t, first) <-- live(l, t), agg first = min(it) in gate_of(t, it);

    /// Nothing says when this test fails.
    relation uncounted(Loop<'a>, Test<'a>);
    uncounted(l, t) <-- live(l, t), !test_count(l, t, _), !test_gate(l, t, _);

    relation is_uncounted(Loop<'a>);
    is_uncounted(l) <-- uncounted(l, _);

    relation has_count(Loop<'a>);
    has_count(l) <-- test_count(l, _, _);

    /// The least count of the tests, unless a gate is shut.
    relation loop_count(Loop<'a>, Count<'a>);
    loop_count(l, count) <--
        has_count(l), !is_uncounted(l), agg counts = all(it) in test_count(l, _, it), agg gates = all(it) in test_gate(l, _, it),
        if let Some(least) = Count::least(*l, counts.iter().copied()),
        let count = gates.iter().copied().fold(least, Count::gated), if !count.value.is_too_large();

    // No other test can make a loop end before its first iteration does.
    loop_count(l, count) <--
        has_count(l), is_uncounted(l), agg count = min(it) in test_count(l, _, it), if count.value.is_zero() && count.assumed.is_nothing();

    relation exact(Loop<'a>, Expr<'a>);
    exact(l, count.value) <-- loop_count(l, count), if count.assumed.is_nothing();

    /// The back edges are taken at most this often.
    relation at_most(Loop<'a>, u128);
    at_most(p.test.of, p.known().range(*k).umax) <-- (fails_at(p, k, _) | evaluated(p, k)), if p.assumed.is_nothing();
    at_most(l, l.known().range(*k).umax) <-- symbolic_bound(l, k);

    relation bound(Loop<'a>, u128);
    bound(l, least) <-- tested(l), agg least = min(it) in at_most(l, it);

    /// Each test that has a count bounds the loop.
    relation symbolic_bound(Loop<'a>, Expr<'a>);
    symbolic_bound(l, k) <-- exact(l, k);
    symbolic_bound(l, least.value) <--
        has_count(l), !exact(l, _), agg counts = all(it) in test_count(l, _, it),
        if let Some(least) = Count::least(*l, counts.iter().copied().filter(|it| it.assumed.is_nothing()));

    /// The header runs a multiple of this many times.
    relation trip_multiple(Loop<'a>, u128);
    trip_multiple(l, loops::trip_multiple(*l, *k)) <-- exact(l, k);

    /// The loop's counter once the loop has ended, at least as wide as an address.
    relation last_counter(Loop<'a>, Expr<'a>);
    last_counter(l, l.known().resized(*k, Unsigned, k.width().max(64))) <-- exact(l, k);
}
