//! What the IR of a unit rests on: its command, its compiler, and the files that the compiler reads.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::{Itertools, chain};
use regex::bytes::Regex;

use super::{Language, Unit};
use crate::store::{Cache, Digest, digest};

/// They add to a compiler's flags, or to where it looks.
const VARIABLES: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "CCC_OVERRIDE_OPTIONS"];
/// A header is taken to be named by at most this many parts, as `sys/types.h` is by two.
const MAX_NAME_PARTS: usize = 4;

/// Fortran's own, which the preprocessor does not follow.
static INCLUDE_LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?im-u)^\s*include\s*['"]([^'"]+)"#).expect("a valid pattern"));

/// The prerequisites of the rule that `-MD` writes.
pub(super) fn in_makefile(rule: &[u8]) -> Option<Vec<PathBuf>> {
    let escaped = rule.replace("$$", "$").replace("'", "\\'").replace("\"", "\\\"");
    let words = shlex::bytes::split(&escaped)?.into_iter().skip_while(|it| !it.ends_with(b":")).skip(1);
    words
        .filter(|it| !it.is_empty())
        .map(|it| Some(it.to_path().ok().filter(|it| it.exists())?.to_owned()))
        .collect()
}

impl Unit {
    /// All that is said of how to compile it.
    pub fn command_text(&self) -> String {
        format!(
            "{:?}",
            (&self.file, self.language, &self.flags, &self.build, &self.level, &self.optimisation)
        )
    }

    /// `None` if its IR cannot be kept.
    pub fn command_key(&self, cache: &Cache) -> Option<Digest> {
        if self.stand_in.is_some() || self.language == Language::Rust {
            return None;
        }
        let compiler = Cache::stamp(&which::which(self.language.compiler().ok()?).ok()?)?;
        Some(digest(&(
            chain([self], self.needs.providers()).map(Unit::command_text).collect_vec(),
            (compiler, VARIABLES.map(std::env::var_os), std::env::current_dir().ok()?.into_os_string()),
            cache.content(&self.file.clone().into())?,
        )))
    }

    /// flang lists none. They are the sources of its modules, and all that those include. `None` if one is not found.
    pub(super) fn fortran_reads(&self) -> Option<Vec<PathBuf>> {
        Some([self.own_fortran_reads()?, self.needs.reads()?].concat())
    }

    /// The same without its modules.
    pub(super) fn own_fortran_reads(&self) -> Option<Vec<PathBuf>> {
        let mut files = vec![self.file.clone()];
        files.extend(self.needs.missing().iter().map(|it| self.file.with_file_name(format!("{it}.mod"))));
        if !fs::read(&self.file).ok()?.to_ascii_lowercase().contains_str("include") {
            return Some(files);
        }
        let (text, (folders, _)) = (self.output_with(&["-E"])?, self.named_paths());
        let named = text.lines().filter_map(|it| it.strip_prefix(b"#line \"")?.rsplit_once_str("\""));
        files.extend(named.map(|it| it.0.to_path_lossy().into_owned()));
        for (_, [name]) in INCLUDE_LINE.captures_iter(&text).map(|it| it.extract()) {
            let places = folders.iter().map(|it| it.join(name.to_path_lossy()));
            let found = places.filter_map(|it| Some((fs::read(&it).ok()?, it))).collect_vec();
            // What those include in turn is not followed.
            let is_flat =
                found.iter().all(|it| !INCLUDE_LINE.is_match(&it.0) && !it.0.contains_str("#include"));
            (is_flat && !found.is_empty()).then_some(())?;
            files.extend(found.into_iter().map(|it| it.1));
        }
        Some(files)
    }

    /// The folders that are searched, and the files that its flags name.
    fn named_paths(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let words = self.arguments(Path::new("unit"), false);
        let paths = words.iter().map(|it| it.as_encoded_bytes()).flat_map(|word| {
            let values =
                ["-I", "-isystem", "-iquote", "/I", "@"].map(|flag| word.strip_prefix(flag.as_bytes()));
            chain![[word], values.into_iter().flatten(), word.rsplit_once_str("=").map(|it| it.1)]
        });
        let paths = paths.map(|it| it.to_path_lossy().into_owned()).chain([self.file.with_file_name(".")]);
        paths.filter(|it| it.exists()).unique().partition(|it| it.is_dir())
    }

    /// The files that were read or are named by a flag, and the places where a new one would be found in their stead.
    pub fn watched(&self, reads: &[PathBuf]) -> Vec<OsString> {
        let (folders, files) = self.named_paths();
        let names = reads.iter().flat_map(|file| {
            file.ancestors().skip(1).take(MAX_NAME_PARTS).filter_map(|folder| file.strip_prefix(folder).ok())
        });
        let rivals = names.cartesian_product(&folders).map(|(name, folder)| folder.join(name));
        chain![reads.iter().cloned(), files, rivals]
            .map(OsString::from)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
