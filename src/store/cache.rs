//! The units of builds, by key. An entry appears whole or not at all, so runs share the cache without a lock.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use loopfacts_core::sorting::Ordered;
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::{Digest, Sealed, cache_directory, digest};
use crate::files::{Diagnostic, MAX_INPUT_BYTES, read_bytes};

const LIMIT_VARIABLE: &str = "LOOPFACTS_CACHE_MIB";
const DEFAULT_MIB: u64 = 2048;
/// A run trims the cache as it ends, and whenever it has written one in this many parts of the limit.
const TRIMS_IN_LIMIT: u64 = 8;

/// Whatever fails in it counts as a missing entry.
pub struct Cache {
    folder: PathBuf,
    limit: u64,
    opened: SystemTime,
    /// Of this very build of loopfacts.
    tool: Digest,
    contents: RwLock<FxHashMap<OsString, Option<Digest>>>,
    untrimmed_bytes: AtomicU64,
}

impl Cache {
    /// `None` if it is turned off, or has no place.
    pub fn open() -> Result<Option<Self>, Diagnostic> {
        let stated = std::env::var(LIMIT_VARIABLE).ok().filter(|it| !it.is_empty());
        let mebibytes = stated.map_or(Ok(DEFAULT_MIB), |it| it.trim().parse());
        let mebibytes =
            mebibytes.map_err(|_| Diagnostic::new(LIMIT_VARIABLE, "expected a whole number of MiB"))?;
        let open = || {
            let (folder, tool) =
                (cache_directory()?.join("units"), Self::stamp(&std::env::current_exe().ok()?)?);
            fs::create_dir_all(&folder).ok()?;
            let (limit, opened, (contents, untrimmed_bytes)) =
                (mebibytes.saturating_mul(1 << 20), SystemTime::now(), Default::default());
            Some(Cache { folder, limit, opened, tool, contents, untrimmed_bytes })
        };
        Ok((mebibytes > 0).then(open).flatten())
    }

    /// What tells one build of a program from another.
    pub fn stamp(program: &Path) -> Option<Digest> {
        let about = program.metadata().ok()?;
        Some(digest(&(program.canonicalize().ok()?.into_os_string(), about.len(), about.modified().ok()?)))
    }

    fn path(&self, key: &impl Serialize) -> PathBuf {
        self.folder.join(format!("{:032x}", digest(&(self.tool, key))))
    }

    pub fn get(&self, key: Digest) -> Option<Sealed> {
        let path = self.path(&key);
        let entry = Sealed::read(&path).ok()?;
        _ = File::options().append(true).open(path).and_then(|it| it.set_modified(SystemTime::now()));
        Some(entry)
    }

    pub fn put(&self, key: Digest, entry: &Sealed) {
        // What a kill leaves of a draft is trimmed like any entry.
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder).ok()?;
            std::io::Write::write_all(&mut draft, &entry.0).ok()?;
            draft.persist(self.path(&key)).ok()
        };
        let size = write().map_or(0, |_| entry.0.len() as u64);
        if self.untrimmed_bytes.fetch_add(size, Relaxed) + size > self.limit / TRIMS_IN_LIMIT {
            self.trim();
        }
    }

    /// Of the file, as this run first saw it. `None` if there is none.
    pub fn content(&self, file: &OsString) -> Option<Digest> {
        let known = self.contents.read().expect("no holder panics").get(file).copied();
        known.unwrap_or_else(|| {
            let path = Path::new(file);
            let content = path
                .is_file()
                .then(|| read_bytes(path, MAX_INPUT_BYTES).ok())
                .flatten()
                .map(|it| xxh3_128(&it));
            *self.contents.write().expect("no holder panics").entry(file.clone()).or_insert(content)
        })
    }

    /// Otherwise a compiler may have read another text than `content` has.
    pub fn is_unchanged(&self, file: &Path) -> bool {
        file.metadata().and_then(|it| it.modified()).ok().is_none_or(|it| it < self.opened)
    }

    /// Removes the entries that were used longest ago.
    fn trim(&self) {
        if self.untrimmed_bytes.swap(0, Relaxed) == 0 {
            return;
        }
        let dated = |entry: fs::DirEntry| {
            let about = entry.metadata().ok()?;
            Some((Reverse(about.modified().ok()?), about.len(), entry.path()))
        };
        let mut total = 0;
        for (_, size, path) in
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(dated).ordered()
        {
            total += size;
            if total > self.limit {
                _ = fs::remove_file(path);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.trim();
    }
}
