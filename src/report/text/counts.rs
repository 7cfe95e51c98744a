//! How often a loop runs. The analysis counts back edges; a reader counts runs of the body.

use super::assumptions;
use super::style::{BAD, DOUBTFUL, FAINT, GOOD, paint};
use crate::algebra::Expr;
use crate::analysis::{LoopFindings, Proof};
use crate::wording::{Testing, Wording};

/// Beside a formula, a constant bound from here on only restates the range of a type.
const UNTELLING_BOUND: u128 = 1 << 24;

pub fn lines<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Vec<String> {
    let l = findings.of;
    let note = match wording.testing(l) {
        Testing::AtTheTop => "(tests at the top)",
        Testing::Midway => "(tests midway: the part before the test runs once more)",
        Testing::AtTheBottom => "(tests at the bottom: back edges + 1)",
    };
    let (note, is_rotated) = (paint(FAINT, note), wording.testing(l) == Testing::AtTheBottom);
    let runs = |back_edges: Expr<'a>| wording.count(back_edges, is_rotated.into(), l);
    let times = |count: &str| if count == "1" { "time" } else { "times" };
    let most = findings.constant_max.map(|most| runs(l.function.algebra.constant(most, 128)));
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
        let text = runs(count);
        return vec![format!("runs {} {}{multiple}{} {note}", paint(GOOD, &text), times(&text), cap(count))];
    }
    let is_proved = findings.conditional.as_ref().is_some_and(|it| it.proof() == Proof::Proved);
    let mut lines = Vec::new();
    lines.extend(
        findings
            .reason
            .filter(|_| !is_proved)
            .map(|it| format!("{} {}", paint(BAD, "no exact count:"), wording.reason("the exit", it))),
    );
    if let Some(conditional) = &findings.conditional {
        let text = runs(conditional.answer);
        let claim = format!("runs {} {} {note}", paint(DOUBTFUL, &text), times(&text));
        lines.extend(assumptions::lines(wording, &claim, conditional));
    }
    let is_worth_saying =
        |bound: &Expr<'a>| findings.conditional.is_none() || bound.constant() < Some(UNTELLING_BOUND);
    if let Some(bound) = findings.upper_bound().filter(is_worth_saying) {
        let text = runs(bound);
        lines.push(format!("runs at most {} {}{} {note}", paint(DOUBTFUL, &text), times(&text), cap(bound)));
    }
    lines
}
