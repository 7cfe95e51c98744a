//! The record of which rule derived what from what. A function has one only if it is to be explained.
//!
//! Nobody writes to it by hand: `program!` makes each rule for a cited relation call `Explaining::note`.

mod firing;
mod sentence;
mod tables;

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

pub use firing::{Body, Conclusion, Explaining, FACT, Firing};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHasher};
pub use sentence::{Sentence, Term, cited, citing, either, joined, word};
pub(super) use tables::Read;
pub use tables::TABLE_RULES;

use super::Assumption;
use super::guards::PlacedGuard;
use crate::algebra::Watch;

/// A named rule, with the comment that stands above it.
#[derive(Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    pub identity: &'static str,
}

/// Stands for a cell of a tuple, whatever its type.
pub type Key = u64;

/// Matches every cell.
pub const ANY: Key = 0;

#[inline(never)]
pub fn key<T: Hash + ?Sized>(cell: &T) -> Key {
    let mut hasher = FxHasher::with_seed(1);
    cell.hash(&mut hasher);
    hasher.finish().max(1)
}

/// A tuple with its first derivation. Its premises are earlier steps, so derivations have no cycles.
#[derive(Clone)]
pub struct Step<'a> {
    pub relation: &'static str,
    pub sentence: Sentence<'a>,
    /// `None` for a fact: what is in the input, is assumed, or is absent.
    pub rule: Option<&'static str>,
    pub premises: Vec<usize>,
    /// Those that it or a step below has brought in.
    assumed: Vec<Assumption<'a>>,
}

struct Tuple {
    keys: Vec<Key>,
    /// Its own step, or else those that it stands for.
    steps: Vec<usize>,
    /// The latest run of a program that has derived it.
    run: u32,
}

/// Stands for all columns in the index of tuples.
const WHOLE: usize = usize::MAX;

type Lists<K> = RefCell<FxHashMap<K, Vec<usize>>>;

#[derive(Default)]
pub struct Journal<'a> {
    steps: RefCell<Vec<Step<'a>>>,
    tuples: RefCell<Vec<Tuple>>,
    /// By the relation, a column, and its key.
    index: Lists<(&'static str, usize, Key)>,
    /// Why a relation lacks some tuples, by the key of their first columns.
    ruled_out: Lists<(&'static str, Key)>,
    firings: RefCell<FxHashMap<&'static str, usize>>,
    runs: Cell<u32>,
    /// What the conditions that are being run again have read.
    pub(super) reads: RefCell<Vec<Read<'a>>>,
    pub(super) guards: Watch<PlacedGuard<'a>>,
}

impl<'a> Journal<'a> {
    pub fn step(&self, number: usize) -> Step<'a> {
        self.steps.borrow()[number].clone()
    }

    /// How often each named rule has fired.
    pub fn firings(&self) -> Vec<(&'static str, usize)> {
        let named = |it: &(&&str, &usize)| !it.0.is_empty() && *it.0 != FACT;
        self.firings.borrow().iter().filter(named).map(|(&rule, &count)| (rule, count)).collect()
    }

    /// The steps of the first tuple that matches, in the latest run that has one.
    pub fn first(&self, relation: &'static str, pattern: &[Key]) -> Vec<usize> {
        self.matches(relation, pattern)
            .first()
            .map_or(Vec::new(), |&it| self.tuples.borrow()[it].steps.clone())
    }

    /// Those of all its tuples that match.
    pub fn all(&self, relation: &'static str, pattern: &[Key]) -> Vec<usize> {
        let tuples = self.tuples.borrow();
        self.matches(relation, pattern).into_iter().flat_map(|it| &tuples[it].steps).copied().collect()
    }

    fn matches(&self, relation: &'static str, pattern: &[Key]) -> Vec<usize> {
        let (index, tuples) = (self.index.borrow(), self.tuples.borrow());
        let listed =
            |(column, &key): (usize, &Key)| index.get(&(relation, column, key)).map_or(&[][..], |it| it);
        let candidates = match pattern.contains(&ANY) {
            true => {
                pattern.iter().enumerate().filter(|it| *it.1 != ANY).map(listed).min_by_key(|it| it.len())
            }
            false => Some(listed((WHOLE, &key(pattern)))),
        };
        let agrees = |&it: &usize| {
            let keys = &tuples[it].keys;
            keys.len() == pattern.len()
                && keys.iter().zip(pattern).all(|(key, wanted)| [ANY, *key].contains(wanted))
        };
        candidates.into_iter().flatten().copied().filter(agrees).max_set_by_key(|&it| tuples[it].run)
    }

    /// The steps of a tuple, which `derive` gives if the tuple is new.
    fn tuple(&self, relation: &'static str, keys: &[Key], derive: &dyn Fn() -> Vec<usize>) -> Vec<usize> {
        if let Some(&known) = self.matches(relation, keys).first() {
            let tuple = &mut self.tuples.borrow_mut()[known];
            tuple.run = self.runs.get();
            return tuple.steps.clone();
        }
        let steps = derive();
        let (mut index, mut tuples) = (self.index.borrow_mut(), self.tuples.borrow_mut());
        for (column, key) in keys.iter().copied().enumerate().chain([(WHOLE, key(keys))]) {
            index.entry((relation, column, key)).or_default().push(tuples.len());
        }
        tuples.push(Tuple { keys: keys.to_vec(), steps: steps.clone(), run: self.runs.get() });
        steps
    }

    fn fact(&self, relation: &'static str, keys: &[Key], sentence: Sentence<'a>) -> Vec<usize> {
        self.tuple(relation, keys, &|| self.add(relation, sentence.clone(), None, Vec::new()))
    }

    /// A new step, with the instructions and the assumptions that its sentence brings in as further premises.
    fn add(
        &self,
        relation: &'static str,
        sentence: Sentence<'a>,
        rule: Option<&'static str>,
        mut premises: Vec<usize>,
    ) -> Vec<usize> {
        let mut assumed =
            premises.iter().flat_map(|&it| self.steps.borrow()[it].assumed.clone()).unique().collect_vec();
        for term in sentence.terms.iter().filter(|_| rule.is_some()) {
            let (needed, block) = match term {
                Term::Citing(_, values) => {
                    premises.splice(..0, values.iter().flat_map(|&it| self.instruction(it)));
                    continue;
                }
                Term::Assumed(all) => (all.clone(), None),
                Term::Needed(all, block) => (all.all().collect(), Some(*block)),
                _ => continue,
            };
            for it in needed {
                if !assumed.contains(&it) {
                    premises.extend(self.assumption(it, block));
                    assumed.push(it);
                }
            }
        }
        let mut steps = self.steps.borrow_mut();
        steps.push(Step {
            relation,
            sentence,
            rule,
            premises: premises.into_iter().unique().collect(),
            assumed,
        });
        vec![steps.len() - 1]
    }
}
