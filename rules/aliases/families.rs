//! The base object of a pointer: the one object that it leads back to, or else the choice among several.

crate::rules! { families:
    relation valid_object(Value<'a>, (Value<'a>, Kind));
    valid_object(o, (*x, *kind)) <-- object(o, x, kind), if o != x && *kind != Kind::Invalid;

    relation sole_object(Value<'a>, Value<'a>, Kind);
    sole_object(o, o, kind) <-- kind(o, kind), if !o.function.flow.loops.is_empty();
    sole_object(m, one.0, one.1) <-- merged(m, _), agg one = only(it) in valid_object(m, it);

    /// By the origin of the pointer.
    pub relation family(Value<'a>, Family<'a>);
    family(o, Family { root: *x, kind: *kind, is_private: true }) <-- sole_object(o, x, kind), private(x);
    family(o, Family { root: *x, kind: *kind, is_private: false }) <-- sole_object(o, x, kind), !private(x);
    family(m, Family { root: *m, kind: Kind::Many, is_private: false }) <-- alternative(m, _, _), !sole_object(m, _, _);
}
