//! Errors and warnings. Inside the reader they carry a byte offset, and lines are counted only for a report.

use std::sync::OnceLock;

/// Why the text is not valid IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

/// Something that the reader does not know and reads past. The same word always gives the same text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
}

/// An error or a warning at a byte offset.
#[derive(Debug)]
pub(super) struct Remark {
    pub at: usize,
    pub text: String,
}

pub(super) type Result<T> = std::result::Result<T, Box<Remark>>;

#[cold]
pub(super) fn fail<T>(at: usize, cause: impl Into<String>) -> Result<T> {
    Err(Box::new(Remark { at, text: cause.into() }))
}

/// Turns byte offsets into line numbers.
#[derive(Default)]
pub(super) struct Lines<'t> {
    text: &'t str,
    breaks: OnceLock<Vec<usize>>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Lines { text, breaks: OnceLock::new() }
    }

    pub fn error(&self, remark: Remark) -> Error {
        Error { line: self.line(remark.at), cause: remark.text }
    }

    pub fn warning(&self, remark: &Remark) -> Warning {
        Warning { line: self.line(remark.at), text: remark.text.clone() }
    }

    fn line(&self, at: usize) -> usize {
        let breaks = self.breaks.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        // The end of the file belongs to its last line.
        let at = at.min(self.text.len().saturating_sub(1));
        1 + breaks.partition_point(|&line_break| line_break < at)
    }
}
