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

    pub(super) fn is_load(self) -> bool {
        matches!(self, Cause::LinkedStructure | Cause::LoadedData | Cause::ReloadedValue)
    }
}

crate::rules! { causes:
    /// The value matters to an address or a test.
    pub relation examined(Loop<'a>, Value<'a>);

    relation evolves(Loop<'a>, Expr<'a>, Block<'a>, Value<'a>);
    inspected(l, e, b), evolves(l, e, b, v) <--
        examined(l, v), if v.is_scalar(), if let Some(b) = v.block(), if l.contains(b), let e = v.evolution();

    /// The value is no recurrence of the loop, and shows this cause by itself.
    #[cited] relation shows(Loop<'a>, Value<'a>, Cause);
    shows(l, v, cause) <-- irregular(l, e, b, cause), evolves(l, e, b, v), if v.evolution() == *e;
    shows(l, v, Cause::NotInteger) <-- examined(l, v), if !v.is_scalar() && l.defines(*v);

    relation suspect(Loop<'a>, Value<'a>);
    suspect(l, v) <-- shows(l, v, _);

    relation depends(Loop<'a>, Value<'a>, /* operand */ Value<'a>);
    depends(l, v, x), examined(l, x) <-- suspect(l, v), !access(v, _), !call(v), !vast(l), for x in v.operands(), if l.defines(x);

    relation inherits(Loop<'a>, Value<'a>);
    inherits(l, v) <-- depends(l, v, x), suspect(l, x), !returns_with(_, v, _, _);

    /// {cited(v)} is no recurrence of {l}: {word(cause)}.
    relation fault(l: Loop<'a>, v: Value<'a>, cause: Cause);

    /// What has no suspect operand is to blame itself, and so are a header phi and what is no integer.
    #[rule(no_formula)]
    fault(l, v, cause) <-- shows(l, v, cause), (!inherits(l, v) | if !v.is_scalar());

    /// The value's formula is past the limit of size.
    #[rule(formula_too_large)]
    fault(l, v, Cause::Limit) <-- suspect(l, v), if v.is_outgrown();

    /// The value comes from a call.
    #[rule(opaque_call)]
    fault(l, v, Cause::Call) <-- suspect(l, v), call(v), !access(v, _);

    /// The value comes from memory: from one place, or from another in each iteration.
    #[rule(load_in_loop)]
    fault(l, v, if is_reload { Cause::ReloadedValue } else { Cause::LoadedData }) <--
        suspect(l, v), access(v, load), let is_reload = !load.address().varies_in(l.counter()) && !v.is_ordered();

    /// The value is a choice to which no rule gives a formula.
    #[rule(unequal_arms)]
    fault(l, v, Cause::ConditionalStep) <-- suspect(l, v), if v.is_choice() && v.evolution() == v.atom();

    /// The header phi takes different values along two back edges.
    #[rule(unequal_back_edges)]
    fault(l, p, Cause::ConditionalStep) <-- suspect(l, p), returns_with(l, p, _, x), returns_with(l, p, _, y), if x != y;

    /// The value is carried round an inner loop, and is not known after it.
    #[rule(phi_of_inner_loop)]
    fault(l, p, Cause::InnerLoop) <-- suspect(l, p), returns_with(inner, p, _, _), if inner != l;

    /// The header phi's next value is made from this one, with no load between.
    relation comes_from(Loop<'a>, /* phi */ Value<'a>, Value<'a>);
    comes_from(l, p, x) <-- suspect(l, p), returns_with(l, p, _, x), if p.is_pointer() || x.form().terms().len() == 1;
    comes_from(l, p, x) <-- comes_from(l, p, v), depends(l, v, x), if x.is_pointer() == p.is_pointer();

    /// The load gives the address of its own next iteration.
    #[rule(load_feeds_its_address)]
    fault(l, v, Cause::LinkedStructure) <--
        comes_from(l, p, v), access(v, load), if let Some(phi) = p.atom().as_atom(),
        if load.address().atoms_varying_in(l.counter()).contains(&phi);

    /// {cited(v)} is computed from {found.0.0.2}. That has the gravest cause, and of such values is fewest steps away.
    lattice nearest(l: Loop<'a>, v: Value<'a>, found: Dual<OrdLattice<(Cause, u32, Value<'a>)>>);
    nearest(l, v, Dual(OrdLattice((*cause, 0, *v)))) <-- fault(l, v, cause);

    /// A value is no recurrence if an operand is none.
    #[rule(operand_at_fault)]
    nearest(l, v, Dual(OrdLattice((cause, steps + 1, culprit)))) <--
        nearest(l, x, found), depends(l, v, x), let (cause, steps, culprit) = found.0.0;

    #[cited] pub relation blame(Loop<'a>, Value<'a>, Blame<'a>);
    blame(l, v, cause.at(culprit)) <-- nearest(l, v, found), let (cause, _, culprit) = found.0.0;
}
