//! The claims of the rules for classes and reasons.

use super::{Blame, Cause};
pub use crate::counts::say::{stated, test};
pub use crate::model::journal::say::*;
use crate::prelude::*;
use crate::structure::Test;

claims! {
    Fact uncounted(t: Test<'a>) => "no rule says when the test {} fails", t;
    Fact avoidable(t: Test<'a>) => "an iteration of {} can go round without passing {}", t.of, t.block;
    Fact no_ending_test(l: Loop<'a>) => "no test of {} is sure to fail", l;

    Derived fault(l: Loop<'a>, v: Value<'a>, cause: Cause) => "{} is no recurrence of {}: {}", v, l, Term::word(cause);
    Derived tainted(l: Loop<'a>, v: Value<'a>, blame: Blame<'a>) => "{} is computed from {}", v, blame.culprit, l, Term::word(blame.cause);
    Derived no_count(l: Loop<'a>, blame: Blame<'a>) => "{} has no exact count: {}, at {}", l, Term::word(blame.cause), blame.culprit;
    Derived stride(a: Access<'a>, l: Loop<'a>, step: Expr<'a>) => "in {}, the address moves by {}", l, step, a;
    Derived not_affine(a: Access<'a>, l: Loop<'a>, blame: Blame<'a>) =>
        "in {}, the address is not affine: {}, at {}", l, Term::word(blame.cause), blame.culprit, a;
}

pub fn blame<'a>(l: Loop<'a>, v: Value<'a>, blame: Blame<'a>) -> Claim<'a> {
    if v == blame.culprit { fault(l, v, blame.cause) } else { tainted(l, v, blame) }
}

/// The instruction, and as much of a formula as it has.
pub fn suspect(v: Value<'_>) -> Vec<Claim<'_>> {
    let formula = v.is_scalar().then(|| closed(v.wrapped(), v.innermost_loop()));
    instruction(v).into_iter().chain(formula.into_iter().flatten()).collect()
}
