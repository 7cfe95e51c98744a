//! Trip counts and their bounds, and what those say of the loop's recurrences.
//!
//! A test's count is the first iteration in which it fails, were the loop to get there. The loop's count is
//! the least of its tests'.

mod comparisons;
mod equalities;
mod exit_condition;
mod inequalities;
mod loops;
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

program! {
    struct Counts<'a>;

    /// The tests of the loops to be counted.
    pub relation test(Loop<'a>, Test<'a>);
    pub relation compares(Test<'a>, Comparison<Value<'a>>);
    pub relation compares_with(Test<'a>, Value<'a>, Predicate, u128);
    pub relation chooses_among(Test<'a>, Value<'a>, &'a [u128]);
    pub relation always_made(Test<'a>);
    pub relation headroom(Test<'a>, Value<'a>, CastedValue<'a>);
    #[cited] pub relation must_end(Loop<'a>);
    #[absent("no instruction of {l} may unwind, or never return")]
    pub relation may_abandon(l: Loop<'a>);
    /// An iteration may never end, in an inner loop or a stray cycle.
    #[absent("every iteration of {l} ends")]
    pub relation may_stall(l: Loop<'a>);
    pub relation enters_with(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    /// In {l}, {it.start.lift(it.phi)} starts as {it.start} and goes on as {it.next}. It is no recurrence.
    pub relation carried(l: Loop<'a>, it: simulation::Carried<'a>);
    /// A cast or division of something that varies in the loop, in an address or a step.
    pub relation obstacle(Loop<'a>, Atom<'a>);
    /// A hook states that the loop takes its back edges so often.
    pub relation stated_count(Loop<'a>, Value<'a>);
    /// Counts of this loop may rest on assumptions.
    pub relation may_assume(Loop<'a>);
    /// The test {t} fails only on the way to {cited(call)}, which is assumed not to happen.
    pub relation errs(t: Test<'a>, call: Value<'a>);
    /// Under the assumptions, the first expression is the second, which is a recurrence.
    #[cited] pub relation predicated(Loop<'a>, Expr<'a>, Expr<'a>, ScevPredicates<'a>);

    include!(comparisons::comparisons);
    include!(wrapping::wrapping);
    include!(equalities::equalities);
    include!(inequalities::inequalities);
    include!(simulation::simulation);
    include!(loops::loops);
    include!(sweeps::sweeps);
}

pub use simulation::Carried;
