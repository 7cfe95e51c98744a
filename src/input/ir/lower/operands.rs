//! Every operand and every type, for analysts' rules.

use super::Lowering;
use crate::facts::Value;
use crate::ir::body::{Id, Op};
use crate::ir::types::{Shape, Type};

impl Lowering<'_, '_> {
    pub(super) fn list_operands(&mut self) {
        let body = self.body;
        for id in body.all_instructions() {
            let operands = match body[id].op {
                Op::Call(call) => body.call_operands(id, &body.calls[call as usize]).0,
                _ => body.operands(id),
            };
            let user = self.value(id);
            for (position, &operand) in (0..).zip(operands) {
                let row = self.listed(operand).map(|it| (user, position, it));
                self.facts.operand.extend(row);
            }
        }
        let mut spellings = rustc_hash::FxHashMap::default();
        for (value, &id) in (0..).map(Value).zip(&self.nodes).filter(|it| body[*it.1].ty != Type::Void) {
            let (whole, types) = (body[id].ty, &body.types);
            let (lane, bits, lanes) = *spellings.entry(whole).or_insert_with(|| {
                let lane = types.lane(whole);
                let lanes =
                    if let Some(&Shape::Vector { length, .. }) = types.shape(whole) { length } else { 1 };
                let [bits, lanes] =
                    [types.scalar_bits(lane).unwrap_or(0), lanes].map(|it| it.min(i32::MAX as u64) as u32);
                (self.facts.symbols.get_or_intern(types.show(lane)), bits, lanes)
            });
            self.facts.value_type.push((value, lane, bits, lanes));
        }
    }

    /// A constant that no other fact names gets a value only if that tells the analyses nothing new.
    fn listed(&mut self, id: Id) -> Option<Value> {
        self.values[id.index()].or_else(|| match self.body[id].op {
            Op::Constant(bits) => Some(self.value(id)).inspect(|&it| self.facts.constant.push((it, bits))),
            Op::Undefined => Some(self.value(id)).inspect(|&it| self.facts.undefined.push((it,))),
            Op::Pure if !self.is_scalar(id) && self.body.operands(id).is_empty() => Some(self.value(id)),
            _ => None,
        })
    }
}
