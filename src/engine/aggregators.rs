//! Aggregators that Ascent lacks.

use itertools::Itertools;

/// The one value of a column, if all rows agree on it.
pub fn only<'r, T: Copy + PartialEq + 'r>(rows: impl Iterator<Item = (&'r T,)>) -> impl Iterator<Item = T> {
    rows.map(|(value,)| *value).all_equal_value().into_iter()
}

/// What the generated code makes of `!`. Ascent's own is a call, and most negations are of an empty relation.
#[inline(always)]
pub fn not(mut rows: impl Iterator<Item = ()>) -> impl Iterator<Item = ()> {
    rows.next().is_none().then_some(()).into_iter()
}
