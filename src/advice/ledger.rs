//! The costs and the advice of all functions of a run, and their ranking.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;
use loopfacts_core::sorting::{Ordered, sort_by};

use super::Samples;
use super::shares::{CallGraph, Shares, Site};
use crate::files::Diagnostic;
use crate::report::{Costs, Finding, Item, RankedLoop, Ranking, SourceLocation};

/// With a profile, a loop with a smaller share gets no advice.
const LEAST_MEASURED_SHARE: f64 = 0.01;
/// The kind of advice that must not be followed both for a loop and for one in its callees.
const THREADS: &str = "threads";

pub(super) struct Entry {
    /// Calls reach only the definitions of the same program.
    pub program: usize,
    /// The source file, if it is known.
    pub path: Option<PathBuf>,
    pub costs: Costs,
    advice: Vec<(usize, Finding)>,
}

#[derive(Default)]
pub struct Ledger {
    entries: Vec<Entry>,
}

/// Copies of a loop, as from a template or a header, are one.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'l> {
    Written(&'l SourceLocation),
    Unlocated(Site),
}

impl Ledger {
    /// Adds the functions of one input, each with its file, and the advice on them.
    pub fn add(&mut self, program: usize, functions: Vec<(Costs, Option<PathBuf>)>, advice: Vec<Finding>) {
        let mut advice = advice.into_iter().into_group_map_by(|it| it.function.exact.clone());
        for (costs, path) in functions {
            let placed = |mut finding: Finding| {
                let l = costs.loops.iter().position(|it| it.label.exact == finding.subject.exact)?;
                finding.related = costs.loops[l].blockers.clone();
                Some((l, finding))
            };
            let advice =
                advice.remove(&costs.function.exact).into_iter().flatten().filter_map(placed).collect();
            self.entries.push(Entry { program, path, costs, advice });
        }
    }

    /// The file of a location.
    pub fn paths(&self) -> HashMap<&str, &PathBuf> {
        self.entries
            .iter()
            .filter_map(|it| Some((&it.costs.function.location.as_ref()?.file[..], it.path.as_ref()?)))
            .collect()
    }

    /// `is_whole` says whether all functions of the inputs were analysed.
    pub fn ranking(&self, samples: Option<&Samples>, is_whole: bool) -> Result<Ranking<'_>, Diagnostic> {
        let graph = CallGraph::new(&self.entries);
        let shares = samples
            .map_or_else(|| Ok(Shares::estimated(&graph)), |it| Shares::measured(&graph, it, is_whole))?;
        let sites = self
            .entries
            .iter()
            .enumerate()
            .flat_map(|(at, it)| (0..it.costs.loops.len()).map(move |l| (at, l)));
        let cost = |site: Site| &self.entries[site.0].costs.loops[site.1];
        let identity = |&site: &Site| {
            cost(site).label.location.as_ref().map_or(Identity::Unlocated(site), Identity::Written)
        };
        let ranked = |copies: Vec<Site>| {
            let (own, inclusive) =
                copies.iter().map(|&it| shares.of(it)).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            let Costs { name: function, function: symbol, .. } = &self.entries[copies[0].0].costs;
            (
                RankedLoop {
                    symbol,
                    function,
                    cost: cost(copies[0]),
                    own,
                    inclusive: f64::min(inclusive, 1.0),
                },
                copies,
            )
        };
        let loops = sites.into_group_map_by(identity).into_values().map(ranked);
        let (loops, copies): (Vec<_>, Vec<_>) =
            loops.ordered_with(|a, b| b.0.inclusive.total_cmp(&a.0.inclusive).then(a.1.cmp(&b.1))).unzip();

        let advice_on =
            |site: Site| self.entries[site.0].advice.iter().filter(move |it| it.0 == site.1).map(|it| &it.1);
        let matters = |share: f64| samples.is_none() || share >= LEAST_MEASURED_SHARE;
        let edit = |it: &Finding| it.advice.as_ref().and_then(|it| it.edit.clone());
        // A loop that is only advised yields to one that the patch can take.
        let [under_advised, under_patched] = [false, true].map(|needs_edit| {
            let is_threads = |it: &Finding| it.rule == THREADS && (!needs_edit || edit(it).is_some());
            graph.called_within(|site| {
                cost(site).is_threaded || matters(shares.of(site).1) && advice_on(site).any(is_threads)
            })
        });
        let mut items = Vec::new();
        for (of, copies) in copies.iter().enumerate().filter(|it| matters(loops[it.0].inclusive)) {
            let all = copies.iter().flat_map(|&it| advice_on(it));
            for (finding, advice) in
                all.unique_by(|it| &it.message).filter_map(|it| Some((it, it.advice.as_ref()?)))
            {
                let is_nested =
                    |under: &[bool]| finding.rule == THREADS && copies.iter().any(|it| under[it.0]);
                // The text of a template is edited only if that suits all its instances.
                let suits = |&site: &Site| advice_on(site).any(|it| edit(it) == advice.edit);
                let is_patched =
                    advice.edit.is_some() && copies.iter().all(suits) && !is_nested(&under_patched);
                items.extend((is_patched || !is_nested(&under_advised)).then_some(Item {
                    finding,
                    advice,
                    of,
                    is_patched,
                }));
            }
        }
        let worth = |it: &Item<'_>| f64::from(it.advice.saving) * loops[it.of].inclusive;
        sort_by(&mut items, |a, b| worth(b).total_cmp(&worth(a)));
        let changed: HashSet<_> = items.iter().filter(|it| it.advice.saving > 0).map(|it| it.of).collect();
        items.retain(|it| it.advice.saving > 0 || !changed.contains(&it.of));
        // One flag or one declaration serves all loops of a function.
        let advised = items.into_iter().unique_by(|it| {
            let is_general = it.advice.edit.is_none()
                && it.advice.change.ends_with('`')
                && !it.advice.change.contains("omp ");
            (loops[it.of].function, &it.advice.change, (!is_general).then_some(it.of))
        });
        Ok(Ranking { is_measured: samples.is_some(), items: advised.collect(), loops })
    }
}
