//! The text of a rule file, and errors that point into it.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::files::{self, Diagnostic};

/// In bytes.
const MAX_SIZE: u64 = 1 << 20;

/// Bytes of the text.
pub type Span = Range<usize>;

pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { name: path.display().to_string(), text: files::read_text(path, MAX_SIZE)? })
    }

    /// From 1.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
    }

    pub fn span_of_line(&self, line: usize) -> Option<Span> {
        let start = self.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        let text = self.text[start..].lines().next()?;
        Some(start + text.len() - text.trim_start().len()..start + text.len())
    }

    pub fn error(&self, span: &Span, cause: impl AsRef<str>) -> Diagnostic {
        self.error_with(span, cause.as_ref(), "", &[])
    }

    /// The cause, then the line with the span marked and labelled, then the notes.
    pub fn error_with(&self, span: &Span, cause: &str, label: &str, notes: &[String]) -> Diagnostic {
        let mark = AnnotationKind::Primary.span(span.clone()).label(Some(label).filter(|it| !it.is_empty()));
        let picture = Group::with_level(Level::ERROR)
            .element(Snippet::source(&self.text).annotation(mark))
            .elements(notes.iter().map(|note| Level::HELP.message(note)));
        let text = format!("{cause}\n{}", Renderer::plain().render(&[picture]));
        Diagnostic::new(&self.name, text).at(self.line_of(span.start))
    }
}
