//! A profile, as weights on stacks of source lines.

mod callgrind;
mod perf;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;
use elf::ElfBytes;
use elf::endian::AnyEndian;
use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use crate::files::{Diagnostic, MAX_INPUT_BYTES, read_bytes};
use crate::ir::is_system_path;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    /// Among the profile's files.
    pub file: usize,
    pub line: u32,
}

pub(super) struct Sample {
    pub weight: f64,
    /// From the innermost on.
    pub frames: Vec<Frame>,
    /// So many of them are the place of the sampled instruction itself, and the calls that it was inlined at.
    pub inlined: usize,
    /// The function of that instruction, where the profile has no frames for inlined calls.
    pub symbol: Option<String>,
}

#[derive(Default)]
pub struct Samples {
    path: PathBuf,
    /// Each source file, with the program or library that has its code.
    files: Vec<(PathBuf, PathBuf)>,
    numbers: HashMap<String, usize>,
    pub(super) all: Vec<Sample>,
    /// The weight of all that is called from a line, where the profile has that.
    pub(super) calls: Vec<(Frame, f64)>,
    /// Also of the samples that have no lines.
    pub(super) total: f64,
    /// The weights of the programs and libraries in which those lie.
    lineless: HashMap<PathBuf, f64>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Clang notes the MD5 of each source in DWARF 5. Of other programs only the times tell.
fn is_built_from(program: &Path, bytes: &[u8], source: &Path) -> bool {
    let section = |name: &str| {
        let elf = ElfBytes::<AnyEndian>::minimal_parse(bytes).ok()?;
        let (data, compression) = elf.section_data(&elf.section_header_by_name(name).ok()??).ok()?;
        compression.is_none().then_some(data)
    };
    let is_clang =
        section(".debug_str").is_some_and(|it| it.contains_str("clang version") && !it.contains_str("GNU "));
    match (section(".debug_line").filter(|it| is_clang && it.get(4) == Some(&5)), fs::read(source)) {
        (Some(table), Ok(text)) if !text.contains_str("#line") => table.contains_str(*md5::compute(text)),
        _ => modified(program).zip(modified(source)).is_none_or(|(built, edited)| edited <= built),
    }
}

impl Samples {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut samples = Samples { path: path.to_owned(), ..Samples::default() };
        let mut magic = Vec::new();
        File::open(path)
            .and_then(|it| it.take(4).read_to_end(&mut magic))
            .map_err(|error| samples.refusal(error))?;
        match &magic[..] {
            b"PERF" => perf::read(&mut samples).map_err(|cause| samples.refusal(cause))?,
            _ => {
                callgrind::read(&String::from_utf8_lossy(&read_bytes(path, MAX_INPUT_BYTES)?), &mut samples)?
            }
        }
        if samples.total > 0.0 { Ok(samples) } else { Err(samples.refusal("it has no samples")) }
    }

    pub(super) fn refusal(&self, cause: impl ToString) -> Diagnostic {
        Diagnostic::new(self.path.display(), cause)
    }

    fn frame(&mut self, file: &str, line: u32, program: &Path) -> Frame {
        if !self.numbers.contains_key(file) {
            self.numbers.insert(file.to_owned(), self.files.len());
            self.files.push((file.into(), program.to_owned()));
        }
        Frame { file: self.numbers[file], line }
    }

    /// For each of its files, the one of these sources that it is. The profile is refused unless it is of them.
    pub(super) fn resolve<'s>(&self, sources: &[&'s Path]) -> Result<Vec<Option<&'s Path>>, Diagnostic> {
        let whole = sources.iter().map(|&it| (it, it.canonicalize().unwrap_or(it.to_owned()))).collect_vec();
        // The sources may have moved since, so the longest common end decides.
        let nearest = |file: &Path| {
            let file = file.canonicalize().unwrap_or(file.to_owned());
            let common = |source: &PathBuf| {
                source.iter().rev().zip(file.iter().rev()).take_while(|it| it.0 == it.1).count()
            };
            let candidates = whole.iter().filter(|it| it.1 == file || !is_system_path(&file));
            candidates.map(|it| (it.0, common(&it.1))).filter(|it| it.1 > 0).max_by_key(|it| it.1)
        };
        let matches = self.files.iter().map(|it| nearest(&it.0)).collect_vec();
        let best = matches.iter().flatten().copied().into_grouping_map().max();
        let paths = matches.iter().map(|it| it.filter(|it| best[it.0] == it.1).map(|it| it.0)).collect_vec();
        if !self.all.iter().flat_map(|it| &it.frames).any(|it| paths[it.file].is_some()) {
            return Err(self.refusal(self.why_foreign()));
        }
        let ours = self.files.iter().zip(&paths).filter_map(|(file, path)| Some((&file.1, (*path)?)));
        for (program, sources) in ours.into_group_map().into_iter().ordered() {
            let bytes = fs::read(program).unwrap_or_default();
            if let Some(source) = sources.iter().find(|it| !is_built_from(program, &bytes, it)) {
                let (source, program) = (source.display(), program.display());
                return Err(self.refusal(format!(
                    "it is of another build: {source} has changed since {program} was built"
                )));
            }
        }
        Ok(paths)
    }

    fn why_foreign(&self) -> String {
        let weights = self
            .all
            .iter()
            .filter_map(|it| Some((it.frames.first()?.file, it.weight)))
            .into_grouping_map()
            .sum();
        let files = weights.into_iter().map(|(file, weight)| (&self.files[file].0, weight, true));
        let all = files.chain(self.lineless.iter().map(|(program, &weight)| (program, weight, false)));
        let heaviest = all.max_by(|a, b| {
            (!is_system_path(a.0), a.1, a.0)
                .partial_cmp(&(!is_system_path(b.0), b.1, b.0))
                .expect("weights are numbers")
        });
        match heaviest {
            Some((file, _, true)) => format!(
                "it is of another program: its samples lie in {}, and none in these sources",
                file.display()
            ),
            Some((program, ..)) => format!(
                "it has no line numbers for {}; build that with -g, and record it again",
                program.display()
            ),
            None => "none of its samples lies in a program".to_owned(),
        }
    }
}
