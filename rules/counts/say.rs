//! The claims of the count rules.

use super::exit_condition::{BoundTest, ExitCondition, Method};
use super::loops::Count;
pub use crate::model::journal::say::*;
pub use crate::predicated::say::rewritten;
use crate::prelude::*;
use crate::structure::{Test, Tested};

claims! {
    Fact sole(t: Test<'a>) => "nothing but the test {} can end {}", t, t.of;
    Fact never_stalls(l: Loop<'a>) => "every iteration of {} ends", l;

    Derived passes_while(p: ExitCondition<'a>, c: Comparison<Expr<'a>>) => "the test {} passes only while {}{}", p.test, c, p;
    Derived never_fails(t: Test<'a>) => "the test {} passes wherever the others do", t;
    Derived inescapable(t: Test<'a>) => "only the test {} can end or hold up {}", t, t.of;
    Derived decisive(t: Test<'a>) => "the test {} is sure to fail some time", t;
    Derived true_line(t: Test<'a>, line: Line<'a>, sign: Sign) => "{} does not wrap as {} number", along(t, line), sign, t;
    Derived heads(t: Test<'a>, line: Line<'a>, sign: Sign, is_upward: bool) =>
        "as {} number, {} never wraps and never {}", sign, along(t, line), if is_upward { "falls" } else { "rises" }, t;
    Derived gate(p: ExitCondition<'a>, bit: Expr<'a>) => "the test {} has the outcome {} in every iteration{}", p.test, bit, p;
    Derived solvable(p: ExitCondition<'a>, distance: Expr<'a>, stride: u128) => "some number of steps of {} covers {}{}", stride, distance, p;
    Derived moves(r: BoundTest<'a>) => "the step {} is not 0, or the test fails at once", r.iv.step, r;
    Derived forward(r: BoundTest<'a>) => "the stride {} is positive{}", r.stride(), r.exit, r;
    Derived ends_unwrapped(r: BoundTest<'a>) => "{} ends with no wrap first{}", r, r.exit;
    Derived one_before(r: BoundTest<'a>, before: Expr<'a>) => "one step before the start {} lies {}, with no wrap between", r.iv.start, before, r;
    Derived fails_at(p: ExitCondition<'a>, k: Expr<'a>, method: Method) => "the test {} first fails in iteration {}{}", p.test, k, p, Term::word(method);
    Derived counted(l: Loop<'a>, k: Expr<'a>, assumed: ScevPredicates<'a>, method: Method) =>
        "{} takes its back edges {} times{}", l, k, assumed, Term::word(method);
    Derived symbolic_bound(l: Loop<'a>, k: Expr<'a>) => "{} takes its back edges at most {} times", l, k;
    Derived trip_multiple(l: Loop<'a>, of: u128) => "the header of {} runs a multiple of {} times", l, of;
    Derived stays_within(l: Loop<'a>, line: Line<'a>, sign: Sign) => "{} does not wrap as {} number", line.along(l.counter()), sign;

    /// A later round may find the same count by another method.
    Group loop_count(l: Loop<'a>, k: Expr<'a>, assumed: ScevPredicates<'a>) => "", l, k, assumed;
    Group idle_tests(l: Loop<'a>) => "", l;
    Group tests_with(l: Loop<'a>, count: Count<'a>) => "", l, count.value, count.assumed, Term::word(count.method);
    Group gates_with(l: Loop<'a>, gate: (Expr<'a>, ScevPredicates<'a>)) => "", l, gate.0, gate.1;
}

fn along<'a>(t: Test<'a>, line: Line<'a>) -> Expr<'a> {
    line.along(t.of.counter())
}

/// `a < b` and `b > a` are one claim.
pub fn stays_while<'a>(p: ExitCondition<'a>, c: Comparison<Expr<'a>>) -> Claim<'a> {
    passes_while(p, c.ascending())
}

pub fn stated<'a>(t: Test<'a>, c: Comparison<Expr<'a>>) -> Claim<'a> {
    stays_while(ExitCondition::of(t), c)
}

pub fn lines<'a>(p: ExitCondition<'a>, c: Comparison<Line<'a>>) -> Claim<'a> {
    stays_while(p, c.map(|line| along(p.test, line)))
}

pub fn bound_test(r: BoundTest<'_>) -> Claim<'_> {
    stays_while(r.exit, comparison(r))
}

pub fn cannot_overrun(r: BoundTest<'_>) -> [Claim<'_>; 2] {
    [inescapable(r.test()), true_line(r.test(), r.iv, r.sign())]
}

fn comparison(r: BoundTest<'_>) -> Comparison<Expr<'_>> {
    Comparison::new(along(r.test(), r.iv), r.predicate, r.bound)
}

pub fn count<'a>(l: Loop<'a>, count: Count<'a>) -> Claim<'a> {
    counted(l, count.value, count.assumed, count.method)
}

pub fn exact<'a>(l: Loop<'a>, k: Expr<'a>) -> Claim<'a> {
    loop_count(l, k, ScevPredicates::NOTHING)
}

/// An exact count is its own bound.
pub fn bounded_by<'a>(l: Loop<'a>, k: Expr<'a>) -> Claim<'a> {
    let is_exact = l.function.journal.as_ref().is_some_and(|journal| journal.has(&exact(l, k)));
    if is_exact { exact(l, k) } else { symbolic_bound(l, k) }
}

/// The tests that have these counts, and what it took to find the least.
pub fn least<'a>(l: Loop<'a>, counts: impl Iterator<Item = Count<'a>> + Clone) -> Vec<Claim<'a>> {
    let order = given_on_entry(l, counts.clone().map(|it| it.value), || Count::least(l, counts.clone()));
    counts.map(|count| tests_with(l, count)).chain(order).collect()
}

/// The instructions that make a test.
pub fn test(t: Test<'_>) -> Vec<Claim<'_>> {
    [t.maker(), t.block.terminator()].map(instruction).into()
}

/// What `t.closed(operand)` rests on.
pub fn operand<'a>(t: Test<'a>, operand: CastedValue<'a>) -> Vec<Claim<'a>> {
    closed_on(operand, t.block.to(t.of.header()), Edge::own_guards, t.block.innermost_loop())
}

/// What a calculation on the test needs of the guards and ranges.
pub fn given<'a, T: PartialEq>(r: BoundTest<'a>, calculate: impl Fn() -> T) -> Vec<Claim<'a>> {
    given_on_entry(r.test().of, [r.iv.start, r.iv.step, r.bound], calculate)
}

impl<'a> From<Test<'a>> for Term<'a> {
    fn from(t: Test<'a>) -> Self {
        let case = if let Tested::Selector(_, _, bits) = t.subject { bits } else { 0 };
        Term::Tagged(vec![t.maker().into(), t.of.into(), t.block.into(), case.into()])
    }
}

impl<'a> From<ExitCondition<'a>> for Term<'a> {
    fn from(p: ExitCondition<'a>) -> Self {
        let shown = if p.is_relaxed { ", or sooner".into() } else { p.assumed.into() };
        Term::Tagged(vec![shown, p.test.into()])
    }
}

impl<'a> From<BoundTest<'a>> for Term<'a> {
    fn from(r: BoundTest<'a>) -> Self {
        Term::Tagged(vec![comparison(r).into(), r.exit.into()])
    }
}
