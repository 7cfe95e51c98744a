//! Compares the rules with imperative versions, and ways of running them in parallel.
//!
//! `LOOPFACTS_BENCH_INPUT=module.ll cargo bench` measures that module in place of the test cases.

mod engines;
#[path = "../../tests/imperative/mod.rs"]
mod imperative;
#[path = "../inputs/mod.rs"]
mod inputs;
mod versions;

use criterion::{Criterion, criterion_group, criterion_main};
use inputs::group;

const ANALYSES: [&str; 3] = ["decomposition", "evolution", "affinity"];
/// A smaller input is repeated, so that a hundredth of it still has something to measure.
const LEAST_FUNCTIONS: usize = 1000;

fn comparisons(criterion: &mut Criterion) {
    let texts = inputs::texts();
    let functions = inputs::lower(&inputs::read(&texts));
    let repeated: Vec<_> = functions.iter().cycle().take(functions.len().max(LEAST_FUNCTIONS)).collect();
    versions::compare(criterion, &repeated);
    engines::compare(criterion, &repeated);
}

criterion_group!(benches, comparisons);
criterion_main!(benches);
