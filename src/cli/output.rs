//! Where the report of `analyze` goes, and in which form.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use loopfacts::driver::Diagnostic;
use loopfacts::report::Format;

use super::console::Console;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Form {
    /// For a person
    Text,
    /// One JSON object for each function
    Jsonl,
    /// One row for each access
    Csv,
    /// The findings, as SARIF 2.1.0
    Sarif,
}

impl Form {
    /// `None` for a document about the whole run.
    pub fn streamed(self) -> Option<Format> {
        match self {
            Form::Text => Some(Format::Text),
            Form::Jsonl => Some(Format::Jsonl),
            Form::Csv => Some(Format::Csv),
            _ => None,
        }
    }
}

/// Standard output, or a file that is written only when the report is whole.
pub struct Output<'a> {
    console: &'a Console,
    file: Option<(&'a Path, String)>,
}

impl<'a> Output<'a> {
    /// Refuses now a file that could not be written later, or that is one of the inputs.
    pub fn new<'i>(
        console: &'a Console,
        path: Option<&'a PathBuf>,
        mut inputs: impl Iterator<Item = &'i Path>,
    ) -> Result<Self, Diagnostic> {
        let path = path.filter(|it| *it != Path::new("-"));
        if let Some(path) = path {
            let refusal = |cause| Err(Diagnostic::new(path.display(), cause));
            if path.is_dir() {
                return refusal("this is a directory, and -o needs a file");
            } else if !path.with_file_name(".").is_dir() {
                return refusal("its directory does not exist");
            } else if path
                .canonicalize()
                .is_ok_and(|own| inputs.any(|it| it.canonicalize().is_ok_and(|it| it == own)))
            {
                return refusal("this is an input, and would be overwritten");
            }
        }
        Ok(Self { console, file: path.map(|path| (path.as_path(), String::new())) })
    }

    pub fn print<'p>(&mut self, format: Format, pieces: impl IntoIterator<Item = &'p str>) {
        match &mut self.file {
            Some((_, text)) if format == Format::Text => {
                text.extend(pieces.into_iter().flat_map(anstream::adapter::strip_str))
            }
            Some((_, text)) => text.extend(pieces),
            None => self.console.print(format, pieces),
        }
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        self.file.map_or(Ok(()), |(path, text)| {
            std::fs::write(path, text).map_err(|error| Diagnostic::new(path.display(), error))
        })
    }
}
