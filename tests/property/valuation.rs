//! The values of integers, conditions and assumptions at one point of a run.

use loopfacts_core::algebra::{Atom, AtomKind, Counter, Expr, Sign, bits};
use loopfacts_core::model::{Assumption, Function, ScevPredicate, Value};
use loopfacts_core::polyhedra::{Condition, Integer, Unknown};

use crate::property::bits::{fits_signed, fits_unsigned, signed, wrap};

fn choose(number: i128, order: u8) -> i128 {
    (0..i128::from(order)).fold(1, |product, at| product * (number - at) / (at + 1))
}

/// Each answer is `None` if it needs a value or a counter that does not exist there.
pub trait Valuation<'a>: Copy {
    fn function(self) -> &'a Function<'a>;
    fn value(self, value: Value<'a>) -> Option<u128>;
    fn counter(self, counter: Counter) -> Option<i128>;

    fn bits(self, expr: Expr<'a>) -> Option<u128> {
        let factor = |&atom: &Atom<'a>| {
            Some(match atom.kind() {
                AtomKind::Value(id, _) | AtomKind::Steady(id, _) => self.value(self.function().value(id))?,
                AtomKind::Nameless(_) => return None,
                AtomKind::Binomial(counter, order) => choose(self.counter(counter)?, order) as u128,
                AtomKind::Extension(sign, x) => self.read(x, sign)? as u128,
                AtomKind::Truncation(x) => self.bits(x)?,
                AtomKind::Operation(op, x, y) => bits::evaluate(op, self.bits(x)?, self.bits(y)?, x.width()),
            })
        };
        let sum = expr.terms().iter().try_fold(expr.constant_term(), |sum, term| {
            let product = term
                .factors
                .iter()
                .try_fold(term.coefficient, |product, atom| Some(product.wrapping_mul(factor(atom)?)));
            Some(sum.wrapping_add(product?))
        });
        Some(wrap(sum? as i128, expr.width().into()))
    }

    fn read(self, expr: Expr<'a>, sign: Sign) -> Option<i128> {
        self.bits(expr)
            .map(|bits| if sign == Sign::Signed { signed(bits, expr.width().into()) } else { bits as i128 })
    }

    fn number(self, number: Integer<'a>) -> Option<i128> {
        let factor = |&atom: &Atom<'a>| {
            Some(match Unknown::from(atom) {
                Unknown::Counter(counter) => self.counter(counter)?,
                Unknown::Binomial(counter, order) => choose(self.counter(counter)?, order),
                Unknown::Parameter(x, sign) => self.read(x, sign)?,
                Unknown::Min(x, y) => self.number(x)?.min(self.number(y)?),
                Unknown::Max(x, y) => self.number(x)?.max(self.number(y)?),
                Unknown::Floor(x, d) => self.number(x)?.div_euclid(d),
                Unknown::Quotient(x, d) => self.number(x)? / d,
            })
        };
        number.terms().try_fold(number.constant_term(), |sum, (coefficient, monomial)| {
            sum.checked_add(
                monomial.iter().try_fold(coefficient, |product, atom| product.checked_mul(factor(atom)?))?,
            )
        })
    }

    fn satisfies(self, condition: Condition<'a>) -> Option<bool> {
        let each =
            |parts: &[Condition<'a>]| parts.iter().map(|&it| self.satisfies(it)).collect::<Option<Vec<_>>>();
        Some(match condition {
            Condition::NonNegative(x) => self.number(x)? >= 0,
            Condition::Zero(x) => self.number(x)? == 0,
            Condition::NonZero(x) => self.number(x)? != 0,
            Condition::All(parts) => !each(parts)?.contains(&false),
            Condition::Any(parts) => each(parts)?.contains(&true),
        })
    }

    /// Only for an assumption about numbers.
    fn obeys(self, assumption: Assumption<'a>) -> Option<bool> {
        let fits = |number: i128, sign: Sign, width: u8| {
            width > 126
                || (if sign == Sign::Signed { fits_signed } else { fits_unsigned })(number, width.into())
        };
        Some(match assumption {
            Assumption::InBounds { subscript, span, size } => {
                (0..=self.number(size)? - self.number(span)?).contains(&self.number(subscript)?)
            }
            Assumption::NonNegative(number) => self.number(number)? >= 0,
            Assumption::Fits(fit) => fits(self.number(fit.number)?, fit.sign, fit.width),
            Assumption::Scev(ScevPredicate::NoWrap(l, expr, sign)) => {
                let line = expr.line(l.counter()).unwrap();
                let moved = self.read(line.step, Sign::Signed)? * self.counter(l.counter())?;
                fits(self.read(line.start, sign)? + moved, sign, expr.width())
            }
            Assumption::Scev(ScevPredicate::Positive(_, expr)) => self.read(expr, Sign::Signed)? > 0,
            Assumption::Scev(ScevPredicate::Multiple(_, expr, of)) => self.bits(expr)?.is_multiple_of(of),
            _ => true,
        })
    }
}
