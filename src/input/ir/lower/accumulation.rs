//! What the search for reductions needs of the values that are no scalars: floating-point numbers and vectors.

use super::Lowering;
use crate::facts::Operator;
use crate::ir::body::{Id, Op};

/// The operator of an instruction or intrinsic, and the positions of the operands that it folds others into.
fn operator_of(name: &str) -> Option<(Operator, &'static [usize])> {
    Some(match name {
        "sub" => (Operator::Add, &[0]),
        "fsub" => (Operator::Fadd, &[0]),
        "fmuladd" | "fma" => (Operator::Fadd, &[2]),
        "minnum" | "minimum" | "minimumnum" => (Operator::Fmin, &[0, 1]),
        "maxnum" | "maximum" | "maximumnum" => (Operator::Fmax, &[0, 1]),
        _ => (name.parse().ok()?, &[0, 1]),
    })
}

impl Lowering<'_, '_> {
    /// For an instruction that is otherwise described only by its uses.
    pub(super) fn accumulation(&mut self, id: Id) {
        let (body, value) = (self.body, self.value(id));
        let (node, operands) = (&body[id], body.operands(id));
        match (node.op, operands) {
            _ if node.block.is_none() => {}
            (Op::FloatOrder { is_less, on_nan }, &[left, right]) => {
                let [less, more] =
                    if is_less { [left, right] } else { [right, left] }.map(|it| self.value(it));
                self.facts.float_order.push((value, less, more));
                self.facts.float_order_on_nan.push((value, on_nan));
            }
            _ if self.is_scalar(id) => {}
            (Op::Phi, _) => {
                for (&input, &from) in operands.iter().zip(body.targets(id)) {
                    let input = self.value(input);
                    self.facts.opaque_phi_input.push((value, from, input));
                }
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let row = (value, self.value(condition), self.value(if_true), self.value(if_false));
                self.facts.opaque_select.push(row);
            }
            _ => {
                let stem = body.intrinsic(id).and_then(|name| name.split('.').next());
                let Some((operator, positions)) = operator_of(stem.unwrap_or(node.opcode)) else { return };
                for &operand in positions.iter().filter_map(|&position| operands.get(position)) {
                    if body[operand].is_local() && operands.iter().filter(|&&it| it == operand).count() == 1 {
                        let operand = self.value(operand);
                        self.facts.combines.push((value, operator, operand));
                    }
                }
            }
        }
    }
}
