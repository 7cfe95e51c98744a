//! What aliasing means for a whole loop: the reloads that stay unchanged, and the arrays that may overlap.

ascent::ascent_source! { reloads:
    relation writer(Loop<'a>, Access<'a>);
    writer(l, a) <-- access(_, a), if a.may_write(), for l in a.loops(), !crowded(l);

    /// A call can write to any object but a constant, and a local that never escapes.
    relation exposed(Loop<'a>, /* load */ Value<'a>);
    exposed(l, load.instruction) <--
        reload(l, load, _), writes_anywhere(l), origin(load.pointer, o), object(o, x, _), !private(x), if !x.is(Attribute::Constant),
        if fired!(l, [say::wild_writer(*l), say::instruction(x)] => say::threats(l, load.instruction));
    exposed(l, load.instruction) <-- reload(l, load, _), crowded(l), if fired!(l, [say::crowded(l)] => say::threats(l, load.instruction));

    relation threat(Loop<'a>, /* load */ Value<'a>, Pair<'a>);
    pair(p), threat(l, load.instruction, p) <--
        reload(l, load, _), !exposed(l, load.instruction), writer(l, store), let p = Pair { first: *load, second: *store, scope: Scope::WholeLoop };

    relation harmless(Loop<'a>, Value<'a>, Pair<'a>, Rule);
    harmless(l, load, p, rule) <--
        threat(l, load, p), verdict(p, Verdict::No, rule), if fired!(l, [say::verdict(p, Verdict::No, rule)] => say::threats(l, load));

    /// A store of the loop writes some of the very bytes that the load reads.
    relation overwritten(Loop<'a>, Value<'a>);
    overwritten(l, load) <-- threat(l, load, p), verdict(p, overlap, _), if *overlap != Verdict::No && p.second.kind.is_some();

    /// The load may give another value in another iteration, even if metadata is trusted (true), or if it is not.
    relation may_change(Loop<'a>, Value<'a>, bool);
    may_change(l, load, trusted) <--
        threat(l, load, p), !harmless(l, load, p, _), for trusted in [false, true],
        if fired!(l, "store_may_touch", [p.sides().map(say::address), say::undecided(p.first.pointer, p.second.pointer)] => say::may_change(l, load, trusted));
    may_change(l, load, false) <--
        harmless(l, load, p, rule), if rule.trusts_metadata(),
        if fired!(l, "store_may_touch", [say::verdict(p, Verdict::No, rule)] => say::may_change(l, load, false));
    may_change(l, load, trusted) <--
        exposed(l, load), for trusted in [false, true],
        if fired!(l, "exposed", [say::threats(l, load)] => say::may_change(l, load, trusted));

    // A load may change with its address.
    may_change(l, v, trusted) <--
        reload(l, load, assumed), let v = load.instruction, for needed in assumed.all(), for trusted in [false, true],
        if let ScevPredicate::Unchanged(_, other) = needed, may_change(l, other, trusted),
        if fired!(l, "address_may_change", [say::address(*load), say::may_change(l, other, trusted)] => say::may_change(l, v, trusted));
    may_change(l, v, trusted) <--
        reload(l, load, assumed), let v = load.instruction, for needed in assumed.all(), for trusted in [false, true],
        if !matches!(needed, ScevPredicate::Unchanged(..)),
        if fired!(l, "address_may_change", [say::address(*load), say::assumption(needed)] => say::may_change(l, v, trusted));

    /// The assumption is proved; with `true`, only by trusting metadata.
    relation unchanged(Loop<'a>, Value<'a>, bool);
    unchanged(l, v, trusted) <--
        reload(l, load, _), let v = load.instruction,
        (let trusted = false, !may_change(l, v, false) | let trusted = true, may_change(l, v, false), !may_change(l, v, true)),
        if fired!(l, "no_store_touches", [say::threats(l, v), say::no_other_writer(l, v)] => say::unchanged(l, v));

    /// The access moves in its loop, and has this type if metadata is trusted.
    relation moving(Loop<'a>, Access<'a>);
    moving(l, a) <--
        access(_, a), if a.kind.is_some(), if let Some(l) = a.block.innermost_loop(), if a.address.varies_in(l.counter()), !crowded(l);
    relation typed(Loop<'a>, Access<'a>, Option<(Symbol, u64)>);
    typed(l, a, Some((*aggregate, *offset))) <-- moving(l, a), access_type(a.instruction, aggregate, offset);
    typed(l, a, None) <-- moving(l, a), !access_type(a.instruction, _, _);

    relation array(Loop<'a>, Value<'a>, Kind, /* is written */ bool, Option<(Symbol, u64)>);
    array(l, x, kind, a.may_write(), tag) <-- typed(l, a, tag), origin(a.pointer, o), object(o, x, kind), !private(x);

    /// An assumption before the loop says that the two objects are not one.
    relation assumed_apart(Loop<'a>, Value<'a>, Value<'a>);
    assumed_apart(l, x, y), assumed_apart(l, y, x) <--
        separate_storage(assume, p, q), origin(p, x), origin(q, y), if x.innermost_loop().is_none() && y.innermost_loop().is_none(),
        for l in assume.function.loops(), if assume.precedes(l.header().terminator()) && !l.defines(*assume) && !l.function.has_stray_cycle();

    /// Two arrays of a loop, one of them written, that nothing tells apart.
    relation may_overlap(Loop<'a>, Value<'a>, Value<'a>);
    may_overlap(l, *x.min(y), *x.max(y)) <--
        array(l, x, x_kind, true, x_tag), array(l, y, y_kind, _, y_tag), if x != y, !apart(x_kind, y_kind, _), !assumed_apart(l, x, y),
        (if let Some((a, b)) = x_tag.zip(*y_tag), !disjoint_types(a, b) | if x_tag.is_none() || y_tag.is_none()),
        if fired!(l, "arrays_not_told_apart",
            [say::object(*x, *x_kind), say::object(*y, *y_kind), say::undecided(x, y)] => say::may_overlap(l, x.min(y), x.max(y)));
}
