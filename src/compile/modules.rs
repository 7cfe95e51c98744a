//! Fortran modules: which file defines each, and their module files in a scratch folder.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use bstr::ByteSlice;
use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use regex::bytes::Regex;

use super::{Language, Unit};
use crate::files::{MAX_INPUT_BYTES, read_bytes};
use crate::temporary::Temporary;

/// A submodule is known as `ancestor:name`, and uses its parent.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?imx-u) (?: ^ | ; | \A\xEF\xBB\xBF ) [\ \t]* (?:
        module [\ \t]+ (?<module>\w+) [\ \t\r]* (?: $ | [!;] )
      | submodule [\ \t]* \( [\ \t]* (?<ancestor>\w+) [\ \t]* (?: : [\ \t]* (?<parent>\w+) [\ \t]* )? \) [\ \t]* (?<submodule>\w+)
      | use (?: [\ \t]+ | [\ \t]* (?: , [\ \t]* non_intrinsic [\ \t]* )? :: [\ \t]* ) (?<used>\w+)
    )";
    Regex::new(pattern).expect("a valid pattern")
});

/// A file that others need the modules of.
#[derive(Debug)]
pub struct Provider {
    unit: Unit,
    folder: OnceLock<Result<Temporary, String>>,
    reads: OnceLock<Option<Vec<PathBuf>>>,
}

/// What a unit needs before it can be compiled.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Each after those that it needs itself.
    providers: Vec<Arc<Provider>>,
    /// No file defines these. The compiler may still find them.
    missing: Vec<String>,
}

#[derive(Default)]
struct Scan {
    defines: Vec<String>,
    uses: Vec<String>,
}

impl Scan {
    fn of(file: &Path) -> Self {
        let (text, mut scan) = (read_bytes(file, MAX_INPUT_BYTES).unwrap_or_default(), Scan::default());
        for found in STATEMENT.captures_iter(&text) {
            let name = |part: &str| found.name(part).map(|it| it.as_bytes().to_str_lossy().to_lowercase());
            let within = |part: &str| Some(format!("{}:{}", name("ancestor")?, name(part)?));
            scan.defines.extend(name("module").or_else(|| within("submodule")));
            scan.uses.extend(name("used").or_else(|| within("parent")).or_else(|| name("ancestor")));
        }
        scan.uses.retain(|it| !scan.defines.contains(it));
        scan
    }
}

/// The Fortran files beside these units, as units with their flags.
pub fn neighbours<'u>(units: impl Iterator<Item = &'u Unit>) -> Vec<Unit> {
    let folder = |unit: &Unit| unit.file.parent().map(Path::to_owned).unwrap_or_default();
    let beside = |unit: &'u Unit| {
        let entries = std::fs::read_dir(Path::new(".").join(folder(unit))).into_iter().flatten().flatten();
        let files = entries
            .map(|it| folder(unit).join(it.file_name()))
            .filter(|it| Language::of(it) == Some(Language::Fortran));
        files.ordered().map(move |file| Unit { file, ..unit.clone() })
    };
    units.filter(|it| it.language == Language::Fortran).unique_by(|it| folder(it)).flat_map(beside).collect()
}

struct Planner<'u> {
    candidates: Vec<(&'u Unit, Scan)>,
    /// `None` while a provider's own needs are sought, so that a cycle ends.
    providers: HashMap<usize, Option<Arc<Provider>>>,
}

/// Tells each unit where its modules come from: from one of the units, or else of the others.
pub fn plan_modules(units: &mut [&mut Unit], others: &[Unit]) {
    let is_fortran = |it: &&Unit| it.language == Language::Fortran;
    let own = units.iter().map(|it| &**it).filter(is_fortran).cloned().collect_vec();
    let all = own.iter().chain(others.iter().filter(is_fortran)).unique_by(|it| &it.file);
    let mut planner =
        Planner { candidates: all.map(|it| (it, Scan::of(&it.file))).collect(), providers: HashMap::new() };
    for unit in units {
        if let Some(number) = planner.candidates.iter().position(|it| it.0.file == unit.file) {
            unit.needs = planner.needs(number);
        }
    }
}

impl Planner<'_> {
    /// Recurses once for each provider.
    fn needs(&mut self, number: usize) -> Needs {
        let (folder, mut needs) = (self.candidates[number].0.file.parent(), Needs::default());
        for module in self.candidates[number].1.uses.iter().cloned().collect::<BTreeSet<_>>() {
            let defining = self.candidates.iter().positions(|it| it.1.defines.contains(&module));
            match defining.min_by_key(|&it| self.candidates[it].0.file.parent() != folder) {
                Some(found) => needs.providers.extend(
                    self.provider(found)
                        .iter()
                        .flat_map(|it| it.unit.needs.providers.iter().chain([it]))
                        .cloned(),
                ),
                None => needs.missing.push(module),
            }
        }
        needs.providers = needs.providers.into_iter().unique_by(Arc::as_ptr).collect();
        needs
    }

    fn provider(&mut self, number: usize) -> Option<Arc<Provider>> {
        if let Some(known) = self.providers.get(&number) {
            return known.clone();
        }
        self.providers.insert(number, None);
        let unit = Unit { needs: self.needs(number), ..self.candidates[number].0.clone() };
        let provider = Some(Arc::new(Provider { unit, folder: OnceLock::new(), reads: OnceLock::new() }));
        self.providers.insert(number, provider.clone());
        provider
    }
}

impl Needs {
    pub(super) fn providers(&self) -> impl Iterator<Item = &Unit> {
        self.providers.iter().map(|it| &it.unit)
    }

    /// The sources of the modules, and what those include.
    pub(super) fn reads(&self) -> Option<Vec<PathBuf>> {
        let each =
            self.providers.iter().map(|it| it.reads.get_or_init(|| it.unit.own_fortran_reads()).as_deref());
        Some(each.collect::<Option<Vec<_>>>()?.concat())
    }

    pub(super) fn missing(&self) -> &[String] {
        &self.missing
    }

    /// The folders with the module files, which are written when a unit first needs them.
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>, String> {
        let folder = |it: &Arc<Provider>| match it.folder.get_or_init(|| it.unit.write_modules()) {
            Ok(folder) => Ok(folder.path().to_owned()),
            Err(cause) => Err(format!("it needs a module of {}, but {cause}", it.unit.file.display())),
        };
        self.providers.iter().map(folder).collect()
    }

    /// What to say before a compiler's message that names a missing module.
    pub(super) fn complaint(&self, message: &str) -> Option<String> {
        let missing = self
            .missing
            .iter()
            .filter(|it| message.contains(&format!("'{it}.mod'")))
            .map(|it| format!("`{it}`"))
            .join(" and ");
        let remedy = "name its source file too, or give the folder of flang's module file with `-- -I DIR`";
        (!missing.is_empty()).then(|| format!("no file defines the module {missing}; {remedy}"))
    }
}
