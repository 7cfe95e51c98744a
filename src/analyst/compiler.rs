//! Runs cargo, and turns the first of rustc's errors into one about the analyst's file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use loopfacts_core::sorting::sorted_by_key;
use regex::Regex;
use serde::Deserialize;

use super::catalog::Relation;
use super::generate::File;
use super::source::{Source, Span};
use crate::files::Diagnostic;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Effort {
    /// Several times as quick to compile, and as slow to run.
    Quick,
    Optimised,
}

/// A line of cargo's output.
#[derive(Deserialize)]
struct Event {
    executable: Option<PathBuf>,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    level: String,
    message: String,
    spans: Vec<Mark>,
    children: Vec<Message>,
}

#[derive(Deserialize)]
struct Mark {
    file_name: PathBuf,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    suggested_replacement: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Mark,
}

/// Builds the package, and gives its program.
pub fn build(
    source: &Source,
    files: &[File],
    package: &Path,
    key: &str,
    effort: Effort,
) -> Result<PathBuf, Diagnostic> {
    let failure = |cause: String| Diagnostic::new(&source.name, cause);
    let output = Command::new("cargo")
        .args(["rustc", "--bin=rules", "--quiet", "--message-format=json", "--target-dir=target", "--"])
        .args((effort == Effort::Quick).then_some("-Copt-level=0"))
        .current_dir(package)
        // The program reads this as it compiles, so cargo sees an edit however coarse the files' times are.
        .env("LOOPFACTS_PROGRAM", key)
        .output()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => failure(
                "compiling a rule file needs cargo on PATH; install Rust from https://rustup.rs".into(),
            ),
            _ => failure(format!("cannot run cargo: {error}")),
        })?;
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let events = lines.filter_map(|line| serde_json::from_slice::<Event>(line).ok()).collect_vec();
    if let Some(program) =
        events.iter().find_map(|it| it.executable.clone()).filter(|_| output.status.success())
    {
        return Ok(program);
    }

    let errors = || events.iter().filter_map(|it| it.message.as_ref()).filter(|it| it.level == "error");
    let origin = Origin { source, files };
    let placed = errors().filter_map(|error| Some((origin.primary(error)?, error)));
    Err(
        match (
            placed.min_by_key(|((span, _), _)| (source.is_imported(span.start), source.place(span.start).1)),
            errors().next(),
        ) {
            (Some(((span, label), error)), _) => origin.explain(error, &span, label),
            (None, Some(error)) => {
                failure(std::iter::once(error).chain(&error.children).map(|it| &it.message).join("\n"))
            }
            (None, None) => {
                failure(format!("cargo failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end()))
            }
        },
    )
}

struct Origin<'a> {
    source: &'a Source,
    files: &'a [File],
}

impl Origin<'_> {
    /// The analyst's text that the mark is on, or that it was expanded from.
    fn span(&self, mark: &Mark) -> Option<Span> {
        let direct = || {
            let offset = self.files.iter().find(|file| mark.file_name == Path::new(&file.path))?.offset?;
            let span = mark.byte_start.checked_sub(offset)?..mark.byte_end.checked_sub(offset)?;
            self.source.text.get(span.clone()).map(|_| span)
        };
        direct().or_else(|| self.span(&mark.expansion.as_ref()?.span))
    }

    fn primary<'m>(&self, error: &'m Message) -> Option<(Span, &'m str)> {
        let mut marks = sorted_by_key(&error.spans, |mark| !mark.is_primary).into_iter();
        marks.find_map(|mark| Some((self.span(mark)?, mark.label.as_deref().unwrap_or_default())))
    }

    fn explain(&self, error: &Message, span: &Span, label: &str) -> Diagnostic {
        let captures = |pattern: &str| Regex::new(pattern).expect("a valid pattern").captures(&error.message);
        let mut notes =
            Vec::from_iter(self.relation_around(span).map(|it| format!("it is {}", it.signature())));
        if let Some(found) = captures("aggregated relation `(.*)` cannot be stratified") {
            let cause =
                format!("`{}` depends on this rule, so the rule cannot negate or aggregate it", &found[1]);
            return self.source.error(span, cause);
        }
        // Ascent converts the variables of a head through this trait.
        if let Some(found) = captures(r"the trait bound `(.*): (?:\w+::)*Convert<&?(.*)>` is not satisfied") {
            let label = format!("expected `{}`, found `{}`", &found[1], &found[2]);
            return self.source.error_with(span, "mismatched types", &plain(&label), &notes);
        }
        for help in error.children.iter().filter(|it| it.level == "help") {
            let own = help.spans.iter().filter(|mark| self.span(mark).is_some());
            let replacement = own.filter_map(|mark| mark.suggested_replacement.as_deref()).join("…");
            if !replacement.is_empty() {
                notes.push(format!("{}: `{}`", help.message, replacement.trim()));
            }
        }
        self.source.error_with(span, &plain(&error.message), &plain(label), &notes)
    }

    /// The built-in relation whose name or arguments the span starts in.
    fn relation_around(&self, span: &Span) -> Option<&'static Relation> {
        let text = &self.source.text;
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        let name_before =
            |end: usize| text[..end].rsplit(|it| !is_in_name(it)).next().and_then(Relation::named);
        let name_end = text[span.start..].find(|it| !is_in_name(it)).map_or(text.len(), |at| span.start + at);
        let mut depth = 0;
        let opening = text[..span.start].char_indices().rev().find(|&(_, character)| {
            depth += i32::from(character == ')') - i32::from(character == '(');
            depth < 0
        });
        name_before(name_end)
            .filter(|_| text[name_end..].starts_with('('))
            .or_else(|| name_before(opening?.0))
    }
}

/// Without the paths of types, which the analyst never writes.
fn plain(text: &str) -> String {
    let path = Regex::new(r"\b(?:loopfacts|ascent)::(?:[a-z]+::)*").expect("a valid pattern");
    path.replace_all(text, "").replace("`Id`", "`Place`")
}
