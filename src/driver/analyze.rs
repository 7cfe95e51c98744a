//! From a program to its report.

use super::study::Evidence;
use super::{Diagnostic, Observer, Program, Relations, Repeats, Study, Subject};
use crate::analyst::{RuleSet, Stage};
use crate::directory::Shard;
use crate::report::{self, BuiltIn, Finding, Format, Results, Sheet, Summary};
use crate::{analysis, explain};

/// A text report on more loops or more functions than this starts with a summary.
const SUMMARY_THRESHOLD: usize = 20;

/// What to make of a program.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: analysis::Options,
    /// That in which to describe the functions, if at all.
    pub format: Option<Format>,
    /// What the report calls the input.
    pub input_name: &'a str,
    pub rules: &'a RuleSet,
    /// The built-in findings to look for.
    pub built_in: &'a [BuiltIn],
    /// Whether to describe the loops for the HTML report.
    pub wants_sheets: bool,
}

/// The report on one input.
pub struct Report {
    /// The description of the functions, to be printed in order.
    pub pieces: Vec<String>,
    pub sheets: Vec<Sheet>,
    pub results: Results,
    pub profile: String,
}

struct Analyzed {
    number: usize,
    text: String,
    /// Its text report, where repeats are looked for.
    identity: String,
    summary: Summary,
    loop_count: usize,
    findings: Vec<Finding>,
    sheet: Option<Sheet>,
    shard: Option<Shard>,
    evidence: Option<Evidence>,
}

/// Analyses the selected functions, adds their derived rows to `relations`, and leaves out the `repeats`.
pub fn analyze(
    program: &Program,
    selected: &[usize],
    request: Request,
    relations: Option<&mut Relations>,
    mut repeats: Option<&mut Repeats>,
    observer: &dyn Observer,
) -> Result<Report, Diagnostic> {
    let study = Study::begin(program, selected, request.options, request.rules, observer)?;
    let is_text = request.format == Some(Format::Text);
    let has_many_functions = selected.len() > SUMMARY_THRESHOLD;
    let (wants_rows, wants_identity) = (relations.is_some(), repeats.is_some());
    let task = |subject: &Subject<'_, '_>| {
        let analysis = subject.analysis;
        let statements = || study.without_hooks(subject, |_, statements| statements).unwrap_or_default();
        let rows = || Relations::shard(subject.facts, analysis, &statements(), request.input_name);
        let sheet = || {
            Sheet::of(
                analysis,
                program.function_text(subject.number),
                &statements(),
                explain::of_loops(analysis.function.facts, request.options),
            )
        };
        // Among many functions, the summary speaks for those without loops.
        let is_left_out = is_text
            && has_many_functions
            && analysis.loops.is_empty()
            && !analysis.function.has_stray_cycle();
        let format = request.format.filter(|_| !is_left_out);
        let text = format.map(|format| describe(&study, subject, format, request)).unwrap_or_default();
        Ok(Analyzed {
            number: subject.number,
            identity: match format {
                _ if !wants_identity => String::new(),
                Some(Format::Text) => text.clone(),
                _ => report::render(analysis, Format::Text, ""),
            },
            text,
            summary: if is_text { Summary::of(analysis) } else { Summary::default() },
            loop_count: analysis.loops.len(),
            findings: report::built_in_findings(analysis, request.built_in, study.is_hooked(subject.number)),
            sheet: (request.wants_sheets && !analysis.loops.is_empty()).then(sheet),
            shard: wants_rows.then(rows).transpose()?,
            evidence: study.evidence(subject),
        })
    };
    let mut functions = study.run(selected, task)?;
    let mut results =
        study.check(functions.iter_mut().filter_map(|function| function.evidence.take()).collect())?;
    results.findings.splice(..0, functions.iter_mut().flat_map(|function| function.findings.drain(..)));
    if let Some(relations) = relations {
        relations.add(program, functions.iter_mut().filter_map(|it| Some((it.number, it.shard.take()?))));
    }
    if let Some(repeats) = &mut repeats {
        functions.retain_mut(|function| repeats.is_new_function(std::mem::take(&mut function.identity)));
        repeats.drop_old(&mut results.findings);
    }

    let sheets = functions.iter_mut().filter_map(|function| function.sheet.take()).collect();
    let mut pieces = Vec::with_capacity(functions.len() + 1);
    let loop_count: usize = functions.iter().map(|function| function.loop_count).sum();
    if is_text && (has_many_functions || loop_count > SUMMARY_THRESHOLD) {
        pieces.push(summary(&mut functions, study.hooked_functions()));
    }
    pieces.extend(functions.into_iter().map(|function| match &mut repeats {
        Some(repeats) if is_text => {
            repeats.loops.abridge(program.function_name(function.number), &function.text)
        }
        _ => function.text,
    }));
    Ok(Report { pieces, sheets, results, profile: study.profile() })
}

fn describe(study: &Study<'_, '_>, subject: &Subject<'_, '_>, format: Format, request: Request) -> String {
    let text = report::render(subject.analysis, format, request.input_name);
    let marked = study.without_hooks(subject, |plain, statements| {
        report::with_statements(
            format,
            &report::render(plain, format, request.input_name),
            &text,
            &statements,
        )
    });
    match marked {
        Some(marked) => marked,
        // Every row needs the further column.
        None if format == Format::Csv && request.rules.has(Stage::Hooks) => {
            report::with_statements(format, &text, &text, &[])
        }
        None => text,
    }
}

fn summary(functions: &mut [Analyzed], hooked_functions: usize) -> String {
    let mut total = Summary::default();
    functions.iter_mut().for_each(|function| total += std::mem::take(&mut function.summary));
    let hooked = match hooked_functions {
        0 => String::new(),
        count => format!("\nfunctions whose answers may rest on what hooks state: {count}"),
    };
    format!("{}{hooked}\n\n", total.to_string().trim_end())
}
