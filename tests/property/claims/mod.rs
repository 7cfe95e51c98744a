//! The claims of a JSON Lines report, and how each is held against a run.

mod expression;
mod parse;
mod read;
mod replay;
mod subject;
mod tally;
#[cfg(test)]
mod tests;

pub use read::read;
pub use replay::Checker;
pub use subject::Subject;
pub use tally::{Kind, Tally};

use loopfacts_core::flow::Loop;

use crate::property::program::Id;
use expression::Expression;

/// Where a claim is checked.
#[derive(Clone, Copy)]
pub enum Site {
    /// After the instruction or phi, of its result unless that is poison.
    Result(Id),
    /// At the access, of its address.
    Address(Id),
    /// At the end of each run of the loop, of the back edges taken.
    Loop(Loop),
}

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    No,
    Must,
    Partial,
}

pub enum Statement {
    Equals(Expression),
    Signed(i128, i128),
    Unsigned(u128, u128),
    /// The bits of the mask are all 0, or all 1.
    Bits {
        mask: u128,
        are_ones: bool,
    },
    /// Of this access and the other one.
    Alias(Id, Verdict),
    Count(Expression),
    CountAtMost(Expression),
    TripMultiple(u128),
    /// The load gives one value throughout a run of the loop.
    Unchanged(Loop),
    NoWrap {
        start: Expression,
        step: Expression,
        is_signed: bool,
    },
    Positive(Expression),
    Multiple(Expression, u128),
}

pub struct Claim {
    /// `None` if it says too little to be counted.
    pub kind: Option<Kind>,
    /// The key and its text in the report.
    pub text: String,
    pub site: Site,
    pub statement: Statement,
    /// False for an assumption that is not marked as proved: it may fail.
    pub is_asserted: bool,
    /// The claim holds on runs on which these other claims hold.
    pub premises: Vec<usize>,
}
