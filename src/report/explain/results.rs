//! The results of a loop, an access or a value, each with the claim that a rule must have derived for it.

use itertools::{Itertools, chain};

use super::sentences::expression;
use crate::Notation;
use crate::algebra::Expr;
use crate::analysis::{AccessFindings, AliasFinding, Analysis, Conditional, LoopFindings, Movement, Proof};
use crate::model::journal::{Claim, fired, say};
use crate::model::{ScevPredicate, ScevPredicates, Value};
use crate::rules::{aliases, counts, predicated, reasons};

/// An access may have a thousand neighbours, and a loop as many obstacles.
pub(super) const MAX_LISTED: usize = 8;

pub(super) struct Outcome<'a> {
    /// The key under which the JSON Lines report has the result.
    pub key: &'static str,
    /// What else the result is about: a loop's header, a load, or another access.
    pub about: Option<String>,
    /// As that report spells it.
    pub answer: String,
    pub claim: Claim<'a>,
}

impl<'a> Outcome<'a> {
    pub fn new(key: &'static str, answer: impl ToString, claim: Claim<'a>) -> Self {
        Outcome { key, about: None, answer: answer.to_string(), claim }
    }

    pub fn about(self, other: impl ToString) -> Self {
        Outcome { about: Some(other.to_string()), ..self }
    }
}

/// As the command line takes it.
pub(super) fn position(instruction: Value<'_>) -> String {
    instruction.block().map_or_else(
        || instruction.name().to_owned(),
        |it| format!("{}:{}", it.name(), instruction.position()),
    )
}

pub(super) fn word(variant: impl Into<&'static str>) -> &'static str {
    variant.into()
}

pub(super) fn of_loop<'a>(findings: &LoopFindings<'a>) -> Vec<Outcome<'a>> {
    let l = findings.of;
    let typed = |k: Expr<'a>| Notation::typed(l.function, k);
    let count = findings.count.map(|(k, method)| {
        Outcome::new("backedge_taken", typed(k), counts::say::counted(l, k, ScevPredicates::NOTHING, method))
    });
    let reason =
        findings.reason.map(|it| Outcome::new("reason", word(it.cause), reasons::say::no_count(l, it)));
    let predicated = findings.conditional.iter().flat_map(|it| {
        let claim = counts::say::loop_count(l, it.answer, it.assumed);
        chain([Outcome::new("conditional", typed(it.answer), claim)], proofs(it))
    });
    let symbolic = findings
        .symbolic_max
        .filter(|_| count.is_none())
        .map(|k| Outcome::new("symbolic_max_backedge_taken", typed(k), counts::say::bounded_by(l, k)));
    let constant =
        findings.constant_max.map(|most| Outcome::new("max_backedge_taken", most, say::at_most(l, most)));
    let multiple = findings.trip_multiple.filter(|&of| of > 1);
    let multiple = multiple.map(|of| Outcome::new("trip_multiple", of, counts::say::trip_multiple(l, of)));
    let overlaps = findings.may_overlap.iter().take(MAX_LISTED).map(|&(x, y)| {
        Outcome::new("may_overlap", y.name(), aliases::say::may_overlap(l, x, y)).about(x.name())
    });
    chain!(count, reason, predicated, symbolic, constant, multiple, overlaps).collect()
}

pub(super) fn of_access<'a>(analysis: &Analysis<'a>, findings: &AccessFindings<'a>) -> Vec<Outcome<'a>> {
    let (a, function) = (findings.access, analysis.function);
    let address = Outcome::new("address", expression(function, a.address), say::address(a));
    let movement = |it: &Movement<'a>| {
        let stride = it.stride.map(|step| {
            Outcome::new("stride", Notation::integer(function, step), reasons::say::stride(a, it.of, step))
        });
        let reason = it
            .reason
            .map(|why| Outcome::new("reason", word(why.cause), reasons::say::not_affine(a, it.of, why)));
        stride.or(reason).map(|outcome| outcome.about(it.of.header().name()))
    };
    let predicated = findings.conditional.iter().flat_map(|it| {
        let claim = predicated::say::predicated_address(it.of, a, it.answer);
        let premise = predicated::say::rewritten(it.of, a.address, it.answer, it.assumed);
        fired!(it.of, "substitution", [say::address(a), premise] => claim.clone());
        let outcome = Outcome::new("conditional", expression(function, it.answer), claim);
        chain([outcome.about(it.of.header().name())], proofs(it))
    });
    let neighbours = analysis.aliases.iter().filter(|it| it.first == a || it.second == a);
    let nearest = neighbours.sorted_by_key(|it| it.first.number.abs_diff(it.second.number)).take(MAX_LISTED);
    let verdict = |it: &AliasFinding<'a>| {
        let other = if it.first == a { it.second } else { it.first };
        let pair = aliases::Pair { first: it.first, second: it.second, scope: aliases::Scope::Iteration };
        Outcome::new("alias", word(it.verdict), aliases::say::verdict(pair, it.verdict, it.rule))
            .about(position(other.instruction))
    };
    chain!([address], findings.movements.iter().filter_map(movement), predicated, nearest.map(verdict))
        .collect()
}

pub(super) fn of_value<'a>(analysis: &Analysis<'a>, v: Value<'a>) -> Vec<Outcome<'a>> {
    let closed = v.evolution();
    let notation = if v.is_pointer() { Notation::pointer } else { Notation::integer };
    let claim = if closed == v.atom() { say::opaque(v) } else { say::equals(v.wrapped(), closed) };
    let grounds = say::closed(v.wrapped(), v.innermost_loop());
    match grounds.is_empty() {
        true => fired!(v, "no_formula", [say::instruction(v)] => claim.clone()),
        false => fired!(v, "substitution", [grounds] => claim.clone()),
    };
    let range = say::range(v)
        .map(|claim| Outcome::new("signed", format!("{}..{}", v.range().smin, v.range().smax), claim));
    let reason = v.innermost_loop().zip(analysis.obstacle(v)).map(|(l, why)| {
        Outcome::new("reason", word(why.cause), reasons::say::blame(l, v, why)).about(l.header().name())
    });
    chain!([Outcome::new("scev", notation(v.function, closed), claim)], reason, range).collect()
}

/// Why each reloaded value is proved to be unchanged, or why not.
fn proofs<'a>(conditional: &Conditional<'a>) -> impl Iterator<Item = Outcome<'a>> {
    conditional.assumptions.iter().filter_map(|&(assumption, proof)| {
        let ScevPredicate::Unchanged(l, load) = assumption else { return None };
        let claim = match proof {
            Proof::Open => aliases::say::may_change(l, load, true),
            Proof::ByMetadata | Proof::Proved => aliases::say::unchanged(l, load),
        };
        Some(Outcome::new("proved", proof != Proof::Open, claim).about(load.name()))
    })
}
