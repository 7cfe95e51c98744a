//! The accesses whose base plus offset is the true address, because no step on the way may wrap.
//!
//! Terminates: `rests_on` follows operands, and those of a header phi only out of its loop.

use crate::model::{Assumption, Assumptions, Hoisting, Node, Site};
use crate::polyhedra::Integer;
use crate::prelude::*;

/// A longer chain of `getelementptr`s is not followed.
pub const MAX_STEPS: u8 = 8;

/// The base of a `getelementptr nusw`, and the true number of bytes that it adds, given what the access
/// assumes anyway.
pub fn true_step<'a>(
    p: Value<'a>,
    t: Site<'a>,
    hoisting: Hoisting<'a>,
    given: Assumptions<'a>,
) -> Option<(Value<'a>, Integer<'a>)> {
    let (base, constant) = p.gep().filter(|_| p.has(Nusw))?;
    let add = |sum: Integer<'a>, (index, scale): (Value<'a>, u64)| {
        let form = Some(index.widened(Signed, p.width()).form()).filter(|it| it.width() == p.width())?;
        let (index, assumptions) = t.scope.read(
            (hoisting.apply(p.closed_here(form)).0, Assumptions::NONE),
            Some(Signed),
            Node::Block(t.access.block),
        )?;
        let holds = |assumption: Assumption<'a>| {
            given.all().contains(&assumption) || assumption.is_proved_in(t.access.block)
        };
        assumptions.all().all(holds).then(|| sum + index.times(scale.into()))
    };
    Some((base, p.indices().try_fold(Integer::new(p.function.algebra, constant), add)?))
}

crate::rules! { true_addresses:
    /// The address is the pointer plus this many bytes, as true numbers. The last column counts the steps.
    relation rests_on(Site<'a>, Value<'a>, Integer<'a>, u8);
    rests_on(t, t.access.pointer, print.offset.number(0), 0) <-- footprint(t, print), !idle(t);
    rests_on(t, x, bytes, n) <-- rests_on(t, p, bytes, n), if let Some(x) = p.copied();
    rests_on(t, base, *bytes + more, n + 1) <--
        rests_on(t, p, bytes, n), if *n < true_addresses::MAX_STEPS, if p.has(Nusw), hoisting(t.scope, h), footprint(t, print),
        if let Some((base, more)) = true_addresses::true_step(*p, *t, *h, print.assumptions);

    relation advance(/* phi */ Value<'a>, Value<'a>);
    advance(p, next) <-- returns_with(_, p, _, next);

    // p = start + k * step, where each back edge adds the invariant step without wrapping
    rests_on(t, start, *bytes + more * more.counter(l.counter()), n + 1) <--
        rests_on(t, p, bytes, n), if *n < true_addresses::MAX_STEPS, enters_with(l, p, _), if l.contains(t.access.block),
        agg start = only(it) in enters_with(l, p, it), agg next = only(it) in advance(p, it), hoisting(t.scope, h),
        if let Some((base, more)) = true_addresses::true_step(next, *t, *h, Assumptions::NONE), if base == *p && more.constant().is_some();

    relation true_address(Site<'a>);
    true_address(t) <--
        rests_on(t, p, bytes, _), footprint(t, print), hoisting(t.scope, h), if h.stand_in(*p) == print.base && *bytes == print.offset;
}
