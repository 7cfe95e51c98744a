//! From a program to its report.

use super::study::Evidence;
use super::{Diagnostic, Observer, Program, Relations, Study, Subject};
use crate::analysis;
use crate::analyst::{RuleSet, Stage};
use crate::facts::directory::Shard;
use crate::report::{self, Format, Results, Summary};

/// A text report on more loops or more functions than this starts with a summary.
const SUMMARY_THRESHOLD: usize = 20;

/// What to make of a program.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: analysis::Options,
    pub format: Format,
    /// What the report calls the input.
    pub input_name: &'a str,
    pub rules: &'a RuleSet,
    /// Whether to describe the functions, besides what rules say of them.
    pub describes: bool,
}

/// The report on one input.
pub struct Report {
    /// The description of the functions, to be printed in order.
    pub pieces: Vec<String>,
    pub results: Results,
    pub profile: String,
}

struct Analyzed {
    text: String,
    summary: Option<Summary>,
    loop_count: usize,
    shard: Option<Shard>,
    evidence: Option<Evidence>,
}

/// Analyses the selected functions, and adds their derived rows to `relations`.
pub fn analyze(
    program: &Program,
    selected: &[usize],
    request: Request,
    relations: Option<&mut Relations>,
    observer: &dyn Observer,
) -> Result<Report, Diagnostic> {
    let study = Study::begin(program, selected, request.options, request.rules, observer)?;
    let is_text = request.describes && request.format == Format::Text;
    let has_many_functions = selected.len() > SUMMARY_THRESHOLD;
    let wants_rows = relations.is_some();
    let task = |subject: &Subject<'_, '_>| {
        let analysis = subject.analysis;
        let rows = || {
            let statements = study.without_hooks(subject, |_, statements| statements).unwrap_or_default();
            Relations::shard(subject.facts, analysis, &statements, request.input_name)
        };
        // Among many functions, the summary speaks for those without loops.
        let is_left_out = is_text
            && has_many_functions
            && analysis.loops.is_empty()
            && !analysis.function.has_stray_cycle();
        Ok(Analyzed {
            text: if request.describes && !is_left_out {
                describe(&study, subject, request)
            } else {
                String::new()
            },
            summary: is_text.then(|| Summary::of(analysis)),
            loop_count: analysis.loops.len(),
            shard: wants_rows.then(rows).transpose()?,
            evidence: study.evidence(subject),
        })
    };
    let mut functions = study.run(selected, task)?;
    let results =
        study.check(functions.iter_mut().filter_map(|function| function.evidence.take()).collect())?;

    if let Some(relations) = relations {
        let shards = functions.iter_mut().filter_map(|function| function.shard.take());
        relations.add(program, selected.iter().copied().zip(shards));
    }
    let mut pieces = Vec::with_capacity(functions.len() + 1);
    let loop_count: usize = functions.iter().map(|function| function.loop_count).sum();
    if is_text && (has_many_functions || loop_count > SUMMARY_THRESHOLD) {
        let mut total = Summary::default();
        for summary in functions.iter_mut().filter_map(|function| function.summary.take()) {
            total += summary;
        }
        let hooked = match study.hooked_functions() {
            0 => String::new(),
            count => format!("\nfunctions whose answers may rest on what hooks state: {count}"),
        };
        pieces.push(format!("{}{hooked}\n\n", total.to_string().trim_end()));
    }
    pieces.extend(functions.into_iter().map(|function| function.text));
    Ok(Report { pieces, results, profile: study.profile() })
}

fn describe(study: &Study<'_, '_>, subject: &Subject<'_, '_>, request: Request) -> String {
    let Request { format, input_name, .. } = request;
    let text = report::render(subject.analysis, format, input_name);
    let marked = study.without_hooks(subject, |plain, statements| {
        report::with_statements(format, &report::render(plain, format, input_name), &text, &statements)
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
