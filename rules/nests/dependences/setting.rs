//! Two executions of blocks, and the inequalities between their counters.

use super::question::Overlap;
use crate::algebra::Counter;
use crate::facts::Width;
use crate::model::Assumption;
use crate::polyhedra::{Integer, Interval, System, Unknown};
use crate::prelude::*;

/// Of the guards that say that two numbers differ, this many are taken case by case.
const MAX_UNEQUAL: usize = 4;

/// A question without its accesses. In unrolled code, many questions have one setting and one gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setting<'a> {
    pub of: Loop<'a>,
    pub source: Block<'a>,
    pub sink: Block<'a>,
    pub is_carried: bool,
    /// Of the addresses.
    pub width: Width,
}

fn sinks(counter: Counter) -> Counter {
    Counter { header: counter.header.just_after(), ..counter }
}

impl<'a> Setting<'a> {
    /// The integer as the sink sees it, with counters of its own. `None` if anything else varies in it.
    pub fn later(self, number: Integer<'a>) -> Option<Integer<'a>> {
        let k = self.of.counter();
        let is_own = |counter: Counter| counter.header > k.header || counter == k && self.is_carried;
        let replacement = |atom: Atom<'a>| match Unknown::from(atom) {
            Unknown::Counter(counter) if is_own(counter) => Some(number.counter(sinks(counter))),
            Unknown::Binomial(counter, order) if is_own(counter) => {
                Some(number.of(Unknown::Binomial(sinks(counter), order)))
            }
            _ => None,
        };
        self.has_only_counters(number)
            .then(|| if number.varies_in(k) { number.substituted(&replacement) } else { number })
    }

    fn has_only_counters(self, number: Integer<'a>) -> bool {
        let k = self.of.counter();
        !number.varies_in(k) || number.all_leaves(&mut |atom| atom.is_counter() || !atom.varies_in(k))
    }

    /// Of two things with a start and a length each.
    pub fn overlap(self, source: [Integer<'a>; 2], sink: [Integer<'a>; 2]) -> Option<Overlap<'a>> {
        source.iter().all(|&it| self.has_only_counters(it)).then_some(())?;
        Some(Overlap {
            gap: self.later(sink[0])? - source[0],
            source_length: source[1],
            sink_length: self.later(sink[1])?,
        })
    }

    /// The overlap, and one more for each bound of the source and of the sink: 0 <= x < size is -1 < x < size.
    pub fn confined(
        self,
        overlap: Overlap<'a>,
        source: &[Assumption<'a>],
        sink: &[Assumption<'a>],
    ) -> Vec<Overlap<'a>> {
        let within = |bound: &Assumption<'a>, is_sinks: bool| {
            let Assumption::InBounds { subscript, span, size } = *bound else { return None };
            let seen = |number| self.later(number).map(|later| if is_sinks { later } else { number });
            Some(Overlap { gap: seen(subscript)?, source_length: seen(size)?, sink_length: span })
        };
        let bounds = source.iter().map(|it| within(it, false)).chain(sink.iter().map(|it| within(it, true)));
        std::iter::once(overlap).chain(bounds.flatten()).collect()
    }

    /// By how many iterations of a loop the sink is later.
    pub fn distance(self, l: Loop<'a>) -> Integer<'a> {
        let zero = Integer::new(l.function.algebra, 0);
        zero.counter(sinks(l.counter())) - zero.counter(l.counter())
    }

    /// The loops around both blocks, from the innermost out to this one.
    fn loops(self) -> impl Iterator<Item = Loop<'a>> {
        self.source
            .loops()
            .filter(move |l| l.contains(self.sink))
            .take_while(move |&l| Some(l) != self.of.parent())
    }

    /// Integers that are at least 0 whenever both blocks run.
    pub fn constraints(self) -> &'a [Integer<'a>] {
        let of_sink = self.sink.constraints().iter().filter_map(|&it| self.later(it));
        self.of
            .function
            .list(&self.source.constraints().iter().copied().interleave(of_sink).unique().collect_vec())
    }

    /// Answers a question about the executions in which the inequalities hold.
    fn ask<R>(
        self,
        mut required: Vec<Integer<'a>>,
        constraints: &[Integer<'a>],
        question: impl FnOnce(&System<'_, 'a>) -> R,
    ) -> R {
        required.extend(self.is_carried.then(|| self.distance(self.of).plus(-1)));
        self.source.ask(&required, constraints, question)
    }

    /// The distances at which the accesses may meet, in the loops from this one inwards. `None` if they never do.
    pub fn distances(self, overlaps: &[Overlap<'a>], constraints: &[Integer<'a>]) -> Option<&'a [Interval]> {
        let meets =
            |it: &Overlap<'a>| [(it.gap + it.sink_length).plus(-1), (it.source_length - it.gap).plus(-1)];
        let loops = self.loops().collect_vec();
        let required = overlaps.iter().flat_map(meets).collect_vec();
        let distances = self.ask(required.clone(), constraints, |system| match self.is_carried {
            true => loops.iter().rev().map(|&l| system.bounds_of(self.distance(l))).collect(),
            false => system.may_hold().then(|| vec![Interval::exactly(0)]),
        });
        // A guard such as `i != pivot` leaves two cases.
        let is_ruled_out =
            |case: Integer<'a>| !self.ask([&required[..], &[case]].concat(), constraints, |it| it.may_hold());
        let of_sink = self.sink.unequal().filter_map(|it| self.later(it));
        let mut gaps = self.source.unequal().chain(of_sink).take(MAX_UNEQUAL);
        let distances =
            distances.filter(|_| !gaps.any(|x| is_ruled_out(x.plus(-1)) && is_ruled_out((-x).plus(-1))));
        Some(self.of.function.algebra.arena().alloc_slice_copy(&distances?))
    }

    /// Whether one step takes the sink past all that the rest of the gap can make up for, whatever its sign.
    pub fn steps_clear(
        self,
        step: Integer<'a>,
        rest: Integer<'a>,
        x: Overlap<'a>,
        positive: Option<Integer<'a>>,
    ) -> bool {
        let constraints = self.constraints();
        let rising = [step, (x.source_length - step - rest).plus(-1)];
        let falling = [(-step).plus(-1), (x.sink_length + step + rest).plus(-1)];
        [rising, falling].into_iter().all(|case| {
            let required = case.into_iter().chain(positive.map(|it| it.plus(-1)));
            !self.ask(required.collect(), constraints, |system| system.may_hold())
        })
    }

    /// The distances of accesses that always meet.
    pub fn any_distances(self) -> &'a [Interval] {
        let loops = self.loops().count();
        let own =
            if self.is_carried { Interval { least: Some(1), greatest: None } } else { Interval::exactly(0) };
        self.of
            .function
            .algebra
            .arena()
            .alloc_slice_fill_with(loops, |at| if at == 0 { own } else { Interval::default() })
    }

    /// Whether the true gap is so short that the addresses are as far apart as it says.
    pub fn is_short(self, overlap: Overlap<'a>) -> bool {
        let known = if overlap.gap.constant().is_some() {
            self.of.function.known().into()
        } else {
            self.source.known()
        };
        let Some(length) = (overlap.source_length + overlap.sink_length).span(&known) else { return false };
        let room = (1i128 << self.width.min(120)).saturating_sub(length.1);
        let is_never_beyond = || {
            let constraints = self.constraints();
            [overlap.gap, -overlap.gap]
                .iter()
                .all(|gap| !self.ask(vec![gap.plus(-room - 1)], constraints, |it| it.may_hold()))
        };
        overlap.gap.span(&known).is_some_and(|(least, greatest)| -room <= least && greatest <= room)
            || is_never_beyond()
    }
}
