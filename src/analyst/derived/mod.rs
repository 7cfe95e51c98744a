//! The derived relations, keyed by the numbers of the base facts. A loop is its header block.

mod accesses;
mod cell;
mod column;
mod conditions;
mod control;
mod dependences;
mod formulae;
mod loops;
mod openmp;
mod regions;
mod schema;
mod texts;
mod values;
mod work;

use std::cell::OnceCell;
use std::rc::Rc;

use cell::Cell;
pub use column::{Column, Hazard, Interchange, Parallelism, Proof};
use loopfacts_core::sorting::Ordered;
use rustc_hash::FxHashMap;
pub use schema::DERIVED;
use schema::Tables;
pub use work::Context;

use crate::algebra::Expr;
use crate::analysis::Analysis;
use crate::facts::Datum;
use crate::model::Assumption;
use crate::report::{Wording, cast_of};

/// One function's rows of some derived relations. The same relations always give the same ids.
pub struct Derived<'r, 'a> {
    pub(super) analysis: &'r Analysis<'a>,
    tables: Tables<'a>,
    /// By their ids.
    pub(super) expressions: Vec<Expr<'a>>,
    pub(super) conditions: Vec<Vec<Assumption<'a>>>,
    ids: FxHashMap<Expr<'a>, usize>,
    wording: OnceCell<Rc<Wording<'a>>>,
}

impl<'r, 'a> Derived<'r, 'a> {
    /// `wanted` is in the order of `DERIVED`.
    pub fn new(analysis: &'r Analysis<'a>, context: &Context, wanted: &[bool]) -> Self {
        let (tables, (expressions, conditions, ids, wording)) = (Tables::new(wanted), Default::default());
        let mut derived = Derived { analysis, tables, expressions, conditions, ids, wording };
        derived.add_values();
        derived.add_control_flow();
        derived.add_post_dominance();
        derived.add_neighbours();
        derived.add_loops();
        derived.add_placements();
        derived.add_accesses();
        derived.add_calls();
        derived.add_program(&context.overview);
        derived.add_reaching_stores();
        derived.add_regions();
        derived.add_subscripts();
        derived.add_dependences();
        derived.add_formulae();
        derived.tables.limit_hit.extend(analysis.limits.iter().map(|&limit| [limit.into()]));
        derived.add_work(context);
        derived.add_phrases();
        derived.add_parts();
        derived.add_spellings();
        derived.ids = derived.expressions.iter().copied().zip(0..).collect();
        derived
    }

    pub(super) fn wording(&self) -> Rc<Wording<'a>> {
        self.wording.get_or_init(|| Rc::new(Wording::new(self.analysis))).clone()
    }

    /// Shows each row of the relation with this index to the visitor.
    pub fn visit(&self, relation: usize, visitor: &mut dyn FnMut(&[Datum<'a>])) {
        let mut row = Vec::new();
        for cells in self.tables.all()[relation].chunks(DERIVED[relation].columns.len()) {
            row.clear();
            row.extend(cells.iter().map(|&cell| match cell {
                Cell::Signed(number) => Datum::Signed(number),
                Cell::Unsigned(number) => Datum::Unsigned(number),
                Cell::Word(word) => Datum::Text(word),
                Cell::Expr(expr) => Datum::Unsigned(self.ids[&expr] as u128),
            }));
            visitor(&row);
        }
    }
}

/// The sorted rows of each relation of `DERIVED`.
pub fn derived_rows(analysis: &Analysis<'_>, context: &Context) -> Vec<Vec<Vec<String>>> {
    let derived = Derived::new(analysis, context, &[true; DERIVED.len()]);
    let text = |cell| match cell {
        Datum::Signed(number) => number.to_string(),
        Datum::Unsigned(number) => number.to_string(),
        Datum::Text(word) => word.to_owned(),
    };
    let table = |relation| {
        let mut rows = Vec::new();
        derived.visit(relation, &mut |row| rows.push(row.to_vec()));
        rows.into_iter().ordered().map(|row| row.into_iter().map(text).collect()).collect()
    };
    (0..DERIVED.len()).map(table).collect()
}
