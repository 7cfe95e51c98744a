//! Addresses and expressions taken apart, for the reports that ask for it.

mod bases;
pub(crate) mod flat;

use super::prelude::*;
use crate::algebra::Shape;
use crate::{facts, flow};

program! {
    struct Decompositions<'a>;

    /// The accesses whose base and offset are wanted.
    pub relation access(Access<'a>);
    /// The expressions to be flattened. The rules add their parts.
    pub relation expression(Expr<'a>);

    include!(bases::bases);
    include!(flat::flat);
}
