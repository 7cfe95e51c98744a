//! The dimensions of an array, from the strides of all its accesses, and each access's subscripts.
//!
//! A flat index can be split in many ways. Each way of reading the strides proposes a shape, and the one
//! whose subscripts are affine and most surely in bounds is taken.

use crate::model::{Assumption, Assumptions, Hoisting};
use crate::polyhedra::Integer;
use crate::prelude::*;

/// A shorter row of constant length needs a proof or a declaration: `a[2*i + j]` is no matrix.
pub const LEAST_LIKELY_ROW: i128 = 16;
/// Below this, the bound of a subscript comes from the program and not from a type.
pub const TELLING_BOUND: i128 = 1 << 20;

/// The offset is `member` plus `element` times the flat index of the subscripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Subscripts<'a> {
    pub base: Value<'a>,
    /// In bytes, as are the next two.
    pub element: i128,
    pub member: i128,
    pub length: Integer<'a>,
    /// Of all dimensions but the first.
    pub sizes: &'a [Integer<'a>],
    pub subscripts: &'a [Integer<'a>],
    pub assumptions: Assumptions<'a>,
}

impl<'a> Subscripts<'a> {
    /// The flat index split in a shape, if the subscripts are affine and can stay in bounds. A bound that follows
    /// from the other assumptions is left out.
    pub(super) fn split(
        self,
        index: Integer<'a>,
        sizes: &'a [Integer<'a>],
        h: Hoisting<'a>,
        (block, declared): (Block<'a>, &[Assumption<'a>]),
    ) -> Option<Self> {
        let pair = |it: &Assumption<'a>| {
            if let Assumption::InBounds { subscript, size, .. } = *it {
                Some((subscript, size))
            } else {
                None
            }
        };
        let found = Subscripts {
            sizes,
            subscripts: index.subscripts(sizes, &declared.iter().filter_map(pair).collect_vec()),
            ..self
        };
        if !found.subscripts.iter().chain([&self.length]).all(|&it| h.scope.is_affine(it, block)) {
            return None;
        }
        let is_needed =
            |bound: &Assumption<'a>| bound.is_proved_in(block) || !h.implies(self.assumptions, *bound, block);
        let assumptions = h.scope.assumptions(self.assumptions, found.bounds().filter(is_needed));
        Some(Subscripts { assumptions, ..found })
            .filter(|it| it.stated_bounds().all(|it| it.is_tenable_in(block)))
    }

    /// The bounds among its assumptions.
    pub fn stated_bounds(self) -> impl Iterator<Item = Assumption<'a>> {
        self.assumptions.all().filter(|it| matches!(it, Assumption::InBounds { .. }))
    }

    /// How many elements it touches. A member lies within one.
    pub fn span(self) -> Integer<'a> {
        self.length.over(self.length.number(self.element)).unwrap_or(self.length.number(1))
    }

    /// The flat index of a walk with a symbolic step, which is no matrix to its author.
    pub fn strided(self) -> Option<Integer<'a>> {
        let (&[step], &[row, column]) = (self.sizes, self.subscripts) else { return None };
        (column.constant() == Some(0) && step.constant().is_none()).then(|| row * step)
    }

    /// Whether the subscripts say more than a constant offset does.
    pub fn moves(self) -> bool {
        self.subscripts.iter().any(|it| it.constant().is_none())
    }

    /// The start and the length along each dimension: in bytes along the last.
    pub fn stretches(self) -> impl Iterator<Item = [Integer<'a>; 2]> {
        self.subscripts.iter().enumerate().map(move |(at, &subscript)| match at == self.sizes.len() {
            true => [subscript.times(self.element).plus(self.member), self.length],
            false => [subscript, subscript.number(1)],
        })
    }

    /// That each subscript but the first stays within its dimension.
    fn bounds(self) -> impl Iterator<Item = Assumption<'a>> {
        let (one, elements) = (self.length.number(1), self.span());
        self.sizes.iter().zip(&self.subscripts[1..]).enumerate().map(move |(at, (&size, &subscript))| {
            Assumption::InBounds {
                subscript,
                span: if at + 1 == self.sizes.len() { elements } else { one },
                size,
            }
        })
    }
}

pub fn indices<'a>(numbers: &[Integer<'a>]) -> Term<'a> {
    joined("", numbers.iter().flat_map(|&it| ["[".into(), Term::Integer(it), "]".into()]))
}

/// Where a shape's strides come from. Between equals, the earlier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// The scales of the indices, which a fixed-size array's type gives.
    Scales,
    /// The symbolic strides, without constant factors: `a[2*i][j]`.
    Factors,
    Strides,
    /// The symbolic strides without constant factors and terms: `a[i][i]`.
    Terms,
    /// The symbolic strides of the scope's own loops.
    OwnLoops,
    Flat,
}

/// How far a shape may be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Doubt {
    None,
    Unproved,
    /// One dimension, which is never wrong and says least.
    Flat,
    Unlikely,
}

crate::rules! { shapes:
    /// An index into {a.base} moves by {step}. That is in a loop of the scope (true) or around it.
    relation stride(a: Array<'a>, step: Integer<'a>, bool);

    /// A flat index moves by the factor of each counter.
    #[rule(stride_of_index)]
    stride(a, step, k.header >= a.scope.since().header) <--
        flat(a, t, index, _), for k in index.counters(), let step = index.coefficient(k).magnitude(), if !step.varies_in(a.scope.since());

    #[cited] relation spacing(Array<'a>, shapes::Source, Integer<'a>);
    spacing(a, shapes::Source::Strides, step) <-- stride(a, step, _);
    spacing(a, shapes::Source::Factors, step.primitive()), spacing(a, shapes::Source::Terms, step.without_constant().primitive()) <--
        stride(a, step, _), if step.constant().is_none();

    // A stretch of variable length stands for a loop along the last dimension.
    spacing(a, shapes::Source::Strides, index.number(1)) <-- flat(a, _, index, whole), if whole.length.constant().is_none();
    spacing(a, shapes::Source::OwnLoops, step.primitive()) <-- stride(a, step, is_own), if *is_own && step.constant().is_none();
    spacing(a, shapes::Source::Scales, index.number(scale as i128 / whole.element)), spacing(a, shapes::Source::Scales, index.number(1)) <--
        flat(a, t, index, whole), for scale in elements::scales(t.access.pointer),
        if scale as i128 > whole.length.constant().unwrap_or(0).max(whole.element) && scale as i128 % whole.element == 0;

    relation source(Array<'a>, shapes::Source);
    source(a, source) <-- spacing(a, source, _);

    /// {a.base} may have the shape [*]{indices(sizes)}.
    relation proposal(a: Array<'a>, sizes: &'a [Integer<'a>], shapes::Source);

    /// The sizes of an array are the ratios of its strides, or of the scales that its type gives. That in `max(n, 0)` is `n`.
    #[rule(shape_from_strides)]
    proposal(a, sizes, source) <--
        source(a, source), agg steps = all(it) in spacing(a, source, it), let found = sizes_from(&steps), if !found.is_empty(),
        agg wrappers = all(it) in wrapper(a, it), let oriented = |&size: &Integer<'a>| if wrappers.iter().any(|it| it.1 == -size) { -size } else { size },
        let sizes = a.base.function.list(&found.iter().map(oriented).collect_vec());

    /// Any array has one dimension.
    #[rule(flat_shape)]
    proposal(a, &[][..], shapes::Source::Flat) <-- wanted(a);

    relation shape(Array<'a>, &'a [Integer<'a>]);
    shape(a, sizes) <-- proposal(a, sizes, _);

    /// The access has these subscripts in the shape, which are affine and can stay in bounds.
    relation fits(Array<'a>, &'a [Integer<'a>], Site<'a>, Subscripts<'a>);
    fits(a, sizes, t, found) <--
        shape(a, sizes), hoisting(a.scope, h), flat(a, t, index, whole), bounds_of(t, declared),
        if let Some(found) = whole.split(*index, sizes, *h, (t.access.block, declared));

    relation bound_at(Array<'a>, &'a [Integer<'a>], Block<'a>, Assumption<'a>);
    bound_at(a, sizes, t.access.block, bound), claim(t.access.block, bound) <-- fits(a, sizes, t, found), for bound in found.stated_bounds();

    relation claim(Block<'a>, Assumption<'a>);
    /// {bound}, whenever {b} runs.
    relation in_bounds(b: Block<'a>, bound: Assumption<'a>);

    /// The counts and guards around a block keep a subscript within its dimension.
    #[rule(within_iteration_space)]
    in_bounds(b, bound) <-- claim(b, bound), if bound.is_proved_in(*b);

    pub relation doubt(Array<'a>, &'a [Integer<'a>], shapes::Doubt);
    doubt(a, sizes, if sizes.is_empty() { shapes::Doubt::Flat } else { shapes::Doubt::None }) <-- shape(a, sizes);

    // A constant row is unlikely if it is short, or if the program bounds the subscript by more.
    doubt(a, sizes, if size.constant().is_some_and(is_unlikely) { shapes::Doubt::Unlikely } else { shapes::Doubt::Unproved }) <--
        bound_at(a, sizes, b, bound), !in_bounds(b, bound), !proposal(a, sizes, shapes::Source::Scales),
        if let Assumption::InBounds { subscript, span, size } = bound,
        let is_unlikely = |size: i128| size < shapes::LEAST_LIKELY_ROW || b.proves((-*subscript - span.without_constant()).plus(shapes::TELLING_BOUND));

    /// Fewer accesses left out, less doubt, a last subscript that moves, and then the order of sources.
    relation ranking(Array<'a>, (std::cmp::Reverse<usize>, shapes::Doubt, bool, shapes::Source, &'a [Integer<'a>]));
    ranking(a, (std::cmp::Reverse(all.len()), worst, is_still, *source, *sizes)) <--
        proposal(a, sizes, source), agg all = all(it) in fits(a, sizes, _, it), agg worst = max(it) in doubt(a, sizes, it),
        let is_still = all.iter().all(|it| it.subscripts[sizes.len()].constant().is_some());

    /// {t.access} is {found.base}{indices(found.subscripts)}{Term::Needed(found.assumptions, t.access.block)}.
    #[absent("{t.access} has no affine subscripts in {t.scope}")]
    #[rules_out(obstacle(t.scope))]
    pub relation subscripts(t: Site<'a>, found: Subscripts<'a>);

    /// A flat index is split in the shape that ranks best.
    #[rule(split_index)]
    subscripts(t, found) <--
        wanted(a), agg best = min(it) in ranking(a, it), let sizes = best.4, fits(a, sizes, t, found), proposal(a, sizes, best.3), footprint(t, _);

    /// {t.access} is {found.base}{indices(found.subscripts)}{Term::Needed(found.assumptions, t.access.block)}.
    pub relation own_subscripts(t: Site<'a>, found: Subscripts<'a>);

    /// An access that fits no shape of the others may still have one of its own. That makes no region.
    #[rule(own_strides)]
    own_subscripts(t, found) <--
        flat(_, t, index, whole), !subscripts(t, _), hoisting(t.scope, h), bounds_of(t, declared),
        let steps = index.counters().map(|k| index.coefficient(k).magnitude().primitive()).filter(|it| !it.varies_in(t.scope.since())),
        if let Some(found) = whole.split(*index, sizes_from(&steps.unique().collect_vec()), *h, (t.access.block, declared));
}
