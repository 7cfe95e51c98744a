//! What the dependence tests pass along: two executions of accesses, and the equations of their meeting.

use crate::algebra::Counter;
use crate::model::{Node, Provisos};
use crate::polyhedra::{Integer, Interval, System, Unknown};
use crate::rules::prelude::*;

/// May the sink touch a byte that the source has touched, earlier in the same run of the loop?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Question<'a> {
    pub of: Loop<'a>,
    pub source: Access<'a>,
    pub sink: Access<'a>,
    /// In an earlier iteration, or else in the same one.
    pub is_carried: bool,
}

/// Along one dimension, the sink starts `gap` after the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Overlap<'a> {
    pub gap: Integer<'a>,
    pub source_length: Integer<'a>,
    pub sink_length: Integer<'a>,
}

/// Under the provisos, the accesses meet only where they overlap along every dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Model<'a> {
    pub is_flat: bool,
    pub is_affine: bool,
    pub overlaps: &'a [Overlap<'a>],
    pub provisos: Provisos<'a>,
}

impl<'a> Overlap<'a> {
    /// The least and the greatest that the terms of the gap may add up to, where the lengths are constant.
    pub fn window(self) -> Option<(i128, i128)> {
        let constant = self.gap.constant_term();
        let least = 1i128.checked_sub(self.sink_length.constant()?)?.checked_sub(constant)?;
        Some((least, self.source_length.constant()?.checked_sub(1)?.checked_sub(constant)?))
    }

    /// The least and the greatest `d` with `step * d` in the window. The second is the lesser if there is none.
    pub fn multiples(self, step: i128) -> Option<(i128, i128)> {
        let ((least, greatest), size) = (self.window()?, step.checked_abs().filter(|&size| size > 0)?);
        let (first, last) = (least.checked_neg()?.div_euclid(size).checked_neg()?, greatest.div_euclid(size));
        Some(if step > 0 { (first, last) } else { (last.checked_neg()?, first.checked_neg()?) })
    }
}

/// Whether, in one iteration of a loop around both, the first access comes before the second.
pub fn comes_first<'a>(l: Loop<'a>, first: Access<'a>, second: Access<'a>) -> bool {
    let place = |it: Access<'a>| (Node::at(it.block, Some(l)).block().time(), it.number);
    place(first) < place(second)
}

/// The loops around both accesses, innermost first.
pub fn shared_loops<'a>(first: Access<'a>, second: Access<'a>) -> impl Iterator<Item = Loop<'a>> {
    first.loops().filter(move |l| l.contains(second.block))
}

/// Whether neither access moves in the loop, and they lie side by side.
pub fn are_distinct_cells<'a>(l: Loop<'a>, a: Access<'a>, b: Access<'a>) -> bool {
    let clears = |low: Access<'a>, high: Access<'a>| {
        high.address
            .offset_from(low.address)
            .zip(low.greatest_size)
            .is_some_and(|(gap, size)| gap >= size.into())
    };
    clears(a, b) && clears(b, a) && !a.address.varies_in(l.counter()) && !a.address.is_nameless()
}

fn sinks(counter: Counter) -> Counter {
    Counter { header: counter.header.just_after(), ..counter }
}

impl<'a> Question<'a> {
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
        match () {
            _ if !number.varies_in(k) => Some(number),
            _ => number
                .all_leaves(&mut |atom| atom.is_counter() || !atom.varies_in(k))
                .then(|| number.substituted(&replacement)),
        }
    }

    /// Of two things with a start and a length each.
    pub fn overlap(self, source: [Integer<'a>; 2], sink: [Integer<'a>; 2]) -> Option<Overlap<'a>> {
        self.later(source[0]).and(self.later(source[1]))?;
        Some(Overlap {
            gap: self.later(sink[0])? - source[0],
            source_length: source[1],
            sink_length: self.later(sink[1])?,
        })
    }

    pub fn list(self, overlaps: impl AsRef<[Overlap<'a>]>) -> &'a [Overlap<'a>] {
        self.of.function.algebra.arena().alloc_slice_copy(overlaps.as_ref())
    }

    /// By how many iterations of a loop the sink is later.
    pub fn distance(self, l: Loop<'a>) -> Integer<'a> {
        let zero = Integer::new(l.function.algebra, 0);
        zero.counter(sinks(l.counter())) - zero.counter(l.counter())
    }

    /// Answers a question about the executions in which the inequalities hold.
    fn ask<R>(self, mut required: Vec<Integer<'a>>, question: impl FnOnce(&System<'_, 'a>) -> R) -> R {
        required.extend(self.is_carried.then(|| self.distance(self.of).plus(-1)));
        let of_sink = self.sink.block.premises().iter().filter_map(|&it| self.later(it));
        let premises =
            self.source.block.premises().iter().copied().interleave(of_sink).unique().collect_vec();
        question(&System::new(&self.source.block.known(), &required, &premises))
    }

    /// The distances at which the accesses may meet, in the loops from this one inwards. `None` if they never do.
    pub fn distances(self, model: Model<'a>) -> Option<&'a [Interval]> {
        let meets =
            |it: &Overlap<'a>| [(it.gap + it.sink_length).plus(-1), (it.source_length - it.gap).plus(-1)];
        let loops =
            shared_loops(self.source, self.sink).take_while(|&l| Some(l) != self.of.parent()).collect_vec();
        let distances =
            self.ask(model.overlaps.iter().flat_map(meets).collect(), |system| match self.is_carried {
                true => loops.iter().rev().map(|&l| system.bounds_of(self.distance(l))).collect(),
                false => system.may_hold().then(|| vec![Interval::exactly(0)]),
            });
        Some(self.of.function.algebra.arena().alloc_slice_copy(&distances?))
    }

    /// The distances of accesses that always meet.
    pub fn any_distances(self) -> &'a [Interval] {
        let loops = shared_loops(self.source, self.sink).take_while(|&l| Some(l) != self.of.parent()).count();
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
            self.source.block.known()
        };
        let Some(length) = (overlap.source_length + overlap.sink_length).span(&known) else { return false };
        let room = (1i128 << self.source.address.width().min(120)).saturating_sub(length.1);
        let is_beyond = |gap: Integer<'a>| self.ask(vec![gap.plus(-room - 1)], |system| system.may_hold());
        overlap.gap.span(&known).is_some_and(|(least, greatest)| -room <= least && greatest <= room)
            || !is_beyond(overlap.gap) && !is_beyond(-overlap.gap)
    }
}
