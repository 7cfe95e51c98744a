//! One access: where it goes, and how that moves in each loop around it.

use itertools::Itertools;

use super::assumptions::{self, with_status};
use crate::analysis::{AccessFindings, Conditional, Movement, Placement, Proof, Subscripted};
use crate::content::Line;
use crate::content::Role::{Bad, Doubtful, Faint, Good, Strong};
use crate::model::{Access, Assumption, ScevPredicate};
use crate::rules::reasons::{Blame, Class};
use crate::wording::{Place, Wording, conditional_stride, spaced};

pub fn lines<'a>(
    wording: &Wording<'a>,
    findings: &AccessFindings<'a>,
    placement: Placement<'a>,
) -> Vec<Line> {
    let access = findings.access;
    let mut title = Line::from(wording.operation(access));
    if wording.designator(access).is_none() {
        title = title + " at " + address(wording, access, placement);
    }
    let mut details = Vec::from_iter(findings.overrun.map(|it| Bad.span(wording.overrun(access, it))));
    details.extend(findings.subscripted.as_ref().and_then(|found| subscripts(wording, access, found)));
    let (regular, irregular): (Vec<&Movement<'a>>, _) =
        findings.movements.iter().partition(|it| it.stride.is_some());
    match (&regular[..], &irregular[..]) {
        ([], _) => {}
        ([only], []) => title = title + ": " + stride(wording, only),
        (all, []) if all.iter().all(|it| it.class == Class::Invariant) => {
            title = title + ": " + stride(wording, all[0]) + " in all loops";
        }
        (all, _) => {
            let in_loop = |it: &&Movement<'a>| {
                Line::from(format!("in {}: ", wording.loop_name(it.of))) + stride(wording, it)
            };
            details.extend(all.iter().map(in_loop).reduce(|a, b| a + "; " + b));
        }
    }
    let conditional = findings.conditional.as_ref();
    for alike in irregular.chunk_by(|a, b| (a.class, a.reason) == (b.class, b.reason)) {
        details.extend(obstacle(wording, alike, conditional.filter(|it| it.of == alike[0].of)));
    }
    let title = title + "  " + Faint.span(whereabouts(wording, access));
    std::iter::once(title).chain(details.into_iter().map(Line::indented)).collect()
}

/// Such as `a[i][j] of sizes [*][m], where 0 <= j < m (proved)`.
fn subscripts<'a>(wording: &Wording<'a>, access: Access<'a>, found: &Subscripted<'a>) -> Option<Line> {
    // The strides of a descriptor are no sizes.
    let whole = Some(found.subscripts).filter(|it| it.moves() && it.base.descriptor().is_none())?;
    if whole.sizes.is_empty() && wording.designator(access).is_some() {
        return None;
    }
    let mut line = Line::from("is ") + Strong.span(wording.element(access, whole));
    if whole.length.constant() != Some(whole.element) {
        line += format!(" in elements of {} B", whole.element);
    }
    if !whole.sizes.is_empty() && whole.strided().is_none() {
        let proof = |bound| found.assumptions.iter().find(|it| it.0 == bound).map_or(Proof::Open, |it| it.1);
        let is_obvious = |bound: &Assumption<'a>| {
            proof(*bound) == Proof::Proved
                && bound.inequalities().into_iter().flatten().all(|it| it.constant().is_some())
        };
        let worded = |bound| with_status(wording.assumption(bound), proof(bound));
        line += format!(", of sizes {}", wording.sizes(access, whole));
        for (position, bound) in whole.stated_bounds().filter(|it| !is_obvious(it)).enumerate() {
            line = line + if position == 0 { " if " } else { " and " } + worded(bound);
        }
    }
    Some(line)
}

/// Why the address is not affine in some loops, and what it would be in the first of them if all went well.
fn obstacle<'a>(
    wording: &Wording<'a>,
    alike: &[&Movement<'a>],
    conditional: Option<&Conditional<'a>>,
) -> Vec<Line> {
    let Movement { of, class, reason, .. } = *alike[0];
    let loops = alike.iter().map(|it| wording.loop_name(it.of)).join(", ");
    let verdict = Line::from(format!("in {loops}: ")) + Bad.span(spaced(class.into()));
    let why = match reason.filter(|_| class != Class::Polynomial) {
        Some(reason) => verdict.clone() + "; " + wording.reason("it", reason),
        None => verdict.clone() + "; the stride changes from one iteration to the next",
    };
    let Some(conditional) = conditional else { return vec![why] };
    let answer = Doubtful.span(match conditional_stride(conditional) {
        Some(stride) if stride.is_zero() => "invariant".to_owned(),
        Some(stride) => format!("stride {}", wording.formula(stride, Some(of))),
        None => "polynomial".to_owned(),
    });
    if conditional.proof() == Proof::Proved && alike.len() == 1 {
        return vec![Line::from(format!("in {loops}: ")) + answer];
    }
    let names_culprit = |it: Blame<'a>| {
        conditional.assumptions.iter().any(|row| row.0 == ScevPredicate::Unchanged(of, it.culprit))
    };
    if alike.len() == 1 && reason.is_some_and(names_culprit) {
        return assumptions::lines(wording, verdict + ", but " + answer, conditional);
    }
    let claim = Line::from(format!("in {}: ", wording.loop_name(of))) + answer;
    [vec![why], assumptions::lines(wording, claim, conditional)].concat()
}

/// The base, and then the offset.
pub fn address<'a>(wording: &Wording<'a>, access: Access<'a>, placement: Placement<'a>) -> Line {
    let place = access.block.innermost_loop();
    match placement.base {
        Some(base) => {
            Strong.span(wording.formula(base.atom(), place)) + wording.displacement(placement.offset, place)
        }
        None => wording.formula(placement.offset, place).into(),
    }
}

/// The source's line; for an access that was moved and has none, that of its block; or else the IR's block.
pub fn whereabouts<'a>(wording: &Wording<'a>, access: Access<'a>) -> String {
    Place::of(access.instruction)
        .map_or_else(|| wording.whereabouts(access.instruction), |place| place.to_string())
}

fn stride<'a>(wording: &Wording<'a>, movement: &Movement<'a>) -> Line {
    let role = if movement.class <= Class::UnitStride { Good } else { Doubtful };
    let bytes = movement
        .stride
        .filter(|it| !it.is_zero())
        .map(|it| format!(" {}", wording.formula(it, Some(movement.of))));
    role.span(spaced(movement.class.into()) + &bytes.unwrap_or_default())
}
