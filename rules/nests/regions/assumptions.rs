//! What each scope's answers rest on, and how much of that is proved.

crate::rules! { assumptions:
    relation touches(Scope<'a>, (Family<'a>, /* is written */ bool));
    touches(t.scope, (*f, t.access.may_write())) <-- family_of(t, f);

    /// Two bases, one of them written, that nothing tells apart. Beside a call that writes, no check would help.
    relation overlap(Scope<'a>, Family<'a>, Family<'a>);
    overlap(s, *f.min(g), *f.max(g)) <--
        touches(s, written), if let (f, true) = written, !opaque_write(s), touches(s, other), let g = &other.0, if f.may_be(*g), !apart(f.kind, g.kind),
        (!assumed_apart(s.first, f.root, g.root) | !assumed_apart(s.last, f.root, g.root));

    /// The assumptions must hold in the block.
    relation relies_on(Scope<'a>, Block<'a>, Assumptions<'a>);
    relies_on(t.scope, t.access.block, found.assumptions) <-- (subscripts(t, found) | own_subscripts(t, found)), if !found.assumptions.is_empty();
    relies_on(t.scope, t.access.block, print.assumptions) <-- footprint(t, print), if !print.assumptions.is_empty(), !subscripts(t, _);
    relies_on(s, l.header(), started.1) <-- starts(s, l, started);

    pub relation needs(Scope<'a>, Assumption<'a>);
    relation needs_in(Scope<'a>, Block<'a>, Assumption<'a>);
    needs(s, p), needs_in(s, b, p) <-- relies_on(s, b, all), for p in all.all();

    /// {cited(call)} is never reached from a loop.
    pub relation removable(call: Value<'a>);
    #[absent("the bounds and guards rule out each way to {cited(call)}")]
    relation may_fail(call: Value<'a>);
    may_fail(call) <-- bounds_check(l, edge, call), error(l, call), if !edge.is_never_taken();

    /// The counts and guards around a bounds check imply its test.
    #[rule(implied_bounds_check)]
    removable(call) <-- bounds_check(_, _, call), !may_fail(call);

    relation never_errs(Scope<'a>, Assumption<'a>);
    never_errs(s, Assumption::Scev(ScevPredicate::NoError(s.first, *call))) <-- bounds_check(l, _, call), removable(call), nest(s, l);

    /// The assumption is not proved.
    pub relation open(Scope<'a>, Assumption<'a>);
    open(s, p) <-- needs_in(s, b, p), if !matches!(p, Assumption::Invariant(_)), !in_bounds(b, p), !never_errs(s, p), if !p.is_proved_in(*b);

    /// An assumption about numbers is to hold in the block, and is not proved.
    pub relation open_in(Scope<'a>, Block<'a>, Assumption<'a>);
    open_in(s, b, p) <-- needs_in(s, b, p), if p.inequalities().is_some(), open(s, p);

    // A load is invariant if no store to its base may touch it, and no other written base may be the same.
    relation contested(Scope<'a>, Assumption<'a>);
    contested(s, Assumption::Invariant(h.stand_in(load.instruction))) <-- rival(s, load, _, false), hoisting(s, h);
    relation exposed(Scope<'a>, /* root */ Value<'a>, /* unless */ Assumption<'a>);
    exposed(s, read.root, Assumption::NoOverlap(f.root, g.root)) <--
        overlap(s, f, g), for (read, written) in [(f, g), (g, f)], touches(s, (*written, true));
    relation reload_from(Scope<'a>, /* root */ Value<'a>, Assumption<'a>);
    reload_from(s, h.stand_in(f.root), Assumption::Invariant(h.stand_in(*v))) <-- reload(s, v, _, f), hoisting(s, h);
    relation exposed_load(Scope<'a>, Assumption<'a>, /* unless */ Assumption<'a>);
    exposed_load(s, p, overlap) <-- reload_from(s, root, p), exposed(s, root, overlap);
    open(s, p) <-- (contested(s, p) | exposed_load(s, p, _));

    needs(s, p), open(s, p) <-- overlap(s, f, g), let p = Assumption::NoOverlap(f.root, g.root);
    needs(s, p), open(s, p) <--
        event(s, v), !opaque_write(s), if v.has(MayNotReturn) && (!v.behaves(Behaviour::Summarised) || v.behaves(Behaviour::MayNotReturn)),
        let p = Assumption::Returns(*v);

    // An error path may leave the loop, stop in it, or lie within a callee.
    needs(s, p), open(s, p) <--
        (nest(s, l), error(l, v), !removable(v) | event(s, v), !opaque_write(s), if v.behaves(Behaviour::MayFail)),
        let p = Assumption::Scev(ScevPredicate::NoError(s.first, *v));
    needs(s, p), open(s, p) <--
        event(s, v), !opaque_write(s), if v.behaves(Behaviour::Assumed), let p = Assumption::Scev(ScevPredicate::Definition(s.first, *v));
    needs(t.scope, p), open(t.scope, p) <-- footprint(t, _), !true_address(t), let p = Assumption::AddressFits(t.access);
}
