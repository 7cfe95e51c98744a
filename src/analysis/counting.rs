//! Runs the count rules, each time on the loops for which something has changed.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::evolution::Phis;
use super::inputs::lifted;
use crate::algebra::{Atom, AtomKind, Comparison, Expr};
use crate::model::{Function, Loop, Value, View};
use crate::rules::counts::{Carried, Count, Counts};
use crate::rules::structure::{Structure, Test};

/// The relations of `Counts` that later stages read, with the latest rows of each loop.
#[derive(Default)]
pub(super) struct Counted<'a> {
    pub loop_count: Vec<(Loop<'a>, Count<'a>)>,
    pub symbolic_bound: Vec<(Loop<'a>, Expr<'a>)>,
    pub trip_multiple: Vec<(Loop<'a>, u128)>,
    pub uncounted: Vec<(Loop<'a>, Test<'a>)>,
    pub never_fails: Vec<(Test<'a>,)>,
    pub obstacle: Vec<(Loop<'a>, Atom<'a>)>,
    pub stated: Vec<(Test<'a>, Comparison<Expr<'a>>)>,
}

pub(super) struct Counting<'r, 'a> {
    function: &'a Function<'a>,
    structure: &'r Structure<'a>,
    /// For each loop, a digest of what it was last counted from.
    digests: Vec<u64>,
    pub results: Counted<'a>,
}

impl<'r, 'a> Counting<'r, 'a> {
    pub fn new(function: &'a Function<'a>, structure: &'r Structure<'a>) -> Self {
        Counting {
            function,
            structure,
            digests: vec![0; function.flow.loops.len()],
            results: Counted::default(),
        }
    }

    /// Counts the loops whose inputs have changed, and returns the phis that this has narrowed. `None` if
    /// there are no such loops.
    pub fn run(&mut self, phis: &Phis<'a>) -> Option<Vec<Value<'a>>> {
        let obstacles = self.obstacles(phis);
        let digests = self.digest(&obstacles);
        let is_stale = digests.iter().zip(&self.digests).map(|(new, old)| new != old).collect_vec();
        self.digests = digests;
        let is_wanted = |l: Loop<'a>| is_stale[l.id.index()];
        self.function.loops().find(|&l| is_wanted(l))?;

        let mut rules = inputs(self.function, self.structure, phis, is_wanted);
        rules.enters_with =
            self.structure.enters_with.iter().copied().filter(|row| is_wanted(row.0)).collect();
        rules.stated_count = stated_counts(self.function).filter(|row| is_wanted(row.0)).collect();
        rules.obstacle = obstacles.into_iter().filter(|row| is_wanted(row.0)).collect();
        let rules = rules.solved(self.function);

        let (function, ranges) = (self.function, &self.function.ranges);
        function.solve(&rules.solution);
        function.finish(&rules.last_counter);
        rules.bound.iter().for_each(|(l, most)| ranges.limit(l.id, *most));
        let narrowed =
            rules.range.iter().filter(|(phi, range)| phi.narrow(*range)).map(|row| row.0).collect();
        function.forget_knowledge();

        macro_rules! refresh {
            ($($relation:ident by $row:ident => $of:expr),*) => {$(
                self.results.$relation.retain(|$row| !is_wanted($of));
                self.results.$relation.extend(&rules.$relation);
            )*};
        }
        refresh!(
            loop_count by row => row.0, symbolic_bound by row => row.0, trip_multiple by row => row.0,
            uncounted by row => row.0, obstacle by row => row.0, stated by row => row.0.of, never_fails by row => row.0.of
        );
        Some(narrowed)
    }

    /// The casts and operations that vary in addresses and steps, each with the loop of its latest counter.
    fn obstacles(&self, phis: &Phis<'a>) -> Vec<(Loop<'a>, Atom<'a>)> {
        let function = self.function;
        let accesses =
            lifted(function, &function.facts.access).filter(|row| row.0.innermost_loop().is_some());
        let addresses = accesses.map(|(instruction, _, pointer)| instruction.closed_here(pointer.form()));
        let steps = phis.increment.iter().flat_map(|row| [row.2, row.3]);
        let is_compound = |atom: Atom<'a>| atom.operands().next().is_some();
        let with_loop = |atom: Atom<'a>| {
            Some((function.natural_loop(atom.operands().next()?.latest_counter()?.of), atom))
        };
        addresses
            .chain(steps)
            .flat_map(|expr| expr.atoms_within(is_compound))
            .filter_map(with_loop)
            .unique()
            .collect()
    }

    /// A missed change would only cost precision.
    fn digest(&self, obstacles: &[(Loop<'a>, Atom<'a>)]) -> Vec<u64> {
        let (function, structure) = (self.function, self.structure);
        let mut hashers = vec![FxHasher::with_seed(1); self.digests.len()];
        let mut add = |l: Loop<'a>, expr: Expr<'a>| {
            let hasher = &mut hashers[l.id.index()];
            expr.hash(hasher);
            for atom in expr.atoms_within(|_| true) {
                match atom.kind() {
                    AtomKind::Value(id, _) => function.ranges.of(id).hash(hasher),
                    AtomKind::Binomial(counter, _) if counter.of != l.id => {
                        function.ranges.most_back_edges(counter.of).hash(hasher)
                    }
                    _ => {}
                }
            }
        };
        structure.operand.iter().for_each(|(test, x, _)| add(test.of, test.closed(x.wrapped())));
        structure.headroom.iter().for_each(|&(test, _, wide)| add(test.of, test.closed(wide)));
        structure
            .enters_with
            .iter()
            .filter(|row| row.1.is_integer())
            .for_each(|&(l, phi, _)| add(l, phi.evolution()));
        stated_counts(function).for_each(|(l, count)| add(l, count.evolution()));
        obstacles.iter().for_each(|&(l, atom)| add(l, function.algebra.atom(atom.kind(), atom.width())));
        // A test that had no count may turn out never to fail within the bound that another gives.
        for l in self.results.uncounted.iter().map(|row| row.0).unique() {
            l.most_back_edges().inspect(|most| most.hash(&mut hashers[l.id.index()]));
        }
        may_stall(function, structure).for_each(|l| hashers[l.id.index()].write_u8(1));
        hashers.iter().map(|hasher| hasher.finish() | 1).collect()
    }
}

/// The count rules, ready to run on some of the loops.
pub(super) fn inputs<'a>(
    function: &'a Function<'a>,
    structure: &Structure<'a>,
    phis: &Phis<'a>,
    is_wanted: impl Fn(Loop<'a>) -> bool,
) -> Counts<'a> {
    let mut rules = Counts::default();
    rules.test = structure.test.iter().copied().filter(|row| is_wanted(row.0)).collect();
    rules.compares = structure.compares.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
    rules.compares_with = structure.compares_with.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
    rules.chooses_among = structure.chooses_among.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
    rules.headroom = structure.headroom.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
    rules.always_made = structure.always_made.iter().copied().filter(|row| is_wanted(row.0.of)).collect();
    rules.must_end = structure.must_end.clone();
    rules.may_abandon = structure.may_abandon.clone();
    rules.may_stall = may_stall(function, structure).map(|l| (l,)).collect();
    let wrapped = phis.carried.iter().filter(|row| row.1.view == View::Wrapped && is_wanted(row.0));
    rules.carried = wrapped
        .filter_map(|&(l, t, start, next)| Some((l, Carried { phi: t.opaque().as_atom()?, start, next })))
        .collect();
    rules
}

fn may_stall<'a>(function: &'a Function<'a>, structure: &Structure<'a>) -> impl Iterator<Item = Loop<'a>> {
    let mut is_finite = function.loops().map(|l| l.most_back_edges().is_some()).collect_vec();
    structure.must_end.iter().for_each(|(l,)| is_finite[l.id.index()] = true);
    let endless = function.loops().filter(move |l| !is_finite[l.id.index()]);
    endless
        .flat_map(|l| l.header().loops().skip(1))
        .chain(structure.has_stray_cycle.iter().map(|row| row.0))
        .unique()
}

fn stated_counts<'a>(function: &'a Function<'a>) -> impl Iterator<Item = (Loop<'a>, Value<'a>)> {
    lifted(function, &function.facts.added.counts)
        .filter_map(|(header, count)| Some((header.headed_loop()?, count)))
}
