//! The accesses of a function, and the pairs of them that the report gives verdicts on.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::inputs::lifted;
use crate::facts::{AccessKind, CallTouch, Effect, Memory};
use crate::model::{Access, Block, Function, Loop, Touch, Value, rows_with};
use crate::rules::aliases::{Pair, Scope};

/// In a loop or block with more accesses than this, each is paired only with the next `NEIGHBOURS`.
pub const MAX_GROUP: usize = 1024;
const NEIGHBOURS: usize = 32;

/// The reachable accesses, in the order of their blocks and positions.
pub(super) fn accesses<'a>(function: &'a Function<'a>) -> Vec<Access<'a>> {
    let facts = function.facts;
    let rows = lifted(function, &facts.access)
        .ordered_by(|&(instruction, ..)| (instruction.block(), instruction.position()));
    let access = |(number, (instruction, kind, pointer)): (u32, (Value<'a>, AccessKind, Value<'a>))| {
        let size = rows_with(&facts.access_size, instruction.id, |row| row.0)
            .first()
            .map(|row| (row.1, Some(row.1)));
        let length = rows_with(&facts.access_length, instruction.id, |row| row.0).first().map(|row| {
            let bytes = function.value(row.1).range_at(instruction);
            (u64::try_from(bytes.umin).unwrap_or(u64::MAX), u64::try_from(bytes.umax).ok())
        });
        let (least_size, greatest_size) = size.or(length).unwrap_or((0, None));
        Access::new(Touch {
            kind: Some(kind),
            least_size,
            greatest_size,
            ..anywhere_in(pointer, instruction, number)
        })
    };
    (0..).zip(rows).map(access).collect()
}

/// A touch of any part of the pointer's object, at an instruction.
pub(super) fn anywhere_in<'a>(pointer: Value<'a>, instruction: Value<'a>, number: u32) -> Touch<'a> {
    Touch {
        number,
        instruction,
        block: instruction.block().expect("an instruction has a block"),
        kind: None,
        pointer,
        address: instruction.closed_here(pointer.form()),
        least_size: 0,
        greatest_size: None,
        by_call: None,
        touch_number: None,
    }
}

/// What the calls in loops touch, numbered from `first`.
pub(super) fn touches<'a>(function: &'a Function<'a>, first: u32) -> Vec<Access<'a>> {
    let is_wanted = |it: &&CallTouch| {
        function.value(it.call).innermost_loop().is_some() || function.facts.added.is_for_summary
    };
    let access = |(number, touch): (u32, &'a CallTouch)| {
        let call = function.value(touch.call);
        Access::new(Touch {
            kind: Some(if touch.effect == Effect::Read {
                AccessKind::MemcpyRead
            } else {
                AccessKind::MemcpyWrite
            }),
            greatest_size: touch
                .length
                .and_then(|it| function.value(it).range_at(call).smax.max(0).try_into().ok()),
            by_call: Some(touch),
            touch_number: Some(number - first),
            ..anywhere_in(function.value(touch.pointer), call, number)
        })
    };
    (first..).zip(function.facts.added.touches.iter().filter(is_wanted)).map(access).collect()
}

/// The pointers through which calls in loops may write, numbered from `first`.
pub(super) fn written_arguments<'a>(
    function: &'a Function<'a>,
    first: u32,
) -> impl Iterator<Item = Access<'a>> {
    let facts = function.facts;
    let writers = lifted(function, &facts.memory_effect).filter(|&(call, memory, effect)| {
        (memory, effect) == (Memory::Arguments, Effect::Write) && call.innermost_loop().is_some()
    });
    let arguments = writers.flat_map(|(call, ..)| call.written_arguments().map(move |it| (call, it)));
    (first..).zip(arguments).map(|(number, (call, pointer))| Access::new(anywhere_in(pointer, call, number)))
}

/// Loads and stores that share a loop without subloops, or else a block, one of them a store. Also says
/// whether some pairs were left out.
pub(super) fn nearby<'a>(accesses: &[Access<'a>], irreducible: &[(Loop<'a>,)]) -> (Vec<Pair<'a>>, bool) {
    let group_of = |access: &Access<'a>| -> Block<'a> {
        access.block.innermost_loop().filter(|l| l.is_leaf()).map_or(access.block, Loop::header)
    };
    let plain = accesses
        .iter()
        .copied()
        .filter(|access| matches!(access.kind, Some(AccessKind::Load | AccessKind::Store)));
    let sorted = plain.ordered_by(group_of).collect_vec();
    let (mut pairs, mut is_cut) = (Vec::new(), false);
    for group in sorted.chunk_by(|a, b| group_of(a) == group_of(b)) {
        let repeats = group[0].block.innermost_loop().is_some_and(|l| irreducible.contains(&(l,)));
        let reach = if group.len() > MAX_GROUP { NEIGHBOURS } else { MAX_GROUP };
        is_cut |= group.len() > MAX_GROUP;
        for (position, &first) in group.iter().enumerate() {
            for &second in group[position + 1..]
                .iter()
                .take(reach)
                .filter(|second| first.may_write() || second.may_write())
            {
                let scope =
                    if repeats && first.block != second.block { Scope::Any } else { Scope::Iteration };
                pairs.push(Pair { first, second, scope });
            }
        }
    }
    (pairs, is_cut)
}

/// The scope in which any two touches can be compared.
pub(super) fn scope_between<'a>(first: Access<'a>, second: Access<'a>) -> Scope {
    let function = first.block.function;
    let mentions = |access: Access<'a>, l: Loop<'a>| {
        access.address.atoms_within(|_| true).into_iter().any(|atom| match atom.kind() {
            crate::algebra::AtomKind::Binomial(counter, _) => {
                l.contains(function.natural_loop(counter.of).header())
            }
            _ => function.value_of(atom).is_some_and(|value| l.defines(value)),
        })
    };
    let shares_unevenly = |inside: Access<'a>, outside: Access<'a>| {
        inside
            .loops()
            .filter(|l| !l.contains(outside.block))
            .any(|l| mentions(inside, l) && mentions(outside, l))
    };
    match () {
        _ if first.block == second.block => Scope::Iteration,
        _ if function.has_stray_cycle()
            || shares_unevenly(first, second)
            || shares_unevenly(second, first) =>
        {
            Scope::Any
        }
        _ if first.block.innermost_loop() == second.block.innermost_loop() => Scope::Iteration,
        _ => Scope::Unguarded,
    }
}
