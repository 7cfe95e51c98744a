//! One report on many inputs, whatever becomes of each.

use std::collections::HashMap;
use std::ops::ControlFlow;

use itertools::{Itertools, chain};
use loopfacts_core::parallel;

use super::analyze::{Analyzed, Opened, analyze};
use super::repeats::Repeats;
use super::sources::{Finder, place_advice, read_sources};
use super::{Diagnostic, Form, Input, Job, Observer, Program, Relations, Request, Source};
use crate::advice::Ledger;
use crate::analyst::Stage;
use crate::compile::Unit;
use crate::ir;
use crate::report::{self, CSV_HEADER, Fingerprints, Format, Page, PlacedFinding, Ranking, Results, Summary};

/// Each thread compiles this many units before they are analysed.
pub(super) const UNITS_AHEAD: usize = 4;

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
    pub ledger: Ledger,
    denied_findings: usize,
    /// In text they end the report, where they are seen.
    denied_text: String,
    fingerprints: Fingerprints,
    /// For the fixes of SARIF.
    units: Vec<Unit>,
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
            for (&number, compiled) in batch.iter().zip(parallel::map(batch, compile)) {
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
                (*number, Ok(self.render((*number, job), input, analyzed, request)))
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
        let reads_facts =
            self.relations.is_some() || !request.rules.is_empty() || request.ranks() || request.shows_work;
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
        Ok(Opened { number, program, selected, name, may_repeat: job.unit.is_some() })
    }

    fn render<'j>(
        &mut self,
        (number, job): (usize, &'j Job),
        input: &Opened,
        analyzed: Analyzed,
        request: &Request,
    ) -> Outcome<'j> {
        let (Analyzed { mut pieces, sheets, costs, mut results, profile }, program) =
            (analyzed, &input.program);
        let (source, finder) = (&job.source, Finder::new(program, &job.source));
        let quoted = results.findings.iter().filter_map(|it| Some(&it.location()?.file[..]));
        let sources = read_sources(chain(sheets.iter().flat_map(|it| it.files()), quoted), &finder);
        request.gates.sift(&mut results.findings, &sources, &mut self.fingerprints);
        if request.ranks() {
            let located =
                costs.into_iter().map(|it| (finder.file_of(&it.function), it)).map(|(path, it)| (it, path));
            let advice = results.findings.extract_if(.., |it| it.advice.is_some()).collect();
            let is_linked = request.group.is_some_and(|it| it.has(number));
            self.ledger.add(if is_linked { 0 } else { number + 1 }, located.collect(), advice);
            self.units.extend(job.unit.clone().filter(|_| request.form == Form::Sarif));
        }
        let is_text = request.form == Form::Streamed(Format::Text);
        self.denied_findings +=
            results.findings.iter_mut().map(|it| usize::from(request.gates.deny(it))).sum::<usize>();
        let last = results
            .findings
            .extract_if(.., |it| is_text && request.gates.denied.covers(&it.rule, it.severity));
        self.denied_text += &Results { findings: last.collect(), relations: Vec::new() }.render(
            Format::Text,
            "",
            &sources,
            0,
        );
        match request.form {
            Form::Streamed(format) => {
                pieces.push(results.render(format, &input.name, &sources, request.rules.widest_output()))
            }
            Form::Html => self.page.add(&source.to_string(), sheets, &results, &sources),
            Form::Sarif => self.findings.extend(finder.place(results.findings)),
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

    pub fn ranking(&self, request: &Request) -> Result<Ranking<'_>, Diagnostic> {
        self.ledger.ranking(request.samples, request.filter.is_none())
    }

    /// The report on all inputs, or what ends one that was streamed; and the number of denied findings.
    pub fn document(&self, request: &Request, title: &str) -> Result<(String, usize), Diagnostic> {
        let ranking = self.ranking(request)?;
        let advice = ranking.items.iter().filter(|_| request.advises.is_some());
        let is_denied =
            |it: &&report::Item<'_>| request.gates.denied.covers(&it.finding.rule, it.finding.severity);
        let document = match (request.form, request.advises) {
            (Form::Streamed(Format::Text), Some(most)) => ranking.text(most) + &self.denied_text,
            (Form::Streamed(Format::Jsonl), Some(_)) => ranking.jsonl(),
            _ if request.description() == Some(Format::Text) => {
                let gap = if self.denied_text.is_empty() { "" } else { "\n" };
                self.summary.print(request.detail, self.reported_inputs) + gap + &self.denied_text
            }
            (Form::Streamed(_), _) => self.denied_text.clone(),
            (Form::Sarif, _) => {
                let mut placed = place_advice(advice.clone(), &self.ledger.paths(), &self.units);
                placed.iter_mut().for_each(|it| _ = request.gates.deny(&mut it.finding));
                report::sarif(&placed.iter().chain(&self.findings).collect_vec(), &self.failures)
            }
            (Form::Html, _) => self.page.render(title, &self.failures, &ranking),
        };
        Ok((document, self.denied_findings + advice.filter(is_denied).count()))
    }
}
