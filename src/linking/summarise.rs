//! Runs the rules for summaries over the call graph, callees first.

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::call::{Call, EFFECTS};
use crate::facts::{Effect, Type};
use crate::model::rows_with;
use crate::outline::{Callee, Site};
use crate::rules::summaries::Summaries;
use crate::sorting::{Ordered, sort, sorted_by_key};
use crate::summary::{Behaviour, Id, Origin, Returned, Root, Statement, Summary, Touch};
use crate::{Function, Linked, formula, parallel};

/// With more, the touches of one object are joined. Then those of globals are given up.
const MAX_TOUCHES: usize = 64;
/// So many cycles of one level go through the rules together.
const CYCLES_TOGETHER: usize = 32;
/// A result is followed back through this many calls that return an argument.
const MAX_RETURNS: usize = 8;

/// What the rules find of one function.
struct Found {
    summary: Summary,
    /// What the results of its calls point into.
    results: FxHashMap<Statement, Origin>,
    kept: Vec<Origin>,
    written: Vec<Origin>,
}

fn resolved(origin: Origin, results: &FxHashMap<Statement, Origin>) -> Origin {
    if let Origin::Result(at) = origin {
        results.get(&at).copied().unwrap_or(Origin::Unknown)
    } else {
        origin
    }
}

impl Linked {
    /// Afterwards no outline has a call's result as an origin, and each lists all that it or a callee keeps.
    pub(crate) fn summarise(&mut self) {
        let cycles = self.find_levels();
        for level in 0..self.levels.len() {
            let solve = |some: &[Vec<Id>]| self.solve(&some.concat(), &cycles);
            let found = parallel::map(self.levels[level].chunks(CYCLES_TOGETHER), solve);
            for (id, Found { summary, results, kept, written }) in found.into_iter().flatten() {
                let function = &mut self.functions[id as usize];
                function.outline.origins_mut().for_each(|it| *it = resolved(*it, &results));
                (function.summary, function.outline.kept, function.outline.written) =
                    (summary, kept, written);
            }
        }
    }

    /// Gives the number of each function's cycle.
    fn find_levels(&mut self) -> Vec<usize> {
        let callees = |id: usize| self.functions[id].outline.sites.iter().filter_map(Site::function);
        let mut graph = DiGraph::<(), ()>::new();
        self.functions.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            (0..self.functions.len()).flat_map(|id| callees(id).map(move |it| (id as Id, it))),
        );
        let (mut cycles, mut heights, mut recursive) =
            (vec![usize::MAX; self.functions.len()], Vec::new(), Vec::new());
        let mut levels: Vec<Vec<Vec<Id>>> = Vec::new();
        for (number, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            let members = sorted_by_key(members.into_iter().map(NodeIndex::index), |it| *it);
            members.iter().for_each(|&it| cycles[it] = number);
            let called = || members.iter().flat_map(|&it| callees(it)).map(|it| cycles[it as usize]);
            let height = called().filter(|&it| it != number).map(|it| heights[it] + 1).max().unwrap_or(0);
            recursive.extend(called().contains(&number).then_some(&members).into_iter().flatten().copied());
            heights.push(height);
            levels.resize(levels.len().max(height + 1), Vec::new());
            levels[height].push(members.into_iter().map(|it| it as Id).collect());
        }
        recursive.into_iter().for_each(|it| self.functions[it].is_recursive = true);
        self.levels = levels;
        cycles
    }

    /// A call within a cycle has no summary yet.
    fn call_from<'s>(&'s self, caller: Id, site: &'s Site, cycles: &[usize]) -> Call<'s> {
        let call = self.call(site, &site.declared);
        if site.function().is_some_and(|it| cycles[it as usize] == cycles[caller as usize]) {
            call.without_callee()
        } else {
            call
        }
    }

    /// Also lists the pointers that are lost on the way.
    fn results(&self, id: Id, cycles: &[usize], lost: &mut Vec<Origin>) -> FxHashMap<Statement, Origin> {
        let outline = &self.function(id).outline;
        let step = |origin: Origin| {
            let Origin::Result(at) = origin else { return None };
            let call = self.call_from(id, outline.site(at)?, cycles);
            match call.returned() {
                _ if call.certain().is_some_and(|it| it.has(Behaviour::LocatesErrno)) => Some(Origin::Errno),
                Some(Returned::Fresh) => Some(Origin::Fresh(at)),
                Some(Returned::Argument(position)) => {
                    call.site.pointers().find(|it| it.0 == position).map(|it| it.1)
                }
                None => None,
            }
        };
        let mut results = FxHashMap::default();
        for site in outline.sites.iter().filter(|it| matches!(it.result, Some(Type::Pointer(..)))) {
            let chain = std::iter::successors(Some(Origin::Result(site.statement)), |&it| step(it));
            match chain.take(MAX_RETURNS).last() {
                Some(last @ Origin::Result(_)) => lost.extend(step(last)),
                Some(found) => _ = results.insert(site.statement, found),
                None => {}
            }
        }
        results
    }

    fn add_statements(
        &self,
        id: Id,
        cycles: &[usize],
        rules: &mut Summaries<'_>,
    ) -> FxHashMap<Statement, Origin> {
        let (Function { outline, is_recursive, .. }, mut kept) = (self.function(id), Vec::new());
        let results = self.results(id, cycles, &mut kept);
        let origin = |it: Origin| resolved(it, &results);
        let (mut shows, mut written, mut touching) = (outline.shows.clone(), Vec::new(), Vec::new());
        // What it does with `errno` on an error path counts only if it is nothing but one, as `die` is.
        let never_returns = shows.iter().any(|it| it.1 == Behaviour::NeverReturns);
        for site in &outline.sites {
            let (call, at) = (self.call_from(id, site, cycles), site.statement);
            if let Callee::Function(callee, false) = site.callee
                && call.callee.is_none()
                && !site.catches
            {
                rules.recurs.push(((id, at), callee, site.is_usual));
                rules.passes.extend(site.pointers().map(|it| ((id, at), it.0, origin(it.1), None)));
                let is_extra = |position: u32| {
                    self.function(callee).outline.parameters.iter().all(|it| it.0 != position)
                };
                kept.extend(site.pointers().filter(|it| is_extra(it.0)).map(|it| it.1));
                continue;
            }
            kept.extend(site.pointers().filter(|it| call.keeps(it.0)).map(|it| it.1));
            written.extend(site.pointers().filter(|it| call.writes_through(it.0)).map(|it| it.1));
            shows.extend((never_returns && call.reads_errno()).then_some((at, Behaviour::ReadsErrno)));
            if call.is_fatal() {
                shows.push((at, Behaviour::MayFail));
            } else if site.is_usual {
                shows.extend(call.behaviours().filter(|it| it.is_inherited()).map(|it| (at, it)));
                shows.extend(call.reads_errno().then_some((at, Behaviour::ReadsErrno)));
                touching.push(call);
            }
        }
        // Beside a write to anywhere, no touch tells more.
        let has_touches = shows.iter().all(|it| it.1 != Behaviour::WritesAnywhere);
        for call in touching.into_iter().filter(|_| has_touches) {
            let (at, offset) = ((id, call.site.statement), |from: Origin, offset: Option<i64>| {
                offset.filter(|_| origin(from) == from)
            });
            rules.passes.extend(call.site.pointers().map(|it| (at, it.0, origin(it.1), offset(it.1, it.2))));
            rules.call_touches.extend(call.touches().map(|(root, effect, span)| (at, root, effect, span)));
        }
        for it in &outline.accesses {
            written.extend((it.effect == Effect::Write).then_some(it.origin));
            if it.is_usual && has_touches
                || (it.is_usual || never_returns) && origin(it.origin) == Origin::Errno
            {
                rules.accesses.push(((id, it.statement), origin(it.origin), it.effect, it.span));
            }
        }
        // A result that callers cannot follow is one more way to keep a pointer.
        let is_followed = !is_recursive && returned(outline.returned.iter().map(|&it| origin(it))).is_some();
        kept.extend(outline.kept.iter().chain(outline.returned.iter().filter(|_| !is_followed)));
        let distinct = |all: Vec<Origin>| all.into_iter().map(|it| (id, origin(it))).ordered().dedup();
        rules.keeps.extend(distinct(kept));
        rules.writes.extend(distinct(written));
        let firsts = shows.into_iter().ordered_by(|it| (it.1, it.0)).dedup_by(|a, b| a.1 == b.1);
        rules.shows.extend(firsts.map(|(at, behaviour)| ((id, at), behaviour)));
        rules.must_progress.extend(outline.must_progress.map(|at| ((id, at),)));
        results
    }

    fn solve(&self, members: &[Id], cycles: &[usize]) -> Vec<(Id, Found)> {
        let mut rules = Summaries::default();
        let results = members.iter().map(|&id| self.add_statements(id, cycles, &mut rules)).collect_vec();
        let rules = rules.solved_alone();
        let (keeps, writes) =
            (sorted_by_key(&rules.keeps, |it| **it), sorted_by_key(&rules.writes, |it| **it));
        let touches = sorted_by_key(&rules.touches, |it| **it);
        // A cause that lies outside the cycle comes first, so that a trail ends.
        let recursive = sorted_by_key(rules.recurs.iter().map(|row| row.0), |it| *it);
        let shows = sorted_by_key(&rules.shows, |&&(at, behaviour)| {
            (at.0, behaviour, recursive.binary_search(&at).is_ok(), at.1)
        });
        let found = |(&id, results): (&Id, FxHashMap<Statement, Origin>)| {
            let Function { outline, is_recursive, .. } = self.function(id);
            let [kept, written] = [&keeps, &writes]
                .map(|rows| rows_with(rows, id, |row| row.0).iter().map(|row| row.1).dedup().collect_vec());
            let pointers =
                outline.parameters.iter().filter(|it| matches!(it.1, Type::Pointer(..))).map(|it| it.0);
            let lacks =
                |all: &[Origin], position: u32| !all.contains(&Origin::Outside(Root::Argument(position)));
            let origins = || outline.returned.iter().map(|&it| resolved(it, &results));
            let callee = |at: Statement| {
                let call = self.call_from(id, outline.site(at)?, cycles);
                // The summary is marked as assumed only for the calls whose own summaries it takes in.
                Some((call.site, &call.summary.filter(|_| call.site.is_usual)?.formula[..]))
            };
            let mut summary = Summary {
                behaviours: rows_with(&shows, id, |row| row.0.0)
                    .iter()
                    .map(|row| (row.1, row.0.1))
                    .dedup_by(|a, b| a.0 == b.0)
                    .collect(),
                lets_go: pointers.clone().filter(|&it| lacks(&kept, it)).collect(),
                only_reads: pointers.filter(|&it| lacks(&kept, it) && lacks(&written, it)).collect(),
                returned: returned(origins()).filter(|&it| {
                    !is_recursive
                        && (it != Returned::Fresh
                            || origins().all(|it| it == Origin::Null || !kept.contains(&it)))
                }),
                formula: formula::expanded(&outline.formula, callee).unwrap_or_default(),
                ..Summary::default()
            };
            let own = rows_with(&touches, id, |row| row.0)
                .iter()
                .map(|&&(_, root, effect, span, statement)| Touch { root, effect, span, statement });
            add_touches(
                &mut summary,
                own.filter(
                    |it| !matches!(it.root, Root::Global(id) if self.symbols[id as usize].is_constant),
                ),
            );
            (id, Found { summary, results, kept, written })
        };
        members.iter().zip(results).map(found).collect()
    }
}

fn returned(origins: impl Iterator<Item = Origin>) -> Option<Returned> {
    let kind = |origin: Origin| match origin {
        Origin::Outside(Root::Argument(position)) => Some(Returned::Argument(position)),
        Origin::Fresh(_) => Some(Returned::Fresh),
        _ => None,
    };
    origins.filter(|&it| it != Origin::Null).map(kind).all_equal_value().ok()?
}

/// The touches are in the order of their roots, effects and spans.
fn add_touches(summary: &mut Summary, touches: impl Iterator<Item = Touch>) {
    let joined = |all: Vec<Touch>, is_near: fn(&Touch, &Touch) -> bool| {
        let join = |a: Touch, b: Touch| match (a.root, a.effect) == (b.root, b.effect) && is_near(&a, &b) {
            true => Ok(Touch { span: a.span.hull(b.span), ..a }),
            false => Err((a, b)),
        };
        all.into_iter().coalesce(join).collect_vec()
    };
    let is_telling =
        |it: &Touch| !summary.has(Behaviour::WritesAnywhere) && !summary.has(Behaviour::anywhere(it.effect));
    let mut all = joined(touches.filter(is_telling).collect(), |a, b| {
        a.span.end.is_none() || b.span.start <= a.span.end
    });
    if all.len() > MAX_TOUCHES {
        all = joined(all, |_, _| true);
    }
    for effect in EFFECTS {
        if let Some(first) = all.iter().find(|it| it.effect == effect).filter(|_| all.len() > MAX_TOUCHES) {
            summary.behaviours.push((Behaviour::anywhere(effect), first.statement));
            sort(&mut summary.behaviours);
            summary.is_cut_short = true;
            all.retain(|it| it.effect > effect);
        }
    }
    summary.touches = all;
}
