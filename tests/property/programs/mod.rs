//! Random programs of several functions. Each summary, forwarded value and verdict is held against their runs.

mod generate;
mod machine;
mod watch;

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_analysis::{Analysis, Stopwatch, analyze_together};
use loopfacts_linking::Purpose;
use machine::{Datum, Machine, Stop};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::random::setting;

const DEFAULT_PROGRAMS: u64 = 250;
const RUNS: usize = 8;

/// In how many of 250 programs each kind of claim must be checked: about half of what is found today.
const MINIMUMS: &[(&str, usize)] = &[
    ("a summary", 30),
    ("an extent", 2),
    ("a formula", 30),
    ("a loaded value", 30),
    ("an argument's range", 20),
    ("an unchanged value", 3),
    ("no alias", 50),
    ("parallel", 10),
    ("parallel with a call", 1),
];

/// Calls exported functions on arrays that may overlap. Gives the kinds of claim that were checked.
fn run(
    analyses: &[Analysis<'_>],
    exported: &[&str],
    rng: &mut ChaCha8Rng,
) -> Result<Vec<&'static str>, String> {
    let mut machine = Machine::new(analyses);
    let arrays =
        [machine.allocate(generate::ARRAY), machine.allocate(generate::ARRAY), machine.globals["@open"]];
    for array in arrays {
        machine.objects[array].fill_with(|| Datum::Number(rng.random_range(0..5)));
    }
    for _ in 0..3 {
        let pointers =
            [(); 2].map(|()| Datum::Pointer(arrays[rng.random_range(0..3)], 4 * rng.random_range(127..130)));
        let arguments = [pointers, [(); 2].map(|()| Datum::Number(rng.random_range(-1..6)))].concat();
        let callee = exported[rng.random_range(0..exported.len())];
        match machine.call(callee, &arguments, 0) {
            Ok(_) => {}
            Err(Stop::Over) => break,
            Err(Stop::False(claim)) => return Err(format!("{claim}, in {callee}{arguments:?}")),
        }
    }
    Ok(machine.checked.into_keys().collect())
}

fn check_seed(seed: u64) -> Result<Vec<&'static str>, String> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let text = generate::module(&mut rng);
    let exported = text.lines().filter(|it| it.starts_with("define") && !it.contains("internal"));
    let exported =
        exported.filter_map(|it| it.split([' ', '(']).find(|word| word.starts_with('@'))).collect_vec();
    let functions = crate::support::informed(std::slice::from_ref(&text), false, Purpose::Report);
    analyze_together(&functions.iter().collect_vec(), Default::default(), &Stopwatch::default(), |analyses| {
        let kinds: Result<Vec<_>, _> =
            (0..RUNS).map(|_| run(analyses, &exported, &mut rng)).flatten_ok().collect();
        kinds
            .map(|it| it.into_iter().unique().collect())
            .map_err(|claim| format!("{text}\nseed {seed}: {claim}"))
    })
}

#[test]
fn every_summary_holds_in_every_run() {
    let (first, count) = (setting("LOOPFACTS_SEED", 0), setting("LOOPFACTS_PROGRAMS", DEFAULT_PROGRAMS));
    let pool = loopfacts::internal::thread_pool(0).unwrap();
    let outcomes: Vec<_> = pool.install(|| (first..first + count).into_par_iter().map(check_seed).collect());
    let (kinds, failures): (Vec<_>, Vec<_>) = outcomes.into_iter().partition_result();
    if let Some(shortest) = failures.iter().min_by_key(|it| it.len()) {
        panic!(
            "{shortest}\n\n{} programs fail:\n{}",
            failures.len(),
            failures.iter().take(20).filter_map(|it| it.lines().last()).join("\n")
        );
    }
    let counts: HashMap<_, _> = kinds.concat().into_iter().counts();
    println!("{counts:?}");
    for (kind, least) in MINIMUMS.iter().filter(|_| count >= DEFAULT_PROGRAMS) {
        assert!(counts.get(kind) >= Some(least), "too few programs have {kind}: {counts:?}");
    }
}
