//! Arithmetic, casts, comparisons, selects and phis.

use super::Lowering;
use crate::facts::{BinaryOp, UnaryOp};
use crate::ir::body::{Id, Op};
use crate::ir::error::Result;
use crate::ir::types::Type;

impl Lowering<'_, '_> {
    /// Describes an instruction or constant without effects, and tells whether the facts can.
    pub(super) fn operation(&mut self, id: Id) -> Result<bool> {
        let (node, operands) = (&self.body[id], self.body.operands(id));
        if !self.is_scalar(id) || self.may_define_itself(id, operands) {
            return Ok(false);
        }
        if let Op::ExtractValue(member) = node.op {
            return Ok(self.overflow_field(id, operands[0], member.indices()[0]));
        }
        if !operands.iter().all(|&operand| self.is_scalar(operand)) && !matches!(node.op, Op::Gep(_)) {
            return Ok(false);
        }
        let value = self.value(id);
        match (node.op, operands) {
            (Op::Gep(source), _) => return self.gep(id, source).map(|()| true),
            (Op::Binary(op), &[left, right]) => self.binary(id, op, left, right),
            (Op::Unary(UnaryOp::Ptrtoint), &[pointer]) if !self.is_number(pointer) => return Ok(false),
            (Op::Unary(UnaryOp::Inttoptr), _) if !self.is_number(id) => return Ok(false),
            (Op::Unary(op), &[operand]) => self.unary(id, op, operand),
            (Op::AddressSpaceCast, &[base]) => self.derived_pointer(id, base),
            (Op::Compare(predicate), &[left, right]) if self.is_number(left) => {
                let row = (value, predicate, self.value(left), self.value(right));
                self.facts.compare.push(row);
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let row = (value, self.value(condition), self.value(if_true), self.value(if_false));
                self.facts.select.push(row);
            }
            (Op::Phi, _) => {
                for (&input, &from) in operands.iter().zip(self.body.targets(id)) {
                    let input = self.value(input);
                    self.facts.phi_input.push((value, from, input));
                }
            }
            _ => return Ok(false),
        }
        self.flags(value, node.flags);
        Ok(true)
    }

    /// Unreachable code may hold `%x = add i32 %x, 1`. Leaving out what looks forward there keeps every
    /// cycle of definitions through a phi.
    pub(super) fn may_define_itself(&self, id: Id, operands: &[Id]) -> bool {
        let node = &self.body[id];
        let is_dead = |block| !self.graph.is_reachable(block);
        let comes_later =
            |&operand: &Id| self.body[operand].block.is_some_and(is_dead) && self.body[operand].at >= node.at;
        node.block.is_some_and(is_dead) && node.op != Op::Phi && operands.iter().any(comes_later)
    }

    /// Whether the scalar is an integer, or a pointer that is nothing more than its address.
    fn is_number(&self, id: Id) -> bool {
        match self.body[id].ty {
            Type::Pointer(space) => self.body.types.data_layout.is_plain_address(space),
            _ => true,
        }
    }

    pub(super) fn binary(&mut self, id: Id, op: BinaryOp, left: Id, right: Id) {
        let row = (self.value(id), op, self.value(left), self.value(right));
        self.facts.binary.push(row);
    }

    pub(super) fn unary(&mut self, id: Id, op: UnaryOp, operand: Id) {
        let row = (self.value(id), op, self.value(operand));
        self.facts.unary.push(row);
    }

    pub(super) fn derived_pointer(&mut self, id: Id, base: Id) {
        let row = (self.value(id), self.value(base));
        self.facts.derived_pointer.push(row);
    }
}
