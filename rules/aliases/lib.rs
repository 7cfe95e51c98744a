//! Alias verdicts for the pairs of accesses that are asked about, and the reloads that no store can touch.

mod cases;
mod distances;
mod escapes;
mod families;
mod metadata;
mod objects;
mod offsets;
mod pair;
mod reach;
mod reloads;
mod sizes;
mod verdicts;

use ascent::lattice::bounded_set::BoundedSet;
use model::Moment;
pub use model::{Family, Kind};
pub use objects::is_local;
use pair::Case;
pub use pair::{Pair, Rule, Scope, Verdict};

use facts::Symbol;
use loopfacts_core::{algebra, facts, model};
use loopfacts_macros::rules;
use prelude::*;

mod prelude {
    pub use ascent::prelude::*;
    pub use loopfacts_core::prelude::*;
    pub use loopfacts_macros::program;
}

program! {
    struct Aliases<'a>;

    /// The pairs to be decided.
    pub relation pair(Pair<'a>);
    /// No pair has an access that writes.
    pub relation only_reads(bool);
    /// Nor has any a real access that writes.
    pub relation no_store(bool);
    /// The pointers of all accesses that come in.
    pub relation pointer(Value<'a>);
    /// The accesses in loops, and the pointers that calls in loops may write through.
    pub relation access(Value<'a>, Access<'a>);
    /// A conditional answer assumes that the load or pure call is unchanged in the loop. Its address or its arguments
    /// are invariant under the assumptions.
    pub relation reload(Loop<'a>, Value<'a>, ScevPredicates<'a>);
    /// What that load or call reads.
    pub relation reads(Value<'a>, Access<'a>);
    /// An instruction of {l} may write to any memory that others can reach.
    pub relation writes_anywhere(l: Loop<'a>);
    /// {l} has too many accesses to pair them all.
    pub relation crowded(l: Loop<'a>);

    /// The pointer points into the same object as the second.
    pub relation steps_from(Value<'a>, Value<'a>);
    /// The inputs of a phi or select of pointers, each with what selects it: a block or a truth.
    pub relation alternative(Value<'a>, cases::Selector<'a>, Value<'a>);
    pub relation cyclic_phi(Value<'a>);
    /// A select of integers.
    pub relation select(Value<'a>, /* condition */ Value<'a>, Value<'a>, Value<'a>);
    pub relation gep(Value<'a>, /* base */ Value<'a>, i128);
    pub relation stack_slot(Value<'a>);
    pub relation global(Value<'a>);
    pub relation argument(Value<'a>);
    /// `undef`, or null where no object can lie there.
    pub relation invalid(Value<'a>);
    /// The pointer of a volatile access.
    pub relation volatile(Value<'a>);
    /// The object {x} has {bytes} bytes.
    pub relation object_size(x: Value<'a>, bytes: u64);
    /// {bytes} bytes can be read from {x}.
    pub relation dereferenceable(x: Value<'a>, bytes: u64);
    /// {Term::Definition(assume)} says that {p} and {q} point into different objects.
    pub relation separate_storage(assume: Value<'a>, p: Value<'a>, q: Value<'a>);
    /// All callers and all stores of the program make {x} and {y} two objects.
    pub relation distinct(x: Value<'a>, y: Value<'a>);
    /// The instruction may keep the pointer where others find it.
    pub relation captures(/* pointer */ Value<'a>, Value<'a>);

    /// {v} has !tbaa metadata. This relation and the next four are empty unless the user trusts metadata.
    pub relation access_type(v: Value<'a>, Symbol, u64);
    pub relation type_member(Symbol, u64, Symbol);
    /// {v} has scope metadata.
    pub relation in_scope(v: Value<'a>, /* domain */ Symbol, Symbol);
    pub relation outside_scope(Value<'a>, Symbol);
    pub relation scope_start(Value<'a>, Symbol);

    include!(objects::objects);
    include!(escapes::escapes);
    include!(families::families);
    include!(reach::reach);
    include!(cases::cases);
    include!(offsets::offsets);
    include!(distances::distances);
    include!(metadata::metadata);
    include!(sizes::sizes);
    include!(verdicts::verdicts);
    include!(reloads::reloads);
}

pub use cases::Selector;
