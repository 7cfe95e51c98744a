//! The class of each access in each loop around it, with the counters of inner loops held still.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Invariant,
    /// The stride is the size of the access, up or down.
    UnitStride,
    ConstantStride,
    SymbolicStride,
    /// The stride itself depends on counters.
    Polynomial,
    /// The address depends on loaded data.
    Indirect,
    Irregular,
}

ascent::ascent_source! { affinity:
    /// What else than counters varies in the address, if anything.
    relation movement(Access<'a>, Loop<'a>, Option<Cause>);
    movement(a, l, Cause::within(a.address, l, a.block)) <-- access(_, a), for l in a.loops();

    /// The address grows by this much in each iteration.
    relation stride(Access<'a>, Loop<'a>, Expr<'a>);
    relation class(Access<'a>, Loop<'a>, Class);

    relation differences(Access<'a>, Loop<'a>, Option<Expr<'a>>, /* is affine */ bool);
    differences(a, l, all.get(1).copied(), all.len() <= 2 && all[1..].iter().all(|it| !it.varies_in(l.counter()))) <--
        movement(a, l, cause), if cause.is_none(), let all = a.address.coefficients(l.counter());

    stride(a, l, step) <--
        differences(a, l, first, is_affine), if *is_affine, let step = first.unwrap_or(a.address.number(0)),
        if fired!(l, "coefficient_of_counter", [say::address(*a)] => say::stride(a, l, step));
    class(a, l, Class::Polynomial) <-- differences(a, l, _, is_affine), if !is_affine;
    class(a, l, match step.signed_constant() {
        Some(0) => Class::Invariant,
        Some(bytes) if Some(bytes.unsigned_abs()) == a.size().map(u128::from) => Class::UnitStride,
        Some(_) => Class::ConstantStride,
        None => Class::SymbolicStride,
    }) <-- stride(a, l, step);

    examined(l, a.pointer) <-- movement(a, l, cause), if cause.is_some();

    relation address_fault(Access<'a>, Loop<'a>, Blame<'a>);
    address_fault(a, l, cause.at(a.pointer)) <--
        movement(a, l, found), if let Some(cause) = found, !blame(l, a.pointer, _),
        if fired!(l, "no_formula", [say::address(*a)] => say::not_affine(a, l, cause.at(a.pointer)));
    address_fault(a, l, worst) <--
        movement(a, l, cause), if cause.is_some(), blame(l, a.pointer, worst),
        if fired!(l, "operand_at_fault", [say::address(*a), say::blame(*l, a.pointer, *worst)] => say::not_affine(a, l, worst));

    /// Why the address is not affine in the loop.
    relation address_reason(Access<'a>, Loop<'a>, Blame<'a>);
    address_reason(a, l, worst) <-- movement(a, l, _), agg worst = min(it) in address_fault(a, l, it);
    address_reason(a, l, blame) <--
        differences(a, l, _, is_affine), if !is_affine, let blame = Cause::Nonlinear.at(a.pointer),
        if fired!(l, "stride_changes", [say::address(*a)] => say::not_affine(a, l, blame));

    class(a, l, if is_loaded { Class::Indirect } else { Class::Irregular }) <--
        address_reason(a, l, reason), movement(a, l, cause), if cause.is_some(),
        let is_loaded = matches!(reason.cause, Cause::LinkedStructure | Cause::LoadedData | Cause::ReloadedValue);
}
