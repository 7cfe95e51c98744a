//! The options for source code, and the inputs of a run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use loopfacts::compile::{self, Unit};
use loopfacts::driver::{Diagnostic, Input, Source};

#[derive(Args)]
#[command(next_help_heading = "Source code")]
pub struct Compiling {
    /// Optimise at this level, with unrolling and vectors [default: 0 for C; else 1, with loops kept as they are]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s", "z"])]
    level: Option<String>,

    /// Also show the functions, lines and variables of system headers and standard libraries
    #[arg(long)]
    system_headers: bool,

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

impl Compiling {
    /// With a database, the inputs choose among its files.
    pub fn jobs(
        &self,
        inputs: &[Source],
        database: Option<&PathBuf>,
    ) -> Result<Vec<Result<Job, Diagnostic>>, Diagnostic> {
        let Some(database) = database else {
            let jobs: Vec<_> = inputs.iter().map(job).collect();
            if jobs.iter().all(|it| it.unit.is_none()) && (self.level.is_some() || !self.flags.is_empty()) {
                return Err(Diagnostic::new(
                    &inputs[0],
                    "-O and the flags after `--` are for source code, and this is none",
                ));
            }
            return Ok(jobs.into_iter().map(Ok).collect());
        };
        let only: Vec<_> =
            inputs.iter().map(|it| if let Source::Path(path) = it { path } else { Path::new("-") }).collect();
        let of_unit = |unit: Unit| Job { source: Source::Path(unit.file.clone()), unit: Some(unit) };
        Ok(compile::read_database(database, &only)?.into_iter().map(|unit| unit.map(of_unit)).collect())
    }

    pub fn load(&self, job: &Job) -> Result<Input, Diagnostic> {
        let Some(unit) = job.unit.clone() else { return Input::load(&job.source) };
        Input::compile(
            &Unit { flags: self.flags.clone(), level: self.level.clone(), ..unit },
            !self.system_headers,
        )
    }

    /// The input of a command that takes only one.
    pub fn load_one(&self, source: &Source) -> Result<Input, Diagnostic> {
        self.load(&self.jobs(std::slice::from_ref(source), None)?.remove(0)?)
    }
}

fn job(source: &Source) -> Job {
    Job { source: source.clone(), unit: source.unit() }
}
