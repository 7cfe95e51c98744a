//! The source files that reports quote and point at.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use super::{Program, Source};
use crate::files::{normalized, read_bytes, without_mark};
use crate::ir;
use crate::report::{Finding, PlacedFinding, Sources};

/// In bytes. SQLite's one file has 9 million.
const MAX_SOURCE_SIZE: u64 = 64 << 20;

/// Finds the files of one input by their names.
struct Finder<'a> {
    /// Where the debug information says that they are.
    recorded: HashMap<String, PathBuf>,
    input: &'a Source,
}

impl<'a> Finder<'a> {
    fn new(program: &Program, input: &'a Source) -> Self {
        let files = program.module().into_iter().flat_map(|it| it.source_files());
        Self { recorded: files.map(|it| (it.name, it.path)).collect(), input }
    }

    /// The sources may have moved since they were compiled, and a fact directory records no places.
    fn path(&self, name: &str, recorded: Option<PathBuf>) -> PathBuf {
        let (recorded, plain) = (recorded.or_else(|| self.recorded.get(name).cloned()), ir::path_named(name));
        let places =
            recorded.into_iter().chain([plain.clone(), self.input.directory().join(plain)]).collect_vec();
        places.iter().find(|it| it.is_file()).unwrap_or(&places[0]).clone()
    }
}

fn read(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| read_bytes(path, MAX_SOURCE_SIZE).ok())?
}

/// Those of the named files that can be found.
pub fn read_sources<'n>(
    names: impl IntoIterator<Item = &'n str>,
    program: &Program,
    input: &Source,
) -> Sources {
    let (mut sources, mut finder) = (Sources::default(), None);
    for name in names.into_iter().unique() {
        if let Some(bytes) = read(&finder.get_or_insert_with(|| Finder::new(program, input)).path(name, None))
        {
            sources.add(name, &String::from_utf8_lossy(&bytes));
        }
    }
    sources
}

/// A finding without a source line lies in the input.
pub fn place_findings(findings: Vec<Finding>, program: &Program, input: &Source) -> Vec<PlacedFinding> {
    let (finder, here) = (Finder::new(program, input), std::env::current_dir().unwrap_or_default());
    let numbers: HashMap<_, _> =
        (0..program.function_count()).map(|it| (program.function_name(it), it)).collect();
    let mut texts = HashMap::new();
    let place = |finding: Finding| {
        let path = finding.location().map_or_else(
            || input.path().to_owned(),
            |at| {
                // Files of one name may lie in several directories.
                let own = || program.module()?.file_of_function(*numbers.get(&finding.function.exact[..])?);
                finder.path(&at.file, own().filter(|it| it.name == at.file).map(|it| it.path))
            },
        );
        let column = finding.location().map_or(0, |at| {
            let lines = |text: Vec<u8>| text.lines().map(<[u8]>::to_vec).collect_vec();
            let lines =
                texts.entry(path.clone()).or_insert_with(|| read(&path).map(lines).unwrap_or_default());
            let before =
                || lines.get((at.line as usize).checked_sub(1)?)?.get(..(at.column as usize).checked_sub(1)?);
            before()
                .map_or(at.column as usize, |it| 1 + without_mark(it).to_str_lossy().encode_utf16().count())
        });
        let path = normalized(&here.join(path));
        PlacedFinding { path: path.strip_prefix(&here).unwrap_or(&path).to_owned(), column, finding }
    };
    findings.into_iter().map(place).collect()
}
