//! The claims of the dependence rules.

use itertools::chain;

use super::question::Question;
use super::{Blocker, Caveat, CrossWalk, Dependence, Interchange, Parallelism, Reduction};
use crate::model::{Scope, Site};
use crate::polyhedra::{Integer, Interval};
use crate::prelude::*;
pub use crate::regions::say::*;

claims! {
    Fact no_other_use(l: Loop<'a>, acc: Value<'a>) => "nothing else in {} uses a partial result of {}", l, acc;
    Fact no_other_blocker(l: Loop<'a>) => "nothing else passes between the iterations of {}, or can end it early", l;
    Fact no_other_pair(l: Loop<'a>) => "no other accesses of {}, one of them writing, may meet in one base", l;
    Fact not_reduced(l: Loop<'a>, p: Value<'a>) => "{} is neither an induction nor a reduction of {}", p, l;
    Fact no_backward_dependence(walk: CrossWalk<'a>) => "no dependence, but for those of a reduction, points backwards in {} or a loop between", walk.outer, walk.access;

    Fact caveat(it: Caveat<'a>) => "an interchange has the caveat {}, at {}", Term::word(it), it.culprit();

    Derived refuted(q: Question<'a>) => "{} never touches what {} has touched {} iteration of {}",
        q.sink, q.source, if q.is_carried { "in an earlier" } else { "in the same" }, q.of;
    Derived decided(d: Dependence<'a>) => "in {}, {} dependence leads from {} to {}, at the distances ({})",
        d.of, Term::word(d.hazard()), d.source, d.sink, Term::Joined(", ", distances(d));
    Derived undecided(d: Dependence<'a>) => "in {}, {} may meet {}: {}",
        d.of, d.source, d.sink, d.distances.err().map_or(Term::Word(""), Term::word);
    Derived reduction(l: Loop<'a>, r: Reduction<'a>) => "{} only accumulates into {}, with {}", l, r.accumulator, Term::word(r.operator);
    Derived private(l: Loop<'a>, root: Value<'a>) => "no value passes through {} from one iteration of {} to another", root, l;
    Derived hurdle(l: Loop<'a>, by: Blocker<'a>) => "{} is held up: {}", l,
        Term::Joined(", at ", chain([Term::word(by)], by.culprit().map(Term::Value)).collect());
    Derived verdict(l: Loop<'a>, verdict: Parallelism) => "{} {}", l, outcome(verdict);
    Derived independent(l: Loop<'a>) => "no two iterations of {} touch one byte through one base, one of them writing", l;
    Derived cross_walk(walk: CrossWalk<'a>) =>
        "{} would have unit stride in {}, and an interchange {}", walk.access, walk.outer, legality(walk);

    Group refutations(l: Loop<'a>) => "", l;
    /// The inductions and the private objects of the loop.
    Group harmless(l: Loop<'a>) => "", l;
    Group links(l: Loop<'a>, acc: Value<'a>) => "", l, acc;
}

fn distances(d: Dependence<'_>) -> Vec<Term<'_>> {
    let number = |it: i128| Term::Integer(Integer::new(d.of.function.algebra, it));
    let term = |it: &Interval| it.constant().map_or(Term::Word(it.direction()), number);
    d.distances.into_iter().flatten().map(term).collect()
}

fn outcome<'a>(verdict: Parallelism) -> Term<'a> {
    match verdict {
        Parallelism::Parallel => "is parallel".into(),
        Parallelism::Reduction => "is parallel with a reduction".into(),
        Parallelism::Vectorisable(None) => "is vectorisable at any width".into(),
        Parallelism::Vectorisable(Some(width)) => {
            Term::Joined(" ", vec!["is vectorisable up to width".into(), width.unsigned_abs().into()])
        }
        Parallelism::Blocked => "is not parallel".into(),
    }
}

fn legality(walk: CrossWalk<'_>) -> &'static str {
    match walk.interchange {
        _ if !walk.caveats.is_empty() => "has caveats",
        Interchange::Legal => "is legal",
        Interchange::LegalAfterSplitting => "is legal after splitting",
        Interchange::Blocked(_) => "may be wrong",
    }
}

pub fn dependence(d: Dependence<'_>) -> Claim<'_> {
    if d.distances.is_ok() { decided(d) } else { undecided(d) }
}

/// The offsets of both accesses, or their subscripts.
pub fn model(q: Question<'_>, is_flat: bool) -> [Claim<'_>; 2] {
    let site = |access| Site { scope: Scope::of(q.of), access };
    [q.source, q.sink].map(|it| if is_flat { footprint_of(site(it)) } else { subscripts_of(site(it)) })
}

/// The counts and guards that bound the counters of both accesses.
pub fn space(q: Question<'_>) -> Vec<Claim<'_>> {
    let zero = Integer::new(q.of.function.algebra, 0);
    let counters = |a: Access<'_>| {
        a.loops().take_while(|l| l.depth() >= q.of.depth()).map(|l| l.counter()).collect_vec()
    };
    [q.source, q.sink]
        .into_iter()
        .flat_map(|a| constraints(a.block, counters(a).into_iter().map(|k| zero.counter(k))))
        .collect()
}
