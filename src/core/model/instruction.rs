//! Looks up what an instruction is, where a join would cost a whole relation for a few rows.

use super::function::{Function, rows_with};
use super::handles::{Block, Edge, Value};
use super::records::Definition;
use crate::algebra::{Comparison, Expr, Sign};
use crate::facts::{self, AccessKind, BinaryOp, Flag, UnaryOp, Width};
use crate::sorting::Groups;

/// The rows of a base relation whose first column is the value.
macro_rules! rows {
    ($value:expr, $relation:ident) => {
        rows_with(&$value.function.facts.$relation, $value.id, |row| row.0)
    };
}

/// The value's first row in a relation, if that is the one that defines it.
macro_rules! definition {
    ($value:expr, $kind:ident in $relation:ident) => {
        $value
            .matters($value.definition == Definition::$kind)
            .then(|| $value.function.facts.$relation[$value.row as usize])
    };
}

/// The operands of each value.
fn operands<'a>(function: &'a Function<'a>) -> Groups<facts::Value> {
    let (facts, graph) = (function.facts, &function.flow.graph);
    let mut uses: Vec<(u32, facts::Value)> = Vec::with_capacity(2 * facts.value.len());
    let mut add =
        |user: facts::Value, used: &[facts::Value]| used.iter().for_each(|&it| uses.push((user.0, it)));
    facts.binary.iter().for_each(|&(v, _, x, y)| add(v, &[x, y]));
    facts.compare.iter().for_each(|&(v, _, x, y)| add(v, &[x, y]));
    facts.overflow.iter().for_each(|&(v, _, _, x, y)| add(v, &[x, y]));
    facts.select.iter().for_each(|&(v, _, x, y)| add(v, &[x, y]));
    facts.unary.iter().for_each(|&(v, _, x)| add(v, &[x]));
    facts.phi_input.iter().filter(|row| graph.is_reachable(row.1)).for_each(|&(v, _, x)| add(v, &[x]));
    facts.call_argument.iter().for_each(|&(v, _, argument)| add(v, &[argument]));
    facts.gep.iter().for_each(|&(v, base, _)| add(v, &[base]));
    facts.gep_index.iter().for_each(|&(v, _, index, _)| add(v, &[index]));
    facts.derived_pointer.iter().chain(&facts.opaque_use).for_each(|&(v, x)| add(v, &[x]));
    facts
        .switch
        .iter()
        .for_each(|&(block, selector, _)| add(function.block(block).terminator().id, &[selector]));
    Groups::new(facts.value.len(), &uses)
}

/// How many operations `linear_form` looks through.
const LINEAR_DEPTH: u32 = 6;

impl<'a> Value<'a> {
    /// As the IR spells it; empty unless the value is an instruction.
    #[inline]
    pub fn opcode(self) -> &'a str {
        self.0.opcode.map_or("", |opcode| self.function.text(opcode))
    }

    /// Whether every path to the other instruction passes this one.
    pub fn precedes(self, other: Value<'a>) -> bool {
        self.block().zip(other.block()).is_some_and(|(own, later)| {
            let place = |it: Self| (it.position(), !it.is_added());
            if own == later { place(self) < place(other) } else { own.dominates(later) }
        })
    }

    #[inline]
    pub fn is_phi(self) -> bool {
        self.definition == Definition::Phi
    }

    #[inline]
    pub fn is_header_phi(self) -> bool {
        self.is_phi() && self.block().and_then(Block::headed_loop).is_some()
    }

    /// What a phi takes along each edge from reachable code.
    pub fn inputs(self) -> impl Iterator<Item = (Edge<'a>, Value<'a>)> {
        self.matters(true);
        let rows = if self.is_phi() { &self.function.facts.phi_input[self.row as usize..] } else { &[] };
        rows.iter().take_while(move |row| row.0 == self.id).filter_map(move |&(_, from, input)| {
            let from = Some(self.function.block(from)).filter(|it| it.is_reachable())?;
            Some((from.to(self.block()?), self.function.value(input)))
        })
    }

    /// Whether this is a select, or a phi that joins paths within one iteration.
    #[inline]
    pub fn is_choice(self) -> bool {
        self.definition == Definition::Select || self.is_phi() && !self.is_header_phi()
    }

    /// The variable terms of a `getelementptr`: each index with its scale.
    pub fn indices(self) -> impl Iterator<Item = (Value<'a>, u64)> {
        let rows = if self.has_indices { rows!(self, gep_index) } else { &[] };
        rows.iter().map(move |row| (self.function.value(row.2), row.3))
    }

    /// What follows `llvm.`, if this is a call of one of LLVM's own functions.
    pub fn intrinsic(self) -> Option<&'a str> {
        self.function.text(rows!(self, call).first()?.1).strip_prefix("@llvm.")
    }

    pub fn is_intrinsic(self) -> bool {
        self.intrinsic().is_some()
    }

    #[inline(always)]
    pub fn binary(self) -> Option<(BinaryOp, Value<'a>, Value<'a>)> {
        definition!(self, Binary in binary)
            .map(|(_, op, x, y)| (op, self.function.value(x), self.function.value(y)))
    }

    #[inline]
    pub fn unary(self) -> Option<(UnaryOp, Value<'a>)> {
        definition!(self, Unary in unary).map(|(_, op, x)| (op, self.function.value(x)))
    }

    /// The condition of a `select`, and its arms.
    #[inline]
    pub fn select(self) -> Option<(Value<'a>, Value<'a>, Value<'a>)> {
        let value = |id: facts::Value| self.function.value(id);
        definition!(self, Select in select).map(|(_, c, x, y)| (value(c), value(x), value(y)))
    }

    /// The base of a `getelementptr`, and the sum of its constant offsets.
    #[inline]
    pub fn gep(self) -> Option<(Value<'a>, i128)> {
        definition!(self, Gep in gep).map(|row| (self.function.value(row.1), row.2))
    }

    /// The operand of a `bitcast` between pointers, or the like.
    #[inline]
    pub fn copied(self) -> Option<Value<'a>> {
        self.unary().filter(|it| it.0 == UnaryOp::Copy).map(|it| it.1)
    }

    /// The address that a load reads.
    pub fn loaded_from(self) -> Option<Expr<'a>> {
        let row = rows!(self, access).first().filter(|row| row.1 == AccessKind::Load)?;
        Some(self.closed_here(self.function.value(row.2).form()))
    }

    /// The number of bytes that a memory intrinsic touches.
    pub fn length(self) -> Option<Value<'a>> {
        rows!(self, access_length).first().map(|row| self.function.value(row.1))
    }

    /// What an `icmp` tests.
    #[inline]
    pub fn comparison(self) -> Option<Comparison<Value<'a>>> {
        let (_, predicate, left, right) = definition!(self, Compare in compare)?;
        Some(Comparison::new(left, predicate, right).map(|id| self.function.value(id)))
    }

    /// What the value is computed from, but not what chooses among those, nor memory.
    pub fn operands(self) -> impl Iterator<Item = Value<'a>> {
        self.matters(true);
        let all = self.function.operands.get_or_init(|| operands(self.function));
        all.of(self.id.0).iter().map(move |&id| self.function.value(id))
    }

    /// The value, sign-extended to `width`, as `scale * x + offset` for a value `x` that keeps its own range.
    pub fn linear_form(self, width: Width) -> Expr<'a> {
        self.linear_within(width, LINEAR_DEPTH)
    }

    fn linear_within(self, width: Width, depth: u32) -> Expr<'a> {
        let inner = |id: facts::Value| self.function.value(id).linear_within(width, depth - 1);
        match (definition!(self, Binary in binary), definition!(self, Unary in unary)) {
            (Some((_, op @ (BinaryOp::Mul | BinaryOp::Shl), x, y)), _)
                if depth > 0 && self.has(Flag::Nsw) =>
            {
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
            (_, Some((_, UnaryOp::Sext, x)))
                if depth > 0 && self.function.value(x).definition == Definition::Binary =>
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
    #[inline]
    pub fn terminator(self) -> Value<'a> {
        self.function.value(self.0.terminator)
    }
}
