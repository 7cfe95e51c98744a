//! Loop strength reduction: for each innermost loop, the cheapest formulae for the uses of its induction
//! expressions, and a patch that puts them in. `docs/reduction.md` describes it.

mod body;
mod choice;
mod cost;
mod expansion;
mod narrowing;
mod pressure;
mod rating;
mod setup;
mod solver;
#[cfg(test)]
mod tests;
mod weights;
mod written;

use crate::target::Feature;
pub use crate::target::{Size, Target, TargetError};
pub use cost::{Cost, INSTRUCTION};

use loopfacts_analysis as analysis;
use loopfacts_core::{algebra, facts, model, sorting, target};
use loopfacts_input::ir;
use loopfacts_rules as rules;

use crate::algebra::Atom;
use crate::analysis::Analysis;
use crate::ir::patch::Patch;
use crate::model::{Block, Loop, Value};
use crate::rules::reduction::{Formula, Group, Obstacle, Origin};

/// Of a function's innermost loops, only so many are planned.
const MAX_LOOPS: usize = 1000;

/// What is decided for one function.
pub struct Reduction<'a> {
    /// The innermost loops, each after those that dominate it.
    pub loops: Vec<LoopReduction<'a>>,
}

pub struct LoopReduction<'a> {
    pub of: Loop<'a>,
    pub outcome: Result<Plan<'a>, Obstacle>,
}

/// The formulae of a loop, and the best choice among them.
pub struct Plan<'a> {
    pub groups: Vec<GroupPlan<'a>>,
    /// The cost of the loop as it is written.
    pub before: Cost,
    /// The cost of the chosen formulae.
    pub after: Cost,
    pub is_rewritten: bool,
    /// No limit was hit, so no choice among all the rules' formulae is cheaper.
    pub is_optimal: bool,
    latch: Block<'a>,
    setup: setup::Setup<'a>,
    /// The instructions that the rules looked into.
    opened: Vec<Value<'a>>,
    never_poison: Vec<Atom<'a>>,
    #[cfg(test)]
    problem: solver::Problem,
}

pub struct GroupPlan<'a> {
    pub group: Group<'a>,
    pub candidates: Vec<Candidate<'a>>,
    /// The index of the candidate that a patch uses. Any of them gives a correct program.
    pub chosen: usize,
}

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub formula: Formula<'a>,
    pub origin: Origin,
    pub verdict: Verdict,
    /// The price of the loop with this formula, and the chosen ones for the other groups.
    pub price: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Chosen,
    /// It was in the search, which found nothing cheaper with it.
    Outpriced,
    /// Another formula does with some of its registers, at no higher price.
    Superset,
    /// Another is no worse once the registers that only this group can use are counted in.
    Dominated,
}

impl<'a> GroupPlan<'a> {
    pub fn chosen(&self) -> Candidate<'a> {
        self.candidates[self.chosen]
    }
}

impl<'a> Reduction<'a> {
    /// A patch is only right for the IR if the analysis is of its facts with the stack slots kept.
    pub fn of(analysis: &Analysis<'a>, target: &Target) -> Self {
        if analysis.loops.is_empty() {
            return Reduction { loops: Vec::new() };
        }
        let reduced = |(rank, (of, body)): (usize, (Loop<'a>, body::Body<'a>))| LoopReduction {
            of,
            outcome: match rank {
                ..MAX_LOOPS => choice::plan(&analysis.loops[of.id.index()], &body, target),
                _ => Err(Obstacle::TooManyLoops),
            },
        };
        let bodies = sorting::sorted_by_key(body::bodies(analysis.function), |(of, _)| of.header().time());
        let loops = bodies.into_iter().enumerate().map(reduced).collect();
        Reduction { loops }
    }

    /// The changes that rewrite the loops.
    pub fn patch(&self) -> Patch {
        let plans = self.loops.iter().filter_map(|it| Some((it.of, it.outcome.as_ref().ok()?)));
        expansion::expand(plans.filter(|(_, plan)| plan.is_rewritten))
    }
}
