//! The local objects through which no value passes from one iteration to another.

use crate::rules::prelude::*;

/// Whether the store, earlier in every iteration that makes the load, writes all that the load reads.
pub fn covers<'a>(store: Access<'a>, load: Access<'a>) -> bool {
    let end = load
        .address
        .offset_from(store.address)
        .zip(load.greatest_size)
        .and_then(|(start, size)| start.checked_add(size.into()));
    store.instruction.precedes(load.instruction)
        && store.block.innermost_loop().is_some_and(|l| l.contains(load.block))
        && end.is_some_and(|end| end <= store.least_size.into())
}

ascent::ascent_source! { privates:
    relation scratch(Loop<'a>, Family<'a>);
    scratch(l, f) <-- written(l, f), examined(l), !busy(l, f, _), if f.root.opcode() == "alloca";

    relation private(Loop<'a>, Family<'a>);
    private(l, f) <-- scratch(l, f), if l.defines(f.root);

    // A lifetime marker before all accesses leaves nothing of what the object held.
    private(l, f) <--
        scratch(l, f), event(l, v), if v.has(Lifetime) && v.operands().any(|x| x == f.root || x.copied() == Some(f.root)),
        agg accesses = all(it) in touch(l, f, it), if accesses.iter().all(|a| v.precedes(a.instruction));

    // What is private to each iteration of an inner loop, and touched nowhere else, is private to this one's.
    private(l, f) <--
        private(inner, f), if let Some(l) = inner.parent(), scratch(l, f),
        agg accesses = all(it) in touch(l, f, it), if accesses.iter().all(|a| inner.contains(a.block));

    // Each iteration writes the same cells, and reads only what it has written.
    private(l, f) <--
        scratch(l, f), if f.is_private, agg accesses = all(it) in touch(l, f, it), agg writes = all(it) in write(l, f, it),
        if writes.iter().all(|a| l.always_runs(a.block) && a.size().is_some() && !a.address.varies_in(l.counter())),
        if accesses.iter().all(|&a| a.may_write() && !a.instruction.has(Atomic) || writes.iter().any(|&store| privates::covers(store, a)));
}
