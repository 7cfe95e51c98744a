//! Which instructions remain. This follows the operands in the text, so it does not rest on the patch's
//! author having found every use.

use super::{Instruction, Operand, Subject};
use crate::ir::body::{Id, Op};

pub struct Liveness {
    old: Vec<bool>,
    new: Vec<bool>,
}

enum Item {
    Old(Id),
    New(usize),
}

impl Liveness {
    pub fn of(subject: &Subject) -> Self {
        let Subject { body, patch, .. } = subject;
        let mut is_root = vec![true; body.nodes.len()];
        patch.retired.iter().for_each(|&value| is_root[subject.node(value).index()] = false);
        let mut pending: Vec<_> =
            body.all_instructions().filter(|id| is_root[id.index()]).map(Item::Old).collect();
        let mut live =
            Liveness { old: vec![false; body.nodes.len()], new: vec![false; patch.instructions.len()] };
        let item = |operand| match operand {
            Operand::Old(value) => Some(Item::Old(subject.node(value))),
            Operand::New(index) => Some(Item::New(index)),
            Operand::Constant(..) => None,
        };
        let input = |user, from, old| subject.replacement(user, from, old).map_or(Some(Item::Old(old)), item);
        while let Some(next) = pending.pop() {
            match next {
                Item::Old(id) if !std::mem::replace(&mut live.old[id.index()], true) => {
                    let from = |position: usize| (body[id].op == Op::Phi).then(|| body.targets(id)[position]);
                    let operands = body.operands(id).iter().enumerate();
                    pending.extend(operands.filter_map(|(position, &old)| input(id, from(position), old)));
                }
                Item::New(index) if !std::mem::replace(&mut live.new[index], true) => {
                    let instruction = patch.instructions[index].1;
                    pending.extend(instruction.operands().filter_map(item));
                    if let Instruction::Entry(phi) = instruction {
                        let phi = subject.node(phi);
                        let latch = body[phi].block.map(|header| patch.latches[&header]);
                        let inputs = body.operands(phi).iter().zip(body.targets(phi));
                        let entering = inputs.filter(|(_, from)| Some(**from) != latch);
                        pending.extend(entering.filter_map(|(&old, &from)| input(phi, Some(from), old)));
                    }
                }
                _ => {}
            }
        }
        live
    }

    pub fn keeps(&self, id: Id) -> bool {
        self.old[id.index()]
    }

    pub fn adds(&self, index: usize) -> bool {
        self.new[index]
    }
}
