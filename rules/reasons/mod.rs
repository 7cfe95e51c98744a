//! How each address moves in each loop, and what is to blame where an address or a count has no formula.

mod affinity;
mod causes;
mod exits;
pub mod say;

pub use affinity::Class;
pub use causes::{Blame, Cause, own_cause};

use super::prelude::*;
use super::structure::{Test, Tested};

ascent! {
    pub struct Reasons<'a>;

    /// The accesses in loops.
    relation access(Value<'a>, Access<'a>);
    /// The calls in loops, but for intrinsics that only compute.
    relation call(Value<'a>);
    relation returns_with(Loop<'a>, /* phi */ Value<'a>, Edge<'a>, Value<'a>);
    /// The loop is too large and too deep to follow operands back through it.
    relation vast(Loop<'a>);
    /// The loops that have no exact count.
    relation countless(Loop<'a>);
    /// The tests that have no exact count.
    relation uncounted(Loop<'a>, Test<'a>);
    relation stated(Test<'a>, Comparison<Expr<'a>>);

    include_source!(causes::causes);
    include_source!(affinity::affinity);
    include_source!(exits::exit_reasons);
}
