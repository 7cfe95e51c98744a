//! The iterations of each loop that start, as a condition on its counter.

use crate::polyhedra::{Condition, Integer};
use crate::prelude::*;

/// Whether the condition holds on one stretch of a counter's values, so that it holds between any two.
pub fn is_convex(condition: Condition<'_>, l: Loop<'_>) -> bool {
    let is_line = |x: Integer<'_>| x.atoms().all(|atom| atom.is_counter() || !atom.varies_in(l.counter()));
    condition.conjuncts().all(|part| match part {
        Condition::NonNegative(x) | Condition::Zero(x) if is_line(x) => true,
        _ => !part.integers().iter().any(|x| x.varies_in(l.counter())),
    })
}

pub fn counter<'a>(l: Loop<'a>) -> Integer<'a> {
    Integer::new(l.function.algebra, 0).counter(l.counter())
}

/// The condition in another iteration of the loop.
pub fn at<'a>(condition: Condition<'a>, l: Loop<'a>, iteration: Integer<'a>) -> Condition<'a> {
    condition.map(&|x| x.substituted(&|atom| counter(l).atoms().contains(&atom).then_some(iteration)))
}

crate::rules! { bounds:
    relation nest(Scope<'a>, Loop<'a>);
    nest(s, l) <-- holds(s, node), if let Node::Loop(l) = node;

    /// The count of the loop, where it is affine.
    #[absent("the count of {l} is not affine")]
    #[rules_out(obstacle(s))]
    #[cited] pub relation extent(s: Scope<'a>, l: Loop<'a>, Provided<'a, Integer<'a>>);
    extent(s, l, found) <--
        nest(s, l), !crowded(s), count_of(l, back_edges, assumed), hoisting(s, h), if let Some(hoisted) = h.apply_assuming(*back_edges, *assumed),
        if let Some(found) = s.read(hoisted, Some(Unsigned), Node::Loop(*l)), if s.is_affine(found.0, l.header());

    relation exiting(Loop<'a>, Block<'a>);
    exiting(l, edge.from) <-- exit(l, edge);

    // Without such a count, the tests themselves may do.
    #[cited] relation tested_at(Scope<'a>, Loop<'a>, Block<'a>);
    #[cited] relation countless(Scope<'a>, Loop<'a>);
    countless(s, l) <-- nest(s, l), !crowded(s), !extent(s, l, _);
    tested_at(s, l, b), asked(s, b) <-- countless(s, l), exiting(l, b);

    #[rules_out(obstacle(s))]
    #[cited] relation stays(s: Scope<'a>, Loop<'a>, Block<'a>, Provided<'a, Condition<'a>>);
    stays(s, l, b, found) <--
        tested_at(s, l, b), if b.innermost_loop() == Some(*l) && l.always_runs(*b), branch(b, _, yes, no),
        let inside = b.to(if l.contains(*yes) { *yes } else { *no }), taken(s, inside, found), if bounds::is_convex(found.0, *l);

    #[cited] relation untamed(Scope<'a>, Loop<'a>, Block<'a>);
    untamed(s, l, first) <--
        countless(s, l), agg tests = all(it) in exiting(l, it), if let Some(first) = tests.get(branches::MAX_COMPARISONS / 2);
    untamed(s, l, b) <-- tested_at(s, l, b), !stays(s, l, b, _);

    /// {l} starts its iterations while {Term::Condition(started.0, l.header())}{started.1}. That is given that it is
    /// entered, and that its counter is not negative.
    relation starts(Scope<'a>, l: Loop<'a>, started: Provided<'a, Condition<'a>>);

    /// k <= count
    #[rule(affine_count)]
    starts(s, l, (started, found.1)) <--
        extent(s, l, found), let started = Condition::below(bounds::counter(*l), found.0.plus(1));

    /// k = 0, or the tests passed in iterations 0 and k - 1, and so in all between
    #[rule(affine_tests)]
    starts(s, l, (started, assumptions)) <--
        countless(s, l), !untamed(s, l, _), agg tests = all(it) in stays(s, l, _, it), if !tests.is_empty(),
        let k = bounds::counter(*l), let is_first = Condition::Zero(k),
        let passes = tests.iter().fold(Condition::ALWAYS, |all, it| all.and(it.0)),
        let assumptions = s.assumptions(Assumptions::NONE, tests.iter().flat_map(|it| it.1.all())),
        let started = is_first.or(bounds::at(passes, *l, k.number(0)).and(bounds::at(passes, *l, k.plus(-1))));
}
