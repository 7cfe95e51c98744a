//! The source files that reports quote.

use std::path::Path;

use itertools::Itertools;

use crate::files::read_bytes;
use crate::report::Sources;

/// In bytes. SQLite's one file has 9 million.
const MAX_SOURCE_SIZE: u64 = 64 << 20;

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
