//! The claims of the region rules.

use itertools::chain;

use super::shapes::Source;
use super::{Array, Domain, Footprint, Obstacle, Subscripts};
pub use crate::counts::say::{bounded_by, loop_count};
pub use crate::model::journal::say::*;
use crate::model::{Assumption, Assumptions, Node, Scope, Site};
use crate::polyhedra::{Condition, Integer};
use crate::prelude::*;

claims! {
    Fact provided(p: Assumption<'a>) => "provided that {}", p;
    Fact no_obstacle(s: Scope<'a>) => "no other exit, call, branch or access is an obstacle in {}", s;

    Derived in_bounds(b: Block<'a>, p: Assumption<'a>) => "{}, whenever {} runs", p, b;
    Derived footprint(t: Site<'a>, print: Footprint<'a>) =>
        "in {}, {} lies {} bytes from {}", t.scope, t.access, print.offset, print.base;
    Derived stride(a: Array<'a>, step: Integer<'a>) => "an index into {} moves by {}", a.base, step, a.scope;
    Derived shape(a: Array<'a>, found: Subscripts<'a>) =>
        "{} has the sizes [{}], in elements of {} B", a.base, indices("*", found.sizes), found.element as u128, a.scope;
    Derived subscripts(t: Site<'a>, found: Subscripts<'a>) =>
        "{} is {}[{}]", t.access, found.base, indices("", found.subscripts), t.scope;
    Derived starts(s: Scope<'a>, l: Loop<'a>, started: Condition<'a>) =>
        "{} starts its iterations while {}", l, Term::Condition(started, l.header()), s;
    Derived means(s: Scope<'a>, b: Block<'a>, c: Value<'a>, holds: Condition<'a>) =>
        "{} is true exactly for {}", c, Term::Condition(holds, b), s;
    Derived domain(s: Scope<'a>, b: Block<'a>, found: Domain<'a>) =>
        "{} runs {} {}", b, if found.is_exact { "for" } else { "at most for" }, Term::Condition(found.condition, b), s;
    Derived region(s: Scope<'a>) => "{} has static control", s;
    Derived obstacle(l: Loop<'a>, found: Obstacle<'a>) =>
        "{} is no affine region: {}, at {}", l, Term::word(found.kind), found.culprit, Term::Tagged(found.expr.map(Term::Expr).into_iter().collect());

    Group footprint_of(t: Site<'a>) => "", t.scope, t.access;
    Group subscripts_of(t: Site<'a>) => "", t.scope, t.access;
    Group strides(a: Array<'a>) => "", a.base, a.scope;
    Group extent(s: Scope<'a>, l: Loop<'a>) => "", s, l;
    /// What makes the branch at the end of the block affine.
    Group decision(s: Scope<'a>, b: Block<'a>) => "", s, b;
    /// The bounds and branches on the way to the node.
    Group way_to(s: Scope<'a>, node: Node<'a>) => "", s, node.block(), u128::from(matches!(node, Node::Loop(_)));
    /// The bounds, branches and subscripts of the scope.
    Group parts(s: Scope<'a>) => "", s;
}

/// After a first one, unless that is empty.
fn indices<'a>(first: &'static str, numbers: &[Integer<'a>]) -> Term<'a> {
    let first = (!first.is_empty()).then_some(Term::Word(first));
    Term::Joined("][", chain(first, numbers.iter().copied().map(Term::Integer)).collect())
}

pub fn assumptions(all: Assumptions<'_>) -> impl Iterator<Item = Claim<'_>> {
    all.all().map(provided)
}

/// A bound of a subscript, with its proof if it has one.
pub fn bound<'a>(b: Block<'a>, p: Assumption<'a>) -> Claim<'a> {
    if b.function.journal.as_ref().is_some_and(|it| it.has(&in_bounds(b, p))) {
        in_bounds(b, p)
    } else {
        provided(p)
    }
}

pub fn shape_rule(source: Source) -> &'static str {
    match source {
        Source::Scales => "shape_from_scales",
        Source::Flat => "flat_shape",
        _ => "shape_from_strides",
    }
}

/// A condition, and the closed forms of what it compares.
pub fn condition<'a>(c: Value<'a>, b: Block<'a>) -> Vec<Claim<'a>> {
    let sides = c.comparison().map_or(vec![c], |it| vec![it.left, it.right]);
    chain(instruction(c), sides.into_iter().flat_map(|x| closed(x.wrapped(), b.innermost_loop()))).collect()
}

/// The counts and the guards that hold in the block and speak of the unknowns of these integers.
pub fn constraints<'a>(b: Block<'a>, numbers: impl IntoIterator<Item = Integer<'a>>) -> Vec<Claim<'a>> {
    let unknowns = |expr: Expr<'a>| {
        expr.atoms_within(|_| true).into_iter().filter_map(|atom| match atom.kind() {
            AtomKind::Binomial(counter, _) => Some(Err(counter.of)),
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) => Some(Ok(id)),
            _ => None,
        })
    };
    let named = numbers.into_iter().flat_map(|it| unknowns(it.as_plain_expr(128))).collect_vec();
    let counts = b.loops().filter(|l| named.contains(&Err(l.id))).filter_map(|l| {
        l.stated_bound().map(|most| bounded_by(l, most)).or(l.most_back_edges().map(|most| at_most(l, most)))
    });
    let is_named =
        |x: Value<'a>| unknowns(b.terminator().closed_here(x.form())).any(|it| named.contains(&it));
    let guards = b.guards().filter(|it| it.predicate != Ne && (is_named(it.left) || is_named(it.right)));
    counts.chain(guards.filter_map(|it| inherited_guard(b, it))).collect()
}
