//! What each loop does in one run, as formulae: iterations, floating-point operations and bytes.
//!
//! The formulae are exact as long as no count wraps. Code that only some iterations run is counted in all of them.

mod estimates;
mod footprints;
mod quantities;

use std::cell::Cell;

pub use estimates::Estimator;
use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use loopfacts_core::summary::WorkSummary;
use quantities::{abstracted, instantiated, true_integer};
use rustc_hash::FxHashMap;

use crate::algebra::{Atom, AtomKind, Sign, Time};
use crate::model::{Block, Loop, Value, rows_with};
use crate::polyhedra::{Amount, Integer, Unknown};
use crate::{Analysis, Proof};

/// The operations that a call is taken to cost where nothing is known of it.
const CALL_COST: i128 = 20;
/// The bytes that cost as much to move as one operation.
const WORD: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// Those of the innermost loops.
    pub iterations: Amount<'a>,
    pub flops: Amount<'a>,
    /// Loaded and stored.
    pub bytes: Amount<'a>,
    /// A guess at the operations of the calls and copies that the formulae leave out.
    pub unseen: Amount<'a>,
    /// Otherwise some of what is counted runs under a test, or a count rests on an assumption.
    pub is_exact: bool,
}

pub struct LoopWork<'a> {
    pub total: Work<'a>,
    /// About the number of different bytes that it touches.
    pub footprint: Amount<'a>,
    /// Whether the work of an iteration changes with the counter.
    pub is_uneven: bool,
}

impl<'a> Work<'a> {
    fn of(amounts: [Amount<'a>; 4], is_exact: bool) -> Self {
        let [iterations, flops, bytes, unseen] = amounts;
        Work { iterations, flops, bytes, unseen, is_exact }
    }

    fn amounts(self) -> [Amount<'a>; 4] {
        [self.iterations, self.flops, self.bytes, self.unseen]
    }

    fn plus(self, other: Self) -> Self {
        let (own, others) = (self.amounts(), other.amounts());
        Self::of(std::array::from_fn(|at| own[at] + others[at]), self.is_exact && other.is_exact)
    }

    fn summed(self, l: Loop<'a>, end: Integer<'a>) -> Option<Self> {
        let [a, b, c, d] = self.amounts().map(|it| it.summed(l.counter(), end));
        Some(Self::of([a?, b?, c?, d?], self.is_exact))
    }

    /// Whether the formulae count all that its calls do.
    pub fn is_complete(self) -> bool {
        self.unseen.numerator.constant() == Some(0)
    }
}

/// What lies directly in a loop, or outside all loops.
#[derive(Default)]
struct Level<'a> {
    parts: Vec<(Block<'a>, Part<'a>)>,
    /// The blocks from which it is left, but for error paths.
    exits: Vec<Block<'a>>,
    back_edges: Option<Integer<'a>>,
}

enum Part<'a> {
    Loop(Loop<'a>),
    /// Flops and bytes.
    Plain(i128, i128),
    Variable(Work<'a>),
}

/// A sum over the iterations of `root`, or with none over a whole call.
#[derive(Clone, Copy)]
struct Summing<'a> {
    root: Option<Loop<'a>>,
    /// Every count that varies is replaced by its mean.
    takes_means: bool,
}

pub struct Workload<'r, 'a> {
    analysis: &'r Analysis<'a>,
    levels: FxHashMap<Option<Loop<'a>>, Level<'a>>,
    zero: Integer<'a>,
    is_uneven: Cell<bool>,
}

fn flops(value: Value<'_>) -> i128 {
    let lanes = rows_with(&value.function.facts.value_type, value.id, |row| row.0).first().map(|row| row.3);
    let each = match value.intrinsic().map_or(value.opcode(), |it| it.split('.').next().unwrap_or(it)) {
        "fadd" | "fsub" | "fmul" | "fdiv" => 1,
        "fmuladd" | "fma" => 2,
        _ => 0,
    };
    each * lanes.map_or(1, i128::from)
}

impl<'r, 'a> Workload<'r, 'a> {
    pub fn new(analysis: &'r Analysis<'a>) -> Self {
        let function = analysis.function;
        let zero = Integer::new(function.algebra, 0);
        let mut workload = Workload { analysis, levels: FxHashMap::default(), zero, is_uneven: false.into() };
        let mut plain = FxHashMap::<Block<'a>, (i128, i128)>::default();
        for (value, block) in function.live_values().filter_map(|it| Some((it, it.block()?))) {
            plain.entry(block).or_default().0 += flops(value);
            if matches!(value.opcode(), "call" | "invoke")
                && value.callee().is_some()
                && !value.is_intrinsic()
            {
                workload.add(block, Part::Variable(workload.of_call(value)));
            }
        }
        for access in analysis.accesses.iter().map(|it| it.access) {
            let Some(bytes) = access.size() else {
                let length =
                    access.length_form().map(|it| Work { bytes: true_integer(it).into(), ..workload.none() });
                workload.add(access.block, Part::Variable(length.unwrap_or(workload.unseen(CALL_COST))));
                continue;
            };
            plain.entry(access.block).or_default().1 += i128::from(bytes);
        }
        for (block, (flops, bytes)) in plain.into_iter().filter(|it| it.1 != (0, 0)).ordered() {
            workload.add(block, Part::Plain(flops, bytes));
        }
        for edge in function.facts.edge.iter().map(|row| function.block(row.0).to(function.block(row.1))) {
            let is_usual = |l: &Loop<'a>| edge.to.error().is_none() || edge.from == l.header();
            for l in edge.from.loops().take_while(|l| !l.contains(edge.to)).filter(is_usual) {
                workload.levels.entry(Some(l)).or_default().exits.push(edge.from);
            }
        }
        let returns = function.live_values().filter(|it| it.opcode() == "ret").filter_map(Value::block);
        workload.levels.entry(None).or_default().exits.extend(returns);
        for findings in &analysis.loops {
            let (l, likely) = (findings.of, findings.conditional.as_ref().map(|it| it.answer));
            workload.levels.entry(l.parent()).or_default().parts.push((l.header(), Part::Loop(l)));
            let count = likely.or(findings.count.map(|it| it.0));
            workload.levels.entry(Some(l)).or_default().back_edges =
                count.map(|it| resolved(clamped(true_integer(it)), l));
        }
        workload
    }

    fn add(&mut self, block: Block<'a>, part: Part<'a>) {
        if block.error().is_none() {
            self.levels.entry(block.innermost_loop()).or_default().parts.push((block, part));
        }
    }

    fn none(&self) -> Work<'a> {
        Work::of([self.zero.into(); 4], true)
    }

    fn unseen(&self, operations: i128) -> Work<'a> {
        Work { unseen: self.zero.number(operations).into(), ..self.none() }
    }

    fn of_call(&self, call: Value<'a>) -> Work<'a> {
        let Some((_, summary)) = rows_with(&call.function.facts.added.works, call.id, |row| row.0).first()
        else {
            return self.unseen(CALL_COST);
        };
        let arguments =
            call.arguments().map(|it| it.0).zip(call.argument_forms().map(true_integer)).collect();
        let amounts = summary.amounts.iter().flatten().map(|(numerator, denominator)| {
            Some(Amount::new(instantiated(numerator, &arguments, self.zero)?, *denominator))
        });
        let amounts = amounts.collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
        amounts.map_or(self.unseen(summary.operations.max(1)), |it| Work::of(it, summary.is_exact))
    }

    /// The symbol for how often the body of a loop runs, in the mean.
    fn mean(&self, l: Loop<'a>) -> Integer<'a> {
        let symbol = l.function.algebra.atom(AtomKind::Value(l.header().terminator().id, Time::START), 64);
        self.zero.of(Unknown::Parameter(symbol, Sign::Signed))
    }

    /// 1 if the body runs once more than the back edges are taken.
    fn last_run(&self, l: Loop<'a>) -> i128 {
        l.latches().any(|it| self.levels[&Some(l)].exits.contains(&it)).into()
    }

    fn runs(&self, l: Loop<'a>) -> Integer<'a> {
        self.levels[&Some(l)].back_edges.map_or(self.mean(l), |it| it.plus(self.last_run(l)))
    }

    /// Whether a number of the block is a polynomial in the counters of the loops around it that are summed over.
    fn is_summable(&self, number: Integer<'a>, block: Block<'a>, summing: Summing<'a>) -> bool {
        let Some(since) = summing.root.or(block.loops().last()).map(Loop::counter) else { return true };
        let is_own = |counter| !summing.takes_means && block.loops().any(|l| l.counter() == counter);
        let passes = |atom: Atom<'a>| match atom.into() {
            _ if !atom.varies_in(since) => true,
            Unknown::Counter(counter) => is_own(counter),
            Unknown::Min(x, y) | Unknown::Max(x, y) => {
                [x, y].iter().all(|&it| self.is_summable(it, block, summing))
            }
            _ => false,
        };
        number.atoms().all(passes)
    }

    /// The back edges of the loop, and how the loops within it are to be summed.
    fn extent(&self, l: Loop<'a>, summing: Summing<'a>) -> (Integer<'a>, Summing<'a>) {
        match self.levels[&Some(l)].back_edges {
            Some(count) if summing.root == Some(l) || self.is_summable(count, l.header(), summing) => {
                (count, summing)
            }
            _ => (self.mean(l).plus(-self.last_run(l)), Summing { takes_means: true, ..summing }),
        }
    }

    fn of_part(&self, block: Block<'a>, part: &Part<'a>, summing: Summing<'a>) -> Option<Work<'a>> {
        let number = |it: i128| self.zero.number(it).into();
        Some(match *part {
            Part::Loop(l) => self.of_loop(l, summing)?,
            Part::Plain(flops, bytes) => Work { flops: number(flops), bytes: number(bytes), ..self.none() },
            Part::Variable(work)
                if work.amounts().iter().all(|it| self.is_summable(it.numerator, block, summing)) =>
            {
                work
            }
            Part::Variable(work) => {
                self.unseen((Estimator::new(self, &|_| None).operations(work) as i128).max(1))
            }
        })
    }

    fn of_loop(&self, l: Loop<'a>, summing: Summing<'a>) -> Option<Work<'a>> {
        let (level, (back_edges, inner)) = (&self.levels[&Some(l)], self.extent(l, summing));
        // What comes before the exits runs once more than the rest.
        let mut halves = [self.none(); 2];
        for (block, part) in &level.parts {
            let half = &mut halves[usize::from(level.exits.iter().all(|&exit| block.dominates(exit)))];
            *half = half.plus(self.of_part(*block, part, inner)?);
            half.is_exact &= l.always_runs(*block);
        }
        let is_uneven =
            halves.iter().flat_map(|it| it.amounts()).any(|it| it.numerator.varies_in(l.counter()));
        self.is_uneven.set(is_uneven);
        let mut total = halves[0].summed(l, back_edges)?.plus(halves[1].summed(l, back_edges.plus(1))?);
        if l.is_leaf() && total.iterations.numerator.constant() == Some(0) {
            total.iterations = back_edges.plus(self.last_run(l)).into();
        }
        let conditional = &self.analysis.loops[l.id.index()].conditional;
        total.is_exact &=
            level.exits.len() == 1 && conditional.as_ref().is_none_or(|it| it.proof() > Proof::Open);
        Some(total)
    }

    /// Exactly where that can be done, and else by the means of the counts.
    fn at_best<R>(&self, root: Option<Loop<'a>>, sum: impl Fn(Summing<'a>) -> Option<R>) -> Option<R> {
        [false, true].into_iter().find_map(|takes_means| sum(Summing { root, takes_means }))
    }

    /// `None` if a formula is too large.
    pub fn of(&self, l: Loop<'a>) -> Option<LoopWork<'a>> {
        let total = self.at_best(Some(l), |summing| self.of_loop(l, summing))?;
        Some(LoopWork { total, is_uneven: self.is_uneven.get(), footprint: self.footprint(l) })
    }

    /// About the operations of one iteration, without its inner loops and callees; with no loop, those outside all loops.
    pub fn own_operations(&self, l: Option<Loop<'a>>) -> f64 {
        let cost = |part: &Part<'a>| match *part {
            Part::Loop(_) => 0.0,
            Part::Plain(flops, bytes) => flops as f64 + bytes as f64 / WORD,
            Part::Variable(_) => CALL_COST as f64,
        };
        1.0 + self.levels[&l].parts.iter().map(|it| cost(&it.1)).sum::<f64>()
    }

    /// What one call of the function does.
    fn whole(&self) -> Work<'a> {
        let level = &self.levels[&None];
        let of_part = |(block, part): &(Block<'a>, Part<'a>)| {
            let work =
                self.at_best(None, |it| self.of_part(*block, part, it)).unwrap_or(self.unseen(CALL_COST));
            Work { is_exact: work.is_exact && level.exits.iter().all(|&it| block.dominates(it)), ..work }
        };
        level.parts.iter().map(of_part).fold(self.none(), Work::plus)
    }

    /// The same in terms of the arguments, for callers.
    pub fn summary(&self) -> WorkSummary {
        let work = self.whole();
        let amounts = work
            .amounts()
            .map(|it| Some((abstracted(it.numerator, self.analysis.function)?, it.denominator)));
        let operations = Estimator::new(self, &|_| None).operations(work) as i128;
        WorkSummary { amounts: amounts.into_iter().collect(), is_exact: work.is_exact, operations }
    }
}

/// max(x, y) - y = max(x - y, 0), and y - min(x, y) is the same with `y - x`.
fn clamped(count: Integer<'_>) -> Integer<'_> {
    let gap = |(scale, factors): (i128, &[_])| {
        let (&[atom], rest) = (factors, count - count.term(scale, factors)) else { return None };
        let ((Unknown::Max(x, y), 1) | (Unknown::Min(x, y), -1)) = (Unknown::from(atom), scale) else {
            return None;
        };
        let arms = [x, y].map(|arm| rest + arm.times(scale));
        arms.iter().any(|it| it.constant() == Some(0)).then(|| arms[0].at_least(arms[1]))
    };
    count.terms().find_map(gap).unwrap_or(count)
}

/// The count without the minima and maxima that the bounds of the loops around it decide.
fn resolved<'a>(count: Integer<'a>, l: Loop<'a>) -> Integer<'a> {
    let nest = l.header().loops().collect_vec();
    // A test between the loops would decide more, but only for the iterations that pass it.
    if !nest.windows(2).all(|it| it[1].always_runs(it[0].header())) {
        return count;
    }
    count.substituted(&|atom| {
        let (Unknown::Min(x, y) | Unknown::Max(x, y)) = atom.into() else { return None };
        let is_ordered = |it: &(Integer<'a>, Integer<'a>)| l.header().proves(it.1 - it.0);
        let (low, high) = atom
            .varies_in(nest.last()?.counter())
            .then(|| [(x, y), (y, x)].into_iter().find(is_ordered))??;
        Some(if matches!(atom.into(), Unknown::Min(..)) { low } else { high })
    })
}
