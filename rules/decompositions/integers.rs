//! An integer as `scale * x + offset`, modulo its width, where `x` may be extended.
//!
//! Terminates: `step` follows operand edges and stops at phis, so it has no cycle.

use crate::algebra::Term;
use crate::facts::Width;
use crate::model::Function;
use crate::prelude::*;

/// A multiple of a value that is first brought to the width of the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index<'a> {
    pub scale: i128,
    pub value: Value<'a>,
    /// The cast, and the bits that it adds or takes away.
    pub cast: Option<(UnaryOp, Width)>,
}

impl<'a> Index<'a> {
    pub(super) fn of(term: &Term<'a>, function: &'a Function<'a>) -> Option<Self> {
        let &[atom] = term.factors else { return None };
        let (inner, op) = match super::flat::cast(atom) {
            Some((op, x)) => (x.as_atom()?, Some(op)),
            None => (atom, None),
        };
        Some(Index {
            scale: if atom.width() == 1 { 1 } else { bits::signed(term.coefficient, atom.width()) },
            value: function.value_of(inner)?,
            cast: op.map(|op| (op, atom.width().abs_diff(inner.width()))),
        })
    }
}

ascent::ascent_source! { integers:
    relation wanted(CastedValue<'a>);
    wanted(v.wrapped()) <-- asked(v), if v.is_integer();
    wanted(x) <-- step(_, x, _, _);

    /// The operation has one constant operand, here extended like the result, and the result's extension passes
    /// through it: ext (x op c) = ext x op ext c.
    relation with_constant(CastedValue<'a>, BinaryOp, CastedValue<'a>, Expr<'a>, /* the constant is on the right */ bool);
    with_constant(t, op, x.read(t.view), t.fit(c.atom()), is_right) <--
        wanted(t), if let Some((op, left, right)) = t.value.binary(),
        if match t.view { Wrapped => true, Wide(sign, _) => t.value.has(sign.no_wrap_flag()) || t.value.has(Disjoint) },
        for (x, c, is_right) in [(left, right, true), (right, left, false)], if c.constant().is_some() && x.constant().is_none();

    /// The first casted value is `scale` times the second, plus `offset`.
    relation step(CastedValue<'a>, CastedValue<'a>, /* scale */ Expr<'a>, /* offset */ Expr<'a>);

    // x + c, and x | c where they share no bit
    step(t, x, c.number(1), c) <-- with_constant(t, op, x, c, _), if *op == Add || *op == Or && t.value.has(Disjoint);
    // x - c
    step(t, x, c.number(1), -*c) <-- with_constant(t, op, x, c, is_right), if *op == Sub && *is_right;
    // c - x
    step(t, x, -c.number(1), c) <-- with_constant(t, op, x, c, is_right), if *op == Sub && !is_right;
    // x * c
    step(t, x, c, c.number(0)) <-- with_constant(t, op, x, c, _), if *op == Mul;
    // x << c = x * 2^c, for c below the width
    step(t, x, c.number(1 << shift), c.number(0)) <--
        with_constant(t, op, x, c, is_right), if *op == Shl && *is_right, if let Some(shift) = c.constant(), if shift < x.value.width().into();

    /// The casted value is the value, extended with this sign.
    relation extends(CastedValue<'a>, Sign, Value<'a>);
    // sext (sext x) = sext x
    extends(t, Signed, x) <-- wanted(t), if let Some((Sext, x)) = t.value.unary(), if !matches!(t.view, Wide(Unsigned, _));
    // ext (zext x) = zext x, which is also sext x where x is not negative
    extends(t, if t.value.has(Nneg) && x.has(Nsw) { Signed } else { Unsigned }, x) <--
        wanted(t), if let Some((Zext, x)) = t.value.unary();
    step(t, x.widened(*sign, t.width()), one, one.number(0)) <-- extends(t, sign, x), let one = t.opaque().number(1);

    relation linear(CastedValue<'a>, Expr<'a>);
    linear(t, t.opaque()) <-- wanted(t), !step(t, _, _, _);
    linear(t, *scale * *inner + *offset) <-- linear(x, inner), step(t, x, scale, offset);

    /// The integer is the index plus the offset.
    relation integer_parts(Value<'a>, Index<'a>, /* offset */ i128);
    integer_parts(v, index, bits::signed(sum.constant_term(), v.width())) <--
        asked(v), linear(v.wrapped(), sum), if let [term] = sum.terms(), if let Some(index) = Index::of(term, v.function);
}
