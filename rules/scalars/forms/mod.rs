//! Open scalar evolutions: each cast of a value as a polynomial over header phis and opaque values.
//!
//! A form equals its casted value wherever the value is not poison. Where two rules give one casted value different
//! forms, the higher priority wins. Where none gives it one, it stands for itself.
//! Terminates: each value is ready once, and `wanted` follows operands in the few widths that casts name.

mod arithmetic;
mod casts;
mod choices;
mod displacements;
mod linear;
mod pointers;

pub use linear::Index;

use super::prelude::*;
use crate::model::Wave;

program! {
    struct Forms<'a>;

    /// `ready(v)` holds of its values: the forms of their operands are final. Each wave leads to the next.
    pub relation wave(Wave<'a>);
    /// The results of operations and casts.
    pub relation computed(Value<'a>);
    pub relation choice(Value<'a>, condition: Value<'a>, if_true: Value<'a>, if_false: Value<'a>);
    /// A phi that is neither on a cycle nor a choice.
    pub relation merge(Value<'a>);
    /// An extended value whose form is needed. At first, those that later stages ask for.
    pub relation wanted(Value<'a>, View);
    /// The integers and pointers whose linear decomposition is to be reported.
    pub relation asked(Value<'a>);

    #[lookup(v.binary()?)] relation binary(v: Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    #[lookup(v.unary()?)] relation unary(v: Value<'a>, UnaryOp, Value<'a>);
    #[lookup(v.comparison()?)] relation compare(v: Value<'a>, Comparison<Value<'a>>);
    #[lookup(v.gep()?)] relation gep(v: Value<'a>, base: Value<'a>, offset: i128);

    /// {t} = {e}
    #[lookup(t.form())]
    #[merge(t.merge(e, priority))]
    relation scev(t: CastedValue<'a>, e: Expr<'a>);

    // Solving a header phi in a view takes its inputs in that view.
    wanted(x, view) <-- wanted(p, view), if p.is_header_phi(), for x in p.operands();

    // A value that is not negative has one extension for both signs, so the sign that its flag opens will do.
    wanted(v, Wide(sign.other(), *width)) <--
        wanted(v, view), if let Wide(sign, width) = view,
        if !v.holds(sign.no_wrap_flag()) && v.holds(sign.other().no_wrap_flag()) && v.range().is_nonnegative();

    include!(linear::linear);
    include!(displacements::displacements);
    include!(arithmetic::arithmetic);
    include!(casts::casts);
    include!(pointers::pointers);
    include!(choices::form_choices);
}
