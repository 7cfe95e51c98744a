//! Takes one loop through the rules, the rating, the narrowing and the search.

use itertools::Itertools;
use loopfacts_core::sorting::{Ordered, sort};
use rustc_hash::FxHashMap;

use super::body::Body;
use super::cost::{Cost, INSTRUCTION};
use super::rating::Rater;
use super::setup::Setup;
use super::solver::{Choice, Problem, Register, Solution};
use super::weights::{SPILL, Weights};
use super::{Candidate, GroupPlan, Plan, Target, Verdict, narrowing, written};
use crate::analysis::LoopFindings;
use crate::model::Loop;
use crate::rules::reduction::{Formula, Formulae, Group, Obstacle, Origin, Uses};

const MAX_INSTRUCTIONS: usize = 4000;
const MAX_USES: usize = 512;
const MAX_GROUPS: usize = 40;

/// The prices are estimates, so a smaller saving is not worth a change.
const MIN_SAVING: u64 = INSTRUCTION / 5;

pub fn plan<'a>(findings: &LoopFindings<'a>, body: &Body<'a>, target: &Target) -> Result<Plan<'a>, Obstacle> {
    let l = findings.of;
    let latch = l.latches().exactly_one().map_err(|_| Obstacle::SeveralLatches)?;
    if body.instructions.len() > MAX_INSTRUCTIONS {
        return Err(Obstacle::TooManyInstructions);
    }
    let uses = body.rules(l, latch, target).solved(l.function);
    if let Some(&(obstacle,)) = uses.obstacle.iter().min() {
        return Err(obstacle);
    }
    let groups = groups(l, &uses);
    if uses.induction_use.len() > MAX_USES || groups.len() > MAX_GROUPS {
        return Err(Obstacle::TooManyUses);
    }
    let setup = Setup::new(l, &uses.reusable);
    let (formulae, is_complete) = formulae(&groups, &uses, &setup, target);
    let weights = Weights::new(findings, body, &uses, target);
    let rater = Rater { of: l, target, weights: &weights, setup: &setup, lengths: FxHashMap::default() };
    let rated = Rated::new(rater, &groups, &formulae);
    let dropped = narrowing::narrow(&rated.problem);
    let solution = solve_narrowed(&rated.problem, &dropped);
    let group_plan = |(group, formulae): (&Group<'a>, Vec<(Formula<'a>, Origin)>)| {
        let (number, prices) = (group.number, rated.problem.prices_in_turn(&solution.picks, group.number));
        let chosen = solution.picks[number];
        let candidate = |(index, (formula, origin))| {
            let lost: Option<Verdict> = dropped[number][index];
            let verdict = if index == chosen { Verdict::Chosen } else { lost.unwrap_or(Verdict::Outpriced) };
            Candidate { formula, origin, verdict, price: prices[index] }
        };
        let candidates = formulae.into_iter().enumerate().map(candidate).collect();
        GroupPlan { group: *group, candidates, chosen }
    };
    let (before, after) =
        (written::cost(l, &uses, target, &weights), weights.with_spills(rated.cost(&solution.picks)));
    // Where values wait in memory already, each further recurrence may push out one that a hotter loop needs.
    let is_crowded = body.passing > target.registers(false) as usize;
    let risk =
        u64::from(is_crowded) * u64::from(after.recurrences.saturating_sub(before.recurrences)) * SPILL;
    Ok(Plan {
        groups: groups.iter().zip(formulae).map(group_plan).collect(),
        before,
        after,
        is_rewritten: after.price + MIN_SAVING + risk <= before.price,
        is_optimal: solution.is_optimal && is_complete,
        latch,
        setup,
        opened: uses.replaceable.iter().map(|row| row.0).collect(),
        never_poison: uses.never_poison.iter().map(|row| row.0).collect(),
        #[cfg(test)]
        problem: rated.problem,
    })
}

/// In the order of their first uses.
fn groups<'a>(l: Loop<'a>, uses: &Uses<'a, '_>) -> Vec<Group<'a>> {
    let members = uses.member.iter().map(|&(key, above, used)| (key, (above, used))).into_group_map();
    let in_order =
        members.into_iter().sorted_by_cached_key(|(_, members)| members.iter().map(|it| it.1).min());
    let group = |(number, (key, mut members)): (usize, (_, Vec<_>))| {
        sort(&mut members);
        Group { number, of: l, key, members: l.function.algebra.arena().alloc_slice_copy(&members) }
    };
    in_order.enumerate().map(group).collect()
}

/// The formulae of each group, and whether those are all that the rules allow.
fn formulae<'a>(
    groups: &[Group<'a>],
    uses: &Uses<'a, '_>,
    setup: &Setup<'a>,
    target: &Target,
) -> (Vec<Vec<(Formula<'a>, Origin)>>, bool) {
    let mut rules = Formulae::default();
    rules.target = vec![(target,)];
    rules.group = groups.iter().map(|&group| (group,)).collect();
    rules.held = setup.held().unique().map(|expr| (expr,)).collect();
    for &group in groups.iter().filter(|group| group.is_test()) {
        let used = group.members[0].1;
        let own = uses.equivalent.iter().filter(|row| row.0 == used.user);
        rules.equivalent.extend(own.map(|&(_, line, spare)| (group, used.aligned(group.of, line), spare)));
    }
    let rules = rules.solved(uses.subject[0].0.function);
    let mut formulae = vec![Vec::new(); groups.len()];
    rules.formula.iter().for_each(|&(group, formula, origin)| formulae[group.number].push((formula, origin)));
    formulae.iter_mut().for_each(|list| list.sort_unstable_by_key(|&(formula, origin)| (origin, formula)));
    (formulae, rules.withheld.is_empty())
}

/// The formulae as a problem for the solver, and the parts of each price.
struct Rated {
    problem: Problem,
    registers: Vec<Cost>,
    formulae: Vec<Vec<Cost>>,
}

impl Rated {
    fn new<'a>(
        mut rater: Rater<'_, 'a>,
        groups: &[Group<'a>],
        formulae: &[Vec<(Formula<'a>, Origin)>],
    ) -> Self {
        let problem = Problem { free: rater.weights.free_registers, spill: SPILL, ..Problem::default() };
        let mut rated = Rated { problem, registers: Vec::new(), formulae: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (&group, formulae) in groups.iter().zip(formulae) {
            let (mut choices, mut costs) = (Vec::new(), Vec::new());
            for &(formula, _) in formulae {
                let held = rater.registers(formula);
                let number = |register| {
                    *numbers.entry(register).or_insert_with(|| {
                        rated.registers.push(rater.register(register));
                        rated.registers.len() - 1
                    })
                };
                let registers = held.into_iter().map(number).ordered().dedup().collect();
                let cost = rater.formula(group, formula);
                choices.push(Choice { price: cost.price, registers });
                costs.push(cost);
            }
            rated.problem.groups.push(choices);
            rated.formulae.push(costs);
        }
        let register = |cost: &Cost| Register { price: cost.price, is_extra: cost.registers > 0 };
        rated.problem.registers = rated.registers.iter().map(register).collect();
        rated
    }

    /// Without spills.
    fn cost(&self, picks: &[usize]) -> Cost {
        let mut cost = Cost::default();
        picks.iter().enumerate().for_each(|(group, &pick)| cost += self.formulae[group][pick]);
        let registers =
            picks.iter().enumerate().flat_map(|(group, &pick)| &self.problem.groups[group][pick].registers);
        registers.unique().for_each(|&register| cost += self.registers[register]);
        cost
    }
}

/// Searches among the choices that are not dropped.
pub(super) fn solve_narrowed(problem: &Problem, dropped: &[Vec<Option<Verdict>>]) -> Solution {
    let kept =
        dropped.iter().map(|verdicts| verdicts.iter().positions(Option::is_none).collect_vec()).collect_vec();
    let narrow =
        |(choices, kept): (&Vec<Choice>, &Vec<usize>)| kept.iter().map(|&it| choices[it].clone()).collect();
    let groups = problem.groups.iter().zip(&kept).map(narrow).collect();
    let narrowed = Problem { groups, registers: problem.registers.clone(), ..*problem };
    let solution = narrowed.solve();
    Solution { picks: solution.picks.iter().zip(&kept).map(|(&pick, kept)| kept[pick]).collect(), ..solution }
}
