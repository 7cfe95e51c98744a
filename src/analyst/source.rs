//! The text of a rule file with all that it imports, and errors that point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;

use super::library;
use super::syntax::{self, Import, Outline};
use crate::files::{self, Diagnostic};

/// In bytes.
const MAX_SIZE: u64 = 1 << 20;
const MAX_FILES: usize = 64;

/// Bytes of the text.
pub type Span = Range<usize>;

pub struct Source {
    pub name: String,
    /// The file's own, and then that of each import.
    pub text: String,
    parts: Vec<Part>,
}

struct Part {
    start: usize,
    name: String,
    /// Canonical, unless the part is of the standard library.
    path: PathBuf,
}

impl Source {
    pub fn read(path: &Path) -> Result<(Self, Outline), Diagnostic> {
        let mut source = Self { name: path.display().to_string(), text: String::new(), parts: Vec::new() };
        source.append_file(path)?;
        let mut followed = 0;
        // Each part is read before the next follows it, so that an open bracket is blamed in its own file.
        loop {
            let outline = syntax::parse(&source)?;
            let known = source.parts.len();
            while let Some(import) = outline.imports.get(followed).filter(|_| source.parts.len() == known) {
                source.import(import)?;
                followed += 1;
            }
            if source.parts.len() == known {
                return Ok((source, outline));
            }
        }
    }

    fn import(&mut self, Import { name, span, is_path }: &Import) -> Result<(), Diagnostic> {
        if self.parts.len() == MAX_FILES {
            return Err(self.error(span, format!("a program may have at most {MAX_FILES} files")));
        }
        if *is_path {
            let path = Path::new(&self.part(span.start).name).with_file_name(name);
            return self.append_file(&path).map_err(|it| self.error(span, format!("cannot import {it}")));
        }
        let (name, text) = library::named(name).map_err(|cause| self.error(span, cause))?;
        self.append(format!("<{name}>"), name.into(), text);
        Ok(())
    }

    fn append_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let text = files::read_text(path, MAX_SIZE)?;
        self.append(path.display().to_string(), path.canonicalize().unwrap_or(path.to_owned()), &text);
        Ok(())
    }

    /// A file counts once, however often it is imported.
    fn append(&mut self, name: String, path: PathBuf, text: &str) {
        if self.parts.iter().all(|it| it.path != path) {
            self.text.extend((!self.parts.is_empty()).then_some('\n'));
            self.parts.push(Part { start: self.text.len(), name, path });
            self.text += text;
        }
    }

    fn part(&self, offset: usize) -> &Part {
        self.parts.iter().rfind(|it| it.start <= offset).expect("the first part starts at 0")
    }

    pub fn is_imported(&self, offset: usize) -> bool {
        self.part(offset).start > 0
    }

    /// The file, and the line in it from 1.
    pub fn place(&self, offset: usize) -> (&str, usize) {
        let part = self.part(offset);
        (&part.name, 1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[part.start..offset]).count())
    }

    /// The line is one of the whole text.
    pub fn span_of_line(&self, line: usize) -> Option<Span> {
        let start = self.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        let text = self.text[start..].lines().next()?;
        Some(start + text.len() - text.trim_start().len()..start + text.len())
    }

    pub fn on_one_line(&self, span: &Span) -> String {
        self.text[span.clone()].split_whitespace().join(" ")
    }

    pub fn error(&self, span: &Span, cause: impl AsRef<str>) -> Diagnostic {
        self.error_with(span, cause.as_ref(), "", &[])
    }

    /// The cause, then the line with the span marked and labelled, then the notes.
    pub fn error_with(&self, span: &Span, cause: &str, label: &str, notes: &[String]) -> Diagnostic {
        let (start, (name, line)) = (self.part(span.start).start, self.place(span.start));
        let mark = AnnotationKind::Primary.span(span.start - start..span.end - start);
        let picture = Group::with_level(Level::ERROR)
            .element(
                Snippet::source(&self.text[start..])
                    .annotation(mark.label(Some(label).filter(|it| !it.is_empty()))),
            )
            .elements(notes.iter().map(|note| Level::HELP.message(note)));
        Diagnostic::new(name, format!("{cause}\n{}", Renderer::plain().render(&[picture]))).at(line)
    }
}
