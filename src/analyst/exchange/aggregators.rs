//! Aggregators that rule files have besides Ascent's.

/// The texts in order, as in `a, b and c`. It is empty if there are none.
pub fn joined<'t, T: AsRef<str> + 't>(texts: impl Iterator<Item = (&'t T,)>) -> impl Iterator<Item = String> {
    std::iter::once(listed(texts.map(|it| it.0.as_ref()).collect()))
}

fn listed(mut texts: Vec<&str>) -> String {
    texts.sort_unstable();
    texts.dedup();
    match &texts[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => texts.concat(),
    }
}
