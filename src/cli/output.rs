//! Where the report of `analyze` or `advise` goes, and in which form.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::driver::{self, Diagnostic, write_whole};
use crate::report::Format;
use clap::ValueEnum;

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
    /// One page with the source and its loops, which works offline
    Html,
}

impl Form {
    /// The one that the extension of the report's file names, or else text.
    pub fn of(file: Option<&Path>) -> Self {
        let extension = file.and_then(|it| it.extension()?.to_str());
        extension.and_then(|it| Form::from_str(it, true).ok()).unwrap_or(Form::Text)
    }
}

impl From<Form> for driver::Form {
    fn from(form: Form) -> Self {
        match form {
            Form::Text => Self::Streamed(Format::Text),
            Form::Jsonl => Self::Streamed(Format::Jsonl),
            Form::Csv => Self::Streamed(Format::Csv),
            Form::Sarif => Self::Sarif,
            Form::Html => Self::Html,
        }
    }
}

/// Standard output, or a file that appears only when the report is whole.
pub struct Output<'a> {
    console: &'a Console,
    /// Only text has colours.
    is_text: bool,
    draft: Option<Draft<'a>>,
}

struct Draft<'a> {
    path: &'a Path,
    /// It has no name, so an interrupted run leaves nothing behind. After a failure, this is the error.
    file: io::Result<BufWriter<File>>,
}

impl<'a> Output<'a> {
    /// Refuses now a file that could not be written later, or that is one of the inputs.
    pub fn new<'i>(
        console: &'a Console,
        is_text: bool,
        path: Option<&'a PathBuf>,
        mut inputs: impl Iterator<Item = &'i Path>,
    ) -> Result<Self, Diagnostic> {
        let Some(path) = path.filter(|it| *it != Path::new("-")) else {
            return Ok(Self { console, is_text, draft: None });
        };
        let refusal = |cause: &str| Diagnostic::new(path.display(), cause);
        if path.is_dir() {
            return Err(refusal("this is a directory, and -o needs a file"));
        } else if !path.with_file_name(".").is_dir() {
            return Err(refusal("its directory does not exist"));
        } else if path
            .canonicalize()
            .is_ok_and(|own| inputs.any(|it| it.canonicalize().is_ok_and(|it| it == own)))
        {
            return Err(refusal("this is an input, and would be overwritten"));
        }
        // One such as `/dev/null` or a pipe is not replaced, and its directory may be closed to us.
        let is_device = path.exists() && !path.is_file();
        let file =
            if is_device { tempfile::tempfile() } else { tempfile::tempfile_in(path.with_file_name(".")) };
        let file = BufWriter::with_capacity(1 << 16, file.map_err(|error| refusal(&error.to_string()))?);
        Ok(Self { console, is_text, draft: Some(Draft { path, file: Ok(file) }) })
    }

    pub fn print(&mut self, pieces: &[String]) {
        let plain = pieces.iter().flat_map(|it| anstream::adapter::strip_str(it));
        match (self.is_text, &self.draft) {
            (true, None) => self.console.print(Format::Text, pieces),
            (true, _) => self.print_bytes(&mut plain.map(str::as_bytes)),
            _ => self.print_bytes(&mut pieces.iter().map(String::as_bytes)),
        }
    }

    /// As they are.
    pub fn print_bytes(&mut self, pieces: &mut dyn Iterator<Item = &[u8]>) {
        let Some(draft) = &mut self.draft else { return self.console.print_bytes(false, pieces) };
        let Ok(file) = &mut draft.file else { return };
        if let Some(error) = pieces.map(|piece| file.write_all(piece)).find_map(Result::err) {
            draft.file = Err(error);
        }
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        let Some(Draft { path, file }) = self.draft else { return Ok(()) };
        let rewound = |file: BufWriter<File>| {
            let mut file = file.into_inner()?;
            file.rewind().map(|()| file)
        };
        write_whole(path, file.and_then(rewound).map_err(|error| Diagnostic::new(path.display(), error))?)
    }
}
