//! Counts and bounds from running a loop's phis: on constants, or on ranges.

use crate::algebra::Memo;
use crate::prelude::*;

/// Evaluation gives up after this many iterations.
const MAX_EVALUATED: u128 = 100;

/// A header phi that is `start` in the first iteration, and afterwards what `next` was in the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Carried<'a> {
    pub phi: Atom<'a>,
    pub start: Expr<'a>,
    pub next: Expr<'a>,
}

/// The phis on which a comparison depends in any iteration.
fn involved<'a>(test: Comparison<Expr<'a>>, l: Loop<'a>, phis: &[Carried<'a>]) -> Vec<Carried<'a>> {
    let (mut found, mut pending): (Vec<Carried<'a>>, _) = (Vec::new(), vec![test.left, test.right]);
    while let Some(expr) = pending.pop() {
        for atom in expr.atoms_varying_in(l.counter()) {
            if let Some(phi) = phis.iter().find(|it| it.phi == atom && !found.contains(it)) {
                found.push(*phi);
                pending.push(phi.next);
            }
        }
    }
    found
}

/// The first iteration in which the comparison is false, if it is known in each one up to there.
pub fn first_failure<'a>(test: Comparison<Expr<'a>>, l: Loop<'a>, phis: &[Carried<'a>]) -> Option<u128> {
    let (phis, known) = (involved(test, l, phis), l.known());
    let mut state: Vec<Expr<'a>> = phis.iter().map(|it| it.start).collect();
    for k in 0..MAX_EVALUATED {
        let current = |atom: Atom<'a>| match atom.kind() {
            AtomKind::Binomial(counter, order) if counter == l.counter() => {
                test.left.algebra().constant(k, 64).choose(order, atom.width())
            }
            _ => phis.iter().position(|it| it.phi == atom).map(|at| state[at]),
        };
        let memo = Memo::default();
        let now = test.map(|side| side.rewritten(&current, &memo));
        if now.left.varies_in(l.counter()) || now.right.varies_in(l.counter()) || !known.holds(now) {
            let is_settled = !now.left.varies_in(l.counter()) && !now.right.varies_in(l.counter());
            return (is_settled && known.holds(now.negated())).then_some(k);
        }
        let next: Vec<Expr<'a>> = phis.iter().map(|it| it.next.rewritten(&current, &memo)).collect();
        if next.iter().any(|it| it.varies_in(l.counter())) {
            return None;
        }
        state = next;
    }
    None
}

/// An iteration by which the comparison has failed, as the phi's range shrinks from one to the next.
pub fn exhausted_by<'a>(test: Comparison<Expr<'a>>, l: Loop<'a>, phi: Carried<'a>) -> Option<u128> {
    let mut range = l.known().range(phi.start);
    for k in 0..=u128::from(range.width) {
        let mut known = l.function.known();
        known.learn_range(phi.start.lift(phi.phi), range);
        if known.range(test.left).always(test.predicate.given(false), &known.range(test.right)) {
            return Some(k);
        }
        range = Some(known.range(phi.next)).filter(|&next| next != range)?;
    }
    None
}

/// Whether the next value is the phi shifted or divided, so that its bits run out.
pub fn is_shift(phi: Carried<'_>) -> bool {
    let divides = |atom: Atom<'_>| matches!(atom.kind(), AtomKind::Operation(Udiv | Sdiv | Lshr | Ashr, ..));
    phi.next.common_scale().is_multiple_of(2) || phi.next.atoms_within(|_| true).into_iter().any(divides)
}

crate::rules! { simulation:
    /// A comparison that has no formula.
    #[cited] relation irregular(ExitCondition<'a>, Comparison<Expr<'a>>);
    irregular(p, c) <-- stays_while(p, c), if p.assumed.is_nothing(), !fails_at(p, _, _), !gate(p, _);

    /// The test {p.test} first fails in iteration {k}.
    relation evaluated(p: ExitCondition<'a>, k: Expr<'a>);

    /// Running the phis on constants finds the first iteration in which the test fails.
    #[rule(evaluation)]
    evaluated(p, k) <--
        irregular(p, c), agg phis = all(it) in carried(p.test.of, it),
        if let Some(k) = simulation::first_failure(*c, p.test.of, &phis).map(|k| c.left.algebra().constant(k, 32));

    /// A phi that is shifted or divided in each iteration runs out of bits.
    #[rule(bits_run_out)]
    at_most(p.test.of, k) <--
        irregular(p, c), carried(p.test.of, phi), if simulation::is_shift(*phi),
        if [c.left, c.right].iter().any(|side| side.atoms_varying_in(p.test.of.counter()).contains(&phi.phi)),
        if let Some(k) = simulation::exhausted_by(*c, p.test.of, *phi);
}
