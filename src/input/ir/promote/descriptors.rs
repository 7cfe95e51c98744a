//! flang builds each descriptor as an aggregate, takes it apart again, and copies the rest to a slot that nothing
//! reads. Only the members are kept.

use itertools::Itertools;

use super::Replacements;
use crate::ir::body::{Body, Id, Op};

/// A descriptor of rank 15 has fewer members.
const MAX_INSERTIONS: usize = 64;

pub fn unpack_descriptors(body: &mut Body) {
    let mut replacements = Replacements((0..body.nodes.len() as u32).map(Id).collect());
    for id in body.all_instructions().collect_vec() {
        let Op::ExtractValue(member) = body[id].op else { continue };
        let found = part(body, body.operands(id)[0], member.indices()).map(|it| replacements.resolve(it));
        found.into_iter().for_each(|it| replacements.set(id, it));
    }
    body.operands.iter_mut().for_each(|operand| *operand = replacements.resolve(*operand));
    body.bindings.iter_mut().for_each(|binding| binding.value = replacements.resolve(binding.value));
    remove_unused(body);
}

/// The value that was put in at these indices.
fn part(body: &Body, mut aggregate: Id, mut indices: &[u8]) -> Option<Id> {
    for _ in 0..MAX_INSERTIONS {
        let (Some((&first, rest)), operands) = (indices.split_first(), body.operands(aggregate)) else {
            return Some(aggregate);
        };
        (aggregate, indices) = match body[aggregate].op {
            Op::InsertValue(member) => match indices.strip_prefix(member.indices()) {
                Some(within) => (operands[1], within),
                None if member.indices().starts_with(indices) => return None,
                None => (operands[0], indices),
            },
            Op::Pure if body[aggregate].opcode.is_empty() => (*operands.get(usize::from(first))?, rest),
            _ => return None,
        };
    }
    None
}

/// The slot that the instruction copies into.
fn filled_slot(body: &Body, id: Id) -> Option<Id> {
    let target = body.intrinsic(id).filter(|it| it.starts_with("memcpy.")).and(body.operands(id).first())?;
    matches!(body[*target].op, Op::Alloca { .. }).then_some(*target)
}

fn remove_unused(body: &mut Body) {
    let mut is_used = vec![false; body.nodes.len()];
    let is_optional = |id: Id| {
        let is_plain = matches!(body[id].op, Op::InsertValue(_) | Op::ExtractValue(_) | Op::Alloca { .. });
        is_plain || filled_slot(body, id).is_some()
    };
    let copies = body.all_instructions().filter_map(|id| Some((filled_slot(body, id)?, id))).into_group_map();
    let mut pending = body.all_instructions().filter(|&id| !is_optional(id)).collect_vec();
    // A variable of the source stays, read or not.
    pending.extend(body.bindings.iter().filter(|it| it.is_address).map(|it| it.value));
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_used[id.index()], true) {
            pending.extend(body.operands(id).iter().chain(copies.get(&id).into_iter().flatten()));
        }
    }
    body.blocks.iter_mut().for_each(|block| block.instructions.retain(|id| is_used[id.index()]));
}
