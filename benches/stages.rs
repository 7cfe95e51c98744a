//! Times reading, lowering, each stage of the rules and the report, on one thread.
//!
//! `LOOPFACTS_BENCH_INPUT=module.ll cargo bench` measures that module in place of the test cases.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use loopfacts::analysis::{self, Options, Stage, Stopwatch};
use loopfacts::facts::FunctionFacts;
use loopfacts::{ir, report};
use strum::IntoEnumIterator;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn inputs() -> Vec<String> {
    let cases = || {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"));
        folder
            .expect("the cases are there")
            .map(|entry| entry.expect("the folder is readable").path())
            .collect()
    };
    let paths: Vec<_> =
        std::env::var_os("LOOPFACTS_BENCH_INPUT").map_or_else(cases, |path| vec![path.into()]);
    paths.iter().map(|path| std::fs::read_to_string(path).expect("the input is readable")).collect()
}

fn read(texts: &[String]) -> Vec<ir::Module<'_>> {
    texts.iter().map(|text| ir::Module::parse(text).expect("the input is valid")).collect()
}

fn lower(modules: &[ir::Module<'_>]) -> Vec<FunctionFacts> {
    let one = |module: &ir::Module<'_>, function: usize| {
        let mut facts = module.lower(function, ir::Options::default()).expect("the input is valid").facts;
        facts.normalize();
        facts
    };
    modules.iter().flat_map(|module| (0..module.functions().len()).map(move |it| one(module, it))).collect()
}

/// The time of each stage, and that of the JSON Lines report, over some runs.
fn run(functions: &[FunctionFacts], runs: u64) -> (Stopwatch, Duration) {
    let (stopwatch, mut reporting) = (Stopwatch::default(), Duration::ZERO);
    for facts in (0..runs).flat_map(|_| functions) {
        analysis::analyze_timed(facts, Options::default(), &stopwatch, |analysis| {
            let start = Instant::now();
            black_box(report::render(analysis, report::Format::Jsonl, ""));
            reporting += start.elapsed();
        });
    }
    (stopwatch, reporting)
}

fn stages(criterion: &mut Criterion) {
    let texts = inputs();
    let modules = read(&texts);
    let functions = lower(&modules);
    let mut group = criterion.benchmark_group("stages");
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(500));
    group.bench_function("reading", |bencher| bencher.iter(|| read(&texts)));
    group.bench_function("lowering", |bencher| bencher.iter(|| lower(&modules)));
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
