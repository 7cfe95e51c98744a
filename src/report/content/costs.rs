//! What one function costs, loop by loop, and all else that is needed to give its loops their shares of a run.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::outline::brief;
use crate::algebra::Expr;
use crate::analysis::{Analysis, Estimator, LoopWork, Workload};
use crate::facts;
use crate::model::Loop;
use crate::object::{Object, object};
use crate::polyhedra::Amount;
use crate::rules::dependences::Parallelism;
use crate::without_parameters;
use crate::wording::{Label, Wording, abridged, for_plain_sizes};

/// What the user has said of the program's runs.
#[derive(Default)]
pub struct Wishes {
    /// Each with whether a formula has had it.
    pub sizes: Vec<(String, f64, AtomicBool)>,
    /// The words of `--assume`.
    pub assumed: Vec<&'static str>,
}

impl Wishes {
    /// The number that is given for a parameter. `known` keeps the answers for one function.
    pub fn size<'a>(
        &self,
        wording: &Wording<'a>,
        of: Expr<'a>,
        known: &RefCell<FxHashMap<Expr<'a>, Option<f64>>>,
    ) -> Option<f64> {
        self.sizes.first()?;
        *known.borrow_mut().entry(of).or_insert_with(|| {
            let name = wording.formula(of, None).replace(' ', "");
            let (_, number, is_used) = self.sizes.iter().rev().find(|it| it.0 == name)?;
            is_used.store(true, Relaxed);
            Some(*number)
        })
    }
}

/// What the compiler's vectoriser has said of one copy of a loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub is_vectorised: bool,
    /// The width, or why it is scalar.
    pub text: String,
}

impl Remark {
    /// One copy that is left scalar speaks for all. The remarks are in the order of their lines.
    pub fn on<'r, 'a>(wording: &Wording<'a>, l: Loop<'a>, all: &'r [Remark]) -> Option<&'r Remark> {
        let place = wording.loop_place(l).filter(|_| l.is_leaf())?;
        let is_here = |it: &&Remark| {
            Path::new(&it.file).file_name() == Path::new(&place.file()).file_name()
                && (it.column == place.column || l.function.is_fortran())
        };
        crate::model::rows_with(all, place.line, |it| it.line)
            .iter()
            .filter(is_here)
            .min_by_key(|it| it.is_vectorised)
    }

    pub fn outcome(&self) -> &'static str {
        if self.is_vectorised { "vectorised" } else { "scalar" }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Measure {
    pub formula: String,
    /// For sizes at which no count is negative.
    pub plain: String,
    /// Where all sizes are known.
    pub value: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct WorkEntry {
    pub iterations: Measure,
    pub flops: Measure,
    pub bytes: Measure,
    pub footprint: Measure,
    pub flops_per_byte: Option<f64>,
    pub exact: bool,
    pub complete: bool,
}

impl WorkEntry {
    /// As JSON Lines have it.
    pub(crate) fn object(&self) -> Object {
        let [iterations, flops, bytes, footprint] =
            [&self.iterations, &self.flops, &self.bytes, &self.footprint]
                .map(|it| object! { formula: &it.formula, value: it.value });
        object! {
            iterations: iterations,
            flops: flops,
            bytes: bytes,
            footprint: footprint,
            flops_per_byte: self.flops_per_byte,
            exact: self.exact,
            complete: self.complete,
        }
    }

    fn of<'a>(
        work: LoopWork<'a>,
        l: Loop<'a>,
        wording: &Wording<'a>,
        estimator: &Estimator<'_, '_, 'a>,
    ) -> Self {
        let measure = |amount: Amount<'a>| {
            estimator.has_guessed();
            let number = estimator.amount(amount).round();
            let is_fixed =
                l.header().loops().last().is_none_or(|it| !amount.numerator.varies_in(it.counter()));
            let value = (!estimator.has_guessed() && is_fixed).then_some(number);
            Measure {
                formula: wording.amount(amount, l),
                plain: wording.amount(for_plain_sizes(amount), l),
                value,
            }
        };
        let (total, moved) = (work.total, estimator.amount(work.total.bytes));
        WorkEntry {
            iterations: measure(total.iterations),
            flops: measure(total.flops),
            bytes: measure(total.bytes),
            footprint: measure(work.footprint),
            flops_per_byte: (moved > 0.0)
                .then(|| (1e3 * estimator.amount(total.flops) / moved).round() / 1e3),
            exact: total.is_exact,
            complete: total.is_complete(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LoopCost {
    pub label: Label,
    /// Such as `loop over i`.
    pub name: String,
    pub parent: Option<usize>,
    pub verdict: String,
    pub blockers: Vec<Label>,
    /// What the compiler has done, beside the verdict.
    pub compiler: Option<String>,
    pub work: Option<WorkEntry>,
    /// Whether the source shares it among threads.
    pub is_threaded: bool,
    /// About the operations of its own body in one call of the function.
    pub operations: f64,
}

#[derive(Serialize, Deserialize)]
pub struct CallSite {
    /// Among the definitions of the program.
    pub callee: u32,
    pub within: Option<usize>,
    pub line: Option<u32>,
    /// About how often one call of the function makes it.
    pub times: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Costs {
    pub function: Label,
    /// Without parameters.
    pub name: String,
    pub definition: Option<u32>,
    /// Those outside its loops.
    pub operations: f64,
    pub loops: Vec<LoopCost>,
    pub calls: Vec<CallSite>,
    /// The lines of its own text that have code, each with its innermost loop.
    pub lines: BTreeMap<u32, Option<usize>>,
}

/// Who a function is in its program: its definition, and those of its calls.
pub type Links<'l> = (Option<u32>, &'l [(facts::Value, u32)]);

impl Costs {
    pub fn of<'a>(
        analysis: &Analysis<'a>,
        (definition, callees): Links<'_>,
        remarks: &[Remark],
        wishes: &Wishes,
    ) -> Self {
        let (function, wording, workload, names) =
            (analysis.function, Wording::new(analysis), Workload::new(analysis), RefCell::default());
        let given = |it| wishes.size(&wording, it, &names);
        let estimator = Estimator::new(&workload, &given);
        let runs = function.loops().map(|l| estimator.runs(l)).collect_vec();
        let times = |l: Option<Loop<'a>>| {
            l.iter().flat_map(|l| l.header().loops()).map(|it| runs[it.id.index()]).product::<f64>()
        };
        let loops = analysis.loops.iter().map(|findings| {
            let l = findings.of;
            let compiler = |it: &Remark| match (it.is_vectorised, findings.concurrency.verdict) {
                (true, _) => format!("vectorised, {}", it.text),
                (_, Parallelism::Blocked) => format!("left scalar, because {}", it.text),
                _ => format!("legal, but left scalar, because {}", it.text),
            };
            LoopCost {
                label: wording.loop_label(l),
                name: wording.loop_in_brief(l),
                parent: l.parent().map(|it| it.id.index()),
                verdict: brief::verdict(&wording, findings).plain(),
                blockers: wording.blocker_labels(findings),
                compiler: Remark::on(&wording, l, remarks).map(compiler),
                work: workload.of(l).map(|it| WorkEntry::of(it, l, &wording, &estimator)),
                is_threaded: l.mark().is_some_and(|it| it.name != "simd"),
                operations: times(Some(l)) * workload.own_operations(Some(l)),
            }
        });
        let call = |&(id, callee): &(facts::Value, u32)| {
            let call = Some(function.value(id)).filter(|it| it.is_live())?;
            let within = call.innermost_loop();
            Some(CallSite {
                callee,
                within: within.map(|it| it.id.index()),
                line: call.own_line(),
                times: times(within),
            })
        };
        let placed = function
            .live_values()
            .filter_map(|it| Some((it.own_line().filter(|&it| it > 0)?, it.innermost_loop())));
        let deepest = placed.into_grouping_map().max_by_key(|_, l| l.map(|it| (it.depth(), it)));
        let label = Label::of_function(function);
        let first = label.location.as_ref().map(|it| (it.line, None));
        Costs {
            name: abridged(without_parameters(&label.text)),
            function: label,
            definition,
            operations: workload.own_operations(None),
            loops: loops.collect(),
            calls: callees.iter().filter_map(call).collect(),
            lines: first
                .into_iter()
                .chain(deepest.into_iter().map(|(line, l)| (line, l.map(|it| it.id.index()))))
                .collect(),
        }
    }
}
