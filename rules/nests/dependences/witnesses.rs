//! Which dependences are certain: two iterations that meet for some parameters, whatever the arrays hold.

use super::question::Meeting;
use super::{Blocker, Dependence};
use crate::polyhedra::{Condition, Integer, Unknown};
use crate::prelude::*;
use crate::regions::Footprint;

/// A search gives up after this many systems of inequalities.
const MAX_QUESTIONS: usize = 40;
/// What is tried first for a parameter: enough for a few iterations beside a border.
const USUAL_SIZE: i128 = 16;
/// Of a loop's dependences, this many are searched; of a loop that OpenMP marks, the second number.
pub const MAX_SEARCHES: [usize; 2] = [2, 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Witness<'a> {
    pub of: Blocker<'a>,
    /// Counted from 0.
    pub iterations: [i128; 2],
    /// The values of parameters and of the counters of outer loops.
    pub given: &'a [(Integer<'a>, i128)],
}

type Choices<'a> = Vec<(Atom<'a>, i128)>;

fn with_value<'a>(number: Integer<'a>, unknown: Atom<'a>, value: i128) -> Integer<'a> {
    number.substituted(&|atom| {
        let known = |x| with_value(x, unknown, value).constant();
        let found = match Unknown::from(atom) {
            _ if atom == unknown => value,
            Unknown::Min(x, y) => known(x)?.min(known(y)?),
            Unknown::Max(x, y) => known(x)?.max(known(y)?),
            Unknown::Floor(x, d) => known(x)?.div_euclid(d),
            Unknown::Quotient(x, d) => known(x)? / d,
            _ => return None,
        };
        Some(number.number(found))
    })
}

fn leaves<'a>(numbers: &[Integer<'a>]) -> Vec<Atom<'a>> {
    let mut all = Vec::new();
    for number in numbers {
        number.all_leaves(&mut |atom| {
            all.push(atom);
            true
        });
    }
    all
}

/// Values that are not negative for all unknowns, under which the condition holds. Parameters come first, as they
/// make the rest linear.
fn solve<'a>(condition: Condition<'a>, block: Block<'a>, budget: &mut usize) -> Option<Choices<'a>> {
    let Some(unknown) = leaves(&condition.integers()).into_iter().min_by_key(|it| (it.is_counter(), *it))
    else {
        return (condition == Condition::ALWAYS).then(Vec::new);
    };
    *budget = budget.checked_sub(1)?;
    let own = Integer::new(block.function.algebra, 0).term(1, &[unknown]);
    let plain = condition.conjuncts().flat_map(|it| match it {
        Condition::NonNegative(x) => vec![x],
        Condition::Zero(x) => vec![x, -x],
        _ => Vec::new(),
    });
    let bounds = block.ask(&plain.chain([own]).collect_vec(), &[], |it| it.bounds_of(own))?;
    let (least, greatest) = (bounds.least?, bounds.greatest.unwrap_or(i128::MAX).min(i32::MAX.into()));
    let tried = if unknown.is_counter() { [least, least + 1, least + 2] } else { [USUAL_SIZE, 1, least] };
    tried.into_iter().map(|it| it.max(least)).filter(|&it| it <= greatest).unique().find_map(|value| {
        let rest = solve(condition.map(&|it| with_value(it, unknown, value)), block, budget)?;
        Some([&rest[..], &[(unknown, value)]].concat())
    })
}

/// Whether the unknown can have any value, whatever the others have. A distance may not depend on data, unless that
/// is a size.
fn is_free<'a>(unknown: Atom<'a>, is_in_distance: bool, is_size: bool, l: Loop<'a>) -> bool {
    let value = |x: Expr<'a>| l.function.value_behind(x.as_atom()?);
    match Unknown::from(unknown) {
        Unknown::Parameter(x, _) => value(x).is_some_and(|it| match it.loaded_from() {
            Some(cell) => !is_in_distance || value(cell).is_some_and(|it| it.block().is_none()),
            None => {
                it.block().is_none()
                    || (is_size || !is_in_distance) && matches!(it.opcode(), "call" | "invoke" | "phi")
            }
        }),
        other => matches!(other, Unknown::Counter(_)),
    }
}

/// Each access comes with the iterations in which it surely runs.
pub fn search<'a>(d: Dependence<'a>, sides: [(Footprint<'a>, Condition<'a>); 2]) -> Option<Witness<'a>> {
    let [(x, first), (y, second)] = sides;
    let setting = Meeting { of: d.of, source: d.source, sink: d.sink, is_carried: true }.setting();
    let overlap = setting.overlap([x.offset, x.length], [y.offset, y.length]).filter(|_| x.base == y.base)?;
    second.integers().into_iter().try_for_each(|it| setting.later(it).map(drop))?;
    let (block, distance, known) = (d.source.block, setting.distance(d.of), d.distances.ok().map(|it| it[0]));
    let around = d.of.header().constraints().iter().copied().filter(|it| !it.varies_in(d.of.counter()));
    let rows = [
        overlap.gap + overlap.sink_length.plus(-1),
        overlap.source_length.plus(-1) - overlap.gap,
        distance.plus(-known.and_then(|it| it.least).unwrap_or(1).max(1)),
    ];
    let runs = first.and(second.map(&|it| setting.later(it).unwrap_or(it)));
    let all = rows.into_iter().chain(around).fold(runs, |all, it| all.and(Condition::NonNegative(it)));
    let all = all.map(&|it| block.intended_integer(it));
    let in_distance = leaves(&[block.intended_integer(overlap.gap)]);
    let sizes = leaves(&first.map(&|it| block.intended_integer(it)).integers());
    leaves(&all.integers())
        .into_iter()
        .all(|it| is_free(it, in_distance.contains(&it), sizes.contains(&it), d.of))
        .then_some(())?;
    let chosen = solve(all, block, &mut { MAX_QUESTIONS })?;
    let value = |x: Integer<'a>| chosen.iter().fold(x, |x, it| with_value(x, it.0, it.1)).constant();
    let start = value(distance.counter(d.of.counter()))?;
    let given = chosen.iter().rev().filter(|it| !it.0.varies_in(d.of.counter()));
    let given = d.of.function.list(&given.map(|it| (distance.term(1, &[it.0]), it.1)).collect_vec());
    Some(Witness { of: Blocker::Dependence(d), iterations: [start, start + value(distance)?], given })
}

/// Whether the block runs in every iteration of each loop up to this one.
pub fn is_unconditional<'a>(block: Block<'a>, l: Loop<'a>) -> bool {
    let parts = std::iter::once(block).chain(block.loops().map(Loop::header));
    crate::model::Scope::of(l).loops_at(block).zip(parts).all(|(m, part)| m.always_runs(part))
}

crate::rules! { witnesses:
    relation suspect(Loop<'a>, (/* is no flow */ bool, Dependence<'a>));
    suspect(l, (d.hazard() != Hazard::Flow, *d)) <--
        (obstructs(l, d) | marked(l), carries(l, d)), counted(l, _), if d.distances.is_ok(),
        touch(l, f, d.source), if f.kind != crate::model::Kind::Many && coverage::is_whole(d.source) && coverage::is_whole(d.sink);
    relation searched(Dependence<'a>);
    searched(d) <--
        counted(l, _), agg all = all(it) in suspect(l, it), agg marks = count() in marked(l),
        for (_, d) in all.iter().copied().take(witnesses::MAX_SEARCHES[marks]);

    relation timed(Loop<'a>, Block<'a>);
    timed(d.of, a.block) <-- searched(d), for a in [d.source, d.sink];

    /// The block runs in all iterations that meet the condition.
    relation surely_runs(Loop<'a>, Block<'a>, Condition<'a>);
    surely_runs(l, b, c) <-- timed(l, b), exact_domain(l, b, c);
    relation ends_at(Loop<'a>, Block<'a>, Integer<'a>);
    ends_at(l, b, left) <--
        timed(l, b), !exact_domain(l, b, _), if witnesses::is_unconditional(*b, *l),
        for m in Scope::of(*l).loops_at(*b), extent(l, m, count, _), if let Some(left) = coverage::remaining(m, *b, *count);
    surely_runs(l, b, limits.iter().fold(Condition::ALWAYS, |all, it| all.and(Condition::NonNegative(*it)))) <--
        timed(l, b), agg limits = all(it) in ends_at(l, b, it), if limits.len() == Scope::of(*l).loops_at(*b).count();

    /// What one iteration does is sure to bear on another.
    pub relation witness(Loop<'a>, Witness<'a>);

    // Values for all counters and parameters are found, and checked.
    witness(d.of, found) <--
        searched(d), footprint(d.of.site(d.source), x), footprint(d.of.site(d.sink), y),
        surely_runs(d.of, d.source.block, first), surely_runs(d.of, d.sink.block, second),
        if let Some(found) = witnesses::search(*d, [(*x, *first), (*y, *second)]);

    // Each iteration computes the variable anew, and each uses what the one before left.
    witness(l, Witness { of: *b, iterations: [0, 1], given: &[] }) <--
        hurdle(l, b), if let Blocker::CarriedScalar(p) = b, if l.most_back_edges().is_none_or(|it| it > 1),
        phi_input(p, edge, next), if l.contains(edge.from) && l.defines(*next) && l.latches().len() == 1, !merges(next, _),
        uses(user, p), !merges(user, _), if user.block().is_some_and(|it| l.contains(it) && l.always_runs(it));
}
