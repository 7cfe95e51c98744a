//! `loopfacts analyze`: one report after another, whatever becomes of each input.

use std::path::PathBuf;

use crate::analyst::{RuleSet, Stage};
use crate::compile;
use crate::directory::{self, Kind};
use crate::driver::{self, Diagnostic, Filter, Input, Program, Relations, Repeats, Report, Request, Source};
use crate::ir::Unwanted;
use crate::report::{self, BuiltIn, CSV_HEADER, Format, Page, PlacedFinding, Results};
use clap::Args;
use itertools::Itertools;
use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::arguments::{Assuming, Lowering, filter, source};
use super::console::{Console, HEADING};
use super::gates::Denied;
use super::inputs::{Compiling, Job, Shard};
use super::output::{Form, Output};
use super::rules::Rules;

/// Each thread compiles this many units before they are analysed.
const UNITS_AHEAD: usize = 4;

#[derive(Args)]
#[command(after_help = "\
Examples:
  loopfacts analyze kernel.c -- -Iinclude -DN=64
  loopfacts analyze -p build --format html -o report.html
  loopfacts analyze kernel.ll --function '^blur$' --format jsonl
  loopfacts analyze kernel.c -q --rules column-walks.ascent
  loopfacts analyze -p build --format sarif -o findings.sarif --deny uncounted-loop

A cargo crate:
  cargo rustc --lib --release -- --emit=llvm-ir=crate.ll -g -Copt-level=1 -Ccodegen-units=1 -Clink-dead-code \\
    -Cllvm-args='-unroll-max-count=1 -unroll-full-max-count=0 -disable-loop-idiom-all -max-dependences=0 -replexitval=never'
  loopfacts analyze crate.ll --no-system-headers")]
pub struct Analyze {
    /// C, C++, Fortran or Rust files, LLVM IR (.ll or .bc), fact directories, trees of IR and fact directories, or -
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
}

impl Analyze {
    fn form(&self) -> Form {
        self.format.unwrap_or_else(|| Form::of(self.output.as_deref()))
    }
}

struct Run<'a> {
    arguments: &'a Analyze,
    console: &'a Console,
    output: Output<'a>,
    rules: &'a RuleSet,
    denied: Denied<'a>,
    /// A lone input goes unnamed, so that a fact directory and its IR give the same bytes.
    names_inputs: bool,
    relations: Option<Relations>,
    repeats: Repeats,
    page: Page,
    /// For SARIF.
    findings: Vec<PlacedFinding>,
    failures: Vec<String>,
    reported_inputs: usize,
    reported_functions: usize,
    denied_findings: usize,
}

pub fn run(arguments: &Analyze, console: &Console) -> Result<(), Diagnostic> {
    if let Some(destination) = &arguments.relations {
        directory::check_destination(destination, Kind::Relations)?;
    }
    let jobs = arguments.compiling.jobs(&arguments.inputs, console)?;
    let paths = jobs.iter().flatten().map(|job| job.source.path());
    let is_lone = matches!(&jobs[..], [Ok(job)] if arguments.compiling.build.is_some() || arguments.inputs == [job.source.clone()]);
    let database = arguments.compiling.build.as_deref().map(compile::database_path);
    let read = paths.chain(arguments.rules.paths()).chain(database.as_deref());
    let output = Output::new(console, arguments.output.as_ref(), read)?;
    let rules = &arguments.rules.load(arguments.profile, console)?;
    let mut run = Run {
        arguments,
        console,
        output,
        rules,
        denied: Denied::new(&arguments.deny, rules)?,
        names_inputs: !is_lone || arguments.shard.is_some(),
        relations: arguments.relations.is_some().then(Relations::default),
        repeats: Repeats::default(),
        page: Page::default(),
        findings: Vec::new(),
        failures: Vec::new(),
        reported_inputs: 0,
        reported_functions: 0,
        denied_findings: 0,
    };
    let own = arguments.shard.map_or(&jobs[..], |shard| shard.of(&jobs));
    console.start_inputs(own.len());
    run.report_all(own);
    console.finish_inputs();
    run.finish()
}

impl Run<'_> {
    fn report_all(&mut self, jobs: &[Result<Job, Diagnostic>]) {
        let (compiling, mut left) = (&self.arguments.compiling, jobs.len());
        for batch in jobs.chunks(UNITS_AHEAD * rayon::current_num_threads()) {
            // IR may be large, and is loaded only when its turn comes.
            let compile = |job: &Result<Job, _>| {
                job.as_ref().ok().filter(|it| it.unit.is_some()).map(|it| it.guarded(|| compiling.load(it)))
            };
            for (job, compiled) in batch.iter().zip(batch.par_iter().map(compile).collect::<Vec<_>>()) {
                if self.console.is_output_closed()
                    && self.relations.is_none()
                    && self.arguments.deny.is_empty()
                {
                    return;
                }
                left -= 1;
                let report = |job: &Job| {
                    job.guarded(|| {
                        self.report(job, compiled.unwrap_or_else(|| compiling.load(job))?, left == 0)
                    })
                };
                if let Err(error) = job.as_ref().map_err(Clone::clone).and_then(report) {
                    self.failures.push(error.to_string());
                    self.console.error(error);
                }
                self.console.advance_inputs();
            }
        }
    }

    /// The built-in findings that are shown.
    fn built_in(&self) -> Vec<BuiltIn> {
        let (format, findings_only) = (self.arguments.form(), self.arguments.findings_only);
        let wants_all =
            if findings_only { !self.rules.has(Stage::Checks) } else { format.streamed().is_none() };
        if wants_all { BuiltIn::iter().collect() } else { self.denied.built_in() }
    }

    /// The format in which functions are described, if they are.
    fn description(&self) -> Option<Format> {
        // CSV is one table, and that of the findings wins.
        let has_findings = self.rules.has(Stage::Checks) || !self.arguments.deny.is_empty();
        self.arguments
            .form()
            .streamed()
            .filter(|&it| !(self.arguments.findings_only || it == Format::Csv && has_findings))
    }

    fn report(&mut self, job: &Job, input: Input, is_last: bool) -> Result<(), Diagnostic> {
        let Self { arguments, console, rules, .. } = *self;
        let mut program = Program::open(&input, arguments.lowering.options())?;
        // A build has units that are all data, or all left out by the preprocessor.
        if arguments.compiling.build.is_none() {
            console.warn_if_empty(&job.source, &program);
        }
        let name = if self.names_inputs { job.source.to_string() } else { String::new() };
        let (options, format, built_in) =
            (arguments.assuming.options(), self.description(), &self.built_in());
        let request = Request {
            options,
            format,
            input_name: &name,
            rules,
            built_in,
            wants_sheets: arguments.form() == Form::Html,
        };
        let reads_facts = self.relations.is_some() || rules.has(Stage::Hooks) || rules.has(Stage::Checks);
        let is_terse = format == Some(Format::Jsonl) && built_in.is_empty() && job.unit.is_none();
        program.leave_out(Unwanted {
            source_details: is_terse && !reads_facts,
            alias_metadata: !options.strict_aliasing && !reads_facts,
        });
        let selected = program.select(arguments.function.as_ref());
        let repeats = job.unit.is_some().then_some(&mut self.repeats);
        let report = driver::analyze(&program, &selected, request, self.relations.as_mut(), repeats, console);
        self.failures.extend(program.losses().iter().map(ToString::to_string));
        let mut report = report?;

        self.denied_findings += self.denied.apply(&mut report.results.findings);
        match arguments.form().streamed() {
            Some(format) => self.print(format, &program, &job.source, &name, &report),
            None if arguments.form() == Form::Html => {
                let of_findings =
                    report.results.findings.iter().filter_map(|it| Some(&it.location()?.file[..]));
                let sources = driver::read_sources(
                    report.sheets.iter().flat_map(|it| it.files()).chain(of_findings),
                    &program,
                    &job.source,
                );
                self.page.add(
                    &job.source.to_string(),
                    std::mem::take(&mut report.sheets),
                    &report.results,
                    &sources,
                );
            }
            None => {
                let findings = std::mem::take(&mut report.results.findings);
                self.findings.extend(driver::place_findings(findings, &program, &job.source));
            }
        }
        if arguments.profile {
            console.note(&format!("the profile of {}\n{}", job.source, report.profile.trim_end()));
        }
        self.reported_inputs += 1;
        self.reported_functions += selected.len();

        if is_last {
            // The process is about to end, which frees memory faster.
            std::mem::forget((report, program));
            std::mem::forget(input);
        }
        Ok(())
    }

    fn print(&mut self, format: Format, program: &Program, source: &Source, name: &str, report: &Report) {
        let files = report
            .results
            .findings
            .iter()
            .filter(|_| format == Format::Text)
            .filter_map(|it| Some(&it.location()?.file[..]));
        let sources = driver::read_sources(files, program, source);
        let results = report.results.render(format, name, &sources, self.rules.widest_output());
        let pieces = report.pieces.iter().chain([&results]).map(String::as_str).collect_vec();
        let heading = match format {
            Format::Csv if self.reported_inputs > 0 => String::new(),
            Format::Csv if self.description().is_none() => Results::csv_header(self.rules.widest_output()),
            Format::Csv if self.rules.has(Stage::Hooks) => CSV_HEADER.replace('\n', ",stated\n"),
            Format::Csv => CSV_HEADER.to_owned(),
            Format::Text if !name.is_empty() && pieces.iter().any(|it| !it.is_empty()) => {
                format!("{HEADING}==> {} <=={HEADING:#}\n\n", report::printable(name))
            }
            _ => String::new(),
        };
        self.output.print(format, [&heading[..]].into_iter().chain(pieces));
    }

    fn finish(mut self) -> Result<(), Diagnostic> {
        let Self { arguments, console, .. } = self;
        // Another shard may have the function.
        let is_unmatched =
            matches!((arguments.shard, self.reported_inputs, self.reported_functions), (None, 1.., 0));
        let unmatched = arguments.function.as_ref().filter(|_| is_unmatched);
        unmatched.inspect(|filter| console.error(filter.complaint()));
        if self.denied_findings > 0 {
            console.note(&format!("findings that --deny forbids: {}", self.denied_findings));
            console.close_gate();
        }
        if unmatched.is_none() && (self.reported_inputs > 0 || self.failures.is_empty()) {
            let title = || {
                arguments
                    .compiling
                    .build
                    .as_ref()
                    .map_or_else(|| arguments.inputs.iter().take(3).join(", "), |it| it.display().to_string())
            };
            let document = match arguments.form() {
                Form::Sarif => report::sarif(&self.findings, &self.failures),
                Form::Html => self.page.render(&title(), &self.failures),
                _ => String::new(),
            };
            self.output.print(Format::Jsonl, [document.as_str()]);
            self.output.finish()?;
        }
        match arguments.relations.as_ref().zip(self.relations) {
            Some((destination, _)) if console.has_failed() => {
                Err(Diagnostic::new(destination.display(), "not written, because of the errors above"))
            }
            Some((destination, relations)) => relations.write(destination),
            None => Ok(()),
        }
    }
}
