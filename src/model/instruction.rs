//! Looks up what an instruction is, where a join would cost a whole relation for a few rows.

use smallvec::SmallVec;

use super::function::rows_with;
use super::handles::{Block, Value};
use crate::algebra::{Comparison, Expr, Sign};
use crate::facts::{self, BinaryOp, Flag, UnaryOp, Width};

/// The rows of a base relation whose first column is the value.
macro_rules! rows {
    ($value:expr, $relation:ident) => {
        rows_with(&$value.function.facts.$relation, $value.id, |row| row.0)
    };
}

/// How many operations `linear_form` looks through.
const LINEAR_DEPTH: u32 = 6;

impl<'a> Value<'a> {
    /// As the IR spells it; empty unless the value is an instruction.
    pub fn opcode(self) -> &'a str {
        rows!(self, instruction).first().map_or("", |row| self.function.text(row.3))
    }

    /// Whether every path to the other instruction passes this one.
    pub fn precedes(self, other: Value<'a>) -> bool {
        self.block().zip(other.block()).is_some_and(|(own, later)| {
            if own == later { self.position() < other.position() } else { own.dominates(later) }
        })
    }

    pub fn is_phi(self) -> bool {
        !rows!(self, phi_input).is_empty()
    }

    /// Whether this is a select, or a phi that joins paths within one iteration.
    pub fn is_choice(self) -> bool {
        !rows!(self, select).is_empty()
            || self.is_phi() && self.block().and_then(Block::headed_loop).is_none()
    }

    /// The variable terms of a `getelementptr`: each index with its scale.
    pub fn indices(self) -> impl Iterator<Item = (Value<'a>, u64)> {
        rows!(self, gep_index).iter().map(move |row| (self.function.value(row.2), row.3))
    }

    /// What an `icmp` tests.
    pub fn comparison(self) -> Option<Comparison<Value<'a>>> {
        let &(_, predicate, left, right) = rows!(self, compare).first()?;
        Some(Comparison::new(left, predicate, right).map(|id| self.function.value(id)))
    }

    /// What the value is computed from, but not what chooses among those, nor memory.
    pub fn operands(self) -> SmallVec<[Value<'a>; 4]> {
        let mut ids: SmallVec<[facts::Value; 4]> = SmallVec::new();
        ids.extend(rows!(self, binary).iter().flat_map(|row| [row.2, row.3]));
        ids.extend(rows!(self, compare).iter().flat_map(|row| [row.2, row.3]));
        ids.extend(rows!(self, overflow).iter().flat_map(|row| [row.3, row.4]));
        ids.extend(rows!(self, select).iter().flat_map(|row| [row.2, row.3]));
        ids.extend(rows!(self, unary).iter().map(|row| row.2));
        ids.extend(
            rows!(self, phi_input)
                .iter()
                .filter(|row| self.function.block(row.1).is_reachable())
                .map(|row| row.2),
        );
        ids.extend(rows!(self, gep).iter().map(|row| row.1));
        ids.extend(rows!(self, gep_index).iter().map(|row| row.2));
        ids.extend(rows!(self, derived_pointer).iter().map(|row| row.1));
        ids.extend(rows!(self, opaque_use).iter().map(|row| row.1));
        if let Some(block) = self.block().filter(|block| block.terminator() == self) {
            ids.extend(rows!(block, switch).iter().map(|row| row.1));
        }
        ids.into_iter().map(|id| self.function.value(id)).collect()
    }

    /// The value, sign-extended to `width`, as `scale * x + offset` for a value `x` that keeps its own range.
    pub fn linear_form(self, width: Width) -> Expr<'a> {
        self.linear_within(width, LINEAR_DEPTH)
    }

    fn linear_within(self, width: Width, depth: u32) -> Expr<'a> {
        let inner = |id: facts::Value| self.function.value(id).linear_within(width, depth - 1);
        match (rows!(self, binary), rows!(self, unary)) {
            (&[(_, op @ (BinaryOp::Mul | BinaryOp::Shl), x, y)], _) if depth > 0 && self.has(Flag::Nsw) => {
                let factor = self
                    .function
                    .value(y)
                    .signed_constant()
                    .filter(|factor| (0..32).contains(factor) || op == BinaryOp::Mul);
                let scaled = factor
                    .map(|factor| inner(x).apply(op, self.function.algebra.constant(factor as u128, width)));
                scaled
                    .filter(|it| it.common_scale() < 1 << 12)
                    .unwrap_or_else(|| self.atom().resized(Sign::Signed, width))
            }
            (_, &[(_, UnaryOp::Sext, x)])
                if depth > 0 && !rows!(self.function.value(x), binary).is_empty() =>
            {
                inner(x)
            }
            _ => self.atom().resized(Sign::Signed, width),
        }
    }

    pub fn is_outgrown(self) -> bool {
        self.function.outgrown.borrow().contains(&self.id)
    }
}

impl<'a> Block<'a> {
    pub fn terminator(self) -> Value<'a> {
        self.function.value(self.function.terminators[self.id.index()].1)
    }
}
