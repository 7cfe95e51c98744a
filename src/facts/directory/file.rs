//! The rows of one tab-separated file.

use std::io::ErrorKind;
use std::path::PathBuf;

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
    ///
    /// Nothing is quoted, so rows are split in place. With `csv`, a directory took longer to load than its IR.
    pub fn for_each_row(
        &self,
        columns: &[&str],
        mut visit: impl FnMut(&[&str]) -> Result<(), String>,
    ) -> Result<(), Error> {
        let text = str::from_utf8(&self.bytes)
            .map_err(|error| self.error_at(error.valid_up_to(), "the row is not UTF-8 text".into()))?;
        let (mut cells, mut start) = (Vec::new(), text.len() - text.trim_start_matches('\u{feff}').len());
        for (end, byte) in text.bytes().chain([b'\n']).enumerate() {
            if !matches!(byte, b'\t' | b'\n' | b'\r') {
                continue;
            }
            cells.push(&text[std::mem::replace(&mut start, end + 1)..end]);
            if byte == b'\t' {
                continue;
            }
            let outcome = match cells.len() {
                _ if cells.iter().all(|cell| cell.trim_ascii_start().is_empty()) => Ok(()),
                found if found == columns.len() => visit(&cells),
                found => {
                    let (expected, names) = (columns.len(), columns.join(", "));
                    Err(format!("expected {expected} tab-separated columns ({names}), found {found}"))
                }
            };
            outcome.map_err(|cause| self.error_at(end, cause))?;
            cells.clear();
        }
        Ok(())
    }

    fn error_at(&self, offset: usize, cause: String) -> Error {
        let line = 1 + memchr::memchr_iter(b'\n', &self.bytes[..offset]).count();
        Error { path: self.path.clone(), line: Some(line), cause }
    }
}
