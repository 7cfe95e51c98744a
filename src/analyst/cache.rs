//! Compiled rule files, kept by the hash of their sources. One cargo package builds them all, under a lock.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::compiler::Effort;
use super::source::Source;
use super::{compiler, generate};
use crate::files::Diagnostic;
use crate::store::cache_directory;
use crate::temporary::Temporary;

/// Older programs than the newest of this many are removed.
const KEPT_PROGRAMS: usize = 256;

/// The cache, the key of the program, and its place there.
fn place(
    source: &Source,
    files: &[generate::File],
    effort: Effort,
) -> Result<(PathBuf, String, PathBuf), Diagnostic> {
    let cache = cache_directory().ok_or_else(|| {
        Diagnostic::new(&source.name, "there is no cache directory; set LOOPFACTS_CACHE to one")
    })?;
    let mut hasher = DefaultHasher::new();
    files.iter().for_each(|file| (&file.path, &file.text, effort).hash(&mut hasher));
    let key = format!("{:016x}", hasher.finish());
    let program = cache.join("programs").join(&key).with_extension(std::env::consts::EXE_EXTENSION);
    Ok((cache, key, program))
}

/// The program of these sources, if it was compiled before.
pub fn kept(source: &Source, files: &[generate::File], effort: Effort) -> Option<PathBuf> {
    Some(place(source, files, effort).ok()?.2).filter(|it| it.exists())
}

/// The same, compiled now if it was not.
pub fn program(
    source: &Source,
    files: &[generate::File],
    effort: Effort,
    announce: &dyn Fn(&str),
) -> Result<PathBuf, Diagnostic> {
    let (cache, key, program) = place(source, files, effort)?;
    let (programs, package) = (cache.join("programs"), cache.join("package"));
    if program.exists() {
        return Ok(program);
    }

    let unusable = |error: io::Error| {
        let cause = format!("cannot use the cache; set LOOPFACTS_CACHE to another: {error}");
        Diagnostic::new(cache.display(), cause)
    };
    let _lock = lock(&cache).map_err(unusable)?;
    // Another run may have built it while this one waited.
    if !program.exists() {
        if !programs.exists() {
            announce(&format!("compiling Ascent into {}, which is needed only once", cache.display()));
        }
        write_package(&package, files).map_err(unusable)?;
        let built = compiler::build(source, files, &package, &key, effort)?;
        store(&built, &programs, &program).map_err(unusable)?;
    }
    Ok(program)
}

fn lock(cache: &Path) -> io::Result<File> {
    fs::create_dir_all(cache)?;
    let file = File::create(cache.join("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Leaves unchanged files alone, since cargo goes by their times.
fn write_package(package: &Path, files: &[generate::File]) -> io::Result<()> {
    fs::create_dir_all(package.join("src"))?;
    fs::write(package.join("Cargo.lock"), include_str!("../../Cargo.lock"))?;
    let is_stale = |file: &&generate::File| {
        !fs::read(package.join(&file.path)).is_ok_and(|old| old == file.text.as_bytes())
    };
    files.iter().filter(is_stale).try_for_each(|file| fs::write(package.join(&file.path), &file.text))
}

/// The program appears under its name only when it is whole.
fn store(built: &Path, programs: &Path, program: &Path) -> io::Result<()> {
    fs::create_dir_all(programs)?;
    let stage = Temporary::within(programs.parent().unwrap_or(programs))?;
    let partial = stage.path().join("program");
    fs::copy(built, &partial)?;
    fs::rename(partial, program)?;

    let dated = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|it| Ok((Reverse(it.metadata()?.modified()?), it.path())))
    };
    let all: Vec<_> = fs::read_dir(programs)?.map(dated).try_collect()?;
    all.into_iter().ordered().skip(KEPT_PROGRAMS).try_for_each(|(_, old)| fs::remove_file(old))
}
