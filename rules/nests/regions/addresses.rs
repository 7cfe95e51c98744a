//! Each access as an invariant base plus an offset that is a polynomial over the integers.

use crate::facts::SourceLanguage;
use crate::model::{Assumptions, Hoisting, Node, Provided, Site};
use crate::polyhedra::{Integer, Unknown};
use crate::prelude::*;

/// The pointers that the address adds once, each as a term of its own.
pub fn pointers_in<'a>(t: Site<'a>, address: Expr<'a>) -> impl Iterator<Item = (Value<'a>, Expr<'a>)> {
    address.terms().iter().filter_map(move |term| {
        let (1, &[atom]) = (term.coefficient, term.factors) else { return None };
        Some((t.scope.function().value_behind(atom)?, address.lift(atom))).filter(|it| it.0.is_pointer())
    })
}

/// Rust's indices are unsigned, as the counts that they are compared with are. Either reading wraps to the offset.
pub fn with_own_sign<'a>(offset: Integer<'a>, t: Site<'a>) -> Integer<'a> {
    let known = t.scope.function().known();
    let unsigned = |atom: Atom<'a>| match Unknown::from(atom) {
        Unknown::Parameter(x, Signed)
            if x.width() == t.access.address().width() && !known.range(x).is_nonnegative() =>
        {
            Some(offset.of(Unknown::Parameter(x, Unsigned)))
        }
        _ => None,
    };
    if t.scope.function().language() == Some(SourceLanguage::Rust) {
        offset.substituted(&unsigned)
    } else {
        offset
    }
}

/// How many bytes the access touches.
pub fn length<'a>(t: Site<'a>, hoisting: Hoisting<'a>) -> Option<Provided<'a, Integer<'a>>> {
    let (block, bytes) =
        (t.access.block, |size: u64| Integer::new(t.access.address().algebra(), size.into()));
    t.access.size().map(|size| (bytes(size), Assumptions::NONE)).or_else(|| {
        // No object fills half of the address space, so a length as wide as the address is not negative.
        let length = t.access.length()?;
        let sign = if length.width() >= t.access.address().width() { Signed } else { Unsigned };
        t.scope.read(hoisting.apply(length.numeric_form(sign, block)), Some(sign), Node::Block(block))
    })
}

crate::rules! { addresses:
    // The count already assumes that a counter does not wrap.
    relation narrow_counter(Loop<'a>, ScevPredicates<'a>);
    narrow_counter(l, assumed) <--
        count_of(l, _, assumed), if !assumed.is_nothing() && assumed.all().iter().all(|it| matches!(it, ScevPredicate::NoWrap(..)));

    // That, a phi whose step is reloaded, or a call of another unit, has a closed form only in the conditional address.
    #[cited] relation solved_address(Site<'a>, Provided<'a, Expr<'a>>);
    solved_address(t, found) <--
        site(t, _, _), predicated_address(t.access, l, address, assumed), holds(t.scope, Node::Loop(*l)),
        (narrow_counter(l, assumed) | if t.scope.values_in(t.access.address()).any(|v| v.is_phi() || v.behaves(Behaviour::Assumed))),
        hoisting(t.scope, h), if let Some(found) = h.apply_assuming(*address, *assumed);

    #[cited] relation address(Site<'a>, Provided<'a, Expr<'a>>);
    address(t, found) <-- solved_address(t, found);
    address(t, h.apply(t.access.address())) <-- site(t, _, _), !solved_address(t, _), hoisting(t.scope, h);

    /// What the address starts from. In `p + (q - r)` that is the pointer which leads back to the object, and
    /// with no pointer among the terms it is the origin.
    #[cited] relation base(Site<'a>, Value<'a>, Expr<'a>);
    base(t, pointer, start) <--
        address(t, found), site(t, origin, f), hoisting(t.scope, h),
        let is_foreign = |p: Value<'a>| p != h.stand_in(*origin) && p != h.stand_in(f.root),
        let (pointer, start) = addresses::pointers_in(*t, found.0).min_by_key(|it| is_foreign(it.0))
            .unwrap_or_else(|| (*origin, h.apply(t.access.instruction.closed_here(origin.form())).0));

    #[absent("the base of {t.access} varies")]
    #[cited] relation fixed_base(t: Site<'a>, Value<'a>, Expr<'a>);
    fixed_base(t, pointer, start) <--
        base(t, pointer, start), if !start.varies_in(t.scope.since()) && start.width() == t.access.address().width();

    /// In {t.scope}, {t.access} lies {print.offset} bytes from {print.base}{print.assumptions}.
    pub relation footprint(t: Site<'a>, print: Footprint<'a>);

    /// An address is an invariant base plus a polynomial over the integers.
    #[rule(base_and_offset)]
    footprint(t, print) <--
        fixed_base(t, pointer, start), address(t, found), hoisting(t.scope, h),
        if let Some((offset, assumptions)) = t.scope.read((found.0 - *start, found.1), None, Node::Block(t.access.block)),
        if let Some((length, more)) = addresses::length(*t, *h),
        let print = Footprint { base: *pointer, offset: addresses::with_own_sign(offset, *t), length, assumptions: t.scope.assumptions(assumptions, more.all()) };
}
