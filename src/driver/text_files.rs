//! Text files that people write: rule files, cases and source code.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use itertools::Itertools;

use super::Diagnostic;
use crate::report::Sources;

/// In bytes. SQLite's one file has 9 million.
const MAX_SOURCE_SIZE: u64 = 64 << 20;

fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::new(path.display(), error))?;
    if bytes.len() as u64 > limit {
        return Err(Diagnostic::new(path.display(), format!("larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Without a byte-order mark and carriage returns.
pub fn read_text(path: &Path, limit: u64) -> Result<String, Diagnostic> {
    let bytes = read_bytes(path, limit)?;
    let text = std::str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
        Diagnostic::new(path.display(), "this is not UTF-8 text").at(line)
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// Those of the named files that can be found from one of the directories.
pub fn read_sources<'n>(names: impl IntoIterator<Item = &'n str>, directories: &[&Path]) -> Sources {
    let mut sources = Sources::default();
    for name in names.into_iter().unique() {
        let path = directories.iter().map(|it| it.join(name)).find(|it| it.is_file());
        if let Some(bytes) = path.and_then(|path| read_bytes(&path, MAX_SOURCE_SIZE).ok()) {
            sources.add(name, &String::from_utf8_lossy(&bytes));
        }
    }
    sources
}
