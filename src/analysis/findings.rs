//! Runs the last stages, and sorts their relations by loop and by access.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::evolution::Evolution;
use super::inputs;
use super::stages::{Stage, Stopwatch};
use super::survey::Objects;
use super::{Analysis, Concurrency, Options, Subscripted, aliasing, pairs};
use crate::algebra::Expr;
use crate::model::{Access, Assumed, Assumption, Function, Loop, Value};
use crate::rules::aliases::{Pair, Rule, Verdict};
use crate::rules::counts::Method;
use crate::rules::hopes::Hopes;
use crate::rules::reasons::{Blame, Class, Reasons};
use crate::rules::regions::Obstacle;

/// A loop with more accesses than this gets no proofs of reloads, and no list of overlapping arrays.
const MAX_LOOP_ACCESSES: usize = 512;

pub struct LoopFindings<'a> {
    pub of: Loop<'a>,
    /// How often the back edges are taken.
    pub count: Option<(Expr<'a>, Method)>,
    pub symbolic_max: Option<Expr<'a>>,
    pub constant_max: Option<u128>,
    /// Divides the count plus 1.
    pub trip_multiple: Option<u128>,
    /// Only where there is no count.
    pub conditional: Option<Conditional<'a>>,
    /// Present exactly where there is no count.
    pub reason: Option<Blame<'a>>,
    /// Arrays of the loop itself, one of them written, that nothing tells apart.
    pub may_overlap: Vec<(Value<'a>, Value<'a>)>,
    /// The region that holds the loop, as an index.
    pub region: Option<usize>,
    /// Empty exactly where there is a region.
    pub obstacles: Vec<Obstacle<'a>>,
    pub concurrency: Concurrency<'a>,
}

pub struct AccessFindings<'a> {
    pub access: Access<'a>,
    /// One for each loop around the access, innermost first.
    pub movements: Vec<Movement<'a>>,
    /// The address as a recurrence of the innermost loop in which it is none without assumptions.
    pub conditional: Option<Conditional<'a>>,
    pub subscripted: Option<Subscripted<'a>>,
}

#[derive(Clone, Copy)]
pub struct Movement<'a> {
    pub of: Loop<'a>,
    pub class: Class,
    /// In bytes, where the address is affine.
    pub stride: Option<Expr<'a>>,
    /// Where it is not.
    pub reason: Option<Blame<'a>>,
}

pub struct Conditional<'a> {
    pub of: Loop<'a>,
    pub answer: Expr<'a>,
    pub assumed: Assumed<'a>,
    pub assumptions: Vec<(Assumption<'a>, Proof)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Open,
    /// Proved by trusting alias metadata.
    ByMetadata,
    Proved,
}

#[derive(Clone, Copy)]
pub struct AliasFinding<'a> {
    pub first: Access<'a>,
    pub second: Access<'a>,
    pub verdict: Verdict,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Limit {
    /// Some formula was too large, and its value stands for itself.
    ExpressionSize,
    /// Loops nested deeper than `flow::MAX_DEPTH` are not loops.
    LoopDepth,
    /// The stages had not settled after their last round, proofs used up their steps, or a loop was too large to
    /// follow its phis.
    Effort,
    /// Accesses far apart in one loop or block were not paired.
    AliasPairs,
    /// A loop was too large for subscripts and dependences.
    RegionSize,
    /// The accesses of a loop were too many to compare.
    DependencePairs,
}

impl<'a> LoopFindings<'a> {
    /// The symbolic maximum, or else the constant one.
    pub fn upper_bound(&self) -> Option<Expr<'a>> {
        let constant = |most: u128| {
            self.of.function.algebra.constant(most, if most > u64::MAX.into() { 128 } else { 64 })
        };
        self.symbolic_max.or(self.constant_max.map(constant))
    }
}

impl Conditional<'_> {
    /// That of the weakest assumption.
    pub fn proof(&self) -> Proof {
        self.assumptions.iter().map(|&(_, proof)| proof).min().unwrap_or(Proof::Proved)
    }
}

impl<'a> From<&(Pair<'a>, Verdict, Rule)> for AliasFinding<'a> {
    fn from(&(pair, verdict, rule): &(Pair<'a>, Verdict, Rule)) -> Self {
        AliasFinding { first: pair.first, second: pair.second, verdict, rule }
    }
}

pub(super) fn gather<'a>(
    function: &'a Function<'a>,
    options: Options,
    stopwatch: &Stopwatch,
) -> Analysis<'a> {
    let structure = stopwatch.time(Stage::Structure, || {
        let mut rules = inputs::structure(function);
        rules.run();
        function.set_guards(std::mem::take(&mut rules.guard), std::mem::take(&mut rules.edge_guard));
        rules.checked.iter().for_each(|&(value, flag)| value.prove(flag));
        rules.declared.iter().for_each(|&(value, range)| _ = value.narrow(range));
        rules
    });
    let evolution = Evolution::run(function, &structure, stopwatch);
    let accesses = pairs::accesses(function);
    let mut analysis = Analysis {
        function,
        options,
        loops: counted(function, &evolution),
        accesses: accesses
            .iter()
            .map(|&access| AccessFindings {
                access,
                movements: Vec::new(),
                conditional: None,
                subscripted: None,
            })
            .collect(),
        aliases: Vec::new(),
        regions: Vec::new(),
        limits: Vec::new(),
        structure: Default::default(),
    };
    let in_loops = accesses
        .iter()
        .filter(|it| it.block.innermost_loop().is_some())
        .map(|&it| (it.instruction, it))
        .collect_vec();
    let mut reloads = Vec::new();
    if !analysis.loops.is_empty() {
        stopwatch.time(Stage::Reasons, || analysis.explain(&evolution, &structure, &in_loops));
        reloads = stopwatch.time(Stage::Hopes, || analysis.hope(&evolution, &in_loops));
    }
    let is_cut_short = evolution.is_cut_short;
    drop(evolution);
    analysis.structure = structure;
    let (are_pairs_cut, objects) =
        stopwatch.time(Stage::Aliases, || analysis.disambiguate(&accesses, in_loops, reloads));
    let limits = [
        (Limit::ExpressionSize, function.has_outgrown_values()),
        (Limit::LoopDepth, function.flow.loops.is_too_deep()),
        (Limit::Effort, is_cut_short || function.ranges.is_effort_spent()),
        (Limit::AliasPairs, are_pairs_cut),
    ];
    analysis.limits = limits.into_iter().filter_map(|(limit, is_hit)| is_hit.then_some(limit)).collect();
    if !analysis.loops.is_empty() {
        let (regions, proofs) = stopwatch.time(Stage::Regions, || analysis.find_regions(objects));
        stopwatch.time(Stage::Dependences, || analysis.find_dependences(&regions, &proofs));
    }
    analysis
}

fn counted<'a>(function: &'a Function<'a>, evolution: &Evolution<'_, 'a>) -> Vec<LoopFindings<'a>> {
    let unknown = |of: Loop<'a>| LoopFindings {
        of,
        count: None,
        symbolic_max: None,
        constant_max: of.most_back_edges(),
        trip_multiple: None,
        conditional: None,
        reason: None,
        may_overlap: Vec::new(),
        region: None,
        obstacles: Vec::new(),
        concurrency: Concurrency::default(),
    };
    let (mut loops, counts) = (function.loops().map(unknown).collect_vec(), &evolution.counting.results);
    counts
        .loop_count
        .iter()
        .for_each(|(l, count)| loops[l.id.index()].count = Some((count.value, count.method)));
    counts.symbolic_bound.iter().for_each(|&(l, bound)| loops[l.id.index()].symbolic_max = Some(bound));
    counts.trip_multiple.iter().for_each(|&(l, multiple)| loops[l.id.index()].trip_multiple = Some(multiple));
    loops
}

fn unproved<'a>(of: Loop<'a>, answer: Expr<'a>, assumed: Assumed<'a>) -> Option<Conditional<'a>> {
    let assumptions = assumed.all().iter().map(|&assumption| (assumption, Proof::Open)).collect_vec();
    (!assumptions.is_empty()).then_some(Conditional { of, answer, assumed, assumptions })
}

/// Those in inner loops first.
pub(super) fn movements<'a>(rules: &Reasons<'a>) -> impl Iterator<Item = (Access<'a>, Movement<'a>)> {
    let strides: FxHashMap<_, _> = rules.stride.iter().map(|&(a, l, stride)| ((a, l), stride)).collect();
    let reasons: FxHashMap<_, _> =
        rules.address_reason.iter().map(|&(a, l, reason)| ((a, l), reason)).collect();
    rules.class.iter().sorted_by_key(|row| std::cmp::Reverse(row.1.depth())).map(
        move |&(access, of, class)| {
            let (stride, reason) = (strides.get(&(access, of)).copied(), reasons.get(&(access, of)).copied());
            (access, Movement { of, class, stride, reason })
        },
    )
}

impl<'a> Analysis<'a> {
    fn explain(
        &mut self,
        evolution: &Evolution<'_, 'a>,
        structure: &crate::rules::structure::Structure<'a>,
        in_loops: &[(Value<'a>, Access<'a>)],
    ) {
        let mut rules = inputs::reasons(self.function, structure);
        rules.access = in_loops.to_vec();
        rules.countless = self.loops.iter().filter(|it| it.count.is_none()).map(|it| (it.of,)).collect();
        rules.uncounted = evolution.counting.results.uncounted.clone();
        rules.stated = evolution.counting.results.stated.clone();
        rules.run();
        rules.loop_reason.iter().for_each(|&(l, reason)| self.loops[l.id.index()].reason = Some(reason));
        movements(&rules).for_each(|(access, it)| self.accesses[access.number as usize].movements.push(it));
    }

    /// Why a value is no recurrence of its innermost loop.
    pub fn obstacle(&self, value: Value<'a>) -> Option<Blame<'a>> {
        let l = value.innermost_loop()?;
        let mut rules = inputs::reasons(self.function, &self.structure);
        let accesses = self.accesses.iter().map(|it| (it.access.instruction, it.access));
        rules.access = accesses.filter(|row| l.defines(row.0)).collect();
        rules.examined = vec![(l, value)];
        rules.run();
        rules.blame.iter().filter(|row| (row.0, row.1) == (l, value)).map(|row| row.2).min()
    }

    /// Finds the conditional answers, and returns the reloads that they may rest on.
    fn hope(
        &mut self,
        evolution: &Evolution<'_, 'a>,
        in_loops: &[(Value<'a>, Access<'a>)],
    ) -> Vec<(Loop<'a>, Access<'a>, Assumed<'a>)> {
        let is_hopeful = |l: Loop<'a>| self.loops[l.id.index()].count.is_none();
        let troubled = |it: &AccessFindings<'a>| {
            Some((it.movements.iter().find(|it| it.stride.is_none())?.of, it.access.address))
        };
        let tests = evolution.counting.results.stated.iter().filter(|row| is_hopeful(row.0.of));
        let sides = tests.flat_map(|(test, sides)| [(test.of, sides.left), (test.of, sides.right)]);
        let mut hopes = Hopes::default();
        hopes.wish = self.accesses.iter().filter_map(troubled).chain(sides).unique().collect();
        hopes.access = in_loops.to_vec();
        let increments = evolution.recurrences.increment.iter();
        hopes.increment = increments
            .filter_map(|&(l, t, start, step)| Some((l, t.opaque().as_atom()?, start, step)))
            .collect();
        hopes.run();
        let hoped: FxHashMap<_, _> = hopes
            .hoped
            .iter()
            .map(|&(l, wished, answer, assumed)| ((l, wished), (answer, assumed)))
            .collect();

        let mut is_blocked = vec![false; self.loops.len()];
        let is_hoped = |l: Loop<'a>, side: Expr<'a>| hoped.contains_key(&(l, side));
        let stated = evolution
            .counting
            .results
            .stated
            .iter()
            .filter(|(test, it)| is_hoped(test.of, it.left) && is_hoped(test.of, it.right));
        let promising: rustc_hash::FxHashSet<_> = stated.map(|row| row.0).collect();
        evolution
            .counting
            .results
            .uncounted
            .iter()
            .for_each(|(l, test)| is_blocked[l.id.index()] |= !promising.contains(test));
        let is_wanted = |l: Loop<'a>| is_hopeful(l) && !is_blocked[l.id.index()];
        let mut counts = evolution.counting.inputs(&evolution.recurrences, is_wanted);
        counts.hopeful = self.function.loops().filter(|&l| is_wanted(l)).map(|l| (l,)).collect();
        if !counts.hopeful.is_empty() {
            counts.hoped = hopes.hoped.clone();
            counts.run();
        }
        for &(l, count) in &counts.loop_count {
            self.loops[l.id.index()].conditional = unproved(l, count.value, count.assumed);
        }
        for findings in &mut self.accesses {
            let found = troubled(findings).and_then(|key| Some((key.0, *hoped.get(&key)?)));
            findings.conditional = found.and_then(|(l, (answer, assumed))| unproved(l, answer, assumed));
        }
        let with_needs = |&(l, _, load): &(Loop<'a>, _, Access<'a>)| {
            Some((l, load, hoped.get(&(l, load.address)).filter(|it| !it.0.varies_in(l.counter()))?.1))
        };
        hopes.reload.iter().filter_map(with_needs).collect()
    }

    /// Says whether some pairs were left out.
    fn disambiguate(
        &mut self,
        accesses: &[Access<'a>],
        mut in_loops: Vec<(Value<'a>, Access<'a>)>,
        reloads: Vec<(Loop<'a>, Access<'a>, Assumed<'a>)>,
    ) -> (bool, Objects<'a>) {
        let (nearby, is_cut) = pairs::nearby(accesses, &self.structure.has_stray_cycle);
        if nearby.is_empty() && self.loops.is_empty() {
            return (is_cut, Objects::default());
        }
        in_loops.extend(
            pairs::written_arguments(self.function, accesses.len() as u32).map(|it| (it.instruction, it)),
        );
        let mut sizes = vec![0; self.loops.len()];
        in_loops.iter().flat_map(|row| row.1.loops()).for_each(|l| sizes[l.id.index()] += 1);
        let mut rules = aliasing::inputs(self.function, &self.structure, self.options);
        rules.pair = nearby.into_iter().map(|pair| (pair,)).collect();
        rules.crowded =
            self.function.loops().filter(|l| sizes[l.id.index()] > MAX_LOOP_ACCESSES).map(|l| (l,)).collect();
        rules.pointer = accesses
            .iter()
            .chain(in_loops.iter().map(|row| &row.1))
            .map(|it| (it.pointer,))
            .unique()
            .collect();
        rules.access = in_loops;
        rules.reload = reloads;
        rules.run();

        let asked = rules.verdict.iter().filter(|row| row.0.scope != crate::rules::aliases::Scope::WholeLoop);
        self.aliases = asked.map(AliasFinding::from).collect();
        self.aliases.sort_unstable_by_key(|it| (it.first.number, it.second.number));
        for &(l, first, second) in rules.may_overlap.iter().sorted() {
            self.loops[l.id.index()].may_overlap.push((first, second));
        }
        let proof = |by_metadata: bool| if by_metadata { Proof::ByMetadata } else { Proof::Proved };
        let proofs: FxHashMap<_, _> = rules
            .unchanged
            .iter()
            .map(|&(l, load, trusted)| (Assumption::Unchanged(l, load), proof(trusted)))
            .collect();
        let of_loops = self.loops.iter_mut().filter_map(|it| it.conditional.as_mut());
        let conditionals = of_loops.chain(self.accesses.iter_mut().filter_map(|it| it.conditional.as_mut()));
        for (assumption, proof) in conditionals.flat_map(|it| &mut it.assumptions) {
            *proof = proofs.get(assumption).copied().unwrap_or(Proof::Open);
        }
        rules.reach.iter().for_each(|&(l, most)| self.function.ranges.limit(l.id, most));
        let objects = if self.loops.is_empty() { Objects::default() } else { Objects::of(&rules) };
        (is_cut || !rules.crowded.is_empty(), objects)
    }
}
