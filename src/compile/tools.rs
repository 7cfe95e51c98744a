//! Finds compilers and LLVM's tools, whose names may end in a version.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use loopfacts_core::sorting::sorted_by_key;
use regex::Regex;

/// The one that the variable names; else those on `PATH` with their versions, newest first and the plain name last.
pub fn installed(name: &str, variable: &str) -> Vec<(Option<u32>, PathBuf)> {
    if let Some(chosen) = std::env::var_os(variable).filter(|it| !it.is_empty()) {
        return vec![(None, chosen.into())];
    }
    let pattern = Regex::new(&format!(r"^{name}(-[0-9]+)?(\.exe)?$")).expect("a valid pattern");
    let version = |path: &Path| path.file_stem()?.to_str()?.rsplit_once('-')?.1.parse::<u32>().ok();
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let entries = std::env::split_paths(&search_path).flat_map(std::fs::read_dir).flatten().flatten();
    let found = entries.filter(|it| pattern.is_match(&it.file_name().to_string_lossy())).map(|it| it.path());
    sorted_by_key(found.map(|path| (version(&path), path)), |it| Reverse(it.0))
}
