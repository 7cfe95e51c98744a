//! The dependences from one loop to the next, which decide whether the two may be fused.

use super::Setting;
use crate::polyhedra::{Integer, Interval};
use crate::prelude::*;

/// An access of a loop, with its start and its length along each dimension.
pub type Side<'s, 'a> = (Loop<'a>, Access<'a>, &'s [[Integer<'a>; 2]]);

/// By how much the sink's iteration is later in its loop than the source's in its own. `None` if they never meet.
pub fn distance<'a>(
    (first, source, from): Side<'_, 'a>,
    (second, sink, to): Side<'_, 'a>,
) -> Option<Interval> {
    // To the second loop, the counters of the first mean their last values. So the source gets counters of its own.
    let own = Setting { of: first, source: source.block, sink: source.block, is_carried: true, width: 0 };
    let meets = |(&[start, length], &[other, other_length]): (&[Integer<'a>; 2], &[Integer<'a>; 2])| {
        let gap = other - own.later(start)?;
        Some([(gap + other_length).plus(-1), (own.later(length)? - gap).plus(-1)])
    };
    let required = from.iter().zip(to).filter_map(meets).flatten().collect_vec();
    let of_source = source.block.constraints().iter().filter_map(|&it| own.later(it));
    let constraints = sink.block.constraints().iter().copied().interleave(of_source).collect_vec();
    let counter = |l: Loop<'a>| Integer::new(l.function.algebra, 0).counter(l.counter());
    let distance = counter(second) - counter(first) - own.distance(first);
    sink.block.ask(&required, &constraints, |system| system.bounds_of(distance))
}

crate::rules! { neighbours:
    relation shared_base(Loop<'a>, Loop<'a>, Access<'a>, Access<'a>);
    shared_base(first, second, a, b) <--
        next_loop(first, second), touch(first, f, a), touch(second, g, b),
        if (a.may_write() || b.may_write()) && f.root.original() == g.root.original();

    /// The sink of the second loop may touch what the source of the first has, this many iterations later.
    pub relation neighbour_dependence(Loop<'a>, Loop<'a>, Access<'a>, Access<'a>, Interval);
    relation compared(Loop<'a>, Access<'a>, Access<'a>);
    relation across(Loop<'a>, Loop<'a>, Access<'a>, Access<'a>, Option<Interval>);

    // Subscripts of one shape that stay in bounds meet only where they meet in every dimension.
    compared(first, a, b), across(first, second, a, b, found) <--
        shared_base(first, second, a, b), subscripts(first.site(*a), x), subscripts(second.site(*b), y),
        if (x.base, x.element, x.sizes) == (y.base, y.element, y.sizes),
        let found = neighbours::distance((*first, *a, &x.stretches().collect_vec()), (*second, *b, &y.stretches().collect_vec()));
    neighbour_dependence(first, second, a, b, distance) <-- across(first, second, a, b, found), if let Some(distance) = found;
    neighbour_dependence(first, second, a, b, Interval::default()) <-- shared_base(first, second, a, b), !compared(first, a, b);
}
