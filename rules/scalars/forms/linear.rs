//! An integer as `scale * x + offset`, modulo its width, where `x` may be extended.
//!
//! The forms take each of these steps too.
//! Terminates: `step` follows operand edges and stops at phis, so it has no cycle.

use crate::facts::Width;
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
    pub(super) fn of(term: &crate::algebra::Term<'a>, function: &'a Function<'a>) -> Option<Self> {
        let &[atom] = term.factors else { return None };
        let (inner, op) = match crate::decompositions::flat::cast(atom) {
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

/// Whether the flags on a value, or on a phi's inputs, favour reading it as unsigned.
pub fn is_only_unsigned(v: Value<'_>) -> bool {
    let favours = |v: Value<'_>| (v.holds(Nuw) || v.holds(Nusw)) && !v.holds(Nsw);
    favours(v) || v.is_phi() && v.operands().any(favours)
}

/// Whether the true result of a sum or a product fits, so that the view may be taken of its operands.
pub fn is_exact(v: Value<'_>, view: View) -> bool {
    let Wide(sign, _) = view else { return true };
    v.holds(sign.no_wrap_flag()) || v.holds(Disjoint)
}

crate::rules! { linear:
    /// v = x op c, or c op x, in a view that passes through the operation. The constant is extended likewise.
    #[cited] relation with_constant(v: Value<'a>, View, BinaryOp, x: Value<'a>, c: i128, is_right: bool);
    with_constant(v, view, if v.holds(Disjoint) { Add } else { op }, x, c, is_right) <--
        (wanted(v, view) | computed(v), let view = &Wrapped), binary(v, op, left, right), if linear::is_exact(*v, *view),
        for (x, other, is_right) in [(left, right, true), (right, left, false)], if x.constant().is_none(),
        if let Some(c) = if matches!(view, Wide(Unsigned, _)) { other.constant().map(|it| it as i128) } else { other.signed_constant() };

    /// In the view, the value is `scale * x + offset`.
    #[cited] relation step(Value<'a>, View, x: CastedValue<'a>, scale: i128, offset: i128);
    wanted(x.value, x.view) <-- step(_, _, x, _, _), if x.view != Wrapped;

    /// x + c = 1 * x + c, and so is x | c where they share no bit
    #[rule(constant_added)]
    step(v, view, x.read(*view), 1, c) <-- with_constant(v, view, BinaryOp::Add, x, c, _);

    /// x - c = 1 * x + -c
    #[rule(constant_subtracted)]
    step(v, view, x.read(*view), 1, c.wrapping_neg()) <-- with_constant(v, view, BinaryOp::Sub, x, c, true);

    /// c - x = -1 * x + c
    #[rule(subtracted_from_constant)]
    step(v, view, x.read(*view), -1, c) <-- with_constant(v, view, BinaryOp::Sub, x, c, false);

    /// x * c = c * x + 0
    #[rule(constant_factor)]
    step(v, view, x.read(*view), c, 0) <-- with_constant(v, view, BinaryOp::Mul, x, c, _);

    /// x << c = 2^c * x + 0, for c below the width
    #[rule(constant_shift)]
    step(v, view, x.read(*view), 1 << c, 0) <-- with_constant(v, view, BinaryOp::Shl, x, c, true), if (0..v.width().into()).contains(c);

    /// zext (x + -c) = zext x - c, where x >= c
    #[rule(subtraction_without_borrow)]
    step(v, view, x.read(*view), 1, c) <--
        wanted(v, view), if matches!(view, Wide(Unsigned, _)) && v.holds(Nusw) && !linear::is_exact(*v, *view),
        binary(v, _, x, y), if let Some(c) = y.signed_constant();

    /// sext (sext x) = sext x
    #[rule(sign_extension)]
    step(v, view, x.widened(Signed, v.read(*view).width()), 1, 0) <--
        (wanted(v, view) | computed(v), let view = &Wrapped), unary(v, UnaryOp::Sext, x), if !matches!(view, Wide(Unsigned, _));

    /// ext (zext x) = zext x, which is also sext x where x is not negative. Then the one that goes further is taken.
    #[rule(zero_extension)]
    step(v, view, x.widened(sign, v.read(*view).width()), 1, 0) <--
        (wanted(v, view) | computed(v), let view = &Wrapped), unary(v, UnaryOp::Zext, x),
        let sign = if v.has(Nneg) && !linear::is_only_unsigned(x) { Signed } else { Unsigned };

    pub relation decomposed(CastedValue<'a>);
    decomposed(v.wrapped()) <-- asked(v), if v.is_integer();
    decomposed(x) <-- decomposed(t), step(t.value, t.view, x, _, _);
    wanted(t.value, t.view) <-- decomposed(t), if t.view != Wrapped;

    // The steps compose, down to a value that takes none.
    pub relation linear(CastedValue<'a>, Expr<'a>);
    linear(t, t.opaque()) <-- decomposed(t), !step(t.value, t.view, _, _, _);
    linear(v.read(*view), inner.times(*scale as u128).plus(*offset)) <-- linear(x, inner), step(v, view, x, scale, offset);

    /// The integer is the index plus the offset.
    pub relation integer_parts(Value<'a>, Index<'a>, offset: i128);
    integer_parts(v, index, bits::signed(sum.constant_term(), v.width())) <--
        asked(v), if v.is_integer(), linear(v.wrapped(), sum), if let [term] = sum.terms(), if let Some(index) = Index::of(term, v.function);
}
