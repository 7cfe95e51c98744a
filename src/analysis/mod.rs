//! Runs the stages of the rules on one function, and gathers what they find.

mod aliasing;
mod counting;
mod decomposition;
mod dependences;
mod evolution;
mod findings;
mod first_round;
mod inputs;
mod pairs;
mod regions;
mod stages;
mod survey;
mod turns;

use bumpalo::Bump;
pub use decomposition::Placement;
pub use dependences::Concurrency;
pub use evolution::MAX_SOLVING_PASSES;
pub use findings::{AccessFindings, AliasFinding, Conditional, Limit, LoopFindings, Movement, Proof};
pub use first_round::FirstRound;
pub use regions::{Region, Statement, Subscripted};
pub use stages::{Stage, Stopwatch};

use crate::algebra::Algebra;
use crate::facts::FunctionFacts;
use crate::model::Function;
use crate::rules::structure::Structure;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Also trust type-based and scoped alias metadata.
    pub strict_aliasing: bool,
}

/// All that is known of one function. The forms and ranges of values are asked of `function`'s handles.
pub struct Analysis<'a> {
    pub function: &'a Function<'a>,
    pub options: Options,
    /// Indexed by loop, so that outer loops come before their inner ones.
    pub loops: Vec<LoopFindings<'a>>,
    /// Indexed by the accesses' numbers.
    pub accesses: Vec<AccessFindings<'a>>,
    /// Nearby pairs that have a verdict, in order.
    pub aliases: Vec<AliasFinding<'a>>,
    /// In the order of their first loops' headers.
    pub regions: Vec<Region<'a>>,
    /// The limits that made some answers less precise.
    pub limits: Vec<Limit>,
    structure: Structure<'a>,
}

/// Analyses one function's normalized facts. The findings live only as long as the call of `consume`.
pub fn analyze<R>(facts: &FunctionFacts, options: Options, consume: impl FnOnce(&Analysis<'_>) -> R) -> R {
    analyze_timed(facts, options, &Stopwatch::default(), consume)
}

/// Like `analyze`, and adds the time of each stage to the stopwatch.
pub fn analyze_timed<R>(
    facts: &FunctionFacts,
    options: Options,
    stopwatch: &Stopwatch,
    consume: impl FnOnce(&Analysis<'_>) -> R,
) -> R {
    run(facts, options, stopwatch, false, consume)
}

/// Like `analyze`, and keeps a journal of the rules that fire.
pub(crate) fn analyze_with_journal<R>(
    facts: &FunctionFacts,
    options: Options,
    consume: impl FnOnce(&Analysis<'_>) -> R,
) -> R {
    run(facts, options, &Stopwatch::default(), true, consume)
}

fn run<R>(
    facts: &FunctionFacts,
    options: Options,
    stopwatch: &Stopwatch,
    keeps_journal: bool,
    consume: impl FnOnce(&Analysis<'_>) -> R,
) -> R {
    let arena = Bump::with_capacity(facts.value.len() * 128);
    let algebra = Algebra::new(&arena, facts.value.len());
    let mut function = Function::new(facts, &algebra);
    function.journal = keeps_journal.then(Default::default);
    consume(&findings::gather(&function, options, stopwatch))
}
