//! The comparisons that hold on an edge, or in a block and all that it dominates.
//!
//! Branching on poison is undefined, so the operands of a guard are not poison and their forms are exact.
//! Terminates: `amounts_to` follows operands, and never those of a cyclic phi.

use crate::prelude::*;

/// x - min(x, c) != 0 is x > c, as where `chunks` takes what is left.
fn leftover<'a>(test: Comparison<Value<'a>>) -> Option<Comparison<Value<'a>>> {
    let (x, c) = match test
        .left
        .binary()
        .filter(|_| test.right.constant() == Some(0) && test.predicate.sign().is_none())?
    {
        (UsubSat, x, c) => (x, c),
        (Sub, x, taken) => taken
            .binary()
            .filter(|it| it.0 == Umin)
            .and_then(|(_, a, b)| [(a, b), (b, a)].into_iter().find(|it| it.0 == x))?,
        _ => return None,
    };
    Some(Comparison::new(x, Predicate::Ugt.given(test.predicate == Ne), c))
}

/// What a comparison states: with `samesign`, the same in the other sign too.
pub fn stated<'a>(
    c: Value<'a>,
    test: Comparison<Value<'a>>,
    truth: bool,
) -> impl Iterator<Item = Comparison<Value<'a>>> {
    let predicate = test.predicate.given(truth);
    let predicates = Sign::BOTH.map(|sign| predicate.with_sign(sign)).into_iter();
    predicates
        .filter(move |&it| it == predicate || c.has(Samesign))
        .map(move |predicate| Comparison { predicate, ..test })
        .chain(leftover(Comparison { predicate, ..test }))
}

crate::rules! { guards:
    /// The condition has this truth whenever the edge is taken. The number is its depth in the branch's condition.
    relation known_on(Edge<'a>, Value<'a>, bool, u8);
    known_on(from.to(*to), c, truth, 0) <--
        branch(from, c, yes, no), if yes != no, for (to, truth) in [(yes, true), (no, false)];
    known_on(edge, part, part_truth, depth + 1) <--
        known_on(edge, c, truth, depth), amounts_to(c, truth, part, part_truth), if *depth < MAX_CONDITION_DEPTH;

    /// Control may leave the block at an instruction before this position.
    relation may_leave_at(Block<'a>, u32);
    may_leave_at(b, v.position()) <-- flag(v, Flag::MayNotReturn), if let Some(b) = v.block();

    /// The assumed condition has this truth in the block.
    relation known_in(Block<'a>, Value<'a>, bool);
    // A block that is sure to reach its assumption obeys it from the start.
    known_in(b, c, true) <-- assume(v, c), !leaves_before(v), if let Some(b) = v.block();
    known_in(below, c, true) <--
        leaves_before(v), assume(v, c), if let Some(b) = v.block(), for below in b.dominated_children();
    known_in(b, part, part_truth) <-- known_in(b, c, truth), amounts_to(c, truth, part, part_truth);

    relation leaves_before(/* assume */ Value<'a>);
    leaves_before(v) <--
        assume(v, _), if let Some(b) = v.block(), agg first = min(at) in may_leave_at(b, at), if first < v.position();

    /// {citing(guard.map(Value::atom), &[edge.from.terminator()])} on the way to {edge.to}
    pub relation edge_guard(edge: Edge<'a>, guard: Comparison<Value<'a>>);

    /// A comparison holds behind a branch on it.
    #[rule(branch_taken)]
    edge_guard(edge, guard) <-- known_on(edge, c, truth, _), if let Some(test) = c.comparison(), for guard in stated(*c, test, *truth);

    /// {guard.map(Value::atom)} in {b}
    pub relation guard(b: Block<'a>, guard: Comparison<Value<'a>>);
    guard(edge.to, guard) <-- edge_guard(edge, guard), if edge.dominates_its_target();

    /// A comparison holds where `llvm.assume` says so.
    #[rule(llvm_assume)]
    guard(b, guard) <-- known_in(b, c, truth), if let Some(test) = c.comparison(), for guard in stated(*c, test, *truth);

    /// The operation is known not to break the flag once this edge is taken.
    relation safe_after(Value<'a>, Flag, Edge<'a>);
    safe_after(v, flag, edge) <-- overflow(c, op, flag, x, y), known_on(edge, c, false, _), guarded_operation(v, op, x, y);

    #[absent("every use of {v} comes after the way from {edge.from} to {edge.to}")]
    relation used_unchecked(v: Value<'a>, Flag, edge: Edge<'a>);
    used_unchecked(v, flag, edge) <-- safe_after(v, flag, edge), use_on(v, place), if !edge.dominates(*place);

    /// {cited(v)} behaves as if it had the flag {word(flag)}
    pub relation proved(v: Value<'a>, flag: Flag);

    /// Every use of the value comes after its overflow check.
    #[rule(checked_for_overflow)]
    proved(v, flag) <-- safe_after(v, flag, edge), !used_unchecked(v, flag, edge);
}
