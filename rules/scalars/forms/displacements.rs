//! A pointer as `base + constant + Σ scale * index`, modulo its index width.
//!
//! The sum is a polynomial, so equal indices merge and scales wrap.
//! Terminates: a chain of `getelementptr` and copies has no cycle without a phi.

use crate::prelude::*;

/// The base of a `getelementptr` with its constant offset, or the operand of a copy.
pub fn movement(p: Value<'_>) -> Option<(Value<'_>, i128)> {
    p.gep().or_else(|| p.copied().filter(|base| base.width() == p.width()).map(|base| (base, 0)))
}

crate::rules! { displacements:
    pub relation chained(Value<'a>);
    chained(p) <-- asked(p), if p.is_pointer();
    chained(from) <-- moves(_, from, _);

    relation moves(Value<'a>, /* from */ Value<'a>, /* constant */ i128);
    moves(p, from, constant) <-- chained(p), if let Some((from, constant)) = displacements::movement(*p);

    // An index is sign-extended or cut to the index width.
    decomposed(index.widened(Signed, p.width())) <-- moves(p, _, _), for (index, _) in p.indices();

    relation index_term(Value<'a>, (/* position */ usize, Expr<'a>));
    index_term(p, (position, sum.truncated(p.width()).times(scale.into()))) <--
        moves(p, _, _), for (position, (index, scale)) in p.indices().enumerate(), linear(index.widened(Signed, p.width()), sum);

    /// The pointer is the base plus the sum. Past the limit of size, it is its own base.
    pub relation displaced(Value<'a>, /* base */ Value<'a>, Expr<'a>);
    displaced(p, p, p.function.algebra.constant(0, p.width())) <-- chained(p), if displacements::movement(*p).is_none();
    displaced(p, base, sum) <--
        displaced(from, root, before), moves(p, from, constant), agg terms = all(it) in index_term(p, it),
        let whole = terms.iter().fold(before.plus(*constant), |sum, term| sum + term.1),
        let (base, sum) = if whole.is_too_large() { (*p, whole.number(0)) } else { (*root, whole) };

    pub relation pointer_base(Value<'a>, /* base */ Value<'a>, /* constant */ i128);
    pointer_base(p, base, bits::signed(sum.constant_term(), p.width())) <-- asked(p), displaced(p, base, sum);

    pub relation pointer_index(Value<'a>, Index<'a>);
    pointer_index(p, index) <--
        asked(p), displaced(p, _, sum), for term in sum.terms(), if let Some(index) = Index::of(term, p.function);
}
