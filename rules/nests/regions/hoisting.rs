//! The loads that a scope may treat as parameters, provided that nothing writes what they read.
//!
//! Terminates: `unsteady` stays among the loads of the scope.

use crate::model::Scope;
use crate::polyhedra::Unwrapper;
use crate::prelude::*;

/// The intrinsics that claim to write hidden state only so that the optimiser leaves them in place.
#[rustfmt::skip]
const MARKERS: &[&str] = &[
    "sideeffect", "pseudoprobe", "prefetch", "annotation", "var.annotation", "ptr.annotation", "codeview.annotation",
    "fake.use", "assume", "allow.runtime.check", "allow.ubsan.check", "launder.invariant.group",
    "experimental.noalias.scope.decl", "experimental.widenable.condition",
];

pub fn is_marker(intrinsic: &str) -> bool {
    MARKERS
        .iter()
        .any(|it| intrinsic.strip_prefix(it).is_some_and(|types| types.is_empty() || types.starts_with('.')))
}

/// The least and greatest number of bytes by which the store lies after the load.
pub fn distance<'a>(
    from: Expr<'a>,
    to: Expr<'a>,
    store: Access<'a>,
    scope: Scope<'a>,
) -> Option<(i128, i128)> {
    let gap = Some(to).filter(|to| to.width() == from.width() && !to.is_nameless())? - from;
    let (known, since) = (store.block.known(), scope.since());
    Unwrapper::new(&known, since, 0).congruent(gap, Signed).span(&known)
}

pub fn misses(load: Access<'_>, store: Access<'_>, (least, greatest): (i128, i128)) -> bool {
    let lies_before = |size: u64| greatest <= -i128::from(size);
    let is_clear = load.greatest_size.is_some_and(|size| least >= size.into())
        || store.greatest_size.is_some_and(lies_before);
    is_clear && load.is_forward() && store.is_forward()
}

pub fn is_near(load: Access<'_>, (least, greatest): (i128, i128)) -> bool {
    let half = 1i128 << (load.address().width().min(120) - 1);
    -half < least && greatest < half
}

pub fn are_side_by_side<'a>(load: Access<'a>, store: Access<'a>) -> bool {
    let width = load.address().width();
    let gap = store.address().offset_from(load.address()).map(|gap| bits::signed(gap, width));
    let is_short = |gap: i128| gap.unsigned_abs() < bits::sign_bit(width.min(120));
    gap.is_some_and(|gap| is_short(gap) && misses(load, store, (gap, gap))) && !store.address().is_nameless()
}

crate::rules! { hoisting:
    /// The instruction touches memory in a way that no access describes. A lifetime marker moves no data, and
    /// reading hidden state, such as the rounding mode, is harmless unless something else writes it.
    pub relation opaque_effect(Scope<'a>, Value<'a>, Effect);
    opaque_effect(s, v, effect) <--
        event(s, v), memory_effect(v, memory, effect), if !v.has(Lifetime),
        if *memory != Memory::Inaccessible || *effect == Effect::Write && !v.intrinsic().is_some_and(hoisting::is_marker);

    relation opaque_write(Scope<'a>);
    opaque_write(s) <-- opaque_effect(s, _, effect), if *effect == Effect::Write;

    /// A plain load of an integer or pointer, from an address in which no counter of the scope stands.
    relation reload(Scope<'a>, Value<'a>, Access<'a>, Family<'a>);
    reload(t.scope, v, t.access, f) <--
        site(t, _, f), let v = t.access.instruction, if t.access.kind == Some(AccessKind::Load) && v.is_scalar(),
        !opaque_write(t.scope), if !v.is_ordered() && !t.access.address().is_nameless(),
        if !t.access.address().atoms_varying_in(t.scope.since()).into_iter().any(Atom::is_counter);

    /// A pure call with no counter of the scope in its arguments. What it reads is reloaded too.
    relation recall(Scope<'a>, Value<'a>);
    recall(s, v) <--
        event(s, v), if v.is_pure_call() && v.copied().is_none(), !opaque_write(s),
        if v.operands().all(|x| x.is_scalar() || x.block().is_none_or(|b| b.time() < s.since().header)),
        if v.argument_forms().all(|it| !it.is_nameless() && !it.atoms_varying_in(s.since()).into_iter().any(Atom::is_counter));
    reload(t.scope, v, t.access, f) <-- site(t, _, f), if t.access.by_call.is_some(), let v = t.access.instruction, recall(t.scope, v);

    /// With every reload hoisted, so that two loads of one pointer are seen to be one base.
    relation tentative(Scope<'a>, Hoisting<'a>);
    tentative(s, Hoisting::new(*s, &loads, &[])) <-- scope(s), !opaque_write(s), agg loads = all(it) in reload(s, _, it, _);

    relation read_from(Scope<'a>, /* root */ Value<'a>, Access<'a>);
    read_from(s, h.stand_in(f.root), load) <-- reload(s, _, load, f), tentative(s, h);
    relation store_into(Scope<'a>, /* root */ Value<'a>, Access<'a>, /* address */ Expr<'a>);
    store_into(t.scope, root, t.access, h.apply(t.access.address()).0) <--
        site(t, _, f), if t.access.may_write(), tentative(t.scope, h), let root = h.stand_in(f.root),
        agg loads = count() in read_from(t.scope, root, _), if loads > 0;

    /// A store goes to the base that the load reads, and not plainly to another member. It misses the load as true
    /// numbers go (true) or may not, and lies so near that no address can wrap round (true) or may not.
    relation rival(Scope<'a>, Access<'a>, /* misses */ bool, /* is near */ bool);
    rival(s, load, gap.is_some_and(|it| hoisting::misses(*load, *store, it)), gap.is_some_and(|it| hoisting::is_near(*load, it))) <--
        read_from(s, root, load), tentative(s, h), let from = h.apply(load.address()).0,
        store_into(s, root, store, to), if !hoisting::are_side_by_side(*load, *store), let gap = hoisting::distance(from, *to, *store, *s);

    relation address_names(Scope<'a>, /* load */ Value<'a>, Value<'a>);
    address_names(s, v, x) <-- reload(s, v, load, _), for x in s.values_in(load.address());
    address_names(s, v, x) <-- recall(s, v), for x in v.argument_forms().flat_map(|it| s.values_in(it));

    relation unsteady(Scope<'a>, Value<'a>);
    unsteady(s, load.instruction) <-- rival(s, load, false, _);
    unsteady(s, v) <-- address_names(s, v, x), !reload(s, x, _, _), !recall(s, x);
    unsteady(s, v) <-- unsteady(s, x), address_names(s, v, x);

    relation steady(Scope<'a>, Access<'a>);
    steady(s, load) <-- reload(s, v, load, _), !unsteady(s, v);
    relation steady_call(Scope<'a>, Value<'a>);
    steady_call(s, v) <-- recall(s, v), !unsteady(s, v);

    pub relation hoisting(Scope<'a>, Hoisting<'a>);
    hoisting(s, Hoisting::new(*s, &loads, &calls)) <-- scope(s), agg loads = all(it) in steady(s, it), agg calls = all(it) in steady_call(s, it);

    /// The base object of each access, where reloads of one pointer are one.
    pub relation family_of(Site<'a>, Family<'a>);
    family_of(t, Family { root: h.stand_in(f.root), ..*f }) <-- site(t, _, f), hoisting(t.scope, h);
}
