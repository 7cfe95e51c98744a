//! What the dependence tests pass along: two executions of accesses, and the equations of their meeting.

use std::hash::{Hash, Hasher};

use super::setting::Setting;
use crate::model::{Assumption, Assumptions, Node};
use crate::polyhedra::Integer;
use crate::prelude::*;

/// May the sink touch a byte that the source has touched, earlier in the same run of the loop?
pub type Question<'a> = Hashed<'a, Meeting<'a>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Meeting<'a> {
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

/// Under the assumptions, the accesses meet only where they overlap along every dimension.
pub type Model<'a> = Hashed<'a, Equations<'a>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Equations<'a> {
    pub is_flat: bool,
    pub is_affine: bool,
    /// A stride that the assumptions take to be positive.
    pub positive: Option<Integer<'a>>,
    pub overlaps: &'a [Overlap<'a>],
    pub assumptions: Assumptions<'a>,
}

impl Equations<'_> {
    /// 0 for the subscripts of a descriptor, 1 for others, and 2 for a flat offset.
    pub fn rank(self) -> u8 {
        let is_described = self.assumptions.all().any(|it| matches!(it, Assumption::Conforms(_)));
        u8::from(!is_described) + u8::from(self.is_flat)
    }
}

/// A question has few.
impl Hash for Equations<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.is_flat, self.positive).hash(state);
    }
}

impl<'a> From<Meeting<'a>> for Term<'a> {
    fn from(q: Meeting<'a>) -> Self {
        let when = either(
            q.is_carried,
            "has touched in an earlier iteration of",
            "has touched in the same iteration of",
        );
        joined(" ", [q.sink.into(), "never touches what".into(), q.source.into(), when, q.of.into()])
    }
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
    let place = |it: Access<'a>| {
        (Node::at(it.block, Some(l)).block().time(), it.block, it.instruction.position(), it.number)
    };
    place(first) < place(second)
}

/// The loops around both accesses, innermost first.
pub fn shared_loops<'a>(first: Access<'a>, second: Access<'a>) -> impl Iterator<Item = Loop<'a>> {
    first.loops().filter(move |l| l.contains(second.block))
}

/// Whether neither access moves in the loop, and they lie side by side.
pub fn are_distinct_cells<'a>(l: Loop<'a>, a: Access<'a>, b: Access<'a>) -> bool {
    let clears = |low: Access<'a>, high: Access<'a>| {
        high.address()
            .offset_from(low.address())
            .zip(low.greatest_size)
            .is_some_and(|(gap, size)| gap >= size.into())
    };
    clears(a, b) && clears(b, a) && !a.address().varies_in(l.counter()) && !a.address().is_nameless()
}

pub fn ask<'a>(of: Loop<'a>, source: Access<'a>, sink: Access<'a>, is_carried: bool) -> Question<'a> {
    of.function.hashed(Meeting { of, source, sink, is_carried })
}

impl<'a> Meeting<'a> {
    /// A model whose first overlap is that of the offsets.
    pub fn flat(self, is_affine: bool, overlaps: &[Overlap<'a>], assumptions: Assumptions<'a>) -> Model<'a> {
        let overlaps = self.of.function.list(overlaps);
        self.of.function.hashed(Equations { is_flat: true, is_affine, positive: None, overlaps, assumptions })
    }

    /// A model with one overlap for each dimension.
    pub fn by_subscripts(self, overlaps: &[Overlap<'a>], assumptions: Assumptions<'a>) -> Model<'a> {
        let overlaps = self.of.function.list(overlaps);
        self.of.function.hashed(Equations {
            is_flat: false,
            is_affine: true,
            positive: None,
            overlaps,
            assumptions,
        })
    }

    /// If the gap is a symbolic step times the distance, plus what an inner loop adds to one offset and takes from the other, plus a constant:
    /// the bounds on those parts under which they cannot make up for one step. `None` if they cannot hold.
    pub fn within_half_a_step(
        self,
        x: Overlap<'a>,
        source: Integer<'a>,
        sink: Integer<'a>,
    ) -> Option<Vec<Assumption<'a>>> {
        let (k, setting) = (self.of.counter(), self.setting());
        let step = Some(source.coefficient(k)).filter(|it| it.constant().is_none() && !it.varies_in(k))?;
        let inner = |offset: Integer<'a>| {
            let counters = offset.counters().filter(|it| it.header > k.header).unique();
            counters
                .map(|it| Some(offset.counter(it).times(offset.coefficient(it).constant()?)))
                .reduce(|a, b| Some(a? + b?))?
        };
        let (first, second) = (inner(source)?, inner(sink)?);
        (first == -second).then_some(())?;
        let rest = (x.gap - step * setting.distance(self.of) - setting.later(second)? + first).constant()?;
        let room =
            step.magnitude().plus(-rest.abs() - x.source_length.constant()?.max(x.sink_length.constant()?));
        let bounds = [(self.source, first), (self.sink, second)].into_iter().flat_map(|(a, part)| {
            let sides = [room - part.times(2), room + part.times(2)].into_iter();
            // The one that the counters make greater follows from the other.
            sides
                .filter(move |&it| !a.block.proves(it - room) || a.block.proves(room - it))
                .map(move |it| (a.block, it))
        });
        let stated = |(block, it): (Block<'a>, Integer<'a>)| {
            Some(Assumption::NonNegative(it)).filter(|it| it.can_hold_in(block))
        };
        bounds.map(stated).collect()
    }

    pub fn setting(self) -> Setting<'a> {
        let (source, sink, width) = (self.source.block, self.sink.block, self.source.address().width());
        Setting { of: self.of, source, sink, is_carried: self.is_carried, width }
    }
}
