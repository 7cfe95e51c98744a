//! The options for source code, and the inputs of a run.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::compile::{self, Language, Unit};
use crate::driver::{self, Diagnostic, Job, Observer, Source};
use crate::store::Cache;
use clap::Args;

use super::console::Console;

#[derive(Args)]
#[command(next_help_heading = "Source code")]
pub struct Compiling {
    /// Take the files and flags from compile_commands.json in this directory; inputs then choose among them
    #[arg(short = 'p', value_name = "BUILD")]
    pub build: Option<PathBuf>,

    /// With -p, neither read nor write the cache of units and their results
    #[arg(long)]
    no_cache: bool,

    /// Optimise at this level; above 1, also with unrolling and vectors. Under `advise`, only for the compiler's remarks [default: 0 for C, else 1]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s", "z"])]
    level: Option<String>,

    /// Also show the functions, lines and variables of system headers and standard libraries
    #[arg(long)]
    system_headers: bool,

    /// Hide them in IR too, as is done in source code
    #[arg(long, conflicts_with = "system_headers")]
    no_system_headers: bool,

    /// Further flags for the compiler
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
}

/// Each input that could not be found stands in its place as an error.
pub type Jobs = Vec<Result<Job, Diagnostic>>;

impl Compiling {
    pub fn cache(&self) -> Result<Option<Cache>, Diagnostic> {
        if self.build.is_some() && !self.no_cache { Cache::open() } else { Ok(None) }
    }

    /// A tree stands for its modules. With a database, the inputs choose among its files.
    pub fn jobs(&self, inputs: &[Source], console: &Console) -> Result<Jobs, Diagnostic> {
        let mut jobs = self.listed(inputs, console)?;
        self.find_modules(&mut jobs);
        Ok(jobs)
    }

    /// A Fortran module that no input defines may come from the rest of the build, or from a file beside its user.
    fn find_modules(&self, jobs: &mut Jobs) {
        let mut units: Vec<_> = jobs.iter_mut().flatten().filter_map(|it| it.unit.as_mut()).collect();
        let mut others = match &self.build {
            None => compile::neighbours(units.iter().map(|it| &**it)),
            Some(build) if units.iter().any(|it| it.language == Language::Fortran) => {
                let all = compile::read_database(build, &[]).into_iter().flat_map(|it| it.units).flatten();
                all.filter(|it| it.language == Language::Fortran).map(|it| self.as_asked(it)).collect()
            }
            Some(_) => Vec::new(),
        };
        compile::drop_refused_flags(others.iter_mut());
        compile::plan_modules(&mut units, &others);
    }

    fn listed(&self, inputs: &[Source], console: &Console) -> Result<Jobs, Diagnostic> {
        let Some(database) = &self.build else {
            self.check_use(inputs)?;
            let expanded = |source: &Source| match driver::modules_under(source.path()) {
                Some(modules) => modules.into_iter().map(|it| it.map(Source::Path)).collect(),
                None => vec![Ok(source.clone())],
            };
            let sources = inputs.iter().flat_map(expanded);
            return Ok(sources.map(|source| source.map(|it| self.job(it))).collect());
        };
        let only: Vec<_> = inputs.iter().map(Source::path).collect();
        let database = compile::read_database(database, &only)?;
        database.notes.iter().for_each(|note| console.note(note));
        let mut units: Vec<_> =
            database.units.into_iter().map(|unit| unit.map(|it| self.as_asked(it))).collect();
        compile::drop_refused_flags(units.iter_mut().flatten()).into_iter().for_each(|it| console.warn(it));
        let of_unit = |unit: Unit| self.job_with(Source::Path(unit.file.clone()), Some(unit));
        Ok(units.into_iter().map(|unit| unit.map(of_unit)).collect())
    }

    fn job(&self, source: Source) -> Job {
        let unit = source.unit().map(|it| self.as_asked(it));
        self.job_with(source, unit)
    }

    fn job_with(&self, source: Source, unit: Option<Unit>) -> Job {
        let hides_system_code = if unit.is_some() { !self.system_headers } else { self.no_system_headers };
        Job { source, unit, hides_system_code }
    }

    fn as_asked(&self, mut unit: Unit) -> Unit {
        (unit.flags, unit.level) = (self.flags.clone(), self.level.clone());
        unit
    }

    fn check_use(&self, inputs: &[Source]) -> Result<(), Diagnostic> {
        if inputs.iter().all(|it| it.unit().is_none()) && (self.level.is_some() || !self.flags.is_empty()) {
            let cause = "-O and the flags after `--` are for source code, and this is none";
            return Err(Diagnostic::new(&inputs[0], cause));
        }
        Ok(())
    }

    /// That of a command that takes only one input.
    pub fn one_job(&self, source: &Source, console: &Console) -> Result<Job, Diagnostic> {
        if self.build.is_some() {
            return self.jobs(std::slice::from_ref(source), console)?.swap_remove(0);
        }
        self.check_use(std::slice::from_ref(source))?;
        let mut jobs = vec![Ok(self.job(source.clone()))];
        self.find_modules(&mut jobs);
        jobs.swap_remove(0)
    }
}
