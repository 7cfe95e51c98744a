//! One access: where it goes, and how that moves in each loop around it.

use itertools::Itertools;

use super::assumptions;
use super::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, paint};
use crate::analysis::{AccessFindings, Conditional, Movement, Placement, Proof, Subscripted};
use crate::model::{Access, Assumption, ScevPredicate};
use crate::rules::reasons::{Blame, Class};
use crate::wording::{Wording, class_phrase, conditional_stride, printable};

pub fn lines<'a>(
    wording: &Wording<'a>,
    findings: &AccessFindings<'a>,
    placement: Placement<'a>,
) -> Vec<String> {
    let access = findings.access;
    let mut title = format!("{} at {}", what(wording, access), address(wording, access, placement));
    let mut details = Vec::new();
    details.extend(findings.subscripted.as_ref().and_then(|found| subscripts(wording, access, found)));
    let (regular, irregular): (Vec<&Movement<'a>>, _) =
        findings.movements.iter().partition(|it| it.stride.is_some());
    match (&regular[..], &irregular[..]) {
        ([], _) => {}
        ([only], []) => title += &format!(": {}", stride(wording, only)),
        (all, []) if all.iter().all(|it| it.class == Class::Invariant) => {
            title += &format!(": {} in all loops", stride(wording, all[0]));
        }
        (all, _) => {
            let in_loop =
                |it: &&Movement<'a>| format!("in {}: {}", wording.loop_name(it.of), stride(wording, it));
            details.push(all.iter().map(in_loop).join("; "));
        }
    }
    let conditional = findings.conditional.as_ref();
    for alike in irregular.chunk_by(|a, b| (a.class, a.reason) == (b.class, b.reason)) {
        details.extend(obstacle(wording, alike, conditional.filter(|it| it.of == alike[0].of)));
    }
    title += &format!("  {}", paint(FAINT, whereabouts(wording, access)));
    std::iter::once(title).chain(details.into_iter().map(|line| format!("  {line}"))).collect()
}

/// Such as `a[i][j] of sizes [*][m], where 0 <= j < m (proved)`.
fn subscripts<'a>(wording: &Wording<'a>, access: Access<'a>, found: &Subscripted<'a>) -> Option<String> {
    let whole = Some(found.subscripts).filter(|it| it.moves())?;
    let mut line = format!("is {}", paint(STRONG, wording.element(access, whole)));
    if whole.length.constant() != Some(whole.element) {
        line += &format!(" in elements of {} B", whole.element);
    }
    if !whole.sizes.is_empty() && whole.strided().is_none() {
        let proof = |bound| found.assumptions.iter().find(|it| it.0 == bound).map_or(Proof::Open, |it| it.1);
        let is_obvious = |bound: &Assumption<'a>| {
            proof(*bound) == Proof::Proved
                && bound.inequalities().into_iter().flatten().all(|it| it.constant().is_some())
        };
        let worded = |bound| format!("{} {}", wording.assumption(bound), assumptions::status(proof(bound)));
        let bounds = whole.stated_bounds().filter(|it| !is_obvious(it)).map(worded).join(" and ");
        line += &format!(", of sizes {}", wording.sizes(access, whole));
        line.extend((!bounds.is_empty()).then(|| format!(" if {bounds}")));
    }
    Some(line)
}

/// Why the address is not affine in some loops, and what it would be in the first of them if all went well.
fn obstacle<'a>(
    wording: &Wording<'a>,
    alike: &[&Movement<'a>],
    conditional: Option<&Conditional<'a>>,
) -> Vec<String> {
    let Movement { of, class, reason, .. } = *alike[0];
    let loops = alike.iter().map(|it| wording.loop_name(it.of)).join(", ");
    let verdict = format!("in {loops}: {}", paint(BAD, class_phrase(class)));
    let why = match reason.filter(|_| class != Class::Polynomial) {
        Some(reason) => format!("{verdict}; {}", wording.reason("it", reason)),
        None => format!("{verdict}; the stride changes from one iteration to the next"),
    };
    let Some(conditional) = conditional else { return vec![why] };
    let answer = paint(
        DOUBTFUL,
        match conditional_stride(conditional) {
            Some(stride) if stride.is_zero() => "invariant".to_owned(),
            Some(stride) => format!("stride {}", wording.formula(stride, Some(of))),
            None => "polynomial".to_owned(),
        },
    );
    let names_culprit = |it: Blame<'a>| {
        conditional.assumptions.iter().any(|row| row.0 == ScevPredicate::Unchanged(of, it.culprit))
    };
    if alike.len() == 1 && reason.is_some_and(names_culprit) {
        return assumptions::lines(wording, &format!("{verdict}, but {answer}"), conditional);
    }
    [vec![why], assumptions::lines(wording, &format!("in {}: {answer}", wording.loop_name(of)), conditional)]
        .concat()
}

/// Such as `load 4 B`, or `load 4 B of s->n`.
pub fn what<'a>(wording: &Wording<'a>, access: Access<'a>) -> String {
    let kind = access.kind.map_or_else(|| "anything".to_owned(), |kind| kind.to_string().replace('_', " "));
    let size = access.size().map(|bytes| format!(" {bytes} B")).unwrap_or_default();
    kind + &size + &wording.member_at(access).map(|name| format!(" of {name}")).unwrap_or_default()
}

/// The base, and then the offset.
pub fn address<'a>(wording: &Wording<'a>, access: Access<'a>, placement: Placement<'a>) -> String {
    let place = access.block.innermost_loop();
    match placement.base {
        Some(base) => {
            paint(STRONG, wording.formula(base.atom(), place))
                + &wording.displacement(placement.offset, place)
        }
        None => wording.formula(placement.offset, place),
    }
}

/// The source's line; for an access that was moved and has none, that of its block; or else the IR's block.
pub fn whereabouts<'a>(wording: &Wording<'a>, access: Access<'a>) -> String {
    let near = || wording.place_of(access.block.terminator()).map(|place| format!("near {place}"));
    let place = wording.place_of(access.instruction).map(|place| place.to_string()).or_else(near);
    place.unwrap_or_else(|| format!("in {}", printable(access.block.name())))
}

fn stride<'a>(wording: &Wording<'a>, movement: &Movement<'a>) -> String {
    let style = if movement.class <= Class::UnitStride { GOOD } else { DOUBTFUL };
    let bytes = movement
        .stride
        .filter(|it| !it.is_zero())
        .map(|it| format!(" {}", wording.formula(it, Some(movement.of))));
    paint(style, class_phrase(movement.class) + &bytes.unwrap_or_default())
}
