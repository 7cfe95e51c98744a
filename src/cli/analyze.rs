//! `loopfacts analyze`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::compile;
use crate::directory::{self, Kind};
use crate::driver::{
    Denied, Diagnostic, Filter, Group, Observer, Outcome, Relations, Request, Run, Shard, Source,
};
use crate::report::Detail;
use clap::Args;
use itertools::Itertools;

use super::arguments::{Assuming, Lowering, filter, source};
use super::console::Console;
use super::inputs::Compiling;
use super::output::{Form, Output};
use super::programs::Programs;
use super::rules::Rules;

#[derive(Args)]
#[command(after_help = "\
Examples:
  loopfacts analyze kernel.c -- -Iinclude -DN=64
  loopfacts analyze src/*.c --whole-program
  loopfacts analyze -p build --format html -o report.html
  loopfacts analyze kernel.ll --function '^blur$' --format jsonl
  loopfacts analyze kernel.c -q --rules column-walks.ascent
  loopfacts analyze -p build --format sarif -o findings.sarif --deny uncounted-loop
  loopfacts analyze path/to/Cargo.toml -- --features fast")]
pub struct Analyze {
    /// C, C++, Fortran or Rust files, a Cargo.toml, LLVM IR (.ll or .bc), fact directories, trees of IR and fact directories, or -
    /// for IR on standard input
    #[arg(required_unless_present = "build", value_name = "INPUT", value_parser = source())]
    pub inputs: Vec<Source>,

    /// Take only the Kth of N equal stretches of the inputs, from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Only functions whose mangled or demangled name contains this text or regular expression
    #[arg(short, long, value_name = "PATTERN", value_parser = filter())]
    function: Option<Filter>,

    /// The form of the report [default: by the extension of -o, or else text]
    #[arg(long, value_enum)]
    format: Option<Form>,

    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// In text, show every access, condition, blocker and region
    #[arg(short, long)]
    verbose: bool,

    /// Print only findings: those of the rule files with their relations, or else the built-in ones
    #[arg(short = 'q', long)]
    findings_only: bool,

    /// Exit with status 3 if there is a finding of this rule, or of at least this severity
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    deny: Vec<String>,

    /// Also write the derived relations to this directory
    #[arg(long, value_name = "DIR")]
    relations: Option<PathBuf>,

    /// Show on standard error where the time went: by built-in stage, and by rule of each rule file
    #[arg(long)]
    profile: bool,

    #[command(flatten)]
    assuming: Assuming,

    #[command(flatten)]
    lowering: Lowering,

    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    compiling: Compiling,

    #[command(flatten)]
    programs: Programs,
}

pub fn run(arguments: &Analyze, console: &Console) -> Result<(), Diagnostic> {
    if let Some(destination) = &arguments.relations {
        directory::check_destination(destination, Kind::Relations)?;
    }
    let build = arguments.compiling.build.as_deref();
    let jobs = arguments.compiling.jobs(&arguments.inputs, console)?;
    let is_lone =
        matches!(&jobs[..], [Ok(job)] if build.is_some() || arguments.inputs == [job.source.clone()]);
    let form = arguments.format.unwrap_or_else(|| Form::of(arguments.output.as_deref()));
    let (paths, database) =
        (jobs.iter().flatten().map(|job| job.source.path()), build.map(compile::database_path));
    let read = paths.chain(arguments.rules.paths()).chain(database.as_deref());
    let read = read.chain(arguments.programs.library.iter().map(PathBuf::as_path));
    let mut output = Output::new(console, form, arguments.output.as_ref(), read)?;
    let rules = &arguments.rules.load(arguments.profile, console)?;
    let (denied, linking) =
        (Denied::new(&arguments.deny, rules)?, &arguments.programs.linking(&arguments.compiling)?);
    // A shard also reads the other shards' units, so that its results are those of one run.
    console.start_inputs(jobs.len());
    let group = Group::of(&jobs, linking, arguments.lowering.options(), &|| console.advance_inputs())?;
    let request = Request {
        options: arguments.assuming.options(),
        lowering: arguments.lowering.options(),
        filter: arguments.function.as_ref(),
        rules,
        linking,
        group: group.as_ref(),
        denied,
        form: form.into(),
        detail: if arguments.verbose { Detail::Full } else { Detail::Brief },
        findings_only: arguments.findings_only,
        names_inputs: !is_lone || arguments.shard.is_some(),
    };

    let mut run = Run::default();
    run.relations = arguments.relations.is_some().then(Relations::default);
    let all = (0..jobs.len()).collect_vec();
    let own = arguments.shard.map_or(&all[..], |shard| shard.of(&all));
    console.start_inputs(own.len());
    run.add_all(&jobs, own, &request, console, |outcome| {
        match outcome {
            Ok(outcome) => show(outcome, arguments, &mut output, console),
            Err(error) => console.error(error),
        }
        console.advance_inputs();
        let only_prints = arguments.relations.is_none() && arguments.deny.is_empty();
        if only_prints && console.is_output_closed() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    console.finish_inputs();

    if arguments.shard.is_none() && arguments.function.is_none() && run.failures.is_empty() {
        rules.idle_hooks().into_iter().for_each(|it| console.warn(it));
    }
    // Another shard may have the function.
    let is_unmatched = arguments.shard.is_none() && run.reported_inputs > 0 && run.reported_functions == 0;
    let unmatched = request.filter.filter(|_| is_unmatched);
    unmatched.inspect(|filter| console.error(filter.complaint()));
    if run.denied_findings > 0 {
        console.note(&format!("findings that --deny forbids: {}", run.denied_findings));
        console.close_gate();
    }
    if unmatched.is_none() && (run.reported_inputs > 0 || run.failures.is_empty()) {
        let title =
            build.map_or_else(|| arguments.inputs.iter().take(3).join(", "), |it| it.display().to_string());
        output.print(&[run.document(&request, &title)]);
        output.finish()?;
    }
    match arguments.relations.as_ref().zip(run.relations) {
        Some((destination, _)) if console.has_failed() => {
            Err(Diagnostic::new(destination.display(), "not written, because of the errors above"))
        }
        Some((destination, relations)) => relations.write(destination),
        None => Ok(()),
    }
}

fn show(outcome: Outcome, arguments: &Analyze, output: &mut Output, console: &Console) {
    // A build has units that are all data, or all left out by the preprocessor.
    let is_module = outcome.source.unit().is_some_and(|it| it.language == compile::Language::Fortran)
        && arguments.inputs.len() > 1;
    if !outcome.defines_functions && arguments.compiling.build.is_none() && !is_module {
        console.warn_of_emptiness(outcome.source);
    }
    output.print(&outcome.pieces);
    if arguments.profile && !outcome.profile.is_empty() {
        console.note(&format!("the profile of {}\n{}", outcome.source, outcome.profile.trim_end()));
    }
}
