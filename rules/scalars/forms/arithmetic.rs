//! Canonical sums and products. A form is a polynomial, so sums are flat, and like terms are collected.

use crate::prelude::*;

/// Whether the operation with a constant is arithmetic in disguise. The bitwise tangle of a hash function is not.
pub fn is_bit_field<'a>(op: BinaryOp, x: Value<'a>, y: Value<'a>) -> bool {
    let is_low_run = |bits: u128| bits.wrapping_add(1).count_ones() <= 1;
    y.constant().or(x.constant()).is_some_and(|bits| match op {
        And => bits == 0 || is_low_run(bits >> bits.trailing_zeros()),
        Or => bits < 64,
        Xor => is_low_run(bits) || bits == bits::sign_bit(x.width()),
        _ => y.constant().is_some(),
    })
}

pub fn is_bitwise(v: Value<'_>, op: BinaryOp) -> bool {
    matches!(op, And | Or | Xor | Lshr | Ashr) && !v.holds(Disjoint)
}

crate::rules! { arithmetic:
    /// The form of `scale * x + offset` is that of x, scaled and moved.
    #[rule(linear_step)]
    scev(v.read(*view), a.times(*scale as u128).plus(*offset)) <-- ready(v), step(v, view, x, scale, offset), scev(x, a);

    /// x + y is the sum of the forms, and so is x | y where they share no bit.
    #[rule(sum)]
    scev(v.wrapped(), a + b) <--
        ready(v), binary(v, op, x, y), if op == Add || v.holds(Disjoint), !step(v, View::Wrapped, _, _, _),
        scev(x.wrapped(), a), scev(y.wrapped(), b);

    /// x - y is the difference of the forms. Each use of undef may see another value, so undef - undef has none.
    #[rule(difference)]
    scev(v.wrapped(), a - b) <--
        ready(v), binary(v, BinaryOp::Sub, x, y), !step(v, View::Wrapped, _, _, _),
        scev(x.wrapped(), a), scev(y.wrapped(), b), if !a.is_nameless();

    /// x * y is the product of the forms, multiplied out, and x << y is x * 2^y.
    #[rule(product)]
    scev(v.wrapped(), a.apply(op, b)) <--
        ready(v), binary(v, op, x, y), if matches!(op, Mul | Shl), !step(v, View::Wrapped, _, _, _),
        scev(x.wrapped(), a), scev(y.wrapped(), b), if !a.is_nameless();

    /// A quotient, a minimum or a maximum is an atom over the forms. A remainder is x - x / y * y.
    #[rule(quotient_or_extreme)]
    scev(v.wrapped(), a.apply(op, b)) <--
        ready(v), binary(v, op, x, y), if !matches!(op, Add | Sub | Mul | Shl | And | Or | Xor | Lshr | Ashr),
        scev(x.wrapped(), a), scev(y.wrapped(), b), if !a.is_nameless();

    /// A mask of one run of bits, a complement, and a shift by a constant are sums of casts and quotients.
    #[rule(bit_field)]
    scev(v.wrapped(), a.apply(op, b)) <--
        ready(v), binary(v, op, x, y), if arithmetic::is_bitwise(*v, op) && arithmetic::is_bit_field(op, x, y),
        scev(x.wrapped(), a), scev(y.wrapped(), b), if !a.is_nameless();

    /// Any other operation on bits is worth a form only if that shows it to be invariant.
    #[rule(invariant_bits)]
    scev(v.wrapped(), a.apply(op, b)) <--
        ready(v), binary(v, op, x, y), if arithmetic::is_bitwise(*v, op) && !arithmetic::is_bit_field(op, x, y),
        scev(x.wrapped(), a), if v.is_steady(a), scev(y.wrapped(), b), if v.is_steady(b);

    /// A comparison in a loop is worth a form only if that shows it to be invariant.
    #[rule(invariant_comparison)]
    scev(v.wrapped(), a.compared(c.predicate, b)) <--
        ready(v), compare(v, c), if v.innermost_loop().is_some(),
        scev(c.left.wrapped(), a), if v.is_steady(a), scev(c.right.wrapped(), b), if v.is_steady(b);

    /// In the view, the value is `x op y`.
    #[cited] relation distributes(Value<'a>, View, BinaryOp, x: CastedValue<'a>, y: CastedValue<'a>);
    wanted(x.value, x.view), wanted(y.value, y.view) <-- distributes(_, _, _, x, y);

    /// ext (x op y) = ext x op ext y, where a flag says that the sum or product does not wrap
    #[rule(extension_without_wrap)]
    distributes(v, view, op, x.read(*view), y.widened(if op == Shl { Unsigned } else { *sign }, *width)) <--
        wanted(v, view), if let Wide(sign, width) = view, binary(v, written, x, y), let op = if v.holds(Disjoint) { Add } else { written },
        if matches!(op, Add | Sub | Mul | Shl) && linear::is_exact(*v, *view);

    /// ext (min(x, y)) = min(ext x, ext y), and the same for max, as an extension keeps the order of its own sign
    #[rule(extension_of_extreme)]
    distributes(v, view, op, x.read(*view), y.read(*view)) <--
        wanted(v, view), if let Wide(sign, _) = view, binary(v, op, x, y), if op == sign.min_op() || op == sign.max_op();

    /// sext (not x) = not (sext x)
    #[rule(extension_of_complement)]
    distributes(v, view, BinaryOp::Xor, x.read(*view), y.read(*view)) <--
        wanted(v, view), if let Wide(Signed, _) = view, binary(v, BinaryOp::Xor, x, y), if y.signed_constant() == Some(-1) && !v.holds(Disjoint);

    /// The form of an extension that distributes is the operation on the forms of the extended operands.
    #[rule(extension_distributes)]
    scev(v.read(*view), a.apply(*op, b)) <--
        ready(v), distributes(v, view, op, x, y), !step(v, view, _, _, _), scev(x, a), scev(y, b), if !a.is_nameless();
}
