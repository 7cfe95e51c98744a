//! The types and the text of new instructions, in the dialect of the text around them.

use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Instruction, Operand, Subject};
use crate::algebra::bits;
use crate::facts::Value;
use crate::ir::body::Id;
use crate::ir::parse::Mention;
use crate::ir::types::Type;

pub struct Spelling<'a, 't> {
    subject: &'a Subject<'a, 't>,
    names: &'a Names<'t>,
    /// Of each value, the first mention that shows its type.
    mentions: FxHashMap<Id, &'a Mention>,
    /// The type of each new instruction, and the operand that it stands for if it changes nothing.
    new: Vec<(String, Option<Operand>)>,
}

impl<'a, 't> Spelling<'a, 't> {
    pub fn new(subject: &'a Subject<'a, 't>, names: &'a Names<'t>) -> Self {
        let typed = subject.source.mentions.iter().rev().filter(|mention| !mention.type_span.is_empty());
        let mentions = typed.map(|mention| (mention.id, mention)).collect();
        let mut spelling = Spelling { subject, names, mentions, new: Vec::new() };
        for &(_, instruction) in &subject.patch.instructions {
            let ty = spelling.result_type(instruction);
            let same = match instruction {
                Instruction::Bytes(x) | Instruction::Like(x, _) => {
                    Some(x).filter(|&x| spelling.type_of(x) == ty)
                }
                _ => None,
            };
            spelling.new.push((ty, same));
        }
        spelling
    }

    pub fn is_written(&self, index: usize) -> bool {
        self.new[index].1.is_none()
    }

    fn result_type(&self, instruction: Instruction) -> String {
        use Instruction::*;
        match instruction {
            Binary(_, x, _) | Select(_, x, _) | Freeze(x) | Offset(x, _) | Recurrence(x, _) => {
                self.type_of(x)
            }
            Cast(_, _, width) | Vscale(width) => format!("i{width}"),
            Compare(..) => "i1".to_owned(),
            Like(_, old) | Entry(old) => self.old_type(old),
            Bytes(x) => {
                let ty = self.type_of(x);
                let Some(pointee) = ty.strip_suffix('*') else { return ty };
                match pointee.rfind("addrspace(").filter(|&at| !pointee[at..].contains('*')) {
                    Some(at) => format!("i8 {}", &ty[at..]),
                    None => "i8*".to_owned(),
                }
            }
        }
    }

    /// The reader takes every pointer for an opaque one, so a typed one is spelled as it was mentioned.
    fn old_type(&self, value: Value) -> String {
        let (id, body) = (self.subject.node(value), self.subject.body);
        let mentioned = self.mentions.get(&id).map(|mention| &self.subject.text[mention.type_span.clone()]);
        match (body[id].ty, mentioned) {
            (Type::Pointer(_), Some(typed)) if typed.ends_with('*') => typed.to_owned(),
            (ty, _) => body.types.show(ty),
        }
    }

    pub fn type_of(&self, operand: Operand) -> String {
        match operand {
            Operand::Old(value) => self.old_type(value),
            Operand::New(index) => self.new[index].0.clone(),
            Operand::Constant(_, width) => format!("i{width}"),
        }
    }

    pub fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Old(value) => {
                let id = self.subject.node(value);
                match &self.subject.body[id] {
                    node if node.is_local() => self.names.local(&node.name),
                    _ => self.subject.text[self.mentions[&id].span.clone()].to_owned(),
                }
            }
            Operand::New(index) => match self.new[index].1 {
                Some(same) => self.operand(same),
                None => format!("%{}.{index}", self.names.prefix),
            },
            Operand::Constant(bits, 1) => (bits == 1).to_string(),
            Operand::Constant(constant, width) => bits::signed(constant, width).to_string(),
        }
    }

    /// What follows the `=`, for any instruction but a phi.
    pub fn operation(&self, index: usize) -> String {
        use Instruction::*;
        let (ty, bare) = (&self.new[index].0, |x| self.operand(x));
        let typed = |x| format!("{} {}", self.type_of(x), bare(x));
        match self.subject.patch.instructions[index].1 {
            Binary(op, x, y) => format!("{op} {}, {}", typed(x), bare(y)),
            Cast(op, x, _) => format!("{op} {} to {ty}", typed(x)),
            Compare(predicate, x, y) => format!("icmp {predicate} {}, {}", typed(x), bare(y)),
            Select(condition, x, y) => format!("select {}, {}, {}", typed(condition), typed(x), typed(y)),
            Freeze(x) => format!("freeze {}", typed(x)),
            Vscale(_) => format!("call {ty} @llvm.vscale.{ty}()"),
            Offset(base, bytes) => format!("getelementptr i8, {}, {}", typed(base), typed(bytes)),
            Bytes(x) | Like(x, _) => format!("bitcast {} to {ty}", typed(x)),
            Entry(_) | Recurrence(..) => unreachable!("a phi's inputs depend on its block"),
        }
    }
}
