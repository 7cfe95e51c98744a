//! Which scopes are regions of static control, with their subscripts, domains and assumptions.
//!
//! The driver runs this on every loop, and then on rows of neighbouring regions, to join them.

mod addresses;
mod assumptions;
mod bounds;
mod branches;
mod domains;
mod elements;
mod handover;
mod hoisting;
mod language;
mod obstacles;
mod shapes;
mod true_addresses;

pub use domains::Domain;
pub use elements::Array;
pub use language::follows;
pub use obstacles::{Hindrance, Obstacle};
pub use shapes::Subscripts;
use shapes::indices;

use super::prelude::*;
use crate::algebra::Time;
use crate::model::{Assumption, Assumptions, Hoisting, Node, Provided, Scope, Site};
use crate::model::{Family, Kind};
use crate::polyhedra::{Condition, Integer, sizes_from};

/// An access as `base + offset`, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Footprint<'a> {
    pub base: Value<'a>,
    /// A polynomial in counters and parameters.
    pub offset: Integer<'a>,
    pub length: Integer<'a>,
    pub assumptions: Assumptions<'a>,
}

program! {
    struct Regions<'a>;

    pub relation scope(Scope<'a>);
    /// The scope is too large to be looked into. It comes with its entry and its events alone.
    pub relation crowded(Scope<'a>);
    /// The number of its accesses, unless it is crowded.
    pub relation size(Scope<'a>, usize);
    /// The blocks and loops of the scope, at all levels.
    pub relation holds(Scope<'a>, Node<'a>);
    /// The accesses of the scope, with the origins of their pointers.
    pub relation site(Site<'a>, Value<'a>, Family<'a>);
    /// The calls, stack allocations, volatile or atomic instructions and the like of the scope.
    pub relation event(Scope<'a>, Value<'a>);

    /// Within one iteration, the first node can directly follow the second. The ways into a node are numbered.
    pub relation step(Node<'a>, Node<'a>, usize, Edge<'a>);
    pub relation last_step(Node<'a>, usize);
    /// The first node runs exactly when the second, earlier one does.
    pub relation twin(Node<'a>, Node<'a>);
    /// But for error paths.
    pub relation exit(Loop<'a>, Edge<'a>);
    /// The loop has an error path that ends in this call.
    pub relation error(Loop<'a>, Value<'a>);
    /// The edge is one of those, or would be if it could be taken, and the call reports an index out of bounds.
    pub relation bounds_check(Loop<'a>, Edge<'a>, Value<'a>);
    /// Has a row unless proofs by the language are turned off.
    pub relation trusts_language(bool);
    pub relation stray_edge(Edge<'a>);
    pub relation branch(Block<'a>, Value<'a>, Block<'a>, Block<'a>);
    pub relation switch(Block<'a>, Value<'a>, Block<'a>);
    pub relation switch_case(Block<'a>, u128, Block<'a>);
    /// The condition has the truth exactly when each of the two parts has its own.
    pub relation connective(Value<'a>, bool, Value<'a>, bool, Value<'a>, bool);
    pub relation enters_with(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    pub relation returns_with(Loop<'a>, /* phi */ Value<'a>, Edge<'a>, Value<'a>);
    pub relation memory_effect(Value<'a>, Memory, Effect);

    /// The exact count, or else the conditional one.
    #[cited] pub relation count_of(Loop<'a>, Expr<'a>, ScevPredicates<'a>);
    #[cited] pub relation predicated_address(Access<'a>, Loop<'a>, Expr<'a>, ScevPredicates<'a>);
    /// Two different objects of these kinds share no byte.
    pub relation apart(Kind, Kind);
    /// An assumption before the loop says that the two objects are not one.
    pub relation assumed_apart(Loop<'a>, Value<'a>, Value<'a>);

    include!(hoisting::hoisting);
    include!(addresses::addresses);
    include!(true_addresses::true_addresses);
    include!(elements::elements);
    include!(shapes::shapes);
    include!(bounds::bounds);
    include!(branches::branches);
    include!(obstacles::obstacles);
    include!(domains::domains);
    include!(assumptions::assumptions);
    include!(language::language);
    include!(handover::handover);
}
