//! How often a loop runs. The analysis counts back edges; a reader counts runs of the body.

use super::assumptions;
use crate::algebra::Expr;
use crate::analysis::{LoopFindings, Proof};
use crate::content::Role::{Bad, Doubtful, Faint, Good};
use crate::content::{Grade, Line, Role};
use crate::model::ScevPredicate;
use crate::wording::{Testing, Wording};

/// Beside a formula, a constant bound from here on only restates the range of a type.
const UNTELLING_BOUND: u128 = 1 << 24;

pub fn lines<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Vec<Line> {
    let l = findings.of;
    let note = match wording.testing(l) {
        Testing::AtTheTop => "(tests at the top)",
        Testing::Midway => "(tests midway: the part before the test runs once more)",
        Testing::AtTheBottom => "(tests at the bottom: back edges + 1)",
    };
    let is_rotated = wording.testing(l) == Testing::AtTheBottom;
    let claim = |verb: &str, role: Role, back_edges: Expr<'a>, remarks: &str| {
        let runs = wording.runs(back_edges, l);
        let times = if runs == "1" { "time" } else { "times" };
        Line::from(verb) + " " + role.span(runs) + format!(" {times}{remarks} ") + Faint.span(note)
    };
    let most = findings.constant_max.map(|most| wording.runs(l.function.algebra.constant(most, 128), l));
    let cap = |formula: Expr<'a>| {
        let is_telling = formula.constant().is_none() && findings.constant_max < Some(UNTELLING_BOUND);
        most.as_ref()
            .filter(|_| is_telling)
            .map(|most| format!(", never more than {most}"))
            .unwrap_or_default()
    };

    if let Some((count, _)) = findings.count {
        let multiple =
            findings.trip_multiple.filter(|&of| of > 1 && is_rotated && count.constant().is_none());
        let multiple = multiple.map(|of| format!(", a multiple of {of}")).unwrap_or_default();
        let usual = findings
            .conditional
            .iter()
            .flat_map(|it| assumptions::lines(wording, claim("runs", Doubtful, it.answer, ""), it));
        return [claim("runs", Good, count, &(multiple + &cap(count)))].into_iter().chain(usual).collect();
    }
    let mut lines = Vec::new();
    let is_settled =
        |it: &(ScevPredicate<'a>, Proof)| it.1 == Proof::Proved || matches!(it.0, ScevPredicate::NoError(..));
    let usual = findings.conditional.as_ref().filter(|it| it.assumptions.iter().all(is_settled));
    if let Some(reason) = findings.reason.filter(|_| usual.is_none()) {
        lines.push(Bad.span("no exact count:") + " " + wording.reason("the exit", reason));
    }
    if let Some(conditional) = &findings.conditional {
        let role = if Grade::of(findings).is_certain() { Good } else { Doubtful };
        lines.extend(assumptions::lines(wording, claim("runs", role, conditional.answer, ""), conditional));
    }
    let is_worth_saying = |bound: &Expr<'a>| {
        findings
            .conditional
            .as_ref()
            .is_none_or(|it| it.answer != *bound && bound.constant() < Some(UNTELLING_BOUND))
    };
    if let Some(bound) = findings.upper_bound().filter(is_worth_saying) {
        lines.push(claim("runs at most", Doubtful, bound, &cap(bound)));
    }
    lines
}
