//! Analysts' rule files: read, checked, compiled on demand, and run as programs of their own.
//!
//! A file has up to two stages. Its hooks run before the analyses, or in turns with them; its checks run after them.

pub mod advice;
pub mod built_in;
mod cache;
pub mod catalog;
mod compiler;
pub mod derived;
pub mod exchange;
mod generate;
pub mod hooks;
pub mod legend;
pub mod library;
mod lints;
mod own_facts;
mod plan;
mod process;
mod profile;
pub mod reference;
mod rows;
mod source;
mod syntax;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use itertools::Itertools;

use crate::exchange::wire::Writer;
use crate::files::Diagnostic;
use catalog::Relation;
use compiler::Effort;
use plan::Plan;
pub use plan::Stage;
pub use process::{Outcome, Table};
pub use rows::{Extract, Wanted};
use source::Source;

/// How to make and run rule files.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where the analyst's own input relations are.
    pub facts: Vec<PathBuf>,
    /// For each stage of each file.
    pub timeout: Option<Duration>,
    /// In MiB, likewise.
    pub memory_limit: Option<u32>,
    pub profile: bool,
}

/// A rule file that is ready to run.
pub struct RuleFile {
    source: Source,
    plan: Plan,
    quick: PathBuf,
    optimised: OnceLock<PathBuf>,
    /// The heads of hooks that have stated nothing so far, by their indices among the outputs.
    idle: Mutex<Vec<usize>>,
    /// The rows of each declared relation that come from `--facts`.
    own_facts: Vec<Writer>,
    settings: Settings,
}

#[derive(Default)]
pub struct RuleSet {
    files: Vec<RuleFile>,
}

impl RuleSet {
    /// `announce` hears of a build that will take a while.
    pub fn load(paths: &[PathBuf], settings: &Settings, announce: &dyn Fn(&str)) -> Result<Self, Diagnostic> {
        if let Some(missing) = settings.facts.iter().find(|directory| !directory.is_dir()) {
            return Err(Diagnostic::new(missing.display(), "--facts needs a directory, and this is none"));
        }
        let files = paths.iter().unique().map(|path| RuleFile::load(path, settings, announce));
        Ok(Self { files: files.try_collect()? })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// About the text of the files.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.files.iter().flat_map(|file| lints::of(&file.source, &file.plan))
    }

    /// A warning for each hook's rule that has matched nothing so far.
    pub fn idle_hooks(&self) -> Vec<Diagnostic> {
        let of_file = |file: &RuleFile| {
            let idle = file
                .idle
                .lock()
                .expect("no holder panics")
                .iter()
                .map(|&it| &file.plan.hooks.outputs[it])
                .collect_vec();
            let heads = idle
                .into_iter()
                .filter_map(|it| it.head.as_ref())
                .filter(|it| !file.source.is_imported(it.span.start));
            heads
                .map(|it| file.source.error(&it.span, "this hook matches nothing, so it changes no answer"))
                .collect_vec()
        };
        self.files.iter().flat_map(of_file).collect()
    }

    /// The files that have the stage.
    pub fn with(&self, stage: Stage) -> impl Iterator<Item = &RuleFile> {
        self.files.iter().filter(move |file| !file.plan.part(stage).outputs.is_empty())
    }

    pub fn has(&self, stage: Stage) -> bool {
        self.with(stage).next().is_some()
    }

    /// The built-in relations that the stage reads in some file.
    pub fn wanted(&self, stage: Stage) -> Wanted {
        Wanted::new(self.with(stage).flat_map(|file| file.plan.part(stage).inputs()))
    }

    pub fn reads_work(&self) -> bool {
        [Stage::Hooks, Stage::Checks].into_iter().any(|it| self.wanted(it).has_work())
    }

    /// Whether some file reports the relation.
    pub fn reports(&self, relation: &str) -> bool {
        self.files.iter().any(|file| file.plan.checks.outputs.iter().any(|it| it.name == relation))
    }

    /// Whether some file reports findings, and has the text that could name a rule of them.
    pub fn may_find(&self, rule: &str) -> bool {
        (self.reports(catalog::FINDING) || self.reports("advice"))
            && self.files.iter().any(|file| file.source.text.contains(&format!("\"{rule}\"")))
    }

    /// The most columns of a reported relation.
    pub fn widest_output(&self) -> usize {
        let outputs = self.files.iter().flat_map(|file| &file.plan.checks.outputs);
        outputs.filter(|it| it.name != catalog::FINDING).map(|it| it.types.len()).max().unwrap_or(0)
    }
}

impl RuleFile {
    fn load(path: &Path, settings: &Settings, announce: &dyn Fn(&str)) -> Result<Self, Diagnostic> {
        let (source, outline) = Source::read(path)?;
        let plan = Plan::of(&source, outline)?;
        let own_facts = own_facts::read(&source, &plan, &settings.facts)?;
        // Counting changes the text of the rules, so errors are taken from the plain program.
        let plain = generate::program(&source, &plan, false);
        let quick = cache::program(&source, &plain, Effort::Quick, announce)?;
        let optimised = match settings.profile {
            true => Some(cache::program(
                &source,
                &generate::program(&source, &plan, true),
                Effort::Optimised,
                announce,
            )?),
            false => cache::kept(&source, &plain, Effort::Optimised),
        };
        let (optimised, idle) = (
            optimised.map_or(OnceLock::new(), OnceLock::from),
            (0..plan.hooks.outputs.len()).collect_vec().into(),
        );
        Ok(Self { source, plan, quick, optimised, idle, own_facts, settings: settings.clone() })
    }

    /// Without cargo, the quick build has to do.
    fn optimise(&self) -> &Path {
        let build = || {
            cache::program(
                &self.source,
                &generate::program(&self.source, &self.plan, false),
                Effort::Optimised,
                &|_| {},
            )
        };
        self.optimised.get_or_init(|| build().unwrap_or_else(|_| self.quick.clone()))
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Runs a stage on the rows of all functions.
    pub fn run(&self, stage: Stage, wanted: &Wanted, extracts: &[&Extract]) -> Result<Outcome, Diagnostic> {
        let pieces = |relation: &'static Relation| wanted.pieces(relation, extracts.iter().copied());
        let own = self.plan.loadable().map(|(index, _)| vec![&self.own_facts[index].0[..]]);
        process::run(self, stage, self.plan.part(stage).inputs().map(pieces).chain(own))
    }
}
