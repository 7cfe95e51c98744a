//! What the stages find, by loop and by access.

use itertools::Itertools;

use super::counting::Counted;
use super::{Analysis, Concurrency, Options, Subscripted, pairs};
use crate::algebra::Expr;
use crate::model::{Access, Assumption, Function, Loop, ScevPredicate, ScevPredicates, Value};
use crate::rules::Solved;
use crate::rules::aliases::{Pair, Rule, Verdict};
use crate::rules::counts::Method;
use crate::rules::reasons::{Blame, Class};
use crate::rules::regions::Obstacle;
use crate::rules::structure::Structure;

pub struct LoopFindings<'a> {
    pub of: Loop<'a>,
    /// How often the back edges are taken.
    pub count: Option<(Expr<'a>, Method)>,
    pub symbolic_max: Option<Expr<'a>>,
    pub constant_max: Option<u128>,
    /// Divides the count plus 1.
    pub trip_multiple: Option<u128>,
    /// Only where there is no count, or where error paths make that another.
    pub conditional: Option<Conditional<'a>>,
    /// Present exactly where there is no count.
    pub reason: Option<Blame<'a>>,
    /// Arrays of the loop itself, one of them written, that nothing tells apart.
    pub may_overlap: Vec<(Value<'a>, Value<'a>)>,
    /// The region that holds the loop, as an index.
    pub region: Option<usize>,
    /// Empty exactly where there is a region.
    pub obstacles: Vec<Obstacle<'a>>,
    pub concurrency: Concurrency<'a>,
    /// Those that lie in no inner loop: the call that reports a failure, and whether it is never reached.
    pub bounds_checks: Vec<(Value<'a>, bool)>,
}

pub struct AccessFindings<'a> {
    pub access: Access<'a>,
    /// One for each loop around the access, innermost first.
    pub movements: Vec<Movement<'a>>,
    /// The address as a recurrence of the innermost loop in which it is none without assumptions.
    pub conditional: Option<Conditional<'a>>,
    pub subscripted: Option<Subscripted<'a>>,
    /// The bound of a declared subscript that its loops refute.
    pub overrun: Option<Assumption<'a>>,
}

#[derive(Clone, Copy)]
pub struct Movement<'a> {
    pub of: Loop<'a>,
    pub class: Class,
    /// In bytes, where the address is affine.
    pub stride: Option<Expr<'a>>,
    /// Where it is not.
    pub reason: Option<Blame<'a>>,
}

pub struct Conditional<'a> {
    pub of: Loop<'a>,
    pub answer: Expr<'a>,
    pub assumed: ScevPredicates<'a>,
    pub assumptions: Vec<(ScevPredicate<'a>, Proof)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Proof {
    Open,
    /// Proved by trusting alias metadata.
    ByMetadata,
    /// The source language forbids it to be false.
    ByLanguage,
    Proved,
}

impl Proof {
    pub fn is_proved(self) -> bool {
        self >= Proof::ByLanguage
    }
}

#[derive(Clone, Copy)]
pub struct AliasFinding<'a> {
    pub first: Access<'a>,
    pub second: Access<'a>,
    pub verdict: Verdict,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Limit {
    /// Some formula was too large, and its value stands for itself.
    ExpressionSize,
    /// Loops nested deeper than `flow::MAX_DEPTH` are not loops.
    LoopDepth,
    /// The stages had not settled after their last round, proofs used up their steps, or a loop was too large to
    /// follow its phis.
    Effort,
    /// Accesses far apart in one loop or block were not paired, or too many pairs were not split into all their cases.
    AliasPairs,
    /// A loop was too large for subscripts and dependences.
    RegionSize,
    /// The accesses of a loop were too many to compare.
    DependencePairs,
}

impl<'a> LoopFindings<'a> {
    /// The symbolic maximum, or else the constant one.
    pub fn upper_bound(&self) -> Option<Expr<'a>> {
        let constant = |most: u128| {
            self.of.function.algebra.constant(most, if most > u64::MAX.into() { 128 } else { 64 })
        };
        self.symbolic_max.or(self.constant_max.map(constant))
    }
}

impl Conditional<'_> {
    pub(super) fn can_hold(&self) -> bool {
        self.assumed.all().iter().all(|it| it.can_hold())
    }

    /// That of the weakest assumption.
    pub fn proof(&self) -> Proof {
        self.assumptions.iter().map(|&(_, proof)| proof).min().unwrap_or(Proof::Proved)
    }
}

impl<'a> From<&(Pair<'a>, Verdict, Rule)> for AliasFinding<'a> {
    fn from(&(pair, verdict, rule): &(Pair<'a>, Verdict, Rule)) -> Self {
        AliasFinding { first: pair.first, second: pair.second, verdict, rule }
    }
}

impl<'a> Analysis<'a> {
    /// The counts and the accesses, with nothing yet from the later stages.
    pub(super) fn new(
        function: &'a Function<'a>,
        options: Options,
        structure: Box<Solved<Structure<'a>>>,
        counts: &Counted<'a>,
    ) -> Self {
        let unknown = |access| AccessFindings {
            access,
            movements: Vec::new(),
            conditional: None,
            subscripted: None,
            overrun: None,
        };
        let accesses = pairs::accesses(function);
        Analysis {
            function,
            options,
            loops: counted(function, counts),
            touches: pairs::touches(function, accesses.len() as u32),
            accesses: accesses.into_iter().map(unknown).collect(),
            aliases: Vec::new(),
            regions: Vec::new(),
            limits: Vec::new(),
            errors: Vec::new(),
            structure,
        }
    }

    /// Each with its instruction.
    pub(super) fn accesses_in_loops(&self) -> Vec<(Value<'a>, Access<'a>)> {
        let in_loops = self.accesses.iter().filter(|it| it.access.block.innermost_loop().is_some());
        in_loops.map(|it| (it.access.instruction, it.access)).collect()
    }
}

fn counted<'a>(function: &'a Function<'a>, counts: &Counted<'a>) -> Vec<LoopFindings<'a>> {
    let unknown = |of: Loop<'a>| LoopFindings {
        of,
        count: None,
        symbolic_max: None,
        constant_max: of.most_back_edges(),
        trip_multiple: None,
        conditional: None,
        reason: None,
        may_overlap: Vec::new(),
        region: None,
        obstacles: Vec::new(),
        concurrency: Concurrency::default(),
        bounds_checks: Vec::new(),
    };
    let mut loops = function.loops().map(unknown).collect_vec();
    counts
        .loop_count
        .iter()
        .for_each(|(l, count)| loops[l.id.index()].count = Some((count.value, count.method)));
    counts.symbolic_bound.iter().for_each(|&(l, bound)| loops[l.id.index()].symbolic_max = Some(bound));
    counts.trip_multiple.iter().for_each(|&(l, multiple)| loops[l.id.index()].trip_multiple = Some(multiple));
    loops
}
