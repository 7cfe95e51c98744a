//! Seeded random programs, each on many random inputs.

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::property::claims::{Kind, Tally};
use crate::property::generate;
use crate::property::machine::Inputs;
use crate::property::program::Op;
use crate::property::trial::{Trial, check_all};

const DEFAULT_PROGRAMS: u64 = 400;

/// Fuel counts instructions.
const FUEL_PER_RUN: usize = 4000;
const FUEL_PER_PROGRAM: usize = 20_000;
const INPUTS_PER_PROGRAM: usize = 80;

/// A program that is not lively after this many inputs gives way to another.
const INPUTS_ON_PROBATION: usize = 10;

/// For 400 programs: about half of what is found today.
const MINIMUMS: &[(Kind, usize)] = &[
    (Kind::Scev, 1000),
    (Kind::RecurrenceScev, 1000),
    (Kind::SignedRange, 1000),
    (Kind::UnsignedRange, 1000),
    (Kind::KnownBits, 300),
    (Kind::Address, 100),
    (Kind::RecurrenceAddress, 50),
    (Kind::ConstantCount, 20),
    (Kind::SymbolicCount, 50),
    (Kind::SymbolicMax, 10),
    (Kind::ConstantMax, 100),
    (Kind::TripMultiple, 10),
    (Kind::NoAlias, 50),
    (Kind::MustAlias, 10),
    (Kind::PartialAlias, 10),
    (Kind::ConditionalCount, 10),
    (Kind::ConditionalAddress, 10),
    (Kind::AssumedUnchanged, 10),
    (Kind::AssumedNoWrap, 5),
    (Kind::AssumedPositive, 1),
    (Kind::ProvedAssumption, 2),
    (Kind::EndlessProgram, 30),
    (Kind::PromotedProgram, 60),
];

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn check_seed(seed: u64) -> Result<Tally, String> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    'programs: loop {
        let program = generate::program(&mut rng);
        let (mut trial, mut fuel_used) = (Trial::new(&program), 0);
        for count in 1..=INPUTS_PER_PROGRAM {
            fuel_used += trial.try_inputs(Inputs::random(&program, &mut rng), FUEL_PER_RUN);
            let is_spent = fuel_used > FUEL_PER_PROGRAM;
            if (is_spent || count == INPUTS_ON_PROBATION) && !trial.is_lively() {
                continue 'programs;
            }
            if is_spent {
                break;
            }
        }
        let has_slots = program.values.iter().any(|value| matches!(value.op, Op::Slot(_)));
        // With its slots kept, a program offers few claims but those about aliases.
        let keep_slots = has_slots && seed.is_multiple_of(4);
        return trial.check(keep_slots).map_err(|failure| format!("seed {seed}, {failure}"));
    }
}

#[test]
fn every_claim_about_a_random_program_holds() {
    let (first, count) = (setting("LOOPFACTS_SEED", 0), setting("LOOPFACTS_PROGRAMS", DEFAULT_PROGRAMS));
    let tally = check_all(&(first..first + count).collect_vec(), |&seed| check_seed(seed));
    // A shorter run serves to repeat one failure, and cannot be expected to meet every kind of claim.
    if count >= DEFAULT_PROGRAMS {
        tally.assert_at_least(MINIMUMS);
    }
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_the_random_programs() {
    for seed in 0..300 {
        let text = generate::program(&mut ChaCha8Rng::seed_from_u64(seed)).to_string();
        let run =
            assert_cmd::Command::new("llvm-as-22").arg("--disable-output").write_stdin(text.clone()).assert();
        run.append_context("program", text).success();
    }
}
