//! The class of each access in each loop around it, with the counters of inner loops held still.

use crate::prelude::*;

/// An extension from an odd width is a mask, which is meant to wrap.
pub fn is_plain_extension(atom: Atom<'_>) -> bool {
    matches!(atom.kind(), AtomKind::Extension(_, x) if x.width() >= 8 && x.width().is_power_of_two())
}

crate::rules! { affinity:
    /// It is asked how the expression moves in the loop, as seen from a block.
    relation inspected(Loop<'a>, Expr<'a>, Block<'a>);
    relation addressed(Loop<'a>, Expr<'a>, Block<'a>, Access<'a>);
    inspected(l, a.address, a.block), addressed(l, a.address, a.block, a) <--
        access(_, a), for l in a.loops(), if a.address.varies_in(l.counter());

    /// Something in it varies, and is not the counter of a loop around the block.
    relation varies_with(Loop<'a>, Expr<'a>, Block<'a>, Atom<'a>);
    varies_with(l, e, b, atom) <--
        inspected(l, e, b), for atom in e.atoms_varying_in(l.counter()),
        if !matches!(atom.kind(), AtomKind::Binomial(k, _) if l.function.natural_loop(k.of).contains(*b));

    /// The expression is no polynomial in the counters of the loops around the block.
    #[cited] relation irregular(Loop<'a>, Expr<'a>, Block<'a>, Cause);

    /// The counter of a loop that has ended is left only where that loop has no count.
    #[rule(counter_of_ended_loop)]
    irregular(l, e, b, Cause::InnerLoop) <-- varies_with(l, e, b, atom), if atom.is_counter();

    /// An extension is left only where its operand may wrap.
    #[rule(extension_may_wrap)]
    irregular(l, e, b, Cause::MayWrap) <-- varies_with(l, e, b, atom), if affinity::is_plain_extension(*atom);

    /// Whatever else varies is no sum or product of counters.
    #[rule(other_atom_varies)]
    irregular(l, e, b, Cause::Nonlinear) <-- varies_with(l, e, b, atom), if !atom.is_counter() && !affinity::is_plain_extension(*atom);

    /// The address is `start + step * k`, and has further terms in the loop's counter k unless it is affine.
    #[cited] relation polynomial(Access<'a>, Loop<'a>, step: Expr<'a>, is_affine: bool);
    polynomial(a, l, all.get(1).copied().unwrap_or(a.address.number(0)), all.len() <= 2 && all[1..].iter().all(|it| !it.varies_in(l.counter()))) <--
        access(_, a), for l in a.loops(), !wayward(a, l, _), let all = a.address().coefficients(l.counter());

    /// In {l}, the address of {a} moves by {step}.
    pub relation stride(a: Access<'a>, l: Loop<'a>, step: Expr<'a>);

    /// The stride of an affine address is the factor of the loop's counter.
    #[rule(coefficient_of_counter)]
    stride(a, l, step) <-- polynomial(a, l, step, true);

    #[cited] pub relation class(Access<'a>, Loop<'a>, Class);
    class(a, l, Class::Invariant) <-- stride(a, l, step), if step.is_zero();
    class(a, l, Class::SymbolicStride) <-- stride(a, l, step), if step.constant().is_none();
    class(a, l, if Some(bytes.unsigned_abs()) == a.size().map(u128::from) { Class::UnitStride } else { Class::ConstantStride }) <--
        stride(a, l, step), if let Some(bytes) = step.signed_constant(), if bytes != 0;
    class(a, l, Class::Polynomial) <-- polynomial(a, l, _, false);
    class(a, l, if reason.cause.is_load() { Class::Indirect } else { Class::Irregular }) <--
        address_reason(a, l, reason), !polynomial(a, l, _, _);

    #[cited] relation wayward(Access<'a>, Loop<'a>, Cause);
    wayward(a, l, cause), examined(l, a.pointer) <-- irregular(l, e, b, cause), addressed(l, e, b, a), if a.address() == *e;

    /// In {l}, the address of {a} is not affine: {word(blame.cause)}, at {blame.culprit}.
    relation address_fault(a: Access<'a>, l: Loop<'a>, blame: Blame<'a>);

    /// An address is not affine because of what its pointer is computed from.
    #[rule(pointer_at_fault)]
    address_fault(a, l, worst) <-- wayward(a, l, _), blame(l, a.pointer, worst);

    /// Where no value is to blame, the formula of the address is.
    #[rule(address_has_no_formula)]
    address_fault(a, l, cause.at(a.pointer)) <-- wayward(a, l, cause), !blame(l, a.pointer, _);

    /// The stride of a polynomial of higher degree changes.
    #[rule(stride_changes)]
    address_fault(a, l, Cause::Nonlinear.at(a.pointer)) <-- polynomial(a, l, _, false);

    #[rules_out(subscripts(l.site(a)), fixed_base(l.site(a)))]
    #[cited] pub relation address_reason(a: Access<'a>, l: Loop<'a>, Blame<'a>);
    address_reason(a, l, worst) <-- address_fault(a, l, _), agg worst = min(it) in address_fault(a, l, it);
}
