//! Fact directories in Soufflé's convention: a tab-separated file for each relation, and `schema.dl`.
//!
//! In files, every relation but a module's own has a leading column with the number of its function.

mod declaration;
mod file;
mod format;
mod migrate;
mod module;
mod read;
mod reference;
mod replace;
mod write;

use std::path::{Path, PathBuf};

pub use declaration::{Declaration, base_declarations, schema_text};
pub use file::FactFile;
pub use format::Kind;
pub use module::read_module;
pub use read::read;
pub use reference::reference_text;
pub use replace::check_destination;
pub use write::{Shard, write};

/// Why a directory could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct Error {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
}

impl Error {
    fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.to_string() }
    }
}

fn file_of(directory: &Path, relation: &str) -> PathBuf {
    directory.join(format!("{relation}.facts"))
}
