//! Each value comes from one place, and is computed in at most one way. Each block has a terminator.

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Violation, check_rows, require};
use crate::facts::{Block, FunctionFacts, Value};

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Origin {
    #[strum(to_string = "an argument")]
    Argument,
    #[strum(to_string = "an instruction")]
    Instruction { block: Block, position: u32 },
    #[strum(to_string = "a constant")]
    Constant,
    #[strum(to_string = "undefined")]
    Undefined,
    #[strum(to_string = "a global")]
    Global,
    /// None of the others.
    #[strum(to_string = "a constant expression")]
    Expression,
}

/// The origin of each value.
pub fn check(facts: &FunctionFacts) -> Result<Vec<Origin>, Violation> {
    let origins = origins(facts)?;
    let operations = operations(facts, &origins)?;
    check_block_ends(facts, &operations)?;
    check_details(facts, &origins)?;
    Ok(origins)
}

fn origins(facts: &FunctionFacts) -> Result<Vec<Origin>, Violation> {
    let mut origins = vec![Origin::Expression; facts.value.len()];
    let mut define = |value: Value, origin| {
        let earlier = std::mem::replace(&mut origins[value.index()], origin);
        require!(earlier == Origin::Expression, "value {} is defined twice: it is also {earlier}", value.0)
    };
    let mut positions = FxHashSet::default();
    check_rows!(facts.argument, |(value, position)| {
        require!(positions.insert(position), "two arguments have position {position}")?;
        define(value, Origin::Argument)
    });
    let mut places = FxHashSet::with_capacity_and_hasher(facts.instruction.len(), FxBuildHasher);
    check_rows!(facts.instruction, |(value, block, position, _)| {
        let is_new = places.insert((block, position));
        require!(is_new, "two instructions have position {position} in block {}", block.0)?;
        define(value, Origin::Instruction { block, position })
    });
    check_rows!(facts.constant, |(value, _)| define(value, Origin::Constant));
    check_rows!(facts.undefined, |(value,)| define(value, Origin::Undefined));
    check_rows!(facts.global, |(value,)| define(value, Origin::Global));
    Ok(origins)
}

/// The relation that computes each value.
fn operations(facts: &FunctionFacts, origins: &[Origin]) -> Result<Vec<Option<&'static str>>, Violation> {
    let mut operations = vec![None; origins.len()];
    let mut computes = |value: Value, relation: &'static str| {
        let origin = origins[value.index()];
        let is_computed = matches!(origin, Origin::Instruction { .. } | Origin::Expression);
        require!(is_computed, "value {} is defined twice: it is also {origin}", value.0)?;
        let first = *operations[value.index()].get_or_insert(relation);
        require!(first == relation, "value {} is defined twice: it is also in {first}.facts", value.0)
    };
    macro_rules! each {
        ($($relation:ident)*) => {
            $(check_rows!(facts.$relation, |row| computes(row.0, stringify!($relation)));)*
        };
    }
    each!(binary unary compare select phi_input overflow gep stack_slot assume access call);
    Ok(operations)
}

/// The analyses take a block's last instruction for its terminator, and for the place where it ends.
fn check_block_ends(facts: &FunctionFacts, operations: &[Option<&str>]) -> Result<(), Violation> {
    let terminators = facts.terminators();
    check_rows!(facts.block, |(block, _)| {
        let flaw = match terminators[block.index()].map(|value| (value, operations[value.index()])) {
            Some((_, None | Some("call"))) => return Ok(()),
            Some((value, Some(relation))) => format!("it ends with value {} of {relation}.facts", value.0),
            None => "it is empty".into(),
        };
        Err(format!("block {} has no terminator in instruction.facts: {flaw}", block.0))
    });
    Ok(())
}

/// Rows that add a detail to an instruction or an operation need that instruction or operation.
fn check_details(facts: &FunctionFacts, origins: &[Origin]) -> Result<(), Violation> {
    macro_rules! of_instructions {
        ($($relation:ident)*) => {$(
            check_rows!(facts.$relation, |(value, ..)| {
                let is_instruction = matches!(origins[value.index()], Origin::Instruction { .. });
                require!(is_instruction, "value {} is not in instruction.facts", value.0)
            });
        )*};
    }
    of_instructions!(phi_input stack_slot assume separate_storage access call memory_effect located);
    of_instructions!(access_type in_scope outside_scope scope_start);

    macro_rules! of {
        ($owner:ident: $($relation:ident)*) => {$(
            check_rows!(facts.$relation, |(value, ..)| {
                let is_owned = facts.$owner.binary_search_by_key(&value, |row| row.0).is_ok();
                require!(is_owned, "value {} is not in {}.facts", value.0, stringify!($owner))
            });
        )*};
    }
    of!(gep: gep_index);
    of!(access: access_size access_length stored_value);
    of!(call: call_argument call_promise returns_twice);
    Ok(())
}
