//! The rows about values, and about the parts of expressions.

use std::iter::once_with;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use rustc_hash::FxHashSet;

use super::cell::{Cell, row};
use super::{Derived, cast_of};
use crate::algebra::{Expr, bits};
use crate::model::{Function, Loop, Value, rows_with};
use crate::rules::decompositions::Decompositions;
use crate::rules::forms::Forms;

/// A value that is no scalar has no evolution. It varies with its operands, with control, and with memory.
fn varying<'a>(function: &'a Function<'a>) -> Vec<(Value<'a>, Loop<'a>)> {
    let (facts, mut seen, mut all) = (function.facts, FxHashSet::default(), Vec::new());
    let in_loops = function
        .live_values()
        .filter(|it| it.innermost_loop().is_some() && (it.is_scalar() || !it.name().is_empty()));
    for value in in_loops.ordered_by(|it| (it.block().map(|block| block.time()), it.position())) {
        let is_unsteady = value.opcode() == "phi"
            || !rows_with(&facts.access, value.id, |row| row.0).is_empty()
            || !rows_with(&facts.memory_effect, value.id, |row| row.0).is_empty()
            || !value.touches().is_empty();
        for l in value.loops() {
            let varies = match value.is_scalar() {
                true => value.evolution().varies_in(l.counter()),
                false => is_unsteady || value.operands().any(|it| seen.contains(&(it, l))),
            };
            all.extend((varies && seen.insert((value, l))).then_some((value, l)));
        }
    }
    all
}

impl<'a> Derived<'_, 'a> {
    pub(super) fn add_values(&mut self) {
        let (function, tables) = (self.analysis.function, &mut self.tables);
        let scalars = || function.live_values().filter(|it| it.is_scalar());
        tables.evolution.extend(scalars().map(|value| row![value, value.evolution()]));
        let ranges = scalars().filter(|it| it.is_integer()).map(|value| (value, value.range()));
        tables.value_range.extend(ranges.map(|(value, it)| row![value, it.smin, it.smax, it.umin, it.umax]));
        tables
            .instruction_loop
            .extend(function.live_values().filter_map(|it| Some(row![it, it.innermost_loop()?])));
        tables.varies_in.extend(once_with(|| varying(function)).flatten().map(|(value, l)| row![value, l]));
    }

    /// Lists the expressions of all rows so far, and takes them and the values apart as far as that is wanted.
    pub(super) fn add_parts(&mut self) {
        let (function, t) = (self.analysis.function, &self.tables);
        let wants_linear = t.linear.is_wanted || t.pointer_base.is_wanted || t.pointer_index.is_wanted;
        let wants_shapes = [
            t.expression.is_wanted,
            t.expression_constant.is_wanted,
            t.expression_value.is_wanted,
            t.expression_steady.is_wanted,
            t.expression_cast.is_wanted,
            t.expression_operation.is_wanted,
            t.sum_operand.is_wanted,
            t.product.is_wanted,
            t.product_factor.is_wanted,
            t.recurrence.is_wanted,
        ]
        .contains(&true);
        let cells = t.all().into_iter().flatten();
        let mentioned = cells.filter_map(|cell| if let Cell::Expr(expr) = *cell { Some(expr) } else { None });
        self.expressions = mentioned.unique().collect();

        if wants_linear {
            self.add_decompositions(
                &self.analysis.decompose(function.live_values().filter(|it| it.is_scalar())),
            );
        }
        if wants_shapes {
            let parts = self.analysis.flatten(self.expressions.iter().copied());
            self.add_expressions(function, &parts);
            // The rules meet expressions in an order that depends on the facts alone.
            self.expressions = parts.expression.iter().map(|row| row.0).collect();
        }
    }

    fn add_decompositions(&mut self, parts: &Forms<'a>) {
        for &(value, index, offset) in &parts.integer_parts {
            let (cast, bits) = cast_of(index);
            self.tables.linear.push(row![value, index.scale, index.value, cast, bits, offset]);
        }
        self.tables
            .pointer_base
            .extend(parts.pointer_base.iter().map(|&(p, base, constant)| row![p, base, constant]));
        for &(pointer, index) in &parts.pointer_index {
            let (cast, bits) = cast_of(index);
            self.tables.pointer_index.push(row![pointer, index.scale, index.value, cast, bits]);
        }
    }

    fn add_expressions(&mut self, function: &'a Function<'a>, parts: &Decompositions<'a>) {
        let signed = |e: Expr<'a>, bits| bits::signed(bits, e.width());
        let (tables, header) = (&mut self.tables, |l| function.natural_loop(l));
        tables.expression.extend(parts.expression.iter().map(|&(e,)| row![e, e.width()]));
        tables.expression_constant.extend(parts.constant.iter().map(|&(e, bits)| row![e, signed(e, bits)]));
        tables.expression_value.extend(parts.opaque.iter().map(|&(e, v)| row![e, v.0]));
        tables.expression_steady.extend(parts.steady.iter().map(|&(e, v, l)| row![e, v.0, header(l)]));
        tables.expression_cast.extend(parts.cast.iter().map(|&(e, op, x)| row![e, op, x]));
        tables.expression_operation.extend(parts.operation.iter().map(|&(e, op, x, y)| row![e, op, x, y]));
        tables.sum_operand.extend(parts.sum_operand.iter().map(|&(e, position, x)| row![e, position, x]));
        tables.product.extend(parts.product.iter().map(|&(e, bits)| row![e, signed(e, bits)]));
        tables
            .product_factor
            .extend(parts.product_factor.iter().map(|&(e, position, x)| row![e, position, x]));
        tables
            .recurrence
            .extend(parts.recurrence.iter().map(|&(e, start, step, l)| row![e, start, step, header(l)]));
    }
}
