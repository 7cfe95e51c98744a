//! All the writes whose bytes a load may read. Only analysts ask for them.

crate::rules! { reaching:
    relation traces(Search<'a>);
    traces(s), traces(anywhere), visits(s, s.start) <-- traced(s, anywhere), if s.cell.kind != Kind::ReadOnly;

    relation meets_write(Search<'a>, Write<'a>);
    meets_write(s, w) <-- traces(s), meets(s, w), if matches!(w.change, Change::Write(..) | Change::Anywhere(_));

    // Only a store of all the cell's bytes hides the writes before it.
    visits(s, w.earlier[0]) <--
        meets_write(s, w),
        if w.change.instruction().opcode() != "store" || w.target.as_ref().is_none_or(|it| it.offset_of(&s.cell).is_none());

    // In an earlier iteration, an address that moves meant another cell.
    visits(anywhere, at) <--
        traced(s, anywhere), meets(s, w), if let Change::Merge(b) = w.change, if let Some(l) = b.headed_loop(),
        if s.cell.place.is_some_and(|it| l.defines(it.base) || it.terms.is_some_and(|it| it.varies_in(l.counter()))),
        for at in w.earlier, if l.defines(s.writes[*at as usize].change.instruction());

    /// The load may read what the instruction writes.
    pub relation may_reach(/* load */ Value<'a>, Value<'a>);
    may_reach(s.load, w.change.instruction()) <-- meets_write(s, w), !passes(s, w);

    /// The search for those has ended at its limit.
    pub relation is_cut(/* load */ Value<'a>);
    is_cut(s.load) <-- traces(s), visits(s, at), if !s.is_near(*at);
}
