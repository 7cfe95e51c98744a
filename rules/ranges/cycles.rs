//! The range of a header phi, from what its value passes through on the way round the loop.
//!
//! The phi only ever holds a source, changed by some steps. So it lies in any range that holds the sources
//! and that no step leaves. This needs no recurrence: it also bounds a counter that advances conditionally.
//! Terminates: `carries` stays among the values of the loop and their operands.

use super::transfer::result;
use crate::prelude::*;

/// `result = carried op other`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Step<'a> {
    pub result: Value<'a>,
    pub carried: Value<'a>,
    pub op: BinaryOp,
    pub other: Value<'a>,
}

/// Each widening gives up a bound or some low bits. Beyond this many, nothing useful is left.
const MAX_WIDENINGS: usize = 8;

/// A range around `sources` that no step leaves.
pub fn closed_under(sources: Range, steps: &[Step<'_>]) -> Range {
    let mut range = sources;
    for _ in 0..MAX_WIDENINGS {
        let after = |step: &Step<'_>| {
            let carried = step.carried.narrowed_in(range, step.result.block());
            result(step.result, step.op, &carried, &step.other.range_at(step.result))
        };
        let reached = steps.iter().map(after).fold(range, |all, one| all.join(&one));
        if reached == range {
            return range;
        }
        range = range.widened(&reached);
    }
    Range::full(sources.width)
}

/// What `closed_under` has read.
pub fn grounds<'a>(p: Value<'a>, sources: &[Value<'a>], steps: &[Step<'a>]) -> Vec<Claim<'a>> {
    let of_sources = sources.iter().filter_map(|&x| say::range(x));
    let of_steps = steps.iter().flat_map(|step| say::operand_ranges(step.result));
    say::operand_ranges(p).into_iter().chain(of_sources).chain(of_steps).collect()
}

ascent::ascent_source! { cycles:
    /// The phi may take this value, or one that steps make of it.
    relation carries(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    carries(l, p, x) <-- followed(l, p), phi_input(p, edge, x), if l.contains(edge.from) && x != p;

    relation passes_on(Loop<'a>, /* phi */ Value<'a>, Value<'a>, /* operand */ Value<'a>);
    carries(l, p, x) <-- passes_on(l, p, _, x), if x != p;
    passes_on(l, p, v, x) <-- carries(l, p, v), phi_input(v, _, x), if l.defines(*v);
    passes_on(l, p, v, x) <-- carries(l, p, v), select(v, _, a, b), if l.defines(*v), for x in [a, b];

    relation step(/* phi */ Value<'a>, cycles::Step<'a>);
    passes_on(l, p, v, carried), step(p, cycles::Step { result: *v, carried, op: *op, other }) <--
        carries(l, p, v), binary(v, op, x, y), if l.defines(*v),
        let commutes = matches!(op, Add | Mul | And | Or | Xor | Smin | Smax | Umin | Umax),
        let (carried, other) = if commutes && (y == p || !l.defines(*x)) { (*y, *x) } else { (*x, *y) };

    relation source(/* phi */ Value<'a>, Value<'a>);
    source(p, v) <-- carries(l, p, v), !passes_on(l, p, v, _);

    relation entry(/* phi */ Value<'a>, Edge<'a>, Value<'a>);
    entry(p, edge, x) <-- followed(l, p), phi_input(p, edge, x), if !l.contains(edge.from);

    settled(p) <--
        due(p), followed(_, p), agg start = (transfer::arriving)(edge, x) in entry(p, edge, x),
        agg sources = all(it) in source(p, it), agg steps = all(it) in step(p, it),
        let range = cycles::closed_under(sources.iter().fold(start, |all, x| all.join(&x.range())), &steps),
        if fired!(p, "closed_under_steps", [cycles::grounds(*p, &sources, &steps)] => say::lies_in(p, range)), if p.lies_in(range);
}
