//! Values, addresses and expressions taken apart, for the reports that ask for it.

mod bases;
mod flat;
mod integers;
mod pointers;

pub use integers::Index;

use super::prelude::*;
use crate::algebra::Shape;
use crate::{facts, flow};

ascent! {
    pub struct Decompositions<'a>;

    /// The integers and pointers to be decomposed.
    relation asked(Value<'a>);
    /// The accesses whose base and offset are wanted.
    relation access(Access<'a>);
    /// The expressions to be flattened. The rules add their parts.
    relation expression(Expr<'a>);

    relation binary(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    relation unary(Value<'a>, UnaryOp, Value<'a>);
    relation gep(Value<'a>, /* base */ Value<'a>, i128);
    relation gep_index(Value<'a>, /* position */ u32, Value<'a>, /* scale */ u64);

    include_source!(integers::integers);
    include_source!(pointers::pointer_parts);
    include_source!(bases::bases);
    include_source!(flat::flat);
}
