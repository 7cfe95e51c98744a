//! The edits of advice as a unified diff.
//!
//! Interchanges come first, and leave each line where it is. The files are then analysed again, so that every directive
//! is proved of the text in which it stands.

mod edits;

use std::collections::BTreeMap;
use std::path::Path;

pub use edits::fix;
use edits::{Replacement, Text};
use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use similar::TextDiff;

use crate::compile::{Language, Unit};
use crate::files::{Diagnostic, MAX_INPUT_BYTES, normalized, read_bytes};
use crate::report::{Edit, Ranking, SourceLocation};

/// One source file on its way to the patched one.
pub struct Draft {
    unit: Unit,
    original: Vec<u8>,
    pub text: Vec<u8>,
    /// By line, what the interchanges so far assume.
    assumptions: BTreeMap<u32, String>,
}

fn applied(text: &[u8], replacements: &[Replacement]) -> Vec<u8> {
    let mut result = text.to_vec();
    for it in replacements.iter().ordered_by(|it| it.range.start).rev() {
        result.splice(it.range.clone(), it.text.iter().copied());
    }
    result
}

/// Threads and lanes on one loop take one directive.
fn combined(texts: &[&str]) -> String {
    match texts.iter().find(|it| it.contains("omp parallel")) {
        Some(threads) if texts.len() > 1 => threads
            .replace("parallel for", "parallel for simd")
            .replace("parallel do", "parallel do simd")
            .replace(" if(", " if(parallel: "),
        _ => texts[0].to_owned(),
    }
}

impl Draft {
    /// `None` for a language that has no directives.
    pub fn of(unit: &Unit) -> Option<Result<Self, Diagnostic>> {
        let draft = |text: Vec<u8>| Draft {
            unit: unit.clone(),
            original: text.clone(),
            text,
            assumptions: BTreeMap::new(),
        };
        (unit.language != Language::Rust).then(|| read_bytes(&unit.file, MAX_INPUT_BYTES).map(draft))
    }

    /// Those in this file, each with the place of its loop.
    fn edits<'r>(
        &self,
        ranking: &Ranking<'r>,
        path_of: &dyn Fn(&str) -> Option<&'r Path>,
    ) -> Vec<(&'r SourceLocation, &'r Edit)> {
        let own = self.unit.file.canonicalize().ok();
        let all = ranking
            .items
            .iter()
            .filter(|it| it.is_patched)
            .filter_map(|it| Some((it.finding.location()?, it.advice.edit.as_ref()?)));
        all.filter(|it| path_of(&it.0.file).is_some_and(|it| it.canonicalize().ok() == own)).collect()
    }

    /// Makes at most one interchange in each nest, and says if it has made any.
    pub fn interchange<'r>(
        &mut self,
        ranking: &Ranking<'r>,
        path_of: &dyn Fn(&str) -> Option<&'r Path>,
    ) -> bool {
        let (text, mut swaps) = (Text::new(&self.text, &self.unit), Vec::<Vec<Replacement>>::new());
        for (at, edit) in self.edits(ranking, path_of) {
            let Edit::Interchange { outer, assumes } = edit else { continue };
            let is_apart = |new: &Vec<Replacement>| {
                swaps.iter().all(|old| {
                    old[1].range.end <= new[0].range.start || new[1].range.end <= old[0].range.start
                })
            };
            let Some(swap) = text.interchange(outer, at).filter(is_apart) else { continue };
            self.assumptions.extend((!assumes.is_empty()).then(|| (outer.line, assumes.clone())));
            swaps.push(swap);
        }
        self.text = applied(&self.text, &swaps.concat());
        !swaps.is_empty()
    }

    /// Adds the directives and the comments, and gives the diff.
    pub fn finish<'r>(
        mut self,
        ranking: &Ranking<'r>,
        path_of: &dyn Fn(&str) -> Option<&'r Path>,
        warn: &dyn Fn(Diagnostic),
    ) -> Vec<u8> {
        let leave = |line: u32, why: &str| {
            warn(Diagnostic::new(
                self.unit.file.display(),
                format!("the patch leaves the loop on line {line}, as {why}"),
            ));
        };
        let directives = self.edits(ranking, path_of).into_iter().filter_map(|(at, edit)| match edit {
            Edit::Directive { text, assumes } => Some((at, (&text[..], &assumes[..]))),
            Edit::Interchange { .. } => {
                leave(at.line, "its header cannot simply be swapped with the outer one");
                None
            }
        });
        let text = Text::new(&self.text, &self.unit);
        let directive = |(at, all): (&SourceLocation, Vec<(&str, &str)>)| {
            let made = text.directive(at, &combined(&all.iter().map(|it| it.0).collect_vec()), all[0].1);
            if made.is_none() {
                leave(at.line, "a pragma or a pure procedure allows no directive there");
            }
            Some((at.line, made?))
        };
        let mut directives =
            directives.into_group_map().into_iter().ordered().filter_map(directive).collect_vec();
        // The source may forbid a directive in ways that its IR does not show, as in a `pure` or `constexpr` function.
        let compiles = |some: &[(u32, Replacement)]| {
            self.unit.takes_openmp(applied(&self.text, &some.iter().map(|it| it.1.clone()).collect_vec()))
        };
        if !directives.is_empty() && !compiles(&directives) && compiles(&[]) {
            directives.retain(|it| {
                compiles(std::slice::from_ref(it)) || {
                    leave(it.0, "the compiler takes no directive there");
                    false
                }
            });
        }
        let comments = self.assumptions.iter().filter_map(|(&line, assumes)| {
            text.comment_above(line, &format!("The order of these loops assumes that {assumes}."))
        });
        self.text = applied(&self.text, &comments.chain(directives.into_iter().map(|it| it.1)).collect_vec());
        self.diff()
    }

    fn diff(&self) -> Vec<u8> {
        let here = std::env::current_dir().unwrap_or_default();
        let path = normalized(&here.join(&self.unit.file));
        let name = path.strip_prefix(&here).unwrap_or(&self.unit.file).display().to_string();
        // A tab ends a name that has blanks.
        let name = if name.contains(' ') { name + "\t" } else { name };
        let [old, new] =
            [&self.original, &self.text].map(|it| it.split_inclusive(|&it| it == b'\n').collect_vec());
        let mut diff = Vec::new();
        let lines = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
        lines
            .unified_diff()
            .header(&format!("a/{name}"), &format!("b/{name}"))
            .to_writer(&mut diff)
            .expect("memory takes all bytes");
        diff
    }
}
