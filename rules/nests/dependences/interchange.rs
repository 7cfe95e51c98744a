//! The nests that walk an array against its layout, and whether their loops may change places.

use super::{Blocker, Caveat};
use crate::model::Hoisting;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Interchange<'a> {
    Legal,
    /// Once the accesses between the two loops have loops of their own.
    LegalAfterSplitting,
    Blocked(Blocker<'a>),
}

/// The access jumps in its innermost loop, and has unit stride in an outer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CrossWalk<'a> {
    pub access: Access<'a>,
    pub outer: Loop<'a>,
    pub interchange: Interchange<'a>,
    /// Empty where the interchange is blocked, or where the two headers can simply change places.
    pub caveats: &'a [Caveat<'a>],
}

/// The bytes by which the address moves with the loop's counter, with all else held still.
pub fn step<'a>(address: Expr<'a>, l: Loop<'a>) -> Option<Expr<'a>> {
    match address.coefficients(l.counter())[..] {
        [_] => Some(address.number(0)),
        [_, step] => Some(step),
        _ => None,
    }
}

/// Whether the inner loop takes the access far, once the loads of the outer one are hoisted: by a long step, or to
/// another row of an array of pointers.
pub fn jumps<'a>(a: Access<'a>, inner: Loop<'a>, h: Hoisting<'a>) -> bool {
    let (address, outer) = (h.apply(a.address()).0, h.scope.first);
    let is_still = |it: Expr<'a>, l: Loop<'a>| step(it, l).is_some_and(Expr::is_zero);
    let values =
        address.atoms_varying_in(outer.counter()).into_iter().filter_map(|it| outer.function.value_of(it));
    match values.at_most_one() {
        Ok(None) => step(address, inner)
            .is_some_and(|it| !it.is_zero() && !it.varies_in(outer.counter()) && !a.is_next_door(it)),
        Ok(Some(row)) => row.loaded_from().map(|it| h.apply(it).0).is_some_and(|place| {
            row.is_pointer()
                && place.is_free_of_values_in(outer.counter())
                && is_still(place, outer)
                && !is_still(place, inner)
        }),
        Err(_) => false,
    }
}

crate::rules! { interchange:
    #[cited] relation crosses(/* inner */ Loop<'a>, /* outer */ Loop<'a>, Access<'a>);
    crosses(inner, outer, a) <--
        class(a, inner, jump), if inner.is_leaf() && matches!(jump, Class::ConstantStride | Class::SymbolicStride),
        class(a, outer, Class::UnitStride);
    crosses(inner, outer, a) <--
        touch(outer, _, a), if let Some(inner) = a.loops().next(), if inner != *outer && inner.is_leaf() && a.by_call.is_none(),
        !class(a, outer, Class::Invariant), hoisting(outer, h),
        if interchange::step(h.apply(a.address()).0, *outer).is_some_and(|it| a.is_next_door(it)) && interchange::jumps(*a, inner, *h);

    /// The two loops, and those between them.
    relation band(Loop<'a>, Loop<'a>, Loop<'a>);
    band(inner, outer, l) <-- crosses(inner, outer, _), for l in inner.header().loops(), if l.depth() >= outer.depth();

    #[absent("no dependence, but for those of a reduction, points backwards in {outer} or a loop between")]
    #[cited] relation forbids(Loop<'a>, outer: Loop<'a>, Blocker<'a>);
    forbids(inner, outer, b) <-- band(inner, outer, l), hurdle(l, b);

    // Loops may be permuted if no dependence points backwards in any of them. A local is private only to the
    // iterations of a loop that stays around all its accesses.
    #[cited] relation crossing(Loop<'a>, Loop<'a>, Dependence<'a>);
    crossing(inner, outer, d) <-- band(inner, outer, l), carries(l, d), !private_to_body(inner, l, d);
    relation private_to_body(Loop<'a>, Loop<'a>, Dependence<'a>);
    private_to_body(inner, l, d) <--
        band(inner, _, l), carries(inner, own), touch(inner, f, own.source), private(inner, f), private(l, f),
        agg all = all(it) in touch(l, f, it), if all.iter().all(|a| inner.contains(a.block)), carries(l, d), if all.contains(&d.source);
    #[cited] relation reversed(Loop<'a>, Loop<'a>, Dependence<'a>);
    reversed(inner, outer, d) <--
        crossing(inner, outer, d),
        if !inner.contains(d.source.block) || !inner.contains(d.sink.block) || d.distances.map_or(true, |all| all.iter().any(|it| it.may_be_negative()));

    // The updates of a reduction in memory may come in any order.
    relation commutes(Loop<'a>, Dependence<'a>);
    commutes(inner, d) <--
        reversed(inner, _, d), if inner.contains(d.source.block) && inner.contains(d.sink.block),
        reduces(d.of, d.source, cell), if cell.2.is_none(), reduces(d.of, d.sink, cell);
    forbids(inner, outer, Blocker::Dependence(*d)) <-- reversed(inner, outer, d), !commutes(inner, d);

    #[cited] relation permutable(Loop<'a>, Loop<'a>);
    permutable(inner, outer) <-- crosses(inner, outer, _), !forbids(inner, outer, _);

    relation imperfect(Loop<'a>, Loop<'a>);
    imperfect(inner, outer) <-- permutable(inner, outer), touch(outer, _, a), if !inner.contains(a.block), hoisting(outer, h), if !h.hoists(a.instruction);

    /// {walk.access} would have unit stride in {walk.outer}, and an interchange is {word(walk.interchange)}.
    pub relation cross_walk(Loop<'a>, walk: CrossWalk<'a>);

    /// An outer loop would walk the array with unit stride, but something forbids to permute the loops.
    #[rule(interchange_blocked)]
    cross_walk(inner, CrossWalk { access: *a, outer: *outer, interchange: Interchange::Blocked(first), caveats: &[] }) <--
        crosses(inner, outer, a), agg first = min(it) in forbids(inner, outer, it);

    /// An outer loop would walk the array with unit stride, and the loops may be permuted.
    #[rule(against_the_layout)]
    cross_walk(inner, CrossWalk { access: *a, outer: *outer, interchange, caveats }) <--
        permutable(inner, outer), agg between = count() in imperfect(inner, outer), agg all = all(it) in caveat(inner, outer, it),
        let interchange = if between == 0 { Interchange::Legal } else { Interchange::LegalAfterSplitting },
        let caveats = inner.function.list(&all), crosses(inner, outer, a);
}
