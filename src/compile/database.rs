//! `compile_commands.json`.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::{Unit, flags};
use crate::files::{Diagnostic, MAX_INPUT_BYTES, read_text};

/// How many response files one command may read.
const MAX_RESPONSE_FILES: usize = 64;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// The database itself, or the one in a directory.
pub fn path_of(build: &Path) -> PathBuf {
    if build.is_dir() { build.join("compile_commands.json") } else { build.to_owned() }
}

/// The units of a database, or of the one in a directory, each file once. With `only`, just those files.
pub fn read(path: &Path, only: &[&Path]) -> Result<Vec<Result<Unit, Diagnostic>>, Diagnostic> {
    let path = path_of(path);
    let failure = |cause: String| Diagnostic::new(path.display(), cause);
    if !path.exists() {
        return Err(failure(
            "there is no such file; `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make` writes it"
                .into(),
        ));
    }
    let entries: Vec<Entry> = serde_json::from_str(&read_text(&path, MAX_INPUT_BYTES)?)
        .map_err(|error| failure(format!("this is no compilation database: {error}")).at(error.line()))?;
    let here = std::env::current_dir().map_err(|error| failure(error.to_string()))?;
    let home = here.join(path.parent().unwrap_or(&here));
    let placed = entries.into_iter().map(|entry| {
        let directory = home.join(&entry.directory);
        Entry { file: normalized(&directory.join(&entry.file)), directory, ..entry }
    });
    let entries = placed.unique_by(|it| it.file.clone()).collect_vec();

    let wanted = |file: &&Path| {
        let entry = entries.iter().find(|it| it.file == normalized(&here.join(file)));
        entry.ok_or_else(|| {
            Diagnostic::new(file.display(), format!("{} has no command for it", path.display()))
        })
    };
    let chosen = if only.is_empty() {
        entries.iter().map(Ok).collect_vec()
    } else {
        only.iter().map(wanted).collect()
    };
    let units =
        chosen.into_iter().filter_map(|entry| entry.and_then(|it| unit(it, &here)).transpose()).collect_vec();
    if units.is_empty() { Err(failure("it has no C, C++ or Fortran file".into())) } else { Ok(units) }
}

/// `None` for another language.
fn unit(entry: &Entry, here: &Path) -> Result<Option<Unit>, Diagnostic> {
    let file = entry.file.strip_prefix(here).unwrap_or(&entry.file);
    let failure = |cause: &str| Diagnostic::new(file.display(), cause);
    let mut words = match (&entry.arguments, &entry.command) {
        (Some(arguments), _) => arguments.clone(),
        (_, Some(command)) => {
            shlex::split(command).ok_or_else(|| failure("its command has an unclosed quote"))?
        }
        _ => return Err(failure("its entry has neither `command` nor `arguments`")),
    };
    for count in 0.. {
        let Some(at) = words.iter().position(|it| it.starts_with('@')) else { break };
        let response = entry.directory.join(&words[at][1..]);
        if count == MAX_RESPONSE_FILES {
            return Err(failure("its response files include each other without end"));
        }
        let text = read_text(&response, MAX_INPUT_BYTES)
            .map_err(|error| failure(&format!("in its response file {error}")))?;
        words.splice(
            at..=at,
            shlex::split(&text).ok_or_else(|| failure("its response file has an unclosed quote"))?,
        );
    }
    let translated = flags::of_command(&words, &entry.directory, file);
    Ok(translated.map(|(language, build_flags)| Unit { build_flags, ..Unit::in_language(file, language) }))
}

/// With links followed; or, if it does not exist, at least without `.` and `..`. So one header has one name in all units.
pub(super) fn normalized(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        path.components().fold(PathBuf::new(), |mut result, component| {
            if component != Component::ParentDir || !result.pop() {
                result.push(component);
            }
            result
        })
    })
}
