//! What the compiler's vectoriser says of a unit, under the build's own optimisation flags.

use std::ffi::OsString;

use regex::Regex;

use super::{Language, Unit};
use crate::report::Remark;
use loopfacts_core::sorting::sort_by_key;

const ASKING: [&str; 3] =
    ["-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize", "-Rpass-analysis=loop-vectorize"];

impl Unit {
    /// For advice, the loops are analysed as they are written, with their directives, and `-O` is for the remarks alone.
    pub fn prepare_for_advice(&mut self) {
        if self.language == Language::Rust {
            return;
        }
        let level = |flag: &OsString| Some(flag.to_str()?.strip_prefix("-O")?.to_owned());
        let stated =
            self.flags.iter().rev().find_map(level).or(self.level.take()).or(self.build.level.clone());
        self.flags.retain(|it| level(it).is_none());
        // Below this level the vectoriser does not run.
        self.optimisation =
            stated.filter(|it| ["3", "s", "z", "fast"].contains(&&it[..])).or(Some("2".into()));
        self.level = None;
    }

    /// `None` unless they are wanted, and the compiler gives them.
    pub(super) fn remarks(&self) -> Option<Vec<Remark>> {
        let optimised = Unit { level: Some(self.optimisation.clone()?), ..self.clone() };
        Some(parsed(&optimised.run(|scratch| self.operand(scratch), &ASKING, false).ok()?.1))
    }
}

/// The reasons come before the remark that a loop is not vectorised, and have the places of single instructions.
fn parsed(messages: &str) -> Vec<Remark> {
    let pattern = Regex::new(r"(?m)^(.*):(\d+):(\d+): remark: (.*)").expect("a valid pattern");
    let (mut all, mut reason) = (Vec::new(), None);
    for (_, [file, line, column, whole]) in pattern.captures_iter(messages).map(|it| it.extract()) {
        let (text, kind) = whole.rsplit_once(" [-Rpass").unwrap_or((whole, ""));
        let cause = text
            .strip_prefix("loop not vectorized: ")
            .or(text.contains("vectorization is not beneficial").then_some(text));
        reason = reason.or(cause.and_then(|it| it.split([';', '.']).next()));
        let is_vectorised = text.starts_with("vectorized loop");
        if is_vectorised
            || kind.starts_with("-missed") && (text.starts_with("loop not vectorized") || cause.is_some())
        {
            let width = text
                .split_once("width: ")
                .and_then(|it| it.1.split(',').next())
                .map(|it| format!("{it} wide"));
            let text = width.unwrap_or(
                reason.take().map_or("of a cause that it does not name".to_owned(), |it| format!("\"{it}\"")),
            );
            let [line, column] = [line, column].map(|it| it.parse().unwrap_or(0));
            all.push(Remark { file: file.to_owned(), line, column, is_vectorised, text });
        }
    }
    sort_by_key(&mut all, |it| it.line);
    all
}
