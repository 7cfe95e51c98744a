//! The derived relations, keyed by the numbers of the base facts. A loop is its header block.

mod cell;
mod schema;

use cell::Cell;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schema::Tables;
pub use schema::{DERIVED, DerivedRelation};

use super::wording::conditional_stride;
use crate::algebra::{Expr, Sign, bits};
use crate::analysis::{Analysis, Conditional, Proof};
use crate::model::{Assumption, Function, Value};
use crate::rules::decompositions::{Decompositions, Index};

macro_rules! row {
    ($($cell:expr),+) => { [$(Cell::from($cell)),+] };
}

pub(super) fn proof_word(proof: Proof) -> &'static str {
    match proof {
        Proof::Open => "open",
        Proof::ByMetadata => "by_metadata",
        Proof::Proved => "proved",
    }
}

/// The name of an index's cast, and the bits that it adds or drops.
pub(super) fn cast_of(index: Index<'_>) -> (&'static str, u8) {
    index.cast.map_or(("none", 0), |(op, bits)| (op.into(), bits))
}

/// The sorted rows of each relation of `DERIVED`.
pub fn derived_rows<'a>(analysis: &Analysis<'a>) -> Vec<Vec<Vec<String>>> {
    let values = analysis.function.live_values().filter(|it| it.is_scalar()).collect_vec();
    let mut rows = Rows::default();
    rows.add_values(&values);
    rows.add_loops(analysis);
    rows.add_accesses(analysis);
    rows.tables.limit_hit.extend(analysis.limits.iter().map(|limit| row![<&str>::from(limit)]));

    let cells = rows.tables.all().into_iter().flatten().flatten();
    let mentioned = cells.filter_map(|cell| if let Cell::Expr(expr) = *cell { Some(expr) } else { None });
    let parts = analysis.decompose(values, mentioned);
    rows.add_decompositions(&parts);
    rows.add_expressions(analysis.function, &parts);

    // The rules meet expressions in an order that depends on the facts alone.
    let ids: FxHashMap<Expr<'a>, usize> = parts.expression.iter().map(|row| row.0).zip(0..).collect();
    let numbered = |&cell: &Cell<'a>| if let Cell::Expr(expr) = cell { ids[&expr].into() } else { cell };
    let text = |cell| match cell {
        Cell::Signed(number) => number.to_string(),
        Cell::Unsigned(number) => number.to_string(),
        Cell::Word(word) => word.to_owned(),
        Cell::Expr(_) => unreachable!("each expression has become its id"),
    };
    let table = |rows: Vec<&[Cell<'a>]>| {
        let sorted = rows.into_iter().map(|row| row.iter().map(numbered).collect_vec()).sorted();
        sorted.map(|row| row.into_iter().map(text).collect()).collect()
    };
    rows.tables.all().into_iter().map(table).collect()
}

#[derive(Default)]
struct Rows<'a> {
    tables: Tables<'a>,
    condition_count: usize,
}

impl<'a> Rows<'a> {
    fn add_values(&mut self, values: &[Value<'a>]) {
        for &value in values {
            self.tables.evolution.push(row![value, value.evolution()]);
            let range = value.is_integer().then(|| value.range());
            self.tables.value_range.extend(range.map(|it| row![value, it.smin, it.smax, it.umin, it.umax]));
        }
    }

    fn add_loops(&mut self, analysis: &Analysis<'a>) {
        let blocks = analysis.function.facts.block.iter().map(|row| analysis.function.block(row.0));
        self.tables.block_loop.extend(blocks.filter_map(|block| Some(row![block, block.innermost_loop()?])));
        for findings in &analysis.loops {
            let (l, tables) = (findings.of, &mut self.tables);
            tables.natural_loop.push(row![l, l.depth()]);
            tables.loop_parent.extend(l.parent().map(|parent| row![l, parent]));
            tables.loop_count.extend(findings.count.map(|(count, method)| row![l, count, method]));
            tables.loop_symbolic_bound.extend(findings.symbolic_max.map(|bound| row![l, bound]));
            tables.loop_constant_bound.extend(findings.constant_max.map(|bound| row![l, bound]));
            tables.loop_trip_multiple.extend(findings.trip_multiple.map(|multiple| row![l, multiple]));
            tables.loop_reason.extend(findings.reason.map(|it| row![l, it.cause, it.culprit]));
            tables.may_overlap.extend(findings.may_overlap.iter().map(|&(a, b)| row![l, a, b]));
            if let Some(conditional) = &findings.conditional {
                let condition = self.add_condition(conditional);
                self.tables.conditional_count.push(row![l, conditional.answer, condition]);
            }
        }
    }

    fn add_accesses(&mut self, analysis: &Analysis<'a>) {
        let placements = analysis.placements(analysis.accesses.iter().map(|it| it.access));
        for (findings, placement) in analysis.accesses.iter().zip(placements) {
            let (a, tables) = (findings.access, &mut self.tables);
            tables.memory_access.extend(a.kind.map(|kind| row![a, a.instruction, kind, a.address]));
            tables.access_base.extend(placement.base.map(|base| row![a, base]));
            tables.access_offset.push(row![a, placement.offset]);
            for movement in &findings.movements {
                tables.access_class.push(row![a, movement.of, movement.class]);
                tables.access_stride.extend(movement.stride.map(|stride| row![a, movement.of, stride]));
                tables
                    .access_reason
                    .extend(movement.reason.map(|it| row![a, movement.of, it.cause, it.culprit]));
            }
            if let Some(conditional) = &findings.conditional {
                let (l, condition) = (conditional.of, self.add_condition(conditional));
                self.tables.conditional_address.push(row![a, l, conditional.answer, condition]);
                self.tables
                    .conditional_stride
                    .extend(conditional_stride(conditional).map(|it| row![a, l, it, condition]));
            }
        }
        self.tables
            .alias
            .extend(analysis.aliases.iter().map(|it| row![it.first, it.second, it.verdict, it.rule]));
    }

    /// Gives the answer's set of assumptions a number.
    fn add_condition(&mut self, conditional: &Conditional<'a>) -> usize {
        let (condition, tables) = (self.condition_count, &mut self.tables);
        for &(assumption, proof) in &conditional.assumptions {
            let proof = proof_word(proof);
            match assumption {
                Assumption::Unchanged(l, load) => {
                    tables.assumes_unchanged.push(row![condition, l, load, proof])
                }
                Assumption::NoWrap(l, line, sign) => {
                    let sign = if sign == Sign::Signed { "signed" } else { "unsigned" };
                    tables.assumes_no_wrap.push(row![condition, l, line, sign, proof]);
                }
                Assumption::Positive(l, expr) => {
                    tables.assumes_positive.push(row![condition, l, expr, proof])
                }
                Assumption::Multiple(l, expr, of) => {
                    tables.assumes_multiple.push(row![condition, l, expr, of, proof])
                }
            }
        }
        self.condition_count += 1;
        condition
    }

    fn add_decompositions(&mut self, parts: &Decompositions<'a>) {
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
