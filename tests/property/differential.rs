//! Holds the rules' first round and the imperative versions equal.
//!
//! `LOOPFACTS_MODULES=a.ll:b.ll` compares them on those modules in place of the cases.

use std::fmt::Debug;
use std::path::PathBuf;

use bumpalo::Bump;
use itertools::Itertools;
use loopfacts_analysis::{FirstRound, Movement};
use loopfacts_core::algebra::Algebra;
use loopfacts_core::facts::FunctionFacts;
use loopfacts_core::model::{Access, Function};
use loopfacts_input::ir;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::imperative::{affinity, decomposition, evolution};
use crate::property::claims::{Kind, Tally};
use crate::property::random::setting;
use crate::property::trial::{Trial, check_all};

fn equal<T: Ord + Debug>(
    what: &str,
    by_rules: impl IntoIterator<Item = T>,
    by_hand: impl IntoIterator<Item = T>,
) -> Result<usize, String> {
    let (by_rules, by_hand) =
        (by_rules.into_iter().sorted().collect_vec(), by_hand.into_iter().sorted().collect_vec());
    match by_rules.iter().zip_longest(&by_hand).find(|pair| pair.both().is_none_or(|(a, b)| a != b)) {
        Some(pair) => Err(format!("the rules and the imperative {what} differ: {pair:?}")),
        None => Ok(by_rules.len()),
    }
}

fn compare(facts: &FunctionFacts) -> Result<Tally, String> {
    let (arena, mut tally) = (Bump::new(), Tally::default());
    let algebra = Algebra::new(&arena, 0);
    let functions = [(); 2].map(|()| Function::new(facts, &algebra));
    let [rules, twin] = [0, 1].map(|at| FirstRound::new(&functions[at]));
    equal("decomposition", rules.decompose(), decomposition::run(rules.function))?;
    let [by_rules, by_hand] = [rules.evolve(), evolution::run(&twin)]
        .map(|all| all.into_iter().map(|(value, form)| (value.id, form)));
    tally.add(Kind::Scev, equal("evolution", by_rules, by_hand)?);
    let flat = |(access, it): (Access, Movement<'_>)| {
        format!("{:?}", (access.number, it.of, it.class, it.stride, it.reason))
    };
    tally.add(
        Kind::Address,
        equal(
            "affinity",
            rules.classify().into_iter().map(flat),
            affinity::run(&rules).into_iter().map(flat),
        )?,
    );
    Ok(tally)
}

#[test]
fn both_agree_on_the_cases() {
    let cases = || {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
        folder
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension() == Some("ll".as_ref()))
            .collect()
    };
    let paths: Vec<PathBuf> = std::env::var_os("LOOPFACTS_MODULES")
        .map_or_else(cases, |list| std::env::split_paths(&list).collect());
    let tally = paths.iter().fold(Tally::default(), |tally, path| {
        let text = std::fs::read_to_string(path).unwrap();
        let module = ir::Module::parse(&text).unwrap();
        tally.merge(check_all(&(0..module.functions().len()).collect_vec(), |&function| {
            let mut facts = module.lower(function, ir::Options::default()).unwrap().facts;
            facts.normalize();
            compare(&facts).map_err(|failure| {
                format!("{} of {}, analysed: {failure}", facts.function_name(), path.display())
            })
        }))
    });
    tally.assert_at_least(&[(Kind::Scev, 1000), (Kind::Address, 100)]);
}

#[test]
fn both_agree_on_random_programs() {
    let (first, count) = (setting("LOOPFACTS_SEED", 0), setting("LOOPFACTS_PROGRAMS", 400));
    let tally = check_all(&(first..first + count).collect_vec(), |&seed| {
        let program = crate::property::generate::program(&mut ChaCha8Rng::seed_from_u64(seed));
        compare(&Trial::new(&program).lower(false)?)
            .map_err(|failure| format!("seed {seed}, analysed:\n{program}\n{failure}"))
    });
    tally.assert_at_least(&[(Kind::Scev, 10 * count as usize)]);
}
