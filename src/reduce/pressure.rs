//! How many registers the rest of a function wants to keep while a loop runs.

use rustc_hash::FxHashMap;

use super::body::{is_global, is_stack_slot, operands};
use crate::model::{Block, Function, Value};

/// By the rank of a block, about how many scalars live through it. Each is taken to live until its last use in that
/// order, or the end of the outer loops around that use.
pub fn passing<'a>(function: &'a Function<'a>) -> Vec<usize> {
    let graph = &function.flow.graph;
    let rank = |block: Block<'a>| graph.rank(block.id) as usize;
    let mut loop_ends = vec![0; function.flow.loops.len()];
    for block in graph.order().iter().map(|&id| function.block(id)) {
        block.loops().for_each(|l| loop_ends[l.id.index()] = rank(block));
    }
    let needs_register = |x: Value<'a>| x.constant().is_none() && !is_stack_slot(x) && !is_global(x);
    let mut ends = FxHashMap::<Value<'a>, usize>::default();
    for (user, x, from) in operands(function).filter(|it| needs_register(it.1)) {
        let Some(block) = from.or(user.block()) else { continue };
        let around = block.loops().take_while(|l| !l.defines(x)).filter(|l| !l.is_leaf()).last();
        let end = ends.entry(x).or_default();
        *end = around.map_or(rank(block), |l| loop_ends[l.id.index()]).max(*end);
    }
    let mut changes = vec![0isize; graph.order().len()];
    for (x, end) in ends {
        changes[x.block().map_or(0, |it| rank(it) + 1).min(end)] += 1;
        changes[end] -= 1;
    }
    (1..changes.len()).for_each(|at| changes[at] += changes[at - 1]);
    changes.into_iter().map(isize::unsigned_abs).collect()
}
