//! The expressions that registers hold: polynomials over the loop's counter and its leaves.
//!
//! A leaf is a value from before the loop, what a header phi takes on entry, or `vscale`. The last two
//! have no value of their own, so they are `Steady` atoms: of the phi, and of the header's terminator.

use crate::algebra::Memo;
use crate::facts::Width;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaf<'a> {
    Value(Value<'a>),
    Entry(/* phi */ Value<'a>),
    Vscale,
}

pub fn entry_of<'a>(l: Loop<'a>, phi: Value<'a>) -> Expr<'a> {
    l.function.algebra.atom(AtomKind::Steady(phi.id, l.counter()), phi.width())
}

pub fn vscale(l: Loop<'_>, width: Width) -> Expr<'_> {
    l.function
        .algebra
        .atom(AtomKind::Steady(l.header().terminator().id, l.counter()), 64)
        .resized(Unsigned, width)
}

pub fn leaf<'a>(l: Loop<'a>, atom: Atom<'a>) -> Option<Leaf<'a>> {
    match atom.kind() {
        AtomKind::Value(id, _) => Some(Leaf::Value(l.function.value(id))),
        AtomKind::Steady(id, _) if id == l.header().terminator().id => Some(Leaf::Vscale),
        AtomKind::Steady(id, _) => Some(Leaf::Entry(l.function.value(id))),
        _ => None,
    }
}

/// The leaves at any depth.
pub fn leaves(expr: Expr<'_>) -> Vec<Atom<'_>> {
    let mut atoms = expr.atoms_within(|_| true);
    atoms.retain(|atom| matches!(atom.kind(), AtomKind::Value(..) | AtomKind::Steady(..)));
    atoms.into_vec()
}

pub fn is_pointer<'a>(l: Loop<'a>, atom: Atom<'a>) -> bool {
    matches!(atom.kind(), AtomKind::Value(id, _) | AtomKind::Steady(id, _) if l.function.value(id).is_pointer())
        && leaf(l, atom) != Some(Leaf::Vscale)
}

/// The pointer that the expression is an offset from. Any other expression is an integer.
pub fn root<'a>(l: Loop<'a>, expr: Expr<'a>) -> Option<Atom<'a>> {
    let with_pointer =
        expr.terms().iter().filter(|term| term.factors.iter().any(|&atom| is_pointer(l, atom)));
    let term = with_pointer.exactly_one().ok()?;
    if let (1, &[atom]) = (term.coefficient, term.factors) { Some(atom) } else { None }
}

/// The start and the step of a register. An invariant has step 0.
pub fn line<'a>(l: Loop<'a>, register: Expr<'a>) -> Line<'a> {
    register.line(l.counter()).expect("a register holds a line")
}

/// Each term as an expression.
pub fn terms(expr: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    expr.terms().iter().map(move |term| expr.product_of(term.coefficient, term.factors))
}

/// Immediates and scales have at most this many bits, so that sums of a few cannot overflow.
const SMALL_BITS: u32 = 40;

fn small(constant: u128, width: Width) -> Option<i64> {
    let number = bits::signed(constant, width);
    (number.unsigned_abs() < 1 << SMALL_BITS).then_some(number as i64)
}

/// How many of the unit, which is 1 or `vscale`, the expression has as a term of its own.
pub fn count_of<'a>(unit: Expr<'a>, expr: Expr<'a>) -> i64 {
    let count = match unit.terms() {
        [] => expr.constant_term(),
        [unit, ..] => {
            expr.terms().iter().find(|term| term.factors == unit.factors).map_or(0, |term| term.coefficient)
        }
    };
    small(count, expr.width()).unwrap_or(0)
}

/// The constant `f` with `multiple = f * part`, other than 0.
pub fn ratio<'a>(multiple: Expr<'a>, part: Expr<'a>) -> Option<i64> {
    let leading = |expr: Expr<'a>| {
        small(expr.terms().first().map_or(expr.constant_term(), |it| it.coefficient), expr.width())
    };
    let (above, below) = (leading(multiple)?, leading(part)?);
    let factor = above.checked_div(below).filter(|&factor| factor != 0 && factor * below == above)?;
    (multiple.width() == part.width() && part.times(factor as u128) == multiple).then_some(factor)
}

/// `q` with `expr = factor * q`, if the factor divides every coefficient.
pub fn quotient(expr: Expr<'_>, factor: i64) -> Option<Expr<'_>> {
    let (quotient, _) = expr.split_multiple(factor.unsigned_abs().into()).filter(|&(_, rest)| rest == 0)?;
    Some(if factor < 0 { -quotient } else { quotient })
}

/// An invariant in the terms of the whole function's analysis, which knows the guards before the loop.
/// The two are equal unless a leaf is poison.
pub fn closed<'a>(l: Loop<'a>, invariant: Expr<'a>) -> Option<Expr<'a>> {
    let forms = leaves(invariant).into_iter().map(|atom| Some((atom, l.function.value_of(atom)?.form())));
    let forms: Vec<_> = forms.collect::<Option<_>>()?;
    let form =
        |atom| forms.iter().find(|(leaf, form)| *leaf == atom && form.as_atom() != Some(atom)).map(|it| it.1);
    Some(l.closed(invariant.rewritten(&form, &Memo::default())))
}
