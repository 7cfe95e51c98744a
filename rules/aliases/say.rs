//! The claims of the alias rules.

use itertools::chain;

use super::pair::Case;
use super::{Kind, Pair, Rule, Scope, Verdict};
pub use crate::model::journal::say::*;
use crate::prelude::*;

claims! {
    Fact object_size(x: Value<'a>, bytes: u64) => "the object {} has {} bytes", x, u128::from(bytes);
    Fact dereferenceable(x: Value<'a>, bytes: u64) => "{} bytes can be read from {}", u128::from(bytes), x;
    Fact never_escapes(x: Value<'a>) => "nothing captures the address of {}", x;
    Fact escapes_later(x: Value<'a>, other: Value<'a>) => "nothing captures the address of {} before {} is made", x, other;
    Fact metadata(a: Access<'a>, kind: &'static str) => "{} has {} metadata, which is trusted", a, kind;
    Fact undecided(a: Value<'a>, b: Value<'a>) => "no rule tells {} and {} apart", a, b;
    Fact no_other_writer(l: Loop<'a>, load: Value<'a>) => "nothing else in {} can write what {} reads", l, load;
    Fact crowded(l: Loop<'a>) => "{} has too many accesses to compare them all", l;

    Derived kind(x: Value<'a>, kind: Kind) => "{} is {}", x, describe(kind);
    Derived origin(p: Value<'a>, o: Value<'a>) => "{} points into the same object as {}", p, o;
    Derived least_offset(p: Value<'a>, least: u128) => "{} lies at least {} bytes into its object", p, least;
    Derived separated(x: Value<'a>, y: Value<'a>, rule: Rule) => "{} and {} are different objects", x, y, Term::word(rule);
    Derived excluded(c: Case<'a>, x: Value<'a>, y: Value<'a>) => "the accesses do not meet in {} and {}", x, y, c;
    Derived is_apart_by(p: Pair<'a>, d: Expr<'a>) => "the first address less the second is {}", d, p;
    Derived verdict(p: Pair<'a>, verdict: Verdict, rule: Rule) =>
        "{} and {} {} {}", p.first, p.second, outcome(verdict), p, Term::word(rule);
    Derived case_verdict(c: Case<'a>, verdict: Verdict) =>
        "where the pointers come from {} and {}, the accesses {}", c.origins[0], c.origins[1], outcome(verdict), c;
    Derived unchanged(l: Loop<'a>, load: Value<'a>) => "{} gives the same value throughout {}", load, l;
    Derived may_change(l: Loop<'a>, load: Value<'a>, trusted: bool) => "{} may change in {}", load, l, u128::from(trusted);
    Derived may_overlap(l: Loop<'a>, x: Value<'a>, y: Value<'a>) => "in {}, the arrays {} and {} may overlap", l, x, y;

    Group separations(a: Value<'a>, b: Value<'a>) => "", a, b;
    Group exclusions(c: Case<'a>) => "", c;
    Group cases_with(p: Pair<'a>, verdict: Verdict) => "", p, Term::word(verdict);
    Group threats(l: Loop<'a>, load: Value<'a>) => "", l, load;
}

fn describe(kind: Kind) -> &'static str {
    match kind {
        Kind::Invalid => "null or undefined",
        Kind::Local => "a stack slot, a fresh allocation, or a noalias or byval argument",
        Kind::Global => "a global",
        Kind::Argument => "a plain argument",
        Kind::Constant => "a constant address",
        Kind::Foreign => "a pointer from memory, a call or an integer",
        Kind::Many => "a choice among too many objects",
    }
}

fn outcome(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::No => "do not overlap",
        Verdict::Must => "have the same address",
        Verdict::Partial => "overlap",
    }
}

pub fn object(x: Value<'_>, of: Kind) -> Claim<'_> {
    fired!(x, "kind_of_object", [instruction(x)] => kind(x, of));
    kind(x, of)
}

pub fn offset(p: Value<'_>, least: u128) -> Option<Claim<'_>> {
    (least > 0).then(|| least_offset(p, least))
}

/// Where the two pointers come from, and why the objects there differ.
pub fn objects<'a>(p: Pair<'a>, [a, b]: [Value<'a>; 2]) -> Vec<Claim<'a>> {
    let side = |(access, o): (Access<'a>, Value<'a>)| {
        let is_traced = o.function.journal.as_ref().is_some_and(|it| it.has(&origin(access.pointer, o)));
        let choice = (o.is_phi() || o.is_choice()).then(|| instruction(o));
        chain!(instruction(access.instruction), is_traced.then(|| origin(access.pointer, o)), choice)
    };
    [(p.first, a), (p.second, b)].into_iter().flat_map(side).chain(separations(a, b)).collect()
}

/// The distance of a pair or a case, wrapped or as a true integer.
pub fn distance<'a>(p: Pair<'a>, d: Expr<'a>) -> Claim<'a> {
    let rule = match p.distance() {
        Some(plain) if plain == d => "difference",
        _ if d.width() > p.first.address.width() => "true_difference",
        _ => "difference_in_case",
    };
    fired!(p.first.block, rule, [address(p.first), address(p.second)] => is_apart_by(p, d));
    is_apart_by(p, d)
}

/// A distance, and what a calculation on it needs of the guards and ranges.
pub fn measured<'a, T: PartialEq>(
    p: Pair<'a>,
    d: Expr<'a>,
    calculate: impl Fn(Range) -> T,
) -> Vec<Claim<'a>> {
    let needs = given_at(p.later_block(), [d], || calculate(p.known().range(d)));
    chain(distance(p, d), needs).collect()
}

/// The verdict of a whole pair is that of its case without choices.
pub fn decided(c: Case<'_>, outcome: Verdict, rule: Rule) -> Claim<'_> {
    if c.depth == 0 { verdict(c.pair, outcome, rule) } else { case_verdict(c, outcome) }
}

/// The first instruction of the loop that may write to any memory.
pub fn wild_writer(l: Loop<'_>) -> Option<Claim<'_>> {
    let writers = l.function.facts.memory_effect.iter().filter(|row| row.2 == Effect::Write);
    let inside = writers.filter(|row| row.1 != Memory::Inaccessible && l.defines(l.function.value(row.0)));
    inside.min_by_key(|row| row.1 != Memory::Other).map(|row| instruction(l.function.value(row.0)))
}

impl<'a> From<Pair<'a>> for Term<'a> {
    fn from(p: Pair<'a>) -> Self {
        let scope = if p.scope == Scope::WholeLoop { "in any iterations" } else { "within one iteration" };
        Term::Tagged(vec![scope.into(), p.first.into(), p.second.into()])
    }
}

impl<'a> From<Case<'a>> for Term<'a> {
    fn from(c: Case<'a>) -> Self {
        let parts = [c.pair.into(), c.origins[0].into(), c.origins[1].into(), u128::from(c.depth).into()];
        Term::Tagged(chain(parts, c.moved.map(Term::from)).collect())
    }
}
