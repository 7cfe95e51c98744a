//! How each address moves in each loop, and what is to blame where an address or a count has no formula.

mod affinity;
mod causes;
mod exits;

pub use crate::model::Class;
pub use causes::{Blame, Cause};

use super::prelude::*;
use super::structure::{Test, Tested};
use crate::model::Scope;

program! {
    struct Reasons<'a>;

    /// The accesses in loops.
    pub relation access(Value<'a>, Access<'a>);
    /// The calls in loops, but for intrinsics that only compute.
    pub relation call(Value<'a>);
    pub relation returns_with(Loop<'a>, /* phi */ Value<'a>, Edge<'a>, Value<'a>);
    /// The loop is too large and too deep to follow operands back through it.
    pub relation vast(Loop<'a>);
    /// The loops that have no exact count.
    pub relation countless(Loop<'a>);
    /// No rule says when the test {t} fails.
    pub relation uncounted(Loop<'a>, t: Test<'a>);
    #[cited] pub relation stated(Test<'a>, Comparison<Expr<'a>>);

    include!(causes::causes);
    include!(affinity::affinity);
    include!(exits::exit_reasons);
}
