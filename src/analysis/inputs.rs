//! Base facts as the input relations of the stages. Unreachable code is left out.

use itertools::{Itertools, chain};
use loopfacts_core::sorting::Ordered;
use loopfacts_core::summary::Behaviour;
use rustc_hash::FxHashSet;

use crate::facts::{self, Flag};
use crate::flow;
use crate::model::{Block, Edge, Function, Loop, Value, Wave, rows_with};
use crate::rules::Solved;
use crate::rules::forms::Forms;
use crate::rules::ranges::Ranges;
use crate::rules::reasons::Reasons;
use crate::rules::structure::Structure;

/// Past this product of a loop's header phis and its blocks, the phis are not followed round the loop.
const MAX_FOLLOWED: usize = 20_000;
/// Past this product of a loop's instructions and its levels, its values are blamed without a look at their operands.
const MAX_BLAMED: usize = 250_000;

/// A column of a base relation, as the rules see it.
pub(super) trait Lift<'a> {
    type Lifted;

    /// `None` for what lies in unreachable code.
    fn lift(self, function: &'a Function<'a>) -> Option<Self::Lifted>;
}

impl<'a> Lift<'a> for facts::Value {
    type Lifted = Value<'a>;

    fn lift(self, function: &'a Function<'a>) -> Option<Value<'a>> {
        Some(function.value(self)).filter(|value| value.is_live())
    }
}

impl<'a> Lift<'a> for facts::Block {
    type Lifted = Block<'a>;

    fn lift(self, function: &'a Function<'a>) -> Option<Block<'a>> {
        Some(function.block(self)).filter(|block| block.is_reachable())
    }
}

macro_rules! lift_unchanged {
    ($($type:ty),*) => {$(
        impl<'a> Lift<'a> for $type {
            type Lifted = Self;

            fn lift(self, _: &'a Function<'a>) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}

lift_unchanged!(u32, u64, u128, i128, Flag, facts::Symbol, facts::BinaryOp, facts::UnaryOp, facts::Predicate);
lift_unchanged!(facts::Operator, facts::NanOutcome, facts::Memory, facts::Effect, facts::AccessKind);

macro_rules! lift_rows {
    ($(($($column:ident $index:tt),+))*) => {$(
        impl<'a, $($column: Lift<'a>),+> Lift<'a> for ($($column,)+) {
            type Lifted = ($($column::Lifted,)+);

            fn lift(self, function: &'a Function<'a>) -> Option<Self::Lifted> {
                Some(($(self.$index.lift(function)?,)+))
            }
        }
    )*};
}

lift_rows!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

pub(super) fn lifted<'a, Row: Lift<'a> + Copy>(
    function: &'a Function<'a>,
    rows: &'a [Row],
) -> impl Iterator<Item = Row::Lifted> {
    rows.iter().filter_map(move |row| row.lift(function))
}

fn phi_inputs<'a>(function: &'a Function<'a>) -> impl Iterator<Item = (Value<'a>, Edge<'a>, Value<'a>)> {
    lifted(function, &function.facts.phi_input)
        .filter_map(|(phi, from, input)| Some((phi, from.to(phi.block()?), input)))
}

/// Runs the structure rules, and gives the function the guards that they find.
pub(super) fn solved_structure<'a>(function: &'a Function<'a>) -> Solved<Structure<'a>> {
    let rules = structure(function).solved(function);
    function.set_guards(&rules.guard, &rules.edge_guard);
    rules
}

fn structure<'a>(function: &'a Function<'a>) -> Structure<'a> {
    let facts = function.facts;
    let edges = lifted(function, &facts.edge).filter(|(from, _)| from.innermost_loop().is_some());
    let is_eventful = |flag: Flag| matches!(flag, Flag::MayNotReturn | Flag::Volatile | Flag::Atomic);
    let mut rules = Structure::default();
    rules.natural_loop = function.loops().map(|l| (l,)).collect();
    rules.edge = edges.map(|(from, to)| (from.to(to),)).collect();
    rules.branch = lifted(function, &facts.branch).collect();
    rules.switch = lifted(function, &facts.switch).collect();
    rules.switch_case = lifted(function, &facts.switch_case).collect();
    rules.dead_end = lifted(function, &facts.dead_end).collect();
    rules.latch_must_progress = lifted(function, &facts.latch_must_progress).collect();
    rules.logic = lifted(function, &facts.binary).filter(|row| row.0.width() == 1).collect();
    rules.unary = lifted(function, &facts.unary).collect();
    rules.compare = lifted(function, &facts.compare).collect();
    rules.select = lifted(function, &facts.select).collect();
    rules.phi_input = phi_inputs(function).collect();
    rules.overflow = lifted(function, &facts.overflow).collect();
    if !rules.overflow.is_empty() {
        add_checked_operations(function, &mut rules);
    }
    rules.assume = lifted(function, &facts.assume).collect();
    rules.flag = lifted(function, &facts.flag).filter(|row| is_eventful(row.1)).collect();
    rules.memory_effect =
        lifted(function, &facts.memory_effect).filter(|row| row.0.innermost_loop().is_some()).collect();
    let allocations = facts.added.behaviours.iter().filter(|row| row.1 == Behaviour::Allocates);
    rules.allocates = allocations.filter_map(|row| (row.0,).lift(function)).collect();
    rules.declared_range = lifted(function, &facts.declared_range).collect();
    rules.alignment = lifted(function, &facts.alignment).collect();
    rules
}

fn add_checked_operations<'a>(function: &'a Function<'a>, rules: &mut Structure<'a>) {
    let checked: FxHashSet<_> = rules.overflow.iter().map(|&(_, op, _, x, y)| (op, x, y)).collect();
    rules.guarded_operation = lifted(function, &function.facts.binary)
        .filter(|&(_, op, x, y)| checked.contains(&(op, x, y)))
        .collect();
    let results: FxHashSet<Value<'a>> = rules.guarded_operation.iter().map(|row| row.0).collect();
    let by_phis = rules.phi_input.iter().map(|&(_, edge, input)| (input, edge));
    let users =
        function.live_values().filter(|user| !user.is_phi()).filter_map(|user| Some((user, user.block()?)));
    let by_others =
        users.flat_map(|(user, block)| user.operands().map(move |operand| (operand, block.to(block))));
    rules.use_on = by_phis.chain(by_others).filter(|row| results.contains(&row.0)).collect();
}

/// The range rules for the values that are visited. Also says whether some phi is in a loop too large to
/// be followed.
pub(super) fn ranges<'a>(function: &'a Function<'a>, first: Wave<'a>) -> (Ranges<'a>, bool) {
    let mut rules = Ranges::default();
    rules.visited = first.all_values().filter(|it| it.innermost_loop().is_some()).map(|it| (it,)).collect();
    rules.wave = vec![(first,)];

    let mut blocks = vec![0; function.flow.loops.len()];
    let reachable = function.flow.graph.order().iter().map(|&block| function.block(block));
    reachable.flat_map(Block::loops).for_each(|l| blocks[l.id.index()] += 1);
    let phis = rules.visited.iter().filter(|row| row.0.is_phi());
    let header_phis =
        phis.filter_map(|&(phi,)| Some((phi.block()?.headed_loop()?, phi))).ordered().collect_vec();
    let by_loop = header_phis.chunk_by(|a, b| a.0 == b.0);
    rules.followed = by_loop
        .filter(|phis| phis.len() * blocks[phis[0].0.id.index()] <= MAX_FOLLOWED)
        .flatten()
        .copied()
        .collect();
    let is_cut = rules.followed.len() < header_phis.len();
    (rules, is_cut)
}

/// The rules for forms, still with no value ready. So they only decompose.
pub(super) fn steps<'a>(function: &'a Function<'a>) -> Forms<'a> {
    let (mut rules, facts) = (Forms::default(), function.facts);
    let ids = chain!(facts.binary.iter().map(|row| row.0), facts.unary.iter().map(|row| row.0));
    let ids = ids.chain(facts.gep_index.iter().map(|row| row.0).dedup());
    rules.computed = ids.filter_map(|id| (id,).lift(function)).collect();
    rules
}

pub(super) fn forms<'a>(function: &'a Function<'a>, structure: &Structure<'a>, first: Wave<'a>) -> Forms<'a> {
    let mut rules = steps(function);
    rules.wave = vec![(first,)];
    rules.choice = structure.choice.clone();
    let described: FxHashSet<Value<'a>> = structure
        .choice
        .iter()
        .map(|row| row.0)
        .chain(structure.cyclic_phi.iter().map(|row| row.0))
        .collect();
    let phis = structure.phi_input.iter().map(|row| row.0).dedup();
    rules.merge =
        phis.filter(|phi| !phi.is_header_phi() && !described.contains(phi)).map(|phi| (phi,)).collect();
    rules
}

/// The rules for reasons, still without accesses and tests to examine.
pub(super) fn reasons<'a>(function: &'a Function<'a>, structure: &Structure<'a>) -> Reasons<'a> {
    let facts = function.facts;
    let is_pure_intrinsic = |call: Value<'a>| {
        call.is_intrinsic() && rows_with(&facts.memory_effect, call.id, |row| row.0).is_empty()
    };
    let calls = lifted(function, &facts.call)
        .filter(|&(call, _)| call.innermost_loop().is_some() && !is_pure_intrinsic(call));
    let mut rules = Reasons::default();
    rules.vast = vast_loops(function);
    rules.call = calls.map(|row| (row.0,)).collect();
    rules.returns_with = structure.returns_with.clone();
    rules
}

pub(super) fn vast_loops<'a>(function: &'a Function<'a>) -> Vec<(Loop<'a>,)> {
    if function.facts.instruction.len() * flow::MAX_DEPTH as usize <= MAX_BLAMED {
        return Vec::new();
    }
    let mut extents = vec![(0, 0); function.flow.loops.len()];
    for block in function.flow.graph.order().iter().map(|&block| function.block(block)) {
        for (levels, l) in (1..).zip(block.loops()) {
            let (instructions, deepest) = &mut extents[l.id.index()];
            (*instructions, *deepest) =
                (*instructions + block.terminator().position() as usize + 1, levels.max(*deepest));
        }
    }
    function.loops().zip(extents).filter(|(_, it)| it.0 * it.1 > MAX_BLAMED).map(|(l, _)| (l,)).collect()
}
