//! Analysts' rule files: read, checked, compiled on demand, and run as programs of their own.
//!
//! A file has up to two stages. Its hooks see base facts and run before the analyses; its checks run after them.

mod cache;
pub mod catalog;
mod compiler;
pub mod derived;
pub mod exchange;
mod generate;
pub mod hooks;
pub mod legend;
mod own_facts;
mod plan;
mod process;
mod profile;
pub mod reference;
mod rows;
mod source;
mod syntax;

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use crate::exchange::wire::Writer;
use crate::files::Diagnostic;
use catalog::Relation;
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
    program: PathBuf,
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

    /// Whether some file reports the relation.
    pub fn reports(&self, relation: &str) -> bool {
        self.files.iter().any(|file| file.plan.checks.outputs.iter().any(|it| it.name == relation))
    }

    /// Whether some file reports findings, and has the text that could name a rule of them.
    pub fn may_find(&self, rule: &str) -> bool {
        self.reports(catalog::FINDING)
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
        let source = Source::read(path)?;
        let plan = Plan::of(&source, syntax::parse(&source)?)?;
        let own_facts = own_facts::read(&source, &plan, &settings.facts)?;
        let build = |profile| cache::program(&source, &generate::program(&source, &plan, profile), announce);
        // Counting changes the text of the rules, so errors are taken from the plain program.
        let plain = build(false)?;
        let program = if settings.profile { build(true)? } else { plain };
        Ok(Self { source, plan, program, own_facts, settings: settings.clone() })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Runs a stage on the rows of all functions.
    pub fn run(&self, stage: Stage, wanted: &Wanted, extracts: &[Extract]) -> Result<Outcome, Diagnostic> {
        let pieces = |relation: &'static Relation| wanted.pieces(relation, extracts).collect_vec();
        let own = self.plan.loadable().map(|(index, _)| vec![&self.own_facts[index].0[..]]);
        process::run(self, stage, self.plan.part(stage).inputs().map(pieces).chain(own))
    }
}
