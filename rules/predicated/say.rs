//! The claims of the rules for conditional answers.

pub use crate::model::journal::say::*;
use crate::prelude::*;

claims! {
    Derived evolves(l: Loop<'a>, original: Expr<'a>, e: Expr<'a>, assumed: ScevPredicates<'a>) => "in {}, {} is {}{}", l, original, e, assumed;
    Derived steady(l: Loop<'a>, original: Expr<'a>, e: Expr<'a>, assumed: ScevPredicates<'a>) => "{} is invariant in {}{}", original, l, assumed, e;
    Derived predicated_address(l: Loop<'a>, a: Access<'a>, e: Expr<'a>) => "in {}, {} has the address {}, under assumptions", l, a, e;
}

/// Nothing, where no obstacle has been taken away.
pub fn rewritten<'a>(
    l: Loop<'a>,
    original: Expr<'a>,
    e: Expr<'a>,
    assumed: ScevPredicates<'a>,
) -> Option<Claim<'a>> {
    let claim = if e.varies_in(l.counter()) { evolves } else { steady };
    (original != e).then(|| claim(l, original, e, assumed))
}

/// The phi that an atom reads, and its inputs.
pub fn increment<'a>(l: Loop<'a>, atom: Atom<'a>) -> Vec<Claim<'a>> {
    let (phi, view) = match atom.kind() {
        AtomKind::Extension(sign, x) => (x.as_atom(), Wide(sign, atom.width())),
        _ => (Some(atom), Wrapped),
    };
    phi.and_then(|phi| l.function.value_of(phi)).map(|p| phi_inputs(l, p.read(view))).unwrap_or_default()
}
