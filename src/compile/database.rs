//! `compile_commands.json`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use itertools::Itertools;
use serde::Deserialize;

use super::{Unit, flags, words};
use crate::files::{Diagnostic, MAX_INPUT_BYTES, normalized, read_bytes, without_mark};

#[derive(Deserialize)]
struct Entry {
    directory: BString,
    file: BString,
    command: Option<BString>,
    arguments: Option<Vec<BString>>,
}

pub struct Database {
    pub units: Vec<Result<Unit, Diagnostic>>,
    /// One for each reason to skip entries, with their files.
    pub notes: Vec<String>,
}

/// Why an entry gives no unit.
enum Unusable {
    /// It says what the file is.
    OtherLanguage(String),
    Faulty(String),
}

/// The database itself, or the one in a directory.
pub fn path_of(build: &Path) -> PathBuf {
    if build.is_dir() { build.join("compile_commands.json") } else { build.to_owned() }
}

/// The units of a database, or of the one in a directory, each file once. With `only`, just those files.
pub fn read(path: &Path, only: &[&Path]) -> Result<Database, Diagnostic> {
    let path = path_of(path);
    let failure = |cause: String| Diagnostic::new(path.display(), cause);
    if !path.exists() {
        let remedy = "`cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make` writes it";
        return Err(failure(format!("there is no such file; {remedy}")));
    }
    let entries: Vec<Entry> = serde_json::from_slice(without_mark(&read_bytes(&path, MAX_INPUT_BYTES)?))
        .map_err(|error| failure(format!("this is no compilation database: {error}")).at(error.line()))?;
    let here = std::env::current_dir().map_err(|error| failure(error.to_string()))?;
    let home = here.join(path.parent().unwrap_or(&here));
    let directory = |entry: &Entry| home.join(entry.directory.to_path_lossy());
    let files =
        entries.iter().map(|it| normalized(&directory(it).join(it.file.to_path_lossy()))).collect_vec();
    let entries_of: HashMap<_, _> = files.iter().zip(&entries).into_group_map();

    let wanted = |named: &&Path| {
        let (own, target) = (normalized(&here.join(named)), named.canonicalize().ok());
        let is_same = |file: &&PathBuf| target.is_some() && file.canonicalize().ok() == target;
        let file = files.iter().find(|it| **it == own).or_else(|| files.iter().find(is_same));
        file.ok_or_else(|| {
            Diagnostic::new(named.display(), format!("{} has no command for it", path.display()))
        })
    };
    let chosen = if only.is_empty() {
        files.iter().unique().map(Ok).collect_vec()
    } else {
        only.iter().map(wanted).collect()
    };
    let mut skipped = BTreeMap::<_, Vec<_>>::new();
    let mut first_unit = |file: &PathBuf| {
        let shown = file.strip_prefix(&here).unwrap_or(file);
        let mut skip = |reason| skipped.entry(reason).or_default().push(shown.display().to_string());
        let failure = |cause| Some(Err(Diagnostic::new(shown.display(), cause)));
        let mut units = entries_of[file].iter().map(|it| unit(it, &directory(it), file)).collect_vec();
        let usable = units.iter().position(|it| !matches!(it, Err(Unusable::OtherLanguage(_))));
        match units.remove(usable.unwrap_or(0)) {
            Ok(first) => {
                let is_same = |it: &Unit| (it.language, &it.build) == (first.language, &first.build);
                if !units.iter().all(|it| it.as_ref().is_ok_and(is_same)) {
                    skip("further entries with other flags are skipped".to_owned());
                }
                Some(Ok(Unit { file: shown.to_owned(), ..first }))
            }
            Err(Unusable::OtherLanguage(kind)) if only.is_empty() => {
                skip(format!("skipped, as {kind}"));
                None
            }
            Err(Unusable::OtherLanguage(kind)) => {
                failure(format!("it cannot be analysed, since it is {kind}"))
            }
            Err(Unusable::Faulty(cause)) => failure(cause),
        }
    };
    let first_unit = |file: Result<_, _>| file.map_or_else(|error| Some(Err(error)), &mut first_unit);
    let units = chosen.into_iter().filter_map(first_unit).collect_vec();
    if units.is_empty() {
        return Err(failure("it has no C, C++ or Fortran file".into()));
    }
    let notes = skipped.iter().map(|(reason, files)| format!("{reason}: {}", files.join(", "))).collect();
    Ok(Database { units, notes })
}

fn unit(entry: &Entry, directory: &Path, file: &Path) -> Result<Unit, Unusable> {
    let words = match (&entry.arguments, &entry.command) {
        (Some(arguments), _) => Ok(arguments.clone()),
        (_, Some(command)) => words::of_command(command),
        _ => Err("its entry has neither `command` nor `arguments`".into()),
    };
    let mut words = words.map_err(Unusable::Faulty)?;
    words::expand_responses(&mut words, directory).map_err(Unusable::Faulty)?;
    let (language, build) = flags::of_command(&words, directory, file).map_err(Unusable::OtherLanguage)?;
    Ok(Unit { build, ..Unit::in_language(file, language) })
}
