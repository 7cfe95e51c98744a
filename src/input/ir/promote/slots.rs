//! Which stack slots can be promoted, and which blocks read and write them.

use crate::facts::{Block, UnaryOp};
use crate::flow::Graph;
use crate::ir::body::{Body, Id, Op};
use crate::ir::metadata::Reference;
use crate::ir::types::Type;

pub struct Slot {
    pub alloca: Id,
    /// The type of all its loads and stores; `Void` if it has none.
    pub ty: Type,
    pub variable: Option<Reference>,
    /// The reachable blocks that store to it.
    pub writers: Vec<Block>,
    /// The reachable blocks that load it before they store to it.
    pub readers: Vec<Block>,
    escapes: bool,
}

pub struct Slots {
    pub list: Vec<Slot>,
    /// Whether the address of an `alloca` is stored in one of them.
    pub hold_addresses: bool,
    /// For every node that goes away with a slot, that slot: its `alloca`, loads, stores and markers.
    owners: Vec<Option<u32>>,
}

impl Slots {
    /// The `alloca`s of the entry block that are only loaded and stored, plainly and as one type.
    pub fn find(body: &Body, graph: &Graph) -> Slots {
        let mut slots = Slots { list: Vec::new(), hold_addresses: false, owners: Vec::new() };
        let is_alloca = |id: &Id| matches!(body[*id].op, Op::Alloca { .. });
        for alloca in body.instructions(Block(0)).iter().copied().filter(is_alloca) {
            slots.owners.resize(body.nodes.len(), None);
            slots.owners[alloca.index()] = Some(slots.list.len() as u32);
            let (ty, writers, readers) = (Type::Void, Vec::new(), Vec::new());
            slots.list.push(Slot { alloca, ty, variable: None, writers, readers, escapes: false });
        }
        if slots.list.is_empty() {
            return slots;
        }
        for id in body.all_instructions() {
            if let Some(slot) = cast_source(body, id).and_then(|source| slots.addressed(body, source)) {
                slots.owners[id.index()] = Some(slot as u32);
            }
        }
        for block in body.block_ids() {
            let reachable = graph.is_reachable(block).then_some(block);
            body.instructions(block).iter().for_each(|&id| slots.note_uses(body, id, reachable));
        }
        slots.drop_escaping();
        for binding in body.bindings.iter().filter(|binding| binding.is_address) {
            if let Some(slot) = slots.addressed(body, binding.value) {
                slots.list[slot].variable.get_or_insert(binding.variable);
            }
        }
        slots.hold_addresses = body
            .all_instructions()
            .any(|id| body[id].op == Op::Store && slots.of(id).is_some() && is_alloca(&body.operands(id)[0]));
        slots
    }

    /// The slot that the node goes away with.
    pub fn of(&self, id: Id) -> Option<usize> {
        self.owners.get(id.index()).copied().flatten().map(|slot| slot as usize)
    }

    /// The slot whose `alloca` this is.
    fn addressed(&self, body: &Body, id: Id) -> Option<usize> {
        self.of(id).filter(|_| matches!(body[id].op, Op::Alloca { .. }))
    }

    fn note_uses(&mut self, body: &Body, user: Id, reachable_block: Option<Block>) {
        let operands = body.operands(user);
        for (position, &operand) in operands.iter().enumerate() {
            let Some(index) = self.of(operand).filter(|_| body[operand].op != Op::Load) else { continue };
            let slot = &mut self.list[index];
            let is_direct = operand == slot.alloca;
            let is_plain = is_direct && body[user].flags.is_empty();
            let is_harmless = match (body[user].op, position) {
                (Op::Load, 0) if is_plain => slot.note_access(body[user].ty, false, reachable_block),
                (Op::Store, 1) if is_plain => slot.note_access(body[operands[0]].ty, true, reachable_block),
                _ => body.is_lifetime_marker(user) || (is_direct && cast_source(body, user).is_some()),
            };
            if is_harmless {
                self.owners[user.index()] = Some(index as u32);
            } else {
                slot.escapes = true;
            }
        }
    }

    fn drop_escaping(&mut self) {
        let mut kept = 0..;
        let new_index: Vec<_> =
            self.list.iter().map(|slot| if slot.escapes { None } else { kept.next() }).collect();
        self.list.retain(|slot| !slot.escapes);
        for owner in &mut self.owners {
            *owner = owner.and_then(|slot| new_index[slot as usize]);
        }
    }
}

impl Slot {
    /// Tells whether the access has the slot's one type. Blocks must come in order.
    fn note_access(&mut self, ty: Type, is_store: bool, reachable_block: Option<Block>) -> bool {
        if self.ty == Type::Void {
            self.ty = ty;
        }
        if let Some(block) = reachable_block.filter(|block| self.writers.last() != Some(block)) {
            if is_store {
                self.writers.push(block);
            } else if self.readers.last() != Some(&block) {
                self.readers.push(block);
            }
        }
        self.ty == ty
    }
}

/// The pointer that the instruction only gives another type, as typed pointers need for lifetime markers.
fn cast_source(body: &Body, id: Id) -> Option<Id> {
    let is_cast = match body[id].op {
        Op::Unary(UnaryOp::Copy) | Op::AddressSpaceCast => true,
        Op::Gep(_) => body.operands(id)[1..].iter().all(|&index| body.bits(index) == Some(0)),
        _ => false,
    };
    is_cast.then(|| body.operands(id)[0])
}
