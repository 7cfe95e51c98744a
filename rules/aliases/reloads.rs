//! What aliasing means for a whole loop: the reloads that stay unchanged, and the arrays that may overlap.

ascent::ascent_source! { reloads:
    relation writer(Loop<'a>, Access<'a>);
    writer(l, a) <-- access(_, a), if a.may_write(), for l in a.loops(), !crowded(l);

    /// A call can write to any object but a constant, and a local that never escapes.
    relation exposed(Loop<'a>, /* load */ Value<'a>);
    exposed(l, load.instruction) <--
        reload(l, load, _), writes_anywhere(l), origin(load.pointer, o), object(o, x, _), !private(x), if !x.is(Attribute::Constant);
    exposed(l, load.instruction) <-- reload(l, load, _), crowded(l);

    relation threat(Loop<'a>, /* load */ Value<'a>, Pair<'a>);
    pair(p), threat(l, load.instruction, p) <--
        reload(l, load, _), !exposed(l, load.instruction), writer(l, store), let p = Pair { first: *load, second: *store, scope: Scope::WholeLoop };

    /// The load may give another value in another iteration, even if metadata is trusted (true), or if it is not.
    relation may_change(Loop<'a>, Value<'a>, bool);
    may_change(l, load, trusted) <-- threat(l, load, p), !verdict(p, Verdict::No, _), for trusted in [false, true];
    may_change(l, load, false) <-- threat(l, load, p), verdict(p, _, rule), if rule.trusts_metadata();
    may_change(l, load, trusted) <-- exposed(l, load), for trusted in [false, true];

    // A load may change with its address.
    may_change(l, load.instruction, trusted) <--
        reload(l, load, assumed), for needed in assumed.all(), for trusted in [false, true],
        (if let Assumption::Unchanged(_, other) = needed, may_change(l, other, trusted) | if !matches!(needed, Assumption::Unchanged(..)));

    /// The assumption is proved; with `true`, only by trusting metadata.
    relation unchanged(Loop<'a>, Value<'a>, bool);
    unchanged(l, load.instruction, false) <-- reload(l, load, _), !may_change(l, load.instruction, false);
    unchanged(l, v, true) <-- may_change(l, v, false), !may_change(l, v, true);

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
        (if let Some((a, b)) = x_tag.zip(*y_tag), !disjoint_types(a, b) | if x_tag.is_none() || y_tag.is_none());
}
