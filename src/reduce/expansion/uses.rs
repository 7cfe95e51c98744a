//! The code for one use, from registers that exist.

use smallvec::SmallVec;

use super::{Builder, Site, Term, constant};
use crate::facts::{BinaryOp, Predicate, UnaryOp, Width};
use crate::ir::patch::{Instruction, Operand};
use crate::model::Value;
use crate::rules::reduction::Formula;

/// A formula whose registers are operands.
#[derive(Clone)]
pub struct Recipe {
    scaled: Term,
    is_truncated: bool,
    scale: i64,
    bases: SmallVec<[Term; 3]>,
    unfolded: i64,
    offset: i64,
    is_scalable: bool,
    width: Width,
}

impl Recipe {
    pub(super) fn new(
        formula: Formula<'_>,
        scaled: Term,
        bases: SmallVec<[Term; 3]>,
        is_scalable: bool,
    ) -> Self {
        let Formula { scale, unfolded, offset, width, .. } = formula;
        Recipe {
            scaled,
            is_truncated: formula.scaled.width() > width,
            scale,
            bases,
            unfolded,
            offset,
            is_scalable,
            width,
        }
    }

    pub(super) fn for_use(&self, scaled: Term, above: i64) -> Self {
        Recipe { scaled, offset: self.offset + above, ..self.clone() }
    }

    fn recurrence<'a>(&self, builder: &mut Builder<'a>, site: Site<'a>) -> Term {
        match self.is_truncated {
            true => Term::integer(
                builder.add(site, Instruction::Cast(UnaryOp::Trunc, self.scaled.operand, self.width)),
            ),
            false => self.scaled,
        }
    }

    /// The recurrence comes first in the sum, so that the bases stay apart and the offset comes last.
    pub(super) fn value<'a>(&self, builder: &mut Builder<'a>, site: Site<'a>, like: Value<'a>) -> Operand {
        let mut sum = self.recurrence(builder, site);
        let mut bases = &self.bases[..];
        match bases {
            [first, rest @ ..] if self.scale == -1 && !first.is_pointer => {
                (sum.operand, bases) =
                    (builder.add(site, Instruction::Binary(BinaryOp::Sub, first.operand, sum.operand)), rest);
            }
            _ => sum.operand = builder.product(site, sum.operand, constant(self.scale, self.width)),
        }
        for &base in bases {
            sum = builder.sum(site, sum, base);
        }
        for count in [self.unfolded, self.offset].into_iter().filter(|&count| count != 0) {
            let mut immediate = constant(count, self.width);
            if self.is_scalable {
                let vscale = builder.add(site, Instruction::Vscale(self.width));
                immediate = builder.product(site, vscale, immediate);
            }
            sum = builder.sum(site, sum, Term::integer(immediate));
        }
        if sum.is_pointer { builder.add(site, Instruction::Like(sum.operand, like.id)) } else { sum.operand }
    }

    pub(super) fn test<'a>(
        &self,
        builder: &mut Builder<'a>,
        site: Site<'a>,
        predicate: Predicate,
    ) -> Instruction {
        let limit = self.bases.first().map_or(constant(self.offset, self.width), |base| base.operand);
        Instruction::Compare(predicate, self.recurrence(builder, site).operand, limit)
    }
}
