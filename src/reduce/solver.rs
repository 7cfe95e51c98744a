//! The cheapest choice of one formula for each group, by branch and bound.
//!
//! A register is paid for once, however many formulae use it, so this is a facility location problem.

use std::cmp::Reverse;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use smallvec::SmallVec;

use crate::sorting::sorted_by_key;

/// The search stops after it has priced this many choices.
const MAX_STEPS: usize = 100_000;

pub type Price = u64;

#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub price: Price,
    /// It takes one of the machine's registers that would otherwise be free.
    pub is_extra: bool,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// Without its registers.
    pub price: Price,
    /// In ascending order.
    pub registers: SmallVec<[usize; 4]>,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub registers: Vec<Register>,
    /// None is empty.
    pub groups: Vec<Vec<Choice>>,
    /// Each extra register beyond `free` costs `spill`.
    pub free: usize,
    pub spill: Price,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// For each group, the index of its choice.
    pub picks: Vec<usize>,
    pub price: Price,
    pub is_optimal: bool,
}

impl Problem {
    pub fn price(&self, picks: &[usize]) -> Price {
        let mut state = State::new(self);
        self.groups.iter().zip(picks).map(|(choices, &pick)| state.take(&choices[pick])).sum()
    }

    /// The price with each choice of one group in turn, and the picks of the others.
    pub fn prices_in_turn(&self, picks: &[usize], group: usize) -> Vec<Price> {
        let mut state = State::new(self);
        let others = self.groups.iter().zip(picks).enumerate().filter(|&(other, _)| other != group);
        let rest: Price = others.map(|(_, (choices, &pick))| state.take(&choices[pick])).sum();
        self.groups[group].iter().map(|choice| rest + state.added(choice)).collect()
    }

    pub fn solve(&self) -> Solution {
        let first = self.search(None);
        if first.is_optimal {
            return first;
        }
        // Too large to finish: find a good solution by other means, and search again below its price.
        let (merged, members) = self.merged();
        let picks = merged.search(Some(merged.best_greedy())).picks;
        let unmerged = |&(group, ref choices): &(usize, Vec<usize>)| choices[picks[group]];
        let picks = members.iter().map(unmerged).collect_vec();
        let second = Solution { price: self.price(&picks), picks, is_optimal: false };
        self.search(Some(if second.price < first.price { second } else { first }))
    }

    fn search(&self, best: Option<Solution>) -> Solution {
        let mut search =
            Search { state: State::new(self), picks: vec![None; self.groups.len()], best, steps: 0 };
        search.descend(0);
        let best = search.best.expect("the first descent is never cut");
        Solution { is_optimal: search.steps <= MAX_STEPS, ..best }
    }

    /// Groups that choose among the same sets of registers become one. For each old group, gives its new
    /// one and what each choice of that means.
    fn merged(&self) -> (Problem, Vec<(usize, Vec<usize>)>) {
        let mut groups: Vec<Vec<Choice>> = Vec::new();
        let mut members = Vec::new();
        for choices in &self.groups {
            let order = sorted_by_key(0..choices.len(), |&it| &choices[it].registers);
            let sorted = order.iter().map(|&it| choices[it].clone()).collect_vec();
            let is_similar = |other: &Vec<Choice>| {
                other.iter().map(|it| &it.registers).eq(sorted.iter().map(|it| &it.registers))
            };
            let similar = groups.iter().position(is_similar);
            members.push((similar.unwrap_or(groups.len()), order));
            match similar {
                Some(group) => {
                    groups[group].iter_mut().zip(sorted).for_each(|(sum, part)| sum.price += part.price)
                }
                None => groups.push(sorted),
            }
        }
        (Problem { groups, ..self.clone() }, members)
    }

    /// Tries each of the registers that most groups can use as one that is paid for already.
    fn best_greedy(&self) -> Solution {
        const MAX_SEEDS: usize = 48;
        let uses =
            self.groups.iter().flat_map(|choices| choices.iter().flat_map(|it| &it.registers).unique());
        let seeds = sorted_by_key(uses.counts(), |&(&register, groups)| (Reverse(groups), register));
        let greedy = |seed: Option<usize>| {
            let mut state = State::new(self);
            state.take(&Choice { price: 0, registers: seed.into_iter().collect() });
            let mut picks = self.groups.iter().map(|choices| state.take_cheapest(choices)).collect_vec();
            for (choices, pick) in self.groups.iter().zip(&mut picks) {
                state.give_back(&choices[*pick]);
                *pick = state.take_cheapest(choices);
            }
            Solution { price: self.price(&picks), picks, is_optimal: false }
        };
        let seeds = seeds.into_iter().take(MAX_SEEDS).map(|(&register, _)| Some(register)).chain([None]);
        seeds.map(greedy).min_by_key(|it| it.price).expect("there is a seed")
    }
}

/// The registers of a partial solution.
struct State<'p> {
    problem: &'p Problem,
    users: Vec<u32>,
    extra: usize,
}

impl<'p> State<'p> {
    fn new(problem: &'p Problem) -> Self {
        State { problem, users: vec![0; problem.registers.len()], extra: 0 }
    }

    /// What the choice would add to the price.
    fn added(&self, choice: &Choice) -> Price {
        let new =
            choice.registers.iter().filter(|&&it| self.users[it] == 0).map(|&it| self.problem.registers[it]);
        let (price, extra) =
            new.fold((0, 0), |(price, extra), it| (price + it.price, extra + usize::from(it.is_extra)));
        let spilled = |count: usize| count.saturating_sub(self.problem.free) as Price;
        choice.price + price + (spilled(self.extra + extra) - spilled(self.extra)) * self.problem.spill
    }

    fn take(&mut self, choice: &Choice) -> Price {
        let added = self.added(choice);
        for &register in &choice.registers {
            self.extra += usize::from(self.users[register] == 0 && self.problem.registers[register].is_extra);
            self.users[register] += 1;
        }
        added
    }

    fn take_cheapest(&mut self, choices: &[Choice]) -> usize {
        let pick = choices.iter().position_min_by_key(|it| self.added(it)).expect("a group has a choice");
        self.take(&choices[pick]);
        pick
    }

    fn give_back(&mut self, choice: &Choice) {
        for &register in &choice.registers {
            self.users[register] -= 1;
            self.extra -= usize::from(self.users[register] == 0 && self.problem.registers[register].is_extra);
        }
    }
}

struct Search<'p> {
    state: State<'p>,
    picks: Vec<Option<usize>>,
    best: Option<Solution>,
    steps: usize,
}

impl Search<'_> {
    fn is_hopeless(&self, bound: Price) -> bool {
        self.best.as_ref().is_some_and(|best| bound >= best.price || self.steps > MAX_STEPS)
    }

    /// Each open group costs at least its cheapest formula, and any one of them also pays for its new
    /// registers. The group with the most to pay for those is decided next, so each level has one open group fewer.
    fn descend(&mut self, spent: Price) {
        let groups = &self.state.problem.groups;
        let (mut floor, mut next) = (spent, None);
        for (group, choices) in groups.iter().enumerate().filter(|&(group, _)| self.picks[group].is_none()) {
            self.steps += choices.len();
            let (own, with_registers) =
                choices.iter().fold((Price::MAX, Price::MAX), |(own, all), choice| {
                    (own.min(choice.price), all.min(self.state.added(choice)))
                });
            floor += own;
            next = next.max(Some((with_registers - own, own, group)));
        }
        let Some((_, own, group)) = next else {
            if self.best.as_ref().is_none_or(|best| spent < best.price) {
                let picks = self.picks.iter().flatten().copied().collect();
                self.best = Some(Solution { picks, price: spent, is_optimal: false });
            }
            return;
        };
        let priced = groups[group].iter().enumerate().map(|(pick, choice)| (self.state.added(choice), pick));
        for (added, pick) in priced.ordered() {
            if self.is_hopeless(floor - own + added) {
                break;
            }
            self.picks[group] = Some(pick);
            self.state.take(&groups[group][pick]);
            self.descend(spent + added);
            self.state.give_back(&groups[group][pick]);
        }
        self.picks[group] = None;
    }
}
