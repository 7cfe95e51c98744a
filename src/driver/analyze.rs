//! From a program to its report.

use std::mem::take;

use loopfacts_linking::Purpose;

use super::repeats::Repeats;
use super::study::Evidence;
use super::{Diagnostic, Form, Observer, Program, Relations, Request, Study, Subject};
use crate::analyst::Stage;
use crate::directory::Shard;
use crate::report::{Detail, Format, Label, Parts, Report, Results, Sheet, SourceLocation, Summary};

/// A full text report on more functions than this leaves out those without loops.
const MANY_FUNCTIONS: usize = 20;

/// The report on one input.
pub struct Analyzed {
    /// The description of the functions, to be printed in order.
    pub pieces: Vec<String>,
    pub sheets: Vec<Sheet>,
    pub results: Results,
    pub profile: String,
}

struct Function {
    number: usize,
    /// Compilers emit functions in an order of their own.
    location: Option<SourceLocation>,
    report: Report,
    printed: String,
    /// Its text report, where repeats are looked for.
    identity: Option<String>,
    shard: Option<Shard>,
    evidence: Option<Evidence>,
}

/// Analyses the selected functions, adds their derived rows to `relations`, and leaves out the `repeats`.
pub fn analyze(
    program: &Program,
    selected: &[usize],
    request: &Request,
    input_name: &str,
    (relations, mut repeats, summary): (Option<&mut Relations>, Option<&mut Repeats>, &mut Summary),
    observer: &dyn Observer,
) -> Result<Analyzed, Diagnostic> {
    let mut study = Study::begin(program, selected, request.options, request.rules, observer)?;
    if request.form == Form::Html {
        study.purpose = Purpose::Explanation;
    }
    let (format, built_in) = (request.description(), request.built_in());
    let (is_text, has_many_functions) =
        (format == Some(Format::Text), selected.len() > MANY_FUNCTIONS || request.detail == Detail::Brief);
    let (wants_rows, wants_identity) = (relations.is_some(), repeats.is_some());
    let task = |subject: &Subject<'_, '_>| {
        let Subject { number, analysis } = *subject;
        // Among many functions, the summary speaks for those without loops.
        let has_cycle = !analysis.loops.is_empty() || analysis.function.has_stray_cycle();
        let format = format.filter(|_| has_cycle || !(is_text && has_many_functions));
        let mut described =
            Parts { detail: if is_text { request.detail } else { Detail::Full }, ..Parts::of(format) };
        described.outline |= wants_identity;
        let parts = Parts {
            tallies: is_text,
            sheet: request.form == Form::Html,
            findings: &built_in,
            has_hooks: request.rules.has(Stage::Hooks),
            ir: program.function_text(number),
            ..described
        };
        let mut report = Report::of(analysis, parts);
        study.without_hooks(subject, |plain, statements| {
            report.rest_on(statements, Report::of(plain, described))
        });

        let printed = format.map(|format| format.print(&report, input_name)).unwrap_or_default();
        let identity = wants_identity.then(|| Format::Text.print(&report, ""));
        if !(is_text && wants_identity) {
            report.forget_description();
        }
        let shard = wants_rows.then(|| Relations::shard(analysis, &report.statements, input_name));
        let (shard, evidence) = (shard.transpose()?, study.evidence(subject));
        let location = is_text.then(|| Label::of_function(analysis.function).location).flatten();
        Ok(Function { number, location, report, printed, identity, shard, evidence })
    };
    let mut functions = study.run(selected, task)?;
    let mut results = study.check(functions.iter_mut().filter_map(|it| it.evidence.take()).collect())?;
    results.findings.splice(..0, functions.iter_mut().flat_map(|it| take(&mut it.report.findings)));
    if let Some(relations) = relations {
        relations.add(program, functions.iter_mut().filter_map(|it| Some((it.number, it.shard.take()?))));
    }
    if let Some(repeats) = &mut repeats {
        functions.retain_mut(|it| it.identity.take().is_some_and(|text| repeats.functions.insert(text)));
        repeats.drop_old(&mut results.findings);
    }

    let sheets = functions.iter_mut().filter_map(|it| it.report.sheet.take()).collect();
    let mut pieces = Vec::new();
    if is_text && wants_identity {
        functions.sort_by(|a, b| a.location.cmp(&b.location));
    }
    functions.iter().for_each(|it| summary.add(&it.report));
    pieces.extend(functions.into_iter().map(|function| match &mut repeats {
        Some(repeats) if is_text && !function.printed.is_empty() => repeats.loops.abridged(&function.report),
        _ => function.printed,
    }));
    let profile = study.profile().to_string();
    Ok(Analyzed { pieces, sheets, results, profile })
}
