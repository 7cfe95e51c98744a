//! `format.facts`: the one row that says what a directory holds, and in which version.

use std::path::{Path, PathBuf};

use super::file::FactFile;
use super::{Error, file_of};
use crate::facts::FORMAT_VERSION;

/// What a directory holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
pub enum Kind {
    /// Base facts, from `export` or from another front end.
    #[strum(serialize = "loopfacts-facts")]
    Facts,
    /// Derived relations, from `analyze --relations`.
    #[strum(serialize = "loopfacts-relations")]
    Relations,
}

impl Kind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Facts => "a fact directory",
            Self::Relations => "a directory of derived relations",
        }
    }
}

pub(super) fn path_in(directory: &Path) -> PathBuf {
    file_of(directory, "format")
}

pub(super) fn text(kind: Kind) -> String {
    format!("{kind}\t{FORMAT_VERSION}\n")
}

/// The format version of a directory, which must be of the `expected` kind and not too new.
pub(super) fn version(directory: &Path, expected: Kind) -> Result<u32, Error> {
    if path_in(directory).try_exists().is_ok_and(|exists| !exists) {
        return Err(Error::new(directory, format!("not {}: it has no format.facts", expected.noun())));
    }
    let file = FactFile::open(path_in(directory))?;
    let mut found = None;
    file.for_each_row(&["kind", "version"], |row| {
        match row[0].trim_ascii().parse::<Kind>() {
            Ok(kind) if kind == expected => {}
            Ok(kind) => return Err(format!("this is {}, not {}", kind.noun(), expected.noun())),
            Err(_) => return Err(format!("expected `{expected}`, found `{}`", row[0].escape_debug())),
        }
        let version = match row[1].trim_ascii().parse() {
            Ok(version @ 1..=FORMAT_VERSION) => version,
            Ok(0) | Err(_) => return Err(format!("`{}` is not a format version", row[1].escape_debug())),
            Ok(newer) => {
                return Err(format!(
                    "format version {newer} is newer than this loopfacts, which reads up to version \
                     {FORMAT_VERSION}; upgrade loopfacts, or export the IR again"
                ));
            }
        };
        match found.replace(version) {
            Some(earlier) if earlier != version => Err("a second, different version".into()),
            _ => Ok(()),
        }
    })?;
    found.ok_or_else(|| Error::new(&file.path, "the file is empty; it must give the kind and the version"))
}
