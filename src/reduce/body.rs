//! One innermost loop's instructions, as the inputs of the rules. The work is in proportion to the loop.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Size, Target};
use crate::facts::{self, AccessKind, Flag};
use crate::model::{Block, Function, Loop, Value, rows_with};
use crate::rules::reduction::Uses;

/// The rules see this many instructions back from the loop.
const LOOK_BACK: usize = 3;

macro_rules! rows {
    ($value:expr, $relation:ident) => {
        rows_with(&$value.function.facts.$relation, $value.id, |row| row.0)
    };
}

/// A user, its operand, and the block of a phi's input.
type Operand<'a> = (Value<'a>, Value<'a>, Option<Block<'a>>);

#[derive(Default)]
pub struct Body<'a> {
    /// In reverse post-order.
    pub blocks: Vec<Block<'a>>,
    pub instructions: Vec<Value<'a>>,
    /// The uses of the loop's scalars, wherever they are.
    uses: Vec<Operand<'a>>,
    /// The loop's uses of scalars from before it.
    pub imports: Vec<Operand<'a>>,
    /// The blocks from which the header is entered, reachable or not.
    entries: Vec<Block<'a>>,
    /// About how many scalars from before it are still needed after it.
    pub passing: usize,
}

pub fn operands<'a>(function: &'a Function<'a>) -> impl Iterator<Item = Operand<'a>> {
    let facts = function.facts;
    let terminator = |block| function.block(block).terminator().id;
    let plain = (facts.binary.iter().flat_map(|&(v, _, x, y)| [(v, x), (v, y)]))
        .chain(facts.compare.iter().flat_map(|&(v, _, x, y)| [(v, x), (v, y)]))
        .chain(facts.select.iter().flat_map(|&(v, c, x, y)| [(v, c), (v, x), (v, y)]))
        .chain(facts.unary.iter().map(|&(v, _, x)| (v, x)))
        .chain(facts.gep.iter().map(|&(v, base, _)| (v, base)))
        .chain(facts.gep_index.iter().map(|&(v, _, index, _)| (v, index)))
        .chain(facts.access.iter().map(|&(v, _, pointer)| (v, pointer)))
        .chain(facts.call_argument.iter().map(|&(v, _, argument)| (v, argument)))
        .chain(facts.branch.iter().map(move |&(block, condition, ..)| (terminator(block), condition)))
        .chain(facts.switch.iter().map(move |&(block, selector, _)| (terminator(block), selector)))
        .chain(
            [
                &facts.derived_pointer,
                &facts.opaque_use,
                &facts.stored_value,
                &facts.access_length,
                &facts.assume,
            ]
            .into_iter()
            .flatten()
            .copied(),
        );
    // An overflow intrinsic has the operands that the facts give to its result's field.
    let plain = plain.map(|(user, x)| (function.value(user), function.value(x), None));
    let inputs = facts
        .phi_input
        .iter()
        .map(|&(phi, from, x)| (function.value(phi), function.value(x), Some(function.block(from))));
    let is_live = |(user, x, from): &Operand<'a>| {
        x.is_scalar() && user.block().is_some_and(Block::is_reachable) && from.is_none_or(Block::is_reachable)
    };
    plain.chain(inputs).filter(is_live)
}

/// The body of each innermost loop.
pub fn bodies<'a>(function: &'a Function<'a>) -> FxHashMap<Loop<'a>, Body<'a>> {
    let mut bodies: FxHashMap<_, _> =
        function.loops().filter(|l| l.is_leaf()).map(|l| (l, Body::default())).collect();
    let mut add =
        |l: Option<Loop<'a>>, add: &dyn Fn(&mut Body<'a>)| l.and_then(|l| bodies.get_mut(&l)).map(add);
    for block in function.flow.graph.order().iter().map(|&id| function.block(id)) {
        add(block.innermost_loop(), &|body| body.blocks.push(block));
    }
    for value in function.facts.instruction.iter().map(|row| function.value(row.0)) {
        add(value.innermost_loop(), &|body| body.instructions.push(value));
    }
    for (from, to) in function.facts.edge.iter().map(|&(from, to)| (function.block(from), function.block(to)))
    {
        add(to.headed_loop().filter(|l| !l.contains(from)), &|body| body.entries.push(from));
    }
    for operand @ (user, x, _) in operands(function) {
        if x.innermost_loop().is_some_and(Loop::is_leaf) && user.opcode() != "extractvalue" {
            add(x.innermost_loop(), &|body| body.uses.push(operand));
        }
        if x.innermost_loop() != user.innermost_loop() && x.constant().is_none() {
            add(user.innermost_loop(), &|body| body.imports.push(operand));
        }
    }
    let passing = super::pressure::passing(function);
    bodies
        .iter_mut()
        .for_each(|(l, body)| body.passing = passing[function.flow.graph.rank(l.header().id) as usize]);
    bodies
}

pub fn callee<'a>(call: Value<'a>) -> Option<&'a str> {
    rows!(call, call).first().map(|row| call.function.text(row.1))
}

pub fn is_stack_slot(value: Value<'_>) -> bool {
    !rows!(value, stack_slot).is_empty()
}

pub fn is_global(value: Value<'_>) -> bool {
    !rows!(value, global).is_empty()
}

pub fn successors(block: Block<'_>) -> impl Iterator<Item = Block<'_>> + Clone {
    block.function.flow.graph.successors(block.id).iter().map(move |&id| block.function.block(id))
}

fn accessed(access: Value<'_>) -> Option<(Value<'_>, Value<'_>, Size)> {
    let &(_, AccessKind::Load | AccessKind::Store | AccessKind::Atomicrmw | AccessKind::Cmpxchg, pointer) =
        rows!(access, access).first()?
    else {
        return None;
    };
    let size = match (rows!(access, access_size), rows!(access, scalable_access_size)) {
        ([(_, bytes)], _) => Size { bytes: *bytes, is_scalable: false },
        (_, [(_, bytes)]) => Size { bytes: *bytes, is_scalable: true },
        _ => Size { bytes: 0, is_scalable: false },
    };
    Some((access, access.function.value(pointer), size))
}

impl<'a> Body<'a> {
    /// The rules for the loop's uses, ready to run.
    pub fn rules<'t>(&self, l: Loop<'a>, latch: Block<'a>, target: &'t Target) -> Uses<'a, 't> {
        let function = l.function;
        let mut rules = Uses::default();
        rules.subject = vec![(l, latch)];
        rules.target = vec![(target,)];
        rules.entry = self.entries.iter().map(|&block| (block,)).collect();
        rules.operand = self.uses.iter().copied().unique().collect();
        let users = self.uses.iter().map(|row| row.0);
        rules.accesses = users.unique().filter_map(accessed).collect();
        let edges = self.blocks.iter().flat_map(|&from| successors(from).map(move |to| from.to(to)));
        rules.exit = edges.clone().filter(|edge| !l.contains(edge.to)).map(|edge| (edge,)).collect();
        let is_stray = |edge: crate::model::Edge<'a>| {
            edge.is_retreating() && edge.to != l.header() && l.contains(edge.to)
        };
        if edges.clone().any(is_stray) || self.instructions.iter().any(|it| it.has(Flag::MayNotReturn)) {
            rules.may_stop.push((l,));
        }
        for block in &self.blocks {
            let branches = rows_with(&function.facts.branch, block.id, |row| row.0).iter();
            rules
                .branch
                .extend(branches.map(|row| {
                    (*block, function.value(row.1), function.block(row.2), function.block(row.3))
                }));
        }
        for &value in &self.instructions {
            describe(&mut rules, value);
            rules.compare.extend(value.comparison().map(|it| (value, it.predicate, it.left, it.right)));
            let inputs = rows!(value, phi_input).iter().filter(|_| value.block() == Some(l.header()));
            let (back, entering): (Vec<_>, Vec<_>) = inputs.partition(|row| row.1 == latch.id);
            let input = |row: &&(facts::Value, facts::Block, facts::Value)| (value, function.value(row.2));
            rules.returns_with.extend(back.iter().map(input));
            let reachable = entering.iter().filter(|row| function.block(row.1).is_reachable());
            rules.enters_with.extend(reachable.map(input).unique());
        }
        // What another loop defines may be about to go.
        let is_before = |value: &Value<'a>| {
            value.innermost_loop().is_none_or(|around| around != l && around.contains(l.header()))
        };
        let mut seen = FxHashSet::default();
        let mut layer = self.imports.iter().map(|row| row.1).collect_vec();
        for _ in 0..LOOK_BACK {
            layer.retain(|value| is_before(value) && seen.insert(*value));
            layer.retain(|&value| describe(&mut rules, value));
            layer = layer.into_iter().flat_map(Value::operands).collect();
        }
        rules
    }
}

/// Adds the value's definition, and says whether it has one that the rules know.
fn describe<'a>(rules: &mut Uses<'a, '_>, v: Value<'a>) -> bool {
    let value = |id| v.function.value(id);
    match (rows!(v, binary), rows!(v, unary), rows!(v, gep), rows!(v, scalable_gep)) {
        (&[(_, op, x, y)], ..) => rules.binary.push((v, op, value(x), value(y))),
        (_, &[(_, op, x)], ..) => rules.unary.push((v, op, value(x))),
        (_, _, &[(_, base, offset)], _) => rules.gep.push((v, value(base), offset)),
        (.., &[(_, base, index, scale)]) => rules.scalable_gep.push((v, value(base), value(index), scale)),
        _ if v.is_integer()
            && v.opcode() == "call"
            && callee(v).is_some_and(|name| name.starts_with("@llvm.vscale.")) =>
        {
            rules.vscale.push((v,))
        }
        _ => return false,
    }
    true
}
