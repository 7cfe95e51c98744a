//! Open forms: each reading of a value as a polynomial over header phis and opaque values.
//!
//! A form equals its reading wherever the value is not poison. Each reading gets exactly one.

mod arithmetic;
mod casts;
mod choices;
mod evaluation;
mod pointers;

pub use evaluation::How;

use super::prelude::*;

ascent! {
    #![ds(crate::model::index)]
    pub struct Forms<'a>;

    relation scalar(Value<'a>);
    relation binary(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    relation unary(Value<'a>, UnaryOp, Value<'a>);
    relation compare(Value<'a>, Predicate, Value<'a>, Value<'a>);
    /// With the number of its variable terms.
    relation gep(Value<'a>, /* base */ Value<'a>, /* offset */ i128, u8);
    /// The variable terms, numbered from 0.
    relation gep_term(Value<'a>, u8, /* index */ Value<'a>, /* scale */ u64);
    relation choice(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    /// The distinct inputs, numbered from 0, of a phi that is neither cyclic nor a choice; and whether
    /// this one is the last.
    relation merge_input(Value<'a>, u8, Value<'a>, bool);
    /// The inputs of header phis.
    relation carried_input(/* phi */ Value<'a>, Value<'a>);
    /// Readings that later stages need.
    relation asked(Reading<'a>);
    /// What ranges or an overflow check have shown: as if the value had this flag.
    relation proved(Value<'a>, Flag);

    include_source!(evaluation::evaluation);
    include_source!(arithmetic::arithmetic);
    include_source!(casts::casts);
    include_source!(pointers::pointers);
    include_source!(choices::form_choices);
}
