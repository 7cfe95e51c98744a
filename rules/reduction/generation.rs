//! The formulae that follow from a group's own line. Each rule keeps the formula's value.
//!
//! Terminates: a formula has at most two bases, its registers hold sums of the line's few terms, and an
//! immediate, a global and a scale are each taken out once.

use super::registers;
use crate::prelude::*;

/// A longer sum is split only as a whole, or at its pointer.
const MAX_SPLIT_TERMS: usize = 3;

/// The parts of a sum that may get a register of their own.
pub fn parts<'a>(l: Loop<'a>, sum: Expr<'a>) -> impl Iterator<Item = Expr<'a>> {
    let is_short = sum.terms().len() <= MAX_SPLIT_TERMS;
    let terms = registers::terms(sum).filter(move |&term| is_short || registers::root(l, term).is_some());
    terms.chain([sum]).filter(|part| !part.is_zero())
}

pub fn is_global<'a>(l: Loop<'a>, expr: Expr<'a>) -> bool {
    let value = expr.as_atom().and_then(|atom| l.function.value_of(atom));
    value.is_some_and(|value| l.function.facts.global.binary_search(&(value.id,)).is_ok())
}

crate::rules! { generation:
    /// A step that some register may have.
    relation stride(Expr<'a>);
    stride(registers::line(g.of, g.key.line).step) <-- group(g), if !g.is_test();

    // The step of an index that the greatest legal scale makes into an address.
    stride(part) <--
        target(target), group(g), if let Role::Address(size) = g.members[0].1.role, let step = registers::line(g.of, g.key.line).step,
        if let Some(part) = target.index_scales(size).find_map(|scale| registers::quotient(step, scale));

    /// What a formula of the group may compute.
    relation goal(Group<'a>, Expr<'a>, Origin);
    goal(g, g.key.line, Origin::Initial) <-- group(g);

    // (x == 0) = (-x == 0)
    goal(g, either, if x.width() > g.key.line.width() { Origin::WidenedComparison } else { Origin::Initial }) <--
        equivalent(g, x, _), for either in [*x, -*x];

    // (x == 0) = (f * x == 0), where the twos of f shift out no set bit. An odd factor has an inverse.
    goal(g, x.times(either as u128), Origin::ScaledComparison) <--
        equivalent(g, x, spare), stride(step), if let Some(factor) = registers::ratio(*step, registers::line(g.of, *x).step),
        if factor.abs() != 1 && factor.trailing_zeros() <= *spare, for either in [factor, -factor];

    relation made(Group<'a>, Formula<'a>, Origin);
    relation own(Group<'a>, Formula<'a>);
    own(g, f) <-- made(g, f, _);

    made(g, Formula::new(if g.is_test() { -1 } else { 1 }, if g.is_test() { -*x } else { *x }, x.width()), origin) <-- goal(g, x, origin);

    // {a + b,+,s} = a + {b,+,s}, and (a + b) = a + b. A test has room for one base.
    made(g, split, Origin::Reassociation) <--
        own(g, f), if !f.has_immediate() && f.global.is_none() && !(g.is_test() && f.bases().count() == 1),
        for (register, start) in f.starts(g.of), for part in generation::parts(g.of, start), if part != register,
        if let Some(split) = f.less(register, part).and_then(|rest| rest.with_base(part));

    // a + b = (a + b), for invariants
    made(g, combined, Origin::Combination) <--
        own(g, f), if let Some((a, b)) = f.bases().collect_tuple(),
        if let Some(combined) = f.without_base(a).without_base(b).with_base(a + b);

    /// The formula lacks so many units, which one of its registers had.
    relation without_immediate(Group<'a>, Formula<'a>, i64);
    without_immediate(g, rest, count) <--
        own(g, f), if !f.has_immediate(), for (register, start) in f.starts(g.of), let unit = g.key.unit.resized(Unsigned, f.width),
        let count = registers::count_of(unit, start), if count != 0, if let Some(rest) = f.less(register, unit.times(count as u128));

    // (r + c) = r + c, with c in the instruction that uses the formula, or else in an add of its own
    made(g, f.with_offset(*count), Origin::ConstantOffset) <-- without_immediate(g, f, count);
    made(g, f.with_unfolded(*count), Origin::UnfoldedOffset) <--
        target(target), without_immediate(g, f, count), if !f.with_offset(*count).is_encodable(*g, target);

    // r = (r + c) - c, which brings the group's last use to offset 0
    made(g, shifted.with_offset(-last), Origin::ConstantOffset) <--
        made(g, f, Origin::Initial), let last = g.greatest_offset(), if last != 0,
        if let Some(shifted) = f.less(f.scaled, g.key.unit.times(-last as u128));

    // A global's address can be part of the instruction.
    made(g, f.with_global(base), Origin::GlobalOffset) <--
        target(target), if target.has(Feature::GlobalInAddress),
        own(g, f), if g.key.kind == Kind::Address && f.global.is_none(), for base in f.bases(), if generation::is_global(g.of, base);

    // {f * a,+,f * s} = f * {a,+,s}, where s is a stride
    made(g, scaled, Origin::Scale) <--
        own(g, f), if f.scale == 1, let step = registers::line(g.of, f.scaled).step, stride(part),
        if let Some(factor) = registers::ratio(step, *part), if factor != 1,
        if let Some(scaled) = registers::quotient(f.scaled, factor).map(|register| f.rescaled(factor, register));
}
