//! The variables that can stand for a loop's counter in a formula.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::Wording;
use super::simplify::simplified;
use crate::algebra::{AtomKind, Expr, Line, Sign, bits};
use crate::facts::Width;
use crate::model::{Loop, Value, rows_with};

/// A variable of the source is worth this many more atoms than a loop's number.
const SLACK: u32 = 6;

/// Each formula tries every variable of a loop, so their number is capped.
const MAX_INDUCTIONS: usize = 8;

/// A named header phi that is an integer and advances by a constant.
#[derive(Clone)]
pub struct Induction<'a> {
    pub phi: Value<'a>,
    pub name: String,
    of: Loop<'a>,
    start: Expr<'a>,
    step: i128,
}

impl<'a> Induction<'a> {
    /// The variable's line at another width. There is none at a greater one if it may wrap.
    fn line_at(&self, width: Width) -> Option<Line<'a>> {
        let (phi, counter) = (self.phi, self.of.counter());
        if width <= phi.width() {
            return phi.evolution().truncated(width).line(counter);
        }
        Sign::BOTH.into_iter().find_map(|sign| {
            let by_flags = phi.closed_here(phi.widened(sign, width).form()).line(counter);
            by_flags.or_else(|| self.of.header().known().resized(phi.evolution(), sign, width).line(counter))
        })
    }

    /// `a + b*k = a + b/step * (variable - start)`, where the step divides `b`.
    fn put_into(&self, expr: Expr<'a>) -> Option<Expr<'a>> {
        let (width, counter) = (expr.width(), self.of.counter());
        let coefficients = expr.coefficients(counter);
        let line = Some(self).filter(|_| coefficients.len() > 1)?.line_at(width)?;
        let step = line.step.signed_constant()?;
        let variable = expr.algebra().atom(AtomKind::Value(self.phi.id, counter.header), width);
        let moved = variable - simplified(line.start);
        // 2 * C(k, 2) = k*k - k
        if let ([rest, slope, curve], 1) = (&coefficients[..], step) {
            let (half, _) = curve.split_multiple(2).filter(|&(_, remainder)| remainder == 0)?;
            return Some(*rest + *slope * moved + half * (moved * moved - moved));
        }
        let [rest, slope] = coefficients[..] else { return None };
        let divided = |coefficient: u128| {
            let whole = bits::signed(coefficient, width);
            (whole.checked_rem(step)? == 0).then(|| (whole / step) as u128)
        };
        let mut ratio = expr.number(divided(slope.constant_term())?);
        for term in slope.terms() {
            ratio = ratio + expr.product_of(divided(term.coefficient)?, term.factors);
        }
        Some(rest + ratio * moved)
    }
}

impl<'a> Wording<'a> {
    /// The best first. Those of the enclosing loops must be known.
    pub(super) fn inductions(&self, l: Loop<'a>, phis: &[Value<'a>]) -> Vec<Induction<'a>> {
        let branches = self
            .named(l)
            .exits
            .iter()
            .flat_map(|it| rows_with(&self.function.facts.branch, it.id, |row| row.0));
        let sides =
            branches.flat_map(|row| self.function.value(row.1).operands()).filter(|it| it.is_scalar());
        let tested = sides
            .flat_map(|side| side.form().atoms_within(|_| true))
            .filter_map(|it| self.function.value_of(it));
        let tested = tested.collect_vec();
        let induction = |&phi: &Value<'a>| {
            let mut name = self.plain_name(phi);
            let is_made_up = self.has_source() && self.source_name(phi).is_none();
            let is_numbered =
                is_made_up || name.trim_start_matches(['%', '?']).bytes().all(|byte| byte.is_ascii_digit());
            let line = phi.evolution().line(l.counter()).filter(|_| phi.is_integer() && !is_numbered)?;
            while self.inductions_around(l.parent()).any(|outer| outer.name == name) {
                name.push('\'');
            }
            let step = line.step.signed_constant().filter(|&step| step != 0)?;
            Some(Induction { phi, name, of: l, start: line.start, step })
        };
        let rank = |it: &Induction<'a>| {
            (
                self.source_name(it.phi).is_none(),
                !tested.contains(&it.phi),
                it.step.unsigned_abs(),
                !it.start.is_zero(),
            )
        };
        let best_first = phis.iter().filter_map(induction).ordered_by(rank);
        best_first.unique_by(|it| it.name.clone()).take(MAX_INDUCTIONS).collect()
    }

    pub(super) fn inductions_around(&self, place: Option<Loop<'a>>) -> impl Iterator<Item = &Induction<'a>> {
        std::iter::successors(place, |l| l.parent()).flat_map(|l| &self.named(l).inductions)
    }

    /// The variable that counts 0, 1, 2, … without wrapping, if the loop has one.
    pub fn plain_counter(&self, l: Loop<'a>, width: Width) -> Option<&str> {
        let counts = |it: &&Induction<'a>| it.step == 1 && it.start.is_zero() && it.line_at(width).is_some();
        self.named(l).inductions.iter().find(counts).map(|it| it.name.as_str())
    }

    /// Puts variables in place of the counters of the loops around a place, where that makes it little longer.
    pub(super) fn with_variables(&self, expr: Expr<'a>, place: Option<Loop<'a>>) -> Expr<'a> {
        let slack = if self.has_source() { SLACK } else { 0 };
        std::iter::successors(place, |l| l.parent()).fold(expr, |expr, l| {
            let candidates = self.named(l).inductions.iter().filter_map(|it| it.put_into(expr));
            candidates
                .min_by_key(|it| it.size())
                .filter(|it| it.size() <= expr.size() + slack)
                .unwrap_or(expr)
        })
    }

    /// Such as `i`, or `i from n - 1 by -1`.
    pub(super) fn loop_variable(&self, l: Loop<'a>) -> Option<String> {
        let Induction { name, start, step, .. } = self.named(l).inductions.first()?;
        let start = Some(self.formula(*start, l.parent())).filter(|start| start != "0" && start != name);
        let start = start.map(|start| format!(" from {start}"));
        let step = (*step != 1).then(|| format!(" by {step}"));
        Some(format!("{name}{}{}", start.unwrap_or_default(), step.unwrap_or_default()))
    }
}
