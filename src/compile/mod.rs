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
mod reads;
mod refusals;
mod remarks;
mod tools;
mod words;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use command::output_of;
pub use database::{path_of as database_path, read as read_database};
use flags::BuildFlags;
pub use language::Language;
pub use modules::{neighbours, plan_modules};
pub use outline::{LoopHeader, loop_headers};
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
    /// For advice: the level at which the compiler is asked for its remarks.
    optimisation: Option<String>,
    /// The text to compile in place of the file's.
    pub stand_in: Option<Vec<u8>>,
}

impl Unit {
    /// `None` unless the file's name says that it is source code.
    pub fn of(file: &Path) -> Option<Self> {
        let language = if file.file_name()? == MANIFEST { Language::Rust } else { Language::of(file)? };
        Some(Self::in_language(file, language))
    }

    pub fn in_language(file: &Path, language: Language) -> Self {
        let (flags, build, needs, level, shaping, optimisation, stand_in) = Default::default();
        Unit { file: file.to_owned(), language, flags, build, needs, level, shaping, optimisation, stand_in }
    }

    pub fn is_fixed_form(&self) -> bool {
        let stated = self
            .build
            .others
            .iter()
            .map(|it| &it.name[..])
            .chain(self.flags.iter().map(|it| it.as_encoded_bytes()));
        let by_name = self.file.extension().is_some_and(|it| {
            ["f", "for", "ftn", "fpp", "f77"].iter().any(|known| it.eq_ignore_ascii_case(known))
        });
        stated
            .rev()
            .find(|&it| it == b"-ffixed-form" || it == b"-ffree-form")
            .map_or(by_name, |it| it == b"-ffixed-form")
    }

    fn is_crate(&self) -> bool {
        self.file.ends_with(MANIFEST)
    }
}

/// Matches only a whole word, of any bytes.
fn whole(pattern: &str) -> regex::bytes::Regex {
    regex::bytes::Regex::new(&format!("(?s-u)^(?:{pattern})$")).expect("a valid pattern")
}
