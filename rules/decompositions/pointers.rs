//! A pointer as `base + constant + Σ scale * index`, modulo its index width.
//!
//! The sum is a polynomial, so equal indices merge and scales wrap.
//! Terminates: a chain of `getelementptr` and copies has no cycle without a phi.

ascent::ascent_source! { pointer_parts:
    relation moves(Value<'a>, /* from */ Value<'a>, /* constant */ i128);
    moves(p, base, constant) <-- gep(p, base, constant);
    moves(p, base, 0) <-- unary(p, UnaryOp::Copy, base), if p.is_pointer() && p.width() == base.width();

    relation chained(Value<'a>);
    chained(p) <-- asked(p), if p.is_pointer();
    chained(base) <-- chained(p), moves(p, base, _);

    // An index is sign-extended or cut to the index width.
    wanted(index.widened(Signed, p.width())) <-- chained(p), gep_index(p, _, index, _);

    relation index_term(Value<'a>, (/* position */ u32, Expr<'a>));
    index_term(p, (*position, sum.truncated(p.width()).times((*scale).into()))) <--
        chained(p), gep_index(p, position, index, scale), linear(index.widened(Signed, p.width()), sum);

    relation moves_by(Value<'a>, /* from */ Value<'a>, Expr<'a>);
    moves_by(p, base, terms.iter().fold(p.atom().number(*constant as u128), |sum, term| sum + term.1)) <--
        chained(p), moves(p, base, constant), agg terms = all(it) in index_term(p, it);

    /// The pointer is the base plus the sum. Past the limit of size, it is its own base.
    relation displaced(Value<'a>, /* base */ Value<'a>, Expr<'a>);
    displaced(p, p, p.atom().number(0)) <-- chained(p), !moves(p, _, _);
    displaced(p, base, sum) <--
        displaced(from, root, before), moves_by(p, from, more), let whole = *before + *more,
        let (base, sum) = if whole.is_too_large() { (*p, whole.number(0)) } else { (*root, whole) };

    relation pointer_base(Value<'a>, /* base */ Value<'a>, /* constant */ i128);
    pointer_base(p, base, bits::signed(sum.constant_term(), p.width())) <-- asked(p), displaced(p, base, sum);

    relation pointer_index(Value<'a>, Index<'a>);
    pointer_index(p, index) <--
        asked(p), displaced(p, _, sum), for term in sum.terms(), if let Some(index) = Index::of(term, p.function);
}
