//! The conditions of branches, where they are affine.
//!
//! Terminates: `connective` follows operands, to a bounded depth.

use crate::model::{Hoisting, Node, Provided};
use crate::polyhedra::Integer;
use crate::prelude::*;

/// A condition or a domain with more comparisons than this is not stated.
pub const MAX_COMPARISONS: usize = 48;

/// The value as an affine integer at the end of a block.
pub fn number<'a>(
    x: Value<'a>,
    sign: Sign,
    b: Block<'a>,
    h: Hoisting<'a>,
) -> Option<Provided<'a, Integer<'a>>> {
    let found = h.scope.read(h.apply(x.numeric_form(sign, b)), Some(sign), Node::Block(b));
    found.filter(|found| h.scope.is_affine(found.0, b))
}

crate::rules! { branches:
    /// The domain of a loop depends on that of the node.
    relation leads_to_loop(Scope<'a>, Node<'a>);
    leads_to_loop(s, Node::Loop(*l)) <-- nest(s, l);
    leads_to_loop(s, earlier) <-- leads_to_loop(s, node), if *node != s.entry, twin(node, earlier);

    /// And so on whether the edge is taken.
    relation matters(Scope<'a>, Node<'a>, Edge<'a>);
    leads_to_loop(s, from), matters(s, from, edge) <-- leads_to_loop(s, node), if *node != s.entry, !twin(node, _), step(node, from, _, edge);

    /// The branch at the end of the block is looked at. In a scope that is no region anyway, only for its obstacles.
    relation asked(Scope<'a>, Block<'a>);
    asked(s, b) <-- matters(s, from, _), if let Node::Block(b) = from;
    asked(s, b) <-- scope(s), !flaw(s, _), holds(s, node), if let Node::Block(b) = node;

    relation condition(Scope<'a>, Block<'a>, Value<'a>, /* depth */ u8);
    condition(s, b, c, 0) <-- asked(s, b), branch(b, c, _, _);
    condition(s, b, x, depth + 1), condition(s, b, y, depth + 1) <--
        condition(s, b, c, depth), if *depth < crate::model::MAX_CONDITION_DEPTH, connective(c, _, x, _, y, _);

    /// {cited(c)} is true exactly for {Term::Condition(found.0, b)}{found.1}. That is at the end of the block.
    relation means(Scope<'a>, b: Block<'a>, c: Value<'a>, found: Provided<'a, Condition<'a>>);

    #[cited] relation compared(Scope<'a>, Block<'a>, Value<'a>, Provided<'a, Condition<'a>>);
    compared(s, b, c, (Condition::comparing(x.0, test.predicate, y.0), s.assumptions(x.1, y.1.all()))) <--
        condition(s, b, c, _), !connective(c, _, _, _, _, _), if let Some(test) = c.comparison(), hoisting(s, h),
        let sign = test.predicate.sign().unwrap_or(if test.left.is_pointer() { Unsigned } else { Signed }),
        if let Some(x) = branches::number(test.left, sign, *b, *h), if let Some(y) = branches::number(test.right, sign, *b, *h);

    /// A comparison of affine forms is that of true integers.
    #[rule(affine_comparison)]
    means(s, b, c, found) <-- compared(s, b, c, found);

    /// Any other truth is a bit, which may be a parameter.
    #[rule(affine_bit)]
    means(s, b, c, (Condition::comparing(bit.0, Ne, bit.0.number(0)), bit.1)) <--
        condition(s, b, c, _), !connective(c, _, _, _, _, _), !compared(s, b, c, _), hoisting(s, h),
        if let Some(bit) = branches::number(*c, Unsigned, *b, *h);

    /// A conjunction, a disjunction or a negation of affine conditions is one.
    #[rule(affine_connective)]
    means(s, b, c, (both.given(*truth), s.assumptions(first.1, second.1.all()))) <--
        condition(s, b, c, _), connective(c, truth, x, x_truth, y, y_truth), means(s, b, x, first), means(s, b, y, second),
        let both = first.0.given(*x_truth).and(second.0.given(*y_truth)), if both.size() <= branches::MAX_COMPARISONS;

    /// The edge is taken exactly where the condition holds, once its block has run.
    #[cited] relation taken(Scope<'a>, Edge<'a>, Provided<'a, Condition<'a>>);
    taken(s, b.to(*yes), found), taken(s, b.to(*no), (found.0.given(false), found.1)) <--
        asked(s, b), branch(b, c, yes, no), if yes != no, means(s, b, c, found);
    taken(s, b.to(only), (Condition::ALWAYS, Assumptions::NONE)) <-- asked(s, b), if let Ok(only) = b.successors().exactly_one();

    // A switch takes the edge of the case that its selector equals, and the default's if it equals no other edge's.
    #[cited] relation selector(Scope<'a>, Block<'a>, Provided<'a, Integer<'a>>, u8, /* default */ Block<'a>);
    selector(s, b, found, x.width(), default) <--
        asked(s, b), switch(b, x, default), if b.successors().len() > 1, hoisting(s, h), if let Some(found) = branches::number(*x, Signed, *b, *h);
    relation case(Block<'a>, (u128, Block<'a>));
    case(b, (*bits, *to)) <-- selector(_, b, _, _, _), switch_case(b, bits, to);
    taken(s, b.to(to), (hit.given(to != *default), x.1)) <--
        selector(s, b, x, width, default), agg cases = all(it) in case(b, it), if cases.len() <= branches::MAX_COMPARISONS,
        for to in b.successors(), let own = cases.iter().filter(|it| (it.1 == to) != (to == *default)),
        let equals = |bits: u128| Condition::comparing(x.0, Predicate::Eq, x.0.number(bits::signed(bits, *width))),
        let hit = own.fold(Condition::NEVER, |any, it| any.or(equals(it.0)));
}
