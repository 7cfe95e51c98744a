//! Proofs of comparisons, by reading expressions that cannot wrap as sums of true integers.
//!
//! Terminates: a proof has a depth, lifting goes to parts, and what a proof lifts starts no proof of its own.

use super::bits::{self, Sign};
use super::comparison::Comparison;
use super::expr::{Atom, AtomKind, Expr};
use super::knowledge::Knowledge;
use super::rewrite::Memo;
use crate::facts::{BinaryOp, Predicate, Width};

/// How many known inequalities, or cases of a minimum or maximum, one proof may use.
const PROOF_DEPTH: u32 = 2;

/// An expression read as a number, with its bounds.
#[derive(Clone, Copy, PartialEq)]
struct Variable<'a> {
    expr: Expr<'a>,
    sign: Sign,
    least: i128,
    greatest: i128,
}

/// A sum of true integers. Any operation that would overflow gives `None`.
#[derive(Clone)]
pub(super) struct Linear<'a> {
    constant: i128,
    terms: Vec<(i128, Variable<'a>)>,
}

impl<'a> Linear<'a> {
    fn constant(constant: i128) -> Self {
        Linear { constant, terms: Vec::new() }
    }

    fn plus(mut self, scale: i128, other: &Linear<'a>) -> Option<Self> {
        self.constant = self.constant.checked_add(bits::product(other.constant, scale)?)?;
        for &(coefficient, variable) in &other.terms {
            let added = bits::product(coefficient, scale)?;
            match self.terms.iter_mut().find(|(_, known)| *known == variable) {
                Some((sum, _)) => *sum = sum.checked_add(added)?,
                None => self.terms.push((added, variable)),
            }
        }
        self.terms.retain(|(coefficient, _)| *coefficient != 0);
        Some(self)
    }

    fn extreme(&self, greatest: bool) -> Option<i128> {
        self.terms.iter().try_fold(self.constant, |sum, (coefficient, variable)| {
            let end = if (*coefficient > 0) == greatest { variable.greatest } else { variable.least };
            sum.checked_add(bits::product(*coefficient, end)?)
        })
    }

    fn as_expr(&self, like: Expr<'a>, width: Width) -> Expr<'a> {
        let parts = self.terms.iter().map(|(scale, it)| (*scale as u128, it.expr.resized(it.sign, width)));
        like.algebra().sum(width, self.constant as u128, parts)
    }
}

/// Whether showing that a sum does not wrap may use the known comparisons, or ranges alone.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Ranges,
    Comparisons,
}

impl<'a> Knowledge<'a> {
    pub fn holds(&self, comparison: Comparison<Expr<'a>>) -> bool {
        self.proves(comparison.left, comparison.predicate, comparison.right)
    }

    pub fn proves(&self, left: Expr<'a>, predicate: Predicate, right: Expr<'a>) -> bool {
        if left == right {
            return !predicate.is_strict();
        }
        if self.range(left).always(predicate, &self.range(right)) {
            return true;
        }
        let goal = Comparison::new(left, predicate, right).ascending();
        match predicate {
            Predicate::Eq => self.range(left - right).umax == 0,
            Predicate::Ne => !self.range(left - right).contains(0),
            _ => self.shows(&|effort| self.slack(goal, effort), &|it| self.is_nonnegative(it, PROOF_DEPTH)),
        }
    }

    /// Whether the expression, read as signed, is always at most `low`, or always at least `high`.
    pub fn is_beyond(&self, expr: Expr<'a>, low: i128, high: i128) -> bool {
        let range = self.range(expr);
        let passes = |number: &Linear<'a>| {
            let mut gaps = [(-high, 1), (low, -1)]
                .into_iter()
                .filter_map(|it| Linear::constant(it.0).plus(it.1, number));
            gaps.any(|it| self.is_nonnegative(&it, PROOF_DEPTH))
        };
        range.smax <= low
            || range.smin >= high
            || self.shows(&|it| self.lifted(expr, Sign::Signed, it), &passes)
    }

    fn shows(
        &self,
        lift: &dyn Fn(Effort) -> Option<Linear<'a>>,
        passes: &dyn Fn(&Linear<'a>) -> bool,
    ) -> bool {
        let plain = lift(Effort::Ranges);
        // More effort helps only with a sum that may wrap.
        let has_whole_sum = |it: &Linear<'a>| it.terms.iter().any(|it| it.1.expr.as_atom().is_none());
        plain.as_ref().is_some_and(passes)
            || plain.as_ref().is_none_or(has_whole_sum)
                && lift(Effort::Comparisons).as_ref().is_some_and(passes)
    }

    /// Whether `high - low`, as true numbers, is a multiple of `divisor`.
    pub fn divides_distance(&self, divisor: u128, low: Expr<'a>, high: Expr<'a>, sign: Sign) -> bool {
        if divisor.is_power_of_two() {
            return self.has_trailing_zeros(high - low, divisor.trailing_zeros());
        }
        let distance =
            self.slack(Comparison::new(low, Predicate::less(sign, false), high), Effort::Comparisons);
        let (Some(distance), Ok(divisor)) = (distance, i128::try_from(divisor)) else { return false };
        let is_multiple =
            |sum: &Linear<'a>| sum.constant % divisor == 0 && sum.terms.iter().all(|(c, _)| c % divisor == 0);
        // A remainder that is known to be 0 may be taken away.
        let without_remainder = |zero: &Comparison<Expr<'a>>| {
            let remainder = zero.left - zero.right;
            let dividend = remainder.atoms().find_map(|atom| match atom.kind() {
                AtomKind::Operation(op, x, d) if d.constant()?.is_multiple_of(divisor as u128) => {
                    let sign = [(BinaryOp::Udiv, Sign::Unsigned), (BinaryOp::Sdiv, Sign::Signed)];
                    let (_, sign) = sign.into_iter().find(|(division, _)| *division == op)?;
                    let exact = d.signed_constant()? > 0 && remainder == x - d * x.lift(atom);
                    exact.then(|| self.lifted(x, sign, Effort::Ranges))?
                }
                _ => None,
            })?;
            distance.clone().plus(-1, &dividend)
        };
        let equalities = self.comparisons.iter().filter(|known| known.predicate == Predicate::Eq);
        is_multiple(&distance) || equalities.filter_map(without_remainder).any(|rest| is_multiple(&rest))
    }

    /// The extension of an expression, carried down to its atoms where it cannot wrap.
    pub fn resized(&self, expr: Expr<'a>, sign: Sign, width: Width) -> Expr<'a> {
        let exact = (width > expr.width() && expr.as_atom().is_none())
            .then(|| self.exact(expr, sign, Effort::Comparisons));
        exact.flatten().map_or_else(|| expr.resized(sign, width), |sum| sum.as_expr(expr, width))
    }

    /// `left op right` for a minimum or maximum, decided where the order is known.
    pub fn extreme(&self, op: BinaryOp, left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
        let sign = if matches!(op, BinaryOp::Smin | BinaryOp::Smax) { Sign::Signed } else { Sign::Unsigned };
        let ordered = [(left, right), (right, left)]
            .into_iter()
            .find(|&(a, b)| self.proves(a, Predicate::less(sign, false), b));
        ordered
            .map_or_else(|| left.apply(op, right), |(low, high)| if op == sign.min_op() { low } else { high })
    }

    /// `dividend /u divisor`, term by term where the dividend cannot wrap.
    pub fn quotient(&self, dividend: Expr<'a>, divisor: Expr<'a>) -> Expr<'a> {
        let by_terms = || {
            let divisor = divisor.signed_constant().filter(|&divisor| divisor > 1)?;
            let mut sum = self.exact(dividend, Sign::Unsigned, Effort::Comparisons)?;
            sum.constant = sum.constant.div_euclid(divisor);
            for (coefficient, _) in &mut sum.terms {
                *coefficient = (*coefficient % divisor == 0).then(|| *coefficient / divisor)?;
            }
            Some(sum.as_expr(dividend, dividend.width()))
        };
        by_terms().unwrap_or_else(|| dividend.apply(BinaryOp::Udiv, divisor))
    }

    /// The expression without the minima and maxima whose outcome is known, and with extensions opened.
    pub fn simplified(&self, expr: Expr<'a>) -> Expr<'a> {
        use BinaryOp::{Smax, Smin, Umax, Umin};
        let simpler = |atom: Atom<'a>| {
            let result = match atom.kind() {
                AtomKind::Operation(op @ (Smin | Smax | Umin | Umax), x, y) => self.extreme(op, x, y),
                AtomKind::Extension(sign, x) if x.constant_term() != 0 => self.resized(x, sign, atom.width()),
                _ => return None,
            };
            (result.as_atom() != Some(atom)).then_some(result)
        };
        expr.rewritten(&simpler, &Memo::default())
    }

    /// What is at least 0 exactly when an ascending comparison holds.
    fn slack(&self, comparison: Comparison<Expr<'a>>, effort: Effort) -> Option<Linear<'a>> {
        let sign = comparison.predicate.sign()?;
        let gap = Linear::constant(-i128::from(comparison.predicate.is_strict()));
        gap.plus(1, &self.lifted(comparison.right, sign, effort)?)?
            .plus(-1, &self.lifted(comparison.left, sign, effort)?)
    }

    fn inequalities(&self) -> &[Linear<'a>] {
        self.inequalities.get_or_init(|| {
            let mut all: Vec<Comparison<Expr<'a>>> = Vec::new();
            for &known in &self.comparisons {
                // The ranges already say all there is about a comparison of one atom with a constant.
                if known.left.terms().len() + known.right.terms().len() < 2 {
                    continue;
                }
                let at_most = |sign| Comparison { predicate: Predicate::less(sign, false), ..known };
                match known.predicate {
                    Predicate::Ne => {}
                    Predicate::Eq => all.extend(
                        Sign::BOTH
                            .map(at_most)
                            .into_iter()
                            .flat_map(|it| [it, Comparison { left: it.right, right: it.left, ..it }]),
                    ),
                    _ => all.push(known),
                }
            }
            all.into_iter().filter_map(|known| self.slack(known, Effort::Ranges)).collect()
        })
    }

    fn is_nonnegative(&self, goal: &Linear<'a>, depth: u32) -> bool {
        if goal.extreme(false).is_some_and(|least| least >= 0) {
            return true;
        }
        // goal = (goal - m * known) + m * known, with m > 0 chosen to cancel a variable.
        let follows_from = |known: &Linear<'a>, coefficient: i128, variable: Variable<'a>| {
            let own = known.terms.iter().find(|(_, it)| *it == variable).map(|(own, _)| *own);
            let times =
                own.filter(|own| coefficient.checked_rem(*own) == Some(0)).map(|own| coefficient / own);
            let rest = times.filter(|&times| times > 0).and_then(|times| goal.clone().plus(-times, known));
            rest.is_some_and(|rest| self.is_nonnegative(&rest, depth - 1))
        };
        depth > 0
            && goal.terms.iter().any(|&(coefficient, variable)| {
                self.inequalities().iter().any(|known| follows_from(known, coefficient, variable))
                    || self.by_definition(goal, coefficient, variable, depth).unwrap_or(false)
            })
    }

    /// Replaces a minimum, maximum or quotient by what bounds it.
    fn by_definition(
        &self,
        goal: &Linear<'a>,
        coefficient: i128,
        variable: Variable<'a>,
        depth: u32,
    ) -> Option<bool> {
        let AtomKind::Operation(op, x, y) = variable.expr.kind()? else { return None };
        let rest = goal
            .clone()
            .plus(coefficient.checked_neg()?, &Linear { constant: 0, terms: vec![(1, variable)] })?;
        let sign = if matches!(op, BinaryOp::Smin | BinaryOp::Smax) { Sign::Signed } else { Sign::Unsigned };
        let same_reading = sign == variable.sign || self.range(variable.expr).is_nonnegative();
        let holds_with = |scale: i128, operand: Expr<'a>, shift: i128| {
            let operand = self.lifted(operand, sign, Effort::Ranges)?.plus(1, &Linear::constant(shift))?;
            Some(self.is_nonnegative(&rest.clone().plus(scale, &operand)?, depth - 1))
        };
        match op {
            _ if !same_reading => None,
            // d * (x / d) lies from x - d + 1 to x.
            BinaryOp::Udiv => match y.signed_constant().filter(|&d| d > 0 && coefficient % d == 0) {
                Some(d) => holds_with(coefficient / d, x, if coefficient > 0 { 1 - d } else { 0 }),
                None => holds_with(Some(coefficient).filter(|&c| c < 0)?, x, 0),
            },
            _ if op != sign.min_op() && op != sign.max_op() => None,
            _ if (op == sign.max_op()) == (coefficient > 0) => {
                Some(holds_with(coefficient, x, 0)? || holds_with(coefficient, y, 0)?)
            }
            _ => Some(holds_with(coefficient, x, 0)? && holds_with(coefficient, y, 0)?),
        }
    }

    fn lifted(&self, expr: Expr<'a>, sign: Sign, effort: Effort) -> Option<Linear<'a>> {
        self.atoms.effort.set(self.atoms.effort.get().saturating_sub(expr.size() as usize));
        match expr.kind() {
            _ if self.atoms.is_effort_spent() => None,
            Some(AtomKind::Extension(inner, x)) if inner == sign || self.range(expr).is_nonnegative() => {
                self.lifted(x, inner, effort)
            }
            Some(_) => self.variable(expr, sign),
            None => self.exact(expr, sign, effort).or_else(|| self.variable(expr, sign)),
        }
    }

    fn variable(&self, expr: Expr<'a>, sign: Sign) -> Option<Linear<'a>> {
        let range = self.range(expr);
        let sign = if range.is_nonnegative() { Sign::Unsigned } else { sign };
        let (least, greatest) = match sign {
            Sign::Signed => (range.smin, range.smax),
            Sign::Unsigned => (range.umin.try_into().ok()?, range.umax.try_into().ok()?),
        };
        Some(Linear { constant: 0, terms: vec![(1, Variable { expr, sign, least, greatest })] })
    }

    /// The sum of the terms, if it stays within one stretch of 2^width numbers of the given sign.
    fn exact(&self, expr: Expr<'a>, sign: Sign, effort: Effort) -> Option<Linear<'a>> {
        let width = expr.width();
        let mut sum = Linear::constant(bits::signed(expr.constant_term(), width));
        for term in expr.terms() {
            let product = expr.product_of(1, term.factors);
            let range = self.range(product);
            let tighter =
                [sign, Sign::Signed, Sign::Unsigned].into_iter().min_by_key(|&sign| range.span(sign))?;
            let lifted = match term.factors {
                [_] => self.lifted(product, tighter, effort),
                _ => self.variable(product, tighter),
            };
            sum = sum.plus(bits::signed(term.coefficient, width), &lifted?)?;
        }
        let floor = if sign == Sign::Signed { bits::signed(bits::sign_bit(width), width) } else { 0 };
        let ceiling = i128::try_from(sign.greatest(width)).unwrap_or(i128::MAX);
        if let (Some(least), Some(greatest)) = (sum.extreme(false), sum.extreme(true)) {
            let shift = if width < 127 { (least.checked_sub(floor)? >> width) << width } else { 0 };
            if least - shift >= floor && greatest.checked_sub(shift)? <= ceiling {
                return sum.plus(-1, &Linear::constant(shift));
            }
        }
        let fits = effort == Effort::Comparisons
            && self.is_nonnegative(&sum.clone().plus(-1, &Linear::constant(floor))?, PROOF_DEPTH)
            && self.is_nonnegative(&Linear::constant(ceiling).plus(-1, &sum)?, PROOF_DEPTH);
        fits.then_some(sum)
    }
}
