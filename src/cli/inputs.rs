//! The options for source code, and the inputs of a run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use crate::compile::{self, Unit};
use crate::driver::{self, Diagnostic, Input, Observer, Source};
use clap::Args;

use super::console::Console;

#[derive(Args)]
#[command(next_help_heading = "Source code")]
pub struct Compiling {
    /// Take the files and flags from compile_commands.json in this directory; inputs then choose among them
    #[arg(short = 'p', value_name = "BUILD")]
    pub build: Option<PathBuf>,

    /// Optimise at this level; above 1, also with unrolling and vectors [default: 0 for C, else 1]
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

/// An input that is not loaded yet.
pub struct Job {
    pub source: Source,
    /// Present if it is source code.
    pub unit: Option<Unit>,
}

impl Job {
    /// A panic outside the work on functions costs this input.
    pub fn guarded<R>(&self, work: impl FnOnce() -> Result<R, Diagnostic>) -> Result<R, Diagnostic> {
        driver::guarded(self.source.to_string(), work).map_err(|bug| Diagnostic::new(&self.source, bug))?
    }
}

/// Each input that could not be found stands in its place as an error.
pub type Jobs = Vec<Result<Job, Diagnostic>>;

impl Compiling {
    /// A tree stands for its modules. With a database, the inputs choose among its files.
    pub fn jobs(&self, inputs: &[Source], console: &Console) -> Result<Jobs, Diagnostic> {
        let Some(database) = &self.build else {
            self.check_use(inputs)?;
            let expanded = |source: &Source| match driver::modules_under(source.path()) {
                Some(modules) => modules.into_iter().map(|it| it.map(Source::Path)).collect(),
                None => vec![Ok(source.clone())],
            };
            return Ok(inputs
                .iter()
                .flat_map(expanded)
                .map(|source| source.map(|it| self.job(it)))
                .collect());
        };
        let only: Vec<_> = inputs.iter().map(Source::path).collect();
        let database = compile::read_database(database, &only)?;
        database.notes.iter().for_each(|note| console.note(note));
        let mut units: Vec<_> =
            database.units.into_iter().map(|unit| unit.map(|it| self.as_asked(it))).collect();
        compile::drop_refused_flags(units.iter_mut().flatten()).into_iter().for_each(|it| console.warn(it));
        let of_unit = |unit: Unit| Job { source: Source::Path(unit.file.clone()), unit: Some(unit) };
        Ok(units.into_iter().map(|unit| unit.map(of_unit)).collect())
    }

    fn job(&self, source: Source) -> Job {
        Job { unit: source.unit().map(|it| self.as_asked(it)), source }
    }

    fn as_asked(&self, mut unit: Unit) -> Unit {
        (unit.flags, unit.level) = (self.flags.clone(), self.level.clone());
        unit
    }

    fn check_use(&self, inputs: &[Source]) -> Result<(), Diagnostic> {
        if inputs.iter().all(|it| it.unit().is_none()) && (self.level.is_some() || !self.flags.is_empty()) {
            return Err(Diagnostic::new(
                &inputs[0],
                "-O and the flags after `--` are for source code, and this is none",
            ));
        }
        Ok(())
    }

    pub fn load(&self, job: &Job) -> Result<Input, Diagnostic> {
        let Some(unit) = &job.unit else {
            let hidden =
                |input: Input| if self.no_system_headers { input.without_system_code() } else { input };
            return Input::load(&job.source).map(hidden);
        };
        Input::compile(unit, !self.system_headers)
    }

    /// The input of a command that takes only one.
    pub fn load_one(&self, source: &Source, console: &Console) -> Result<Input, Diagnostic> {
        if self.build.is_some() {
            return self.load(&self.jobs(std::slice::from_ref(source), console)?.swap_remove(0)?);
        }
        self.check_use(std::slice::from_ref(source))?;
        self.load(&self.job(source.clone()))
    }
}

/// One of several runs that share the inputs.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(number, count)| Shard { number, count });
        shard.filter(|it| (1..=it.count).contains(&it.number)).ok_or("expected K/N, with K from 1 to N")
    }
}

impl Shard {
    /// A stretch of the list, so that the shards' reports in order are that of one run.
    pub fn of<T>(self, all: &[T]) -> &[T] {
        let end_of =
            |number: u32| (all.len() as u64 * u64::from(number)).div_ceil(self.count.into()) as usize;
        &all[end_of(self.number - 1)..end_of(self.number)]
    }
}
