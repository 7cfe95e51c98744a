//! What is known of the arguments of a function whose callers are all known.
//!
//! Each relation lists what may be so in some call. What it lacks in the end is so in none.
//! Terminates: intervals only grow to ends that some call passes, and a set of globals that is too large is "any".

use ascent::lattice::bounded_set::BoundedSet;

use crate::model::Moment;
use crate::prelude::*;
use crate::summaries::Site;
use crate::summary::{Id, Origin, Root};

/// An argument that may point into more globals than this may point into any.
const MAX_GLOBALS: usize = 16;

pub type Globals = BoundedSet<MAX_GLOBALS, Id>;

/// A function, and the position of an argument.
pub type Parameter = (Id, u32);

program! {
    struct Callers<'a>;

    /// Someone unseen may pass anything.
    pub relation open(Id);
    /// Some call passes a signed integer within these bounds.
    pub relation passes_number(Parameter, i128, i128);
    /// Some call passes on its caller's own argument as the second.
    pub relation passes_on(Parameter, Parameter);
    /// The call passes a pointer of this origin.
    pub relation passes(Site, Parameter, Origin);
    /// The function, or a callee of it, may keep a pointer of this origin where others find it.
    pub relation keeps(Id, Origin);
    /// What is written through the argument is touched through nothing else, as with `restrict`.
    pub relation restricted(Parameter);

    pub lattice least(Parameter, Dual<i128>);
    pub lattice greatest(Parameter, i128);
    least(p, Dual(*low)), greatest(p, *high) <-- passes_number(p, low, high);
    least(p, *low) <-- least(own, low), passes_on(own, p);
    greatest(p, *high) <-- greatest(own, high), passes_on(own, p);

    pub relation any_number(Parameter);
    any_number(p) <-- passes_on(own, p), open(own.0);
    any_number(p) <-- any_number(own), passes_on(own, p);

    /// The caller hands on its own pointer.
    relation hands_on(Parameter, Parameter);
    hands_on((at.0, *position), p) <-- passes(at, p, origin), if let Origin::Outside(Root::Argument(position)) = origin;

    pub lattice may_be_in(Parameter, Globals);
    may_be_in(p, BoundedSet::singleton(*global)) <-- passes(_, p, origin), if let Origin::Outside(Root::Global(global)) = origin;
    may_be_in(p, BoundedSet::TOP) <-- passes(_, p, origin), if matches!(origin, Origin::Unknown | Origin::Errno);
    may_be_in(p, BoundedSet::TOP) <-- hands_on(own, p), open(own.0), !restricted(own);
    may_be_in(p, globals.clone()) <-- may_be_in(own, globals), hands_on(own, p);

    /// One call passes the two, the earlier position first.
    relation together(Id, (Origin, Origin), Parameter, Parameter);
    together(at.0, (*x, *y), p, q) <-- passes(at, p, x), passes(at, q, y), if p < q && *x != Origin::Null && *y != Origin::Null;

    /// The two may point into one object.
    pub relation may_share(Parameter, Parameter);
    may_share(p, q) <-- together(_, both, p, q), if both.0 == both.1;

    // A pointer of unknown origin may be any other, but for a local that is never kept.
    may_share(p, q) <--
        together(f, both, p, q), for (x, y) in [*both, (both.1, both.0)], if matches!(x, Origin::Unknown | Origin::Errno),
        (keeps(f, y) | if !matches!(y, Origin::Slot(_) | Origin::Fresh(_)));

    // The caller's own arguments are what its callers make them. None is one of its locals.
    relation both_handed_on(Parameter, Parameter, Parameter, Parameter);
    both_handed_on((*f, *i.min(j)), (*f, *i.max(j)), p, q) <--
        together(f, both, p, q), if let (Origin::Outside(Root::Argument(i)), Origin::Outside(Root::Argument(j))) = both;
    may_share(p, q) <-- both_handed_on(a, b, p, q), open(a.0), !restricted(a), !restricted(b);
    may_share(p, q) <-- may_share(a, b), both_handed_on(a, b, p, q);
    relation beside_global(Parameter, Id, Parameter, Parameter);
    beside_global((*f, position), global, p, q) <--
        together(f, both, p, q), for pair in [*both, (both.1, both.0)],
        if let (Origin::Outside(Root::Argument(position)), Origin::Outside(Root::Global(global))) = pair;
    may_share(p, q) <-- beside_global(own, _, p, q), open(own.0), !restricted(own);
    may_share(p, q) <-- may_be_in(own, globals), beside_global(own, global, p, q), if globals.contains(global);

    /// Some other pointer than this argument may lead to its object while the function runs.
    pub relation shared(Parameter);
    shared(p), shared(q) <-- may_share(p, q);
    shared(p) <-- passes(at, p, origin), (keeps(at.0, origin) | if matches!(origin, Origin::Unknown | Origin::Errno | Origin::Outside(Root::Global(_))));
    shared(p) <-- hands_on(own, p), open(own.0), !restricted(own);
    shared(p) <-- shared(own), hands_on(own, p);

    /// The first function calls the second at this moment.
    pub relation calls(Id, Moment, Id);
    /// The function, or a callee of it, may read `errno` as late as this.
    pub relation reads_errno(Id, Moment);

    /// What the function leaves in `errno` may be read.
    pub relation errno_is_read_after(Id);
    errno_is_read_after(g) <-- reads_errno(f, last), calls(f, moment, g), if moment <= last;
    errno_is_read_after(g) <-- errno_is_read_after(f), calls(f, _, g);
}
