//! The rows that advice rests on: the work of loops, the compiler's remarks, and what the user grants.

use std::cell::RefCell;
use std::sync::Arc;

use loopfacts_linking::Overview;

use super::Derived;
use super::cell::row;
use super::texts::Postfix;
use crate::analysis::{Estimator, LoopFindings, Workload};
use crate::model::rows_with;
use crate::report::{Remark, Wishes};
use crate::rules::dependences::Role;

/// What the run knows of a function besides its facts.
#[derive(Default)]
pub struct Context {
    pub overview: Overview,
    /// `None` unless the compiler was asked.
    pub remarks: Option<Arc<Vec<Remark>>>,
    pub wishes: Arc<Wishes>,
}

/// The bytes of the variables in memory of which each thread gets a copy.
fn copied_bytes(findings: &LoopFindings<'_>) -> i128 {
    let facts = findings.of.function.facts;
    let copied = findings.concurrency.roles.iter().filter(|it| it.1 != Role::Shared);
    let addresses = copied.flat_map(|it| facts.variable_address.iter().filter(|row| row.0 == it.0.number));
    let size =
        |address| rows_with(&facts.object_size, address, |row| row.0).first().map(|row| i128::from(row.1));
    addresses.map(|row| size(row.1).unwrap_or(u32::MAX.into())).sum()
}

impl Derived<'_, '_> {
    pub(super) fn add_work(&mut self, context: &Context) {
        let (analysis, t) = (self.analysis, &mut self.tables);
        t.assumed.extend(context.wishes.assumed.iter().map(|&it| row![it]));
        let constructs = analysis.function.constructs();
        for l in analysis.function.loops() {
            let line = l.statement().map_or(0, |it| it.start.0);
            let around = constructs
                .clone()
                .filter(|it| it.governs(line) || it.is("threadprivate") && analysis.function.is_fortran());
            t.loop_in_construct.extend(around.map(|it| row![l, it.name]));
        }
        let is_wanted = [
            t.loop_work.is_wanted,
            t.loop_estimate.is_wanted,
            t.work_trait.is_wanted,
            t.loop_remark.is_wanted,
        ];
        if analysis.loops.is_empty() || !is_wanted.contains(&true) {
            return;
        }
        let (wording, workload, names) = (self.wording(), Workload::new(analysis), RefCell::default());
        let given = |it| context.wishes.size(&wording, it, &names);
        let (estimator, t) = (Estimator::new(&workload, &given), &mut self.tables);
        let kept = |text: String| &*analysis.function.algebra.arena().alloc_str(&text);
        for findings in &analysis.loops {
            let l = findings.of;
            let remark = context.remarks.as_ref().and_then(|all| Remark::on(&wording, l, all));
            t.loop_remark.extend(remark.map(|it| row![l, it.outcome(), kept(it.text.clone())]));
            t.work_trait.extend(context.remarks.is_some().then(|| row![l, "remarked"]));
            let Some(work) = workload.of(l) else { continue };
            let total = work.total;
            let amounts = [
                ("iterations", total.iterations),
                ("flops", total.flops),
                ("bytes", total.bytes),
                ("footprint", work.footprint),
            ];
            t.loop_work.extend(amounts.into_iter().filter_map(|(measure, it)| {
                let numerator = Postfix(analysis.function, &wording).of(it.numerator.as_plain_expr(128))?;
                let divided =
                    if it.denominator == 1 { numerator } else { format!("{numerator} {} /", it.denominator) };
                Some(row![l, measure, kept(divided)])
            }));
            estimator.has_guessed();
            let operations = estimator.operations(total);
            let is_guessed = estimator.has_guessed();
            let size = is_guessed.then(|| wording.size_of(total.iterations, l)).flatten();
            let numbers = [
                ("runs", estimator.runs(l)),
                ("operations", operations),
                ("copies", copied_bytes(findings) as f64),
            ];
            let numbers =
                numbers.into_iter().chain(amounts.map(|(measure, it)| (measure, estimator.amount(it))));
            let numbers = numbers.chain(size.as_ref().map(|it| ("size", estimator.amount(it.0.into()))));
            t.loop_estimate.extend(numbers.map(|(measure, it)| row![l, measure, i128::from(it as u64)]));
            t.loop_text.extend(size.map(|it| row![l, "size", kept(it.1)]));
            let traits = [
                ("exact", total.is_exact),
                ("complete", total.is_complete()),
                ("uneven", work.is_uneven),
                ("guessed", is_guessed),
            ];
            t.work_trait.extend(traits.into_iter().filter(|it| it.1).map(|it| row![l, it.0]));
        }
    }
}
