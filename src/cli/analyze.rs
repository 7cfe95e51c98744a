//! `loopfacts analyze`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::Console;
use super::output::Form;
use super::reporting::Reporting;
use crate::analysis::{Depth, LeftOut, Options};
use crate::directory::{self, Kind};
use crate::driver::{Diagnostic, Relations, Request, Run, Shard};
use crate::report::Detail;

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
    /// The form of the report [default: by the extension of -o, or else text]
    #[arg(long, value_enum)]
    format: Option<Form>,

    /// In text, show every access, condition, blocker and region; in HTML, every derivation
    #[arg(short, long)]
    verbose: bool,

    /// Print only findings: those of the rule files with their relations, or else the built-in ones
    #[arg(short = 'q', long)]
    findings_only: bool,

    /// For JSON Lines, compute only these and what they rest on [default: all but work]
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',')]
    pub analyses: Vec<Analysis>,

    /// Take only the Kth of N equal stretches of the inputs, from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Also write the derived relations to this directory
    #[arg(long, value_name = "DIR")]
    relations: Option<PathBuf>,

    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Analysis {
    /// Trip counts and their bounds, which every list has
    Counts,
    /// The scalar evolution and the range of each value
    Values,
    /// The verdicts on nearby pairs of accesses
    Aliases,
    /// Classes and strides of accesses, reasons, conditional answers and overlaps
    Strides,
    /// Affine regions and subscripts
    Regions,
    /// Dependences, verdicts and directives
    Dependences,
    /// Iterations, flops, bytes and footprints
    Work,
    /// Summaries of callees, and the values of loads. Without it each function stands alone, and answers may be weaker
    Calls,
}

/// The stages that give those answers.
fn narrowed(options: Options, asked: &[Analysis]) -> Options {
    let depth_of = |analysis: &Analysis| match analysis {
        Analysis::Regions => Depth::Regions,
        Analysis::Dependences | Analysis::Work => Depth::Dependences,
        _ => Depth::Aliases,
    };
    let Some(depth) = asked.iter().map(depth_of).max() else { return options };
    let [values, pairs, strides] =
        [Analysis::Values, Analysis::Aliases, Analysis::Strides].map(|it| !asked.contains(&it));
    let strides = strides && depth < Depth::Regions;
    Options {
        depth,
        left_out: LeftOut { values, pairs, strides, straight_code: values && pairs && strides },
        ..options
    }
}

pub fn run(arguments: &Analyze, console: &Console) -> Result<(), Diagnostic> {
    let Analyze { reporting, relations, shard, .. } = arguments;
    if let Some(destination) = relations {
        directory::check_destination(destination, Kind::Relations)?;
    }
    let form = arguments.format.unwrap_or_else(|| Form::of(reporting.output.as_deref()));
    if let Some(samples) = reporting.samples.as_ref().filter(|_| form != Form::Html) {
        return Err(Diagnostic::new(samples.display(), "only `advise` and the HTML report show shares"));
    }
    let (mut prepared, mut output) = reporting.prepare(form == Form::Text, console)?;
    let shows_work =
        form == Form::Jsonl && (arguments.analyses.contains(&Analysis::Work) || !reporting.value.is_empty());
    let asked = &arguments.analyses;
    if !asked.is_empty()
        && (form != Form::Jsonl || relations.is_some() || arguments.findings_only || prepared.has_findings())
    {
        let cause = "it chooses keys of JSON Lines; other formats, relations, rule files and gates take what they need";
        return Err(Diagnostic::new("--analyses", cause));
    }
    prepared.linking.is_off = !asked.is_empty() && !asked.contains(&Analysis::Calls) && !shows_work;
    prepared.linking.counts_work |= shows_work || relations.is_some();
    let group = prepared.group()?;
    let plain = prepared.request(form.into(), group.as_deref());
    let request = Request {
        options: narrowed(plain.options, asked),
        detail: if arguments.verbose { Detail::Full } else { Detail::Brief },
        findings_only: arguments.findings_only,
        shows_work,
        names_inputs: plain.names_inputs || shard.is_some(),
        ..plain
    };

    let mut run = Run::default();
    run.relations = relations.is_some().then(Relations::default);
    if prepared.run(&mut run, &request, *shard, |pieces| output.print(pieces)) {
        prepared.finish(&run, &request, output)?;
    }
    match relations.as_ref().zip(run.relations) {
        Some((destination, _)) if console.has_failed() => {
            Err(Diagnostic::new(destination.display(), "not written, because of the errors above"))
        }
        Some((destination, relations)) => relations.write(destination),
        None => Ok(()),
    }
}
