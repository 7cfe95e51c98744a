//! Accesses that go through a table of row pointers, indices or offsets. If different cells of the table lead to
//! different places, two accesses meet only where the cells do.
//!
//! Terminates: each step of `route` goes from a load to an access whose address needs it.

use crate::algebra::AtomKind;
use crate::model::{Assumption, Assumptions, Entries, Hoisting, Node, Provided};
use crate::polyhedra::Integer;
use crate::prelude::*;
use crate::regions::Footprint;

/// A start and a length, unless they are not known.
type Stretch<'a> = Option<[Integer<'a>; 2]>;

/// How an entry becomes a number: its extension, and what is added before that.
type Reading = (Option<Sign>, u128);

/// Routes with one target can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target<'a> {
    pub table: Value<'a>,
    pub entries: Entries,
    /// The number of loads on the way.
    pub depth: u8,
    /// For indices and offsets: the address of element 0, and the size of one.
    pub array: Option<(Expr<'a>, i128, Reading)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Route<'a> {
    pub target: Target<'a>,
    /// The load of the last entry.
    pub key: Value<'a>,
    /// Within the table, and then within what each entry leads to.
    pub stretches: &'a [Stretch<'a>],
    pub assumptions: Assumptions<'a>,
}

impl<'a> Route<'a> {
    /// To the cell of a table that the load reads.
    pub fn start(key: Value<'a>, cell: Footprint<'a>, entries: Entries) -> Self {
        let target = Target { table: cell.base, entries, depth: 0, array: None };
        let stretches = key.function.list(&[Some([cell.offset, cell.length])]);
        Route { target, key, stretches, assumptions: cell.assumptions }
    }

    fn then(self, key: Value<'a>, stretch: Stretch<'a>, more: impl Iterator<Item = Assumption<'a>>) -> Self {
        Route {
            target: Target { depth: self.target.depth.saturating_add(1), ..self.target },
            key,
            stretches: key.function.list(&[self.stretches, &[stretch]].concat()),
            assumptions: self.assumptions.with(key.function.algebra.arena(), more),
        }
    }

    /// On to an access within the row that the load gives.
    pub fn into_row(self, row: Value<'a>, a: Access<'a>, h: Hoisting<'a>) -> Option<Self> {
        let (address, hoisted) = h.apply(a.address());
        let start = address.atoms().find(|&it| row.function.value_behind(it) == Some(row))?;
        let offset = h.scope.read((address - address.lift(start), hoisted), None, Node::Block(a.block));
        let Some(((offset, assumed), size)) = offset.zip(a.size()) else {
            return Some(self.then(row, None, hoisted.all()));
        };
        let half = 1i128 << (address.width().min(120) - 2);
        let is_short = offset.span(&a.block.known()).is_some_and(|it| -half < it.0 && it.1 < half);
        let more = assumed.all().chain((!is_short).then_some(Assumption::AddressFits(a)));
        Some(self.then(row, Some([offset, offset.number(size.into())]), more))
    }

    /// On to an access within the element that the entry names. `slide` is how far a loop has moved on from that.
    pub fn into_element(
        self,
        at: Indexed<'a>,
        slide: Expr<'a>,
        a: Access<'a>,
        h: Hoisting<'a>,
    ) -> Option<Self> {
        let (offset, assumed) =
            h.scope.read((at.within.0 - slide, at.within.1), None, Node::Block(a.block))?;
        let size = i128::from(a.size()?);
        let route = self.then(at.key, Some([offset, offset.number(size)]), assumed.all());
        (a.block.proves(offset) && a.block.proves((-offset).plus(at.array.1 - size)))
            .then_some(Route { target: Target { array: Some(at.array), ..route.target }, ..route })
    }
}

/// An address as an array, a loaded index, and the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Indexed<'a> {
    pub key: Value<'a>,
    pub array: (Expr<'a>, i128, Reading),
    pub within: Provided<'a, Expr<'a>>,
}

/// The value of the loop that the atom is, but for an extension.
fn entry<'a>(atom: Atom<'a>, l: Loop<'a>) -> Option<(Value<'a>, Reading)> {
    let (inner, reading) = match atom.kind() {
        AtomKind::Extension(sign, x) => (x.without_constant()?.as_atom()?, (Some(sign), x.constant_term())),
        _ => (atom, (None, 0)),
    };
    l.function.value_of(inner).filter(|it| l.defines(*it) && it.is_integer()).map(|it| (it, reading))
}

impl<'a> Indexed<'a> {
    pub fn of(a: Access<'a>, h: Hoisting<'a>) -> Option<Self> {
        let ((address, hoisted), l) = (h.apply(a.address()), h.scope.first);
        let (mut index, mut moving) = (None, address.number(0));
        for term in address.terms().iter().filter(|it| it.factors.iter().any(|it| it.varies_in(l.counter())))
        {
            let own = address.product_of(term.coefficient, term.factors);
            match term.factors.iter().exactly_one().ok().and_then(|&it| entry(it, l)) {
                Some(found) if index.is_none() => index = Some((found, term.coefficient, own)),
                _ => moving = moving + own,
            }
        }
        let ((key, reading), scale, own) = index?;
        let scale = Some(bits::signed(scale, address.width())).filter(|&it| it > 0)?;
        let within = moving.plus(bits::signed(address.constant_term(), address.width()).rem_euclid(scale));
        Some(Indexed { key, array: (address - own - within, scale, reading), within: (within, hoisted) })
    }

    /// If a loop around the access counts from the index up to below another loaded value: that, and the bytes so far.
    pub fn run(self, a: Access<'a>, l: Loop<'a>) -> Option<(Value<'a>, Expr<'a>)> {
        let loaded = |x: Expr<'a>| entry(x.as_atom()?, l).filter(|it| it.1.1 == 0).map(|it| it.0);
        let below = a.block.guards().map(|it| it.ascending());
        below.filter(|it| matches!(it.predicate, Predicate::Slt | Predicate::Ult)).find_map(|guard| {
            let k = guard.left.innermost_loop().filter(|m| *m != l && m.contains(a.block))?.counter();
            let line = guard.left.evolution().line(k).filter(|it| it.step.constant() == Some(1))?;
            let slide = Integer::new(l.function.algebra, 0).counter(k).as_expr(self.array.0.width());
            let end = loaded(guard.right.evolution()).filter(|_| loaded(line.start) == Some(self.key))?;
            Some((end, slide.times(self.array.1 as u128)))
        })
    }
}

crate::rules! { routes:
    /// A write of the loop has no offset from a fixed base.
    relation scatters(Loop<'a>);
    scatters(l) <-- examined(l), reaches(l, _, a), if a.may_write(), !footprint(l.site(*a), _);

    relation stored_into(Loop<'a>, Family<'a>);
    stored_into(l, f) <-- scatters(l), reaches(l, f, a), if a.may_write();

    /// The load reads a table that the loop does not write.
    relation lookup(Loop<'a>, Value<'a>, Access<'a>);
    lookup(l, a.instruction, a) <--
        scatters(l), reaches(l, f, a), if a.kind == Some(AccessKind::Load) && a.by_call.is_none() && !a.instruction.is_ordered(), !stored_into(l, f);

    #[cited] relation route(Loop<'a>, Access<'a>, routes::Route<'a>);

    // u[i][j], and u[i][j][k]
    relation to_row(Loop<'a>, Value<'a>, routes::Route<'a>);
    to_row(l, row, routes::Route::start(*row, *cell, Entries::Rows)) <-- lookup(l, row, load), if row.is_pointer(), footprint(l.site(*load), cell);
    to_row(l, row, r) <-- route(l, load, r), if r.target.entries == Entries::Rows, lookup(l, row, load), !footprint(l.site(*load), _);
    route(l, a, r) <-- to_row(l, row, way), reaches(l, f, a), if f.root == *row, hoisting(l, h), if let Some(r) = way.into_row(*row, *a, *h);

    /// The store only folds something into what its cell held, as in a histogram. That needs no distinct indices.
    relation tally(Loop<'a>, Access<'a>);
    tally(l, load), tally(l, store) <--
        stored_into(l, f), reaches(l, f, store), stored_value(store.instruction, x), combines(x, _, old),
        reaches(l, f, load), if load.instruction == *old && load.address() == store.address(), agg _ = only(it) in uses(it, old), agg _ = only(it) in uses(it, x);
    relation not_tallied(Loop<'a>, Family<'a>);
    not_tallied(l, f) <-- stored_into(l, f), reaches(l, f, a), !tally(l, a);

    relation indexed(Loop<'a>, Family<'a>, Access<'a>, routes::Indexed<'a>, /* cell */ Footprint<'a>);
    indexed(l, f, a, at, cell) <--
        stored_into(l, f), reaches(l, f, a), !footprint(l.site(*a), _), hoisting(l, h), if let Some(at) = routes::Indexed::of(*a, *h),
        lookup(l, at.key, load), footprint(l.site(*load), cell);

    // a[index[i]]
    route(l, a, r) <--
        indexed(l, f, a, at, cell), (not_tallied(l, f) | stated_distinct(at.key)), hoisting(l, h),
        if let Some(r) = routes::Route::start(at.key, *cell, Entries::Indices).into_element(*at, at.array.0.number(0), *a, *h);

    // a[k], for k from start[i] up to below start[i + 1]
    route(l, a, r) <--
        indexed(l, _, a, at, cell), if let Some((end, slide)) = at.run(*a, *l), lookup(l, end, load), footprint(l.site(*load), next),
        if next.base == cell.base && next.offset == cell.offset + cell.length && next.length == cell.length, hoisting(l, h),
        if let Some(r) = routes::Route::start(at.key, *cell, Entries::Offsets).into_element(*at, slide, *a, *h);

    /// The loop writes through entries that differ from one iteration to another.
    relation aimed_at(Loop<'a>, routes::Target<'a>);
    aimed_at(l, r.target) <-- route(l, a, r), if a.may_write(), !footprint(l.site(*a), _), (wanders(l, a) | if r.target.array.is_some());

    // The rows of one table are compared as one base, so nothing further is assumed of their overlap.
    relation row_of(Loop<'a>, routes::Target<'a>, Family<'a>);
    row_of(l, r.target, f) <-- route(l, a, r), if r.target.entries == Entries::Rows, aimed_at(l, r.target), reaches(l, f, a);
    relation within_table(Loop<'a>, Assumption<'a>);
    within_table(l, Assumption::NoOverlap(f.root, g.root)) <-- row_of(l, target, f), row_of(l, target, g);

    /// The accesses of the loop, by the bases whose accesses are compared.
    pub relation touch(Loop<'a>, Family<'a>, Access<'a>);
    touch(l, f, a) <-- reaches(l, f, a), !row_of(l, _, f);
    touch(l, first, a) <-- row_of(l, target, f), agg first = min(it) in row_of(l, target, it), reaches(l, f, a);

    relation side_by_side(Loop<'a>, Access<'a>, Access<'a>);
    side_by_side(l, a, b) <-- aimed_at(l, _), pair(l, a, b), footprint(l.site(*a), x), footprint(l.site(*b), y), if x.base == y.base;
    #[cited] relation routed(Loop<'a>, Access<'a>, Access<'a>, routes::Route<'a>, routes::Route<'a>);
    routed(l, a, b, x, y), routed(l, b, a, y, x) <--
        aimed_at(l, target), route(l, a, x), if x.target == *target, pair(l, a, b), route(l, b, y), if y.target == *target, !side_by_side(l, a, b);
    placed(l, a, b) <-- routed(l, a, b, _, _), pair(l, a, b);

    /// {cited(key)} gives different values from different cells.
    relation unrepeated(key: Value<'a>);

    /// A hook that says so of an index is believed.
    #[rule(stated_distinct)]
    unrepeated(key) <-- stated_distinct(key);

    #[cited] relation premise(Loop<'a>, routes::Route<'a>, Assumptions<'a>);
    premise(l, r, r.assumptions) <-- routed(l, _, _, r, _), unrepeated(r.key), if r.target.entries == Entries::Indices;
    premise(l, r, Scope::of(*l).assumptions(r.assumptions, [p])), unproved(l, p) <--
        routed(l, _, _, r, _), (!unrepeated(r.key) | if r.target.entries != Entries::Indices),
        let p = Assumption::Distinct(r.target.entries, r.target.table);
    unproved(l, p) <--
        routed(l, a, _, r, _), for p in r.assumptions.all(),
        if matches!(p, Assumption::Fits(_)) && !p.is_proved_in(a.block) || p == Assumption::AddressFits(*a);

    // Each stretch that can be read is one dimension.
    model(q, q.by_subscripts(&overlaps, assumptions)) <--
        routed(l, a, b, x, y), for is_carried in [true, false], let q = question::ask(*l, *a, *b, is_carried), question(q),
        premise(l, x, first), premise(l, y, second), let assumptions = Scope::of(*l).assumptions(*first, second.all()),
        let overlaps = x.stretches.iter().zip(y.stretches).filter_map(|(s, t)| q.setting().overlap((*s)?, (*t)?))
            .filter(|it| it.gap.is_affine(l.counter(), &|_| true)).collect_vec();
}
