//! The dependences between the accesses of each loop, and whether its iterations may run at once.

mod caveats;
mod conditions;
mod coverage;
mod descriptors;
mod extrema;
mod interchange;
mod kinship;
mod neighbours;
mod pairs;
mod privates;
mod question;
mod reductions;
mod roles;
mod routes;
mod setting;
mod subscript_tests;
mod verdicts;
mod witnesses;

pub use caveats::Caveat;
use conditions::Disproof;
pub use interchange::{CrossWalk, Interchange};
pub use pairs::{Dependence, Hazard, Undecided};
use question::{Equations, Model, Overlap, Question};
pub use reductions::Reduction;
pub use roles::{Refusal, Role};
use setting::Setting;
pub use subscript_tests::SubscriptTest;
pub use verdicts::{Blocker, Parallelism};
pub use witnesses::{Witness, is_unconditional};

use super::prelude::*;
use super::regions::{Footprint, Subscripts};
use crate::facts::{NanOutcome, Operator, SourceLanguage, VariableKind};
use crate::model::{
    Assumption, Assumptions, Class, Entries, Family, Hoisting, Provided, Scope, Site, Variable,
};
use crate::polyhedra::{Condition, Integer, Interval, Unknown};

program! {
    struct Dependences<'a>;

    pub relation natural_loop(Loop<'a>);
    /// The loop has too many accesses, or a cycle that is no loop.
    pub relation unanalysed(Loop<'a>);
    /// The accesses of the loop, by their base objects.
    pub relation reaches(Loop<'a>, Family<'a>, Access<'a>);
    #[cited] pub relation footprint(Site<'a>, Footprint<'a>);
    #[cited] pub relation subscripts(Site<'a>, Subscripts<'a>);
    pub relation wanders(Loop<'a>, Access<'a>);
    #[cited] pub relation class(Access<'a>, Loop<'a>, Class);
    pub relation hoisting(Loop<'a>, Hoisting<'a>);
    /// The assumptions of the loop that are not proved.
    pub relation open(Loop<'a>, Assumption<'a>);
    /// Those of them that the language settles.
    pub relation settled(Loop<'a>, Assumption<'a>);
    /// The same, with those that only these rules make.
    pub relation by_language(Loop<'a>, Assumption<'a>);
    /// The language's rules are taken to hold in the loop.
    pub relation trusted(Loop<'a>);
    /// The declared subscripts of the access stay within these bounds.
    pub relation bounds_of(Site<'a>, &'a [Assumption<'a>]);
    /// One of those that is about numbers is to hold in the block.
    pub relation open_in(Loop<'a>, Block<'a>, Assumption<'a>);
    pub relation exit(Loop<'a>, Edge<'a>);
    /// The count of the second loop, where it is affine in the first.
    pub relation extent(Loop<'a>, Loop<'a>, Integer<'a>, Assumptions<'a>);
    /// In a region, the block runs exactly where the condition holds.
    pub relation exact_domain(Loop<'a>, Block<'a>, Condition<'a>);
    pub relation event(Loop<'a>, Value<'a>);
    pub relation opaque_effect(Loop<'a>, Value<'a>, Effect);
    /// A load of `errno`, or a call that makes one.
    pub relation errno_reader(Value<'a>);
    /// Under the assumptions, the number of iterations is known as the loop starts.
    #[absent("the number of iterations of {l} is not known as it starts")]
    pub relation counted(l: Loop<'a>, Assumptions<'a>);
    /// What keeps the loop from having an exact count.
    pub relation count_culprit(Loop<'a>, Value<'a>);

    /// What follows lists only the instructions of these loops, with floating-point numbers and vectors beside the
    /// scalars.
    pub relation examined(Loop<'a>);
    /// Also the uses elsewhere of their values, and of pointers if they write to a local.
    pub relation uses(/* user */ Value<'a>, Value<'a>);
    pub relation combines(Value<'a>, Operator, Value<'a>);
    pub relation resizes(Value<'a>, Value<'a>);
    pub relation phi_input(Value<'a>, Edge<'a>, Value<'a>);
    pub relation select(Value<'a>, Value<'a>, Value<'a>, Value<'a>);
    pub relation branch(Block<'a>, Value<'a>, Block<'a>, Block<'a>);
    /// The comparison is true if the first is less than the second, and false if it is greater. The sign is
    /// that of integers.
    pub relation orders(Value<'a>, Value<'a>, Value<'a>, Option<Sign>);
    pub relation float_order_on_nan(Value<'a>, NanOutcome);
    pub relation stored_value(Value<'a>, Value<'a>);
    /// The instruction writes through the pointer, and does not read what was there.
    pub relation overwrites(Value<'a>, Value<'a>);
    /// A hook states that its loop only accumulates into the header phi.
    pub relation stated_accumulator(Value<'a>, Operator);
    /// A hook states that the load gives different values from different cells.
    pub relation stated_distinct(Value<'a>);
    /// The second loop starts once the first has ended, with no branch between them. Filled only on demand.
    pub relation next_loop(Loop<'a>, Loop<'a>);

    /// The loop's statement in the source is known. If it has the canonical form, this is its counter.
    pub relation statement(Loop<'a>, Option<&'a str>);
    /// An OpenMP directive shares out its iterations.
    pub relation marked(Loop<'a>);
    pub relation variable(Variable<'a>);
    /// The global is `thread_local` or `threadprivate`.
    pub relation per_thread(Value<'a>);
    pub relation lives_at(Variable<'a>, Value<'a>);
    pub relation assignment(Variable<'a>, Block<'a>);
    /// Values of the variable merge as the block starts, and one of them is read.
    pub relation live_at(Variable<'a>, Block<'a>);
    pub relation holds(Variable<'a>, Block<'a>, Value<'a>);

    include!(routes::routes);
    include!(kinship::kinship);
    include!(pairs::pairs);
    include!(descriptors::descriptors);
    include!(subscript_tests::subscript_tests);
    include!(conditions::least_conditions);
    include!(privates::privates);
    include!(coverage::coverage);
    include!(extrema::extrema);
    include!(reductions::reductions);
    include!(verdicts::loop_verdicts);
    include!(witnesses::witnesses);
    include!(roles::roles);
    include!(interchange::interchange);
    include!(caveats::caveats);
    include!(neighbours::neighbours);
}
