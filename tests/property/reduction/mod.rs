//! Runs random programs before and after strength reduction.
//!
//! Half of the loops get formulae drawn at random from their candidates, so that the test does not depend
//! on what the cost model likes. `LOOPFACTS_PROGRAMS` and `LOOPFACTS_SEED` apply here too.

mod counted;
mod reread;

use std::collections::BTreeMap;

use itertools::Itertools;
use loopfacts_analysis as analysis;
use loopfacts_core::facts::{Block, UnaryOp};
use loopfacts_input::ir;
use loopfacts_reduce::{Reduction, Target};
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::property::generate;
use crate::property::machine::{self, Discard, Ending, Inputs, Trace, Word};
use crate::property::program::{Id, Op, Program};
use crate::property::random::setting;

const DEFAULT_PROGRAMS: u64 = 600;
const INPUTS_PER_PROGRAM: usize = 24;
const FUEL: usize = 800;

/// The rewritten text, and the rules that made its formulae.
fn reduced(text: &str, rng: &mut ChaCha8Rng) -> (String, Vec<&'static str>) {
    let names = Target::shipped_names().collect_vec();
    let target = Target::shipped(names[rng.random_range(0..names.len())]).unwrap();
    let module = ir::Module::parse(text).unwrap();
    let mut facts = module.lower(0, ir::Options { keep_slots: true }).unwrap().facts;
    facts.normalize();
    let mut rules = Vec::new();
    let patch = analysis::analyze(&facts, analysis::Options::default(), |analysis| {
        let mut reduction = Reduction::of(analysis, &target);
        for plan in reduction.loops.iter_mut().filter_map(|it| it.outcome.as_mut().ok()) {
            plan.is_rewritten = rng.random_bool(0.9);
            let is_random = rng.random_bool(0.5);
            for group in &mut plan.groups {
                if is_random {
                    // Each rule is as likely as any other, however few formulae it made.
                    let origin = group.candidates.iter().map(|it| it.origin).dedup().choose(rng).unwrap();
                    group.chosen =
                        group.candidates.iter().positions(|it| it.origin == origin).choose(rng).unwrap();
                }
                rules.extend(plan.is_rewritten.then(|| <&str>::from(group.chosen().origin)));
            }
        }
        reduction.patch()
    });
    (module.with_bodies(&[module.patch(0, &patch).unwrap()]), rules)
}

#[derive(Debug, PartialEq)]
enum Event {
    Enters(Block),
    /// An instruction other than a phi, with its operands.
    Runs(Id, Vec<Word>),
}

fn events(program: &Program, trace: &Trace) -> Vec<Event> {
    let (mut values, mut results, mut events) = (trace.initial.clone(), trace.results.iter(), Vec::new());
    for &number in &trace.path {
        let block = &program.blocks[number.index()];
        events.push(Event::Enters(number));
        for (&id, &result) in block.phis.iter().chain(&block.body).zip(&mut results) {
            let value = &program.values[id];
            if !matches!(value.op, Op::Phi(_)) {
                events.push(Event::Runs(id, value.operands.iter().map(|&it| values[it]).collect()));
            }
            values[id] = result;
        }
    }
    events
}

/// Each remaining instruction must see what it saw before, provenance included, unless that was poison.
/// Says whether the inputs allowed a comparison.
fn compare(before: &Program, after: &Program, inputs: &Inputs) -> Result<bool, String> {
    let Ok(old) = machine::run(before, &before.flow(), inputs, &mut { FUEL }) else { return Ok(false) };
    let mut old_events = events(before, &old);
    // From there on the two programs may rightly go different ways.
    let freezes_poison = |event: &Event| matches!(event, Event::Runs(id, operands) if before.values[*id].op == Op::Unary(UnaryOp::Freeze) && operands[0].is_poison);
    if old_events.iter().any(freezes_poison) {
        return Ok(false);
    }
    let is_endless = matches!(old.ending, Ending::Endless(_));
    let new = match machine::run(after, &after.flow(), inputs, &mut (20 * FUEL)) {
        Err(Discard::TooLong) if is_endless => return Ok(false),
        outcome => outcome.map_err(|discard| format!("the rewritten program: {discard:?}"))?,
    };
    let remaining = after.blocks.iter().flat_map(|block| &block.body).collect_vec();
    let is_common = |event: &Event| match event {
        Event::Enters(block) => block.index() < before.blocks.len(),
        Event::Runs(id, _) => *id < before.values.len() && remaining.contains(&id),
    };
    let mut new_events = events(after, &new);
    old_events.retain(is_common);
    new_events.retain(is_common);
    let refines = |old: &Event, new: &Event| match (old, new) {
        (Event::Runs(id, old), Event::Runs(same, new)) => {
            id == same && old.iter().zip(new).all(|(old, new)| old.is_poison || old == new)
        }
        _ => old == new,
    };
    match old_events.iter().zip(&new_events).find(|(old, new)| !refines(old, new)) {
        Some((old, new)) => Err(format!("{old:?} became {new:?}")),
        None if old.ending != new.ending && !is_endless
            || is_endless != matches!(new.ending, Ending::Endless(_)) =>
        {
            Err(format!("{:?} became {:?}", old.ending, new.ending))
        }
        None => Ok(true),
    }
}

/// The rules and the features of the expansion that some run has checked.
fn check_seed(seed: u64) -> Result<Vec<&'static str>, String> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let before =
        if seed.is_multiple_of(2) { generate::program(&mut rng) } else { counted::program(&mut rng) };
    let text = before.to_string();
    let (rewritten, mut covered) = reduced(&text, &mut rng);
    let failure = |cause: String| format!("seed {seed}:\n{text}\nbecame\n{rewritten}\n{cause}");
    let module =
        ir::Module::parse(&rewritten).and_then(|module| module.lower(0, ir::Options::default()).map(drop));
    module.map_err(|error| failure(format!("line {}: {}", error.line, error.cause)))?;
    let Some(after) = reread::reread(&before, &rewritten).filter(|_| rewritten != text) else {
        return Ok(Vec::new());
    };
    let mut has_run = false;
    for _ in 0..INPUTS_PER_PROGRAM {
        let inputs = Inputs::random(&before, &mut rng);
        has_run |= compare(&before, &after, &inputs)
            .map_err(|cause| failure(format!("inputs: {}\n{cause}", inputs.describe(&before))))?;
    }
    let is_added = |word: &&str| rewritten.matches(word).count() > text.matches(word).count();
    covered.extend(["freeze", "preheader", ".entry", "select"].into_iter().filter(is_added));
    Ok(if has_run { covered } else { Vec::new() })
}

#[test]
fn a_reduced_program_does_what_the_original_does() {
    let (first, count) = (setting("LOOPFACTS_SEED", 0), setting("LOOPFACTS_PROGRAMS", DEFAULT_PROGRAMS));
    let (covered, failures): (Vec<_>, Vec<_>) = (first..first + count)
        .into_par_iter()
        .map(check_seed)
        .collect::<Vec<_>>()
        .into_iter()
        .partition_result();
    if let Some(shortest) = failures.iter().min_by_key(|failure| failure.len()) {
        panic!("{} of {count} programs fail\n{shortest}", failures.len());
    }
    let covered: BTreeMap<_, _> = covered.into_iter().flatten().counts().into_iter().collect();
    println!("{covered:?}");
    let wanted = [
        "initial",
        "reassociation",
        "constant_offset",
        "scale",
        "scaled_comparison",
        "widened_comparison",
        "cross_use_offset",
        "shared_recurrence",
        "truncation",
        "freeze",
        "preheader",
        ".entry",
        "select",
    ];
    assert!(
        count < DEFAULT_PROGRAMS || wanted.iter().all(|it| covered.contains_key(it)),
        "only {covered:?} were run"
    );
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_the_reduced_programs() {
    for seed in 0..100 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (text, _) = reduced(&generate::program(&mut rng).to_string(), &mut rng);
        let run =
            assert_cmd::Command::new("llvm-as-22").arg("--disable-output").write_stdin(text.clone()).assert();
        run.append_context("program", text).success();
    }
}
