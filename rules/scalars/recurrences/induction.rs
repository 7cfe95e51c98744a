//! Which header phis are recurrences.
//!
//! An extended value is solved like a wrapped one. That is sound because poison spreads: a phi that is not
//! poison now was not in any earlier iteration, so the flags on its increment held every time.

crate::rules! { induction:
    /// The phi goes on where one of an earlier loop has stopped.
    relation resumes(Value<'a>, /* earlier */ Value<'a>);
    resumes(p, earlier) <--
        enters_with(l, p, x), for atom in x.form().atoms_within(|_| true), if let Some(earlier) = l.function.value_of(atom),
        enters_with(ended, earlier, _), if !ended.contains(l.header());

    /// The phi's place in a row of those, from 0 and modulo `MAX_ROW`.
    relation place_in_row(Value<'a>, u8);
    place_in_row(earlier, 0) <-- resumes(_, earlier), !resumes(earlier, _);
    place_in_row(p, (place + 1) % MAX_ROW) <-- place_in_row(earlier, place), resumes(p, earlier);

    /// The start goes by its name, so that formulae do not grow with the length of a row.
    relation named_start(Value<'a>);
    named_start(p) <-- place_in_row(p, 0), resumes(p, _);
    named_start(p) <-- resumes(p, _), if p.function.flow.loops.len() > MAX_LOOPS_IN_ROWS;

    #[cited] relation entry_form(CastedValue<'a>, Expr<'a>);
    entry_form(t, t.fit(x.sealed_atom())) <-- named_start(p), unsolved(l, p, view), enters_with(l, p, x), let t = p.read(*view);
    entry_form(t, if start.size() > MAX_START && !start.is_nameless() { t.fit(x.sealed_atom()) } else { start }) <--
        unsolved(l, p, view), !named_start(p), enters_with(l, p, x), let t = p.read(*view), let start = l.closed(x.read(*view).form());

    #[cited] relation back_form(CastedValue<'a>, Expr<'a>);
    back_form(p.read(*view), l.closed(edge.decided(x.read(*view).form(), Edge::guards))) <--
        unsolved(l, p, view), returns_with(l, p, edge, x);

    /// The casted value is `start` in the first iteration, and afterwards what `next` was in the one before.
    #[cited] pub relation carried(Loop<'a>, CastedValue<'a>, /* start */ Expr<'a>, /* next */ Expr<'a>);
    carried(l, t, start, next) <--
        unsolved(l, p, view), let t = p.read(*view),
        agg start = only(it) in entry_form(t, it), agg next = only(it) in back_form(t, it),
        if !start.is_too_large() && !next.is_too_large();

    /// The casted value grows by this much on each back edge.
    #[cited] pub relation increment(Loop<'a>, CastedValue<'a>, /* start */ Expr<'a>, /* step */ Expr<'a>);
    increment(l, t, start, *next - l.closed(t.opaque())) <-- carried(l, t, start, next);

    /// {citing(t, &[t.value])} = {closed}
    relation recurrence(t: CastedValue<'a>, closed: Expr<'a>);

    /// p = start + Σ step, where the step is a polynomial in the counter
    #[rule(sum_of_steps)]
    recurrence(t, *start + sum) <-- increment(l, t, start, step), if let Some(sum) = step.summed_over(l.counter());

    /// p(k) = next(k - 1), where that also gives the start
    #[rule(trailing_phi)]
    recurrence(t, delayed) <--
        carried(l, t, start, next), if let Some((delayed, first)) = next.delayed(l.counter()), if first == *start;

    /// p = ext {trunc start,+,step}, where next = ext (trunc p + step) and the start survives the same round trip
    #[rule(recurrence_through_casts)]
    recurrence(t, closed) <--
        carried(l, t, start, next), if t.view == Wrapped, if let Some(AtomKind::Extension(sign, narrow)) = next.kind(),
        let narrow_start = start.truncated(narrow.width()),
        if narrow_start.resized(sign, t.width()) == *start || l.known().range(*start).fits(sign, narrow.width()),
        if let Some(sum) = (narrow - t.opaque().truncated(narrow.width())).summed_over(l.counter()),
        let closed = (narrow_start + sum).resized(sign, t.width());

    #[cited] pub relation solution(Atom<'a>, Expr<'a>);
    solution(atom, closed) <-- recurrence(t, closed), if !closed.is_too_large(), if let Some(atom) = t.opaque().as_atom();
}
