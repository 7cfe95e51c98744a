//! What the benchmarks share: their input, their allocator and their settings.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use loopfacts::internal::Allocator;
use loopfacts_core::facts::FunctionFacts;
use loopfacts_input::ir;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The modules in `LOOPFACTS_BENCH_INPUT`, a list like `PATH`, or else the test cases.
pub fn texts() -> Vec<String> {
    let cases = || {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases"));
        let paths =
            folder.expect("the cases are there").map(|entry| entry.expect("the folder is readable").path());
        paths.filter(|path| path.extension() == Some("ll".as_ref())).collect()
    };
    let mut paths: Vec<_> = std::env::var_os("LOOPFACTS_BENCH_INPUT")
        .map_or_else(cases, |list| std::env::split_paths(&list).collect());
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).expect("the input is readable")).collect()
}

pub fn read(texts: &[String]) -> Vec<ir::Module<'_>> {
    texts.iter().map(|text| ir::Module::parse(text).expect("the input is valid")).collect()
}

pub fn lower(modules: &[ir::Module<'_>]) -> Vec<FunctionFacts> {
    let one = |module: &ir::Module<'_>, function: usize| {
        let mut facts = module.lower(function, ir::Options::default()).expect("the input is valid").facts;
        facts.normalize();
        facts
    };
    modules.iter().flat_map(|module| (0..module.functions().len()).map(move |it| one(module, it))).collect()
}

pub fn group<'c>(criterion: &'c mut Criterion, name: &str) -> BenchmarkGroup<'c, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(10)).measurement_time(Duration::from_millis(100));
    group
}
