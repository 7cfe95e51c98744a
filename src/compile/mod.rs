//! From source files to IR, through the compilers that the user has.

mod cargo;
mod command;
mod compiler;
mod database;
mod flags;
mod language;
mod modules;
mod options;
mod outline;
mod passes;
mod refusals;
mod tools;
mod words;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use database::{path_of as database_path, read as read_database};
use flags::BuildFlags;
pub use language::Language;
pub use modules::{neighbours, plan_modules};
pub use refusals::drop_refused_flags;
pub use tools::installed;

const MANIFEST: &str = "Cargo.toml";

/// One source file or crate, and how to compile it.
#[derive(Clone, Debug)]
pub struct Unit {
    pub file: PathBuf,
    pub language: Language,
    /// They come after loopfacts' own, and so win.
    pub flags: Vec<OsString>,
    build: BuildFlags,
    needs: modules::Needs,
    /// What follows `-O`, if not the language's own level.
    pub level: Option<String>,
    /// The flags that keep its loops as they are written, and in their own functions.
    shaping: Vec<String>,
}

impl Unit {
    /// `None` unless the file's name says that it is source code.
    pub fn of(file: &Path) -> Option<Self> {
        let language = if file.file_name()? == MANIFEST { Language::Rust } else { Language::of(file)? };
        Some(Self::in_language(file, language))
    }

    fn in_language(file: &Path, language: Language) -> Self {
        let (flags, build, needs, level, shaping) = Default::default();
        Unit { file: file.to_owned(), language, flags, build, needs, level, shaping }
    }

    fn is_crate(&self) -> bool {
        self.file.ends_with(MANIFEST)
    }
}

/// Matches only a whole word, of any bytes.
fn whole(pattern: &str) -> regex::bytes::Regex {
    regex::bytes::Regex::new(&format!("(?s-u)^(?:{pattern})$")).expect("a valid pattern")
}
