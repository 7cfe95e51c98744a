//! Holds the claims about one activation of a function against what it does.

use std::collections::HashMap;

use loopfacts_analysis::Proof;
use loopfacts_core::algebra::bits;
use loopfacts_core::facts::{Attribute, CallTouch, Effect, Memory};
use loopfacts_core::model::{Assumption, Block, Loop, ScevPredicate, Value};
use loopfacts_core::summary::Behaviour;
use loopfacts_rules::aliases::Verdict;
use loopfacts_rules::dependences::Parallelism;

use super::machine::{Datum, Frame, Machine, Stop, Touch};

/// One run of a loop.
struct Run<'a> {
    of: Loop<'a>,
    /// Where each iteration starts in the log.
    starts: Vec<usize>,
    /// So many objects are older than the run.
    objects: usize,
    unchanged: HashMap<Value<'a>, Datum>,
}

#[derive(Default)]
pub struct Watch<'a> {
    runs: Vec<Run<'a>>,
    /// What the accesses of this block have touched.
    cells: HashMap<Value<'a>, Vec<(usize, i128)>>,
}

impl<'r, 'a> Machine<'r, 'a> {
    fn require(&mut self, kind: &'static str, holds: bool, at: Value<'a>) -> Result<(), Stop> {
        *self.checked.entry(kind).or_default() += 1;
        let place = || {
            format!(
                "{}:{} of {}",
                at.block().map_or("", Block::name),
                at.position(),
                at.function.facts.function_name()
            )
        };
        if holds { Ok(()) } else { Err(Stop::False(format!("{kind} is false at {} {}", at.name(), place()))) }
    }

    fn is_constant(&self, object: usize) -> bool {
        let mut globals = self
            .analyses
            .iter()
            .flat_map(|it| it.function.facts.global.iter().map(|row| it.function.value(row.0)));
        globals.any(|it| it.is(Attribute::Constant) && self.globals[it.name()] == object)
    }

    fn covers(&self, frame: &Frame<'r, 'a>, touch: &CallTouch, real: Touch) -> bool {
        let get = |id| self.get(frame, frame.analysis.function.value(id));
        let Datum::Pointer(object, start) = get(touch.pointer) else { return false };
        let offset = real.offset - start;
        let is_in_span = touch.span.start.is_none_or(|it| offset >= it.into())
            && touch.span.end.is_none_or(|it| offset + 4 <= it.into());
        let is_in_length =
            touch.length.is_none_or(|it| matches!(get(it), Datum::Number(length) if offset + 4 <= length));
        (object, touch.effect) == (real.object, real.effect) && is_in_span && is_in_length
    }
}

impl<'a> Watch<'a> {
    pub fn defined<'r>(
        &mut self,
        machine: &mut Machine<'r, 'a>,
        frame: &Frame<'r, 'a>,
        v: Value<'a>,
        datum: Datum,
    ) -> Result<(), Stop> {
        if let Some(source) = v.copied() {
            machine.require(
                if v.callee().is_some() { "a formula" } else { "a loaded value" },
                machine.get(frame, source) == datum,
                v,
            )?;
        }
        if let (Datum::Number(number), true) = (datum, v.is_integer() && !v.range().is_full()) {
            let kind = if v.block().is_none() { "an argument's range" } else { "a range" };
            machine.require(kind, v.range().contains(number as u128 & bits::mask(v.width())), v)?;
        }
        for run in &mut self.runs {
            let conditional = frame.analysis.loops[run.of.id.index()].conditional.as_ref();
            if conditional.is_some_and(|it| {
                it.assumptions.contains(&(ScevPredicate::Unchanged(run.of, v), Proof::Proved))
            }) {
                machine.require(
                    "an unchanged value",
                    *run.unchanged.entry(v).or_insert(datum) == datum,
                    v,
                )?;
            }
        }
        Ok(())
    }

    /// The log and the objects had these lengths before the instruction.
    pub fn ran<'r>(
        &mut self,
        machine: &mut Machine<'r, 'a>,
        frame: &Frame<'r, 'a>,
        v: Value<'a>,
        (start, objects): (usize, usize),
    ) -> Result<(), Stop> {
        let touched = machine.log[start..].to_vec();
        if v.callee().is_none() {
            touched
                .iter()
                .filter(|it| it.effect == Effect::Write)
                .try_for_each(|it| machine.require("a constant", !machine.is_constant(it.object), v))?;
            self.cells.insert(v, touched.iter().map(|it| (it.object, it.offset)).collect());
            let pairs = frame
                .analysis
                .aliases
                .iter()
                .filter(|it| it.verdict == Verdict::No && it.second.instruction == v);
            for earlier in pairs.filter_map(|it| self.cells.get(&it.first.instruction)) {
                machine.require("no alias", earlier.iter().all(|it| !self.cells[&v].contains(it)), v)?;
            }
        } else if v.behaves(Behaviour::Summarised) {
            let is_open =
                |it: &Touch| v.function.facts.memory_effect.contains(&(v.id, Memory::Other, it.effect));
            for real in touched.into_iter().filter(|it| it.object < objects && !is_open(it)) {
                let covering = v.touches().iter().find(|it| machine.covers(frame, it, real));
                let is_variable = covering
                    .and_then(|it| it.length)
                    .is_some_and(|it| v.function.value(it).constant().is_none());
                machine.require(
                    if is_variable { "an extent" } else { "a summary" },
                    covering.is_some() || machine.is_constant(real.object),
                    v,
                )?;
            }
        }
        Ok(())
    }

    pub fn enter<'r>(
        &mut self,
        machine: &mut Machine<'r, 'a>,
        frame: &Frame<'r, 'a>,
        block: Block<'a>,
    ) -> Result<(), Stop> {
        self.cells.clear();
        while let Some(run) = self.runs.pop_if(|it| !it.of.contains(block)) {
            run.check(machine, frame)?;
        }
        match (block.headed_loop(), self.runs.last_mut()) {
            (Some(l), Some(run)) if run.of == l => run.starts.push(machine.log.len()),
            (Some(of), _) => self.runs.push(Run {
                of,
                starts: vec![machine.log.len()],
                objects: machine.objects.len(),
                unchanged: HashMap::new(),
            }),
            _ => {}
        }
        Ok(())
    }
}

impl<'a> Run<'a> {
    fn check<'r>(&self, machine: &mut Machine<'r, 'a>, frame: &Frame<'r, 'a>) -> Result<(), Stop> {
        let (findings, at, back_edges) = (
            &frame.analysis.loops[self.of.id.index()],
            self.of.header().terminator(),
            self.starts.len() as u128 - 1,
        );
        machine.require("a bound", findings.constant_max.is_none_or(|most| back_edges <= most), at)?;
        machine.require(
            "a count",
            findings.count.and_then(|it| it.0.constant()).is_none_or(|count| back_edges == count),
            at,
        )?;
        let found = &findings.concurrency;
        let holds = |it: &(Assumption<'a>, Proof)| {
            it.1 == Proof::Proved || matches!(it.0, Assumption::Scev(ScevPredicate::NoError(..)))
        };
        if found.verdict != Parallelism::Parallel || !found.assumptions.iter().all(holds) || back_edges < 2 {
            return Ok(());
        }
        let mut users: HashMap<_, (usize, bool, bool)> = HashMap::new();
        for (at, it) in
            machine.log.iter().enumerate().skip(self.starts[0]).filter(|it| it.1.object < self.objects)
        {
            let iteration = self.starts.partition_point(|&start| start <= at);
            let (first, is_shared, is_written) =
                users.entry((it.object, it.offset)).or_insert((iteration, false, false));
            (*is_shared, *is_written) =
                (*is_shared || *first != iteration, *is_written || it.effect == Effect::Write);
        }
        let has_call = frame.analysis.touches.iter().any(|it| it.may_write() && self.of.contains(it.block));
        machine.require(
            if has_call { "parallel with a call" } else { "parallel" },
            users.values().all(|it| !(it.1 && it.2)),
            at,
        )
    }
}
