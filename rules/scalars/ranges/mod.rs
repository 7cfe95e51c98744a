//! The ranges of integers, in one pass from operands to results.
//!
//! A value lies in each of its ranges wherever it is not poison, so their meet is what later rules read.

mod cycles;
mod flags;
mod transfer;

use super::prelude::*;
use crate::model::Wave;

program! {
    struct Ranges<'a>;

    /// `ready(v)` holds of its values: the ranges of their operands are final. Each wave leads to the next.
    pub relation wave(Wave<'a>);
    /// The values of loops that this pass comes to.
    pub relation visited(Value<'a>);
    /// A header phi of a loop that is small enough to follow each of its phis round.
    pub relation followed(Loop<'a>, Value<'a>);

    #[lookup(v.binary()?)] relation binary(v: Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    #[lookup(v.unary()?)] relation unary(v: Value<'a>, UnaryOp, Value<'a>);
    #[lookup(v.comparison()?)] relation compare(v: Value<'a>, Comparison<Value<'a>>);
    #[lookup(v.select()?)] relation select(v: Value<'a>, condition: Value<'a>, Value<'a>, Value<'a>);

    /// {v} is {r}
    #[lookup(v.range())]
    #[merge(v.narrow(r))]
    relation range(v: Value<'a>, r: Range);

    /// The range of an operand, under the guards of its user's block.
    #[lookup(x.range_at(user))] relation range_at(x: Value<'a>, user: Value<'a>, Range);

    include!(transfer::transfer);
    include!(cycles::cycles);
    include!(flags::flags);
}
