//! The accesses to one base as an array: the size of its elements, and each access's flat index.

use crate::model::{Assumption, Scope};
use crate::polyhedra::{Integer, Unknown};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Array<'a> {
    pub scope: Scope<'a>,
    pub base: Value<'a>,
}

/// How an access lies among the others, whatever the counters are: a constant, and a length.
pub type Slot<'a> = (i128, Integer<'a>);

pub fn gcd(numbers: &[u128]) -> u128 {
    numbers.iter().copied().fold(0, bits::gcd)
}

/// Whether the access stays within one record of this size.
pub fn is_member((start, length): Slot<'_>, record: u128) -> bool {
    length.constant().is_some_and(|bytes| start.rem_euclid(record as i128) + bytes <= record as i128)
}

/// The scales of the indices on the way from the pointer to its base, nearest first.
pub fn scales(pointer: Value<'_>) -> impl Iterator<Item = u128> {
    let chain = std::iter::successors(Some(pointer), |p| p.gep().map(|it| it.0).or(p.copied()));
    chain.take(super::true_addresses::MAX_STEPS.into()).flat_map(|p| p.indices().map(|it| u128::from(it.1)))
}

/// A factor of a stride without what a count or an extension has wrapped around it: `max(n, 0)` and an
/// unsigned `n` are both `n`, if that is not negative.
pub fn unwrapped<'a>(like: Integer<'a>, atom: Atom<'a>) -> Option<(Integer<'a>, Assumption<'a>)> {
    let (bare, floor) = match Unknown::from(atom) {
        Unknown::Max(x, y) => {
            x.constant().map(|floor| (y, floor)).or(y.constant().map(|floor| (x, floor)))?
        }
        Unknown::Parameter(x, Unsigned) if (32..64).contains(&x.width()) => {
            (like.of(Unknown::Parameter(x, Signed)), 0)
        }
        _ => return None,
    };
    Some((bare, Assumption::NonNegative(bare.plus(-floor)))).filter(|_| floor <= 1)
}

crate::rules! { elements:
    #[cited] relation member(Array<'a>, Site<'a>, Footprint<'a>);
    member(Array { scope: t.scope, base: print.base }, t, print) <-- footprint(t, print);

    relation array(Array<'a>);
    relation slot(Array<'a>, elements::Slot<'a>);
    relation content(Array<'a>, u128);
    array(a), slot(a, (print.offset.constant_term(), print.length)), content(a, print.offset.content()) <-- member(a, _, print);

    /// Every offset is a constant plus a multiple of the period, which is 0 if they are all constant.
    relation period(Array<'a>, u128, &'a [elements::Slot<'a>]);
    period(a, elements::gcd(&contents), a.base.function.list(&slots)) <--
        array(a), agg contents = all(it) in content(a, it), agg slots = all(it) in slot(a, it);

    /// The accesses stand still in a scope that a call keeps from being a region, so their subscripts would
    /// serve nobody.
    relation idle(Site<'a>);
    relation wanted(Array<'a>);
    idle(t) <-- period(a, 0, slots), opaque_write(a.scope), if slots.iter().all(|it| it.1.constant().is_some()), member(a, t, _);
    wanted(a) <-- member(a, t, _), !idle(t);

    /// The greatest size that divides all offsets and lengths.
    relation grain(Array<'a>, u128);
    grain(a, slots.iter().flat_map(|it| [it.0.unsigned_abs(), it.1.divisor()]).fold(*bytes, bits::gcd).max(1)) <--
        wanted(a), period(a, bytes, slots);

    /// The least element that is possible comes first.
    relation possible_element(Array<'a>, (u8, u128));

    // An index with this scale, where the offsets bear it out. Offsets alone cannot tell a[3*i] from a record.
    possible_element(a, (0, scale)) <--
        grain(a, unit), member(a, t, _), for scale in elements::scales(t.access.pointer), if scale > 1, period(a, bytes, slots),
        if *bytes != 0 && bytes % scale == 0 && (unit % scale == 0 || slots.iter().all(|&it| elements::is_member(it, scale)));

    // Accesses of different sizes within each period are the members of a record.
    possible_element(a, (1, *bytes)) <--
        period(a, bytes, slots), if *bytes != 0 && slots.iter().all(|&it| elements::is_member(it, *bytes)),
        if !slots.iter().map(|it| it.1).all_equal() || slots[0].1.divisor() != 0 && bytes % slots[0].1.divisor() != 0;

    possible_element(a, (2, *unit)) <-- grain(a, unit);

    relation element(Array<'a>, i128);
    element(a, best.1 as i128) <-- wanted(a), agg best = min(it) in possible_element(a, it), if best.1 <= u64::MAX.into();

    relation wrapper(Array<'a>, (Atom<'a>, Integer<'a>, Assumption<'a>));
    wrapper(a, (*atom, bare, assumption)) <--
        member(a, t, print), for (_, monomial) in print.offset.terms(), if monomial.iter().any(|it| it.is_counter()),
        for atom in monomial, if !atom.varies_in(a.scope.since()), if let Some((bare, assumption)) = elements::unwrapped(print.offset, *atom),
        if assumption.is_tenable_in(t.access.block);

    // The same of a length, where the stride has the bare factor.
    wrapper(a, (atom, bare, assumption)) <--
        member(a, t, print), for atom in print.length.atoms(), if let Some((bare, assumption)) = elements::unwrapped(print.length, atom),
        if bare.atoms().any(|it| print.offset.atoms().contains(&it)) && assumption.is_tenable_in(t.access.block);

    /// The access as one subscript of an array of one dimension.
    #[cited] relation flat(Array<'a>, Site<'a>, Integer<'a>, Subscripts<'a>);
    flat(a, t, index, whole) <--
        element(a, bytes), agg wrappers = all(it) in wrapper(a, it), member(a, t, print),
        let used = wrappers.iter().filter(|it| print.offset.atoms().chain(print.length.atoms()).contains(&it.0)).collect_vec(),
        let bare = |atom| used.iter().find(|it| it.0 == atom).map(|it| it.1),
        let [offset, length] = [print.offset, print.length].map(|it| if used.is_empty() { it } else { it.substituted(&bare) }),
        let (element, within) = (offset.number(*bytes), offset.constant_term().rem_euclid(*bytes)),
        if let Some(index) = offset.plus(-within).over(element),
        let whole = Subscripts {
            base: print.base, element: *bytes, member: within, length, sizes: &[], subscripts: &[],
            assumptions: t.scope.assumptions(print.assumptions, used.iter().map(|it| it.2)),
        };

    /// Two loads or stores of different sizes may touch one byte.
    relation mixed(Site<'a>);
    relation sized(Array<'a>, /* start in the period */ i128, /* size */ i128, Site<'a>);
    sized(a, print.offset.constant_term(), size, t) <--
        period(a, _, slots), if !slots.iter().map(|it| it.1).all_equal(),
        member(a, t, print), if t.access.length().is_none(), if let Some(size) = print.length.constant();
    mixed(t) <--
        sized(a, start, size, t), sized(a, other, smaller, _), if smaller < size, period(a, bytes, _),
        let modulus = if *bytes == 0 { 1 << 100 } else { *bytes as i128 },
        if (other - start).rem_euclid(modulus) < *size || (start - other).rem_euclid(modulus) < *smaller;
}
