//! Header phis solved as recurrences.
//!
//! The driver runs this until it solves nothing new, as one phi's step may be another phi.

mod induction;

use super::prelude::*;

/// A start with more atoms than this is called by its name.
pub const MAX_START: u32 = 30;
/// And so is every start this many loops along a row.
pub const MAX_ROW: u8 = 4;
/// In a function with more loops than this, so is every start in a row.
pub const MAX_LOOPS_IN_ROWS: usize = 1000;

program! {
    struct Recurrences<'a>;

    /// A cast of a header phi that is not solved yet.
    pub relation unsolved(Loop<'a>, /* phi */ Value<'a>, View);
    pub relation enters_with(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    pub relation returns_with(Loop<'a>, /* phi */ Value<'a>, Edge<'a>, Value<'a>);

    include!(induction::induction);
}
