//! When the address of a local object can first be in a pointer that is not computed from it.

crate::rules! { escapes:
    /// A pointer from this origin is captured.
    relation leaks(Value<'a>, Moment);
    leaks(o, Moment::of(*by)) <-- captures(p, by), origin(p, o);

    lattice first_leak(Value<'a>, Dual<OrdLattice<Moment>>);
    first_leak(o, Dual(OrdLattice(*moment))) <-- leaks(o, moment), (local(o) | alternative(o, _, _));
    first_leak(o, *moment) <-- first_leak(m, moment), merges(m, o);

    /// Nothing captures the address of {o}{either(escape.is_some(), " until later", "")}.
    relation hidden_until(o: Value<'a>, escape: Option<Moment>);
    relation escapes(Value<'a>);

    /// A local is hidden until the first instruction that may capture it.
    #[rule(first_capture)]
    escapes(o), hidden_until(o, Some(moment.0.0)) <-- local(o), first_leak(o, moment);

    relation private(Value<'a>);
    private(o) <-- local(o), !escapes(o);

    /// A local that no instruction captures stays hidden.
    #[rule(never_captured)]
    hidden_until(o, None) <-- private(o);
}
