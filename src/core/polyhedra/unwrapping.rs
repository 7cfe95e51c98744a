//! Reads expressions of the machine as true integers.
//!
//! Terminates: each step goes to a part of the expression, or opens an extension, and those nest to a limit.

use super::integer::{Integer, Unknown};
use crate::algebra::{Atom, AtomKind, Counter, Expr, Knowledge, Sign, Term, bits};
use crate::facts::BinaryOp::{Ashr, Sdiv, Smax, Smin, Udiv, Umax, Umin};
use crate::facts::{MAX_WIDTH, Width};

/// A product of more terms than this is not multiplied out.
const MAX_PRODUCT_SIZE: u32 = 400;
/// How many extensions may be open at once.
const MAX_OPENED: usize = 6;

/// The statement that an integer is among the numbers of a width and sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fit<'a> {
    pub number: Integer<'a>,
    pub sign: Sign,
    pub width: Width,
}

impl Fit<'_> {
    /// The least and the greatest of those numbers, as far as an `i128` goes.
    pub fn ends(self) -> (i128, i128) {
        let least = bits::signed(self.sign.least(self.width), self.width);
        (least, self.sign.greatest(self.width).try_into().unwrap_or(i128::MAX))
    }
}

pub struct Unwrapper<'k, 'a> {
    known: &'k Knowledge<'a>,
    /// What does not vary since here may stay a parameter.
    since: Counter,
    /// Narrower arithmetic is meant to wrap, and is read with a remainder.
    int_width: Width,
    /// An opened product may come back as a part of itself, extended with the other sign.
    opened: Vec<Expr<'a>>,
    /// What the readings so far assume.
    pub assumed: Vec<Fit<'a>>,
}

impl<'k, 'a> Unwrapper<'k, 'a> {
    pub fn new(known: &'k Knowledge<'a>, since: Counter, int_width: Width) -> Self {
        Unwrapper { known, since, int_width, opened: Vec::new(), assumed: Vec::new() }
    }

    /// The number that the expression is, read with the sign.
    pub fn exact(&mut self, expr: Expr<'a>, sign: Sign) -> Integer<'a> {
        if let Some(AtomKind::Value(..) | AtomKind::Steady(..)) = expr.kind() {
            return self.parameter(expr, sign);
        }
        let fit = Fit { number: self.congruent(expr, sign), sign, width: expr.width() };
        let (fit, is_within) = self.centred(fit);
        if is_within {
            return fit.number;
        }
        let may_open = self.opened.len() < MAX_OPENED && !self.opened.contains(&expr);
        if may_open && expr.width() < MAX_WIDTH && expr.as_atom().is_none() {
            let opened = self.known.resized(expr, sign, MAX_WIDTH);
            if opened != expr.resized(sign, MAX_WIDTH) {
                self.opened.push(expr);
                let number = self.congruent(opened, Sign::Signed);
                self.opened.pop();
                return number;
            }
        }
        if !expr.varies_in(self.since) {
            return self.parameter(expr, sign);
        }
        if expr.width() < self.int_width {
            let (number, period) = (fit.number, 1 << expr.width());
            return number - number.of(Unknown::Floor(number.plus(-fit.ends().0), period)).times(period);
        }
        self.assumed.push(fit);
        fit.number
    }

    /// An integer that equals the expression modulo 2^width. Values are read with the sign.
    pub fn congruent(&mut self, expr: Expr<'a>, sign: Sign) -> Integer<'a> {
        let signed = |number: u128| bits::signed(number, expr.width());
        let product = |term: &Term<'a>| {
            let mut product: Option<Integer<'a>> = None;
            for &atom in term.factors {
                let factor = self.factor(expr.lift(atom), atom, sign);
                let is_small =
                    product.map_or(1, Integer::size).saturating_mul(factor.size()) <= MAX_PRODUCT_SIZE;
                let factor = if is_small { factor } else { self.parameter(expr.lift(atom), sign) };
                product = Some(product.map_or(factor, |product| product * factor));
            }
            (signed(term.coefficient), product.expect("a term has a factor"))
        };
        Integer::sum(expr.algebra(), signed(expr.constant_term()), expr.terms().iter().map(product))
    }

    /// Moves the number by a multiple of 2^width until its span meets the fit, and says if it lies within.
    fn centred(&self, fit: Fit<'a>) -> (Fit<'a>, bool) {
        let Some((least, greatest)) = fit.number.span(self.known) else { return (fit, false) };
        let (floor, ceiling) = fit.ends();
        let periods = |end: i128| end.checked_sub(floor).map_or(0, |it| (it >> fit.width) << fit.width);
        let shift = match () {
            _ if fit.width > 120 => 0,
            _ if greatest < floor => periods(greatest),
            _ if least > ceiling => periods(least),
            _ => 0,
        };
        let is_within = least.saturating_sub(shift) >= floor && greatest.saturating_sub(shift) <= ceiling;
        (Fit { number: fit.number.plus(shift.wrapping_neg()), ..fit }, is_within)
    }

    /// A number that is not negative has one reading.
    fn parameter(&self, expr: Expr<'a>, sign: Sign) -> Integer<'a> {
        let is_signed = sign == Sign::Signed || self.known.range(expr).is_nonnegative();
        Integer::new(expr.algebra(), 0)
            .of(Unknown::Parameter(expr, if is_signed { Sign::Signed } else { sign }))
    }

    fn factor(&mut self, whole: Expr<'a>, atom: Atom<'a>, sign: Sign) -> Integer<'a> {
        let zero = Integer::new(whole.algebra(), 0);
        let unknown = match atom.kind() {
            AtomKind::Binomial(counter, order) => Unknown::Binomial(counter, order),
            AtomKind::Extension(inner, x) => return self.exact(x, inner),
            AtomKind::Truncation(x) => return self.congruent(x, sign),
            AtomKind::Operation(op @ (Smin | Smax | Umin | Umax), x, y) => {
                let inner = if matches!(op, Smin | Smax) { Sign::Signed } else { Sign::Unsigned };
                let (low, high) = (self.known.range(x), self.known.range(y));
                let at_most = crate::facts::Predicate::less(inner, false);
                let is_min = op == inner.min_op();
                match () {
                    _ if low.always(at_most, &high) => return self.exact(if is_min { x } else { y }, inner),
                    _ if high.always(at_most, &low) => return self.exact(if is_min { y } else { x }, inner),
                    _ if is_min => Unknown::Min(self.exact(x, inner), self.exact(y, inner)),
                    _ => Unknown::Max(self.exact(x, inner), self.exact(y, inner)),
                }
            }
            AtomKind::Operation(op, x, y) => match (op, y.signed_constant()) {
                (Udiv, Some(d @ 1..)) => Unknown::Floor(self.exact(x, Sign::Unsigned), d),
                (Ashr, Some(shift @ 0..120)) => Unknown::Floor(self.exact(x, Sign::Signed), 1 << shift),
                (Sdiv, Some(d @ 1..)) => match self.exact(x, Sign::Signed) {
                    x if x.span(self.known).is_some_and(|span| span.0 >= 0) => Unknown::Floor(x, d),
                    x => Unknown::Quotient(x, d),
                },
                _ => return self.parameter(whole, sign),
            },
            _ => return self.parameter(whole, sign),
        };
        zero.of(unknown)
    }
}
