//! Each loop's share of a run, from samples or from estimates.
//!
//! Where it is not known who has called a function, its time is parted among its calls by how often each is made.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::successors;
use std::path::Path;

use itertools::Itertools;

use super::Samples;
use super::ledger::Entry;
use super::samples::Frame;
use crate::files::Diagnostic;
use crate::report::CallSite;

/// If more of the samples in the source files lie outside all functions, the profile is of other sources.
const MAX_STRAY_PART: f64 = 0.25;

/// A function, and one of its loops.
pub type Site = (usize, usize);
/// A function, and the innermost loop there.
type Spot = (usize, Option<usize>);

pub struct CallGraph<'l> {
    entries: &'l [Entry],
    /// Callers first.
    order: Vec<usize>,
    /// By callee, without the calls that close a cycle.
    callers: Vec<Vec<(usize, &'l CallSite)>>,
    /// About how often each function is called, if those without callers are called once.
    frequencies: Vec<f64>,
}

impl<'l> CallGraph<'l> {
    pub(super) fn new(entries: &'l [Entry]) -> Self {
        let defined =
            entries.iter().enumerate().filter_map(|(at, it)| Some(((it.program, it.costs.definition?), at)));
        let defined: HashMap<_, _> = defined.collect();
        let callee =
            |caller: usize, call: &CallSite| defined.get(&(entries[caller].program, call.callee)).copied();
        let (mut order, mut is_seen) = (Vec::new(), vec![false; entries.len()]);
        let mut pending = (0..entries.len()).map(|it| (it, false)).collect_vec();
        while let Some((function, is_done)) = pending.pop() {
            if is_done {
                order.push(function);
            } else if !std::mem::replace(&mut is_seen[function], true) {
                pending.push((function, true));
                pending.extend(
                    entries[function]
                        .costs
                        .calls
                        .iter()
                        .filter_map(|it| Some((callee(function, it)?, false))),
                );
            }
        }
        order.reverse();
        let (mut callers, mut frequencies) = (vec![Vec::new(); entries.len()], vec![0.0; entries.len()]);
        for &function in &order {
            let calls = callers[function]
                .iter()
                .map(|&(caller, call): &(usize, &CallSite)| frequencies[caller] * call.times);
            frequencies[function] = calls.reduce(|a, b| a + b).unwrap_or(1.0).clamp(1e-9, 1e30);
            for call in &entries[function].costs.calls {
                let later = callee(function, call).filter(|&it| frequencies[it] == 0.0);
                later.into_iter().for_each(|it| callers[it].push((function, call)));
            }
        }
        CallGraph { entries, order, callers, frequencies }
    }

    fn loops_around(&self, (function, l): Spot) -> impl Iterator<Item = Site> {
        successors(l, move |&it| self.entries[function].costs.loops[it].parent).map(move |it| (function, it))
    }

    /// For each function, whether a loop that passes the test may lead to a call of it.
    pub fn called_within(&self, passes: impl Fn(Site) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.entries.len()];
        for &function in &self.order {
            let is_within = |&(caller, call): &(usize, &CallSite)| {
                found[caller] || self.loops_around((caller, call.within)).any(&passes)
            };
            found[function] = self.callers[function].iter().any(is_within);
        }
        found
    }
}

#[derive(Default)]
pub struct Shares {
    /// The own and the inclusive weight.
    loops: HashMap<Site, (f64, f64)>,
    /// By function: the weight whose callers are not known, and the part of it that was inlined from outside loops.
    unrooted: HashMap<usize, (f64, f64)>,
    total: f64,
}

impl Shares {
    pub fn of(&self, site: Site) -> (f64, f64) {
        self.loops.get(&site).map_or((0.0, 0.0), |it| (it.0 / self.total, it.1 / self.total))
    }

    /// The spots go from callee to caller. `own` of the weight lies in the code of the first `inlined` ones.
    fn add(&mut self, graph: &CallGraph<'_>, spots: &[Spot], inlined: usize, (weight, own): (f64, f64)) {
        for site in spots.iter().flat_map(|&it| graph.loops_around(it)).unique() {
            self.loops.entry(site).or_default().1 += weight;
        }
        let owner = spots.iter().take(inlined).find_map(|it| Some((it.0, it.1?)));
        owner.into_iter().for_each(|it| self.loops.entry(it).or_default().0 += own);
        let Some(outermost) = spots.last() else { return };
        let unrooted = self.unrooted.entry(outermost.0).or_default();
        *unrooted = (
            unrooted.0 + weight,
            unrooted.1 + if owner.is_none() && inlined > spots.len() { own } else { 0.0 },
        );
    }

    /// `measured` is the weight of a call in the profile, if that has any.
    fn pass_to_callers(&mut self, graph: &CallGraph<'_>, measured: impl Fn(usize, &CallSite) -> f64) {
        // A caller with samples of its own is known to have run.
        let sampled: HashSet<_> = self.unrooted.keys().copied().collect();
        for &function in graph.order.iter().rev() {
            let (Some((weight, own)), calls) = (self.unrooted.remove(&function), &graph.callers[function])
            else {
                continue;
            };
            let mut parts = calls.iter().map(|it| measured(it.0, it.1)).collect_vec();
            if parts.iter().all(|&it| it == 0.0) {
                let has_sampled = calls.iter().any(|it| sampled.contains(&it.0));
                let is_likely = |caller: usize| !has_sampled || sampled.contains(&caller);
                parts = calls
                    .iter()
                    .map(|it| (graph.frequencies[it.0] * it.1.times).max(1e-9) * f64::from(is_likely(it.0)))
                    .collect();
            }
            let whole: f64 = parts.iter().sum();
            for (&(caller, call), part) in calls.iter().zip(parts) {
                self.add(graph, &[(caller, call.within)], 1, (weight * part / whole, own * part / whole));
            }
        }
    }

    pub fn estimated(graph: &CallGraph<'_>) -> Self {
        let mut shares = Shares::default();
        for (function, Entry { costs, .. }) in graph.entries.iter().enumerate() {
            let loops = costs.loops.iter().enumerate().map(|(l, it)| (Some(l), it.operations));
            for (l, operations) in loops.chain([(None, costs.operations)]) {
                let weight = operations.min(1e100) * graph.frequencies[function];
                shares.add(graph, &[(function, l)], 1, (weight, weight));
                shares.total += weight;
            }
        }
        shares.pass_to_callers(graph, |_, _| 0.0);
        shares
    }

    pub fn measured(graph: &CallGraph<'_>, samples: &Samples, is_whole: bool) -> Result<Self, Diagnostic> {
        let mut files = BTreeMap::<&Path, BTreeMap<u32, Spot>>::new();
        for (function, it) in graph.entries.iter().enumerate().rev() {
            let lines = it.costs.lines.iter().map(|(&line, &l)| (line, (function, l)));
            it.path.iter().for_each(|path| files.entry(path).or_default().extend(lines.clone()));
        }
        let paths = samples.resolve(&files.keys().copied().collect_vec())?;
        // A line whose code has gone from the facts counts with the one before it.
        let spot = |frame: &Frame| {
            let lines = &files[paths[frame.file]?];
            let ((_, before), (_, after)) =
                (lines.range(..=frame.line).next_back()?, lines.range(frame.line..).next()?);
            (before.0 == after.0).then_some(*before)
        };
        let mut shares = Shares { total: samples.total, ..Shares::default() };
        let (mut placed, mut stray) = (0.0, 0.0);
        for sample in &samples.all {
            let (own, callers) = sample.frames.split_at(sample.inlined.min(sample.frames.len()));
            let (own, callers) =
                (own.iter().filter_map(spot).collect_vec(), callers.iter().filter_map(spot).collect_vec());
            let is_foreign = |it: &Spot| {
                sample.symbol.as_ref().is_some_and(|name| !name.contains(&graph.entries[it.0].costs.name))
            };
            let inlined = own.len() + usize::from(own.iter().any(is_foreign));
            let spots = [own, callers].concat();
            let is_ours = sample.frames.iter().any(|it| it.line > 0 && paths[it.file].is_some());
            *(if spots.is_empty() { &mut stray } else { &mut placed }) +=
                if is_ours { sample.weight } else { 0.0 };
            shares.add(graph, &spots, inlined, (sample.weight, sample.weight));
        }
        if is_whole && stray > MAX_STRAY_PART * (placed + stray) {
            return Err(samples
                .refusal("it is of another build: many of its lines lie in no function of these sources"));
        }
        let calls =
            samples.calls.iter().filter_map(|(frame, weight)| Some(((spot(frame)?.0, frame.line), *weight)));
        let calls = calls.into_grouping_map().sum();
        shares.pass_to_callers(graph, |caller, call| {
            call.line.and_then(|it| calls.get(&(caller, it))).copied().unwrap_or(0.0)
        });
        Ok(shares)
    }
}
