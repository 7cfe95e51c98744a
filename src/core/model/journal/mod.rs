//! The record of which rule derived what from what. A function has one only if it is to be explained.
//!
//! A rule ends with the condition `fired!(handle, "name", [premises] => conclusion)`. That is always true, and
//! without a journal it evaluates nothing.

mod claim;
pub mod say;
mod support;

use std::cell::RefCell;

pub use claim::claims;
pub use claim::{Claim, Standing, Term};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A claim with its first derivation. Its premises are earlier steps, so derivations have no cycles.
#[derive(Clone)]
pub struct Step<'a> {
    pub claim: Claim<'a>,
    /// `None` for a fact.
    pub rule: Option<&'static str>,
    pub premises: Vec<usize>,
}

#[derive(Default)]
pub struct Premises<'a>(Vec<Claim<'a>>);

impl<'a> Premises<'a> {
    #[cold]
    #[inline(never)]
    pub fn and(mut self, more: impl IntoIterator<Item = Claim<'a>>) -> Self {
        self.0.extend(more);
        self
    }
}

#[derive(Default)]
pub struct Journal<'a> {
    steps: RefCell<Vec<Step<'a>>>,
    /// The step of each claim, and the members of each group.
    numbers: RefCell<FxHashMap<Claim<'a>, Vec<usize>>>,
}

impl<'a> Journal<'a> {
    /// The conclusion, unless it has a derivation already.
    #[cold]
    pub fn news(&self, conclusion: impl IntoIterator<Item = Claim<'a>>) -> Option<Claim<'a>> {
        conclusion.into_iter().next().filter(|claim| claim.standing == Standing::Group || !self.has(claim))
    }

    #[cold]
    pub fn note(&self, rule: Option<&'static str>, claim: Claim<'a>, premises: Premises<'a>) {
        let premises = premises.0.into_iter().flat_map(|premise| self.steps_of(premise)).unique().collect();
        match claim.standing {
            Standing::Group => self.numbers.borrow_mut().entry(claim).or_default().extend(premises),
            _ => _ = self.add(Step { claim, rule, premises }),
        }
    }

    pub fn has(&self, claim: &Claim<'a>) -> bool {
        self.numbers.borrow().contains_key(claim)
    }

    /// The step of a claim, or those of a group's members. What no rule has derived gets a step without a rule.
    pub fn steps_of(&self, claim: Claim<'a>) -> Vec<usize> {
        let known = self.numbers.borrow().get(&claim).cloned();
        known.unwrap_or_else(|| match claim.standing {
            Standing::Group => Vec::new(),
            _ => vec![self.add(Step { claim, rule: None, premises: Vec::new() })],
        })
    }

    pub fn step(&self, number: usize) -> Step<'a> {
        self.steps.borrow()[number].clone()
    }

    fn add(&self, step: Step<'a>) -> usize {
        let mut steps = self.steps.borrow_mut();
        self.numbers.borrow_mut().insert(step.claim.clone(), vec![steps.len()]);
        steps.push(step);
        steps.len() - 1
    }
}

/// Notes that a rule has fired. Without a rule's name, it adds the premises to a group.
#[macro_export]
macro_rules! fired {
    ($handle:expr, [$($premise:expr),*] => $group:expr) => {
        $crate::model::journal::fired!(@note $handle, None, [$($premise),*] => $group)
    };
    ($handle:expr, $rule:expr, [$($premise:expr),*] => $conclusion:expr) => {
        $crate::model::journal::fired!(@note $handle, Some($rule.into()), [$($premise),*] => $conclusion)
    };
    (@note $handle:expr, $rule:expr, [$($premise:expr),*] => $conclusion:expr) => {{
        if let Some(journal) = &$handle.function.journal
            && let Some(claim) = journal.news($conclusion)
        {
            journal.note($rule, claim, $crate::model::journal::Premises::default()$(.and($premise))*);
        }
        true
    }};
}

pub use fired;
