//! The closed address of an access as `base + offset`.
//!
//! Terminates: `made_from` stays among the function's pointers.

crate::rules! { bases:
    /// The address has the pointer once, as a term of its own.
    relation adds_pointer(Access<'a>, Value<'a>);
    adds_pointer(a, p) <--
        access(a), for term in a.address().terms(), if let (1, &[atom]) = (term.coefficient, term.factors),
        if let Some(p) = a.pointer.function.value_of(atom), if p.is_pointer();

    /// In `p + (q - r)` two pointers are added. The base is the one that was never an integer.
    relation made_from(Access<'a>, Value<'a>);
    made_from(a, a.pointer) <-- adds_pointer(a, p), adds_pointer(a, q), if p < q;
    made_from(a, x) <-- made_from(a, p), !adds_pointer(a, p), for x in p.operands(), if x.is_pointer();

    relation candidate(Access<'a>, Value<'a>);
    candidate(a, p) <-- adds_pointer(a, p), !made_from(a, _);
    candidate(a, p) <-- adds_pointer(a, p), made_from(a, p);

    pub relation access_base(Access<'a>, Value<'a>);
    access_base(a, base) <-- access(a), agg base = only(it) in candidate(a, it);

    /// In bytes. Without a base, it is the whole address.
    pub relation access_offset(Access<'a>, Expr<'a>);
    access_offset(a, a.address() - base.atom()) <-- access_base(a, base);
    access_offset(a, a.address()) <-- access(a), !access_base(a, _);
}
