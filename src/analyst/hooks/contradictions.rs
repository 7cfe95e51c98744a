//! Statements that the analyses refute without any hook.

use itertools::Itertools;
use loopfacts_core::summary::Behaviour;

use super::{Claim, Statement};
use crate::algebra::{Atom, AtomKind, Expr, Memo, Range, Sign, Term};
use crate::analysis::Analysis;
use crate::facts::{self, BinaryOp, Effect, Operator};
use crate::files::Diagnostic;
use crate::model::{Function, Value, rows_with};
use crate::report::Wording;

/// `analysis` is that of the probe, in which each statement's formula has the given value.
pub fn contradictions<'s>(
    analysis: &Analysis<'_>,
    statements: &'s [Statement],
    results: &[Option<facts::Value>],
) -> Vec<(&'s Statement, Diagnostic)> {
    let judge = Judge { analysis, function: analysis.function, wording: Wording::new(analysis), statements };
    let refuted = |(statement, result): (&'s Statement, &Option<facts::Value>)| {
        let cause = judge.refutation(statement, result.map(|it| judge.function.value(it)))?;
        Some((statement, statement.error(judge.function.facts, &cause)))
    };
    statements.iter().zip(results).filter_map(refuted).collect()
}

struct Judge<'j, 'a> {
    analysis: &'j Analysis<'a>,
    function: &'a Function<'a>,
    wording: Wording<'a>,
    statements: &'j [Statement],
}

impl<'a> Judge<'_, 'a> {
    fn refutation(&self, statement: &Statement, result: Option<Value<'a>>) -> Option<String> {
        if let Claim::Runs(_) = statement.claim {
            let l = self.function.block(statement.header()).headed_loop()?;
            let (findings, stated) = (&self.analysis.loops[l.id.index()], result?);
            return match (findings.count, findings.constant_max) {
                (Some((count, _)), _) => self
                    .differ(l.known().resized(count, Sign::Unsigned, stated.width()), stated.evolution())
                    .then(|| format!("it is proved to run {} times", self.wording.runs(count, l))),
                (_, most) => most
                    .filter(|&it| it < stated.range().umin)
                    .map(|it| format!("it is proved to repeat at most {it} times")),
            };
        }
        let value = Some(self.function.value(statement.value())).filter(|it| it.is_live())?;
        let proved = || {
            format!("it is proved to be {}", self.wording.formula(value.evolution(), value.innermost_loop()))
        };
        let differs = || {
            result.is_some_and(|it| {
                self.differ(value.evolution(), it.evolution())
                    || lies_outside(value, it.range().smin, it.range().smax)
            })
        };
        match statement.claim {
            Claim::Computes(_) | Claim::Equals(_) if differs() => Some(proved()),
            Claim::Pure | Claim::Computes(_) | Claim::Touches(..) => self.unstated_effect(value),
            Claim::InRange(low, high) => lies_outside(value, low, high).then(proved),
            Claim::DisjointFrom(other) => {
                let (own, other) = (value.evolution(), self.function.value(other).evolution());
                let is_pointer =
                    |atom: Atom<'a>| self.function.value_behind(atom).is_some_and(Value::is_pointer);
                let is_related = own.width() == other.width()
                    && own.atoms().any(is_pointer)
                    && !(own - other).atoms().any(is_pointer);
                is_related.then(|| "the two are proved to point into one object".to_owned())
            }
            Claim::Accumulates(ref operator) => self.other_use(value, operator),
            Claim::DistinctIndices => {
                let (l, range) = (value.innermost_loop()?, Some(value).filter(|it| it.is_integer())?.range());
                let count = self.analysis.loops[l.id.index()].count?.0.constant()?;
                let moves = value.loaded_from()?.differences(l.counter())?.get(1)?.constant().is_some();
                let values = range.umax - range.umin;
                (moves && l.always_runs(value.block()?) && count > values.saturating_add(1))
                    .then(|| format!("it has only {} values for {count} cells or more", values + 1))
            }
            _ => None,
        }
    }

    /// Whether they are different polynomials of what callers and loops choose freely, where counts are positive.
    fn differ(&self, proved: Expr<'a>, stated: Expr<'a>) -> bool {
        let gap = bare(proved) - bare(stated);
        let is_free = |atom: Atom<'a>| {
            atom.is_counter() || self.function.value_of(atom).is_some_and(|it| it.block().is_none())
        };
        !gap.is_zero()
            && gap
                .atoms_within(|_| true)
                .into_iter()
                .all(|it| is_free(it) || matches!(it.kind(), AtomKind::Extension(..)))
    }

    /// What the callee's summary has and no statement does.
    fn unstated_effect(&self, call: Value<'a>) -> Option<String> {
        let name = self.wording.callee(call)?;
        if call.behaves(Behaviour::Summarised)
            && call.behaves(Behaviour::WritesState)
            && !call.behaves(Behaviour::WritesAnywhere)
        {
            return Some(format!("{name}() does I/O or keeps hidden state"));
        }
        let is_stated = |pointer: Value<'a>, effect: Effect| {
            let is_passed =
                |position: i128| call.arguments().any(|it| i128::from(it.0) == position && it.1 == pointer);
            let mut own = self.statements.iter().filter(|it| it.value() == call.id);
            own.any(|it| matches!(it.claim, Claim::Touches(stated, position, _) if stated >= effect && is_passed(position)))
        };
        let base = |it: Value<'a>| it.gep().filter(|_| it.is_added()).map_or(it, |it| it.0);
        let mut touches = call.touches().iter().map(|it| (base(self.function.value(it.pointer)), it.effect));
        let (pointer, effect) =
            touches.find(|it| !call.behaves(Behaviour::anywhere(it.1)) && !is_stated(it.0, it.1))?;
        Some(format!("by its own summary, {name}() {effect}s {}", self.wording.name(pointer)))
    }

    fn other_use(&self, phi: Value<'a>, operator: &str) -> Option<String> {
        let l = phi.innermost_loop()?;
        let found =
            self.analysis.loops[l.id.index()].concurrency.reductions.iter().find(|it| it.accumulator == phi);
        if let Some((found, stated)) = found.zip(operator.parse::<Operator>().ok()) {
            return (found.operator != stated)
                .then(|| format!("it is proved to accumulate with {}", found.operator));
        }
        let partial = phi.operands().filter(|&it| l.defines(it)).chain([phi]).collect_vec();
        let is_stored = |store: Value<'a>| {
            let scalars = rows_with(&self.function.facts.stored_value, store.id, |row| row.0).iter();
            scalars
                .map(|row| self.function.value(row.1))
                .chain(store.operands())
                .any(|it| partial.contains(&it))
        };
        let mut stores = self
            .analysis
            .accesses
            .iter()
            .map(|it| it.access)
            .filter(|it| l.contains(it.block) && it.may_write());
        let store = stores.find(|it| it.address.varies_in(l.counter()) && is_stored(it.instruction))?;
        Some(format!("its partial results are stored in {}", self.wording.cell(store)))
    }
}

/// With `x` for each `max(x, 0)`, and extensions that all keep the sign.
fn bare<'a>(expr: Expr<'a>) -> Expr<'a> {
    let opened = |atom: Atom<'a>| match atom.kind() {
        AtomKind::Operation(BinaryOp::Smax, x, y)
            if x.constant().or(y.constant()).is_some_and(|it| it <= 1) =>
        {
            Some(bare(if x.constant().is_some() { y } else { x }))
        }
        AtomKind::Extension(_, inner) => {
            let (inner, wide) = (bare(inner), |it: Expr<'a>| it.resized(Sign::Signed, atom.width()));
            let product = |term: &Term<'a>| {
                term.factors
                    .iter()
                    .fold(wide(inner.number(term.coefficient)), |all, &it| all * wide(inner.lift(it)))
            };
            Some(
                inner
                    .terms()
                    .iter()
                    .map(product)
                    .fold(wide(inner.number(inner.constant_term())), |sum, it| sum + it),
            )
        }
        _ => None,
    };
    expr.rewritten(&opened, &Memo::default())
}

/// Whether some value that it surely takes is outside the bounds, however it is read.
fn lies_outside(value: Value<'_>, low: i128, high: i128) -> bool {
    if !value.is_integer() {
        return false;
    }
    let start = value
        .innermost_loop()
        .filter(|_| value.is_header_phi())
        .and_then(|l| value.evolution().differences(l.counter()));
    let range =
        start.and_then(|it| it[0].constant()).map_or(value.range(), |it| Range::exactly(it, value.width()));
    let misses = |least: i128, greatest: i128| greatest < low || high < least;
    misses(range.smin, range.smax)
        && misses(range.umin.min(i128::MAX as u128) as i128, range.umax.min(i128::MAX as u128) as i128)
}
