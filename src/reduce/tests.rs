//! Holds the narrowing and the search against trying every combination.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::choice::solve_narrowed;
use super::narrowing::narrow;
use super::solver::{Choice, Price, Problem, Register};

/// Written without the solver's own bookkeeping.
fn price(problem: &Problem, picks: &[usize]) -> Price {
    let choices = problem.groups.iter().zip(picks).map(|(choices, &pick)| &choices[pick]);
    let registers =
        choices.clone().flat_map(|it| &it.registers).unique().map(|&it| problem.registers[it]).collect_vec();
    let spills = registers.iter().filter(|it| it.is_extra).count().saturating_sub(problem.free);
    choices.map(|it| it.price).chain(registers.iter().map(|it| it.price)).sum::<Price>()
        + spills as Price * problem.spill
}

fn exhaustive(problem: &Problem) -> Price {
    let combinations = problem.groups.iter().map(|choices| 0..choices.len()).multi_cartesian_product();
    combinations.map(|picks| price(problem, &picks)).min().unwrap()
}

fn random_problem(rng: &mut ChaCha8Rng, groups: usize, choices: usize, registers: usize) -> Problem {
    let choice = |rng: &mut ChaCha8Rng| Choice {
        price: rng.random_range(0..6),
        registers: (0..rng.random_range(1..=3))
            .map(|_| rng.random_range(0..registers))
            .ordered()
            .dedup()
            .collect(),
    };
    Problem {
        registers: (0..registers)
            .map(|_| Register { price: rng.random_range(0..10), is_extra: rng.random_bool(0.8) })
            .collect(),
        groups: (0..groups)
            .map(|_| (0..rng.random_range(1..=choices)).map(|_| choice(rng)).collect())
            .collect(),
        free: rng.random_range(0..6),
        spill: rng.random_range(0..12),
    }
}

#[test]
fn the_solver_finds_the_least_price_of_random_problems() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for round in 0..1000 {
        let problem = random_problem(&mut rng, 1 + round % 5, 6, 3 + round % 13);
        let solution = solve_narrowed(&problem, &narrow(&problem));
        assert!(solution.is_optimal);
        assert_eq!(
            (solution.price, price(&problem, &solution.picks)),
            (exhaustive(&problem), solution.price),
            "{problem:?}"
        );
    }
}

#[test]
fn a_search_that_is_cut_short_says_so_and_prices_its_answer_rightly() {
    let mut problem = random_problem(&mut ChaCha8Rng::seed_from_u64(1), 30, 40, 80);
    problem.groups.extend_from_within(..10);
    let solution = problem.solve();
    assert!(!solution.is_optimal);
    assert_eq!(solution.price, price(&problem, &solution.picks));
}

#[test]
fn the_chosen_formulae_of_small_loops_are_the_cheapest_of_all() {
    let module = crate::ir::Module::parse(include_str!("../../tests/cases/reduction.ll")).unwrap();
    let mut checked = 0;
    for (index, name) in
        (0..module.functions().len()).cartesian_product(super::Target::shipped_names().collect_vec())
    {
        let mut facts = module.lower(index, crate::ir::Options { keep_slots: true }).unwrap().facts;
        facts.normalize();
        crate::analysis::analyze(&facts, Default::default(), |analysis| {
            let reduction = super::Reduction::of(analysis, &super::Target::shipped(name).unwrap());
            let plans = reduction.loops.iter().flat_map(|it| &it.outcome);
            for plan in plans.filter(|plan| {
                plan.problem.groups.iter().map(|it| it.len() as f64).product::<f64>() < 10_000.0
            }) {
                assert_eq!(
                    plan.after.price,
                    exhaustive(&plan.problem),
                    "{} for {name}",
                    facts.function_name()
                );
                checked += usize::from(plan.groups.len() > 1);
            }
        });
    }
    assert!(checked >= 40, "only {checked} loops were small enough");
}
