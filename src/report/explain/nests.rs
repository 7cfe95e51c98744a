//! The results about regions, subscripts and dependences.
//!
//! An obstacle, a blocker or a verdict is a tuple that names its rule and its witness, so its last step is taken
//! from the tuple. The steps below it are the journal's.

use itertools::{Itertools, chain};

use super::results::{MAX_LISTED, Outcome, position, word};
use crate::Notation;
use crate::analysis::{AccessFindings, Analysis, LoopFindings};
use crate::model::journal::{Claim, fired};
use crate::model::{Access, Loop, Node, Scope, Site};
use crate::rules::dependences::{Blocker, CrossWalk, Interchange, Parallelism, Reduction, say};
use crate::rules::reasons;
use crate::rules::regions::{Hindrance, Obstacle};

pub(super) fn of_loop<'a>(analysis: &Analysis<'a>, findings: &LoopFindings<'a>) -> Vec<Outcome<'a>> {
    let (l, found) = (findings.of, &findings.concurrency);
    let region = findings.region.map(|number| {
        let s = analysis.regions[number].scope;
        let overlaps = analysis.regions[number].assumptions.iter().filter(|it| it.0.inequalities().is_none());
        fired!(l, "static_control", [say::parts(s), say::no_obstacle(s), overlaps.map(|it| say::provided(it.0))] => say::region(s));
        Outcome::new("affine_region", true, say::region(s))
    });
    let obstacles = findings.obstacles.iter().take(MAX_LISTED).map(|&it| {
        Outcome::new("obstacle", word(it.kind), obstacle(analysis, l, it)).about(position(it.culprit))
    });
    let independent = found.is_independent.then(|| {
        fired!(l, "no_carried_dependence", [say::refutations(l), say::no_other_pair(l)] => say::independent(l));
        Outcome::new("independent", true, say::independent(l))
    });
    let walks = found.cross_walks.iter().take(MAX_LISTED).map(|&it| {
        Outcome::new("against_layout", word(it.interchange), cross_walk(analysis, it))
            .about(position(it.access.instruction))
    });
    let verdict = Outcome::new("verdict", word(found.verdict), verdict(analysis, findings));
    chain!(region, obstacles, [verdict], independent, walks).collect()
}

pub(super) fn of_access<'a>(analysis: &Analysis<'a>, findings: &AccessFindings<'a>) -> Vec<Outcome<'a>> {
    let (access, block) = (findings.access, findings.access.block);
    let subscripts = findings.subscripted.as_ref().map(|it| {
        let written = it.subscripts.subscripts.iter();
        let mut written =
            written.map(|it| Notation::integer(analysis.function, it.as_expr(access.address.width())));
        Outcome::new(
            "subscripts",
            written.join(", "),
            say::subscripts(Site { scope: it.scope, access }, it.subscripts),
        )
    });
    let statements =
        analysis.regions.iter().flat_map(|region| region.statements.iter().map(|it| (region.scope, it)));
    let domain = statements.filter(|(_, it)| it.block == block && !it.accesses.is_empty()).map(|(s, it)| {
        fired!(block, "paths_to_block", [say::way_to(s, Node::Block(block))] => say::domain(s, block, it.domain));
        Outcome::new("exact", it.domain.is_exact, say::domain(s, block, it.domain))
    });
    let listed = access.loops().flat_map(|l| &analysis.loops[l.id.index()].concurrency.dependences);
    let dependences =
        listed.filter(|it| it.source == access || it.sink == access).take(MAX_LISTED).map(|&it| {
            let (kind, other) = (it.distances.map_or_else(word, |_| word(it.hazard())), [it.source, it.sink]);
            Outcome::new("dependence", kind, say::dependence(it))
                .about(other.map(|it| position(it.instruction)).join(" "))
        });
    chain!(subscripts, domain, dependences).collect()
}

fn no_count<'a>(analysis: &Analysis<'a>, l: Loop<'a>) -> Option<Claim<'a>> {
    analysis.loops[l.id.index()].reason.map(|why| reasons::say::no_count(l, why))
}

/// The address, and what is to blame for it in the outermost loop up to `l` in which it is not affine.
fn bad_address<'a>(findings: &AccessFindings<'a>, l: Loop<'a>) -> Claim<'a> {
    let within = findings.movements.iter().rev().filter(|it| it.of.depth() >= l.depth());
    let mut reasons =
        within.filter_map(|it| Some(reasons::say::not_affine(findings.access, it.of, it.reason?)));
    reasons.next().unwrap_or_else(|| say::address(findings.access))
}

fn obstacle<'a>(analysis: &Analysis<'a>, l: Loop<'a>, found: Obstacle<'a>) -> Claim<'a> {
    let culprit = found.culprit;
    let grounds = || match found.kind {
        Hindrance::NonAffineBound | Hindrance::NonAffineBranch => {
            let own = culprit.innermost_loop().filter(|_| found.kind == Hindrance::NonAffineBound);
            let test = culprit.block().map(|block| say::condition(culprit, block)).unwrap_or_default();
            chain(test, own.and_then(|own| no_count(analysis, own))).collect()
        }
        Hindrance::VaryingBase
        | Hindrance::NonAffineAccess
        | Hindrance::UnsettledAliasing
        | Hindrance::MixedElementSizes => {
            let accesses = analysis.accesses.iter().filter(|it| it.access.instruction == culprit);
            accesses.map(|it| bad_address(it, l)).collect()
        }
        _ => vec![say::instruction(culprit)],
    };
    fired!(l, found.kind, [grounds()] => say::obstacle(l, found));
    say::obstacle(l, found)
}

fn blocker<'a>(analysis: &Analysis<'a>, l: Loop<'a>, by: Blocker<'a>) -> Claim<'a> {
    let deeper = || match by {
        Blocker::EarlyExit(_) => no_count(analysis, l),
        Blocker::CarriedScalar(p) => Some(say::not_reduced(p.innermost_loop().unwrap_or(l), p)),
        _ => None,
    };
    if let Blocker::Dependence(pair) = by {
        return say::dependence(pair);
    }
    fired!(l, by, [by.culprit().map(say::instruction), deeper()] => say::hurdle(l, by));
    say::hurdle(l, by)
}

fn verdict<'a>(analysis: &Analysis<'a>, findings: &LoopFindings<'a>) -> Claim<'a> {
    let (l, found) = (findings.of, &findings.concurrency);
    let reduction = |r: &Reduction<'a>| {
        let (acc, store) = (r.accumulator, r.store.map(|it| say::instruction(it.instruction)));
        fired!(l, "one_operator", [say::instruction(acc), say::links(l, acc), store, say::no_other_use(l, acc)] => say::reduction(l, r));
        say::reduction(l, r)
    };
    let blockers = found.blockers.iter().take(MAX_LISTED).map(|&by| blocker(analysis, l, by));
    let claim = say::verdict(l, found.verdict);
    if found.verdict == Parallelism::Blocked {
        fired!(l, "blockers", [blockers] => claim.clone());
        return claim;
    }
    let rule = if found.blockers.is_empty() { "no_blocker" } else { "dependences_allow_steps" };
    let assumptions =
        found.assumptions.iter().filter(|it| it.0.inequalities().is_none()).map(|it| say::provided(it.0));
    fired!(l, rule, [
        blockers, say::extent(Scope::of(l), l), say::refutations(l), say::harmless(l), found.reductions.iter().map(reduction),
        assumptions, say::no_other_blocker(l)
    ] => claim.clone());
    claim
}

fn cross_walk<'a>(analysis: &Analysis<'a>, walk: CrossWalk<'a>) -> Claim<'a> {
    let access: Access<'a> = walk.access;
    let movements = &analysis.accesses[access.number as usize].movements;
    let ends = movements.iter().filter(|it| it.of.is_leaf() || it.of == walk.outer);
    let strides = ends.filter_map(|it| Some(reasons::say::stride(access, it.of, it.stride?)));
    let holds_up = |by: Blocker<'a>| {
        access
            .loops()
            .find(|l| analysis.loops[l.id.index()].concurrency.blockers.contains(&by))
            .unwrap_or(walk.outer)
    };
    let legality = match walk.interchange {
        Interchange::Blocked(by) => blocker(analysis, holds_up(by), by),
        _ => say::no_backward_dependence(walk),
    };
    fired!(walk.outer, "against_the_layout", [strides, legality, walk.caveats.iter().map(say::caveat)] => say::cross_walk(walk));
    say::cross_walk(walk)
}
