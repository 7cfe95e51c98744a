//! The rows of one tab-separated file.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;

use csv::{ByteRecord, ReaderBuilder};

use super::Error;

pub(super) const NOT_TEXT: &str = "the row is not UTF-8 text";

pub struct FactFile {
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

    pub fn whole(&self) -> Range<usize> {
        0..self.bytes.len()
    }

    /// Where the rows that start with at least this number begin, if the rows are in order. In any file it is the
    /// start of a line or the end, and never earlier for a greater number.
    pub fn start_of(&self, number: usize) -> usize {
        let line_at = |at| memchr::memrchr(b'\n', &self.bytes[..at]).map_or(0, |end| end + 1);
        let (mut low, mut high) = (0, self.bytes.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = line_at(middle);
            let digits = self.bytes[start..].iter().map_while(|&byte| char::from(byte).to_digit(10));
            if digits.take(9).fold(0, |sum, digit| 10 * sum + digit as usize) < number {
                low = memchr::memchr(b'\n', &self.bytes[middle..]).map_or(high, |end| middle + end + 1);
            } else {
                high = start;
            }
        }
        low
    }

    /// How many rows start with this number, if the rows are in order.
    pub fn count_of(&self, number: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.bytes[self.start_of(number)..self.start_of(number + 1)]).count()
    }

    /// Visits each row that is not blank, and stops at the first for which `visit` gives a cause.
    pub fn for_each_row(
        &self,
        columns: &[&str],
        mut visit: impl FnMut(&[&str]) -> Result<(), String>,
    ) -> Result<(), Error> {
        self.for_each_row_in(self.whole(), columns, |row| {
            visit(&row.iter().map(str::from_utf8).collect::<Result<Vec<_>, _>>().map_err(|_| NOT_TEXT)?)
        })
    }

    /// The same for some whole lines, whose cells stay bytes.
    pub fn for_each_row_in(
        &self,
        bytes: Range<usize>,
        columns: &[&str],
        mut visit: impl FnMut(&ByteRecord) -> Result<(), String>,
    ) -> Result<(), Error> {
        if bytes.is_empty() {
            return Ok(());
        }
        let mut reader = ReaderBuilder::new()
            .delimiter(b'\t')
            .has_headers(false)
            .quoting(false)
            .flexible(true)
            .from_reader(&self.bytes[bytes.clone()]);
        let mut row = ByteRecord::new();
        while reader.read_byte_record(&mut row).map_err(|error| Error::new(&self.path, error))? {
            if row.as_slice().trim_ascii().is_empty() {
                continue;
            }
            let outcome = if row.len() == columns.len() {
                visit(&row)
            } else {
                let (expected, names, found) = (columns.len(), columns.join(", "), row.len());
                Err(format!("expected {expected} tab-separated columns ({names}), found {found}"))
            };
            outcome.map_err(|cause| {
                self.error_at(row.position().map(|it| bytes.start + it.byte() as usize), cause)
            })?;
        }
        Ok(())
    }

    fn error_at(&self, position: Option<usize>, cause: String) -> Error {
        // A row's position lies before the line ends that lead up to it, so its own line count is short.
        let line = position.map(|position| {
            let (before, after) = self.bytes.split_at(position);
            let line_ends = after.iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
            1 + before.iter().chain(line_ends).filter(|&&byte| byte == b'\n').count()
        });
        Error { path: self.path.clone(), line, cause }
    }
}
