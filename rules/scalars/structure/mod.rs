//! What follows from the instructions and the control flow alone. Runs once for a function.

mod choices;
mod conditions;
mod declared;
mod errors;
mod exits;
mod guards;
mod progress;

use crate::model::MAX_CONDITION_DEPTH;
pub use exits::{Test, Tested};
use guards::stated;

use super::prelude::*;

program! {
    struct Structure<'a>;

    pub relation natural_loop(Loop<'a>);
    /// Only edges out of blocks in loops.
    pub relation edge(Edge<'a>);
    pub relation branch(Block<'a>, Value<'a>, Block<'a>, Block<'a>);
    pub relation switch(Block<'a>, Value<'a>, Block<'a>);
    pub relation switch_case(Block<'a>, u128, Block<'a>);
    pub relation dead_end(Block<'a>);
    pub relation latch_must_progress(Block<'a>);
    /// Only operations on `i1`.
    pub relation logic(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    pub relation unary(Value<'a>, UnaryOp, Value<'a>);
    pub relation compare(Value<'a>, Predicate, Value<'a>, Value<'a>);
    pub relation select(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    pub relation phi_input(Value<'a>, Edge<'a>, Value<'a>);
    pub relation overflow(Value<'a>, BinaryOp, Flag, Value<'a>, Value<'a>);
    /// Only operations that an `overflow` row speaks of.
    pub relation guarded_operation(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    /// Where those are used: a phi's edge, or from the user's block to itself.
    pub relation use_on(Value<'a>, Edge<'a>);
    pub relation assume(Value<'a>, Value<'a>);
    pub relation flag(Value<'a>, Flag);
    pub relation memory_effect(Value<'a>, Memory, Effect);
    pub relation allocates(Value<'a>);
    pub relation declared_range(Value<'a>, u128, u128);
    pub relation alignment(Value<'a>, u64);

    include!(choices::choices);
    include!(conditions::conditions);
    include!(guards::guards);
    include!(exits::exits);
    include!(errors::errors);
    include!(progress::progress);
    include!(declared::declared);
}
