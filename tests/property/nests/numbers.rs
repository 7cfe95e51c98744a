//! The values of integers, conditions and provisos in a run. `None` where one names a load that never ran.

use loopfacts::algebra::{Atom, AtomKind, Counter, Expr, Sign, bits};
use loopfacts::analysis::Proof;
use loopfacts::model::{Assumption, Proviso, Value};
use loopfacts::polyhedra::{Condition, Integer, Unknown};

use super::visits::{Run, Visit};
use crate::bits::{fits_signed, fits_unsigned, signed, wrap};

/// Some iterations of the scope's loops, which need not have happened.
#[derive(Clone, Copy)]
pub struct Point<'p, 'r, 'a> {
    pub run: Run<'r, 'a>,
    pub iterations: &'p [i128],
}

fn choose(number: i128, order: u8) -> i128 {
    (0..i128::from(order)).fold(1, |product, at| product * (number - at) / (at + 1))
}

impl<'a> Point<'_, '_, 'a> {
    /// A value from before the scope, or one that the scope takes to be the same whenever it is computed.
    pub fn value(self, value: Value<'a>) -> Option<u128> {
        let is_inside = value.atom().varies_in(self.run.scope.since());
        let visit = self.run.visits.iter().find(|it| !is_inside || Some(it.block) == value.block())?;
        Some(visit.values[self.run.execution.id(value)])
    }

    fn counter(self, counter: Counter) -> i128 {
        let is_inside = counter.header >= self.run.scope.since().header;
        (if is_inside { self.iterations } else { &self.run.visits[0].iterations })[counter.of.index()]
    }

    fn bits(self, expr: Expr<'a>) -> Option<u128> {
        let factor = |&atom: &Atom<'a>| {
            Some(match atom.kind() {
                AtomKind::Value(id, _) | AtomKind::Steady(id, _) => {
                    self.value(self.run.scope.function().value(id))?
                }
                AtomKind::Nameless(_) => return None,
                AtomKind::Binomial(counter, order) => choose(self.counter(counter), order) as u128,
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

    pub fn number(self, number: Integer<'a>) -> Option<i128> {
        let factor = |&atom: &Atom<'a>| {
            Some(match Unknown::from(atom) {
                Unknown::Counter(counter) => self.counter(counter),
                Unknown::Binomial(counter, order) => choose(self.counter(counter), order),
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

    pub fn satisfies(self, condition: Condition<'a>) -> Option<bool> {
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

    /// Only for a proviso about numbers.
    pub fn obeys(self, proviso: Proviso<'a>) -> Option<bool> {
        let fits = |number: i128, sign: Sign, width: u8| {
            width > 126
                || (if sign == Sign::Signed { fits_signed } else { fits_unsigned })(number, width.into())
        };
        Some(match proviso {
            Proviso::InBounds { subscript, span, size } => {
                (0..=self.number(size)? - self.number(span)?).contains(&self.number(subscript)?)
            }
            Proviso::NonNegative(number) => self.number(number)? >= 0,
            Proviso::Fits(fit) => fits(self.number(fit.number)?, fit.sign, fit.width),
            Proviso::Counting(Assumption::NoWrap(l, expr, sign)) => {
                let line = expr.line(l.counter()).unwrap();
                let moved = self.read(line.step, Sign::Signed)? * self.counter(l.counter());
                fits(self.read(line.start, sign)? + moved, sign, expr.width())
            }
            Proviso::Counting(Assumption::Positive(_, expr)) => self.read(expr, Sign::Signed)? > 0,
            Proviso::Counting(Assumption::Multiple(_, expr, of)) => self.bits(expr)?.is_multiple_of(of),
            _ => true,
        })
    }
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn at(self, visit: &'r Visit<'a>) -> Point<'r, 'r, 'a> {
        Point { run: self, iterations: &visit.iterations }
    }

    /// Whether no store of the run touches what the load reads.
    pub fn leaves_alone(self, load: Value<'a>) -> bool {
        let read = self.touches().find(|it| it.1.access.instruction == load);
        read.is_some_and(|read| !self.touches().any(|it| it.1.access.may_write() && it.1.meets(read.1)))
    }

    /// Whether the provisos that are not proved hold wherever they may be meant to. Overlaps are left aside.
    pub fn honours(self, provisos: &[(Proviso<'a>, Proof)]) -> bool {
        let function = self.scope.function();
        let applies = |proviso: Proviso<'a>, visit: &Visit<'a>| match proviso {
            Proviso::Counting(assumption) => visit.block == assumption.about().header(),
            _ => proviso.inequalities().into_iter().flatten().all(|number| {
                number.all_leaves(&mut |atom| match atom.into() {
                    Unknown::Counter(k) if atom.varies_in(self.scope.since()) => {
                        function.natural_loop(k.of).contains(visit.block)
                    }
                    _ => true,
                })
            }),
        };
        provisos.iter().filter(|it| it.1 != Proof::Proved).all(|&(proviso, _)| match proviso {
            Proviso::Invariant(load) => self.leaves_alone(load),
            Proviso::AddressFits(access) => {
                self.touches().filter(|it| it.1.access == access).all(|(visit, touch)| {
                    let subscripted =
                        self.execution.analysis.accesses[access.number as usize].subscripted.as_ref();
                    subscripted.and_then(|it| self.at(visit).address(it.subscripts))
                        == Some(touch.address as i128)
                })
            }
            _ => self
                .visits
                .iter()
                .filter(|it| applies(proviso, it))
                .all(|it| self.at(it).obeys(proviso) == Some(true)),
        })
    }
}
