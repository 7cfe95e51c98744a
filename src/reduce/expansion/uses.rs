//! The code for one use, from registers that exist.

use smallvec::SmallVec;

use super::{Builder, Site, Term, constant};
use crate::facts::{BinaryOp, Predicate, UnaryOp};
use crate::ir::patch::{Instruction, Operand};
use crate::model::Value;
use crate::rules::reduction::Formula;

/// A formula with operands for its registers, and with the offset of one use.
#[derive(Clone)]
pub(super) struct Recipe<'a> {
    pub formula: Formula<'a>,
    pub scaled: Term,
    pub bases: SmallVec<[Term; 3]>,
    pub offset: i64,
    pub is_scalable: bool,
}

impl<'a> Recipe<'a> {
    fn recurrence(&self, builder: &mut Builder<'a>, site: Site<'a>) -> Term {
        let Formula { scaled, width, .. } = self.formula;
        if scaled.width() <= width {
            return self.scaled;
        }
        Term::integer(builder.add(site, Instruction::Cast(UnaryOp::Trunc, self.scaled.operand, width)))
    }

    /// The recurrence comes first in the sum, so that the bases stay apart and the offset comes last.
    pub fn value(&self, builder: &mut Builder<'a>, site: Site<'a>, like: Value<'a>) -> Operand {
        let Formula { scale, unfolded, width, .. } = self.formula;
        let mut sum = self.recurrence(builder, site);
        let mut bases = &self.bases[..];
        match bases {
            [first, rest @ ..] if scale == -1 && !first.is_pointer => {
                (sum.operand, bases) =
                    (builder.add(site, Instruction::Binary(BinaryOp::Sub, first.operand, sum.operand)), rest);
            }
            _ => sum.operand = builder.product(site, sum.operand, constant(scale, width)),
        }
        for &base in bases {
            sum = builder.sum(site, sum, base);
        }
        for count in [unfolded, self.offset].into_iter().filter(|&count| count != 0) {
            let mut immediate = constant(count, width);
            if self.is_scalable {
                let vscale = builder.add(site, Instruction::Vscale(width));
                immediate = builder.product(site, vscale, immediate);
            }
            sum = builder.sum(site, sum, Term::integer(immediate));
        }
        if sum.is_pointer { builder.add(site, Instruction::Like(sum.operand, like.id)) } else { sum.operand }
    }

    pub fn test(&self, builder: &mut Builder<'a>, site: Site<'a>, predicate: Predicate) -> Instruction {
        let limit = self.bases.first().map_or(constant(self.offset, self.formula.width), |base| base.operand);
        Instruction::Compare(predicate, self.recurrence(builder, site).operand, limit)
    }
}
