//! The options that say which inputs are one program, and what its libraries do.

use std::path::PathBuf;

use clap::Args;
use loopfacts_linking::Trust;

use super::arguments::source;
use super::console::Console;
use super::inputs::Compiling;
use crate::driver::{Diagnostic, Group, Linking, Program, Source};
use crate::ir;

#[derive(Args)]
#[command(next_help_heading = "Programs")]
pub struct Programs {
    /// All inputs are one program, IR and the units of -p too; source files that are named together always are
    #[arg(long)]
    link: bool,

    /// Like --link, and no other code calls the program's functions or names its variables
    #[arg(long)]
    whole_program: bool,

    /// A table of what further library functions do, with lines such as `norm: reads($0)`
    #[arg(long, value_name = "FILE")]
    pub library: Vec<PathBuf>,
}

impl Programs {
    pub fn linking(&self, compiling: &Compiling) -> Result<Linking, Diagnostic> {
        let cache = compiling.cache()?;
        let trust = match () {
            _ if self.whole_program => Trust::Whole,
            _ if self.link || compiling.build.is_none() => Trust::Linked,
            _ => Trust::Assumed,
        };
        let mut linking =
            Linking { trust, links_all: self.link || self.whole_program, cache, ..Linking::default() };
        linking.add_libraries(&self.library)?;
        Ok(linking)
    }
}

// For a command that reports on one input.
#[derive(Args)]
pub struct Surroundings {
    #[command(flatten)]
    programs: Programs,

    /// Another input of the same program, whose functions are summarised
    #[arg(long, value_name = "INPUT", value_parser = source(), help_heading = "Programs")]
    with: Vec<Source>,
}

impl Surroundings {
    /// Opens the input as a part of its program.
    pub fn open<R>(
        &self,
        input: &Source,
        compiling: &Compiling,
        lowering: ir::Options,
        console: &Console,
        work: impl FnOnce(&Program) -> Result<R, Diagnostic>,
    ) -> Result<R, Diagnostic> {
        let linking = Linking { links_all: true, ..self.programs.linking(compiling)? };
        let first = compiling.one_job(input, console)?;
        let (own, mut jobs) = (first.source.clone(), vec![Ok(first)]);
        // Under -p, a program is all of the build.
        let wants_build = compiling.build.is_some() && (self.programs.link || self.programs.whole_program);
        if wants_build || !self.with.is_empty() {
            let others = compiling.jobs(if wants_build { &[] } else { &self.with }, console)?;
            jobs.extend(others.into_iter().filter(|it| !it.as_ref().is_ok_and(|it| it.source == own)));
        }
        let group = Group::of(&jobs, &linking, lowering, &|| {})?;
        group.iter().flat_map(Group::failures).next().map_or(Ok(()), |it| Err(it.clone()))?;
        let job = jobs[0].as_ref().map_err(Clone::clone)?;
        let loaded = group.as_ref().and_then(|it| it.load(0, job)).unwrap_or_else(|| job.load())?;
        let program = Program::open(&loaded, lowering)?;
        group.iter().for_each(|it| it.introduce(0, &program));
        program.link(&linking, &[]);
        work(&program)
    }
}
