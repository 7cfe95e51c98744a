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
    /// If the call runs another unit's definition, it returns the second value.
    pub relation assumed_result(Value<'a>, Value<'a>);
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

    relation reload(Loop<'a>, Atom<'a>, Access<'a>);
    reload(l, atom, load), wanted(l, load.address()) <--
        blocked_by(l, atom, _, _, _), if let Some(v) = l.function.value_of(*atom), if !v.is_ordered(),
        access(v, load), if load.kind == Some(AccessKind::Load), !writes_to(l, l.function.without_reloads(load.address()));

    /// Under the assumptions, the load has one address throughout the loop, or the pure call the same arguments.
    #[cited] pub relation repeats(Loop<'a>, Value<'a>, ScevPredicates<'a>);
    repeats(l, load.instruction, assumed) <--
        reload(l, _, load), predicated(l, load.address(), address, assumed), if !address.varies_in(l.counter());

    /// The same of the call's arguments before this one.
    #[cited] relation fixed_arguments(Loop<'a>, Value<'a>, usize, ScevPredicates<'a>);
    fixed_arguments(l, v, 0, ScevPredicates::NOTHING) <--
        blocked_by(l, atom, _, _, _), if let Some(v) = l.function.value_of(*atom), if v.is_pure_call(), !assumed_result(v, _),
        if v.operands().all(|x| x.is_scalar() || !l.defines(x));
    wanted(l, next) <-- fixed_arguments(l, v, done, _), if let Some(next) = v.argument_forms().nth(*done);
    fixed_arguments(l, v, done + 1, assumed.and(*more)) <--
        fixed_arguments(l, v, done, assumed), if let Some(next) = v.argument_forms().nth(*done),
        predicated(l, next, argument, more), if !argument.varies_in(l.counter()) && !argument.is_nameless();
    repeats(l, v, if v.behaves(Behaviour::Assumed) { assumed.with(ScevPredicate::Definition(*l, *v)) } else { *assumed }) <--
        fixed_arguments(l, v, done, assumed), if *done == v.arguments().count();

    /// A load from an invariant address is invariant if nothing overwrites what it reads, and so is a pure call.
    #[rule(steady_reload)]
    remedy(l, atom, steady, assumed.with(ScevPredicate::Unchanged(*l, *v))) <--
        repeats(l, v, assumed), if let Some(atom) = v.atom().as_atom(),
        let steady = l.function.algebra.atom(AtomKind::Steady(v.id, l.counter()), atom.width());

    /// A call gives its callee's formula, if that definition is the one that runs.
    #[rule(assumed_definition)]
    remedy(l, atom, formula, assumed) <--
        blocked_by(l, atom, _, _, _), if let Some(v) = l.function.value_of(*atom), assumed_result(v, result),
        let formula = v.closed_here(result.form()), if !formula.is_too_large(),
        let assumed = ScevPredicates::NOTHING.with(ScevPredicate::Definition(*l, v));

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
