//! Runs the alias rules: on the nearby pairs of a function, and on single questions.

use itertools::Itertools;
use loopfacts_core::sorting::{Ordered, sorted_by_ids};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::AliasFinding;
use super::inputs::lifted;
use super::survey::Objects;
use super::{Analysis, Limit, Options, Proof, pairs};
use crate::facts::{Effect, Flag, Promise, Property, UnaryOp};
use crate::model::{Access, Function, Loop, ScevPredicate, ScevPredicates, Value, rows_with};
use crate::rules::aliases::{Aliases, Pair, Scope, Selector, is_local};
use crate::rules::structure::Structure;

/// A loop with more accesses than this gets no proofs of reloads, and no list of overlapping arrays.
const MAX_LOOP_ACCESSES: usize = 512;

/// The alias rules, with all that they need to know of the function's pointers.
fn inputs<'a>(function: &'a Function<'a>, structure: &Structure<'a>, options: Options) -> Aliases<'a> {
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
    if !rules.invalid.is_empty() {
        let accesses = lifted(function, &facts.access).filter(|row| row.0.has(Flag::Volatile));
        rules.volatile = accesses.map(|row| (row.2,)).unique().collect();
    }
    add_derivations(function, structure, &mut rules);
    // Only locals can be hidden, and only if they are not captured.
    if !rules.stack_slot.is_empty() || facts.attribute.iter().any(|row| is_local(function.value(row.0))) {
        rules.captures = function.captures().collect();
    }
    rules.distinct = lifted(function, &facts.added.distinct).flat_map(|(x, y)| [(x, y), (y, x)]).collect();
    // What an error path writes, no later iteration reads.
    let writers = structure.memory_effect.iter().filter(|&&(writer, memory, effect)| {
        effect == Effect::Write
            && writer.reaches_anywhere(memory)
            && writer.block().is_some_and(|it| it.error().is_none())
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
    let steps = geps.chain(copies).chain(lifted(function, &facts.derived_pointer)).chain(returned);
    rules.steps_from = sorted_by_ids(steps, |row| [0, row.0.id.0, row.1.id.0]);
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

impl<'a> Analysis<'a> {
    /// Finds the verdicts on nearby pairs, and which of the reloads are unchanged.
    pub(super) fn disambiguate(
        &mut self,
        reloads: Vec<(Loop<'a>, Value<'a>, ScevPredicates<'a>)>,
    ) -> Objects<'a> {
        let (accesses, mut in_loops) =
            (self.accesses.iter().map(|it| it.access).collect_vec(), self.accesses_in_loops());
        let (nearby, is_cut) = match self.options.left_out.pairs {
            true => Default::default(),
            false => pairs::nearby(&accesses, &self.structure.has_stray_cycle),
        };
        let follows_loops = !self.loops.is_empty() && !self.options.left_out.strides;
        if nearby.is_empty() && !follows_loops {
            return Objects::default();
        }
        let written = pairs::written_arguments(self.function, (accesses.len() + self.touches.len()) as u32);
        in_loops.extend(self.touches.iter().copied().chain(written).map(|it| (it.instruction, it)));
        in_loops.retain(|_| follows_loops);
        let mut sizes = vec![0; self.loops.len()];
        in_loops.iter().flat_map(|row| row.1.loops()).for_each(|l| sizes[l.id.index()] += 1);
        let mut rules = inputs(self.function, &self.structure, self.options);
        rules.pair = nearby.into_iter().map(|pair| (pair,)).collect();
        rules.crowded =
            self.function.loops().filter(|l| sizes[l.id.index()] > MAX_LOOP_ACCESSES).map(|l| (l,)).collect();
        let pointers = accesses.iter().chain(in_loops.iter().map(|row| &row.1)).map(|it| (it.pointer,));
        rules.pointer = sorted_by_ids(pointers, |it| [0, 0, it.0.id.0]);
        rules.pointer.dedup();
        let reloaded: FxHashSet<_> = reloads.iter().map(|row| row.1).collect();
        rules.reads =
            in_loops.iter().copied().filter(|row| reloaded.contains(&row.0) && !row.1.may_write()).collect();
        rules.access = in_loops;
        rules.reload = reloads;
        let rules = rules.solved(self.function);

        let asked = rules.verdict.iter().filter(|row| row.0.scope != Scope::WholeLoop);
        self.aliases =
            sorted_by_ids(asked.map(AliasFinding::from), |it| [0, it.first.number, it.second.number]);
        for &(l, first, second) in rules.may_overlap.iter().ordered() {
            self.loops[l.id.index()].may_overlap.push((first, second));
        }
        let proof = |by_metadata: bool| if by_metadata { Proof::ByMetadata } else { Proof::Proved };
        let proofs: FxHashMap<_, _> = rules
            .unchanged
            .iter()
            .map(|&(l, load, trusted)| (ScevPredicate::Unchanged(l, load), proof(trusted)))
            .collect();
        let refuted: FxHashSet<_> =
            rules.overwritten.iter().map(|&(l, load)| ScevPredicate::Unchanged(l, load)).collect();
        let of_loops = self.loops.iter_mut().map(|it| &mut it.conditional);
        for conditional in of_loops.chain(self.accesses.iter_mut().map(|it| &mut it.conditional)) {
            conditional.take_if(|it| it.assumed.all().iter().any(|it| refuted.contains(it)));
            for (assumption, proof) in conditional.iter_mut().flat_map(|it| &mut it.assumptions) {
                *proof = proofs.get(assumption).copied().unwrap_or(Proof::Open);
            }
        }
        rules.at_most.iter().for_each(|&(l, most)| self.function.ranges.limit(l.id, most));
        self.limits.extend(
            (is_cut || !rules.crowded.is_empty() || !rules.splits_once.is_empty())
                .then_some(Limit::AliasPairs),
        );
        if follows_loops { Objects::of(&rules) } else { Objects::default() }
    }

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
        if !first.may_write() && !second.may_write() {
            rules.only_reads.push((true,));
            // Two `restrict` arguments of a caller may be one array that nobody writes.
            rules.distinct.clear();
        }
        rules
            .no_store
            .extend([first, second].iter().all(|it| it.kind.is_none() || !it.may_write()).then_some((true,)));
        rules.pointer = [first, second].iter().map(|it| (it.pointer,)).dedup().collect();
        let rules = rules.solved(self.function);
        rules.verdict.first().map(AliasFinding::from)
    }
}
