//! Stack slots, loads, stores and atomics.

use super::Lowering;
use crate::facts::{AccessKind, Flag};
use crate::ir::body::{Id, Op};
use crate::ir::types::Type;

impl Lowering<'_, '_> {
    pub(super) fn alloca(&mut self, id: Id, ty: Type, alignment: Option<u64>) {
        let (value, types, operands) = (self.value(id), &self.body.types, self.body.operands(id));
        self.facts.stack_slot.push((value,));
        self.facts.alignment.extend(alignment.or(types.alignment(ty)).map(|bytes| (value, bytes)));
        let count = operands.first().map_or(Some(1), |&count| u64::try_from(self.body.bits(count)?).ok());
        let size = count.and_then(|count| count.checked_mul(types.allocation_size(ty)?));
        self.facts.object_size.extend(size.map(|bytes| (value, bytes)));
        self.opaque_uses(id, operands);
    }

    pub(super) fn access(&mut self, id: Id) {
        let (value, node, operands) = (self.value(id), &self.body[id], self.body.operands(id));
        let (kind, pointer, stored) = match node.op {
            Op::Load => (AccessKind::Load, operands[0], &[][..]),
            Op::Store => (AccessKind::Store, operands[1], &operands[..1]),
            Op::Atomicrmw => (AccessKind::Atomicrmw, operands[0], &operands[1..]),
            _ => (AccessKind::Cmpxchg, operands[0], &operands[1..]),
        };
        let pointer = self.value(pointer);
        self.facts.access.push((value, kind, pointer));
        let ty = stored.first().map_or(node.ty, |&stored| self.body[stored].ty);
        self.facts.access_size.extend(self.body.types.store_size(ty).map(|bytes| (value, bytes)));
        self.facts.scalable_access_size.extend(self.body.types.scalable_size(ty).map(|bytes| (value, bytes)));
        if ty.is_scalar() {
            for &stored in stored {
                let stored = self.value(stored);
                self.facts.stored_value.push((value, stored));
            }
        } else {
            self.opaque_uses(id, stored);
        }
        self.flags(value, node.flags);
        // The Language Reference lets a volatile store trap, and lately a volatile load too.
        if node.flags.has(Flag::Volatile) {
            self.facts.flag.push((value, Flag::MayNotReturn));
        }
    }
}
