//! Local forms: each casted value as a polynomial over the header's phis and values from before the loop.
//!
//! The function's own forms reach back to its arguments and to the counters of other loops. These stop at
//! values that exist as the loop is entered, so that code for them is short. They also look through
//! nothing that stops poison: if a leaf of its form is poison, so is the value.
//! Terminates: `wanted` follows operands, which are acyclic once phis are cut.

use crate::prelude::*;

/// A larger form is not worth a formula.
pub const MAX_SIZE: u32 = 24;

/// Whether the operation can run anywhere: without its flags it never traps and never makes poison.
pub fn is_total(op: BinaryOp, y: Value<'_>) -> bool {
    match op {
        Udiv | Urem => y.constant().is_some_and(|divisor| divisor != 0),
        Sdiv | Srem => y.signed_constant().is_some_and(|divisor| divisor != 0 && divisor != -1),
        Shl | Lshr | Ashr => y.constant().is_some_and(|amount| amount < y.width().into()),
        _ => true,
    }
}

/// Whether the value's flags let an extension through it. A phi has those of its inputs.
pub fn opens(v: Value<'_>, sign: Sign) -> bool {
    let opens =
        |v: Value<'_>| v.holds(sign.no_wrap_flag()) || v.holds(Disjoint) || sign == Unsigned && v.holds(Nusw);
    opens(v)
        || v.is_phi()
            && v.operands().any(|input| input.innermost_loop() == v.innermost_loop() && opens(input))
}

/// Of a value that is not negative both extensions agree, so take one that can go further.
pub fn best_sign(x: Value<'_>, sign: Sign, is_nonnegative: bool) -> Sign {
    let may_choose = is_nonnegative || x.range().is_nonnegative();
    if may_choose && !opens(x, sign) && opens(x, sign.other()) { sign.other() } else { sign }
}

crate::rules! { local_forms:
    /// The rules look into the value's instruction, which has no effect and can be computed anew.
    relation opened(Value<'a>);

    /// An operation whose form is that of its operands.
    pub relation operation(Value<'a>, BinaryOp, Value<'a>, Value<'a>);
    operation(v, if v.holds(Disjoint) { Add } else { *op }, x, y) <--
        subject(l, _), binary(v, op, x, y), if l.defines(*v) && local_forms::is_total(*op, *y) && v.opcode() != "extractvalue";

    // Before the loop only a constant is taken off, which shows the registers that are a constant apart.
    operation(v, op, x, y) <--
        subject(l, _), binary(v, op, x, y), if !l.defines(*v) && matches!(v.opcode(), "add" | "sub" | "mul" | "shl"),
        if (x.constant().is_some() || y.constant().is_some()) && local_forms::is_total(*op, *y);

    /// The value is the operand, extended with this sign if it is wider and cut if it is narrower.
    relation resizes(Value<'a>, Sign, Value<'a>);
    resizes(v, if *op == Sext { Signed } else { Unsigned }, x) <--
        unary(v, op, x), if matches!(op, Sext | Zext | Trunc) || v.opcode() == "bitcast";

    opened(v) <-- (operation(v, _, _, _) | resizes(v, _, _) | gep(v, _, _) | scalable_gep(v, _, _, _) | vscale(v));

    relation wanted(CastedValue<'a>);
    wanted(v.wrapped()) <-- subject(l, _), opened(v), if l.defines(*v);
    wanted(x.wrapped()), wanted(y.wrapped()) <-- compare(_, _, x, y);
    wanted(p.wrapped()) <-- returns_with(p, _);

    relation form(CastedValue<'a>, Expr<'a>);
    relation proposed(CastedValue<'a>, Expr<'a>);
    form(t, expr) <-- proposed(t, expr), if expr.size() <= local_forms::MAX_SIZE;

    // A leaf. The null pointer is none, as nothing can be based on it.
    proposed(t, t.opaque()) <--
        subject(l, _), wanted(t), if t.view == Wrapped && !l.defines(t.value), !opened(t.value),
        if !(t.value.is_pointer() && t.value.constant().is_some());
    proposed(p.wrapped(), p.atom()) <-- returns_with(p, _);
    proposed(v.wrapped(), registers::vscale(*l, v.width())) <-- subject(l, _), vscale(v);

    /// The first casted value is the operation on the other two.
    relation combines(CastedValue<'a>, BinaryOp, CastedValue<'a>, CastedValue<'a>);
    wanted(x), wanted(y) <-- combines(_, _, x, y);
    proposed(t, a.apply(*op, *b)) <-- combines(t, op, x, y), form(x, a), form(y, b);

    /// The first casted value is the second, extended with the sign or cut.
    relation converts(CastedValue<'a>, Sign, CastedValue<'a>);
    wanted(x) <-- converts(_, _, x);
    proposed(t, a.resized(*sign, t.width())) <-- converts(t, sign, x), form(x, a);

    combines(t, op, x.wrapped(), y.wrapped()) <-- wanted(t), if t.view == Wrapped, operation(t.value, op, x, y);
    converts(t, sign, x.wrapped()) <--
        subject(l, _), wanted(t), if t.view == Wrapped && !l.defines(t.value), resizes(t.value, sign, x);
    converts(t, sign, x.widened(local_forms::best_sign(*x, *sign, t.value.has(Nneg)), t.width())) <--
        subject(l, _), wanted(t), if t.view == Wrapped && l.defines(t.value), resizes(t.value, sign, x);

    /// An extension with this sign goes through the instruction, and reads its second operand with the other.
    relation distributes(Value<'a>, Sign, Sign);

    // ext (x op y) = ext x op ext y, where the flag says that the true result fits. A shift's amount is a plain number.
    distributes(v, sign, if *op == Shl { Unsigned } else { sign }) <--
        subject(l, _), operation(v, op, _, _), if l.defines(*v) && matches!(op, Add | Sub | Mul | Shl),
        for sign in Sign::BOTH, if v.holds(sign.no_wrap_flag()) || v.holds(Disjoint);

    // zext (x + -c) = zext x - c, where x >= c
    distributes(v, Unsigned, Signed) <--
        subject(l, _), operation(v, op, _, _), if l.defines(*v) && *op == Add,
        if v.holds(Nusw) && !v.holds(Nuw) && !v.holds(Disjoint);

    // sext (not x) = not (sext x)
    distributes(v, Signed, Signed) <--
        subject(l, _), operation(v, op, _, y), if l.defines(*v) && *op == Xor && y.signed_constant() == Some(-1);

    combines(t, op, x.widened(sign, width), y.widened(*other, width)) <--
        wanted(t), if let Wide(sign, width) = t.view, distributes(t.value, sign, other), operation(t.value, op, x, y);

    /// The extension of a cast with the first sign is that of its operand with the second.
    relation passes(Value<'a>, Sign, Sign, Value<'a>);

    // sext (sext x) = sext x, and a value with a clear sign bit may be extended either way
    passes(v, outer, local_forms::best_sign(*x, *inner, v.has(Nneg)), x) <--
        subject(l, _), resizes(v, inner, x), if l.defines(*v) && v.width() > x.width(),
        for outer in Sign::BOTH, if outer == *inner || *inner == Unsigned;

    // A truncation that loses nothing is undone by the extension.
    passes(v, sign, sign, x) <--
        subject(l, _), resizes(v, _, x), if l.defines(*v) && v.width() < x.width(),
        for sign in Sign::BOTH, if v.holds(sign.no_wrap_flag());

    converts(t, inner, x.widened(*inner, width)) <-- wanted(t), if let Wide(sign, width) = t.view, passes(t.value, sign, inner, x);

    // Any other extension stays outside.
    converts(t, sign, t.value.wrapped()) <--
        wanted(t), if let Wide(sign, _) = t.view, !distributes(t.value, sign, _), !passes(t.value, sign, _, _);

    /// The pointer's base and offset, with so many of its scaled indices added.
    relation partial_address(Value<'a>, usize, Expr<'a>);
    relation index(Value<'a>, usize, CastedValue<'a>, Expr<'a>);
    index(p, position, x.widened(Signed, p.width()), p.atom().number(scale.into())) <--
        gep(p, _, _), for (position, (x, scale)) in p.indices().enumerate();
    index(p, 0, x.widened(Signed, p.width()), registers::vscale(*l, p.width()).times((*scale).into())) <--
        subject(l, _), scalable_gep(p, _, x, scale);
    relation based(Value<'a>, Value<'a>, i128);
    based(p, base, offset) <-- gep(p, base, offset);
    based(p, base, 0) <-- scalable_gep(p, base, _, _);

    wanted(base.wrapped()) <-- based(p, base, _), wanted(p.wrapped());
    wanted(x) <-- index(p, _, x, _), wanted(p.wrapped());
    partial_address(p, 0, a.plus(*offset)) <-- based(p, base, offset), form(base.wrapped(), a);
    partial_address(p, position + 1, *sum + *scale * a.truncated(p.width())) <--
        partial_address(p, position, sum), index(p, position, x, scale), form(x, a);
    proposed(p.wrapped(), sum) <-- partial_address(p, position, sum), !index(p, position, _, _);
}
