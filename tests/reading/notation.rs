//! Rows of base facts as the expectations write them.
//!
//! A value is written as its name, as its number if it is a constant, as `undef`, as `constant` if it is
//! another constant, and as `%block:position` if it is an instruction without a name. A block is written
//! as its name, a location as `line:column`, and the empty symbol as `""`.

use loopfacts_core::facts::*;
use loopfacts_input::directory::base_declarations;

struct Names<'a> {
    facts: &'a FunctionFacts,
    values: Vec<String>,
}

trait Show {
    fn show(&self, names: &Names) -> String;
}

impl Show for Value {
    fn show(&self, names: &Names) -> String {
        names.values[self.index()].clone()
    }
}

impl Show for Block {
    fn show(&self, names: &Names) -> String {
        names.facts.block[self.index()].1.show(names)
    }
}

impl Show for Location {
    fn show(&self, names: &Names) -> String {
        let (_, _, line, column, _) = names.facts.location[self.index()];
        format!("{line}:{column}")
    }
}

impl Show for Symbol {
    fn show(&self, names: &Names) -> String {
        let text = names.facts.symbols.resolve(self);
        if text.is_empty() { "\"\"" } else { text }.to_owned()
    }
}

macro_rules! show_as_displayed {
    ($($type:ty)*) => {$(
        impl Show for $type {
            fn show(&self, _: &Names) -> String {
                self.to_string()
            }
        }
    )*};
}

show_as_displayed! {
    u8 u32 u64 u128 i128 BinaryOp UnaryOp Predicate Flag Property Attribute Promise AccessKind NanOutcome Operator Memory Effect SourceLanguage VariableKind
}

macro_rules! show_tuples {
    ($(($($type:ident $column:tt)+))*) => {$(
        impl<$($type: Show),+> Show for ($($type,)+) {
            fn show(&self, names: &Names) -> String {
                [$(self.$column.show(names)),+].join(" ")
            }
        }
    )*};
}

show_tuples! { (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) }

/// Every row of normalized facts: its relation, then its cells, split at spaces.
pub fn rows(facts: &FunctionFacts) -> Vec<Vec<String>> {
    let mut names = Names { facts, values: vec!["constant".to_owned(); facts.value.len()] };
    facts.constant.iter().for_each(|row| names.values[row.0.index()] = row.1.to_string());
    facts.undefined.iter().for_each(|row| names.values[row.0.index()] = "undef".to_owned());
    for &(value, block, position, _) in &facts.instruction {
        names.values[value.index()] = format!("{}:{position}", block.show(&names));
    }
    for (value, name) in facts.value.iter().filter(|row| !facts.symbols.resolve(&row.1).is_empty()) {
        names.values[value.index()] = name.show(&names);
    }
    let mut lines = Vec::new();
    macro_rules! show_relations {
        ($($relation:ident)*) => {
            assert_eq!([$(stringify!($relation)),*].len(), base_declarations().len(), "list new relations here");
            $(lines.extend(facts.$relation.iter().map(|row| [stringify!($relation), &row.show(&names)].join(" ")));)*
        };
    }
    show_relations! {
        function property function_location block edge branch switch switch_case unwind_edge dead_end
        latch_must_progress latch_location value integer pointer argument instruction constant undefined
        global stack_slot binary unary compare select phi_input overflow gep gep_index derived_pointer flag
        scalable_gep scalable_access_size
        opaque_use declared_range assume separate_storage attribute alignment object_size dereferenceable access access_size
        access_length stored_value call call_argument call_promise memory_effect access_type type_member
        returns returns_twice float_order_on_nan
        combines float_order opaque_select opaque_phi_input in_scope outside_scope scope_start location inlined_at located source_name
        source_language declared_subscript descriptor exclusive_array vector_elements designator designator_subscript operand value_type
        loop_statement canonical_loop assigned_name openmp_construct openmp_clause variable variable_address assigned merged variable_value
    }
    lines.iter().map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}
