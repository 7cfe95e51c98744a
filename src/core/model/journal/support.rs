//! Which guards and ranges a calculation needed: those without which it comes out differently.

use itertools::{Itertools, chain};

use super::{Claim, say};
use crate::algebra::{AtomKind, Expr, Range};
use crate::model::guards::{Guard, Place};
use crate::model::{Block, Function, Loop, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ground<'a> {
    Guard(Guard<'a>),
    Range(Value<'a>),
    Bound(Loop<'a>),
}

/// What `calculate` needs of `l.known()`, when it works on these expressions.
pub fn given_on_entry<'a, T: PartialEq>(
    l: Loop<'a>,
    subjects: impl IntoIterator<Item = Expr<'a>>,
    calculate: impl Fn() -> T,
) -> Vec<Claim<'a>> {
    given(l.function, Place::Entry(l), subjects, calculate)
}

/// What `calculate` needs of `block.known()`.
pub fn given_at<'a, T: PartialEq>(
    block: Block<'a>,
    subjects: impl IntoIterator<Item = Expr<'a>>,
    calculate: impl Fn() -> T,
) -> Vec<Claim<'a>> {
    given(block.function, Place::Block(block), subjects, calculate)
}

fn given<'a, T: PartialEq>(
    function: &'a Function<'a>,
    place: Place<'a>,
    subjects: impl IntoIterator<Item = Expr<'a>>,
    calculate: impl Fn() -> T,
) -> Vec<Claim<'a>> {
    let outcome = function.with_only(place, &place.guards(), &calculate);
    needed(function, place, subjects.into_iter().collect(), &|| calculate() == outcome)
}

fn needed<'a>(
    function: &'a Function<'a>,
    place: Place<'a>,
    subjects: Vec<Expr<'a>>,
    is_unchanged: &dyn Fn() -> bool,
) -> Vec<Claim<'a>> {
    let guards = place.guards();
    let sides = guards.iter().flat_map(|it| [it.left, it.right]).collect_vec();
    let closed_sides = sides.iter().map(|side| function.closed(side.form(), place.innermost_loop()));
    let atoms = chain(subjects, closed_sides).flat_map(|expr| expr.atoms_within(|_| true));
    let of_atoms = atoms.filter_map(|atom| match atom.kind() {
        AtomKind::Value(id, _) => Some(Ground::Range(function.value(id))),
        AtomKind::Binomial(counter, _) => Some(Ground::Bound(function.natural_loop(counter.of))),
        _ => None,
    });
    let cite = |ground: Ground<'a>| match ground {
        Ground::Guard(holds) => match place.sole_entry() {
            Some(edge) => say::edge_guard(edge, holds),
            None => say::inherited_guard(place.block(), holds),
        },
        Ground::Range(v) => say::range(v),
        Ground::Bound(l) => l.most_back_edges().map(|most| say::at_most(l, most)),
    };
    // Ranges go first, as a guard makes the shorter explanation, and then the furthest guards.
    let ranges = chain(sides.iter().copied().map(Ground::Range), of_atoms).filter(|&it| cite(it).is_some());
    let all = chain(ranges, guards.iter().rev().copied().map(Ground::Guard)).unique().collect_vec();
    let can_do_without = |left_out: &[Ground<'a>]| {
        let kept = guards.iter().copied().filter(|&it| !left_out.contains(&Ground::Guard(it))).collect_vec();
        without_ranges(left_out, || function.with_only(place, &kept, is_unchanged))
    };
    if can_do_without(&all) {
        return Vec::new();
    }
    let (mut left_out, mut needed) = (Vec::new(), Vec::new());
    for ground in all {
        left_out.push(ground);
        if !can_do_without(&left_out) {
            needed.extend(left_out.pop());
        }
    }
    needed.into_iter().rev().filter_map(cite).collect()
}

fn without_ranges<R>(grounds: &[Ground<'_>], work: impl FnOnce() -> R) -> R {
    let (mut ranges, mut bounds) = (Vec::new(), Vec::new());
    for ground in grounds {
        match *ground {
            Ground::Guard(_) => {}
            Ground::Range(v) => ranges.push((v, v.function.ranges.replace(v.id, Range::full(v.width())))),
            Ground::Bound(l) => bounds.push((l, l.function.ranges.replace_limit(l.id, None))),
        }
    }
    let result = work();
    ranges.into_iter().for_each(|(v, range)| _ = v.function.ranges.replace(v.id, range));
    bounds.into_iter().for_each(|(l, most)| _ = l.function.ranges.replace_limit(l.id, most));
    result
}
