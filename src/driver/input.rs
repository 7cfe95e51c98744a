//! Loading one input: source code, IR text, bitcode or a fact directory.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::string::FromUtf8Error;
use std::sync::Arc;

use loopfacts_core::parallel;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Diagnostic, MAX_INPUT_BYTES, bitcode};
use crate::compile::Unit;
use crate::directory;
use crate::facts::{FunctionFacts, ModuleFacts};
use crate::report::Remark;
use crate::store::{Digest, digest};

const PIECE_BYTES: usize = 2 << 20;

/// Where an input comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    StandardInput,
    Path(PathBuf),
}

impl Source {
    /// `None` unless it is source code.
    pub fn unit(&self) -> Option<Unit> {
        match self {
            Self::Path(path) if !path.is_dir() => Unit::of(path),
            _ => None,
        }
    }

    /// `-` for standard input.
    pub fn path(&self) -> &Path {
        if let Self::Path(path) = self { path } else { Path::new("-") }
    }

    /// The directory that it lies in.
    pub fn directory(&self) -> &Path {
        match self {
            Self::StandardInput => Path::new(""),
            Self::Path(path) => path.parent().unwrap_or(path),
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::StandardInput => out.write_str("<stdin>"),
            Self::Path(path) => path.display().fmt(out),
        }
    }
}

/// An input in memory.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    /// What diagnostics call it.
    pub(super) name: String,
    pub(super) content: Content,
    /// Present if system code is to be hidden: the directories of that, besides the usual ones.
    pub(super) system_directories: Option<Vec<OsString>>,
    pub(super) keeps_subscripts: bool,
    pub(super) outline: Option<crate::ir::outline::Outline>,
    pub(super) remarks: Option<Arc<Vec<Remark>>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Content {
    Text(String),
    #[serde(skip)]
    Facts(Box<ModuleFacts>, Vec<FunctionFacts>),
}

impl Input {
    pub fn compile(unit: &Unit, hides_system_code: bool) -> Result<Self, Diagnostic> {
        Ok(Self::compile_with_reads(unit, hides_system_code, false)?.0)
    }

    /// With the files that the compiler has read, if they are asked for and known.
    pub(super) fn compile_with_reads(
        unit: &Unit,
        hides_system_code: bool,
        lists_reads: bool,
    ) -> Result<(Self, Option<Vec<PathBuf>>), Diagnostic> {
        let failure = |cause: String| Diagnostic::new(unit.file.display(), cause);
        let compiled = unit.compile(lists_reads).map_err(failure)?;
        check_size(compiled.ir.len() as u64).map_err(|error| failure(error.to_string()))?;
        let text = text_of(compiled.ir).map_err(|_| failure("the compiler wrote no IR text".into()))?;
        let input = Self {
            name: format!("{} (compiled)", unit.file.display()),
            content: Content::Text(text),
            system_directories: hides_system_code
                .then(|| compiled.system_directories.into_iter().map(OsString::from).collect()),
            keeps_subscripts: compiled.keeps_subscripts,
            outline: compiled.outline,
            remarks: compiled.remarks.map(Arc::new),
        };
        Ok((input, compiled.reads))
    }

    /// Of IR that was not compiled here. `None` for a fact directory.
    pub(super) fn digest(&self) -> Option<Digest> {
        let Content::Text(text) = &self.content else { return None };
        Some(digest(&(&self.name, &self.system_directories, xxh3_128(text.as_bytes()))))
    }

    pub fn without_system_code(self) -> Self {
        Self { system_directories: Some(Vec::new()), ..self }
    }

    pub fn load(source: &Source) -> Result<Self, Diagnostic> {
        if let Some(unit) = source.unit() {
            return Self::compile(&unit, true);
        }
        let mut name = source.to_string();
        let bytes = match source {
            Source::Path(path) if path.is_dir() => {
                check_directory_size(path).map_err(|error| Diagnostic::new(source, error))?;
                let functions = directory::read(path)?;
                let content = Content::Facts(Box::new(directory::read_module(path)?), functions);
                return Ok(Self::plain(name, content));
            }
            Source::Path(path) => {
                misplaced(path).map_or_else(|| read_file(path), |hint| Err(io::Error::other(hint)))
            }
            Source::StandardInput => read_to_limit(io::stdin().lock()),
        };
        let mut bytes = bytes.map_err(|error| Diagnostic::new(source, error))?;
        if bitcode::is_bitcode(&bytes) {
            bytes = bitcode::disassemble(&bytes).map_err(|cause| Diagnostic::new(source, cause))?;
            check_size(bytes.len() as u64).map_err(|error| Diagnostic::new(source, error))?;
            name += " (disassembled)";
        }
        let text = text_of(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + memchr::memchr_iter(b'\n', valid).count();
            Diagnostic::new(&name, "neither LLVM bitcode nor UTF-8 text").at(line)
        })?;
        Ok(Self::plain(name, Content::Text(text)))
    }

    fn plain(name: String, content: Content) -> Self {
        Self {
            name,
            content,
            system_directories: None,
            keeps_subscripts: false,
            outline: None,
            remarks: None,
        }
    }
}

/// LLVM escapes the bytes of a file's name everywhere but in its opening comment.
fn text_of(mut ir: Vec<u8>) -> Result<String, FromUtf8Error> {
    if ir.starts_with(b"; ModuleID") {
        let end = memchr::memchr(b'\n', &ir).unwrap_or(ir.len());
        if let Cow::Owned(line) = String::from_utf8_lossy(&ir[..end]) {
            ir.splice(..end, line.into_bytes());
        }
    }
    String::from_utf8(ir)
}

/// What to do with a file that people take for an input, and that is none.
fn misplaced(path: &Path) -> Option<&'static str> {
    match (path.file_name()?.to_str()?, path.extension()?.to_str()?) {
        ("compile_commands.json", _) => Some("a build is given with -p"),
        (_, "h" | "hh" | "hpp") => Some("a header is analysed through a source file that uses it"),
        _ => None,
    }
}

/// Threads share the work, most of which is to fill new pages.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = match file.metadata()? {
        regular if regular.is_file() => regular.len(),
        _ => return read_to_limit(file),
    };
    check_size(size)?;
    let mut bytes = vec![0; size as usize];
    let read_piece = |(start, piece): (u64, &mut [u8])| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(piece))
    };
    let pieces = (0..).step_by(PIECE_BYTES).zip(bytes.chunks_mut(PIECE_BYTES));
    parallel::map(pieces, read_piece).into_iter().collect::<io::Result<()>>()?;
    Ok(bytes)
}

fn read_to_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_directory_size(directory: &Path) -> io::Result<()> {
    let mut total = 0;
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "facts") {
            // A file that cannot be read is reported, by name, when it is needed.
            total += path.metadata().map_or(0, |metadata| metadata.len());
        }
    }
    check_size(total)
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let limit = MAX_INPUT_BYTES >> 30;
    Err(io::Error::other(format!("larger than the limit of {limit} GiB for one input; split the module")))
}
