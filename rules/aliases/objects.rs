//! The objects that a pointer may point into, and the kinds of object that never coincide.
//!
//! Terminates: `steps_from` is acyclic, and a set of objects that grows too large becomes "many".

use crate::prelude::*;

pub const MAX_OBJECTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::EnumIter)]
pub enum Kind {
    Invalid,
    /// A stack slot, a fresh allocation, or a `noalias` or `byval` argument.
    Local,
    Global,
    Argument,
    /// A global that may be another's second name, or a constant address.
    Constant,
    /// A loaded pointer, a call's result, and the like.
    Foreign,
    /// A phi with more objects than are followed.
    Many,
}

pub fn is_local(v: Value<'_>) -> bool {
    v.is(Attribute::Noalias) || v.is(Attribute::Byval)
}

ascent::ascent_source! { objects:
    pointer(x) <-- alternative(_, _, x);
    pointer(x) <-- captures(x, _);
    pointer(p), pointer(q) <-- separate_storage(_, p, q);
    pointer(base) <-- pointer(p), steps_from(p, base);

    /// The pointer is the second, moved within its object.
    relation origin(Value<'a>, Value<'a>);
    origin(p, p) <-- pointer(p), !steps_from(p, _);
    origin(p, o) <--
        origin(base, o), steps_from(p, base),
        if fired!(p, "derived_pointer", [say::instruction(p), (base != o).then(|| say::origin(base, o))] => say::origin(p, o));

    relation merges(Value<'a>, /* origin of an input */ Value<'a>);
    merges(m, o) <-- alternative(m, _, x), origin(x, o);

    lattice merged(Value<'a>, BoundedSet<{ objects::MAX_OBJECTS }, Value<'a>>);
    merged(m, BoundedSet::singleton(*o)) <-- merges(m, o), !alternative(o, _, _);
    merged(m, set.clone()) <-- merged(o, set), merges(m, o);

    /// An origin that is no phi or select.
    relation root(Value<'a>);
    root(o) <-- pointer(o), !steps_from(o, _), !alternative(o, _, _);

    relation kind(Value<'a>, Kind);
    relation local(Value<'a>);
    local(o) <-- root(o), (stack_slot(o) | if objects::is_local(*o)), !shared_for_reading(o);
    kind(o, Kind::Local) <-- local(o);

    // `noalias` lets others read what nobody writes.
    relation shared_for_reading(Value<'a>);
    shared_for_reading(o) <-- only_reads(_), argument(o), if !o.is(Attribute::Byval);

    // A volatile access may go to any address, null too.
    relation device(Value<'a>);
    device(o) <-- volatile(p), (origin(p, o) | origin(p, m), reaches(m, o)), if o.constant().is_some();
    relation invalid_root(Value<'a>);
    invalid_root(o), kind(o, Kind::Invalid) <-- root(o), invalid(o), !device(o);
    kind(o, if o.is(Attribute::Indirect) { Kind::Constant } else { Kind::Global }) <-- root(o), global(o);
    kind(o, Kind::Argument) <-- root(o), argument(o), !local(o);
    kind(o, if o.block().is_some() { Kind::Foreign } else { Kind::Constant }) <--
        root(o), !local(o), !invalid_root(o), !global(o), !argument(o);

    relation reaches(Value<'a>, /* root */ Value<'a>);
    reaches(m, o) <-- merges(m, o), root(o), merged(m, set), if !set.is_top();
    reaches(m, o) <-- reaches(inner, o), merges(m, inner), merged(m, set), if !set.is_top();

    /// A pointer from this origin may point into this object.
    relation object(Value<'a>, Value<'a>, Kind);
    object(o, o, kind) <-- kind(o, kind);
    object(m, o, kind) <-- reaches(m, o), kind(o, kind);
    object(m, m, Kind::Many) <-- merged(m, set), if set.is_top();

    /// Two different objects of these kinds share no byte.
    relation apart(Kind, Kind, Rule);
    apart(Kind::Invalid, other, Rule::InvalidPointer) <-- for other in <Kind as strum::IntoEnumIterator>::iter();
    apart(Kind::Local, other, Rule::DistinctObjects) <-- for other in [Kind::Local, Kind::Global, Kind::Constant];
    apart(Kind::Global, Kind::Global, Rule::DistinctObjects);
    apart(Kind::Local, Kind::Argument, Rule::ArgumentAndLocal);
    apart(b, a, rule) <-- apart(a, b, rule);
}
