//! One report on many inputs, whatever becomes of each.

use std::ops::ControlFlow;

use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::analyze::{Analyzed, analyze};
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
        for batch in numbers.chunks(UNITS_AHEAD * rayon::current_num_threads()) {
            // IR may be large, and is loaded only when its turn comes.
            let compile = |&number: &usize| {
                let is_due =
                    |job: &&Job| job.unit.is_some() && !request.group.is_some_and(|it| it.has(number));
                jobs[number].as_ref().ok().filter(is_due).map(|it| it.guarded(|| it.load()))
            };
            for (&number, compiled) in batch.iter().zip(batch.par_iter().map(compile).collect::<Vec<_>>()) {
                let outcome = jobs[number].as_ref().map_err(Clone::clone).and_then(|job| {
                    let input = || {
                        compiled.or_else(|| request.group?.load(number, job)).unwrap_or_else(|| job.load())
                    };
                    job.guarded(|| {
                        self.add((number, job), input()?, numbers.last() == Some(&number), request, observer)
                    })
                });
                self.failures.extend(outcome.as_ref().err().map(ToString::to_string));
                if hear(outcome).is_break() {
                    return;
                }
            }
        }
    }

    fn add<'j>(
        &mut self,
        (number, job): (usize, &'j Job),
        input: Input,
        is_last: bool,
        request: &Request,
        observer: &dyn Observer,
    ) -> Result<Outcome<'j>, Diagnostic> {
        let (source, rules) = (&job.source, request.rules);
        let mut program = Program::open(&input, request.lowering)?;
        let reads_facts = self.relations.is_some() || rules.has(Stage::Hooks) || rules.has(Stage::Checks);
        let is_terse = request.description() == Some(Format::Jsonl)
            && request.built_in().is_empty()
            && job.unit.is_none();
        program.leave_out(ir::Unwanted {
            source_details: is_terse && !reads_facts,
            alias_metadata: !request.options.strict_aliasing && !reads_facts,
        });
        let name = if request.names_inputs { source.to_string() } else { String::new() };
        let (selected, repeats) =
            (program.select(request.filter), job.unit.as_ref().map(|_| &mut self.repeats));
        request.group.into_iter().for_each(|it| it.introduce(number, &program));
        program.link(request.linking, &selected);
        let analyzed = analyze(
            &program,
            &selected,
            request,
            &name,
            (self.relations.as_mut(), repeats, &mut self.summary),
            observer,
        );
        self.failures.extend(program.losses().iter().map(ToString::to_string));
        let Analyzed { mut pieces, sheets, mut results, profile } = analyzed?;

        self.denied_findings += request.denied.apply(&mut results.findings);
        let quoted = results.findings.iter().filter_map(|it| Some(&it.location()?.file[..]));
        match request.form {
            Form::Streamed(format) => {
                let sources = read_sources(quoted.filter(|_| format == Format::Text), &program, source);
                pieces.push(results.render(format, &name, &sources, rules.widest_output()));
                let is_blank = pieces.iter().all(String::is_empty);
                pieces.insert(0, self.heading(request, format, &name, is_blank));
            }
            Form::Html => {
                let sources =
                    read_sources(sheets.iter().flat_map(|it| it.files()).chain(quoted), &program, source);
                self.page.add(&source.to_string(), sheets, &results, &sources);
            }
            Form::Sarif => self.findings.extend(place_findings(results.findings, &program, source)),
        }
        self.reported_inputs += 1;
        self.reported_functions += selected.len();

        let defines_functions = program.function_count() > 0;
        if is_last {
            // The process is about to end, which frees memory faster.
            std::mem::forget(program);
            std::mem::forget(input);
        }
        Ok(Outcome { source, defines_functions, pieces, profile })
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
