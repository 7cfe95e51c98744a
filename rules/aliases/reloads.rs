//! What aliasing means for a whole loop: the reloads that stay unchanged, and the arrays that may overlap.

crate::rules! { reloads:
    relation writer(Loop<'a>, Access<'a>);
    writer(l, a) <-- access(_, a), if a.may_write(), for l in a.loops(), !crowded(l);

    /// A call can write to any object but a constant, and a local that never escapes.
    #[cited] relation exposed(Loop<'a>, /* load */ Value<'a>);
    exposed(l, v) <--
        reload(l, v, _), (writes_anywhere(l) | if v.block().is_some_and(|b| b.error().is_some())),
        reads(v, load), origin(load.pointer, o), object(o, x, _), !private(x), if !x.is(Attribute::Constant);
    exposed(l, v) <-- reload(l, v, _), (crowded(l) | if v.behaves(Behaviour::Assumed));

    relation threat(Loop<'a>, /* load */ Value<'a>, Pair<'a>);
    pair(p), threat(l, v, p) <--
        reload(l, v, _), !exposed(l, v), reads(v, load), writer(l, store), let p = Pair { first: *load, second: *store, scope: Scope::WholeLoop };

    #[rules_out(may_change(l, load, false), may_change(l, load, true))]
    #[absent("no rule tells {p.first} and {p.second} apart")]
    #[cited] relation harmless(l: Loop<'a>, load: Value<'a>, p: Pair<'a>, Rule);
    harmless(l, load, p, rule) <-- threat(l, load, p), verdict(p, Verdict::No, rule);

    /// A store of the loop writes some of the very bytes that the load reads.
    pub relation overwritten(Loop<'a>, Value<'a>);
    overwritten(l, load) <-- threat(l, load, p), verdict(p, overlap, _), if *overlap != Verdict::No && p.second.kind.is_some() && p.first.is_forward();

    /// {load} may change in {l}. That is even if metadata is trusted (true), or if it is not.
    #[absent("nothing else in {l} can write what {load} reads")]
    relation may_change(l: Loop<'a>, load: Value<'a>, bool);

    /// A store of the loop may touch what the load reads.
    #[rule(store_may_touch)]
    may_change(l, load, trusted) <-- threat(l, load, p), !harmless(l, load, p, _), for trusted in [false, true];

    /// Only metadata tells the store and the load apart.
    #[rule(only_metadata_tells)]
    may_change(l, load, false) <-- harmless(l, load, p, rule), if rule.trusts_metadata();

    /// A call may write what the load reads, or the stores are too many to tell.
    #[rule(exposed)]
    may_change(l, load, trusted) <-- exposed(l, load), for trusted in [false, true];

    /// A load may change with its address.
    #[rule(address_may_change)]
    may_change(l, v, trusted) <--
        reload(l, v, assumed), for needed in assumed.all(), for trusted in [false, true],
        if let ScevPredicate::Unchanged(_, other) = needed, may_change(l, other, trusted);

    /// A load may change if its address is invariant only under an assumption about numbers.
    #[rule(address_may_wrap)]
    may_change(l, v, trusted) <--
        reload(l, v, assumed), for needed in assumed.all(), for trusted in [false, true],
        if !matches!(needed, ScevPredicate::Unchanged(..));

    /// {v} gives the same value throughout {l}. With `true`, that is only by trusting metadata.
    pub relation unchanged(l: Loop<'a>, v: Value<'a>, bool);

    /// Nothing in the loop can write what the load reads.
    #[rule(no_store_touches)]
    unchanged(l, v, trusted) <--
        reload(l, v, _),
        (let trusted = false, !may_change(l, v, false) | let trusted = true, may_change(l, v, false), !may_change(l, v, true));

    /// The access moves in its loop, and has this type if metadata is trusted.
    relation moving(Loop<'a>, Access<'a>);
    moving(l, a) <--
        access(_, a), if a.kind.is_some() && a.by_call.is_none(), if let Some(l) = a.block.innermost_loop(), if a.address().varies_in(l.counter()), !crowded(l);
    relation typed(Loop<'a>, Access<'a>, Option<(Symbol, u64)>);
    typed(l, a, Some((*aggregate, *offset))) <-- moving(l, a), access_type(a.instruction, aggregate, offset);
    typed(l, a, None) <-- moving(l, a), !access_type(a.instruction, _, _);

    #[cited] relation array(Loop<'a>, Value<'a>, Kind, /* is written */ bool, Option<(Symbol, u64)>);
    array(l, x, kind, a.may_write(), tag) <-- typed(l, a, tag), origin(a.pointer, o), object(o, x, kind), !private(x);

    /// An assumption before the loop, or the whole program, say that the two objects are not one.
    pub relation assumed_apart(Loop<'a>, Value<'a>, Value<'a>);
    assumed_apart(l, x, y), assumed_apart(l, y, x) <--
        separate_storage(assume, p, q), origin(p, x), origin(q, y), if x.innermost_loop().is_none() && y.innermost_loop().is_none(),
        for l in assume.function.loops(), if assume.precedes(l.header().terminator()) && !l.defines(*assume) && !l.function.has_stray_cycle();
    assumed_apart(l, x, y) <-- distinct(x, y), pointer(x), pointer(y), for l in x.function.loops(),
        if [x, y].iter().all(|it| it.loops().last().is_none_or(|nest| nest.contains(l.header())));

    /// In {l}, the arrays {x} and {y} may overlap.
    pub relation may_overlap(l: Loop<'a>, x: Value<'a>, y: Value<'a>);

    /// One of two arrays of a loop is written, and nothing tells them apart.
    #[rule(arrays_not_told_apart)]
    may_overlap(l, *x.min(y), *x.max(y)) <--
        array(l, x, x_kind, true, x_tag), array(l, y, y_kind, _, y_tag), if x != y, !apart(x_kind, y_kind, _), !assumed_apart(l, x, y),
        (if let Some((a, b)) = x_tag.zip(*y_tag), !disjoint_types(a, b) | if x_tag.is_none() || y_tag.is_none());
}
