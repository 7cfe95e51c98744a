//! The three core analyses as rules and as imperative Rust, on one thread and on all, at three sizes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bumpalo::Bump;
use criterion::{BenchmarkId, Criterion};
use loopfacts_analysis::FirstRound;
use loopfacts_core::algebra::Algebra;
use loopfacts_core::facts::FunctionFacts;
use loopfacts_core::model::Function;
use rayon::prelude::*;

use crate::imperative::{affinity, decomposition, evolution};
use crate::{ANALYSES, group};

/// The time of one analysis alone. Control flow, and for affinity the forms, are ready before it starts.
fn time(facts: &FunctionFacts, analysis: &str, by_rules: bool) -> Duration {
    let arena = Bump::with_capacity(facts.value.len() * 128);
    let algebra = Algebra::new(&arena, facts.value.len());
    let function = Function::new(facts, &algebra);
    let round = FirstRound::new(&function);
    if analysis == "affinity" {
        round.evolve();
    }
    let start = Instant::now();
    black_box(match (analysis, by_rules) {
        ("decomposition", true) => round.decompose().len(),
        ("decomposition", false) => decomposition::run(&function).len(),
        ("evolution", true) => round.evolve().len(),
        ("evolution", false) => evolution::run(&round).len(),
        (_, true) => round.classify().len(),
        (_, false) => affinity::run(&round).len(),
    });
    start.elapsed()
}

pub fn compare(criterion: &mut Criterion, functions: &[&FunctionFacts]) {
    for analysis in ANALYSES {
        let mut group = group(criterion, analysis);
        for (size, spacing) in [(1, 100), (10, 10), (100, 1)] {
            for (version, by_rules) in [("rules", true), ("imperative", false)] {
                let sample = |runs| (0..runs).flat_map(|_| functions.iter().step_by(spacing));
                group.bench_function(BenchmarkId::new(version, size), |bencher| {
                    bencher
                        .iter_custom(|runs| sample(runs).map(|facts| time(facts, analysis, by_rules)).sum())
                });
            }
        }
        // By the clock on the wall, and so with the preparation.
        for (name, threads) in [("one thread", 1), ("all threads", rayon::current_num_threads())] {
            let pool = loopfacts::internal::thread_pool(threads).expect("threads can start");
            let run = || functions.iter().par_bridge().for_each(|facts| _ = time(facts, analysis, true));
            group.bench_function(name, |bencher| bencher.iter(|| pool.install(run)));
        }
    }
}
