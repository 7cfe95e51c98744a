//! The rows of one tab-separated file.

use std::io::ErrorKind;
use std::path::PathBuf;

use csv::{Position, ReaderBuilder, StringRecord};
use smallvec::SmallVec;

use super::Error;

pub(crate) struct FactFile {
    pub path: PathBuf,
    bytes: Vec<u8>,
}

impl FactFile {
    pub fn open(path: PathBuf) -> Result<Self, Error> {
        match std::fs::read(&path) {
            Ok(bytes) => Ok(Self { path, bytes }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Error::new(&path, "the file is missing; a relation without rows needs an empty file"))
            }
            Err(error) => Err(Error::new(&path, error)),
        }
    }

    /// Visits each row that is not blank, and stops at the first for which `visit` gives a cause.
    pub fn for_each_row(
        &self,
        columns: &[&str],
        mut visit: impl FnMut(&[&str]) -> Result<(), String>,
    ) -> Result<(), Error> {
        let mut reader = ReaderBuilder::new()
            .delimiter(b'\t')
            .has_headers(false)
            .quoting(false)
            .flexible(true)
            .from_reader(self.bytes.as_slice());
        let mut row = StringRecord::new();
        let not_text =
            |error: csv::Error| self.error_at(error.position(), "the row is not UTF-8 text".into());
        while reader.read_record(&mut row).map_err(not_text)? {
            if row.as_slice().trim_ascii().is_empty() {
                continue;
            }
            let outcome = if row.len() == columns.len() {
                visit(&row.iter().collect::<SmallVec<[&str; 12]>>())
            } else {
                let (expected, names, found) = (columns.len(), columns.join(", "), row.len());
                Err(format!("expected {expected} tab-separated columns ({names}), found {found}"))
            };
            outcome.map_err(|cause| self.error_at(row.position(), cause))?;
        }
        Ok(())
    }

    fn error_at(&self, position: Option<&Position>, cause: String) -> Error {
        // A row's position lies before the line ends that lead up to it, so its own line count is short.
        let line = position.map(|position| {
            let (before, after) = self.bytes.split_at(position.byte() as usize);
            let line_ends = after.iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
            1 + before.iter().chain(line_ends).filter(|&&byte| byte == b'\n').count()
        });
        Error { path: self.path.clone(), line, cause }
    }
}
