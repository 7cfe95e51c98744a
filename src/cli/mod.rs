//! The command line: arguments, the terminal and the exit status.

mod advise;
#[expect(unsafe_code)]
mod allocator;
mod analyze;
mod arguments;
mod console;
mod diff;
#[expect(unsafe_code)]
mod endings;
mod explain;
mod inputs;
mod output;
mod phases;
mod programs;
mod reduce;
mod reporting;
mod rules;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use crate::analysis;
use crate::directory::{self, Kind};
use crate::driver::{self, Diagnostic, Filter, Program, Source};
use crate::report::{Format, isl_listing};
use clap::CommandFactory;

pub use allocator::Allocator;
use arguments::{Alias, Arguments, Command, Export, Isl};
use console::Console;

pub fn run() -> ExitCode {
    let arguments = Arguments::from_command_line();
    let console = Console::new();
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = arguments.jobs.map_or_else(cores, usize::from);
    driver::silence_panics();
    let pool = driver::thread_pool(jobs).map_err(std::io::Error::other);
    match pool.and_then(|pool| endings::watch_interrupts().map(|()| pool)) {
        Ok(pool) => {
            match pool.install(|| driver::guarded(String::new(), || dispatch(&arguments.command, &console))) {
                Ok(outcome) => outcome.unwrap_or_else(|error| console.error(error)),
                Err(bug) => console.error(bug),
            }
        }
        Err(error) => console.error(format!(
            "cannot start the threads, out of memory or of processes; try a smaller --jobs: {error}"
        )),
    }
    console.exit_code()
}

fn dispatch(command: &Command, console: &Console) -> Result<(), Diagnostic> {
    match command {
        Command::Analyze(arguments) => analyze::run(arguments, console),
        Command::Advise(arguments) => advise::run(arguments, console),
        Command::Summarise(arguments) => phases::summarise(arguments, console),
        Command::Combine(arguments) => phases::combine(arguments),
        Command::Export(arguments) => export(arguments, console),
        Command::Alias(arguments) => alias(arguments, console),
        Command::Explain(arguments) => explain::run(arguments, console),
        Command::Isl(arguments) => isl(arguments, console),
        Command::Reduce(arguments) => reduce::run(arguments, console),
        Command::Relations(arguments) => rules::reference(arguments, console),
        Command::Rules(arguments) => rules::library(arguments, console),
        Command::Test(arguments) => rules::test(arguments, console),
        Command::Diff(arguments) => diff::run(arguments, console),
        Command::Completions { shell } => {
            completions(*shell, console);
            Ok(())
        }
    }
}

/// The functions of a command's one input. A filter that matches none is an error.
fn selected(
    program: &Program,
    input: &Source,
    filter: Option<&Filter>,
    console: &Console,
) -> Result<Vec<usize>, Diagnostic> {
    let selected = program.select(filter);
    if let (Some(filter), []) = (filter, &selected[..]) {
        return Err(Diagnostic::new(input, filter.complaint()));
    }
    if program.function_count() == 0 {
        console.warn_of_emptiness(input);
    }
    Ok(selected)
}

fn export(Export { output, selection }: &Export, console: &Console) -> Result<(), Diagnostic> {
    directory::check_destination(output, Kind::Facts)?;
    let input = selection.compiling.one_job(&selection.input, console)?.load()?;
    let program = Program::open(&input, selection.lowering.options())?;
    driver::export(
        &program,
        &selected(&program, &selection.input, selection.function.as_ref(), console)?,
        output,
        console,
    )
}

fn isl(Isl { selection, surroundings }: &Isl, console: &Console) -> Result<(), Diagnostic> {
    let listings = surroundings.open(
        &selection.input,
        &selection.compiling,
        selection.lowering.options(),
        console,
        |program| {
            let selected = selected(program, &selection.input, selection.function.as_ref(), console)?;
            program.run_informed(&selected, console, |facts| {
                Ok(analysis::analyze(facts, analysis::Options::default(), isl_listing))
            })
        },
    )?;
    console.print(Format::Text, &listings);
    Ok(())
}

fn alias(arguments: &Alias, console: &Console) -> Result<(), Diagnostic> {
    let Alias { input, function, compiling, lowering, surroundings, .. } = arguments;
    let (options, format) = (arguments.assuming.options(), arguments.format.into());
    let pair = [arguments.first.as_str(), arguments.second.as_str()];
    let ask = |program: &Program| driver::alias(program, function, pair, options, format, console);
    console.print(format, &[surroundings.open(input, compiling, lowering.options(), console, ask)?]);
    Ok(())
}

fn completions(shell: clap_complete::Shell, console: &Console) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "loopfacts", &mut script);
    console.print(Format::Text, &[String::from_utf8_lossy(&script).into_owned()]);
}
