//! What outlasts a run: sealed files, and the cache that is made of them.

mod cache;

use std::path::{Path, PathBuf};

pub use cache::Cache;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use crate::files::{Diagnostic, write_whole};

pub type Digest = u128;

/// Only the release that wrote a file reads it.
const RELEASE: &[u8] = concat!("loopfacts ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

/// Where compiled rule files and the units of builds are kept.
pub fn cache_directory() -> Option<PathBuf> {
    let chosen = std::env::var_os("LOOPFACTS_CACHE").filter(|it| !it.is_empty());
    std::path::absolute(chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("loopfacts")))?)
        .ok()
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("each list knows its length")
}

pub fn digest(value: &impl Serialize) -> Digest {
    xxh3_128(&encoded(value))
}

/// A value, the release, and the digest of those.
pub struct Sealed(Vec<u8>);

impl Sealed {
    pub fn of(value: &impl Serialize) -> Self {
        let mut bytes = encoded(value);
        bytes.extend(RELEASE);
        bytes.extend(xxh3_128(&bytes).to_le_bytes());
        Sealed(bytes)
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let failure = |cause: &dyn ToString| Diagnostic::new(path.display(), cause.to_string());
        let bytes = std::fs::read(path).map_err(|error| failure(&error))?;
        match bytes.split_last_chunk().filter(|(content, seal)| xxh3_128(content).to_le_bytes() == **seal) {
            Some((content, _)) if content.ends_with(RELEASE) => Ok(Sealed(bytes)),
            Some(_) => Err(failure(&"it is of another release")),
            None => Err(failure(&"it is damaged, or was cut short")),
        }
    }

    /// The file appears whole, or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        write_whole(path, &self.0[..])
    }

    pub fn digest(&self) -> Digest {
        Digest::from_le_bytes(*self.0.last_chunk().expect("it has a seal"))
    }

    /// `None` if it holds something else.
    pub fn value<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&self.0).ok()
    }
}
