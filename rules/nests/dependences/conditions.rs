//! Which of the ways to answer a question is taken: one that assumes least, and nothing that cannot hold.

use super::SubscriptTest;
use crate::model::Assumptions;

/// The better of two is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Disproof<'a> {
    /// Those of the open ones that the language does not settle.
    pub doubts: usize,
    pub open_assumptions: usize,
    /// Bounds on subscripts ask more than a flat offset does.
    pub uses_subscripts: bool,
    pub test: SubscriptTest,
    pub assumptions: Assumptions<'a>,
}

crate::rules! { least_conditions:
    relation doubtful(Question<'a>, Model<'a>, Assumption<'a>);
    doubtful(q, m, p) <-- condition(q, m, p), !by_language(q.of, p);

    #[cited] relation disproof(Question<'a>, Disproof<'a>);
    disproof(q, Disproof { doubts, open_assumptions, uses_subscripts: !m.is_flat, test: *test, assumptions: m.assumptions }) <--
        refuted(q, m, test), agg doubts = count() in doubtful(q, m, _), agg open_assumptions = count() in condition(q, m, _);

    #[cited] relation best_disproof(Question<'a>, Disproof<'a>);
    best_disproof(q, best) <-- question(q), agg best = min(it) in disproof(q, it);

    /// Keeping iterations apart asks for the assumption.
    relation asked(Loop<'a>, Assumption<'a>);
    asked(q.of, p) <-- best_disproof(q, best), if q.is_carried && best.open_assumptions > 0, for p in best.assumptions.all();
    relation asked_in(Loop<'a>, (Block<'a>, Assumption<'a>));
    asked_in(l, (*b, *p)) <-- asked(l, p), open_in(l, b, p), !by_language(l, p);

    /// Each can hold alone, but not all together: `j < m` for j up to n, and `k < n` for k up to m.
    relation withdrawn(Loop<'a>, Assumption<'a>);
    withdrawn(l, p) <--
        natural_loop(l), agg asked = all(it) in asked_in(l, it), if asked.len() > 1 && !l.function.can_hold_together(&asked),
        for (_, p) in asked.iter().copied();

    relation granted(Loop<'a>, Assumption<'a>);
    granted(l, p) <-- asked(l, p), !withdrawn(l, p);
    granted(l, p) <-- counted(l, all), for p in all.all();

    /// A question within one iteration does not bear on the verdict, so nothing further is assumed for its sake.
    relation asks_too_much(Question<'a>);
    asks_too_much(q) <-- best_disproof(q, best), if best.doubts > 0, for p in best.assumptions.all(), unproved(q.of, p), !by_language(q.of, p), !granted(q.of, p);

    #[rules_out(blocker(q.of), carries(q.of))]
    #[cited] relation refutation(q: Question<'a>, SubscriptTest, Assumptions<'a>);
    refutation(q, best.test, best.assumptions) <-- best_disproof(q, best), !asks_too_much(q);

    relation untenable(Question<'a>, Model<'a>);
    untenable(q, m) <-- withdrawn(l, p), condition(q, m, p), if q.of == *l;

    /// Subscripts tell the distances better than a flat offset does, and a descriptor's best. Of equal answers, that
    /// which assumes least is taken.
    #[cited] relation estimate(Question<'a>, (/* rank */ u8, &'a [Interval]));
    relation grounds(Question<'a>, &'a [Interval], (usize, /* uses subscripts */ bool, Assumptions<'a>));
    estimate(q, (m.rank(), *distances)), grounds(q, distances, (open_assumptions, !m.is_flat, m.assumptions)) <--
        solved(q, m, found), if q.is_carried, if let Some(distances) = found, !untenable(q, m), agg open_assumptions = count() in condition(q, m, _);

    #[cited] relation remaining(Question<'a>, &'a [Interval], Assumptions<'a>);
    remaining(q, best.1, least.2) <--
        question(q), !refutation(q, _, _), agg best = min(it) in estimate(q, it), agg least = min(it) in grounds(q, best.1, it);
}
