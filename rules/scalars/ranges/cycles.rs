//! The range of a header phi, from what its value passes through on the way round the loop.
//!
//! The phi only ever holds a source, changed by some steps. So it lies in any range that holds the sources
//! and that no step leaves. This needs no recurrence: it also bounds a counter that advances conditionally.
//! Terminates: `carries` stays among the values of the loop and their operands.

use super::transfer::allowed;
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
        let after = |&Step { result, carried, op, other }: &Step<'_>| {
            let (a, b) = (carried.narrowed_in(range, result.block()), allowed(op, other.range_at(result)));
            let signs = result.exact_signs().filter(|_| matches!(op, Add | Sub | Mul | Shl));
            signs.fold(a.apply(op, &b), |range, sign| range.meet(&a.without_wrap(op, sign, &b)))
        };
        let reached = steps.iter().map(after).fold(range, |all, one| all.join(&one));
        if reached == range {
            return range;
        }
        range = range.widened(&reached);
    }
    Range::full(sources.width)
}

crate::rules! { cycles:
    /// The phi may take this value, or one that steps make of it.
    relation carries(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    carries(l, p, x) <-- followed(l, p), for (edge, x) in p.inputs(), if l.contains(edge.from) && x != *p;

    relation passes_on(Loop<'a>, /* phi */ Value<'a>, Value<'a>, /* operand */ Value<'a>);
    carries(l, p, x) <-- passes_on(l, p, _, x), if x != p;
    passes_on(l, p, v, x) <-- carries(l, p, v), if l.defines(*v) && (v.is_phi() || v.is_choice()), visited(v), for x in v.operands();

    relation step(/* phi */ Value<'a>, cycles::Step<'a>);
    passes_on(l, p, v, carried), step(p, cycles::Step { result: *v, carried, op, other }) <--
        carries(l, p, v), binary(v, op, x, y), if l.defines(*v), visited(v),
        let commutes = matches!(op, Add | Mul | And | Or | Xor | Smin | Smax | Umin | Umax),
        let (carried, other) = if commutes && (y == *p || !l.defines(x)) { (y, x) } else { (x, y) };

    relation source(/* phi */ Value<'a>, Value<'a>);
    source(p, v) <-- carries(l, p, v), !passes_on(l, p, v, _);

    /// A header phi lies in a range that holds its start and its sources, and that no step round the loop leaves.
    #[rule(closed_under_steps)]
    range(p, cycles::closed_under(sources.iter().fold(start, |all, x| all.join(&x.range())), &steps)) <--
        ready(p), if p.is_header_phi(), followed(l, p), if let Some(start) = transfer::arriving(p.inputs().filter(|it| !l.contains(it.0.from))),
        agg sources = all(it) in source(p, it), agg steps = all(it) in step(p, it);
}
