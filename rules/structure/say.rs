//! The claims of the structure rules.

pub use crate::model::journal::say::*;
use crate::prelude::*;

claims! {
    Fact property(property: Property) => "the function has the attribute {}", Term::word(property);
    Fact marked_latches(l: Loop<'a>) => "{} is marked llvm.loop.mustprogress", l;
    Fact no_interaction(l: Loop<'a>) => "{} has no volatile or atomic access, and no call with a side effect", l;
}
