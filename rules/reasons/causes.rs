//! Why a value is no recurrence of a loop: the gravest cause among all that it is computed from.
//!
//! Terminates: `suspect` stays among the values of the loop, and `nearest` only falls.

use crate::prelude::*;

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// The value's formula passed a limit of size.
    Limit,
    /// The load gives the address of the next iteration's load.
    LinkedStructure,
    /// The call gives the value, or leaves the loop by throwing.
    Call,
    /// The load reads another place in each iteration, or one that may change on its own.
    LoadedData,
    /// The load reads one place, which the loop may overwrite.
    ReloadedValue,
    /// The value takes one of several paths in each iteration.
    ConditionalStep,
    /// The value comes from an inner loop that has no count.
    InnerLoop,
    /// The value is not a scalar integer, such as a floating-point number.
    NotInteger,
    /// The value is not a sum or a product of counters.
    Nonlinear,
    /// The value extends or tests a counter that may wrap.
    MayWrap,
    /// Some iterations skip the test.
    ConditionalExit,
    /// The test may never fail, or the loop has none.
    MayNotEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Blame<'a> {
    pub cause: Cause,
    /// The instruction at fault.
    pub culprit: Value<'a>,
}

impl Cause {
    pub(super) fn at(self, culprit: Value<'_>) -> Blame<'_> {
        Blame { cause: self, culprit }
    }

    /// What keeps an expression from being a recurrence at a place, if its opaque values are not to blame.
    pub fn within<'a>(expr: Expr<'a>, l: Loop<'a>, place: Block<'a>) -> Option<Cause> {
        let cause = |atom: Atom<'a>| match atom.kind() {
            AtomKind::Binomial(counter, _) => {
                (!l.function.natural_loop(counter.of).contains(place)).then_some(Cause::InnerLoop)
            }
            // An extension from an odd width is a mask, which is meant to wrap.
            AtomKind::Extension(_, x) if x.width() >= 8 && x.width().is_power_of_two() => {
                Some(Cause::MayWrap)
            }
            _ => Some(Cause::Nonlinear),
        };
        expr.varies_in(l.counter())
            .then(|| expr.atoms_varying_in(l.counter()).into_iter().filter_map(cause).min())?
    }
}

/// The cause that a value shows by itself, if it is no recurrence.
pub fn own_cause<'a>(v: Value<'a>, l: Loop<'a>) -> Option<Cause> {
    let place = v.block().filter(|&block| l.contains(block))?;
    if v.is_scalar() { Cause::within(v.evolution(), l, place) } else { Some(Cause::NotInteger) }
}

ascent::ascent_source! { causes:
    /// The value matters to an address or a test.
    relation examined(Loop<'a>, Value<'a>);

    relation suspect(Loop<'a>, Value<'a>);
    relation fault(Loop<'a>, Value<'a>, Cause);
    suspect(l, v) <-- examined(l, v), if causes::own_cause(*v, *l).is_some();

    relation depends(Loop<'a>, Value<'a>, /* operand */ Value<'a>);
    depends(l, v, x), examined(l, x) <-- suspect(l, v), !access(v, _), !call(v), !vast(l), for x in v.operands(), if l.defines(x);

    // What has no suspect operand is to blame itself, and so is a header phi, which is its own operand.
    relation inherits(Loop<'a>, Value<'a>);
    inherits(l, v) <-- depends(l, v, x), suspect(l, x), !returns_with(_, v, _, _);
    fault(l, v, cause) <--
        suspect(l, v), !inherits(l, v), if let Some(cause) = causes::own_cause(*v, *l),
        if fired!(l, "no_formula", [say::suspect(*v)] => say::fault(l, v, cause));

    fault(l, v, Cause::NotInteger) <--
        suspect(l, v), if !v.is_scalar(),
        if fired!(l, "no_formula", [say::instruction(v)] => say::fault(l, v, Cause::NotInteger));
    fault(l, v, Cause::Limit) <--
        suspect(l, v), if v.is_outgrown(),
        if fired!(l, "formula_too_large", [say::instruction(v)] => say::fault(l, v, Cause::Limit));
    fault(l, v, Cause::Call) <--
        suspect(l, v), call(v), !access(v, _),
        if fired!(l, "opaque_call", [say::instruction(v)] => say::fault(l, v, Cause::Call));
    fault(l, v, cause) <--
        suspect(l, v), access(v, load), let is_steady = !load.address.varies_in(l.counter()) && !v.has(Volatile) && !v.has(Atomic),
        let cause = if is_steady { Cause::ReloadedValue } else { Cause::LoadedData },
        if fired!(l, "load_in_loop", [say::address(*load)] => say::fault(l, v, cause));
    fault(l, v, Cause::ConditionalStep) <--
        suspect(l, v), if v.is_choice() && v.evolution() == v.atom(),
        if fired!(l, "unequal_arms", [say::operand_forms(*v, Wrapped)] => say::fault(l, v, Cause::ConditionalStep));
    fault(l, p, Cause::ConditionalStep) <--
        suspect(l, p), returns_with(l, p, _, x), returns_with(l, p, _, y), if x != y,
        if fired!(l, "unequal_back_edges", [say::instruction(p)] => say::fault(l, p, Cause::ConditionalStep));
    fault(l, p, Cause::InnerLoop) <--
        suspect(l, p), returns_with(inner, p, _, _), if inner != l,
        if fired!(l, "phi_of_inner_loop", [say::instruction(p)] => say::fault(l, p, Cause::InnerLoop));

    /// The header phi's next value is made from this one, with no load between.
    relation comes_from(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    comes_from(l, p, x) <-- suspect(l, p), returns_with(l, p, _, x), if p.is_pointer() || x.form().terms().len() == 1;
    comes_from(l, p, x) <-- comes_from(l, p, v), depends(l, v, x), if x.is_pointer() == p.is_pointer();

    fault(l, v, Cause::LinkedStructure) <--
        comes_from(l, p, v), access(v, load), if let Some(phi) = p.atom().as_atom(),
        if load.address.atoms_varying_in(l.counter()).contains(&phi),
        if fired!(l, "load_feeds_its_address", [say::address(*load), say::instruction(p)] => say::fault(l, v, Cause::LinkedStructure));

    /// The gravest cause, and of the values that have it, the one fewest steps away.
    lattice nearest(Loop<'a>, Value<'a>, Dual<OrdLattice<(Cause, u32, Value<'a>)>>);
    nearest(l, v, Dual(OrdLattice((*cause, 0, *v)))) <-- fault(l, v, cause);
    nearest(l, v, Dual(OrdLattice((cause, steps + 1, culprit)))) <--
        nearest(l, x, found), depends(l, v, x), let (cause, steps, culprit) = found.0.0,
        if fired!(l, "operand_at_fault", [say::instruction(v), say::blame(*l, *x, cause.at(culprit))] => say::tainted(l, v, cause.at(culprit)));

    relation blame(Loop<'a>, Value<'a>, Blame<'a>);
    blame(l, v, cause.at(culprit)) <-- nearest(l, v, found), let (cause, _, culprit) = found.0.0;
}
