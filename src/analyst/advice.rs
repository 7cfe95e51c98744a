//! The built-in advice: the rule files of `library/advice`, compiled in, and run on one function at a time.

use itertools::Itertools;

use super::Table;
use super::built_in::{Rows, kept};
use super::derived::{Context, Derived};
use super::legend::{Legend, tokens};
use crate::analysis::Analysis;
pub use program::FILES;

mod program {
    use std::sync::LazyLock;

    use ascent::prelude::{count, min};
    use bumpalo::Bump;

    use super::{Rows, Table, kept};
    use crate::analysis::Limit;
    use crate::analyst::Wanted;
    use crate::analyst::catalog::Relation;
    use crate::analyst::derived::{Hazard, Interchange, Parallelism, Proof};
    use crate::exchange::aggregators::joined;
    use crate::exchange::ids::{Access, Block, Condition, Expr, Function, Loop, Value};
    use crate::facts::{AccessKind, BinaryOp, Operator, SourceLanguage};
    use crate::rules::reasons::{Cause, Class};

    loopfacts_macros::rule_files! {
        "library/advice"
        relation access(Value, AccessKind, Value);
        relation access_base(Access, Value);
        relation access_class(Access, Loop, Class);
        relation access_constant_stride(Access, Loop, i128);
        relation access_size(Value, i128);
        relation access_stride(Access, Loop, Expr);
        relation access_text(Access, &'a str, &'a str);
        relation against_layout(Access, Loop, Interchange);
        relation argument(Value, i128);
        relation assumed(Function, &'a str);
        relation assumes_no_overlap(Condition, Value, Value, Proof);
        relation assumes_unchanged(Condition, Loop, Value, Proof);
        relation binary(Value, BinaryOp, Value, Value);
        relation branch(Block, Value, Block, Block);
        relation call(Value, &'a str);
        relation call_behaviour(Value, &'a str);
        relation call_definition(Value, i128);
        relation call_dependence(Loop, Value, Value, &'a str);
        relation call_touch(Value, i128, &'a str, Expr);
        relation certain_dependence(Loop, i128, i128);
        relation combines(Value, Operator, Value);
        relation conditional_count(Loop, Expr, Condition);
        relation conditional_stride(Access, Loop, Expr, Condition);
        relation dependence(Loop, Access, Access, Hazard);
        relation dependence_direction(Loop, Access, Access, Loop, &'a str);
        relation dependence_distance(Loop, Access, Access, Loop, i128);
        relation evolution(Value, Expr);
        relation expression_constant(Expr, i128);
        relation gep(Value, Value, i128);
        relation gep_index(Value, i128, Value, i128);
        relation instruction(Value, Block, i128, &'a str);
        relation instruction_loop(Value, Loop);
        relation interchange_caveat(Access, Loop, &'a str, Value);
        relation interchange_text(Access, Loop, &'a str);
        relation limit_hit(Function, Limit);
        relation loop_access(Loop, Access, Value, AccessKind);
        relation loop_blocker(Loop, &'a str, Value);
        relation loop_directive(Loop, &'a str);
        relation loop_estimate(Loop, &'a str, i128);
        relation loop_exit(Loop, Block, Block);
        relation loop_in_construct(Loop, &'a str);
        relation loop_parent(Loop, Loop);
        relation loop_reason(Loop, Cause, Value);
        relation loop_reduction(Loop, Value, &'a str);
        relation loop_remark(Loop, &'a str, &'a str);
        relation loop_text(Loop, &'a str, &'a str);
        relation loop_verdict(Loop, Parallelism, Condition);
        relation marked_clause(Loop, &'a str, &'a str);
        relation marked_loop(Loop, &'a str);
        relation moves_by_element(Access);
        relation natural_loop(Loop, i128);
        relation opaque_phi_input(Value, Block, Value);
        relation open_assumption(Condition, &'a str, &'a str);
        relation operand(Value, i128, Value);
        relation phi_input(Value, Block, Value);
        relation pointer(Value, i128, i128);
        relation runs_every_iteration(Block, Loop);
        relation source_language(Function, SourceLanguage);
        relation undecided_pair(Loop, Access, Access, &'a str);
        relation variable_role(Loop, &'a str, &'a str, &'a str);
        relation varies_in(Value, Loop);
        relation work_trait(Loop, &'a str);
    }

    pub fn run(rows: &Rows) -> Vec<Table> {
        let texts = Bump::new();
        let (advice, directive_edit, interchange_edit) = solve(rows, &texts);
        macro_rules! table {
            ($name:ident: $($column:tt)+) => {
                Table {
                    name: stringify!($name).to_owned(),
                    rows: $name.iter().map(|row| vec![$(row.$column.to_string()),+]).collect(),
                    is_text: vec![false; [$($column),+].len()],
                }
            };
        }
        vec![
            table!(advice: 0 1 2 3 4 5 6),
            table!(directive_edit: 0 1 2 3),
            table!(interchange_edit: 0 1 2 3),
        ]
    }
}

/// The relations of `library/advising.ascent` for one function, and what their ids stand for.
pub fn tables(analysis: &Analysis<'_>, context: &Context) -> (Vec<Table>, Legend) {
    let derived = Derived::new(analysis, context, &program::WANTED.derived());
    let tables =
        program::run(&Rows(program::WANTED.extract(0, analysis.function.facts, Some(&derived), |_| {})));
    let ids = tables.iter().flat_map(|it| it.rows.iter().flatten()).flat_map(|it| tokens(it)).collect_vec();
    let legend = Legend::of(0, &derived, ids);
    (tables, legend)
}
