//! What `analyze` and `advise` share: their options, and the run over the inputs.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use itertools::Itertools;

use super::arguments::{Assuming, Lowering, filter, source};
use super::console::Console;
use super::inputs::{Compiling, Jobs};
use super::output::Output;
use super::programs::Programs;
use super::rules::Rules;
use crate::advice::Samples;
use crate::analyst::RuleSet;
use crate::driver::{
    Combined, Diagnostic, Filter, Form, Gates, Group, Kinds, Linking, Observer, Outcome, Request, Run, Shard,
    Source,
};
use crate::report::{Detail, Wishes};
use crate::{compile, ir};

#[derive(Args)]
pub struct Reporting {
    /// C, C++, Fortran or Rust files, a Cargo.toml, LLVM IR (.ll or .bc), fact directories, trees of IR and fact directories, or -
    /// for IR on standard input
    #[arg(required_unless_present_any = ["build", "summaries"], value_name = "INPUT", value_parser = source())]
    pub inputs: Vec<Source>,

    /// In place of inputs: the folder of a program that `summarise` and `combine` have been through
    #[arg(long, value_name = "DIR", conflicts_with_all = ["inputs", "Compiling", "Programs", "Lowering"])]
    summaries: Option<PathBuf>,

    /// Only functions whose mangled or demangled name contains this text or regular expression
    #[arg(short, long, value_name = "PATTERN", value_parser = filter())]
    function: Option<Filter>,

    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Take the loops' shares from this profile: perf.data, or a file of Callgrind's
    #[arg(long, value_name = "FILE")]
    pub samples: Option<PathBuf>,

    /// Put a number in for a size in the formulae of work, as in n=1000
    #[arg(long, value_name = "NAME=N", value_parser = size)]
    pub value: Vec<(String, f64)>,

    /// Show on standard error where the time went: by built-in stage, and by rule of each rule file
    #[arg(long)]
    profile: bool,

    #[command(flatten)]
    assuming: Assuming,

    #[command(flatten)]
    lowering: Lowering,

    #[command(flatten)]
    gating: Gating,

    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    pub compiling: Compiling,

    #[command(flatten)]
    programs: Programs,
}

#[derive(Args)]
#[command(next_help_heading = "Gates")]
struct Gating {
    /// Exit with status 3 if there is a finding of this rule, or of at least this severity
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    deny: Vec<String>,

    /// Of the findings and the advice, show only those of this rule, or of at least this severity
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    only: Vec<String>,

    /// Neither show nor deny the findings and the advice of this rule or severity
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    allow: Vec<String>,

    /// Nor those that this SARIF log of an earlier run has
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

fn size(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, number)| Some((name.replace(' ', ""), number.trim().parse::<f64>().ok()?)));
    parts
        .filter(|it| !it.0.is_empty() && it.1.fract() == 0.0 && it.1.abs() < 1e18)
        .ok_or("expected a name, `=` and a whole number, as in n=1000")
}

/// All that the options name, read and checked.
pub struct Prepared<'a> {
    options: &'a Reporting,
    console: &'a Console,
    pub jobs: Jobs,
    pub linking: Linking,
    /// With whether its summaries have the work of callees.
    combined: Option<(Arc<Group>, bool)>,
    lowering: ir::Options,
    rules: RuleSet,
    gates: Gates,
    samples: Option<Samples>,
    wishes: Arc<Wishes>,
}

impl Reporting {
    pub fn prepare<'a>(
        &'a self,
        is_text: bool,
        console: &'a Console,
    ) -> Result<(Prepared<'a>, Output<'a>), Diagnostic> {
        let (jobs, combined, lowering) = match self.summaries.as_deref().map(Combined::read).transpose()? {
            Some(it) => (it.jobs, Some((Arc::new(it.group), it.counts_work)), it.lowering),
            None => (self.compiling.jobs(&self.inputs, console)?, None, self.lowering.options()),
        };
        let database = self.compiling.build.as_deref().map(compile::database_path);
        let read = jobs.iter().flatten().map(|job| job.source.path()).chain(self.rules.paths());
        let read = read.chain(
            self.programs
                .library
                .iter()
                .chain(&database)
                .chain(&self.samples)
                .chain(&self.gating.baseline)
                .map(PathBuf::as_path),
        );
        let output = Output::new(console, is_text, self.output.as_ref(), read)?;
        let rules = self.rules.load(self.profile, console)?;
        let Gating { deny, only, allow, baseline } = &self.gating;
        let gates = Gates {
            denied: Kinds::new("--deny", deny, &rules)?,
            only: Kinds::new("--only", only, &rules)?,
            allowed: Kinds::new("--allow", allow, &rules)?,
            baseline: baseline.as_deref().map(Gates::read_baseline).transpose()?.unwrap_or_default(),
        };
        let sizes = self.value.iter().map(|(name, number)| (name.clone(), *number, false.into())).collect();
        let wishes = Arc::new(Wishes { sizes, assumed: self.assuming.granted() });
        let linking = Linking { counts_work: rules.reads_work(), ..self.programs.linking(&self.compiling)? };
        let samples = self.samples.as_deref().map(Samples::read).transpose()?;
        Ok((
            Prepared {
                options: self,
                console,
                jobs,
                linking,
                combined,
                lowering,
                rules,
                gates,
                samples,
                wishes,
            },
            output,
        ))
    }
}

impl Prepared<'_> {
    pub fn has_findings(&self) -> bool {
        !self.rules.is_empty() || !self.gates.built_in().is_empty()
    }

    /// A shard also reads the other shards' units, so that its results are those of one run.
    pub fn group(&self) -> Result<Option<Arc<Group>>, Diagnostic> {
        match self.combined.as_ref().zip(self.options.summaries.as_ref()) {
            Some(((_, false), folder)) if self.linking.counts_work => Err(Diagnostic::new(
                folder.display(),
                "this report needs the work of callees; run `loopfacts combine --work`",
            )),
            Some(((group, _), _)) => Ok(Some(group.clone())),
            None => {
                self.console.start_inputs(self.jobs.len());
                Ok(Group::of(&self.jobs, &self.linking, self.lowering, &|| self.console.advance_inputs())?
                    .map(Arc::new))
            }
        }
    }

    pub fn request<'r>(&'r self, form: Form, group: Option<&'r Group>) -> Request<'r> {
        let Reporting { inputs, compiling, assuming, function, profile, summaries, .. } = self.options;
        let is_lone = matches!(&self.jobs[..], [Ok(job)] if compiling.build.is_some() || *inputs == [job.source.clone()]);
        Request {
            options: assuming.options(),
            lowering: self.lowering,
            linking: &self.linking,
            group,
            filter: function.as_ref(),
            rules: &self.rules,
            gates: &self.gates,
            samples: self.samples.as_ref(),
            wishes: &self.wishes,
            form,
            detail: Detail::Brief,
            findings_only: false,
            advises: None,
            shows_work: false,
            names_inputs: !is_lone,
            shows_identities: summaries.is_some(),
            is_timed: *profile,
        }
    }

    /// Goes through the inputs, and says whether there is a report to finish.
    pub fn run(
        &self,
        run: &mut Run,
        request: &Request,
        shard: Option<Shard>,
        mut print: impl FnMut(&[String]),
    ) -> bool {
        let (console, all) = (self.console, (0..self.jobs.len()).collect_vec());
        let own = shard.map_or(&all[..], |shard| shard.of(&all));
        let only_prints = run.relations.is_none() && self.gates.denied.is_empty();
        console.start_inputs(own.len());
        run.add_all(&self.jobs, own, request, console, |outcome| {
            match outcome {
                Ok(outcome) => self.show(outcome, &mut print),
                Err(error) => console.error(error),
            }
            console.advance_inputs();
            if only_prints && console.is_output_closed() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        console.finish_inputs();

        // Another shard may have what is missing.
        if shard.is_none() && request.filter.is_none() && run.failures.is_empty() {
            self.rules.idle_hooks().into_iter().for_each(|it| console.warn(it));
            for (name, ..) in self.wishes.sizes.iter().filter(|it| !it.2.load(Relaxed)) {
                console.warn(Diagnostic::new("--value", format!("no formula of work has `{name}`")));
            }
        }
        let is_unmatched = shard.is_none() && run.reported_inputs > 0 && run.reported_functions == 0;
        let unmatched = request.filter.filter(|_| is_unmatched);
        unmatched.inspect(|filter| console.error(filter.complaint()));
        unmatched.is_none() && (run.reported_inputs > 0 || run.failures.is_empty())
    }

    fn show(&self, outcome: Outcome, print: &mut dyn FnMut(&[String])) {
        let Reporting { inputs, compiling, profile, summaries, .. } = self.options;
        // A build has units that are all data, or all left out by the preprocessor.
        let is_module = outcome.source.unit().is_some_and(|it| it.language == compile::Language::Fortran)
            && inputs.len() > 1;
        if !outcome.defines_functions && compiling.build.is_none() && summaries.is_none() && !is_module {
            self.console.warn_of_emptiness(outcome.source);
        }
        print(&outcome.pieces);
        if *profile && !outcome.profile.is_empty() {
            self.console.note(&format!("the profile of {}\n{}", outcome.source, outcome.profile.trim_end()));
        }
    }

    /// Prints the report on all inputs, or what ends one that was streamed.
    pub fn finish(&self, run: &Run, request: &Request, mut output: Output) -> Result<(), Diagnostic> {
        let Reporting { inputs, compiling, .. } = self.options;
        let title = compiling
            .build
            .as_deref()
            .or(self.options.summaries.as_deref())
            .map(Path::display)
            .map_or_else(|| inputs.iter().take(3).join(", "), |it| it.to_string());
        let (document, denied) = run.document(request, &title)?;
        output.print(&[document]);
        if denied > 0 {
            self.console.note(&format!("findings that --deny forbids: {denied}"));
            self.console.close_gate();
        }
        output.finish()
    }
}
