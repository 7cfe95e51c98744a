//! The modules under a directory.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Diagnostic;
use crate::directory::Kind;

/// The text of a directory's `format.facts`.
fn format_of(directory: &Path) -> Option<Vec<u8>> {
    std::fs::read(directory.join("format.facts")).ok()
}

/// Its `.ll` and `.bc` files and fact directories, sorted, and the places that could not be read. `None` unless it is
/// a tree: a directory that is no fact directory.
pub fn modules_under(root: &Path) -> Option<Vec<Result<PathBuf, Diagnostic>>> {
    if !root.is_dir() || format_of(root).is_some() {
        return None;
    }
    let (mut found, mut walk) = (Vec::new(), WalkDir::new(root).sort_by_file_name().into_iter());
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                let Some(format) = format_of(entry.path()) else { continue };
                walk.skip_current_dir();
                let is_derived = format.starts_with(Kind::Relations.to_string().as_bytes());
                found.extend((!is_derived).then(|| Ok(entry.into_path())));
            }
            Ok(entry) => {
                let is_module = entry.path().extension().is_some_and(|it| it == "ll" || it == "bc");
                found.extend(is_module.then(|| Ok(entry.into_path())));
            }
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                found.push(Err(Diagnostic::new(error.path().unwrap_or(root).display(), cause)));
            }
        }
    }
    if found.is_empty() {
        let cause = match root.join("compile_commands.json").exists() {
            true => "this is a build; give it with -p",
            false => "not a fact directory: it has no format.facts; and there is no .ll or .bc file under it",
        };
        found.push(Err(Diagnostic::new(root.display(), cause)));
    }
    Some(found)
}
