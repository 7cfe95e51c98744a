//! Conditions taken apart: "c has this truth" in terms of simpler conditions.
//!
//! Terminates: `cut_short` climbs from a block to its only predecessor, which dominates it.

crate::rules! { conditions:
    /// The integer is 0 exactly when the condition is false.
    relation widened_truth(Value<'a>, /* condition */ Value<'a>);
    widened_truth(v, c) <-- unary(v, op, c), if matches!(op, Zext | Sext) && c.width() == 1;
    widened_truth(v, c) <-- widened_truth(x, c), unary(v, op, x), if matches!(op, Zext | Sext | Trunc | UnaryOp::Copy);

    /// The condition has the first truth exactly when each of its parts has the second.
    pub relation amounts_to(Value<'a>, bool, /* part */ Value<'a>, bool);

    // a and b is true, and a or b is false, when both are
    amounts_to(c, truth, part, truth) <--
        logic(c, op, a, b), if matches!(op, And | Or), let truth = *op == And, for part in [a, b];

    // a and true = a, and a or false = a
    amounts_to(c, *op == Or, a, *op == Or) <--
        logic(c, op, x, y), if matches!(op, And | Or), for (a, b) in [(x, y), (y, x)], if b.constant() == Some((*op == And).into());

    // a xor true = not a
    amounts_to(c, truth, a, truth ^ (flip == 1)) <--
        logic(c, BinaryOp::Xor, x, y), for (a, b) in [(x, y), (y, x)], if let Some(flip) = b.constant(), for truth in [true, false];

    // (a ? b : false) is true when a and b are; likewise for the other constant and the other arm
    amounts_to(c, fixed == 0, a, side), amounts_to(c, fixed == 0, open, fixed == 0) <--
        choice(c, a, x, y), if c.width() == 1,
        for (side, open, other) in [(true, x, y), (false, y, x)], if let Some(fixed) = other.constant();

    /// The phi joins `a && b && … && last`, which is cut short with 0, or the same with `||` and 1. The block
    /// leads to this many of its inputs, and all of those but `last` are that constant.
    relation cut_short(Value<'a>, u128, /* last */ Value<'a>, Block<'a>, usize);
    cut_short(p, fixed, last, edge.from, 1) <--
        phi_input(p, edge, last), if p.width() == 1 && last.constant().is_none() && edge.to.predecessors().len() > 2,
        !cyclic_phi(p), for fixed in [0, 1];

    /// The condition must have this truth for the phi to get past one of those constants.
    relation goes_on_if(Value<'a>, u128, Value<'a>, Value<'a>, bool);
    cut_short(p, fixed, last, fork, inputs + 1), goes_on_if(p, fixed, last, c, yes == b) <--
        cut_short(p, fixed, last, b, inputs), if let Some((fork, join)) = b.predecessors().exactly_one().ok().zip(p.block()),
        branch(fork, c, yes, no), phi_input(p, fork.to(join), skipped), if skipped.constant() == Some(*fixed);

    // (a && b && last) is true when all three are, provided that the phi has no other input
    amounts_to(p, *fixed == 0, c, side), amounts_to(p, *fixed == 0, last, *fixed == 0) <--
        cut_short(p, fixed, last, _, inputs), if p.block().is_some_and(|join| join.predecessors().len() == *inputs),
        goes_on_if(p, fixed, last, c, side);

    // (zext a != 0) = a, and (zext a == 0) = not a
    amounts_to(c, truth, a, truth == (*predicate == Ne)) <--
        widened_truth(x, a), compare(c, predicate, x, zero),
        if predicate.sign().is_none() && zero.constant() == Some(0), for truth in [true, false];

    // (zext a & zext b) != 0 is a and b, and likewise for `or`
    amounts_to(c, (op == And) == (*predicate == Ne), part, op == And) <--
        compare(c, predicate, x, zero), if predicate.sign().is_none() && zero.constant() == Some(0),
        if let Some((op @ (And | Or), p, q)) = x.binary(), widened_truth(p, a), widened_truth(q, b), for part in [a, b];

    // trunc (zext a) = a
    amounts_to(c, truth, a, truth) <-- widened_truth(c, a), if c.width() == 1, for truth in [true, false];
}
