//! From a program to its report.

use super::{Diagnostic, Observer, Program, Relations};
use crate::analysis;
use crate::facts::FunctionFacts;
use crate::facts::directory::Shard;
use crate::report::{self, Format, Summary};

/// A text report on more loops or more functions than this starts with a summary.
const SUMMARY_THRESHOLD: usize = 20;

/// What to make of a program.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: analysis::Options,
    pub format: Format,
    /// What the report calls the input.
    pub input_name: &'a str,
}

/// The report on one input, in pieces to be printed in order.
pub type Report = Vec<String>;

struct Analyzed {
    text: String,
    summary: Option<Summary>,
    loop_count: usize,
    shard: Option<Shard>,
}

/// Analyses the selected functions, and adds their derived rows to `relations`.
pub fn analyze(
    program: &Program,
    selected: &[usize],
    request: Request,
    relations: Option<&mut Relations>,
    observer: &dyn Observer,
) -> Result<Report, Diagnostic> {
    let is_text = matches!(request.format, Format::Text);
    let has_many_functions = selected.len() > SUMMARY_THRESHOLD;
    let wants_rows = relations.is_some();
    let task = |facts: &FunctionFacts| {
        analysis::analyze(facts, request.options, |analysis| {
            let rows = || Relations::shard(facts, analysis, request.input_name);
            // Among many functions, the summary speaks for those without loops.
            let is_left_out = is_text
                && has_many_functions
                && analysis.loops.is_empty()
                && !analysis.function.has_stray_cycle();
            Ok(Analyzed {
                text: if is_left_out {
                    String::new()
                } else {
                    report::render(analysis, request.format, request.input_name)
                },
                summary: is_text.then(|| Summary::of(analysis)),
                loop_count: analysis.loops.len(),
                shard: wants_rows.then(rows).transpose()?,
            })
        })
    };
    let mut functions = program.run(selected, observer, task)?;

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
        pieces.push(format!("{}\n\n", total.to_string().trim_end()));
    }
    pieces.extend(functions.into_iter().map(|function| function.text));
    Ok(pieces)
}
