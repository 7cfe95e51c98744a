//! What became worse or better between two JSON Lines reports.

mod entries;
mod matching;
mod ratings;

use std::path::Path;

use crate::files::Diagnostic;
use crate::report::{demangle, printable};
use entries::{Function, Location};
use ratings::Rating;

pub struct Change {
    pub is_worse: bool,
    /// Where it is, and what changed.
    pub text: String,
}

#[derive(Default)]
pub struct Comparison {
    pub changes: Vec<Change>,
    pub matched_loops: usize,
    pub added_loops: usize,
    pub removed_loops: usize,
}

pub fn compare(old: &Path, new: &Path) -> Result<Comparison, Diagnostic> {
    let (old, new) = (entries::read(old)?, entries::read(new)?);
    let mut comparison = Comparison::default();
    for (before, now) in matching::functions(&old, &new) {
        comparison.add_function(before, now);
    }
    let unmatched =
        |all: &[Function]| all.iter().map(|it| it.loops.len()).sum::<usize>() - comparison.matched_loops;
    (comparison.removed_loops, comparison.added_loops) = (unmatched(&old), unmatched(&new));
    Ok(comparison)
}

impl Comparison {
    fn add_function(&mut self, old: &Function, new: &Function) {
        let name = demangle(&new.function);
        let subject = |what: &str, location: &Option<Location>, block: &str| match location {
            Some(Location { file, line }) => format!("{file}:{line}: {what} in {name}"),
            None => format!("{block}: {what} in {name}"),
        };
        for (before, now) in matching::loops(old, new) {
            self.matched_loops += 1;
            let of_loop = subject("loop", &now.location, &now.header);
            self.add(&of_loop, ratings::of_loop(before), ratings::of_loop(now));
            for (earlier, later) in matching::accesses(old.accesses_in(before), new.accesses_in(now)) {
                let subject = subject(&later.kind, &later.location, &later.block);
                self.add(&subject, [ratings::of_access(earlier)], [ratings::of_access(later)]);
            }
        }
    }

    fn add<const N: usize>(&mut self, subject: &str, before: [Rating; N], now: [Rating; N]) {
        let pairs = before.into_iter().zip(now);
        let changes = pairs.filter(|(before, now)| before.rank != now.rank).map(|(before, now)| Change {
            is_worse: now.rank < before.rank,
            text: printable(&format!("{subject}: {} -> {}", before.words, now.words)),
        });
        self.changes.extend(changes);
    }
}
