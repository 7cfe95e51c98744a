//! Times reading, lowering, loading a fact directory, each stage of the rules and the report, on one thread.
//!
//! `LOOPFACTS_BENCH_INPUT=module.ll cargo bench` measures that module in place of the test cases.

mod inputs;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use inputs::{lower, read};
use loopfacts_analysis::{self as analysis, Options, Stage, Stopwatch};
use loopfacts_core::facts::FunctionFacts;
use loopfacts_input::directory::{self, Kind, Shard};
use loopfacts_report as report;
use strum::IntoEnumIterator;

/// The time of each stage, and that of the JSON Lines report, over some runs.
fn run(functions: &[FunctionFacts], runs: u64) -> (Stopwatch, Duration) {
    let (stopwatch, mut reporting) = (Stopwatch::default(), Duration::ZERO);
    for facts in (0..runs).flat_map(|_| functions) {
        analysis::analyze_together(&[facts], Options::default(), &stopwatch, |analyses| {
            let start = Instant::now();
            black_box(report::render(&analyses[0], report::Format::Jsonl, ""));
            reporting += start.elapsed();
        });
    }
    (stopwatch, reporting)
}

fn stages(criterion: &mut Criterion) {
    let texts = inputs::texts();
    let modules = read(&texts);
    let functions = lower(&modules);
    let mut group = inputs::group(criterion, "stages");
    group.bench_function("reading", |bencher| bencher.iter(|| read(&inputs::texts()).len()));
    group.bench_function("lowering", |bencher| bencher.iter(|| lower(&modules)));
    let scratch = tempfile::tempdir().expect("a temporary directory");
    let shards = functions.iter().map(|facts| Shard::of_facts(facts).expect("the facts can be written"));
    let (path, shards) = (scratch.path().join("facts"), shards.enumerate().collect::<Vec<_>>());
    directory::write(&path, Kind::Facts, &directory::base_declarations(), &shards, None)
        .expect("the directory is written");
    let pool = loopfacts::internal::thread_pool(1).expect("a thread can start");
    let load = || directory::read(&path).expect("the directory is valid");
    group.bench_function("loading the same facts", |bencher| bencher.iter(|| pool.install(load)));
    for stage in Stage::iter() {
        let name: &str = stage.into();
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|runs| run(&functions, runs).0.spent_in(stage))
        });
    }
    group.bench_function("report", |bencher| bencher.iter_custom(|runs| run(&functions, runs).1));
    group.bench_function("analysis and report", |bencher| bencher.iter(|| run(&functions, 1)));
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
