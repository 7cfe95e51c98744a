//! Conditions taken apart: "c has this truth" in terms of simpler conditions.

ascent::ascent_source! { conditions:
    /// The integer is 0 exactly when the condition is false.
    relation widened_truth(Value<'a>, /* condition */ Value<'a>);
    widened_truth(v, c) <-- unary(v, op, c), if matches!(op, Zext | Sext) && c.width() == 1;
    widened_truth(v, c) <-- widened_truth(x, c), unary(v, op, x), if matches!(op, Zext | Sext | Trunc | UnaryOp::Copy);

    /// The condition has the first truth exactly when each of its parts has the second.
    relation amounts_to(Value<'a>, bool, /* part */ Value<'a>, bool);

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

    // (zext a != 0) = a, and (zext a == 0) = not a
    amounts_to(c, truth, a, truth == (*predicate == Ne)) <--
        widened_truth(x, a), compare(c, predicate, x, zero),
        if predicate.sign().is_none() && zero.constant() == Some(0), for truth in [true, false];

    // trunc (zext a) = a
    amounts_to(c, truth, a, truth) <-- widened_truth(c, a), if c.width() == 1, for truth in [true, false];
}
