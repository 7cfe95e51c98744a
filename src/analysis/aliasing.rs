//! The inputs of the alias rules, and single questions to them.

use itertools::Itertools;

use super::findings::AliasFinding;
use super::inputs::lifted;
use super::{Analysis, Options, pairs};
use crate::facts::{Effect, Memory, Promise, Property, UnaryOp};
use crate::model::{Access, Function, Value, rows_with};
use crate::rules::aliases::{Aliases, Pair, Selector};
use crate::rules::structure::Structure;

/// The alias rules, with all that they need to know of the function's pointers.
pub(super) fn inputs<'a>(
    function: &'a Function<'a>,
    structure: &Structure<'a>,
    options: Options,
) -> Aliases<'a> {
    let facts = function.facts;
    let mut rules = Aliases::default();
    rules.gep = lifted(function, &facts.gep).collect();
    rules.stack_slot = lifted(function, &facts.stack_slot).collect();
    rules.global = lifted(function, &facts.global).collect();
    rules.argument = lifted(function, &facts.argument).map(|(value, _)| (value,)).collect();
    rules.object_size = lifted(function, &facts.object_size).collect();
    rules.dereferenceable = lifted(function, &facts.dereferenceable).collect();
    rules.separate_storage = lifted(function, &facts.separate_storage).collect();
    rules.select = structure.select.iter().copied().filter(|row| row.0.is_integer()).collect();
    rules.cyclic_phi = structure.cyclic_phi.clone();
    let nulls = facts.pointer.iter().filter(|row| row.2 == 0 && !function.has(Property::NullIsValid));
    rules.invalid =
        nulls.map(|row| (function.value(row.0),)).filter(|(value,)| value.constant() == Some(0)).collect();
    rules.invalid.extend(lifted(function, &facts.undefined));
    add_derivations(function, structure, &mut rules);
    add_captures(function, structure, &mut rules);
    let writers = structure.memory_effect.iter().filter(|&&(writer, memory, effect)| {
        // A vector of pointers is an argument that no touch describes.
        let has_opaque_argument = || writer.operands().any(|operand| !operand.is_scalar());
        effect == Effect::Write
            && (memory == Memory::Other || memory == Memory::Arguments && has_opaque_argument())
    });
    rules.writes_anywhere = writers.flat_map(|row| row.0.loops()).unique().map(|l| (l,)).collect();
    if options.strict_aliasing {
        rules.access_type = lifted(function, &facts.access_type)
            .map(|(v, aggregate, _, offset)| (v, aggregate, offset))
            .collect();
        rules.type_member = facts.type_member.clone();
        rules.in_scope = lifted(function, &facts.in_scope).collect();
        rules.outside_scope =
            lifted(function, &facts.outside_scope).map(|(v, _, scope)| (v, scope)).collect();
        rules.scope_start = lifted(function, &facts.scope_start).collect();
    }
    rules
}

fn add_derivations<'a>(function: &'a Function<'a>, structure: &Structure<'a>, rules: &mut Aliases<'a>) {
    let facts = function.facts;
    let copies = structure
        .unary
        .iter()
        .filter(|row| row.1 == UnaryOp::Copy && row.0.is_pointer())
        .map(|row| (row.0, row.2));
    let returned = facts.call_promise.iter().filter(|row| row.2 == Promise::Returned).filter_map(
        |&(call, position, _)| {
            let &(.., argument) =
                rows_with(&facts.call_argument, (call, position), |row| (row.0, row.1)).first()?;
            Some((function.value(call), function.value(argument)))
                .filter(|(call, argument)| call.is_live() && call.is_pointer() && argument.is_pointer())
        },
    );
    let geps = rules.gep.iter().map(|row| (row.0, row.1));
    rules.steps_from =
        geps.chain(copies).chain(lifted(function, &facts.derived_pointer)).chain(returned).collect();
    rules.steps_from.sort();
    rules.steps_from.dedup_by_key(|row| row.0);
    for inputs in structure.phi_input.chunk_by(|a, b| a.0 == b.0).filter(|inputs| inputs[0].0.is_pointer()) {
        match inputs.iter().map(|row| row.2).all_equal_value() {
            Ok(only) => rules.steps_from.push((inputs[0].0, only)),
            Err(_) => rules
                .alternative
                .extend(inputs.iter().map(|&(phi, edge, input)| (phi, Selector::Edge(edge), input))),
        }
    }
    for &(select, condition, x, y) in structure.select.iter().filter(|row| row.0.is_pointer()) {
        rules.alternative.extend(
            [(true, x), (false, y)].map(|(truth, arm)| (select, Selector::Truth(condition, truth), arm)),
        );
    }
}

fn add_captures<'a>(function: &'a Function<'a>, structure: &Structure<'a>, rules: &mut Aliases<'a>) {
    let facts = function.facts;
    let is_kept = |call: Value<'a>, position: u32| {
        facts.call_promise.binary_search(&(call.id, position, Promise::NoCapture)).is_err()
    };
    let passed = lifted(function, &facts.call_argument)
        .filter(|&(call, position, argument)| argument.is_pointer() && is_kept(call, position));
    let cast = structure.unary.iter().filter(|row| row.1 != UnaryOp::Copy).map(|row| (row.0, row.2));
    let uses = lifted(function, &facts.stored_value).chain(lifted(function, &facts.opaque_use)).chain(cast);
    let uses = uses.filter(|(user, used)| used.is_pointer() && user.opcode() != "ret");
    rules.captures = uses.chain(passed.map(|row| (row.0, row.2))).map(|(user, used)| (used, user)).collect();
}

impl<'a> Analysis<'a> {
    /// A question about all that a pointer may reach, as opposed to one access through it.
    pub fn anywhere_in(&self, pointer: Value<'a>, number: u32) -> Access<'a> {
        let entry = self.function.block(crate::facts::Block(0));
        let place = Some(pointer).filter(|it| it.block().is_some()).unwrap_or(entry.terminator());
        Access::new(pairs::anywhere_in(pointer, place, number))
    }

    /// The verdict on any two accesses within one iteration of the loops they share; `None` is "may".
    pub fn alias(&self, first: Access<'a>, second: Access<'a>) -> Option<AliasFinding<'a>> {
        let mut rules = inputs(self.function, &self.structure, self.options);
        rules.pair = vec![(Pair { first, second, scope: pairs::scope_between(first, second) },)];
        rules.pointer = [first, second].iter().map(|it| (it.pointer,)).dedup().collect();
        rules.run();
        rules.verdict.first().map(AliasFinding::from)
    }
}
