//! One pass over the integers, from operands to results, that narrows the function's table of ranges.
//!
//! The table is a lattice kept outside Ascent: `v.lies_in(range)` meets an entry with a range. Every entry
//! is true at all times, so the order of the rules decides how much is found, and never whether it is sound.

mod cycles;
mod flags;
mod transfer;

use super::prelude::*;

ascent! {
    pub struct Ranges<'a>;

    /// The value is to be visited now. At first, those that have no operand to wait for.
    relation due(Value<'a>);
    /// The operand of a value that is visited last.
    relation waits_for(Value<'a>, Value<'a>);
    relation binary(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    relation unary(Value<'a>, UnaryOp, Value<'a>);
    relation compare(Value<'a>, Predicate, Value<'a>, Value<'a>);
    relation select(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    relation phi_input(Value<'a>, Edge<'a>, Value<'a>);
    relation phi(Value<'a>);
    /// A header phi of a loop that is small enough to follow each of its phis round.
    relation followed(Loop<'a>, Value<'a>);

    include_source!(transfer::transfer);
    include_source!(cycles::cycles);
    include_source!(flags::flags);
}
