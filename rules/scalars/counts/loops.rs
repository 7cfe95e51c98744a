//! From the counts of tests to those of loops.

use super::exit_condition::{ExitCondition, Method};
use crate::prelude::*;

/// How often back edges are taken, as an unsigned number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Count<'a> {
    /// Orders the counts of one test: fewer assumptions, then fewer bits, then a shorter formula.
    cost: (usize, bool, u32),
    pub method: Method,
    pub value: Expr<'a>,
    pub assumed: ScevPredicates<'a>,
}

impl<'a> Count<'a> {
    pub(super) fn new(exit: ExitCondition<'a>, value: Expr<'a>, method: Method) -> Self {
        let (value, assumed) = (exit.known().simplified(value), exit.assumed);
        Count { cost: (assumed.all().len(), value.width() > 64, value.size()), method, value, assumed }
    }

    pub(super) fn stated(count: Value<'a>) -> Self {
        Count {
            cost: Default::default(),
            method: Method::Stated,
            value: count.evolution(),
            assumed: ScevPredicates::NOTHING,
        }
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

    pub(super) fn assuming(self, assumed: ScevPredicates<'a>) -> Self {
        Count { assumed, ..self }
    }

    /// The count if the gate's bit is 1, else 0.
    pub(super) fn gated(self, (bit, assumed): (Expr<'a>, ScevPredicates<'a>)) -> Self {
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

crate::rules! { loops:
    #[cited] relation failure(ExitCondition<'a>, Expr<'a>, Method);
    failure(p, k, method) <-- fails_at(p, k, method);
    failure(p, k, Method::Evaluation) <-- evaluated(p, k);

    #[cited] relation candidate(Test<'a>, Count<'a>);
    candidate(p.test, count) <--
        failure(p, k, method), if !p.is_relaxed && !k.is_too_large(), let count = Count::new(*p, *k, *method);

    #[cited] relation test_count(Loop<'a>, Test<'a>, Count<'a>);
    test_count(l, t, best) <-- live(l, t), agg best = min(it) in candidate(t, it);

    #[cited] relation gate_of(Test<'a>, (Expr<'a>, ScevPredicates<'a>));
    gate_of(p.test, (*bit, p.assumed)) <-- gate(p, bit), !candidate(p.test, _);
    #[cited] relation test_gate(Loop<'a>, Test<'a>, (Expr<'a>, ScevPredicates<'a>));
    test_gate(l, t, first) <-- live(l, t), agg first = min(it) in gate_of(t, it);

    /// Nothing says when this test fails.
    pub relation uncounted(Loop<'a>, Test<'a>);
    uncounted(l, t) <-- live(l, t), !test_count(l, t, _), !test_gate(l, t, _);

    relation is_uncounted(Loop<'a>);
    is_uncounted(l) <-- uncounted(l, _);

    relation has_count(Loop<'a>);
    has_count(l) <-- test_count(l, _, _);

    relation excused(Loop<'a>, ScevPredicate<'a>);
    excused(t.of, ScevPredicate::NoError(t.of, *call)) <-- errs(t, call), !never_fails(t);

    /// {l} takes its back edges {count.value} times{count.assumed}.
    pub relation loop_count(l: Loop<'a>, count: Count<'a>);

    /// A loop's count is the least of its tests', unless a gate is shut.
    #[rule(least_of_tests)]
    loop_count(l, count) <--
        has_count(l), !is_uncounted(l), agg counts = all(it) in test_count(l, _, it), agg gates = all(it) in test_gate(l, _, it),
        if let Some(least) = Count::least(*l, counts.iter().copied()), agg errors = all(it) in excused(l, it),
        let assumed = errors.iter().copied().fold(least.assumed, ScevPredicates::with),
        let count = gates.iter().copied().fold(least.assuming(assumed), Count::gated), if !count.value.is_too_large();

    /// No other test can make a loop end before its first iteration does.
    #[rule(ends_at_once)]
    loop_count(l, count) <--
        has_count(l), is_uncounted(l), agg count = min(it) in test_count(l, _, it), if count.value.is_zero() && count.assumed.is_nothing(),
        !stated_count(l, _);

    /// Where the tests give no count, that of a hook is believed.
    #[rule(stated_count)]
    loop_count(l, Count::stated(*k)) <-- stated_count(l, k), is_uncounted(l);

    #[cited] relation count_of(Loop<'a>, Expr<'a>, ScevPredicates<'a>);
    count_of(l, count.value, count.assumed) <-- explaining(_), loop_count(l, count);

    #[cited] relation exact(Loop<'a>, Expr<'a>);
    exact(l, count.value) <--
        loop_count(l, count),
        if count.assumed.is_nothing();

    /// {l} takes its back edges at most {most} times.
    relation at_most(l: Loop<'a>, most: u128);

    /// The range of any test's count bounds the loop.
    #[rule(range_of_test_count)]
    at_most(l, l.known().range(*k).umax) <-- failure(p, k, _), if p.assumed.is_nothing(), let l = p.test.of;

    /// The range of the loop's count or bound bounds it.
    #[rule(range_of_count)]
    at_most(l, l.known().range(*k).umax) <-- symbolic_bound(l, k);

    #[cited] pub relation bound(Loop<'a>, u128);
    bound(l, least) <-- tested(l), agg least = min(it) in at_most(l, it);

    /// {l} takes its back edges at most {k} times.
    pub relation symbolic_bound(l: Loop<'a>, k: Expr<'a>);
    symbolic_bound(l, k) <-- exact(l, k);

    /// Each test that has a count bounds the loop.
    #[rule(least_of_some_tests)]
    symbolic_bound(l, least.value) <--
        has_count(l), !exact(l, _), agg counts = all(it) in test_count(l, _, it),
        let sure = counts.iter().copied().filter(|it| it.assumed.is_nothing()), if let Some(least) = Count::least(*l, sure.clone());

    /// The header of {l} runs a multiple of {divisor} times.
    pub relation trip_multiple(l: Loop<'a>, divisor: u128);

    /// What divides all terms of the count plus 1 divides it.
    #[rule(divisor_of_count)]
    trip_multiple(l, divisor) <-- exact(l, k), let divisor = loops::trip_multiple(*l, *k);

    /// {l} ends in iteration {last}. That is at least as wide as an address.
    pub relation last_counter(l: Loop<'a>, last: Expr<'a>);

    /// After a loop, its counter is its count.
    #[rule(exit_value)]
    last_counter(l, last) <-- exact(l, k), let last = l.known().resized(*k, Unsigned, k.width().max(64));
}
