//! Watches one run of a loop: the variables of each iteration, and where the assumptions hold.

use std::collections::{BTreeMap, BTreeSet};

use loopfacts_core::algebra::Counter;
use loopfacts_core::model::{Access, Assumption, Function, Loop, Value};

use super::language::Site;
use super::machine::{Machine, Supervisor, Variables};
use crate::property::bits::wrap;
use crate::property::valuation::Valuation;

pub fn site_of_loop(l: Loop<'_>) -> Site {
    l.header().name()["%loop".len()..].parse().unwrap()
}

/// `None` for a reload of the bound.
pub fn site_of(access: Access<'_>) -> Option<Site> {
    access.pointer.name().strip_prefix("%at")?.parse().ok()
}

#[derive(Clone, Copy)]
struct Moment<'m, 'a>(&'m Machine, &'a Function<'a>);

impl<'a> Valuation<'a> for Moment<'_, 'a> {
    fn function(self) -> &'a Function<'a> {
        self.1
    }

    fn value(self, value: Value<'a>) -> Option<u128> {
        let is_reload = value
            .loaded_from()
            .and_then(|it| self.1.value_of(it.as_atom()?))
            .is_some_and(|it| it.name() == "%v");
        let name = if is_reload { "m" } else { &value.name()[1..] };
        self.0.variables.get(name).map(|&number| wrap(number as i128, 32))
    }

    fn counter(self, counter: Counter) -> Option<i128> {
        self.0.iterations.get(&site_of_loop(self.1.natural_loop(counter.of))).copied()
    }
}

/// How often an assumption held at one site, and how often it failed.
#[derive(Clone, Copy, Default)]
struct Score {
    held: usize,
    failed: usize,
    is_guarded: bool,
}

/// An assumption that is not proved.
#[derive(Clone)]
pub struct Claim<'a> {
    pub assumption: Assumption<'a>,
    /// Those of the accesses whose subscripts have it.
    pub sites: Vec<Site>,
}

pub struct Watch<'w, 'a> {
    of: Loop<'a>,
    claims: &'w [Claim<'a>],
    scores: Vec<BTreeMap<Site, Score>>,
    pub starts: Vec<Variables>,
    pub reached: BTreeSet<Site>,
}

impl Supervisor for Watch<'_, '_> {
    fn visit(&mut self, machine: &Machine, site: Site) {
        self.reached.insert(site);
        for (claim, scores) in self.claims.iter().zip(&mut self.scores) {
            let applies = match claim.assumption {
                Assumption::Scev(it) => site == site_of_loop(it.about()),
                Assumption::InBounds { .. } => !machine.iterations.contains_key(&site),
                _ => true,
            };
            if let Some(holds) = Moment(machine, self.of.function).obeys(claim.assumption).filter(|_| applies)
            {
                let score = scores.entry(site).or_default();
                *if holds { &mut score.held } else { &mut score.failed } += 1;
                score.is_guarded = machine.guards > 0;
            }
        }
    }

    fn iterate(&mut self, machine: &Machine, site: Site) {
        self.starts.extend((site == site_of_loop(self.of)).then(|| machine.variables.clone()));
    }
}

impl<'w, 'a> Watch<'w, 'a> {
    pub fn new(of: Loop<'a>, claims: &'w [Claim<'a>]) -> Self {
        let scores = vec![BTreeMap::new(); claims.len()];
        Watch { of, claims, scores, starts: Vec::new(), reached: BTreeSet::new() }
    }

    fn holds_of_data(assumption: Assumption<'a>, after: &Machine) -> bool {
        match assumption {
            Assumption::NoOverlap(a, b) => !after.has_overlap() || [a, b].iter().any(|it| it.name() == "%v"),
            Assumption::NotNan(_) => !after.has_compared_nan,
            _ => true,
        }
    }

    /// Whether the claim held wherever it may be meant to.
    pub fn held_everywhere(&self, claim: usize, after: &Machine) -> bool {
        let scores = &self.scores[claim];
        !scores.is_empty()
            && scores.values().all(|it| it.failed == 0)
            && Self::holds_of_data(self.claims[claim].assumption, after)
    }

    /// Whether it held throughout at some site. `None` if the loop had no work there. Under a branch, it may hold
    /// only for parameters that the test does not try.
    pub fn held_somewhere(&self, claim: usize, after: &Machine) -> Option<bool> {
        let Claim { assumption, sites } = &self.claims[claim];
        let own = self.scores[claim].iter().filter(|it| sites.is_empty() || sites.contains(it.0));
        let busy = own.filter(|(_, it)| it.held + it.failed > 1 && self.starts.len() > 1);
        let busy = busy.filter(|(_, it)| it.failed == 0 || !it.is_guarded);
        busy.map(|(_, it)| it.failed == 0 && Self::holds_of_data(*assumption, after)).max()
    }
}
