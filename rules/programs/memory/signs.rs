//! The indices that may be negative. All others are not, round any cycle of phis.
//!
//! Terminates: `signed` stays among the values of the function.

use crate::prelude::*;

/// Whether the sign bit is clear, whatever the operands are.
pub fn is_nonnegative(v: Value<'_>) -> bool {
    let by_constant = |(op, _, y): (BinaryOp, _, Value<'_>)| match (op, y.signed_constant()) {
        (And, Some(mask)) => mask >= 0,
        (Lshr | Urem, Some(amount)) => amount > 0,
        _ => false,
    };
    v.signed_constant().is_some_and(|it| it >= 0)
        || v.unary().is_some_and(|it| it.0 == Zext)
        || v.binary().is_some_and(by_constant)
}

/// Whether the sign bit is clear where those of the operands are.
pub fn keeps_sign(v: Value<'_>) -> bool {
    let is_exact = v.binary().is_some_and(|it| {
        matches!(it.0, Add | Mul | Shl) && v.has(Nsw) || matches!(it.0, Sdiv | Srem | Ashr)
    });
    is_exact || v.is_phi() || v.select().is_some() || v.unary().is_some_and(|it| it.0 == Sext)
}

crate::rules! { signs:
    relation signed(Value<'a>);
    relation sign_from(Value<'a>, Value<'a>);
    signed(x) <-- (index(_, x) | sign_from(_, x)), if !signs::is_nonnegative(*x);
    sign_from(v, x) <-- signed(v), if signs::keeps_sign(*v), for x in v.operands();
    sign_from(v, x) <-- signed(v), equals(v, x);

    relation may_be_negative(Value<'a>);
    may_be_negative(v) <-- signed(v), if !signs::keeps_sign(*v), !equals(v, _);
    may_be_negative(v) <-- may_be_negative(x), sign_from(v, x);

    #[absent("no index of {w} is negative")]
    relation may_step_back(w: Write<'a>);
    may_step_back(w) <-- index(w, x), may_be_negative(x);
}
