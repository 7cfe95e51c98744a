//! The cells that a loop only steps. Each is a header phi in all but name.

use super::Source;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Counter<'a> {
    pub store: Value<'a>,
    pub start: Source<'a>,
    /// What the store leaves for the next iteration.
    pub next: Value<'a>,
}

/// The value that a constant or an argument is added to.
pub fn stepped(next: Value<'_>) -> Option<Value<'_>> {
    let by_sum = next.binary().filter(|(op, _, step)| {
        matches!(op, Add | Sub) && step.block().is_none() && !step.atom().is_nameless()
    });
    by_sum.map(|it| it.1).or_else(|| next.gep().filter(|_| next.indices().next().is_none()).map(|it| it.0))
}

pub fn rises(next: Value<'_>) -> bool {
    next.has(Nsw) && next.binary().is_some_and(|(op, _, step)| op == Add && step.signed_constant() > Some(0))
}

crate::rules! { counters:
    /// Each iteration loads the cell, adds a step, and stores it.
    relation steps(Loop<'a>, /* store */ Value<'a>, Value<'a>, Search<'a>, Search<'a>);
    steps(l, store, next, round, before), search(round), search(before) <--
        update(store, next, round, before), if let Some((l, load)) = store.innermost_loop().zip(counters::stepped(*next)),
        if store.block().is_some_and(|b| l.always_runs(b)), reads_cell_of(store, load);

    /// {cited(counter.store)} is all that changes its cell in the loop, which finds {counter.start} there.
    relation counter(counter: Counter<'a>);

    /// No other write of the loop can clobber the cell. Where that rests on its sign, it starts from 0 or more, and rises.
    #[rule(only_stepped)]
    counter(Counter { store: *store, start, next: *next }) <--
        steps(l, store, next, round, before), !clobbered(round), !clobbered(before), agg start = only(it) in source(before, it),
        if l.header().immediate_dominator().is_some_and(|b| start.is_available_at(b.terminator())),
        if !matches!(start, Source::Value(it) if it.atom().is_nameless()),
        (!leans_on_sign(round) | if counters::rises(*next) && start.bits().is_some_and(|it| it < bits::sign_bit(next.width())));

    /// {cited(v)} gives {counter.start} in the first iteration, and then what {counter.next} was in the one before.
    pub relation counts_in(v: Value<'a>, counter: Counter<'a>);

    /// A load before the step reads what the iteration starts with.
    #[rule(counter_in_memory)]
    counts_in(v, c) <-- counter(c), reads_cell_of(c.store, v), if v.precedes(c.store) && sources::has_type_of(*v, c.next), !equals(v, _);
}
