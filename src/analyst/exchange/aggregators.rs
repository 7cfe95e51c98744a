//! Aggregators that rule files have besides Ascent's.

use std::collections::BTreeSet;

/// The texts in order, as in `a, b and c`. It is empty if there are none.
pub fn joined<'t>(texts: impl Iterator<Item = (&'t String,)>) -> impl Iterator<Item = String> {
    let sorted = Vec::from_iter(BTreeSet::from_iter(texts.map(|it| &it.0[..])));
    std::iter::once(match &sorted[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => sorted.concat(),
    })
}
