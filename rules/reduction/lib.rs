//! Strength reduction of one innermost loop: the uses of its induction expressions, and formulae for each.
//!
//! `Uses` reads the instructions, and `Formulae` spans the search space. Rating and the search are in
//! `src/reduce`.

mod comparisons;
mod formula;
mod generation;
mod groups;
mod induction;
mod local_forms;
mod obstacles;
pub mod registers;
mod sharing;
mod uses;

pub use formula::{Formula, Origin};
pub use groups::{Group, GroupKey, Kind};
pub use obstacles::Obstacle;
pub use uses::{Role, Use};

use loopfacts_core::{algebra, facts, model, target};
use loopfacts_macros::rules;
use prelude::*;
use target::{Feature, Size, Target};

mod prelude {
    pub use ascent::prelude::*;
    pub use loopfacts_core::prelude::*;
    pub use loopfacts_macros::program;
}

program! {
    struct Uses<'a, 't>;

    /// The loop, with its only latch.
    pub relation subject(Loop<'a>, Block<'a>);
    pub relation target(&'t Target);
    /// The loop's instructions, and those a few operands before them.
    pub relation binary(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    pub relation unary(Value<'a>, UnaryOp, Value<'a>);
    pub relation gep(Value<'a>, /* base */ Value<'a>, /* offset */ i128);
    pub relation scalable_gep(Value<'a>, /* base */ Value<'a>, /* index */ Value<'a>, u64);
    pub relation vscale(Value<'a>);
    /// Only those in the loop.
    pub relation compare(Value<'a>, Predicate, Value<'a>, Value<'a>);
    pub relation branch(Block<'a>, Value<'a>, Block<'a>, Block<'a>);
    pub relation exit(Edge<'a>);
    /// A block that branches to the header from outside, reachable or not.
    pub relation entry(Block<'a>);
    /// An iteration may unwind, or never end.
    pub relation may_stop(Loop<'a>);
    pub relation enters_with(/* phi */ Value<'a>, Value<'a>);
    pub relation returns_with(/* phi */ Value<'a>, Value<'a>);
    /// Every use of a scalar that the loop defines, with the block that it comes from if the user is a phi.
    pub relation operand(/* user */ Value<'a>, Value<'a>, Option<Block<'a>>);
    /// A load, store or atomic among those users, or among the users of those.
    pub relation accesses(Value<'a>, /* pointer */ Value<'a>, Size);

    include!(local_forms::local_forms);
    include!(induction::local_induction);
    include!(comparisons::zero_tests);
    include!(uses::uses);
    include!(groups::groups);
    include!(obstacles::reduction_obstacles);
}

program! {
    struct Formulae<'a, 't>;

    pub relation target(&'t Target);
    pub relation group(Group<'a>);
    /// The group's test may compare this with 0 instead, even after a shift to the left by so many bits.
    pub relation equivalent(Group<'a>, Expr<'a>, u32);
    /// An invariant that an instruction before the loop has computed.
    pub relation held(Expr<'a>);

    include!(generation::generation);
    include!(sharing::sharing);
}
