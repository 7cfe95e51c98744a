//! Trip counts and their bounds, and what those say of the loop's recurrences.
//!
//! A test's count is the first iteration in which it fails, were the loop to get there. The loop's count is
//! the least of its tests'.

mod comparisons;
mod equalities;
mod exit_condition;
mod inequalities;
mod loops;
pub mod say;
mod simulation;
mod sweeps;
mod wrapping;

pub use exit_condition::Method;
use exit_condition::{BoundTest, ExitCondition};
pub use loops::Count;

use super::prelude::*;
use super::structure::{Test, Tested};

/// In a loop with more tests than this, none is held against the guards above it.
const MAX_COMPARED_TESTS: usize = 64;

ascent! {
    pub struct Counts<'a>;

    /// The tests of the loops to be counted.
    relation test(Loop<'a>, Test<'a>);
    relation compares(Test<'a>, Comparison<Value<'a>>);
    relation compares_with(Test<'a>, Value<'a>, Predicate, u128);
    relation chooses_among(Test<'a>, Value<'a>, &'a [u128]);
    relation always_made(Test<'a>);
    relation headroom(Test<'a>, Value<'a>, CastedValue<'a>);
    relation must_end(Loop<'a>);
    relation may_abandon(Loop<'a>);
    /// An iteration may never end, in an inner loop or a stray cycle.
    relation may_stall(Loop<'a>);
    relation enters_with(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    /// A header phi that is no recurrence, with its start and its next value.
    relation carried(Loop<'a>, simulation::Carried<'a>);
    /// A cast or division of something that varies in the loop, in an address or a step.
    relation obstacle(Loop<'a>, Atom<'a>);
    /// Counts of this loop may rest on assumptions.
    relation may_assume(Loop<'a>);
    /// Under the assumptions, the first expression is the second, which is a recurrence.
    relation predicated(Loop<'a>, Expr<'a>, Expr<'a>, ScevPredicates<'a>);

    include_source!(comparisons::comparisons);
    include_source!(wrapping::wrapping);
    include_source!(equalities::equalities);
    include_source!(inequalities::inequalities);
    include_source!(simulation::simulation);
    include_source!(loops::loops);
    include_source!(sweeps::sweeps);
}

pub use simulation::Carried;
