//! Which loops may not run forever, and which can stop without taking an exit.

ascent::ascent_source! { progress:
    /// An instruction of the loop may unwind, or never return.
    relation may_abandon(Loop<'a>);
    may_abandon(l) <-- may_leave_at(b, _), for l in b.loops();

    relation stray_edge(Edge<'a>);
    stray_edge(edge) <-- edge(edge), if edge.is_stray();

    /// The loop holds a cycle that is no natural loop of ours, so nothing bounds it.
    relation has_stray_cycle(Loop<'a>);
    has_stray_cycle(l) <-- stray_edge(edge), for l in edge.from.loops(), if l.contains(edge.to);

    /// The loop may do what counts as progress: touch volatile or atomic memory, or talk to the world.
    relation may_interact(Loop<'a>);
    may_interact(l) <-- may_abandon(l);
    may_interact(l) <-- flag(v, flag), if matches!(flag, Volatile | Atomic), for l in v.loops();
    may_interact(l) <-- memory_effect(v, _, Effect::Write), if !v.has(Lifetime), for l in v.loops();

    relation has_unmarked_latch(Loop<'a>);
    has_unmarked_latch(l) <-- natural_loop(l), for latch in l.latches(), !latch_must_progress(latch);

    /// Running forever in the loop is undefined.
    relation must_end(Loop<'a>);
    must_end(l) <--
        natural_loop(l), if l.function.has(Property::WillReturn),
        if fired!(l, "function_returns", [say::property(Property::WillReturn)] => say::must_end(l));
    must_end(l) <--
        natural_loop(l), if l.function.has(Property::MustProgress), !may_interact(l),
        if fired!(l, "must_progress", [say::property(Property::MustProgress), say::no_interaction(l)] => say::must_end(l));
    must_end(l) <--
        natural_loop(l), !has_unmarked_latch(l), !may_interact(l),
        if fired!(l, "must_progress", [say::marked_latches(l), say::no_interaction(l)] => say::must_end(l));
}
