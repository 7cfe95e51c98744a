//! Putting a new directory in place, completely or not at all, without losing anyone's files.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Error, Kind, format};
use crate::temporary::Temporary;

/// Fails unless `path` is free, an empty directory, or a directory of this kind.
pub fn check_destination(path: &Path, kind: Kind) -> Result<(), Error> {
    let refuse = |reason: &str| Err(Error::new(path, format!("refusing to overwrite it: {reason}")));
    match fs::symlink_metadata(path) {
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(Error::new(path, error)),
    }
    if !path.is_dir() {
        return refuse("it is not a directory");
    }
    let is_empty = fs::read_dir(path).map_err(|error| Error::new(path, error))?.next().is_none();
    if !is_empty && let Err(error) = format::version(path, kind) {
        return refuse(&error.cause);
    }
    // Replacing it would leave the user's shell in a directory that no longer exists.
    let resolved = (path.canonicalize(), env::current_dir().and_then(fs::canonicalize));
    if matches!(resolved, (Ok(target), Ok(current)) if target == current) {
        return refuse("it is the current directory; name a directory inside it");
    }
    Ok(())
}

/// Has `fill` write a new directory beside `path`, then renames it to `path`.
pub(super) fn replace(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let exists = path.exists();
    // A symbolic link stays, and what it points to is replaced.
    let target = if exists { path.canonicalize()? } else { std::path::absolute(path)? };
    let parent = target.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent)?;
    let mut stage = Temporary::within(parent)?;
    let (new, old) = (stage.path().join("new"), stage.path().join("old"));
    fs::create_dir(&new)?;
    fill(&new)?;
    if !exists {
        // An interrupt must not empty the directory as it moves.
        return stage.hold(|| Ok(fs::rename(&new, &target)))?;
    }

    fs::set_permissions(&new, fs::metadata(&target)?.permissions())?;
    let others = entries_to_keep(&target, &new)?;
    let stranded = |error| io::Error::other(format!("{error}; the earlier files are in {}", old.display()));
    // The outer error is one that leaves the user's files in the stage.
    stage.hold(|| {
        if let Err(error) = fs::rename(&target, &old) {
            return Ok(Err(error));
        }
        let swapped = fs::rename(&new, &target);
        match swapped {
            Ok(()) => others.iter().try_for_each(|name| fs::rename(old.join(name), target.join(name))),
            Err(_) => fs::rename(&old, &target),
        }
        .map_err(stranded)?;
        Ok(swapped)
    })?
}

/// The names in `old` that `new` does not have.
fn entries_to_keep(old: &Path, new: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(old)? {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if !new.join(&name).exists() {
            names.push(name);
        } else if entry.file_type()?.is_dir() {
            return Err(io::Error::other(format!("{} is a directory", entry.path().display())));
        }
    }
    Ok(names)
}
