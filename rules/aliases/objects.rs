//! The objects that a pointer may point into, and the kinds of object that never coincide.
//!
//! Terminates: `steps_from` is acyclic, and a set of objects that grows too large becomes "many".

use crate::model::Kind;
use crate::prelude::*;

/// A phi or a select that may point into more objects may point anywhere.
pub const MAX_OBJECTS: usize = 12;

pub fn is_local(v: Value<'_>) -> bool {
    v.is(Attribute::Noalias) || v.is(Attribute::Byval)
}

pub const IDENTIFIED: [Kind; 4] = [Kind::Local, Kind::Global, Kind::Hidden, Kind::ReadOnly];
pub const UNIDENTIFIED: [Kind; 4] = [Kind::Argument, Kind::Constant, Kind::Foreign, Kind::Many];

crate::rules! { objects:
    pointer(x) <-- alternative(_, _, x);
    pointer(x) <-- captures(x, _);
    pointer(p), pointer(q) <-- separate_storage(_, p, q);
    pointer(base) <-- pointer(p), steps_from(p, base);

    /// {cited(p)} points into the same object as {o}.
    pub relation origin(p: Value<'a>, o: Value<'a>);
    origin(p, p) <-- pointer(p), !steps_from(p, _);

    /// A pointer stays within the object of the one that it is moved or copied from.
    #[rule(derived_pointer)]
    origin(p, o) <-- origin(base, o), steps_from(p, base);

    relation merges(Value<'a>, /* origin of an input */ Value<'a>);
    merges(m, o) <-- alternative(m, _, x), origin(x, o);

    lattice merged(Value<'a>, BoundedSet<{ objects::MAX_OBJECTS }, Value<'a>>);
    merged(m, BoundedSet::singleton(*o)) <-- merges(m, o), !alternative(o, _, _);
    merged(m, set.clone()) <-- merged(o, set), merges(m, o);

    /// An origin that is no phi or select.
    relation root(Value<'a>);
    root(o) <-- pointer(o), !steps_from(o, _), !alternative(o, _, _);

    /// {cited(o)} is {word(kind)}.
    relation kind(o: Value<'a>, kind: Kind);
    relation local(Value<'a>);
    local(o) <-- root(o), (stack_slot(o) | if objects::is_local(*o)), !shared_for_reading(o);

    /// A stack slot, and what has `noalias` or `byval`, is the function's own.
    #[rule(local_object)]
    kind(o, Kind::Local) <-- local(o);

    // `noalias` lets others read what nobody writes.
    relation shared_for_reading(Value<'a>);
    shared_for_reading(o) <-- only_reads(_), argument(o), if !o.is(Attribute::Byval);

    // A volatile access may go to any address, null too.
    relation device(Value<'a>);
    device(o) <-- volatile(p), (origin(p, o) | origin(p, m), reaches(m, o)), if o.constant().is_some();
    relation invalid_root(Value<'a>);

    /// No object lies at null or `undef`.
    #[rule(invalid_object)]
    invalid_root(o), kind(o, Kind::Invalid) <-- root(o), invalid(o), !device(o);

    /// A global is an object of its own, unless it may be an alias. That nothing writes it tells only beside a store.
    #[rule(global_object)]
    kind(o, if own == Kind::ReadOnly && loads > 0 { Kind::Global } else { own }) <--
        root(o), global(o), let own = o.kind_of_global(), agg loads = count() in no_store(_);

    /// Any other argument points into the caller's objects.
    #[rule(argument_object)]
    kind(o, Kind::Argument) <-- root(o), argument(o), !local(o);

    /// Nothing is known of any other pointer.
    #[rule(unknown_object)]
    kind(o, if o.block().is_some() { Kind::Foreign } else { Kind::Constant }) <--
        root(o), !local(o), !invalid_root(o), !global(o), !argument(o);

    relation reaches(Value<'a>, /* root */ Value<'a>);
    reaches(m, o) <-- merges(m, o), root(o), merged(m, set), if !set.is_top();
    reaches(m, o) <-- reaches(inner, o), merges(m, inner), merged(m, set), if !set.is_top();

    /// A pointer from this origin may point into this object.
    #[cited] relation object(Value<'a>, Value<'a>, Kind);
    object(o, o, kind) <-- kind(o, kind);
    object(m, o, kind) <-- reaches(m, o), kind(o, kind);
    object(m, m, Kind::Many) <-- merged(m, set), if set.is_top();

    /// Two such objects share no byte: {word(rule)}.
    pub relation apart(Kind, Kind, rule: Rule);

    /// An access through null or `undef` touches no object.
    #[rule(invalid_pointer)]
    apart(Kind::Invalid, other, Rule::InvalidPointer) <-- for other in <Kind as strum::IntoEnumIterator>::iter();

    /// Two locals or globals are two objects.
    #[rule(distinct_objects)]
    apart(a, b, Rule::DistinctObjects) <--
        for (a, b) in itertools::iproduct!(objects::IDENTIFIED, objects::IDENTIFIED).chain([(Kind::Local, Kind::Constant)]);

    /// An argument cannot point into an object that is the function's own.
    #[rule(argument_and_local)]
    apart(Kind::Local, Kind::Argument, Rule::ArgumentAndLocal);

    /// No other pointer leads to a global whose address is never taken.
    #[rule(never_taken)]
    apart(Kind::Hidden, other, Rule::NeverTaken) <-- for other in objects::UNIDENTIFIED;

    /// A store goes to no global that nothing writes.
    #[rule(read_only)]
    apart(Kind::ReadOnly, other, Rule::ReadOnly) <-- for other in objects::UNIDENTIFIED;

    apart(b, a, rule) <-- apart(a, b, rule);
}
