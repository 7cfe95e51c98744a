//! The base object of a pointer: the one object that it leads back to, or else the choice among several.

use super::Kind;
use crate::rules::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family<'a> {
    pub root: Value<'a>,
    pub kind: Kind,
    /// A local whose address never escapes.
    pub is_private: bool,
}

ascent::ascent_source! { families:
    relation valid_object(Value<'a>, (Value<'a>, Kind));
    valid_object(o, (*x, *kind)) <-- object(o, x, kind), if *kind != Kind::Invalid;

    relation sole_object(Value<'a>, Value<'a>, Kind);
    sole_object(o, o, kind) <-- kind(o, kind);
    sole_object(m, one.0, one.1) <-- merged(m, _), agg one = only(it) in valid_object(m, it);

    /// By the origin of the pointer.
    relation family(Value<'a>, Family<'a>);
    family(o, Family { root: *x, kind: *kind, is_private: true }) <-- sole_object(o, x, kind), private(x);
    family(o, Family { root: *x, kind: *kind, is_private: false }) <-- sole_object(o, x, kind), !private(x);
    family(m, Family { root: *m, kind: Kind::Many, is_private: false }) <-- alternative(m, _, _), !sole_object(m, _, _);
}
