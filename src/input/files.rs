//! Reading and writing whole files, and messages about places in them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::directory;
use crate::temporary::Temporary;

/// The most IR text, or the most bytes of fact files, in one input.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;

/// A message about a place in an input.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{file}{}: {text}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct Diagnostic {
    pub file: String,
    pub line: Option<usize>,
    pub text: String,
}

impl Diagnostic {
    pub fn new(file: impl ToString, text: impl ToString) -> Self {
        Self { file: file.to_string(), line: None, text: text.to_string() }
    }

    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<directory::Error> for Diagnostic {
    fn from(error: directory::Error) -> Self {
        Self { file: error.path.display().to_string(), line: error.line, text: error.cause }
    }
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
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

/// Without a byte-order mark.
pub fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// With links to directories followed, and without `.` and `..`, so that one header has one name. A link to a file
/// stays, since a compiler looks for headers beside the link.
pub fn normalized(path: &Path) -> PathBuf {
    let resolved = match path.is_dir() {
        true => path.canonicalize().ok(),
        false => path.parent().and_then(|parent| Some(parent.canonicalize().ok()?.join(path.file_name()?))),
    };
    resolved.unwrap_or_else(|| {
        path.components().fold(PathBuf::new(), |mut result, component| {
            if component != Component::ParentDir || !result.pop() {
                result.push(component);
            }
            result
        })
    })
}

/// Writes a file that appears completely or not at all. A device or a pipe is written in place.
pub fn write_whole(path: &Path, mut content: impl Read) -> Result<(), Diagnostic> {
    let mut replace = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return io::copy(&mut content, &mut File::create(path)?).map(drop);
        }
        let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let stage = Temporary::within(path.parent().unwrap_or(&path))?;
        let draft = stage.path().join("draft");
        io::copy(&mut content, &mut File::create_new(&draft)?)?;
        if let Some(existing) = existing {
            fs::set_permissions(&draft, existing.permissions())?;
        }
        fs::rename(draft, &path)
    };
    replace().map_err(|error| Diagnostic::new(path.display(), format!("cannot write: {error}")))
}
