//! The rows about memory accesses.

use itertools::Itertools;
use loopfacts_linking::Overview;

use super::Derived;
use super::cell::row;
use crate::analysis::reaching_writes;
use crate::report::wording::conditional_stride;

impl Derived<'_, '_> {
    pub(super) fn add_placements(&mut self) {
        let (accesses, tables) = (self.analysis.accesses.iter().map(|it| it.access), &mut self.tables);
        if tables.access_base.is_wanted || tables.access_offset.is_wanted {
            for (a, placement) in accesses.clone().zip(self.analysis.placements(accesses)) {
                tables.access_base.extend(placement.base.map(|base| row![a, base]));
                tables.access_offset.push(row![a, placement.offset]);
            }
        }
    }

    pub(super) fn add_calls(&mut self) {
        let (function, tables) = (self.analysis.function, &mut self.tables);
        let behaviours = function.facts.added.behaviours.iter();
        tables
            .call_behaviour
            .extend(behaviours.map(|&(call, it)| row![function.value(call), <&str>::from(it)]));
        for (number, it) in self.analysis.touches.iter().enumerate() {
            tables.call_touch.push(row![
                it.instruction,
                number,
                if it.may_write() { "write" } else { "read" },
                it.address
            ]);
            tables.call_touch_length.extend(it.length_form().map(|length| row![number, length]));
        }
    }

    pub(super) fn add_program(&mut self, overview: &Overview) {
        let (arena, tables) = (self.analysis.function.algebra.arena(), &mut self.tables);
        tables.function_definition.extend(overview.definition.map(|it| row![it]));
        tables.call_definition.extend(overview.callees.iter().map(|&(call, it)| row![call.0, it]));
        tables.function_behaviour.extend(overview.behaviours.iter().map(|&it| row![<&str>::from(it)]));
        let (arguments, globals) =
            (overview.touched_arguments.iter().unique(), overview.touched_globals.iter().unique());
        tables.function_touches_argument.extend(arguments.map(|&(effect, position)| row![effect, position]));
        tables
            .function_touches_global
            .extend(globals.map(|(effect, name)| row![*effect, &*arena.alloc_str(name)]));
    }

    pub(super) fn add_reaching_stores(&mut self) {
        let tables = &mut self.tables;
        if tables.reaching_store.is_wanted || tables.reaching_stores_cut.is_wanted {
            let rules = reaching_writes(self.analysis.function);
            tables.reaching_store.extend(rules.may_reach.iter().map(|&(load, store)| row![load, store]));
            tables.reaching_stores_cut.extend(rules.is_cut.iter().map(|&(load,)| row![load]));
        }
    }

    pub(super) fn add_accesses(&mut self) {
        let analysis = self.analysis;
        for findings in &analysis.accesses {
            let (a, tables) = (findings.access, &mut self.tables);
            tables.memory_access.extend(a.kind.map(|kind| row![a, a.instruction, kind, a.address]));
            let innermost = a.block.innermost_loop().zip(a.kind);
            tables.loop_access.extend(innermost.map(|(l, kind)| row![l, a, a.instruction, kind]));
            let likely = || findings.conditional.as_ref().and_then(conditional_stride);
            let stride = findings.movements.first().and_then(|it| it.stride.or_else(likely));
            tables
                .moves_by_element
                .extend(stride.filter(|&it| it.constant().is_none() && a.is_next_door(it)).map(|_| row![a]));
            for movement in &findings.movements {
                tables.access_class.push(row![a, movement.of, movement.class]);
                tables.access_stride.extend(movement.stride.map(|stride| row![a, movement.of, stride]));
                let bytes = movement.stride.and_then(|stride| stride.signed_constant());
                tables.access_constant_stride.extend(bytes.map(|bytes| row![a, movement.of, bytes]));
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
}
