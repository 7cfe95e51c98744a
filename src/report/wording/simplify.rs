//! Rewrites that bring an expression nearer to its source. The result is for reading only: it equals the
//! expression as long as the source's own arithmetic does not wrap.

use crate::algebra::{Atom, AtomKind, Expr, Sign, bits};
use crate::facts::BinaryOp::{Sdiv, Smax, Smin, Srem, Udiv, Umax, Umin, Urem};
use crate::facts::Width;

/// Arithmetic that is narrower than C's `int` wraps in everyday use.
pub const INT_WIDTH: Width = 32;

/// A product of more sums than this is not multiplied out.
const MAX_EXPANDED_FACTORS: usize = 3;

pub fn simplified(expr: Expr<'_>) -> Expr<'_> {
    let expr = with_remainders(expr);
    let expr = expr.atoms().find_map(|atom| clamped(expr, atom)).unwrap_or(expr);
    let expands = expr.terms().iter().all(|term| term.factors.len() <= MAX_EXPANDED_FACTORS);
    if expands {
        rebuilt(expr, expr.width(), |atom| unextended(atom).unwrap_or(expr.lift(atom)))
    } else {
        expr
    }
}

/// The expression without the truncations of its atoms, for a cast around the whole to make.
pub fn uncut(expr: Expr<'_>) -> Expr<'_> {
    let cut = |atom| if let AtomKind::Truncation(x) = Atom::kind(atom) { Some(x) } else { None };
    let Some(width) = expr.atoms().filter_map(cut).map(Expr::width).max() else { return expr };
    rebuilt(expr, width, |atom| match atom.kind() {
        AtomKind::Binomial(..) => expr.algebra().atom(atom.kind(), width),
        _ => cut(atom).unwrap_or(expr.lift(atom)).resized(Sign::Signed, width),
    })
}

/// The same sum of products over other factors, which may be wider.
fn rebuilt<'a>(expr: Expr<'a>, width: Width, factor: impl Fn(Atom<'a>) -> Expr<'a>) -> Expr<'a> {
    let sign = if expr.width() == 1 { Sign::Unsigned } else { Sign::Signed };
    let number = |bits| expr.number(bits).resized(sign, width);
    expr.terms().iter().fold(number(expr.constant_term()), |sum, term| {
        sum + term.factors.iter().fold(number(term.coefficient), |product, &atom| product * factor(atom))
    })
}

/// Whether an extension of this says something that the reader needs: a counter may wrap, or bits are cut.
pub fn is_extension_telling(operand: Expr<'_>) -> bool {
    let tells = |atom: Atom<'_>| matches!(atom.kind(), AtomKind::Binomial(..) | AtomKind::Truncation(_));
    let operand = with_remainders(operand);
    operand.atoms().any(tells) || operand.width() < INT_WIDTH && operand.as_atom().is_none()
}

/// ext (a + b) as sext a + sext b, so that its terms merge with those around it.
fn unextended(atom: Atom<'_>) -> Option<Expr<'_>> {
    let AtomKind::Extension(_, operand) = atom.kind() else { return None };
    let narrow = simplified(Some(operand).filter(|&it| !is_extension_telling(it))?);
    let widened =
        |factor| narrow.algebra().atom(AtomKind::Extension(Sign::Signed, narrow.lift(factor)), atom.width());
    Some(rebuilt(narrow, atom.width(), widened))
}

/// Whether the cut keeps a truth, or drops only the sign of a dividend, as the masks of vectorised loops do.
pub fn loses_nothing(cut: Expr<'_>) -> bool {
    let (Some(AtomKind::Truncation(whole)), kept) = (cut.kind(), cut.width()) else { return false };
    let is_sign_next =
        |divisor: u128| divisor.is_power_of_two() && matches!(divisor.ilog2() + u32::from(kept), 31 | 63);
    match whole.kind() {
        Some(AtomKind::Operation(Umin, one, _)) => one.constant() == Some(1),
        Some(AtomKind::Operation(Udiv, _, divisor)) => divisor.constant().is_some_and(is_sign_next),
        _ => false,
    }
}

fn with_remainders(expr: Expr<'_>) -> Expr<'_> {
    expr.atoms().fold(expr, |expr, atom| with_remainder(expr, atom).unwrap_or(expr))
}

/// x - x / d * d = x % d
fn with_remainder<'a>(expr: Expr<'a>, quotient: Atom<'a>) -> Option<Expr<'a>> {
    let (op, x, divisor) = match quotient.kind() {
        AtomKind::Operation(Udiv, x, divisor) => (Urem, x, divisor),
        AtomKind::Operation(Sdiv, x, divisor) => (Srem, x, divisor),
        _ => return None,
    };
    let signed = |bits| bits::signed(bits, expr.width());
    let leading = divisor.terms().first().map_or(divisor.constant_term(), |term| term.coefficient);
    let term = expr.terms().iter().find(|term| term.factors.contains(&quotient))?;
    let multiple = signed(term.coefficient).checked_div(signed(leading))?.wrapping_neg() as u128;
    let remainder = expr.algebra().atom(AtomKind::Operation(op, x, divisor), expr.width());
    let candidate = expr.plus_scaled(multiple, remainder - x + expr.lift(quotient) * divisor);
    (candidate.size() < expr.size()).then_some(candidate)
}

/// max(x, y) - y = max(x - y, 0), and y - min(x, y) is the same with `y - x`.
fn clamped<'a>(expr: Expr<'a>, extremum: Atom<'a>) -> Option<Expr<'a>> {
    let AtomKind::Operation(op, x, y) = extremum.kind() else { return None };
    let is_large = |it: Expr<'a>| it.signed_constant().is_some_and(i128::is_negative);
    let is_max = match op {
        Umax | Umin if is_large(x) || is_large(y) => return None,
        Smax | Umax => true,
        Smin | Umin => false,
        _ => return None,
    };
    let signed = |it: Expr<'a>| if is_max { it } else { -it };
    let rest = expr - signed(expr.lift(extremum));
    let [x, y] = [x, y].map(|arm| rest + signed(arm));
    let other = if x.is_zero() { Some(y) } else { y.is_zero().then_some(x) }?;
    Some(expr.algebra().atom(AtomKind::Operation(Smax, other, expr.number(0)), expr.width()))
}
