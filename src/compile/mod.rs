//! From source files to IR, through the compilers that the user has.

mod command;
mod database;
mod flags;
mod language;
mod tools;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use command::Compiled;
pub use database::{path_of as database_path, read as read_database};
pub use language::Language;
pub use tools::installed;

/// One source file, and how to compile it.
#[derive(Clone, Debug)]
pub struct Unit {
    pub file: PathBuf,
    pub language: Language,
    /// They come after loopfacts' own, and so win.
    pub flags: Vec<OsString>,
    /// The flags of a build, which may be meant for gcc. Those that the compiler refuses are dropped.
    pub build_flags: Vec<String>,
    /// What follows `-O`, if not the language's own level.
    pub level: Option<String>,
}

impl Unit {
    /// `None` unless the file's name says that it is source code.
    pub fn of(file: &Path) -> Option<Self> {
        Some(Self::in_language(file, Language::of(file)?))
    }

    fn in_language(file: &Path, language: Language) -> Self {
        Unit { file: file.to_owned(), language, flags: Vec::new(), build_flags: Vec::new(), level: None }
    }
}
