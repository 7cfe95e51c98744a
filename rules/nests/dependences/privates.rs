//! The objects through which no value passes from one iteration to another.
//!
//! Terminates: `points_into` stays among the values of the function.

use crate::model::{Family, Kind};
use crate::prelude::*;

/// Whether the store, earlier in every iteration that makes the load, writes all that the load reads.
pub fn covers<'a>(store: Access<'a>, load: Access<'a>) -> bool {
    let end = load
        .address()
        .offset_from(store.address())
        .zip(load.greatest_size)
        .and_then(|(start, size)| start.checked_add(size.into()));
    store.instruction.precedes(load.instruction)
        && store.block.innermost_loop().is_some_and(|l| l.contains(load.block))
        && end.is_some_and(|end| end <= store.least_size.into())
}

/// Whether the instruction can run after a run of the loop has ended, other than in the loop.
pub fn may_follow<'a>(v: Value<'a>, l: Loop<'a>) -> bool {
    let is_later =
        |b: Block<'a>| b.time() > l.header().time() || l.header().loops().any(|outer| outer.contains(b));
    !l.defines(v) && (l.function.may_jump_back() || v.block().is_some_and(is_later))
}

/// Whether each iteration takes new memory for the object.
pub fn is_allocated_in<'a>(l: Loop<'a>, f: Family<'a>) -> bool {
    f.kind == Kind::Local && l.defines(f.root) && f.root.behaves(Behaviour::Allocates)
}

pub fn is_global(f: Family<'_>) -> bool {
    matches!(f.kind, Kind::Global | Kind::Hidden)
}

/// Whether the instruction only makes a pointer from another.
pub fn is_address(v: Value<'_>) -> bool {
    v.is_pointer() && matches!(v.opcode(), "getelementptr" | "phi" | "select" | "bitcast" | "addrspacecast")
}

crate::rules! { privates:
    relation scratch(Loop<'a>, Family<'a>);
    scratch(l, f) <-- written(l, f), examined(l), if f.root.opcode() == "alloca" || privates::is_allocated_in(*l, *f);

    /// No read in the loop sees what an earlier iteration wrote.
    relation unexposed(Loop<'a>, Family<'a>);
    /// Each iteration replaces all that any other leaves behind.
    relation rewritten(Loop<'a>, Family<'a>);

    /// The object is made or declared in the body, so no two iterations have the same.
    relation own_object(Loop<'a>, Family<'a>);
    own_object(l, f) <-- scratch(l, f), if l.defines(f.root);
    own_object(l, f) <-- scratch(l, f), lives_at(v, f.root), if l.declares(*v) && l.statement().is_some_and(|it| it.start != v.scope);
    unexposed(l, f), rewritten(l, f) <-- own_object(l, f);
    by_language(l, Assumption::Private(f.root)) <-- trusted(l), (own_object(l, f) | renewed_by(l, f, _));

    // A lifetime marker before all accesses leaves nothing of what the object held.
    relation renewed_by(Loop<'a>, Family<'a>, Value<'a>);
    unexposed(l, f), renewed_by(l, f, v) <--
        scratch(l, f), event(l, v), if v.has(Lifetime) && v.operands().any(|x| x == f.root || x.copied() == Some(f.root)),
        agg accesses = all(it) in touch(l, f, it), if accesses.iter().all(|a| v.precedes(a.instruction));
    rewritten(l, f) <-- renewed_by(l, f, v), if v.block().is_some_and(|b| l.always_runs(b));

    // Each read follows a store of its own iteration.
    unexposed(l, f) <--
        scratch(l, f), if f.is_private, !busy(l, f, _), agg accesses = all(it) in touch(l, f, it), agg writes = all(it) in write(l, f, it),
        if accesses.iter().all(|&a| a.may_write() && !a.instruction.has(Atomic) || writes.iter().any(|&store| privates::covers(store, a)));

    /// No write moves, or changes its length.
    relation still(Loop<'a>, Family<'a>, &'a [Access<'a>]);
    still(l, f, l.function.list(&writes)) <--
        scratch(l, f), agg writes = all(it) in write(l, f, it), if writes.iter().all(|a| a.size().is_some() && !a.address().varies_in(l.counter()));

    // Each iteration makes all the writes, and the last makes all or none.
    rewritten(l, f) <--
        still(l, f, writes), if writes.iter().all(|a| l.always_runs(a.block)), agg exits = all(it) in exit(l, it),
        if exits.iter().all(|exit| writes.iter().map(|a| a.block.dominates(exit.from)).all_equal());

    // An inner loop makes them, and runs equally often in each iteration.
    rewritten(l, f) <--
        rewritten(inner, f), if let Some(l) = inner.parent(), still(l, f, writes), if writes.iter().all(|a| inner.contains(a.block)),
        if l.always_runs(inner.header()), extent(l, inner, count, _), if !count.varies_in(l.counter());

    relation points_into(/* local */ Value<'a>, Value<'a>);
    points_into(f.root, f.root) <-- unexposed(l, f), (!rewritten(l, f) | statement(l, _)), if f.root.block().is_some();
    points_into(local, v) <-- points_into(local, p), uses(v, p), if v.is_pointer() && v.opcode() != "load";

    pub relation live_after(Loop<'a>, Family<'a>);
    live_after(l, f) <-- work_array(l, f), if !f.is_private, !renewed_by(l, f, _), !own_object(l, f);
    live_after(l, f) <--
        unexposed(l, f), points_into(f.root, p), uses(v, p), !overwrites(v, p),
        if !v.has(Lifetime) && !privates::is_address(*v) && privates::may_follow(*v, *l);

    /// No value passes through {cited(f.root)} from one iteration of {l} to another.
    relation private(l: Loop<'a>, f: Family<'a>);

    /// With a copy for each iteration, of which the last is kept, the program computes the same.
    #[rule(private_object)]
    private(l, f) <-- unexposed(l, f), (rewritten(l, f) | !live_after(l, f));
}
