//! One report on many inputs, whatever becomes of each.

use std::collections::HashMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use loopfacts_linking::Trust;
use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::analyze::{Analyzed, Opened, analyze};
use super::repeats::Repeats;
use super::sources::{place_findings, read_sources};
use super::{Denied, Diagnostic, Filter, Group, Input, Job, Linking, Observer, Program, Relations, Source};
use crate::analyst::{RuleSet, Stage};
use crate::report::{self, BuiltIn, CSV_HEADER, Detail, Format, Page, PlacedFinding, Summary};
use crate::{analysis, ir};

/// Each thread compiles this many units before they are analysed.
pub(super) const UNITS_AHEAD: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Printed input by input. The others are documents about the whole run.
    Streamed(Format),
    Sarif,
    Html,
}

/// What to make of the inputs.
pub struct Request<'a> {
    pub options: analysis::Options,
    pub lowering: ir::Options,
    pub linking: &'a Linking,
    pub group: Option<&'a Group>,
    pub filter: Option<&'a Filter>,
    pub rules: &'a RuleSet,
    pub denied: Denied<'a>,
    pub form: Form,
    pub detail: Detail,
    pub findings_only: bool,
    /// A lone input goes unnamed, so that a fact directory and its IR give the same bytes.
    pub names_inputs: bool,
}

impl Request<'_> {
    /// The built-in findings that are shown.
    pub(super) fn built_in(&self) -> Vec<BuiltIn> {
        let is_document = !matches!(self.form, Form::Streamed(_));
        let wants_all = if self.findings_only { !self.rules.has(Stage::Checks) } else { is_document };
        if wants_all { BuiltIn::iter().collect() } else { self.denied.built_in() }
    }

    /// Those of the jobs that rule files see at once: the inputs of a program that is surely one.
    fn shared_inputs<'j>(
        &self,
        jobs: &'j [Result<Job, Diagnostic>],
        numbers: &[usize],
    ) -> Vec<(usize, &'j Job)> {
        let group = self.group.filter(|_| !self.rules.is_empty() && self.linking.trust > Trust::Assumed);
        let members = numbers.iter().filter(|&&number| group.is_some_and(|it| it.has(number)));
        members.filter_map(|&number| Some((number, jobs[number].as_ref().ok()?))).collect()
    }

    fn load(&self, number: usize, job: &Job) -> Result<Input, Diagnostic> {
        job.guarded(|| self.group.and_then(|it| it.load(number, job)).unwrap_or_else(|| job.load()))
    }

    /// The format in which functions are described, if they are.
    pub(super) fn description(&self) -> Option<Format> {
        match self.form {
            // CSV is one table, and that of the findings wins.
            Form::Streamed(Format::Csv) if self.rules.has(Stage::Checks) || !self.denied.is_empty() => None,
            Form::Streamed(format) if !self.findings_only => Some(format),
            _ => None,
        }
    }
}

/// What became of one input.
pub struct Outcome<'j> {
    pub source: &'j Source,
    pub defines_functions: bool,
    /// Its part of a streamed report, to be printed in order.
    pub pieces: Vec<String>,
    pub profile: String,
}

/// What a run has gathered so far.
#[derive(Default)]
pub struct Run {
    /// The derived relations are gathered only if this is present.
    pub relations: Option<Relations>,
    /// The errors of inputs and functions.
    pub failures: Vec<String>,
    pub reported_inputs: usize,
    pub reported_functions: usize,
    pub denied_findings: usize,
    repeats: Repeats,
    summary: Summary,
    page: Page,
    /// For SARIF.
    findings: Vec<PlacedFinding>,
}

impl Run {
    /// Reports on the jobs with these numbers. `hear` is told of each in order, and may end the run.
    pub fn add_all(
        &mut self,
        jobs: &[Result<Job, Diagnostic>],
        numbers: &[usize],
        request: &Request,
        observer: &dyn Observer,
        mut hear: impl FnMut(Result<Outcome, Diagnostic>) -> ControlFlow<()>,
    ) {
        let members = request.shared_inputs(jobs, numbers);
        let mut shared = HashMap::new();
        for batch in numbers.chunks(UNITS_AHEAD * rayon::current_num_threads()) {
            // IR may be large, and is loaded only when its turn comes.
            let compile = |&number: &usize| {
                let is_due =
                    |job: &&Job| job.unit.is_some() && !request.group.is_some_and(|it| it.has(number));
                jobs[number].as_ref().ok().filter(is_due).map(|it| it.guarded(|| it.load()))
            };
            for (&number, compiled) in batch.iter().zip(batch.par_iter().map(compile).collect::<Vec<_>>()) {
                let is_last = numbers.last() == Some(&number);
                let outcome = match (&jobs[number], members.iter().position(|it| it.0 == number)) {
                    (Err(error), _) => Some(Err(error.clone())),
                    (Ok(job), None) => {
                        let input = compiled.unwrap_or_else(|| request.load(number, job));
                        self.add(vec![(number, job, input)], is_last, request, observer).remove(&number)
                    }
                    (_, Some(0)) => {
                        let inputs =
                            members.iter().map(|&(number, job)| (number, job, request.load(number, job)));
                        shared = self.add(inputs.collect(), false, request, observer);
                        shared.remove(&number)
                    }
                    _ => shared.remove(&number),
                };
                let Some(mut outcome) = outcome else { continue };
                match &mut outcome {
                    Ok(outcome) => self.put_heading(outcome, request),
                    Err(error) => self.failures.push(error.to_string()),
                }
                if hear(outcome).is_break() {
                    return;
                }
            }
        }
    }

    /// Reports on inputs that rule files see at once. An error of them all is that of the first, and the others get no outcome.
    fn add<'j>(
        &mut self,
        inputs: Vec<(usize, &'j Job, Result<Input, Diagnostic>)>,
        is_last: bool,
        request: &Request,
        observer: &dyn Observer,
    ) -> HashMap<usize, Result<Outcome<'j>, Diagnostic>> {
        let (mut outcomes, mut opened) = (HashMap::new(), Vec::new());
        for (number, job, input) in &inputs {
            match job.guarded(|| self.open(*number, job, input.as_ref().map_err(Clone::clone)?, request)) {
                Ok(it) => opened.push((*number, *job, it)),
                Err(error) => _ = outcomes.insert(*number, Err(error)),
            }
        }
        let Some(&(first, first_job, _)) = opened.first() else { return outcomes };
        let report = || {
            let totals = (self.relations.as_mut(), &mut self.repeats, &mut self.summary);
            let all = analyze(&opened.iter().map(|it| &it.2).collect_vec(), request, totals, observer);
            self.failures.extend(opened.iter().flat_map(|it| it.2.program.losses()).map(|it| it.to_string()));
            let outcome = |((number, job, input), analyzed): (&(usize, &'j Job, _), _)| {
                (*number, Ok(self.render(&job.source, input, analyzed, request)))
            };
            Ok(opened.iter().zip(all?).map(outcome).collect_vec())
        };
        outcomes.extend(first_job.guarded(report).unwrap_or_else(|error| vec![(first, Err(error))]));
        if is_last {
            // The process is about to end, which frees memory faster.
            std::mem::forget(opened);
            std::mem::forget(inputs);
        }
        outcomes
    }

    fn open<'i>(
        &self,
        number: usize,
        job: &Job,
        input: &'i Input,
        request: &Request,
    ) -> Result<Opened<'i>, Diagnostic> {
        let mut program = Program::open(input, request.lowering)?;
        let reads_facts = self.relations.is_some() || !request.rules.is_empty();
        let is_terse = request.description() == Some(Format::Jsonl)
            && request.built_in().is_empty()
            && job.unit.is_none();
        program.leave_out(ir::Unwanted {
            source_details: is_terse && !reads_facts,
            alias_metadata: !request.options.strict_aliasing && !reads_facts,
            operands: !reads_facts,
        });
        let (name, selected) = (
            if request.names_inputs { job.source.to_string() } else { String::new() },
            program.select(request.filter),
        );
        request.group.into_iter().for_each(|it| it.introduce(number, &program));
        program.link(request.linking, &selected);
        Ok(Opened { program, selected, name, may_repeat: job.unit.is_some() })
    }

    fn render<'j>(
        &mut self,
        source: &'j Source,
        input: &Opened,
        analyzed: Analyzed,
        request: &Request,
    ) -> Outcome<'j> {
        let (Analyzed { mut pieces, sheets, mut results, profile }, program) = (analyzed, &input.program);
        self.denied_findings += request.denied.apply(&mut results.findings);
        let quoted = results.findings.iter().filter_map(|it| Some(&it.location()?.file[..]));
        match request.form {
            Form::Streamed(format) => {
                let sources = read_sources(quoted.filter(|_| format == Format::Text), program, source);
                pieces.push(results.render(format, &input.name, &sources, request.rules.widest_output()));
            }
            Form::Html => {
                let sources =
                    read_sources(sheets.iter().flat_map(|it| it.files()).chain(quoted), program, source);
                self.page.add(&source.to_string(), sheets, &results, &sources);
            }
            Form::Sarif => self.findings.extend(place_findings(results.findings, program, source)),
        }
        self.reported_functions += input.selected.len();
        Outcome { source, defines_functions: program.function_count() > 0, pieces, profile }
    }

    fn put_heading(&mut self, outcome: &mut Outcome, request: &Request) {
        if let Form::Streamed(format) = request.form {
            let name = if request.names_inputs { outcome.source.to_string() } else { String::new() };
            let is_blank = outcome.pieces.iter().all(String::is_empty);
            outcome.pieces.insert(0, self.heading(request, format, &name, is_blank));
        }
        self.reported_inputs += 1;
    }

    fn heading(&self, request: &Request, format: Format, input_name: &str, is_blank: bool) -> String {
        match format {
            Format::Csv if self.reported_inputs > 0 => String::new(),
            Format::Csv if request.description().is_none() => {
                report::results_header(request.rules.widest_output())
            }
            Format::Csv if request.rules.has(Stage::Hooks) => CSV_HEADER.replace('\n', ",stated\n"),
            Format::Csv => CSV_HEADER.to_owned(),
            Format::Text if !input_name.is_empty() && !is_blank => report::input_heading(input_name),
            _ => String::new(),
        }
    }

    /// The report on all inputs, or what ends one that was streamed.
    pub fn document(&self, request: &Request, title: &str) -> String {
        match request.form {
            _ if request.description() == Some(Format::Text) => {
                self.summary.print(request.detail, self.reported_inputs)
            }
            Form::Streamed(_) => String::new(),
            Form::Sarif => report::sarif(&self.findings, &self.failures),
            Form::Html => self.page.render(title, &self.failures),
        }
    }
}
