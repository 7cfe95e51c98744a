//! Holds subscripts, domains, dependences and the verdicts on loops against runs.

mod dependences;
mod generate;
mod isl;
mod numbers;
mod regions;
mod visits;

use itertools::Itertools;
use loopfacts_analysis::{self as analysis, Analysis};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::property::claims::{Kind, Tally};
use crate::property::machine::{Inputs, Trace};
use crate::property::program::Program;
use crate::property::random::setting;
use crate::property::trial::{Trial, check_all};
use visits::Execution;

const DEFAULT_PROGRAMS: u64 = 240;
const INPUTS_PER_PROGRAM: usize = 10;
const FUEL_PER_RUN: usize = 2000;

/// How often runs must bear out each kind of claim: well below what is found today.
const MINIMUMS: &[(Kind, usize)] = &[
    (Kind::Subscripts, 5000),
    (Kind::SymbolicSubscripts, 800),
    (Kind::ExactDomain, 300),
    (Kind::JoinedRegion, 40),
    (Kind::ProvedBounds, 200),
    (Kind::Independent, 40),
    (Kind::ConditionallyParallel, 10),
    (Kind::Distance, 100),
    (Kind::Direction, 5000),
    (Kind::Reduction, 500),
    (Kind::Vectorisable, 10),
];

fn check_run(program: &Program, analysis: &Analysis, trace: &Trace) -> Result<Tally, String> {
    let (execution, mut tally) = (Execution::new(program, analysis, trace), Tally::default());
    regions::check(&execution, &mut tally)?;
    dependences::check(&execution, &mut tally)?;
    Ok(tally)
}

/// Every third program is one of the general kind, in which little is affine.
fn check_seed(seed: u64) -> Result<Tally, String> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let program = if seed.is_multiple_of(3) {
        crate::property::generate::program(&mut rng)
    } else {
        generate::program(&mut rng)
    };
    let mut trial = Trial::new(&program);
    (0..INPUTS_PER_PROGRAM)
        .for_each(|_| _ = trial.try_inputs(Inputs::random(&program, &mut rng), FUEL_PER_RUN));
    let outcome =
        analysis::analyze(&trial.lower(true)?, analysis::Options::default(), |analysis| {
            trial.runs().iter().try_fold(Tally::default(), |tally, (inputs, trace)| {
                let found = check_run(&program, analysis, trace);
                Ok(tally.merge(found.map_err(|claim| {
                    format!("inputs: {}\nfalse claim: {claim}", inputs.describe(&program))
                })?))
            })
        });
    outcome.map_err(|failure: String| format!("seed {seed}, analysed:\n{program}\n{failure}"))
}

#[test]
fn every_claim_about_a_random_nest_holds() {
    let (first, count) = (setting("LOOPFACTS_SEED", 0), setting("LOOPFACTS_PROGRAMS", DEFAULT_PROGRAMS));
    let tally = check_all(&(first..first + count).collect_vec(), |&seed| check_seed(seed));
    if count >= DEFAULT_PROGRAMS {
        tally.assert_at_least(MINIMUMS);
    }
}
