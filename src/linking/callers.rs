//! Runs the rules for the functions whose callers are all known.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::algebra::Range;
use crate::facts::{Effect, Type};
use crate::globals::global;
use crate::model::Moment;
use crate::outline::{Callee, Passed, Site};
use crate::rules::callers::Callers;
use crate::summary::{Behaviour, Id, Origin, Statement};
use crate::{Function, Linked, Outline};

/// Stands for whatever a call through a pointer reaches.
const ANY_FUNCTION: Id = Id::MAX;

/// What holds in every call of a function. Arguments go by their positions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arguments {
    pub ranges: Vec<(u32, Range)>,
    /// No other pointer leads to their objects.
    pub unshared: Vec<u32>,
    pub distinct: Vec<[u32; 2]>,
    /// The only variables that each may point into.
    pub globals: Vec<(u32, Vec<Id>)>,
    pub is_errno_read_later: bool,
}

/// A load of `errno`, or a call that may make one.
pub struct ErrnoReader {
    pub statement: Statement,
    pub moment: Moment,
    pub is_usual: bool,
}

impl Linked {
    /// The function that the call reaches, if all its callers are known.
    pub(crate) fn closed_callee(&self, site: &Site) -> Option<&Function> {
        Some(self.function(site.function()?)).filter(|it| self.symbols[it.symbol as usize].is_closed)
    }

    fn add_arguments(&self, caller: &Function, rules: &mut Callers<'_>) {
        let (id, before) = (caller.symbol, rules.passes.len());
        for (site, callee) in caller.outline.sites.iter().filter_map(|it| Some((it, self.closed_callee(it)?)))
        {
            for &(position, of, passed) in
                site.arguments.iter().filter(|it| callee.outline.parameters.iter().any(|own| own.0 == it.0))
            {
                let parameter = (callee.symbol, position);
                match passed {
                    Passed::Pointer(origin, _) => {
                        rules.passes.push(((id, site.statement), parameter, origin))
                    }
                    Passed::Number(low, high) => rules.passes_number.push((parameter, low, high)),
                    Passed::Own(own) => rules.passes_on.push(((id, own), parameter)),
                    Passed::Computed => rules.passes_number.push((
                        parameter,
                        Range::full(of.width()).smin,
                        Range::full(of.width()).smax,
                    )),
                }
            }
        }
        if rules.passes.len() > before {
            rules.keeps.extend(caller.outline.kept.iter().map(|&it| (id, it)));
            rules
                .restricted
                .extend(caller.outline.parameters.iter().filter(|it| it.2).map(|it| ((id, it.0),)));
        }
        rules.open.extend((!self.symbols[id as usize].is_closed).then_some((id,)));
    }

    pub(crate) fn errno_readers<'s>(&'s self, outline: &'s Outline) -> impl Iterator<Item = ErrnoReader> {
        let loads =
            outline.accesses.iter().filter(|it| (it.origin, it.effect) == (Origin::Errno, Effect::Read));
        let reads = |site: &&Site| {
            let call = self.call(site, &site.declared);
            call.reads_errno()
                || self.has_indirect_errno_reader && call.behaviours().contains(&Behaviour::ReadsAnywhere)
        };
        let calls = outline.sites.iter().filter(reads).map(|it| (it.statement, it.moment, it.is_usual));
        let all = loads.map(|it| (it.statement, it.moment, it.is_usual)).chain(calls);
        all.map(|(statement, moment, is_usual)| ErrnoReader { statement, moment, is_usual })
    }

    fn add_errno(&self, caller: &Function, rules: &mut Callers<'_>) {
        let (id, outline) = (caller.symbol, &caller.outline);
        rules
            .reads_errno
            .extend(self.errno_readers(outline).map(|it| it.moment).max().map(|last| (id, last)));
        for site in &outline.sites {
            let callee = site.function().map(|it| self.function(it).symbol);
            let callee = callee.or(matches!(site.callee, Callee::Indirect).then_some(ANY_FUNCTION));
            rules.calls.extend(callee.map(|it| (id, site.moment, it)));
        }
        rules
            .calls
            .extend(self.symbols[id as usize].is_taken.then(|| (ANY_FUNCTION, Default::default(), id)));
    }

    pub(crate) fn find_arguments(&mut self) {
        let mut rules = Callers::default();
        self.functions.iter().for_each(|it| self.add_arguments(it, &mut rules));
        if self.functions.iter().any(|it| self.errno_readers(&it.outline).next().is_some()) {
            self.functions.iter().for_each(|it| self.add_errno(it, &mut rules));
        }
        let rules = rules.solved_alone();
        let least: FxHashMap<_, _> = rules.least.iter().map(|row| (row.0, row.1.0)).collect();
        let greatest: FxHashMap<_, _> = rules.greatest.iter().copied().collect();
        let globals: FxHashMap<_, _> = rules.may_be_in.iter().map(|row| (row.0, &row.1)).collect();
        let passed = self.functions.iter().flat_map(|it| &it.outline.sites).flat_map(Site::pointers);
        let passed =
            passed.filter_map(|it| global(it.1)).filter(|&it| !self.symbols[it as usize].is_constant);
        let passed = passed.unique().collect_vec();
        let unknown: FxHashSet<_> = rules.any_number.iter().chain(&rules.shared).map(|row| row.0).collect();
        let may_share: FxHashSet<_> = rules.may_share.iter().copied().collect();
        let read_later: FxHashSet<_> = rules.errno_is_read_after.iter().map(|row| row.0).collect();
        for Function { symbol, outline, arguments, .. } in &mut self.functions {
            arguments.is_errno_read_later = read_later.contains(symbol);
            if !self.symbols[*symbol as usize].is_closed {
                continue;
            }
            let mut shared = Vec::new();
            for &(position, of, is_own) in &outline.parameters {
                let parameter = (*symbol, position);
                match (of, unknown.contains(&parameter)) {
                    (Type::Integer(width), false) => {
                        let bounds = least.get(&parameter).zip(greatest.get(&parameter));
                        let range =
                            bounds.map(|(&low, &high)| Range::between(low as u128, high as u128, width));
                        arguments.ranges.extend(range.filter(|it| !it.is_full()).map(|it| (position, it)));
                    }
                    (Type::Pointer(..), false) if !is_own => arguments.unshared.push(position),
                    (Type::Pointer(..), true) if !is_own => shared.push(position),
                    _ => {}
                }
            }
            for &position in &shared {
                let listed = globals.get(&(*symbol, position));
                if listed.is_none_or(|it| !it.is_top()) {
                    let among = listed.iter().flat_map(|all| passed.iter().filter(|it| all.contains(it)));
                    arguments.globals.push((position, among.copied().collect()));
                }
            }
            let pairs = shared.iter().copied().array_combinations();
            arguments.distinct =
                pairs.filter(|&[p, q]| !may_share.contains(&((*symbol, p), (*symbol, q)))).collect();
        }
    }
}
