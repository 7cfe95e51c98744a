//! Expressions as flat relations: each has exactly one shape, whose parts are expressions again.
//!
//! Terminates: a part is smaller than its whole, or a recurrence of lower order.

use crate::algebra::Counter;
use crate::prelude::*;

pub(crate) fn cast(atom: Atom<'_>) -> Option<(UnaryOp, Expr<'_>)> {
    match atom.kind() {
        AtomKind::Extension(Signed, x) => Some((Sext, x)),
        AtomKind::Extension(Unsigned, x) => Some((Zext, x)),
        AtomKind::Truncation(x) => Some((Trunc, x)),
        _ => None,
    }
}

/// The recurrence with this start and these differences.
pub fn recurrence<'a>(counter: Counter, differences: &[Expr<'a>]) -> Expr<'a> {
    let start = differences[0];
    let binomial = |order: u8| start.algebra().atom(AtomKind::Binomial(counter, order), start.width());
    (1..).zip(&differences[1..]).fold(start, |sum, (order, &difference)| sum + difference * binomial(order))
}

crate::rules! { flat:
    pub relation constant(Expr<'a>, u128);
    constant(e, number) <-- expression(e), if let Some(number) = e.constant();

    relation atomic(Expr<'a>, Atom<'a>);
    atomic(e, atom) <-- expression(e), if let Some(atom) = e.as_atom();

    pub relation opaque(Expr<'a>, facts::Value);
    opaque(e, v) <-- atomic(e, atom), if let AtomKind::Value(v, _) | AtomKind::Nameless(v) = atom.kind();

    /// The value of a load that is assumed not to change in the loop.
    pub relation steady(Expr<'a>, facts::Value, flow::Loop);
    steady(e, v, counter.of) <-- atomic(e, atom), if let AtomKind::Steady(v, counter) = atom.kind();

    pub relation cast(Expr<'a>, UnaryOp, Expr<'a>);
    cast(e, op, x), expression(x) <-- atomic(e, atom), if let Some((op, x)) = flat::cast(*atom);

    pub relation operation(Expr<'a>, BinaryOp, Expr<'a>, Expr<'a>);
    operation(e, op, x, y), expression(x), expression(y) <--
        atomic(e, atom), if let AtomKind::Operation(op, x, y) = atom.kind();

    pub relation sum_operand(Expr<'a>, /* position */ usize, Expr<'a>);
    sum_operand(e, position, x), expression(x) <--
        expression(e), if let Shape::Sum(operands) = e.shape(),
        for (position, x) in operands.into_iter().enumerate();

    pub relation product(Expr<'a>, /* coefficient */ u128);
    pub relation product_factor(Expr<'a>, /* position */ usize, Expr<'a>);
    product(e, coefficient), product_factor(e, position, x), expression(x) <--
        expression(e), if let Shape::Product(coefficient, factors) = e.shape(),
        for (position, x) in factors.into_iter().enumerate();

    // {a,+,b,+,c} = {a,+,{b,+,c}}
    pub relation recurrence(Expr<'a>, /* start */ Expr<'a>, /* step */ Expr<'a>, flow::Loop);
    recurrence(e, start, step, counter.of), expression(start), expression(step) <--
        expression(e), if let Shape::Recurrence(counter, differences) = e.shape(),
        let (start, step) = (differences[0], flat::recurrence(counter, &differences[1..]));
}
