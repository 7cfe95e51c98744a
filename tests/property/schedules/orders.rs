//! The other orders that the report offers: iterations shuffled among threads, and two loops interchanged.

use std::collections::BTreeMap;

use itertools::Itertools;
use loopfacts_analysis::{Analysis, LoopFindings};
use loopfacts_core::facts::Operator;
use loopfacts_core::model::{Assumption, Scope, Value};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::language::{Arithmetic, Header, Name, Site, Statement};
use super::machine::{Accumulators, Machine, Outcome, Variables, identity};
use super::watch::site_of;
use crate::property::claims::{Kind, Tally};

const THREADS: usize = 3;
/// What a private variable holds as an iteration starts.
const GARBAGE: f64 = 77.0;

/// What a parallel loop does with each variable.
#[derive(Default)]
pub struct Sharing {
    inductions: Vec<Name>,
    privates: Vec<Name>,
    /// Each with the store that copies it to memory, if there is one.
    sums: Vec<(Name, Operator, Option<Site>)>,
    /// The loads and stores of the reductions in memory.
    updates: BTreeMap<Site, Operator>,
    has_private_array: bool,
}

fn variable_of(phi: Value<'_>) -> Name {
    ["i", "j", "l", "q", "x", "y"].into_iter().find(|name| phi.name()[1..].starts_with(name)).unwrap()
}

impl Sharing {
    pub fn of<'a>(analysis: &Analysis<'a>, findings: &LoopFindings<'a>) -> Self {
        let (l, found, mut sharing) = (findings.of, &findings.concurrency, Sharing::default());
        // The stores of a flag may simply come in any order.
        for reduction in found.reductions.iter().filter(|it| it.operator != Operator::Set) {
            let store = reduction.store.and_then(site_of);
            match analysis.accesses.iter().find(|it| it.access.instruction == reduction.accumulator) {
                Some(load) => sharing
                    .updates
                    .extend(site_of(load.access).into_iter().chain(store).map(|it| (it, reduction.operator))),
                None => sharing.sums.push((variable_of(reduction.accumulator), reduction.operator, store)),
            }
        }
        let phis = analysis
            .function
            .live_values()
            .filter(|it| it.opcode() == "phi" && it.block() == Some(l.header()));
        for phi in phis.filter(|&phi| found.reductions.iter().all(|it| it.accumulator != phi)) {
            // A step may be a load that the verdict assumes to be invariant.
            let is_invariant = |step: Value<'a>| {
                found.assumptions.iter().any(
                    |it| matches!(it.0, Assumption::Invariant(load) if load.original() == step.original()),
                )
            };
            let is_affine = |next: Value<'a>| {
                Scope::of(l).values_in(l.closed(next.form() - phi.atom())).all(is_invariant)
            };
            let is_induction = phi.is_scalar()
                && (phi.evolution().is_free_of_values_in(l.counter())
                    || phi.inputs().all(|(edge, next)| !l.contains(edge.from) || is_affine(next)));
            if is_induction { &mut sharing.inductions } else { &mut sharing.privates }.push(variable_of(phi));
        }
        sharing.has_private_array = found.assumptions.iter().any(|it| matches!(it.0, Assumption::Private(_)));
        sharing
    }

    pub fn count(&self, runs: usize, tally: &mut Tally) {
        tally.add(Kind::Shuffled, runs);
        tally.add(Kind::SplitAccumulator, runs * (self.sums.len() + self.updates.len() / 2));
        tally.add(Kind::PrivateCopy, runs * usize::from(self.has_private_array));
    }

    /// Of the serial run, it takes only the values of the inductions.
    pub fn run(
        &self,
        machine: &mut Machine,
        body: &[Statement],
        starts: &[Variables],
        end: &Variables,
        rng: &mut ChaCha8Rng,
    ) -> Outcome {
        let (before, local, data) = (machine.variables.clone(), machine.local().to_vec(), machine.data);
        // Threads add up in wrapping arithmetic.
        machine.data = if data == Arithmetic::Signed { Arithmetic::Wrapping } else { data };
        machine.diverted = self.updates.clone();
        machine.diverted.extend(self.sums.iter().filter_map(|&(_, operator, copy)| Some((copy?, operator))));
        let identities: Variables =
            self.sums.iter().map(|&(name, operator, _)| (name, identity(operator))).collect();
        let mut threads = vec![(identities, BTreeMap::new()); THREADS];
        let (mut order, mut last) = ((0..starts.len()).collect_vec(), (before.clone(), local.clone()));
        order.shuffle(rng);
        for iteration in order {
            let (sums, cells) = &mut threads[rng.random_range(0..THREADS)];
            machine.variables = before.clone();
            machine.variables.extend(self.inductions.iter().map(|&name| (name, starts[iteration][name])));
            machine.variables.extend(self.privates.iter().map(|&name| (name, GARBAGE)).chain(sums.clone()));
            if self.has_private_array {
                machine.local().copy_from_slice(&local);
            }
            std::mem::swap(&mut machine.accumulators, cells);
            machine.run(body, &mut ())?;
            std::mem::swap(&mut machine.accumulators, cells);
            sums.iter_mut().for_each(|(name, sum)| *sum = machine.variables[name]);
            if iteration + 1 == starts.len() {
                last = (machine.variables.clone(), machine.local().to_vec());
            }
        }
        machine.variables = last.0;
        if self.has_private_array {
            machine.local().copy_from_slice(&last.1);
        }
        machine.variables.extend(self.inductions.iter().map(|&name| (name, end[name])));
        self.join(machine, &before, end, &threads)?;
        machine.diverted.clear();
        machine.data = data;
        Ok(())
    }

    fn join(
        &self,
        machine: &mut Machine,
        before: &Variables,
        end: &Variables,
        threads: &[(Variables, Accumulators)],
    ) -> Outcome {
        let cells = || threads.iter().flat_map(|it| &it.1);
        for (&address, &(site, part)) in cells().filter(|it| self.updates.contains_key(&it.1.0)) {
            let total = *machine.cell(address);
            *machine.cell(address) = machine.combine(self.updates[&site], total, part)?;
        }
        for &(name, operator, copy) in &self.sums {
            let total = threads
                .iter()
                .try_fold(before[name], |total, it| machine.combine(operator, total, it.0[name]))?;
            // The analysis cannot tell the accumulator from another variable that holds the same value.
            let part = machine.variables[name].to_bits();
            let same = machine.variables.iter_mut().filter(|(it, value)| {
                ["x", "y"].contains(it)
                    && value.to_bits() == part
                    && end[*it].to_bits() == end[name].to_bits()
            });
            same.for_each(|(_, value)| *value = total);
            cells().filter(|it| Some(it.1.0) == copy).for_each(|it| *machine.cell(*it.0) = total);
        }
        Ok(())
    }
}

/// The nest with two headers exchanged. With `splits`, the code before and after the inner loop gets loops of its
/// own; `None` where that takes more than this test knows.
pub fn interchanged(outer: &Header, body: &[Statement], inner: Site, splits: bool) -> Option<Vec<Statement>> {
    let at = body.iter().position(|it| it.has_loop(inner))?;
    let (before, kept, after) =
        if splits { (&body[..at], &body[at..=at], &body[at + 1..]) } else { (&[][..], body, &[][..]) };
    fn sets_variable(statement: &Statement) -> bool {
        matches!(statement, Statement::Set(..) | Statement::SetIndex(..))
            || statement.body().iter().any(sets_variable)
    }
    let is_direct = matches!(&body[at], Statement::For(header, _) if header.site == inner);
    if splits && (!is_direct || before.iter().chain(after).any(sets_variable)) {
        return None;
    }
    let mut kept = kept.to_vec();
    let header = std::mem::replace(kept.iter_mut().find_map(|it| it.header_mut(inner))?, outer.clone());
    let own = |part: &[Statement]| Statement::For(outer.clone(), part.to_vec());
    Some(vec![own(before), Statement::For(header, kept), own(after)])
}
