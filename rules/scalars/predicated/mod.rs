//! Predicated scalar evolution: what an expression would be in a loop, if some likely assumptions held.
//!
//! The obstacles of an expression are taken away one at a time, each by the one remedy that it has.
//! Terminates: a remedy puts in only invariants and the loop's counter.

use super::prelude::*;

/// The atom to be dealt with next: a value, or an extended phi, before the extensions around them.
fn next_obstacle<'a>(l: Loop<'a>, expr: Expr<'a>) -> Option<Atom<'a>> {
    let (atoms, k) = (expr.atoms_varying_in(l.counter()), l.counter());
    let is_phi = |x: Expr<'a>| x.as_atom().and_then(|it| l.function.value_of(it)).is_some_and(Value::is_phi);
    let is_value = |atom: &&Atom<'a>| match atom.kind() {
        AtomKind::Extension(_, x) => is_phi(x),
        kind => matches!(kind, AtomKind::Value(..)),
    };
    let is_extended_line =
        |atom: &&Atom<'a>| matches!(atom.kind(), AtomKind::Extension(_, x) if x.line(k).is_some());
    atoms.iter().find(is_value).or_else(|| atoms.iter().find(is_extended_line)).copied()
}

fn evolving<'a>(l: Loop<'a>, expr: Expr<'a>) -> Term<'a> {
    if expr.varies_in(l.counter()) { expr.into() } else { "invariant".into() }
}

program! {
    struct Predicated<'a>;

    /// It would be good to have the expression as a recurrence of the loop.
    pub relation wanted(Loop<'a>, Expr<'a>);
    /// The accesses in loops.
    pub relation access(Value<'a>, Access<'a>);
    /// A cast of a header phi that is no recurrence, with its start and its growth on each back edge.
    #[cited] pub relation increment(Loop<'a>, CastedValue<'a>, Expr<'a>, Expr<'a>);

    /// In {l}, {wanted} is {evolving(l, e)}{assumed}.
    relation rewritten(l: Loop<'a>, wanted: Expr<'a>, e: Expr<'a>, assumed: ScevPredicates<'a>);
    rewritten(l, e, e, ScevPredicates::NOTHING) <-- wanted(l, e);

    #[cited] relation blocked_by(Loop<'a>, Atom<'a>, /* wanted */ Expr<'a>, Expr<'a>, ScevPredicates<'a>);
    blocked_by(l, atom, original, e, assumed) <-- rewritten(l, original, e, assumed), if let Some(atom) = next_obstacle(*l, *e);

    /// In {l}, {e.lift(atom)} is {evolving(l, e)}{assumed}.
    relation remedy(l: Loop<'a>, atom: Atom<'a>, e: Expr<'a>, assumed: ScevPredicates<'a>);

    /// An atom is replaced by what it is under assumptions.
    #[rule(obstacle_removed)]
    rewritten(l, original, better, assumed.and(*more)) <--
        blocked_by(l, atom, original, e, assumed), remedy(l, atom, replacement, more),
        let better = e.with(*atom, *replacement), if better != *e;

    /// No obstacle is left: all that varies is the counters of this loop and of inner ones.
    #[cited] pub relation predicated(Loop<'a>, Expr<'a>, Expr<'a>, ScevPredicates<'a>);
    predicated(l, original, e, assumed) <--
        rewritten(l, original, e, assumed), if e.atoms().all(|atom| !atom.varies_in(l.counter()) || atom.is_counter());

    /// The loop visibly writes to the address, so that a load from it is unlikely to be steady.
    relation writes_to(Loop<'a>, Expr<'a>);
    writes_to(l, place) <-- access(v, store), if store.may_write(), let place = v.function.without_reloads(store.address()), for l in store.loops();

    pub relation reload(Loop<'a>, Atom<'a>, Access<'a>);
    reload(l, atom, load), wanted(l, load.address()) <--
        blocked_by(l, atom, _, _, _), if let Some(v) = l.function.value_of(*atom), if !v.is_ordered(),
        access(v, load), if load.kind == Some(AccessKind::Load), !writes_to(l, l.function.without_reloads(load.address()));

    /// A load from an invariant address is invariant, if nothing overwrites it.
    #[rule(steady_reload)]
    remedy(l, atom, steady, assumed.with(unchanged)) <--
        reload(l, atom, load), predicated(l, load.address(), address, assumed), if !address.varies_in(l.counter()),
        let steady = address.algebra().atom(AtomKind::Steady(load.instruction.id, l.counter()), atom.width()),
        let unchanged = ScevPredicate::Unchanged(*l, load.instruction);

    #[cited] relation grows(Loop<'a>, Atom<'a>, start: Expr<'a>, step: Expr<'a>);
    grows(l, atom, start, step) <-- increment(l, t, start, step), if let Some(atom) = t.opaque().as_atom();
    wanted(l, step) <-- blocked_by(l, atom, _, _, _), grows(l, atom, _, step);

    /// p = start + Σ step, once the step is a recurrence
    #[rule(sum_of_predicated_steps)]
    remedy(l, atom, *start + sum, assumed) <--
        grows(l, atom, start, step), predicated(l, step, regular, assumed), if let Some(sum) = regular.summed_over(l.counter());

    /// ext {a,+,b} = {ext a,+,sext b}, if the line does not wrap
    #[rule(assumed_not_to_wrap)]
    remedy(l, atom, wide, assumed) <--
        blocked_by(l, atom, _, _, _), if let AtomKind::Extension(sign, x) = atom.kind(),
        // A very narrow counter is a mask or a ring buffer's index, and is meant to wrap.
        if x.width() >= 8 || x.width() * 2 >= atom.width(), if let Some(line) = x.line(l.counter()),
        let wide = Line { start: line.start.resized(sign, atom.width()), step: line.step.resized(Signed, atom.width()) }.along(l.counter()),
        let no_wrap = ScevPredicate::NoWrap(*l, x, sign), let assumed = ScevPredicates::NOTHING.with(no_wrap);

    /// In {l}, {a} has the address {e}{assumed}.
    relation predicated_address(a: Access<'a>, l: Loop<'a>, e: Expr<'a>, assumed: ScevPredicates<'a>);

    /// An address is what its formula is under assumptions.
    #[rule(address_under_assumptions)]
    predicated_address(a, l, e, assumed) <-- explaining(_), access(_, a), let address = a.address(), predicated(l, address, e, assumed);
}
