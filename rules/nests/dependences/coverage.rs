//! Work arrays: what an iteration has surely written by the time it reads, as boxes of subscripts.
//!
//! Terminates: `fills` climbs the loops of a nest.

use crate::algebra::Counter;
use crate::model::{Assumptions, Node, Scope};
use crate::polyhedra::{Integer, Unknown};
use crate::prelude::*;

/// One access is held against the boxes with at most this many systems of inequalities.
const MAX_QUESTIONS: usize = 96;

/// A start and a length along each dimension. A further one is the number of runs of a loop that moves nothing.
pub type Patch<'a> = &'a [[Integer<'a>; 2]];

/// The base, the size of an element and the sizes of the dimensions. Equal subscripts in one are equal addresses.
pub type Shape<'a> = (Value<'a>, i128, &'a [Integer<'a>]);

/// In how many iterations a block that always runs does so, if the loop has one exit and this many back edges.
pub fn runs<'a>(m: Loop<'a>, block: Block<'a>, back_edges: Integer<'a>) -> Option<Integer<'a>> {
    let exit = m.usual_exits().exactly_one().ok().filter(|it| it.from.innermost_loop() == Some(m))?.from;
    Some(back_edges.plus((exit == block || !exit.dominates(block)).into()))
}

/// An integer that is at least 0 in just those iterations.
pub fn remaining<'a>(m: Loop<'a>, block: Block<'a>, back_edges: Integer<'a>) -> Option<Integer<'a>> {
    runs(m, block, back_edges).map(|times| (times - times.counter(m.counter())).plus(-1))
}

/// Whether the access is sure to touch all its bytes, once its instruction runs.
pub fn is_whole(a: Access<'_>) -> bool {
    a.by_call.is_none_or(|it| it.fills)
}

fn names(number: Integer<'_>, k: Counter) -> bool {
    !number.all_leaves(
        &mut |atom| !matches!(atom.into(), Unknown::Counter(it) | Unknown::Binomial(it, _) if it == k),
    )
}

/// All that the first iterations of a loop write, if each writes next to the one before.
pub fn swept<'a>(patch: Patch<'a>, m: Loop<'a>, times: Integer<'a>) -> Option<Patch<'a>> {
    let (k, mut all) = (m.counter(), patch.to_vec());
    match patch.iter().positions(|it| names(it[0], k) || names(it[1], k)).at_most_one().ok()? {
        None => all.push([times.number(0), times]),
        Some(at) => {
            let [start, length] = patch[at];
            let step = Some(start.coefficient(k)).filter(|&it| it == length || it == -length)?;
            let first =
                Some(start - step * start.counter(k)).filter(|&it| !names(it, k) && !names(length, k))?;
            // Two negative factors would make up a length.
            length.constant()?;
            all[at] = [if step == length { first } else { first + step * times.plus(-1) }, length * times];
        }
    }
    Some(m.function.list(&all))
}

/// Whether the box lies within one of the others, wherever the block runs under these limits.
pub fn is_covered<'a>(
    own: Patch<'a>,
    by: &[Patch<'a>],
    block: Block<'a>,
    limits: &[Integer<'a>],
    scope: Scope<'a>,
) -> bool {
    // A length that may wrap where it is counted, such as `m - 1`, often cannot where it is read.
    let as_read = |number: Integer<'a>| {
        number.substituted(&|atom| {
            let Unknown::Parameter(x, sign) = atom.into() else { return None };
            scope
                .read((x, Assumptions::NONE), Some(sign), Node::Block(block))
                .filter(|it| it.1.is_empty())
                .map(|it| it.0)
        })
    };
    let once = [own[0][0].number(0), own[0][0].number(1)];
    let faces = |patch: &Patch<'a>| {
        let sides = patch.iter().zip(own.iter().chain(std::iter::repeat(&once)));
        let all =
            sides.flat_map(|(&[low, room], &[start, length])| [start - low, low + room - start - length]);
        all.map(as_read).filter(|it| it.constant() < Some(0)).collect_vec()
    };
    let boxes = by.iter().map(faces).filter(|it| it.iter().all(|it| it.constant().is_none()));
    let boxes = boxes.ordered_by(Vec::len).dedup().collect_vec();
    let (constraints, mut budget) =
        (limits.iter().chain(block.constraints()).map(|&it| as_read(it)).collect_vec(), MAX_QUESTIONS);
    // Each entry is a part of the iteration space that lies outside the boxes before this one.
    let mut parts = vec![(0, Vec::new())];
    while let Some((next, mut within)) = parts.pop() {
        let Some(faces) = boxes.get(next).filter(|it| it.len() <= budget) else { return false };
        budget -= faces.len();
        for &face in faces {
            let outside = [&within[..], &[(-face).plus(-1)]].concat();
            parts
                .extend(block.ask(&outside, &constraints, |it| it.may_hold()).then_some((next + 1, outside)));
            within.push(face);
        }
    }
    true
}

crate::rules! { coverage:
    /// Iterations meet in the object, and some write goes to the same place in each.
    relation reused(Loop<'a>, Family<'a>);
    reused(l, f) <--
        contended(l, a), if a.may_write() && coverage::is_whole(*a), touch(l, f, a), (scratch(l, f) | examined(l), if privates::is_global(*f)),
        footprint(l.site(*a), print), if print.offset.coefficient(l.counter()).constant() == Some(0);

    relation spans(Loop<'a>, Family<'a>, Access<'a>, coverage::Shape<'a>, Provided<'a, coverage::Patch<'a>>);
    spans(l, f, a, (print.base, 1, &[][..]), (l.function.list(&[[print.offset, print.length]]), print.assumptions)) <--
        reused(l, f), touch(l, f, a), footprint(l.site(*a), print);
    spans(l, f, a, (x.base, x.element, x.sizes), (l.function.list(&x.stretches().collect_vec()), assumed)) <--
        reused(l, f), touch(l, f, a), subscripts(l.site(*a), x), if !x.sizes.is_empty(),
        let assumed = Scope::of(*l).assumptions(Assumptions::NONE, x.assumptions.all().filter(|p| !x.stated_bounds().contains(p)));

    /// In each iteration of the second loop in which the block runs, the write fills the box: at once, or in the
    /// loop that the block heads.
    relation fills(Loop<'a>, Access<'a>, Loop<'a>, Block<'a>, coverage::Shape<'a>, Provided<'a, coverage::Patch<'a>>);
    fills(l, w, m, w.block, shape, patch) <--
        spans(l, _, w, shape, patch), if w.may_write() && !w.instruction.is_ordered() && coverage::is_whole(*w),
        if let Some(m) = w.block.innermost_loop();
    fills(l, w, around, m.header(), shape, (all, Scope::of(*l).assumptions(patch.1, assumed.all()))) <--
        fills(l, w, m, b, shape, patch), if m != l && m.always_runs(*b), if let Some(around) = m.parent(), extent(l, m, count, assumed),
        if let Some(all) = coverage::runs(*m, *b, *count).and_then(|times| coverage::swept(patch.0, *m, times));

    /// The box is written before the access, in the same iteration of the loop.
    relation filled_for(Loop<'a>, Access<'a>, coverage::Shape<'a>, Provided<'a, coverage::Patch<'a>>);
    filled_for(l, a, shape, patch) <--
        fills(l, w, m, b, shape, patch), spans(l, _, a, shape, _), if m.contains(a.block),
        if if w.block.innermost_loop() == Some(*m) { w.instruction.precedes(a.instruction) }
            else { b.dominates(a.block) && b.headed_loop().is_some_and(|it| !it.contains(a.block)) };
    filled_for(l, a, shape, (earlier, patch.1)) <--
        fills(l, _, m, b, shape, patch), if m != l && m.always_runs(*b), if let Some(earlier) = coverage::swept(patch.0, *m, patch.0[0][0].counter(m.counter())),
        spans(l, _, a, shape, _), if m.contains(a.block);

    /// The integer is at least 0 where the block runs, by the count of one of the loops around it.
    relation limit(Loop<'a>, Block<'a>, Provided<'a, Integer<'a>>);
    relation bounded(Loop<'a>, Block<'a>);
    bounded(l, a.block) <-- spans(l, _, a, _, _);
    limit(l, b, (left, *assumed)) <--
        bounded(l, b), for m in Scope::of(*l).loops_at(*b), extent(l, m, count, assumed), if let Some(left) = coverage::remaining(m, *b, *count);

    /// The write fills the same box in each iteration.
    relation refills(Loop<'a>, Access<'a>, Assumptions<'a>);
    refills(l, w, patch.1) <--
        fills(l, w, l, b, _, patch), if l.always_runs(*b) && !patch.0.as_flattened().iter().any(|it| it.varies_in(l.counter())),
        agg exits = all(it) in exit(l, it), if exits.iter().all(|it| !b.dominates(it.from));

    /// All that {a} touches has been written earlier in the same iteration of {l}{assumed}.
    relation covered(l: Loop<'a>, a: Access<'a>, assumed: Assumptions<'a>);

    /// Each execution of an access lies in one of the boxes that are filled before it.
    #[rule(written_before)]
    covered(l, a, assumed) <--
        spans(l, _, a, shape, own), !refills(l, a, _), agg boxes = all(it) in filled_for(l, a, shape, it), agg limits = all(it) in limit(l, a.block, it),
        if coverage::is_covered(own.0, &boxes.iter().map(|it| it.0).collect_vec(), a.block, &limits.iter().map(|it| it.0).collect_vec(), Scope::of(*l)),
        let assumed = Scope::of(*l).assumptions(own.1, boxes.iter().map(|it| it.1).chain(limits.iter().map(|it| it.1)).flat_map(Assumptions::all));

    relation uncovered(Loop<'a>, Family<'a>, Access<'a>);
    uncovered(l, f, a) <-- reused(l, f), touch(l, f, a), !covered(l, a, _), !refills(l, a, _);

    // A cell that no iteration writes may be read as it was before the loop.
    relation leaks(Loop<'a>, Family<'a>);
    leaks(l, f) <-- uncovered(l, f, a), if !a.may_write() || a.instruction.is_ordered(), (contended(l, a) | busy(l, f, _));
    relation work_array(Loop<'a>, Family<'a>);
    work_array(l, f), unexposed(l, f) <-- reused(l, f), !leaks(l, f);

    relation written_unevenly(Loop<'a>, Family<'a>);
    written_unevenly(l, f) <-- uncovered(l, f, a), if a.may_write();
    rewritten(l, f) <-- work_array(l, f), !written_unevenly(l, f);
    assumes(l, p) <-- work_array(l, f), private(l, f), touch(l, f, a), (covered(l, a, all) | refills(l, a, all)), for p in all.all();
}
