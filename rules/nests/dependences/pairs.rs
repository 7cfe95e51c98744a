//! The pairs of accesses that may depend on each other, the equations of each, and what is left of them.

use crate::polyhedra::{Integer, Interval};
use crate::prelude::*;

/// In one loop, the accesses to a base are not compared if its writes times its accesses are more than this.
pub const MAX_PAIRS: usize = 1024;
/// Nor those to a base with more than `FEW_PAIRS`, if the pairs of all bases times their depth are more than this.
pub const MAX_PAIRS_OF_LOOP: usize = 16_384;
pub const FEW_PAIRS: usize = 128;
/// Subscripts that differ by more are seldom neighbours in one dimension.
pub const MAX_STENCIL_WIDTH: u128 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Hazard {
    /// A read after a write.
    Flow,
    /// A write after a read.
    Anti,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Undecided {
    TooManyAccesses,
    /// The same, but no two iterations meet.
    #[strum(serialize = "too_many_accesses")]
    TooManyInOneIteration,
    VaryingBase,
    NonAffine,
    /// Two pointers into one object, or loaded from one place, an unknown distance apart.
    DifferentPointers,
}

/// The sink may touch a byte after the source has, in one run of the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dependence<'a> {
    pub of: Loop<'a>,
    pub source: Access<'a>,
    pub sink: Access<'a>,
    /// By how many iterations the sink is later, in the loops around both from this one inwards. An undecided
    /// pair may meet in either order, at any distance.
    pub distances: Result<&'a [Interval], Undecided>,
}

impl<'a> Dependence<'a> {
    /// The distance in each loop around both accesses, outermost first. `None` if the pair is undecided.
    pub fn in_shared_loops(self) -> Option<Vec<(Loop<'a>, Interval)>> {
        let distances =
            self.distances.ok()?.iter().rev().copied().chain(std::iter::repeat(Interval::exactly(0)));
        let mut all = super::question::shared_loops(self.source, self.sink).zip(distances).collect_vec();
        all.reverse();
        Some(all)
    }

    /// Whether a callee makes one of the accesses.
    pub fn is_by_call(self) -> bool {
        self.source.by_call.or(self.sink.by_call).is_some()
    }

    pub fn hazard(self) -> Hazard {
        match (self.source.may_write(), self.sink.may_write()) {
            (true, true) => Hazard::Output,
            (true, false) => Hazard::Flow,
            (false, _) => Hazard::Anti,
        }
    }

    /// Whether it may join two iterations of its loop.
    pub fn is_carried(self) -> bool {
        self.distances
            .map_or_else(|why| why != Undecided::TooManyInOneIteration, |all| all[0].may_be_positive())
    }
}

impl<'a> From<Dependence<'a>> for Term<'a> {
    fn from(d: Dependence<'a>) -> Self {
        let number = |it: i128| Term::Integer(Integer::new(d.of.function.algebra, it));
        let distance = |it: &Interval| it.constant().map_or(Term::Word(it.direction()), number);
        let words = match d.distances.map(|all| joined(", ", all.iter().map(distance))) {
            Ok(all) => vec![
                word(d.hazard()),
                " dependence leads from ".into(),
                d.source.into(),
                " to ".into(),
                d.sink.into(),
                ", at the distances (".into(),
                all,
                ")".into(),
            ],
            Err(why) => vec![d.source.into(), " may meet ".into(), d.sink.into(), ": ".into(), word(why)],
        };
        citing(joined("", words), &[d.source.instruction, d.sink.instruction])
    }
}

crate::rules! { pairs:
    relation write(Loop<'a>, Family<'a>, Access<'a>);
    write(l, f, a) <-- touch(l, f, a), if a.may_write();

    relation written(Loop<'a>, Family<'a>);
    written(l, f) <-- write(l, f, _);

    relation crowd(Loop<'a>, Family<'a>, /* first write */ Access<'a>, /* pairs */ usize);
    crowd(l, f, writes[0], writes.len() * accesses) <--
        written(l, f), agg writes = all(it) in write(l, f, it), agg accesses = count() in touch(l, f, _), if writes.len() * accesses > pairs::FEW_PAIRS;

    relation busy(Loop<'a>, Family<'a>, /* first write */ Access<'a>);
    busy(l, f, first) <--
        crowd(l, f, first, own), agg crowds = all(it) in crowd(l, _, _, it), let total = crowds.iter().filter(|&&it| it <= pairs::MAX_PAIRS).sum::<usize>(),
        if *own > pairs::MAX_PAIRS || total * first.loops().count() > pairs::MAX_PAIRS_OF_LOOP;

    // However many they are, accesses that share a subscript which moves with the counter stay in their own slice.
    relation slice(Loop<'a>, Family<'a>, (Value<'a>, i128, &'a [Integer<'a>], usize, Integer<'a>), Access<'a>);
    slice(l, f, (x.base, x.element, x.sizes, dimension, *own), a) <--
        busy(l, f, _), touch(l, f, a), subscripts(l.site(*a), x), for (dimension, own) in x.subscripts.iter().enumerate(),
        if dimension < x.sizes.len() || x.span().constant() == Some(1), let (k, step) = (l.counter(), own.coefficient(l.counter())),
        if step.constant().is_some_and(|it| it != 0) && !(*own - step * own.counter(k)).varies_in(k);
    relation sliced(Loop<'a>, Family<'a>);
    sliced(l, f) <--
        busy(l, f, first), slice(l, f, own, first), agg alike = count() in slice(l, f, own, _), agg accesses = count() in touch(l, f, _), if alike == accesses;
    relation slices_need(Loop<'a>, Assumption<'a>);
    slices_need(l, p) <-- sliced(l, f), touch(l, f, a), subscripts(l.site(*a), x), for p in x.assumptions.all();
    slices_need(l, p) <-- sliced(l, f), touch(l, f, a), let p = Assumption::AddressFits(*a), open(l, p);

    /// Two accesses to one base, or one with itself, of which one writes. The earlier in an iteration is first.
    relation pair(Loop<'a>, Access<'a>, Access<'a>);
    pair(l, first, second) <--
        write(l, f, a), !busy(l, f, _), touch(l, f, b), if !b.may_write() || a <= b, if !question::are_distinct_cells(*l, *a, *b),
        let (first, second) = if question::comes_first(*l, *b, *a) { (*b, *a) } else { (*a, *b) };

    relation placed(Loop<'a>, Access<'a>, Access<'a>);
    placed(l, a, b) <-- pair(l, a, b), footprint(l.site(*a), x), footprint(l.site(*b), y), if x.base == y.base;

    /// One iteration is asked about in the innermost loop around both.
    relation question(Question<'a>);
    question(question::ask(*l, source, sink, true)) <-- placed(l, a, b), for (source, sink) in [(*a, *b), (*b, *a)];
    question(question::ask(*l, *a, *b, false)) <--
        placed(l, a, b), if a != b && question::shared_loops(*a, *b).next() == Some(*l);

    /// What the difference of two offsets is to rest on, so that it is the distance of the addresses.
    #[cited] relation unwrapped(Question<'a>, Overlap<'a>, Assumptions<'a>, /* is affine */ bool);
    unwrapped(q, overlap, s.assumptions(x.assumptions, y.assumptions.all()), is_affine) <--
        question(q), footprint(q.of.site(q.source), x), footprint(q.of.site(q.sink), y), let s = Scope::of(q.of),
        if let Some(overlap) = q.setting().overlap([x.offset, x.length], [y.offset, y.length]),
        let is_affine = overlap.gap.is_affine(s.since(), &|_| true);

    relation loose_address(Question<'a>);
    loose_address(q) <-- question(q), for a in [q.source, q.sink], open(q.of, Assumption::AddressFits(a));
    relation loose_gap(Setting<'a>, Overlap<'a>);
    loose_gap(q.setting(), overlap) <-- loose_address(q), unwrapped(q, overlap, _, _);

    /// The gap may be so long that the addresses wrap round to each other.
    relation long_gap(Setting<'a>, Overlap<'a>);
    long_gap(s, overlap) <-- loose_gap(s, overlap), if !s.is_short(*overlap);
    relation may_wrap(Question<'a>);
    may_wrap(q) <-- loose_address(q), unwrapped(q, overlap, _, _), long_gap(q.setting(), overlap);

    relation address_assumptions(Question<'a>, &'a [Assumption<'a>]);
    address_assumptions(q, q.of.function.list(&[q.source, q.sink].map(Assumption::AddressFits))) <-- may_wrap(q);
    address_assumptions(q, &[][..]) <-- question(q), !may_wrap(q);

    #[cited] relation model(Question<'a>, Model<'a>);

    // The offsets are less than a length apart.
    model(q, q.flat(*is_affine, &[*overlap], assumptions)) <--
        unwrapped(q, overlap, own, is_affine), address_assumptions(q, more), let assumptions = Scope::of(q.of).assumptions(*own, more.iter().copied());

    // Subscripts that stay in bounds meet only where they meet in every dimension.
    model(q, q.by_subscripts(&overlaps, assumptions)) <--
        unwrapped(q, _, _, _), subscripts(q.of.site(q.source), x), if !x.sizes.is_empty(), subscripts(q.of.site(q.sink), y), address_assumptions(q, more),
        if let Some(overlaps) = x.stretches().zip(y.stretches()).map(|(a, b)| q.setting().overlap(a, b)).collect::<Option<Vec<_>>>(),
        let assumptions = Scope::of(q.of).assumptions(x.assumptions, y.assumptions.all().chain(more.iter().copied()));

    /// The access has dimensions, and their bounds are not in doubt.
    relation well_shaped(Site<'a>);
    relation doubtful_shape(Site<'a>);
    doubtful_shape(t) <-- bounds_of(t, _), subscripts(t, x), for p in x.stated_bounds(), open(t.scope.first, p), !settled(t.scope.first, p);
    well_shaped(t) <-- bounds_of(t, _), subscripts(t, x), if !x.sizes.is_empty(), !doubtful_shape(t);

    // A constant first subscript leaves no stride, and shows only as a long way in the next.
    relation far_apart(Question<'a>);
    far_apart(q) <--
        question(q), if q.is_carried, well_shaped(q.of.site(q.source)), subscripts(q.of.site(q.source), x), subscripts(q.of.site(q.sink), y),
        if x.subscripts[0].constant_term().abs_diff(y.subscripts[0].constant_term()) > pairs::MAX_STENCIL_WIDTH;

    // Otherwise declared subscripts still confine the offsets, as in two arrays of one struct. Each is one more dimension.
    relation confined(Question<'a>, Model<'a>, &'a [Assumption<'a>]);
    confined(q, q.flat(true, &overlaps, assumptions), q.of.function.list(&bounds)) <--
        unwrapped(q, overlap, own, true), let (s, t) = (q.of.site(q.source), q.of.site(q.sink)), trusted(q.of),
        bounds_of(s, first), bounds_of(t, second), (!well_shaped(s) | !well_shaped(t) | far_apart(q)), address_assumptions(q, more),
        let bounds = [*first, *second].concat(), let overlaps = q.setting().confined(*overlap, first, second),
        let assumptions = Scope::of(q.of).assumptions(*own, bounds.iter().chain(*more).copied());
    model(q, m) <-- confined(q, m, _);
    unproved(q.of, p), declared(q.of, p) <-- confined(q, _, bounds), for p in bounds.iter(), if ![q.source, q.sink].iter().all(|it| p.is_proved_in(it.block));
    relation declared(Loop<'a>, Assumption<'a>);
    by_language(l, p) <-- (settled(l, p) | declared(l, p), !open(l, p));

    /// The gap is `step * distance + rest`, for a symbolic step and an affine rest.
    #[cited] relation strided(Question<'a>, Model<'a>, /* step */ Integer<'a>, /* rest */ Integer<'a>);
    strided(q, m, step, rest) <--
        model(q, m), if q.is_carried && !m.is_affine, let (k, gap) = (q.of.counter(), m.overlaps[0].gap),
        let step = -gap.coefficient(k), if !step.varies_in(k) && step.constant().is_none(),
        let rest = gap - step * q.setting().distance(q.of), if rest.is_affine(k, &|_| true);

    // Where nothing shows that such a step is not 0, that may be assumed; of a declared extent, that it is positive.
    pub relation unproved(Loop<'a>, Assumption<'a>);
    unproved(l, p) <-- open(l, p);
    model(q, m), unproved(q.of, positive) <--
        strided(q, plain, step, _), if plain.positive.is_none(), agg declared = count() in bounds_of(q.of.site(q.source), _), let own = step.magnitude().primitive(),
        let size = if declared > 0 || q.source.block.proves(own) { own } else { own.of(Unknown::Max(own, -own)) },
        let positive = Assumption::InBounds { subscript: size.number(0), span: size.number(1), size },
        if [q.source, q.sink].iter().all(|it| !positive.is_proved_in(it.block) && positive.can_hold_in(it.block)),
        let assumptions = Scope::of(q.of).assumptions(plain.assumptions, [positive]),
        let m = q.of.function.hashed(Equations { positive: Some(size), assumptions, ..**plain });

    // Where two accesses mirror each other, as in a halo, they may be assumed to move by less than half of that step.
    relation narrow_band(Question<'a>, Model<'a>, &'a [Assumption<'a>]);
    narrow_band(q, q.flat(true, &[], assumptions), q.of.function.list(&all)) <--
        unwrapped(q, overlap, own, false), if q.is_carried, let (s, t) = (q.of.site(q.source), q.of.site(q.sink)),
        footprint(s, x), footprint(t, y), if let Some(all) = q.within_half_a_step(*overlap, x.offset, y.offset), address_assumptions(q, more),
        let assumptions = Scope::of(q.of).assumptions(*own, all.iter().chain(*more).copied());
    model(q, m) <-- narrow_band(q, m, _);
    unproved(q.of, p) <-- narrow_band(q, _, all), for p in all.iter();

    // An extent that is accessed is positive.
    relation positive_for(Loop<'a>, Assumption<'a>, Access<'a>);
    positive_for(q.of, Assumption::InBounds { subscript: size.number(0), span: size.number(1), size }, q.source) <--
        model(q, m), if let Some(size) = m.positive, trusted(q.of);
    relation positive_extent(Loop<'a>, Assumption<'a>, Access<'a>);
    positive_extent(l, p, a) <-- positive_for(l, p, a), bounds_of(l.site(*a), bounds), if crate::regions::follows(*p, bounds, a.block);
    relation positive_in_doubt(Loop<'a>, Assumption<'a>);
    positive_in_doubt(l, p) <-- positive_for(l, p, a), !positive_extent(l, p, a);
    by_language(l, p) <-- positive_extent(l, p, _), !positive_in_doubt(l, p), !open(l, p);

    /// In {d.of}, {d}.
    pub relation dependence(d: Dependence<'a>);

    /// Two accesses that no test keeps apart may meet at the distances that the bounds allow.
    #[rule(possible_distances)]
    dependence(Dependence { of: q.of, source: q.source, sink: q.sink, distances: Ok(*distances) }), rests_on(q.of, assumptions) <--
        remaining(q, distances, assumptions);

    pub relation doubt(Loop<'a>, Access<'a>, Access<'a>, Undecided);
    doubt(l, a, a, Undecided::TooManyAccesses) <-- busy(l, f, a), !sliced(l, f);
    doubt(l, a, a, Undecided::TooManyInOneIteration) <-- busy(l, f, a), sliced(l, f);
    doubt(l, a, b, Undecided::VaryingBase) <-- pair(l, a, b), (wanders(l, a) | wanders(l, b)), !placed(l, a, b);
    doubt(l, a, b, Undecided::DifferentPointers) <-- pair(l, a, b), footprint(l.site(*a), x), footprint(l.site(*b), y), if x.base != y.base, !placed(l, a, b);
    doubt(l, a, b, Undecided::NonAffine) <-- pair(l, a, b), (!footprint(l.site(*a), _) | !footprint(l.site(*b), _)), !placed(l, a, b);
    doubt(q.of, first, second, Undecided::NonAffine) <--
        question(q), if q.is_carried, !refutation(q, _, _), !remaining(q, _, _),
        let (first, second) = if question::comes_first(q.of, q.sink, q.source) { (q.sink, q.source) } else { (q.source, q.sink) };

    /// That two accesses may meet within one iteration needs no assumption, and blocks nothing.
    #[rule(within_one_iteration)]
    dependence(d) <--
        question(q), if !q.is_carried, !refutation(q, _, _), !doubt(q.of, q.source, q.sink, _),
        let d = Dependence { of: q.of, source: q.source, sink: q.sink, distances: Ok(q.setting().any_distances()) };

    // Nothing is to rest on two bases being apart, if they are most likely one.
    doubt(l, first, second, Undecided::DifferentPointers) <--
        akin(l, f, g), if f != g && f.may_be(*g), agg a = min(it) in write(l, f, it), agg b = min(it) in touch(l, g, it),
        let (first, second) = if question::comes_first(*l, b, a) { (b, a) } else { (a, b) };

    /// Two accesses that cannot be compared may meet in either order, at any distance.
    #[rule(undecided_pair)]
    dependence(d) <--
        doubt(l, a, b, _), agg why = min(it) in doubt(l, a, b, it), let d = Dependence { of: *l, source: *a, sink: *b, distances: Err(why) };

    /// What the loop's list of dependences rests on.
    relation rests_on(Loop<'a>, Assumptions<'a>);
    rests_on(q.of, assumptions) <-- refutation(q, _, assumptions);
}
