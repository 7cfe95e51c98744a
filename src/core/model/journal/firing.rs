//! One firing of a rule: the tuples that its clauses met, and what its conditions could not do without.

use std::hash::{Hash, Hasher};

use itertools::Itertools;

use super::{Journal, Key, Sentence};
use crate::algebra::Bounded;
use crate::model::Function;
use crate::model::guards::PlacedGuard;

/// In the place of a rule's name, for a tuple that a program was given.
pub const FACT: &str = "fact";

/// The way from a running program to its function's journal.
#[derive(Clone, Copy)]
pub struct Explaining<'a>(&'a Function<'a>, &'a Journal<'a>);

/// A program has at most one.
impl PartialEq for Explaining<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Explaining<'_> {}

impl Hash for Explaining<'_> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

pub struct Conclusion<'c, 'a> {
    pub relation: &'static str,
    pub keys: &'c [Key],
    pub says: Option<&'c dyn Fn() -> Sentence<'a>>,
    /// The tuple is a reason why these relations lack some tuple with these first columns.
    pub rules_out: &'c [(&'static str, &'c [Key])],
}

/// Cites a rule's clauses, runs its conditions again, and gives the key of the head if they still hold.
pub type Body<'c, 'a> = &'c dyn Rerun<'a>;

/// With `dyn Fn`, each rule's body would be compiled a second time, for `call_once`.
pub trait Rerun<'a> {
    fn rerun(&self, firing: &mut Firing<'a>) -> Option<Key>;
}

impl<'a, F: Fn(&mut Firing<'a>) -> Option<Key>> Rerun<'a> for F {
    fn rerun(&self, firing: &mut Firing<'a>) -> Option<Key> {
        self(firing)
    }
}

/// Without a journal, it takes no notes.
#[derive(Default)]
pub struct Firing<'a> {
    journal: Option<&'a Journal<'a>>,
    premises: Vec<usize>,
    absences: Vec<usize>,
}

impl<'a> Firing<'a> {
    pub fn joined(&mut self, relation: &'static str, pattern: &[Key]) {
        self.premises.extend(self.journal.iter().flat_map(|it| it.first(relation, pattern)));
    }

    pub fn aggregated(&mut self, relation: &'static str, pattern: &[Key]) {
        self.premises.extend(self.journal.iter().flat_map(|it| it.all(relation, pattern)));
    }

    pub fn ruled_out(&mut self, relation: &'static str, first: &[Key]) {
        let reasons =
            self.journal.and_then(|it| it.ruled_out.borrow().get(&(relation, super::key(first))).cloned());
        self.premises.extend(reasons.into_iter().flatten());
    }

    pub fn absent(&mut self, relation: &'static str, pattern: &[Key], sentence: Sentence<'a>) {
        let keys = [super::key(&(relation, pattern))];
        self.absences.extend(self.journal.map(|it| it.fact("absent", &keys, sentence)).into_iter().flatten());
    }
}

/// What a calculation may have read in vain.
#[derive(Clone, Copy, PartialEq)]
enum Ground<'a> {
    Range(Bounded),
    Guard(PlacedGuard<'a>),
}

impl<'a> Function<'a> {
    /// Starts a run of a program, if there is a journal.
    pub fn explaining(&'a self) -> Option<Explaining<'a>> {
        self.journal.as_ref().inspect(|it| it.runs.update(|runs| runs + 1)).map(|it| Explaining(self, it))
    }
}

impl<'a> Explaining<'a> {
    /// A rule without a name makes no step: its tuple stands for its premises.
    pub fn note(self, rule: &'static str, conclusion: Conclusion<'_, 'a>, body: Body<'_, 'a>) {
        let (Conclusion { relation, keys, says, rules_out }, journal) = (conclusion, self.1);
        *journal.firings.borrow_mut().entry(rule).or_default() += 1;
        let steps = journal.tuple(relation, keys, &|| match says.filter(|_| !rule.is_empty()) {
            Some(says) if rule == FACT => journal.add(relation, says(), None, Vec::new()),
            Some(says) => journal.add(relation, says(), Some(rule), self.premises(body)),
            None => self.premises(body),
        });
        for &(absent, first) in rules_out {
            journal.ruled_out.borrow_mut().entry((absent, super::key(first))).or_default().extend(&steps);
        }
    }

    fn premises(self, body: Body<'_, 'a>) -> Vec<usize> {
        let Explaining(function, journal) = self;
        let mut firing = Firing { journal: Some(journal), ..Firing::default() };
        let (head, read) = self.run_without(&[], body, &mut firing);
        let tables = journal.cite_reads(function, journal.reads.take());
        let cite = |ground: Ground<'a>| match ground {
            Ground::Range(bounded) => journal.range(function, bounded),
            Ground::Guard(guard) => journal.guard(guard),
        };
        let can_do_without =
            |hidden: &[Ground<'a>]| self.run_without(hidden, body, &mut Firing::default()).0 == head;
        let mut hidden = read.into_iter().filter(|&it| !cite(it).is_empty()).collect_vec();
        let mut needed = Vec::new();
        if !hidden.is_empty() && !can_do_without(&hidden) {
            for ground in std::mem::take(&mut hidden) {
                hidden.push(ground);
                if !can_do_without(&hidden) {
                    needed.extend(hidden.pop());
                }
            }
        }
        let needed = needed.into_iter().rev().flat_map(cite);
        itertools::chain!(firing.premises, tables, needed, firing.absences).unique().collect()
    }

    /// The head that the rule has as if some guards and ranges were not known, and those that it reads: the ranges
    /// first, as a guard makes the shorter explanation, and then the furthest guards. The analysis sees nothing of it.
    fn run_without(
        self,
        hidden: &[Ground<'a>],
        body: Body<'_, 'a>,
        firing: &mut Firing<'a>,
    ) -> (Option<Key>, Vec<Ground<'a>>) {
        let Explaining(function, journal) = self;
        let (ranges, guards) = hidden.iter().partition_map(|it| match *it {
            Ground::Range(bounded) => itertools::Either::Left(bounded),
            Ground::Guard(guard) => itertools::Either::Right(guard),
        });
        function.ranges.watch.start(ranges);
        journal.guards.start(guards);
        journal.reads.take();
        let head = function.watching(|| body.rerun(firing));
        let guards = journal.guards.end().into_iter().rev().map(Ground::Guard);
        (head, function.ranges.watch.end().into_iter().map(Ground::Range).chain(guards).collect())
    }
}
