//! Runs the stages of the rules on functions, and gathers what they find.

mod aliasing;
mod counting;
mod decomposition;
mod dependences;
mod evolution;
mod findings;
mod first_round;
mod forwarding;
mod inputs;
mod pairs;
mod predicated;
mod reasons;
mod regions;
mod stages;
mod stopwatch;
mod survey;
mod visits;
mod work;

use std::iter::zip;

use bumpalo::Bump;
pub use decomposition::Placement;
pub use dependences::Concurrency;
pub use evolution::MAX_SOLVING_PASSES;
pub use findings::{AccessFindings, AliasFinding, Conditional, Limit, LoopFindings, Movement, Proof};
pub use first_round::FirstRound;
pub use forwarding::{reaching_writes, with_loaded_values};
use itertools::Itertools;
use loopfacts_core::{algebra, facts, flow, model, polyhedra};
use loopfacts_rules as rules;
pub use pairs::MAX_GROUP;
pub use regions::{Region, Statement, Subscripted};
pub use stopwatch::{Stage, Stopwatch};
pub use work::{Estimator, LoopWork, Workload};

use crate::algebra::Algebra;
use crate::facts::FunctionFacts;
use crate::model::{Access, Function, Loop, Value};
use crate::rules::Solved;
use crate::rules::structure::Structure;

const ARENA_BYTES_PER_VALUE: usize = 400;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Also trust type-based and scoped alias metadata.
    pub strict_aliasing: bool,
    /// Take no assumption as proved because the source language demands it.
    pub no_language_proofs: bool,
    pub depth: Depth,
    pub left_out: LeftOut,
}

impl Options {
    /// All about counts and addresses, which is what strength reduction and summaries read.
    pub fn for_addresses() -> Self {
        Options {
            depth: Depth::Aliases,
            left_out: LeftOut { pairs: true, ..LeftOut::default() },
            ..Options::default()
        }
    }
}

/// The answers that nobody will read, though the depth has them.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeftOut {
    /// The list of each value's formula and range.
    pub values: bool,
    /// The verdicts on nearby pairs.
    pub pairs: bool,
    /// Strides, reasons, conditional answers and overlaps. Regions need them.
    pub strides: bool,
    /// The formulae and ranges of a function that has no loop.
    pub straight_code: bool,
}

/// How far the stages run. Each depth has the findings of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Loops, dominators and guards.
    Structure,
    /// Ranges, scalar evolutions, counts, strides, and the reasons for missing ones.
    Scalars,
    /// Conditional answers and alias verdicts.
    Aliases,
    Regions,
    #[default]
    Dependences,
    /// Those from each loop to the next, which no report shows.
    Neighbours,
}

/// All that is known of one function. The forms and ranges of values are asked of `function`'s handles.
pub struct Analysis<'a> {
    pub function: &'a Function<'a>,
    pub options: Options,
    /// Indexed by loop, so that outer loops come before their inner ones.
    pub loops: Vec<LoopFindings<'a>>,
    /// Indexed by the accesses' numbers.
    pub accesses: Vec<AccessFindings<'a>>,
    /// What the calls in loops touch, numbered on from the accesses.
    pub touches: Vec<Access<'a>>,
    /// Nearby pairs that have a verdict, in order.
    pub aliases: Vec<AliasFinding<'a>>,
    /// In the order of their first loops' headers.
    pub regions: Vec<Region<'a>>,
    /// The limits that made some answers less precise.
    pub limits: Vec<Limit>,
    /// Each loop with the calls in which its error exits end, unless those are never taken.
    errors: Vec<(Loop<'a>, Value<'a>)>,
    structure: Box<Solved<Structure<'a>>>,
}

/// Analyses one function's normalized, valid facts. The findings live only as long as the call of `consume`.
pub fn analyze<R>(facts: &FunctionFacts, options: Options, consume: impl FnOnce(&Analysis<'_>) -> R) -> R {
    run(&[facts], options, &Stopwatch::default(), false, |all| consume(&all[0]))
}

/// Like `analyze` on each function, and adds the time of each stage to the stopwatch.
///
/// The rules' code is larger than a processor's cache. So small functions go through each stage together, which
/// changes no result.
pub fn analyze_together<R>(
    functions: &[&FunctionFacts],
    options: Options,
    stopwatch: &Stopwatch,
    consume: impl FnOnce(&[Analysis<'_>]) -> R,
) -> R {
    run(functions, options, stopwatch, false, consume)
}

/// Like `analyze`, and keeps a journal of the rules that fire.
pub fn analyze_with_journal<R>(
    facts: &FunctionFacts,
    options: Options,
    consume: impl FnOnce(&Analysis<'_>) -> R,
) -> R {
    run(&[facts], options, &Stopwatch::default(), true, |all| consume(&all[0]))
}

/// Finds only the ranges that follow from operations and guards.
pub fn with_ranges<R>(facts: &FunctionFacts, consume: impl for<'a> FnOnce(&'a Function<'a>) -> R) -> R {
    let arena = Bump::with_capacity(ARENA_BYTES_PER_VALUE * facts.value.len());
    let algebra = Algebra::new(&arena, 0);
    let function = Function::new(facts, &algebra);
    evolution::Evolution::only_ranges(&function, &stages::structure(&function));
    consume(&function)
}

fn run<R>(
    all_facts: &[&FunctionFacts],
    options: Options,
    stopwatch: &Stopwatch,
    keeps_journal: bool,
    consume: impl FnOnce(&[Analysis<'_>]) -> R,
) -> R {
    let arena =
        Bump::with_capacity(all_facts.iter().map(|facts| ARENA_BYTES_PER_VALUE * facts.value.len()).sum());
    let algebras = all_facts.iter().map(|facts| Algebra::new(&arena, facts.value.len())).collect_vec();
    let mut functions =
        zip(all_facts, &algebras).map(|(facts, algebra)| Function::new(facts, algebra)).collect_vec();
    functions.iter_mut().for_each(|function| function.journal = keeps_journal.then(Default::default));
    consume(&stages::run(&functions, options, stopwatch))
}
