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

    include_source!(integers::integers);
    include_source!(pointers::pointer_parts);
    include_source!(bases::bases);
    include_source!(flat::flat);
}
