//! The source files that reports quote and point at.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use super::{Program, Source};
use crate::advice::patch::fix;
use crate::compile::Unit;
use crate::files::{normalized, read_bytes, without_mark};
use crate::ir;
use crate::report::{Finding, Item, Label, PlacedFinding, SourceLocation, Sources, Spot};

/// In bytes. SQLite's one file has 9 million.
const MAX_SOURCE_SIZE: u64 = 64 << 20;

/// Finds the files of one input by their names.
pub struct Finder<'a, 'p> {
    program: &'a Program<'p>,
    input: &'a Source,
    /// Where the debug information says that they are.
    recorded: OnceCell<HashMap<String, PathBuf>>,
    functions: OnceCell<HashMap<&'a str, usize>>,
    found: RefCell<HashMap<(String, Option<PathBuf>), PathBuf>>,
}

impl<'a, 'p> Finder<'a, 'p> {
    pub fn new(program: &'a Program<'p>, input: &'a Source) -> Self {
        let (recorded, functions, found) = Default::default();
        Self { program, input, recorded, functions, found }
    }

    /// The sources may have moved since they were compiled, and a fact directory records no places.
    fn path(&self, name: &str, own: Option<PathBuf>) -> PathBuf {
        let search = |(_, own): &(String, Option<PathBuf>)| {
            let files = || {
                self.program
                    .module()
                    .into_iter()
                    .flat_map(|it| it.source_files())
                    .map(|it| (it.name, it.path))
            };
            let recorded =
                own.clone().or_else(|| self.recorded.get_or_init(|| files().collect()).get(name).cloned());
            let plain = ir::path_named(name);
            let places =
                recorded.into_iter().chain([plain.clone(), self.input.directory().join(plain)]).collect_vec();
            places.iter().find(|it| it.is_file()).unwrap_or(&places[0]).clone()
        };
        self.found.borrow_mut().entry((name.to_owned(), own)).or_insert_with_key(search).clone()
    }

    /// Files of one name may lie in several directories, so the function's own comes first.
    fn path_in(&self, function: &Label, name: &str) -> PathBuf {
        let numbered =
            || (0..self.program.function_count()).map(|it| (self.program.function_name(it), it)).collect();
        let own = || {
            self.program
                .module()?
                .file_of_function(*self.functions.get_or_init(numbered).get(&function.exact[..])?)
        };
        self.path(name, own().filter(|it| it.name == name).map(|it| it.path))
    }

    pub fn file_of(&self, function: &Label) -> Option<PathBuf> {
        Some(self.path_in(function, &function.location.as_ref()?.file))
    }

    /// A finding without a source line lies in the input.
    pub fn place(&self, findings: Vec<Finding>) -> Vec<PlacedFinding> {
        let mut texts = Texts::default();
        let mut place = |finding: Finding| {
            let function = finding.function.clone();
            texts.place(finding, &|at| {
                at.map_or_else(|| self.input.path().to_owned(), |at| self.path_in(&function, &at.file))
            })
        };
        findings.into_iter().map(&mut place).collect()
    }
}

fn read(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| read_bytes(path, MAX_SOURCE_SIZE).ok())?
}

/// Those of the named files that can be found.
pub fn read_sources<'n>(names: impl IntoIterator<Item = &'n str>, finder: &Finder) -> Sources {
    let mut sources = Sources::default();
    for name in names.into_iter().unique() {
        read(&finder.path(name, None))
            .into_iter()
            .for_each(|it| sources.add(name, &String::from_utf8_lossy(&it)));
    }
    sources
}

/// The lines of the files that were read so far.
#[derive(Default)]
struct Texts(HashMap<PathBuf, Vec<Vec<u8>>>);

impl Texts {
    fn spot(&mut self, path: PathBuf, at: Option<&SourceLocation>) -> Spot {
        let column = at.map_or(0, |at| {
            let lines = |text: Vec<u8>| text.lines_with_terminator().map(<[u8]>::to_vec).collect_vec();
            let lines =
                self.0.entry(path.clone()).or_insert_with(|| read(&path).map(lines).unwrap_or_default());
            let before =
                || lines.get((at.line as usize).checked_sub(1)?)?.get(..(at.column as usize).checked_sub(1)?);
            before()
                .map_or(at.column as usize, |it| 1 + without_mark(it).to_str_lossy().encode_utf16().count())
        });
        let here = std::env::current_dir().unwrap_or_default();
        let path = normalized(&here.join(path));
        Spot {
            path: path.strip_prefix(&here).unwrap_or(&path).to_owned(),
            line: at.map_or(0, |it| it.line),
            column,
        }
    }

    fn place(
        &mut self,
        finding: Finding,
        path_of: &dyn Fn(Option<&SourceLocation>) -> PathBuf,
    ) -> PlacedFinding {
        let mut spot = |at: Option<&SourceLocation>| self.spot(path_of(at), at);
        let related = finding.related.iter().map(|it| spot(it.location.as_ref())).collect();
        PlacedFinding { spot: spot(finding.location()), related, fixes: Vec::new(), finding }
    }
}

/// With the fixes that a patch would make in the files of these units.
pub fn place_advice<'r>(
    items: impl Iterator<Item = &'r Item<'r>>,
    paths: &HashMap<&str, &PathBuf>,
    units: &[Unit],
) -> Vec<PlacedFinding> {
    let mut texts = Texts::default();
    let path_of = |at: Option<&SourceLocation>| {
        at.map_or(PathBuf::new(), |at| paths.get(&at.file[..]).map_or((&at.file).into(), |&it| it.clone()))
    };
    let place = |item: &Item<'_>| {
        let fixes = || {
            let (at, edit) =
                (item.finding.location()?, item.advice.edit.as_ref().filter(|_| item.is_patched)?);
            let own = path_of(Some(at)).canonicalize().ok()?;
            let unit = units.iter().find(|it| it.file.canonicalize().is_ok_and(|it| it == own))?;
            Some(fix(unit, &read(&own)?, at, edit))
        };
        PlacedFinding { fixes: fixes().unwrap_or_default(), ..texts.place(item.finding.clone(), &path_of) }
    };
    items.map(place).collect()
}
