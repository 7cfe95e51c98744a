//! The second look at a few bodies: for the ranges of results and arguments, and for the extents of touches.

use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::algebra::Range;
use crate::analysis::{Options, Workload};
use crate::facts::{self, FunctionFacts, Type};
use crate::inform::Purpose;
use crate::outline::{Passed, Site};
use crate::summary::{Behaviour, Id, Statement, WorkSummary};
use crate::{Function, Linked, analysis, extents, parallel};

/// In values. A larger function is not reviewed for the range of its result, for those that it passes, or for extents.
const MAX_SIZE_FOR_RESULT: usize = 150;
const MAX_SIZE_FOR_ARGUMENTS: usize = 500;
const MAX_SIZE_FOR_EXTENTS: usize = 4000;

/// What is wanted of a body.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    ranges: bool,
    extents: bool,
    work: bool,
}

/// What was taken from it.
pub struct Review {
    id: Id,
    result: Option<Range>,
    arguments: Vec<(Statement, u32, Range)>,
    /// Extents must wait for those of the callees.
    facts: Option<FunctionFacts>,
}

impl Function {
    /// Whether its scalar evolutions may tell more than its summary does.
    fn may_be_refined(&self) -> bool {
        let (summary, outline) = (&self.summary, &self.outline);
        let is_vague =
            summary.has(Behaviour::MayNotReturn) || summary.touches.iter().any(|it| it.span.size().is_none());
        let is_hopeless = [Behaviour::WritesAnywhere, Behaviour::WritesState, Behaviour::NeverReturns]
            .iter()
            .any(|&it| summary.has(it));
        is_vague && !is_hopeless && !self.is_recursive && outline.size <= MAX_SIZE_FOR_EXTENTS
    }
}

impl Linked {
    /// Decides which bodies to review: those that a loop depends on.
    pub(crate) fn find_wanted(&mut self) {
        let mut wanted = vec![Wanted::default(); self.functions.len()];
        for &id in self.levels.iter().rev().flatten().flatten() {
            let outline = &self.function(id).outline;
            for (site, number) in outline
                .sites
                .iter()
                .filter(|it| it.is_usual)
                .filter_map(|it| Some((it, it.function()? as usize)))
            {
                let callee = &self.functions[number];
                let has_open_result =
                    matches!(site.result, Some(Type::Integer(2..))) && callee.summary.formula.is_empty();
                wanted[number].extents |=
                    (site.is_in_loop || wanted[id as usize].extents) && callee.may_be_refined();
                wanted[number].ranges |=
                    outline.has_loop && has_open_result && callee.outline.size <= MAX_SIZE_FOR_RESULT;
                let computes = site.arguments.iter().any(|it| matches!(it.2, Passed::Computed));
                wanted[id as usize].ranges |= computes
                    && outline.size <= MAX_SIZE_FOR_ARGUMENTS
                    && self.closed_callee(site).is_some_and(|it| it.outline.has_loop);
            }
        }
        self.functions.iter_mut().zip(wanted).for_each(|(function, wanted)| function.wanted = wanted);
    }

    /// Has the work of all callees of loops summarised too. This comes before the reviews.
    pub fn count_work(&mut self) {
        for &id in self.levels.iter().rev().flatten().flatten() {
            let Function { outline, wanted, .. } = self.function(id);
            let sites = outline.sites.iter().filter(|it| it.is_usual && (it.is_in_loop || wanted.work));
            for callee in sites.filter_map(Site::function).collect_vec() {
                let callee = &mut self.functions[callee as usize];
                callee.wanted.work = !callee.is_recursive;
            }
        }
    }

    /// The functions of the unit that `review` is to see.
    pub fn to_review(&self, unit: usize) -> Vec<usize> {
        let all = self.numbers[unit].iter().flatten().map(|&id| self.function(id));
        all.filter(|it| it.wanted != Wanted::default()).map(|it| it.number).collect()
    }

    pub fn review(&self, unit: usize, number: usize, facts: &FunctionFacts) -> Option<Review> {
        let id = self.numbers[unit][number]?;
        let Function { wanted, outline, .. } = self.function(id);
        let mut review = Review {
            id,
            result: None,
            arguments: Vec::new(),
            facts: (wanted.extents || wanted.work).then(|| facts.clone()),
        };
        if wanted.ranges {
            analysis::with_ranges(facts, |function| {
                let results = facts.returns.iter().map(|row| (function.block(row.0), function.value(row.1)));
                let results = results.filter(|(block, it)| block.is_reachable() && it.is_integer());
                review.result = results
                    .map(|(block, it)| it.narrowed_in(it.range(), Some(block)))
                    .reduce(|a, b| a.join(&b));
                for site in outline.sites.iter().filter(|it| self.closed_callee(it).is_some()) {
                    let call = function.value(facts::Value(site.statement));
                    let integers = call.arguments().filter(|it| it.1.is_integer());
                    review
                        .arguments
                        .extend(integers.map(|(position, it)| (site.statement, position, it.range_at(call))));
                }
            });
        }
        Some(review)
    }

    /// Takes in the reviews of all units. Only then may functions be informed.
    pub fn conclude(&mut self, reviews: Vec<Review>) {
        let mut bodies = FxHashMap::default();
        for Review { id, result, arguments, facts } in reviews {
            let Function { summary, outline, .. } = &mut self.functions[id as usize];
            summary.range = result.filter(|it| !it.is_full());
            for (statement, position, range) in arguments {
                let at = outline.sites.partition_point(|it: &Site| it.statement < statement);
                let computed = outline.sites[at]
                    .arguments
                    .iter_mut()
                    .find(|it| it.0 == position && matches!(it.2, Passed::Computed));
                computed.into_iter().for_each(|it| it.2 = Passed::Number(range.smin, range.smax));
            }
            bodies.extend(facts.map(|it| (id, it)));
        }
        self.refine(
            &bodies,
            |linked, id, facts| {
                let informed = || linked.informed(Some(id), facts.clone(), Purpose::Summary);
                linked.function(id).wanted.extents.then(|| extents::refined(linked, id, &informed()))
            },
            |function, summary| function.summary = summary,
        );
        self.find_arguments();
        self.refine(&bodies, Self::work, |function, work| function.work = Some(work.into()));
    }

    fn work(&self, id: Id, facts: &FunctionFacts) -> Option<WorkSummary> {
        self.function(id).wanted.work.then_some(())?;
        let (facts, options) =
            (self.informed(Some(id), facts.clone(), Purpose::Report), Options::for_addresses());
        Some(analysis::analyze(&facts, options, |it| Workload::new(it).summary()))
    }

    /// Goes through the bodies, callees first. A function that panics here is reported when its own turn comes.
    fn refine<R: Send>(
        &mut self,
        bodies: &FxHashMap<Id, FunctionFacts>,
        find: fn(&Linked, Id, &FunctionFacts) -> Option<R>,
        keep: fn(&mut Function, R),
    ) {
        for level in 0..self.levels.len() {
            let own = self.levels[level].iter().flatten().filter_map(|id| bodies.get_key_value(id));
            let guarded =
                |(&id, facts)| Some((id, catch_unwind(AssertUnwindSafe(|| find(self, id, facts))).ok()??));
            for (id, found) in parallel::map(own, guarded).into_iter().flatten() {
                keep(&mut self.functions[id as usize], found);
            }
        }
    }
}
