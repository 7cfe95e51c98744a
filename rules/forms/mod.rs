//! Open forms: each cast of a value as a polynomial over header phis and opaque values.
//!
//! A form equals its casted value wherever the value is not poison. Forms are kept in a table outside Ascent:
//! `casted.equals(form)` writes it, and a casted value that no rule writes is the value's atom, or the extension
//! of its wrapped form. Values are visited operands first, so a rule reads finished forms.
//! Terminates: each value is visited once, and `wanted` follows operands in the few widths that casts name.

mod arithmetic;
mod casts;
mod choices;
mod pointers;

pub use arithmetic::{is_arithmetic, plain_op};
pub use casts::is_only_unsigned;
pub use choices::{as_extreme, blended, test_in};

use super::prelude::*;

ascent! {
    pub struct Forms<'a>;

    /// The value is to be visited now. At first, those that have no operand to wait for.
    relation due(Value<'a>);
    /// The operand of a value that is visited last.
    relation waits_for(Value<'a>, Value<'a>);
    relation binary(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    relation unary(Value<'a>, UnaryOp, Value<'a>);
    /// Only those in loops.
    relation compare(Value<'a>, Predicate, Value<'a>, Value<'a>);
    relation gep(Value<'a>, /* base */ Value<'a>, /* offset */ i128);
    relation choice(Value<'a>, /* condition */ Value<'a>, Value<'a>, Value<'a>);
    /// A phi that is neither on a cycle nor a choice.
    relation merge(Value<'a>);
    /// The inputs of header phis.
    relation carried_input(/* phi */ Value<'a>, Value<'a>);
    /// An extended value whose form is needed. At first, those that later stages ask for.
    relation wanted(Value<'a>, View);

    relation settled(Value<'a>);
    settled(v) <-- due(v);
    due(v) <-- settled(x), waits_for(v, x);

    // Solving a header phi in a view takes its inputs in that view.
    wanted(x, view) <-- wanted(p, view), carried_input(p, x);

    // A value that is not negative has one extension for both signs, so the sign that its flag opens will do.
    wanted(v, Wide(sign.other(), *width)) <--
        wanted(v, view), if let Wide(sign, width) = view,
        if !v.holds(sign.no_wrap_flag()) && v.holds(sign.other().no_wrap_flag()) && v.range().is_nonnegative();

    include_source!(arithmetic::arithmetic);
    include_source!(casts::casts);
    include_source!(pointers::pointers);
    include_source!(choices::form_choices);
}
