//! Which writes may reach a load, and so what it gives.
//!
//! What one run finds makes more pointers equal. The driver then runs this again, on the loads behind those.

mod clobbers;
mod counters;
mod reaching;
mod search;
mod signs;
mod sources;

pub use counters::Counter;
pub use search::{Bytes, Reading, Search, SearchRecord, Source, Write, WriteRecord};

use crate::model::{Change, Kind, Version};
use crate::prelude::*;

program! {
    struct Memory<'a>;

    /// The search for what a load gives.
    pub relation asked(Search<'a>);
    /// A plain store in a loop, and the searches for its cell round the loop and before it.
    pub relation update(Value<'a>, /* stored */ Value<'a>, Search<'a>, Search<'a>);
    /// A plain load in that loop reads the store's cell.
    pub relation reads_cell_of(/* store */ Value<'a>, Value<'a>);
    /// An index on the way from a write's base to its pointer.
    pub relation index(Write<'a>, Value<'a>);
    /// What earlier runs have found.
    pub relation equals(Value<'a>, Value<'a>);
    /// All callers and all stores of the program make {x} and {y} two objects.
    pub relation distinct(x: Value<'a>, y: Value<'a>);
    /// Two searches for all the writes that may reach a load: for its cell, and for any cell of its object.
    pub relation traced(Search<'a>, Search<'a>);

    include!(signs::signs);
    include!(clobbers::clobbers);
    include!(sources::sources);
    include!(counters::counters);
    include!(reaching::reaching);
}
