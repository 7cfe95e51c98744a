//! From a program to its report.

use std::mem::take;

use itertools::{Itertools, izip};
use loopfacts_core::sorting::sort_by;
use loopfacts_linking::Purpose;
use serde::{Deserialize, Serialize};

use super::repeats::Repeats;
use super::study::Evidence;
use super::{Diagnostic, Form, Observer, Program, Relations, Request, Study, Subject, decode};
use crate::advice::take_advice;
use crate::analyst::derived::Context;
use crate::analyst::{Stage, advice, built_in};
use crate::directory::Shard;
use crate::report::{
    BuiltIn, Costs, Detail, Format, Label, Parts, Report, Results, Sheet, SourceLocation, Summary,
};
use crate::store::{Digest, Sealed, digest};

/// A full text report on more functions than this leaves out those without loops.
const MANY_FUNCTIONS: usize = 20;
/// Of IR.
const MAX_DERIVED_BYTES: u64 = 48 << 10;

/// The report on one input.
pub struct Analyzed {
    /// The description of the functions, to be printed in order.
    pub pieces: Vec<String>,
    pub sheets: Vec<Sheet>,
    pub costs: Vec<Costs>,
    pub results: Results,
    pub profile: String,
}

#[derive(Serialize, Deserialize)]
struct Function {
    number: usize,
    /// Compilers emit functions in an order of their own.
    location: Option<SourceLocation>,
    report: Report,
    costs: Option<Box<Costs>>,
    printed: String,
    /// Of its text report, where repeats are looked for.
    identity: Option<Digest>,
    #[serde(skip)]
    shard: Option<Shard>,
    #[serde(skip)]
    evidence: Option<Evidence>,
}

/// An input that is ready to be analysed.
pub struct Opened<'a> {
    /// That of its job.
    pub number: usize,
    pub program: Program<'a>,
    pub selected: Vec<usize>,
    /// Empty for a lone input.
    pub name: String,
    /// Whether it may have what other inputs have too, from their headers.
    pub may_repeat: bool,
}

impl Opened<'_> {
    /// They take several times as long as the analysis, so a page has them only for a small input, or on request.
    fn has_derivations(&self, request: &Request) -> bool {
        let size = || self.selected.iter().map(|&it| self.program.size(it)).sum::<u64>();
        request.form == Form::Html && (request.detail == Detail::Full || size() <= MAX_DERIVED_BYTES)
    }

    /// By which the cache knows what is said of its functions.
    fn key(&self, request: &Request, purpose: Purpose) -> Option<Digest> {
        // Costs name functions by their numbers in the program.
        let links = self.selected.iter().filter(|_| request.ranks()).map(|&it| self.program.overview(it));
        let links =
            links.map(|it| (it.definition, it.callees.iter().map(|it| it.1).collect_vec())).collect_vec();
        Some(digest(&(request.fingerprint()?, request.group?.digest_of(self.number, purpose)?, links)))
    }
}

/// What a run gathers over its inputs.
pub type Totals<'t> = (Option<&'t mut Relations>, &'t mut Repeats, &'t mut Summary);

/// Analyses inputs that rule files see at once. Adds their derived rows to the relations, and leaves out the repeats.
pub fn analyze(
    inputs: &[&Opened],
    request: &Request,
    (mut relations, repeats, summary): Totals,
    observer: &dyn Observer,
) -> Result<Vec<Analyzed>, Diagnostic> {
    let options = request.demand(relations.is_some());
    let programs = inputs.iter().map(|it| (&it.program, &it.selected[..])).collect_vec();
    let mut study = Study::of_inputs(&programs, options, request.rules, request.wishes.clone(), observer)?;
    if inputs.iter().any(|it| it.has_derivations(request)) {
        study.purpose = Purpose::Explanation;
    }
    let describe = |(at, input): (usize, &&Opened)| {
        let cache = request.linking.cache.as_ref().filter(|_| relations.is_none());
        let place = cache.and_then(|cache| Some((cache, input.key(request, study.purpose)?)));
        if let Some(kept) = place.and_then(|(cache, key)| cache.get(key)?.value()) {
            return Ok(kept);
        }
        let functions = describe(&study, input, study.first_function(at), request, relations.is_some())?;
        // A warning is to be heard in each run.
        place
            .iter()
            .filter(|_| input.program.is_faultless())
            .for_each(|(cache, key)| cache.put(*key, &Sealed::of(&functions)));
        Ok::<_, Diagnostic>(functions)
    };
    let mut described: Vec<_> = inputs.iter().enumerate().map(describe).try_collect()?;
    let results =
        study.check(described.iter_mut().flatten().filter_map(|it| it.evidence.take()).collect())?;
    let conclude = |(input, functions, results): (&&Opened, _, _)| {
        conclude(input, functions, results, request, (relations.as_deref_mut(), repeats, summary))
    };
    let mut all = izip!(inputs, described, results).map(conclude).collect_vec();
    all.last_mut().into_iter().for_each(|it| it.profile = study.profile().to_string());
    Ok(all)
}

fn describe(
    study: &Study,
    input: &Opened,
    first: usize,
    request: &Request,
    wants_rows: bool,
) -> Result<Vec<Function>, Diagnostic> {
    let Opened { program, selected, name: input_name, may_repeat, .. } = input;
    let (format, built_in) = (request.description(), request.built_in());
    let in_text = BuiltIn::OPENMP.into_iter().filter(|_| format == Some(Format::Text));
    let built_in = built_in.into_iter().chain(in_text).collect_vec();
    let (is_text, has_many_functions) =
        (format == Some(Format::Text), selected.len() > MANY_FUNCTIONS || request.detail == Detail::Brief);
    let wants_identity = *may_repeat && (format.is_some() || request.form == Form::Html);
    let derivations = input.has_derivations(request);
    let task = |subject: &Subject<'_, '_>| {
        let (number, analysis) = (subject.number - first, subject.analysis);
        // Among many functions, the summary speaks for those without loops.
        let has_cycle = !analysis.loops.is_empty() || analysis.function.has_stray_cycle();
        let format = format.filter(|_| has_cycle || !(is_text && has_many_functions));
        let mut described =
            Parts { detail: if is_text { request.detail } else { Detail::Full }, ..Parts::of(format) };
        described.outline |= wants_identity;
        let context = (request.ranks() || request.shows_work).then(|| study.context(subject));
        let costs = context.as_ref().map(|Context { overview, remarks, wishes }| {
            Costs::of(
                analysis,
                (overview.definition, &overview.callees),
                remarks.as_deref().map_or(&[], |it| it),
                wishes,
            )
        });
        let parts = Parts {
            costs: costs.as_ref(),
            tallies: is_text,
            sheet: request.form == Form::Html,
            derivations,
            has_hooks: request.rules.has(Stage::Hooks),
            ir: program.function_text(number),
            ..described
        };
        let mut report = Report::of(analysis, parts);
        report.findings = built_in::findings(analysis, &built_in);
        if let Some(context) = context.filter(|_| request.ranks() && !analysis.loops.is_empty()) {
            let (tables, legend) = advice::tables(analysis, &context);
            let tables = tables.into_iter().map(|it| ("", it)).collect();
            report.findings.extend(take_advice(
                &mut decode::results(tables, &[(0, legend)].into(), |_| false).relations,
            ));
        }
        study.without_hooks(subject, |plain, statements| {
            report.rest_on(statements, Report::of(plain, described))
        });

        let identity = wants_identity.then(|| digest(&Format::Text.print(&report, "")));
        report.identity = identity.filter(|_| request.shows_identities).map(|it| format!("{it:032x}"));
        let printed = format.map(|format| format.print(&report, input_name)).unwrap_or_default();
        if !(is_text && wants_identity) {
            report.forget_description();
        }
        let shard = wants_rows
            .then(|| Relations::shard(analysis, &study.context(subject), &report.statements, input_name));
        let (shard, evidence) = (shard.transpose()?, study.evidence(subject));
        let location =
            (is_text && *may_repeat).then(|| Label::of_function(analysis.function).location).flatten();
        Ok(Function {
            number,
            location,
            report,
            costs: costs.map(Box::new),
            printed,
            identity,
            shard,
            evidence,
        })
    };
    study.run(&selected.iter().map(|it| first + it).collect_vec(), task)
}

fn conclude(
    input: &Opened,
    mut functions: Vec<Function>,
    mut results: Results,
    request: &Request,
    totals: Totals,
) -> Analyzed {
    let ((relations, repeats, summary), is_text) = (totals, request.description() == Some(Format::Text));
    let mut repeats = input.may_repeat.then_some(repeats);
    results.findings.splice(..0, functions.iter_mut().flat_map(|it| take(&mut it.report.findings)));
    if request.ranks() {
        results.findings.extend(take_advice(&mut results.relations));
    }
    // The ranking joins the copies of a loop itself.
    let costs = functions.iter_mut().filter_map(|it| it.costs.take()).map(|it| *it).collect();
    let advice = results.findings.extract_if(.., |it| it.advice.is_some()).collect_vec();
    if let Some(relations) = relations {
        relations
            .add(&input.program, functions.iter_mut().filter_map(|it| Some((it.number, it.shard.take()?))));
    }
    if let Some(repeats) = &mut repeats {
        functions.retain(|it| it.identity.is_none_or(|it| repeats.functions.insert(it)));
        repeats.drop_old(&mut results.findings);
    }
    results.findings.extend(advice);

    let sheets = functions.iter_mut().filter_map(|it| it.report.sheet.take()).map(|it| *it).collect();
    let mut pieces = Vec::new();
    if is_text && input.may_repeat {
        sort_by(&mut functions, |a, b| a.location.cmp(&b.location));
    }
    functions.iter().for_each(|it| summary.add(&it.report));
    pieces.extend(functions.into_iter().map(|function| match &mut repeats {
        Some(repeats) if is_text && !function.printed.is_empty() => repeats.loops.abridged(&function.report),
        _ => function.printed,
    }));
    Analyzed { pieces, sheets, costs, results, profile: String::new() }
}
