//! One access: where it goes, and how that moves in each loop around it.

use itertools::Itertools;

use super::provisos;
use super::style::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, paint};
use crate::analysis::{AccessFindings, Movement, Placement};
use crate::model::Access;
use crate::report::wording::{Wording, class_phrase, conditional_stride, printable};
use crate::rules::reasons::Class;

pub fn lines<'a>(
    wording: &Wording<'a>,
    findings: &AccessFindings<'a>,
    placement: Placement<'a>,
) -> Vec<String> {
    let access = findings.access;
    let mut title = format!("{} at {}", kind_and_size(access), address(wording, access, placement));
    let mut details = Vec::new();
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
    for alike in irregular.chunk_by(|a, b| (a.class, a.reason) == (b.class, b.reason)) {
        let loops = alike.iter().map(|it| wording.loop_name(it.of)).join(", ");
        let reason = match alike[0].reason.filter(|_| alike[0].class != Class::Polynomial) {
            Some(reason) => wording.reason("it", reason),
            None => "the stride changes from one iteration to the next".to_owned(),
        };
        details.push(format!("in {loops}: {}; {reason}", paint(BAD, class_phrase(alike[0].class))));
    }
    if let Some(conditional) = &findings.conditional {
        let claim = match conditional_stride(conditional) {
            Some(stride) if stride.is_zero() => "invariant".to_owned(),
            Some(stride) => format!("stride {}", wording.formula(stride, Some(conditional.of))),
            None => "polynomial".to_owned(),
        };
        let claim = format!("in {}: {}", wording.loop_name(conditional.of), paint(DOUBTFUL, claim));
        details.extend(provisos::lines(wording, &claim, conditional));
    }
    title += &format!("  {}", paint(FAINT, whereabouts(wording, access)));
    std::iter::once(title).chain(details.into_iter().map(|line| format!("  {line}"))).collect()
}

/// Such as `load 4 B`.
pub fn kind_and_size(access: Access<'_>) -> String {
    let kind = access.kind.map_or_else(|| "anything".to_owned(), |kind| kind.to_string().replace('_', " "));
    kind + &access.size().map(|bytes| format!(" {bytes} B")).unwrap_or_default()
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

/// The source's line, or else the IR's block.
pub fn whereabouts<'a>(wording: &Wording<'a>, access: Access<'a>) -> String {
    wording.place_of(access.instruction).map_or_else(|| printable(access.block.name()), |it| it.to_string())
}

fn stride<'a>(wording: &Wording<'a>, movement: &Movement<'a>) -> String {
    let style = if movement.class <= Class::UnitStride { GOOD } else { DOUBTFUL };
    let bytes = movement
        .stride
        .filter(|it| !it.is_zero())
        .map(|it| format!(" {}", wording.formula(it, Some(movement.of))));
    paint(style, class_phrase(movement.class) + &bytes.unwrap_or_default())
}
