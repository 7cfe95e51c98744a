//! The iterations in which each block of a region runs.
//!
//! Terminates: the steps of a level are acyclic.

use super::branches::MAX_COMPARISONS;
use crate::polyhedra::Condition;

/// Leaves room for the bounds of the loops under a domain that is at its limit.
const MAX_SIZE: usize = 4 * MAX_COMPARISONS;

/// The iterations in which something runs; or, if it is not exact, may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Domain<'a> {
    pub condition: Condition<'a>,
    pub is_exact: bool,
}

impl<'a> Domain<'a> {
    pub(super) fn exactly(condition: Condition<'a>) -> Self {
        Domain { condition, is_exact: true }
    }

    pub(super) fn and(self, condition: Condition<'a>) -> Self {
        match self.condition.and(condition) {
            both if both.size() <= MAX_SIZE => Domain { condition: both, ..self },
            _ => Domain { is_exact: false, ..self },
        }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Domain { condition: self.condition.or(other.condition), is_exact: self.is_exact && other.is_exact }
            .capped()
    }

    /// Past the limit of size, only the plain comparisons are kept.
    pub(super) fn capped(self) -> Self {
        if self.condition.size() <= MAX_COMPARISONS {
            return self;
        }
        Domain { condition: self.condition.with_conjuncts(|it| it.size() == 1), is_exact: false }
    }
}

crate::rules! { domains:
    /// With one exiting block, the loop goes on exactly where k < count.
    relation goes_on(Scope<'a>, Block<'a>, /* k <= count */ Condition<'a>, /* k < count */ Condition<'a>);
    goes_on(s, b, started.0, Condition::below(bounds::counter(*l), found.0)) <--
        region(s), extent(s, l, found), starts(s, l, started), agg b = only(it) in exiting(l, it),
        if b.innermost_loop() == Some(*l) && b.successors().filter(|&to| l.contains(to)).count() == 1;

    #[cited] pub relation domain(Scope<'a>, Node<'a>, Domain<'a>);
    domain(s, s.entry, Domain::exactly(Condition::ALWAYS)) <-- region(s);
    domain(s, Node::Block(l.header()), entered.and(Condition::NonNegative(bounds::counter(*l))).and(started.0)) <--
        domain(s, node, entered), if let Node::Loop(l) = node, starts(s, l, started);
    domain(s, node, same) <-- domain(s, earlier, same), twin(node, earlier), holds(s, node);

    /// The iterations in which the node is reached by its way of this number.
    #[cited] relation arrives(Scope<'a>, Node<'a>, usize, Domain<'a>);
    #[cited] relation leaves(Scope<'a>, /* from */ Node<'a>, Node<'a>, usize, Edge<'a>, Domain<'a>);
    leaves(s, from, node, way, edge, before) <--
        domain(s, from, before), step(node, from, way, edge), holds(s, node), !twin(node, _);

    // A loop of a region ends, and all its exits meet.
    arrives(s, node, way, before) <-- leaves(s, from, node, way, _, before), if matches!(from, Node::Loop(_));
    arrives(s, node, way, Domain { condition: before.condition.with_conjuncts(|it| it != *started), ..*before }.and(*stays)) <--
        leaves(s, from, node, way, _, before), if let Node::Block(b) = from, goes_on(s, b, started, stays);
    arrives(s, node, way, before.and(found.0)), relies_on(s, b, found.1) <--
        leaves(s, from, node, way, edge, before), if let Node::Block(b) = from, !goes_on(s, b, _, _), taken(s, edge, found);

    // A branch on data may go either way.
    arrives(s, node, way, Domain { is_exact: false, ..*before }) <--
        leaves(s, from, node, way, edge, before), if let Node::Block(b) = from, !goes_on(s, b, _, _), !taken(s, edge, _);

    /// The same by any way up to this one.
    #[cited] relation gathered(Scope<'a>, Node<'a>, usize, Domain<'a>);
    gathered(s, node, 0, first) <-- arrives(s, node, 0, first);
    gathered(s, node, next, earlier.or(*more)) <-- gathered(s, node, way, earlier), let next = way + 1, arrives(s, node, next, more);
    domain(s, node, all.capped()) <-- gathered(s, node, way, all), last_step(node, way);

    /// {b} runs {either(found.is_exact, "for", "at most for")} {Term::Condition(found.condition, b)}.
    relation runs(Scope<'a>, b: Block<'a>, found: Domain<'a>);

    /// A block runs in the iterations that the bounds and the branches on the ways to it allow.
    #[rule(paths_to_block)]
    runs(s, b, found) <-- explaining(_), domain(s, node, found), if let Node::Block(b) = node;
}
