//! `loopfacts advise`.

use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::console::Console;
use super::output::{Form, Output};
use super::reporting::{Prepared, Reporting};
use crate::advice::patch::Draft;
use crate::driver::{self, Diagnostic, Observer, Request, Run};
use crate::report::Format;

/// The rounds of analysis for a patch. Each but the last may make one more interchange in a nest.
const MAX_ROUNDS: usize = 5;

#[derive(Args)]
#[command(after_help = "\
Examples:
  loopfacts advise -p build --samples perf.data
  loopfacts advise kernel.c --value n=4096 -- -O3 -march=native
  loopfacts advise kernel.c --patch --assume no-overlap | git apply
  loopfacts advise -p build --samples callgrind.out.1234 -o advice.html")]
pub struct Advise {
    /// The form of the report [default: by the extension of -o, or else text]
    #[arg(long, value_enum)]
    format: Option<AdviceForm>,

    /// Print the proved directives and interchanges as a unified diff; no file is changed
    #[arg(long, conflicts_with_all = ["format", "deny", "summaries"])]
    patch: bool,

    /// In text, show this many changes and loops
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,

    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Clone, Copy, ValueEnum)]
enum AdviceForm {
    /// For a person
    Text,
    /// One JSON object for each item, and then for each loop
    Jsonl,
    /// SARIF 2.1.0, with fixes
    Sarif,
    /// One page with the advice, the source and its loops
    Html,
}

pub fn run(arguments: &Advise, console: &Console) -> Result<(), Diagnostic> {
    let form = match arguments.format {
        Some(chosen) => [Form::Text, Form::Jsonl, Form::Sarif, Form::Html][chosen as usize],
        None => Some(Form::of(arguments.reporting.output.as_deref()))
            .filter(|&it| it != Form::Csv)
            .unwrap_or(Form::Text),
    };
    let (mut prepared, mut output) =
        arguments.reporting.prepare(form == Form::Text && !arguments.patch, console)?;
    prepared.linking.counts_work = true;
    prepared
        .jobs
        .iter_mut()
        .flatten()
        .filter_map(|it| it.unit.as_mut())
        .for_each(|it| it.prepare_for_advice());
    if arguments.patch {
        return patch(prepared, output, console);
    }
    let (group, mut run) = (prepared.group()?, Run::default());
    let request = Request { advises: Some(arguments.top), ..prepared.request(form.into(), group.as_deref()) };
    match prepared.run(&mut run, &request, None, |pieces| output.print(pieces)) {
        true => prepared.finish(&run, &request, output),
        false => Ok(()),
    }
}

fn patch(mut prepared: Prepared, mut output: Output, console: &Console) -> Result<(), Diagnostic> {
    let units = prepared
        .jobs
        .iter()
        .enumerate()
        .filter_map(|(at, job)| Some((at, job.as_ref().ok()?.unit.as_ref()?)));
    let drafts = units
        .unique_by(|it| it.1.file.canonicalize().ok())
        .filter_map(|(at, unit)| Some(Draft::of(unit)?.map(|it| (at, it))));
    let mut drafts: Vec<_> = drafts.try_collect()?;
    if let (Some(Ok(job)), []) = (prepared.jobs.first(), &drafts[..]) {
        return Err(Diagnostic::new(&job.source, "--patch needs source code in C, C++ or Fortran"));
    }
    for round in 1..=MAX_ROUNDS {
        let (group, mut run) = (prepared.group()?, Run::default());
        let request = Request {
            advises: Some(0),
            ..prepared.request(driver::Form::Streamed(Format::Text), group.as_deref())
        };
        // An input that failed may call the others from its threads.
        if !prepared.run(&mut run, &request, None, |_| {}) || console.has_failed() {
            break;
        }
        let (ranking, paths) = (run.ranking(&request)?, run.ledger.paths());
        let path_of = |file: &str| paths.get(file).map(|it| it.as_path());
        let mut has_changed = false;
        for (at, draft) in drafts.iter_mut().filter(|_| round < MAX_ROUNDS) {
            if draft.interchange(&ranking, &path_of) {
                let unit = prepared.jobs[*at].iter_mut().filter_map(|it| it.unit.as_mut());
                unit.for_each(|it| it.stand_in = Some(draft.text.clone()));
                has_changed = true;
            }
        }
        if !has_changed {
            let diff =
                drafts.into_iter().map(|it| it.1.finish(&ranking, &path_of, &|it| console.warn(it))).concat();
            if diff.is_empty() {
                console.note("no change is proved; `loopfacts advise` says what is left to check, and --assume grants it");
            }
            output.print_bytes(&mut [&diff[..]].into_iter());
            return output.finish();
        }
    }
    Ok(())
}
