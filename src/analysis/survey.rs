//! What earlier stages found, laid out by block, as the inputs of the region rules.

use std::cell::OnceCell;

use itertools::Itertools;
use loopfacts_core::sorting::{Groups, Ordered, sorted_by_ids};
use loopfacts_core::summary::Behaviour;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::inputs::lifted;
use crate::facts::{Effect, Flag, Memory};
use crate::model::{
    Access, Block, Function, Levels, Loop, Node, ScevPredicates, Scope, Site, Value, rows_with,
};
use crate::rules::aliases::{Aliases, Family, Kind};
use crate::rules::regions::Regions;
use crate::rules::structure::Structure;

/// A scope with more accesses, more blocks or more levels of loops than this is not looked into.
const MAX_ACCESSES: usize = 1024;
const MAX_TOUCHES: usize = 48;
const MAX_NODES: usize = 2048;
const MAX_LEVELS: u32 = 12;
/// Nor is any loop of a function after this many.
const MAX_LOOPS: usize = 400;
/// Two regions are joined across at most this many blocks.
const MAX_BLOCKS_BETWEEN: usize = 128;

/// The origin and the base object of each pointer of an access, and the kinds that never overlap.
#[derive(Default)]
pub(super) struct Objects<'a> {
    of_pointers: FxHashMap<Value<'a>, (Value<'a>, Family<'a>)>,
    apart: Vec<(Kind, Kind)>,
    assumed_apart: Vec<(Loop<'a>, Value<'a>, Value<'a>)>,
}

impl<'a> Objects<'a> {
    pub fn of(rules: &Aliases<'a>) -> Self {
        let families: FxHashMap<_, _> = rules.family.iter().copied().collect();
        let with_family = |&(pointer, origin)| Some((pointer, (origin, *families.get(&origin)?)));
        Objects {
            of_pointers: rules.origin.iter().filter_map(with_family).collect(),
            apart: rules.apart.iter().map(|row| (row.0, row.1)).unique().collect(),
            assumed_apart: rules.assumed_apart.clone(),
        }
    }

    /// In unreachable corners a pointer may lead back to nothing.
    fn behind(&self, root: Value<'a>) -> (Value<'a>, Family<'a>) {
        self.of_pointers
            .get(&root)
            .copied()
            .unwrap_or((root, Family { root, kind: Kind::Many, is_private: false }))
    }
}

/// A scope with its blocks and loops.
pub(super) type Extent<'a> = (Scope<'a>, Vec<Node<'a>>);

pub(super) struct Survey<'a> {
    pub function: &'a Function<'a>,
    objects: Objects<'a>,
    doomed: FxHashSet<Block<'a>>,
    /// Many functions have only loops for which these are not needed.
    levels: OnceCell<Levels<'a>>,
    /// Indexed by loop.
    nodes: Vec<Vec<Node<'a>>>,
    /// By block, as are the events.
    accesses: Groups<Access<'a>>,
    events: Groups<Value<'a>>,
    /// The inputs that do not depend on the scopes.
    common: Regions<'a>,
}

impl<'a> Survey<'a> {
    pub fn new(analysis: &Analysis<'a>, objects: Objects<'a>) -> Self {
        let (function, facts, structure) = (analysis.function, analysis.function.facts, &analysis.structure);
        let mut nodes = function.loops().map(|_| Vec::new()).collect_vec();
        for block in function.flow.graph.order().iter().map(|&id| function.block(id)) {
            let own = block.headed_loop().map(Node::Loop).into_iter().chain([Node::Block(block)]);
            for l in block.loops() {
                let known: &mut Vec<Node<'a>> = &mut nodes[l.id.index()];
                known.extend(own.clone().take((MAX_NODES + 1).saturating_sub(known.len())));
            }
        }
        let flagged = facts
            .flag
            .iter()
            .filter(|row| matches!(row.1, Flag::Volatile | Flag::Atomic | Flag::MayNotReturn));
        let events = flagged.map(|row| row.0).chain(facts.memory_effect.iter().map(|row| row.0));
        let events = events
            .chain(facts.stack_slot.iter().map(|row| row.0))
            .chain(facts.added.behaviours.iter().map(|row| row.0));
        let is_usual = |it: &Value<'a>| {
            it.block().is_some_and(|block| block.innermost_loop().is_none() || block.error().is_none())
        };
        let accesses = analysis.accesses.iter().map(|it| it.access);
        let accesses = accesses.chain(
            analysis
                .touches
                .iter()
                .copied()
                .filter(|it| is_usual(&it.instruction) && it.instruction.is_told_by_touches()),
        );
        let events =
            sorted_by_ids(events, |it| [0, 0, it.0]).into_iter().dedup().map(|id| function.value(id));
        let events = events.filter(is_usual).filter_map(|it| Some((it.block()?.id.0, it)));
        Survey {
            function,
            doomed: structure
                .doomed
                .iter()
                .map(|row| row.0)
                .chain(structure.error_exit.iter().map(|row| row.1.to))
                .collect(),
            levels: OnceCell::new(),
            nodes,
            accesses: Groups::new(facts.block.len(), &accesses.map(|it| (it.block.id.0, it)).collect_vec()),
            events: Groups::new(facts.block.len(), &events.collect_vec()),
            common: common_inputs(analysis, structure, &objects),
            objects,
        }
    }

    fn levels(&self) -> &Levels<'a> {
        self.levels.get_or_init(|| Levels::of(self.function, &self.doomed))
    }

    pub fn single_loops(&self) -> Vec<Extent<'a>> {
        self.function.loops().map(|l| (Scope::of(l), self.nodes[l.id.index()].clone())).collect()
    }

    /// The scope from one region to the next, if they are siblings with no other loop on the way.
    pub fn row(&self, earlier: Scope<'a>, later: Scope<'a>) -> Option<Extent<'a>> {
        let (first, last) = Some((earlier.first, later.last)).filter(|(a, b)| a.parent() == b.parent())?;
        let is_within = |l: Loop<'a>, scope: Scope<'a>| {
            (scope.first.header().time()..=scope.last.header().time()).contains(&l.header().time())
        };
        let is_own =
            |l: Loop<'a>| l.parent() == first.parent() && (is_within(l, earlier) || is_within(l, later));
        let entry = earlier.entry.common_dominator(later.entry);
        let mut way =
            self.levels().loops_from(first, last).filter(|&l| is_own(l)).map(Node::Loop).collect_vec();
        let (mut nodes, mut next) = (Vec::new(), 0);
        while let Some(&node) = way.get(next) {
            match node {
                Node::Loop(l) => nodes.extend(&self.nodes[Some(l).filter(|&l| is_own(l))?.id.index()]),
                Node::Block(_) => nodes.push(Some(node).filter(|_| way.len() <= MAX_BLOCKS_BETWEEN)?),
            }
            let before = self.levels().steps_to(node).iter().filter(|_| node != entry).map(|row| row.1);
            way.extend(before.dedup().filter(|it| !way.contains(it)).take(MAX_BLOCKS_BETWEEN).collect_vec());
            next += 1;
        }
        (!self.function.has_stray_cycle()).then(|| (Scope::row(first, last, entry), nodes))
    }

    pub fn region_rules(&self, extents: Vec<Extent<'a>>) -> Regions<'a> {
        let mut rules = Regions::default();
        macro_rules! copy {
            ($($relation:ident),*) => { $(rules.$relation = self.common.$relation.clone();)* };
        }
        copy!(
            exit,
            error,
            bounds_check,
            trusts_language,
            stray_edge,
            connective,
            enters_with,
            returns_with,
            count_of,
            predicated_address,
            apart,
            assumed_apart
        );
        let mut seen = FxHashSet::default();
        for (scope, mut nodes) in extents {
            let blocks = nodes.iter().filter(|&&node| node != scope.entry);
            let blocks =
                blocks.filter_map(|node| if let Node::Block(block) = node { Some(*block) } else { None });
            let accesses = blocks.clone().flat_map(|block| self.accesses.of(block.id.0));
            let is_too_deep = |node: &Node<'a>| matches!(node, Node::Loop(l) if l.depth() >= scope.first.depth() + MAX_LEVELS);
            let is_crowded = scope.last.id.index() >= MAX_LOOPS
                || nodes.len() > MAX_NODES
                || nodes.iter().any(is_too_deep)
                || accesses.clone().filter(|it| it.by_call.is_some()).count() > MAX_TOUCHES
                || accesses.clone().count() > MAX_ACCESSES;
            if is_crowded {
                rules.crowded.push((scope,));
            } else {
                rules.size.push((scope, accesses.clone().count()));
                rules.site.extend(accesses.map(|&access| {
                    let (origin, family) = self.objects.behind(access.pointer);
                    (Site { scope, access }, origin, family)
                }));
            }
            let events = blocks.flat_map(|block| self.events.of(block.id.0));
            let known = rules.event.len();
            rules.event.extend(events.map(|&event| (scope, event)));
            nodes.retain(|&node| !is_crowded || node == scope.entry);
            // With a call and no inner loop, only the tests of the exits can add obstacles.
            let may_write = |it: Value<'a>| opaque_effects(it).contains(&(it, Memory::Other, Effect::Write));
            let has_only_exits = scope == Scope::of(scope.first)
                && scope.first.is_leaf()
                && rules.event[known..].iter().any(|row| may_write(row.1));
            if has_only_exits {
                nodes.retain(|&node| {
                    node == scope.entry || node.block().successors().any(|to| !scope.first.contains(to))
                });
            }
            rules.scope.push((scope,));
            rules.holds.extend(nodes.iter().map(|&node| (scope, node)));
            for node in nodes.into_iter().filter(|&node| seen.insert(node)) {
                self.describe_end(node, &mut rules);
                if !has_only_exits {
                    self.describe_ways_to(node, &mut rules);
                }
            }
        }
        rules.memory_effect = rules.event.iter().map(|row| row.1).unique().flat_map(opaque_effects).collect();
        rules
    }

    fn describe_ways_to(&self, node: Node<'a>, rules: &mut Regions<'a>) {
        let steps = self.levels().steps_to(node);
        rules.step.extend(steps.iter().enumerate().map(|(way, &(to, from, edge))| (to, from, way, edge)));
        rules.last_step.extend(steps.len().checked_sub(1).map(|way| (node, way)));
        rules.twin.extend(self.levels().twin_of(node).map(|earlier| (node, earlier)));
    }

    fn describe_end(&self, node: Node<'a>, rules: &mut Regions<'a>) {
        let (Node::Block(block), function, facts) = (node, self.function, self.function.facts) else {
            return;
        };
        rules.branch.extend(lifted(function, rows_with(&facts.branch, block.id, |row| row.0)));
        rules.switch.extend(lifted(function, rows_with(&facts.switch, block.id, |row| row.0)));
        rules.switch_case.extend(lifted(function, rows_with(&facts.switch_case, block.id, |row| row.0)));
    }
}

/// What an event does to memory besides its touches. Those of another unit's definition stand in for what the call
/// declares, and only a call in a loop has any that a region knows.
fn opaque_effects<'a>(event: Value<'a>) -> impl Iterator<Item = (Value<'a>, Memory, Effect)> {
    let (function, is_placed) = (event.function, event.innermost_loop().is_some());
    let is_left = move |&(_, memory, effect): &(Value<'a>, Memory, Effect)| {
        let kept = if memory == Memory::Inaccessible {
            Behaviour::state(effect)
        } else {
            Behaviour::anywhere(effect)
        };
        !is_placed || !event.behaves(Behaviour::Assumed) || event.behaves(kept)
    };
    let unplaced = event
        .touches()
        .iter()
        .filter(move |_| !is_placed || !event.is_told_by_touches())
        .map(move |it| (event, Memory::Other, it.effect));
    lifted(function, rows_with(&function.facts.memory_effect, event.id, |row| row.0))
        .filter(is_left)
        .chain(unplaced.dedup())
}

fn common_inputs<'a>(
    analysis: &Analysis<'a>,
    structure: &Structure<'a>,
    objects: &Objects<'a>,
) -> Regions<'a> {
    let mut rules = Regions::default();
    let errors: FxHashSet<_> = structure.error_exit.iter().map(|row| (row.0, row.1)).collect();
    rules.exit = structure.exit.iter().copied().filter(|it| !errors.contains(it)).collect();
    let function = analysis.function;
    let stops = function
        .flow
        .graph
        .order()
        .iter()
        .map(|&id| function.block(id))
        .filter_map(|it| it.innermost_loop().zip(it.error()));
    rules.error = analysis.errors.iter().copied().chain(stops).unique().collect();
    rules.bounds_check =
        structure.error_exit.iter().copied().filter(|row| row.2.reports_bad_index()).collect();
    rules.trusts_language.extend((!analysis.options.no_language_proofs).then_some((true,)));
    (rules.apart, rules.assumed_apart) = (objects.apart.clone(), objects.assumed_apart.clone());
    rules.enters_with = structure.enters_with.iter().copied().filter(|row| row.1.is_pointer()).collect();
    rules.returns_with = structure.returns_with.iter().copied().filter(|row| row.1.is_pointer()).collect();
    rules.stray_edge = structure.stray_edge.clone();
    let parts = structure.amounts_to.iter().ordered().collect_vec();
    let connectives = parts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter_map(|parts| match *parts {
        [&(c, truth, x, x_truth)] => Some((c, truth, x, x_truth, x, x_truth)),
        [&(c, truth, x, x_truth), &(.., y, y_truth)] => Some((c, truth, x, x_truth, y, y_truth)),
        _ => None,
    });
    rules.connective = connectives.dedup_by(|a, b| a.0 == b.0).collect();
    for findings in &analysis.loops {
        let predicated = findings.conditional.as_ref().map(|it| (findings.of, it.answer, it.assumed));
        rules.count_of.extend(
            findings.count.map(|(count, _)| (findings.of, count, ScevPredicates::NOTHING)).or(predicated),
        );
    }
    let predicated = analysis.accesses.iter().filter_map(|it| Some((it.access, it.conditional.as_ref()?)));
    rules.predicated_address =
        predicated.map(|(access, it)| (access, it.of, it.answer, it.assumed)).collect();
    rules
}
