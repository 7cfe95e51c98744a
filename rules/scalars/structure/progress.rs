//! Which loops may not run forever, and which can stop without taking an exit.

crate::rules! { progress:
    /// An instruction of the loop may unwind, or never return.
    pub relation may_abandon(Loop<'a>);
    may_abandon(l) <-- may_leave_at(b, _), for l in b.loops();

    pub relation stray_edge(Edge<'a>);
    stray_edge(edge) <-- edge(edge), if edge.is_stray();

    /// The loop holds a cycle that is no natural loop of ours, so nothing bounds it.
    pub relation has_stray_cycle(Loop<'a>);
    has_stray_cycle(l) <-- stray_edge(edge), for l in edge.from.loops(), if l.contains(edge.to);

    /// The loop may do what counts as progress: touch volatile or atomic memory, or talk to the world.
    #[absent("{l} has no volatile or atomic access, and no call with a side effect")]
    relation may_interact(l: Loop<'a>);
    may_interact(l) <-- may_abandon(l);
    may_interact(l) <-- flag(v, flag), if matches!(flag, Volatile | Atomic), for l in v.loops();
    may_interact(l) <-- memory_effect(v, _, Effect::Write), if !v.has(Lifetime), for l in v.loops();
    may_interact(l) <-- allocates(v), for l in v.loops();

    #[absent("{l} is marked llvm.loop.mustprogress")]
    relation has_unmarked_latch(l: Loop<'a>);
    has_unmarked_latch(l) <-- natural_loop(l), for latch in l.latches(), !latch_must_progress(latch);

    /// {l} must end. Running forever in it is undefined.
    pub relation must_end(l: Loop<'a>);

    /// The function has `willreturn`.
    #[rule(function_returns)]
    must_end(l) <-- natural_loop(l), if l.function.has(Property::WillReturn);

    /// The function has `mustprogress`, and the loop makes none.
    #[rule(function_must_progress)]
    must_end(l) <-- natural_loop(l), if l.function.has(Property::MustProgress), !may_interact(l);

    /// The loop is marked `llvm.loop.mustprogress`, and makes none.
    #[rule(loop_must_progress)]
    must_end(l) <-- natural_loop(l), !has_unmarked_latch(l), !may_interact(l);
}
