//! The numbers in formulae of work: read from expressions, and passed from callees to callers.

use loopfacts_core::summary::Quantity;
use rustc_hash::FxHashMap;

use crate::algebra::{Atom, AtomKind, Expr, Sign, bits};
use crate::facts::BinaryOp::{Ashr, Lshr, Sdiv, Smax, Smin, Udiv, Umax, Umin};
use crate::facts::Width;
use crate::model::{Function, rows_with};
use crate::polyhedra::{Integer, Unknown};

/// Narrower arithmetic wraps in everyday use, and is not looked into.
const INT_WIDTH: Width = 32;

/// The number that the expression is, as long as nothing in it wraps.
pub fn true_integer(expr: Expr<'_>) -> Integer<'_> {
    let zero = Integer::new(expr.algebra(), 0);
    if expr.width() < INT_WIDTH {
        let whole = || zero.of(Unknown::Parameter(expr, Sign::Unsigned));
        return expr.constant().map_or_else(whole, |it| zero.number(it as i128));
    }
    let signed = |number: u128| zero.number(bits::signed(number, expr.width()));
    expr.terms().iter().fold(signed(expr.constant_term()), |sum, term| {
        sum + term
            .factors
            .iter()
            .fold(signed(term.coefficient), |product, &atom| product * factor(expr, atom))
    })
}

fn factor<'a>(expr: Expr<'a>, atom: Atom<'a>) -> Integer<'a> {
    let zero = Integer::new(expr.algebra(), 0);
    let unknown = match atom.kind() {
        AtomKind::Binomial(counter, order) => Unknown::Binomial(counter, order),
        AtomKind::Extension(sign, x) if x.width() < INT_WIDTH => Unknown::Parameter(x, sign),
        AtomKind::Extension(_, x) | AtomKind::Truncation(x) => return true_integer(x),
        AtomKind::Operation(op, x, y) => match (op, y.signed_constant()) {
            (Smin | Umin, _) => return true_integer(x).at_most(true_integer(y)),
            (Smax | Umax, _) => return true_integer(x).at_least(true_integer(y)),
            (Udiv, Some(divisor @ 1..)) => Unknown::Floor(true_integer(x), divisor),
            (Sdiv, Some(divisor @ 1..)) => Unknown::Quotient(true_integer(x), divisor),
            (Ashr | Lshr, Some(shift @ 0..64)) => Unknown::Floor(true_integer(x), 1 << shift),
            _ => Unknown::Parameter(expr.lift(atom), Sign::Signed),
        },
        _ => Unknown::Parameter(expr.lift(atom), Sign::Signed),
    };
    zero.of(unknown)
}

/// `None` unless the number depends on the function's arguments alone.
pub fn abstracted<'a>(number: Integer<'a>, function: &'a Function<'a>) -> Option<Quantity> {
    let inner = |it: Integer<'a>| abstracted(it, function).map(Box::new);
    let factor = |&atom: &Atom<'a>| match atom.into() {
        Unknown::Parameter(it, _) => {
            let value = function.value_of(it.as_atom()?)?;
            Some(Quantity::Argument(rows_with(&function.facts.argument, value.id, |row| row.0).first()?.1))
        }
        Unknown::Min(x, y) => Some(Quantity::Min(inner(x)?, inner(y)?)),
        Unknown::Max(x, y) => Some(Quantity::Max(inner(x)?, inner(y)?)),
        Unknown::Floor(x, divisor) | Unknown::Quotient(x, divisor) => {
            Some(Quantity::Quotient(inner(x)?, divisor))
        }
        Unknown::Counter(_) | Unknown::Binomial(..) => None,
    };
    let terms = number.terms().chain([(number.constant_term(), &[][..])]);
    let terms = terms.map(|(scale, atoms)| Some((scale, atoms.iter().map(factor).collect::<Option<_>>()?)));
    terms.collect::<Option<_>>().map(Quantity::Sum)
}

/// The same at a call, with the arguments by their positions.
pub fn instantiated<'a>(
    quantity: &Quantity,
    arguments: &FxHashMap<u32, Integer<'a>>,
    zero: Integer<'a>,
) -> Option<Integer<'a>> {
    let inner = |it: &Quantity| instantiated(it, arguments, zero);
    Some(match quantity {
        Quantity::Argument(position) => *arguments.get(position)?,
        Quantity::Min(x, y) => inner(x)?.at_most(inner(y)?),
        Quantity::Max(x, y) => inner(x)?.at_least(inner(y)?),
        Quantity::Quotient(x, divisor) => {
            let x = inner(x)?;
            x.constant()
                .map_or_else(|| zero.of(Unknown::Quotient(x, *divisor)), |it| zero.number(it / divisor))
        }
        Quantity::Sum(terms) => terms.iter().try_fold(zero, |sum, (scale, factors)| {
            Some(
                sum + factors
                    .iter()
                    .try_fold(zero.number(*scale), |product, it| Some(product * inner(it)?))?,
            )
        })?,
    })
}
