//! The rows of one tab-separated file.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;

use super::Error;
use crate::files::without_mark;

pub(super) const NOT_TEXT: &str = "the row is not UTF-8 text";

/// Takes the cells of a row, and may give the cause of a fault in them.
type Visitor<'v> = &'v mut dyn FnMut(&[&[u8]]) -> Result<(), String>;

pub struct FactFile {
    pub path: PathBuf,
    /// They end in a line break.
    bytes: Vec<u8>,
}

impl FactFile {
    pub fn open(path: PathBuf) -> Result<Self, Error> {
        match std::fs::read(&path) {
            Ok(mut bytes) => {
                bytes.drain(..bytes.len() - without_mark(&bytes).len());
                bytes.extend((bytes.last() != Some(&b'\n')).then_some(b'\n'));
                Ok(Self { path, bytes })
            }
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
        self.for_each_row_in(self.whole(), columns, &mut |row| {
            let cells: Result<Vec<_>, _> = row.iter().copied().map(str::from_utf8).collect();
            visit(&cells.map_err(|_| NOT_TEXT)?)
        })
    }

    /// The same for some whole lines, whose cells stay bytes.
    pub fn for_each_row_in(&self, part: Range<usize>, columns: &[&str], visit: Visitor) -> Result<(), Error> {
        let (bytes, mut cells) = (&self.bytes[part.clone()], Vec::with_capacity(columns.len()));
        let (mut line_start, mut cell_start) = (0, 0);
        for at in controls(bytes).filter(|&at| matches!(bytes[at], b'\t' | b'\n' | b'\r')) {
            cells.push(&bytes[std::mem::replace(&mut cell_start, at + 1)..at]);
            if bytes[at] == b'\t' {
                continue;
            }
            let outcome = match (columns.len(), cells.len()) {
                _ if bytes[line_start..at].trim_ascii_start().is_empty() => Ok(()),
                (expected, found) if expected == found => visit(&cells),
                (expected, found) => {
                    let names = columns.join(", ");
                    Err(format!("expected {expected} tab-separated columns ({names}), found {found}"))
                }
            };
            outcome.map_err(|cause| {
                let line = 1 + memchr::memchr_iter(b'\n', &self.bytes[..part.start + line_start]).count();
                Error { path: self.path.clone(), line: Some(line), cause }
            })?;
            cells.clear();
            line_start = cell_start;
        }
        Ok(())
    }
}

/// The places of the bytes below 16. Cells are so short that a search for each end would be slower than this mask.
fn controls(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (mut end, mut mask) = (0, 0u64);
    std::iter::from_fn(move || {
        while mask == 0 {
            let rest = bytes.get(end..).filter(|it| !it.is_empty())?;
            let marked = |mask: u64, &byte: &u8| mask << 1 | u64::from(byte < 16);
            mask = match rest.as_chunks::<8>().0.first_chunk::<8>() {
                Some(words) => {
                    words.iter().rev().fold(0, |mask, &it| mask << 8 | low_bytes(u64::from_le_bytes(it)))
                }
                None => rest.iter().rev().fold(0, marked),
            };
            end += 64;
        }
        let place = end - 64 + mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(place)
    })
}

/// One bit for each byte of the word that is below 16.
fn low_bytes(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let is_low = (0x10 * ONES - (word >> 4 & (0xf * ONES))) >> 4 & ONES;
    is_low.wrapping_mul(0x0102_0408_1020_4080) >> 56
}

#[test]
fn controls_are_found_at_every_place() {
    for length in 0..200 {
        let bytes = Vec::from_iter((0..length).map(|it: usize| (it * it * length % 67 * 4) as u8));
        assert!(controls(&bytes).eq((0..length).filter(|&at| bytes[at] < 16)));
    }
}
