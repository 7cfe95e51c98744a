//! The arrays of a loop that may overlap.

use itertools::Itertools;

use crate::analysis::LoopFindings;
use crate::content::Line;
use crate::content::Role::Doubtful;
use crate::facts::SourceLanguage;
use crate::model::Value;
use crate::wording::Wording;

/// Further pairs are only counted.
const LISTED_PAIRS: usize = 8;

pub fn lines<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Vec<Line> {
    let has_restrict =
        !matches!(findings.of.function.language(), Some(SourceLanguage::Fortran | SourceLanguage::Rust));
    let line = |list| {
        Doubtful.span(if has_restrict { "may overlap, unless declared restrict:" } else { "may overlap:" })
            + " "
            + list
    };
    list(wording, findings).map(line).into_iter().collect()
}

/// Whether they are two variables of Fortran, neither of them a pointer.
fn are_separate(a: Value<'_>, b: Value<'_>) -> bool {
    let is_variable = |it: Value<'_>| it.is_exclusive_array() || it.opcode() != "load";
    (a.is_exclusive_array() || b.is_exclusive_array()) && is_variable(a) && is_variable(b)
}

/// Such as `a with b, c`.
pub fn list<'a>(wording: &Wording<'a>, findings: &LoopFindings<'a>) -> Option<String> {
    let arrays = findings.may_overlap.iter().flat_map(|&(a, b)| [a, b]).unique();
    let names: rustc_hash::FxHashMap<_, _> = arrays.map(|array| (array, wording.name(array))).collect();
    // No `restrict` can part two reloads of one pointer.
    let distinct =
        findings.may_overlap.iter().filter(|&&(a, b)| !wording.are_reloads(a, b) && !are_separate(a, b));
    let pairs =
        distinct.map(|(a, b)| (&names[a], &names[b])).unique_by(|&(a, b)| (a.min(b), a.max(b))).collect_vec();
    if pairs.is_empty() {
        return None;
    }
    let (listed, others) = pairs.split_at(pairs.len().min(LISTED_PAIRS));
    let group = |group: &[(&String, &String)]| {
        format!("{} with {}", group[0].0, group.iter().map(|it| it.1).join(", "))
    };
    let mut list = listed.chunk_by(|a, b| a.0 == b.0).map(group).join("; ");
    if !others.is_empty() {
        list += &format!("; and {} more", others.len());
    }
    Some(list)
}
