//! Fortran arrays whose strides are in a descriptor. Whatever those are, different subscripts are different elements.

use crate::model::Inquiry;
use crate::polyhedra::{Integer, Unknown};
use crate::prelude::*;
use crate::regions::Footprint;

/// The start and the length along each dimension, and then within the element. A subscript is what its stride is
/// multiplied by.
pub fn stretches<'a>(print: Footprint<'a>, block: Block<'a>) -> Option<&'a [[Integer<'a>; 2]]> {
    let (array, offset) = (print.base.descriptor()?, print.offset);
    let dimension = |atom: Atom<'a>| {
        let Unknown::Parameter(x, _) = Unknown::from(atom) else { return None };
        print.base.inquiry(x.as_atom()?).filter(|it| it.0 == Inquiry::Stride).map(|it| it.1)
    };
    let (mut all, mut within) = (vec![[offset.number(0), offset.number(1)]; array.rank], offset);
    for (coefficient, monomial) in offset.terms() {
        if let Some((at, dimension)) =
            monomial.iter().enumerate().find_map(|(at, &it)| Some((at, dimension(it)?)))
        {
            all[dimension][0] = all[dimension][0]
                + offset.term(coefficient, &[&monomial[..at], &monomial[at + 1..]].concat());
            within = within - offset.term(coefficient, monomial);
        }
    }
    all.push([within, print.length]);
    let fits = block.proves(within) && block.proves((-within - print.length).plus(array.element.into()));
    fits.then(|| block.function.list(&all))
}

crate::rules! { descriptors:
    #[cited] relation described(Site<'a>, Footprint<'a>, &'a [[Integer<'a>; 2]]);
    described(t, print, all) <-- footprint(t, print), if let Some(all) = descriptors::stretches(*print, t.access.block);

    model(q, q.by_subscripts(&overlaps, assumptions)) <--
        question(q), described(q.of.site(q.source), x, first), described(q.of.site(q.sink), y, second),
        if let Some(overlaps) = first.iter().zip(*second).map(|(a, b)| q.setting().overlap(*a, *b)).collect::<Option<Vec<_>>>(),
        let assumptions = Scope::of(q.of).assumptions(x.assumptions, y.assumptions.all().chain([Assumption::Conforms(x.base)]));

    unproved(t.scope.first, Assumption::Conforms(print.base)) <-- described(t, print, _);
    by_language(l, Assumption::Conforms(print.base)) <-- described(t, print, _), let l = t.scope.first, trusted(l);
}
