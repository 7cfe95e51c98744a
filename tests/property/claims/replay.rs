//! Walks along a trace, and checks each claim whenever its site is reached.

use loopfacts_core::facts::Block;
use loopfacts_core::flow::Loop;

use super::expression::Moment;
use super::subject::Input;
use super::{Claim, Site, Statement, Subject, Tally, Verdict};
use crate::property::bits::{fits_signed, fits_unsigned, mask, signed};
use crate::property::machine::{Ending, Trace, Word};
use crate::property::program::{Id, Op};

/// The claims of one report, and which of them some run has borne out.
pub struct Checker<'a> {
    subject: &'a Subject<'a>,
    claims: &'a [Claim],
    by_value: Vec<Vec<usize>>,
    by_loop: Vec<Vec<usize>>,
    has_held: Vec<bool>,
}

/// What one run has shown of a claim so far. A later variant overrides an earlier one.
#[derive(Clone, PartialEq, PartialOrd)]
enum Outcome {
    Untested,
    Held,
    /// It names a load that had not run.
    Undecided,
    Failed(String),
}

impl<'a> Checker<'a> {
    pub fn new(subject: &'a Subject, claims: &'a [Claim]) -> Self {
        let mut by_value = vec![Vec::new(); subject.definitions.len()];
        let mut by_loop = vec![Vec::new(); subject.flow.loops.len()];
        for (index, claim) in claims.iter().enumerate() {
            match claim.site {
                Site::Result(id) | Site::Address(id) => by_value[id].push(index),
                Site::Loop(l) => by_loop[l.index()].push(index),
            }
        }
        Self { subject, claims, by_value, by_loop, has_held: vec![false; claims.len()] }
    }

    /// An error is a false claim, and what was seen instead.
    pub fn check(&mut self, trace: &Trace) -> Result<(), String> {
        let outcomes = Replay::new(self, trace).run(trace);
        for (index, (claim, outcome)) in self.claims.iter().zip(&outcomes).enumerate() {
            if claim.premises.iter().any(|&premise| outcomes[premise] > Outcome::Held) {
                continue;
            }
            match outcome {
                Outcome::Failed(seen) if claim.is_asserted => {
                    return Err(format!("{}\nbut {seen}", claim.text));
                }
                Outcome::Held => self.has_held[index] = true,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        let held = self.claims.iter().zip(&self.has_held).filter(|&(_, &has_held)| has_held);
        held.filter_map(|(claim, _)| claim.kind).for_each(|kind| tally.add(kind, 1));
        tally
    }
}

/// The latest execution of a value. A time is a position in the trace's path, from 1.
#[derive(Clone, Copy, Default)]
struct Execution {
    result: Word,
    time: usize,
    address: u128,
    size: u128,
}

#[derive(Clone, Copy, Default)]
struct LoopRun {
    start_time: usize,
    taken: u128,
}

/// What a claim is held against.
#[derive(Clone, Copy)]
enum Event {
    Executed { id: Id, previous: Execution },
    LoopEnded { run: LoopRun, has_left: bool, is_endless: bool },
}

struct Replay<'a> {
    checker: &'a Checker<'a>,
    latest: Vec<Execution>,
    runs: Vec<LoopRun>,
    time: usize,
    /// When a retreating edge was last taken: what has run since then is one iteration.
    iteration_start_time: usize,
    outcomes: Vec<Outcome>,
}

impl Moment for Replay<'_> {
    fn bits(&self, value: Id) -> u128 {
        self.latest[value].result.bits
    }

    fn iteration(&self, of: Loop) -> u128 {
        self.runs[of.index()].taken
    }

    fn was_executed_in(&self, value: Id, run_of: Loop) -> bool {
        self.latest[value].time >= self.runs[run_of.index()].start_time.max(1)
    }
}

impl<'a> Replay<'a> {
    fn new(checker: &'a Checker, trace: &Trace) -> Self {
        let mut latest: Vec<_> =
            trace.initial.iter().map(|&result| Execution { result, ..Execution::default() }).collect();
        latest.resize(checker.subject.definitions.len(), Execution::default());
        Self {
            checker,
            latest,
            runs: vec![LoopRun::default(); checker.by_loop.len()],
            time: 0,
            iteration_start_time: 1,
            outcomes: vec![Outcome::Untested; checker.claims.len()],
        }
    }

    fn run(mut self, trace: &Trace) -> Vec<Outcome> {
        let subject = self.checker.subject;
        let mut results = trace.results.iter().copied();
        let (mut current, mut phis) = (Block(0), Vec::new());
        for &block in &trace.path {
            self.time += 1;
            if self.time > 1 {
                self.follow_edge(current, block);
            }
            // All phis of a block take their values at once, and may then name each other.
            phis.extend(subject.added_phis[block.index()].iter().map(|phi| {
                let (_, input) =
                    phi.inputs.iter().find(|(from, _)| *from == current).expect("an input for each edge");
                (phi.id, self.added_input(*input, subject.definitions[phi.id].width))
            }));
            let instructions = &subject.program.blocks[block.index()];
            phis.extend(instructions.phis.iter().copied().zip(&mut results));
            for &(id, result) in &phis {
                self.latest[id] = Execution { result, time: self.time, ..Execution::default() };
            }
            for (id, _) in phis.drain(..) {
                self.check_all(
                    &self.checker.by_value[id],
                    Event::Executed { id, previous: Execution::default() },
                );
            }
            for (&id, result) in instructions.body.iter().zip(&mut results) {
                let execution = self.execution(id, result);
                let previous = std::mem::replace(&mut self.latest[id], execution);
                self.check_all(&self.checker.by_value[id], Event::Executed { id, previous });
            }
            current = block;
        }
        for l in subject.flow.loops.around(current) {
            self.end_run(l, false, trace.ending == Ending::Endless(Some(l)));
        }
        self.outcomes
    }

    fn added_input(&self, input: Input, width: u32) -> Word {
        let Input::Sum(base, offset) = input else { return Word::POISON };
        let mut word = base.map_or_else(Word::default, |id| self.latest[id].result);
        word.bits = word.bits.wrapping_add(offset) & mask(width);
        word
    }

    fn execution(&self, id: Id, result: Word) -> Execution {
        let program = self.checker.subject.program;
        let value = &program.values[id];
        let size = match value.op {
            Op::Load { .. } => program.byte_size(value.ty),
            Op::Store => program.byte_size(program.values[value.operands[1]].ty),
            Op::Memset => self.bits(value.operands[2]),
            _ => return Execution { result, time: self.time, address: 0, size: 0 },
        };
        Execution { result, time: self.time, address: self.bits(value.operands[0]), size }
    }

    fn follow_edge(&mut self, from: Block, to: Block) {
        let flow = self.checker.subject.flow;
        let mut left = flow.loops.innermost(from);
        while let Some(l) = left.filter(|&l| !flow.loops.contains(l, to)) {
            self.end_run(l, true, false);
            left = flow.loops.parent(l);
        }
        if flow.graph.is_retreating(from, to) {
            self.iteration_start_time = self.time;
        }
        match flow.loops.headed_by(to) {
            Some(l) if left == Some(l) => self.runs[l.index()].taken += 1,
            Some(l) => self.runs[l.index()] = LoopRun { start_time: self.time, taken: 0 },
            None => {}
        }
    }

    fn end_run(&mut self, l: Loop, has_left: bool, is_endless: bool) {
        let event = Event::LoopEnded { run: self.runs[l.index()], has_left, is_endless };
        self.check_all(&self.checker.by_loop[l.index()], event);
    }

    fn check_all(&mut self, claims: &[usize], event: Event) {
        for &index in claims {
            let claim = &self.checker.claims[index];
            let outcome = match event {
                Event::Executed { id, previous } => self.at_instruction(claim, id, previous),
                Event::LoopEnded { run, has_left, is_endless } => {
                    self.at_loop_end(claim, run.taken, has_left, is_endless)
                }
            };
            match (outcome.unwrap_or(Outcome::Undecided), &mut self.outcomes[index]) {
                (Outcome::Untested, _)
                | (Outcome::Held, Outcome::Held | Outcome::Undecided)
                | (_, Outcome::Failed(_)) => {}
                (outcome, so_far) => *so_far = outcome,
            }
        }
    }

    fn judge(&self, holds: bool, seen: impl FnOnce() -> String) -> Option<Outcome> {
        let iterations = || self.runs.iter().map(|run| run.taken).collect::<Vec<_>>();
        Some(if holds {
            Outcome::Held
        } else {
            Outcome::Failed(format!("{}; the loops' iterations: {:?}", seen(), iterations()))
        })
    }

    fn at_instruction(&self, claim: &Claim, id: Id, previous: Execution) -> Option<Outcome> {
        let now = &self.latest[id];
        let bits = if matches!(claim.site, Site::Address(_)) { now.address } else { now.result.bits };
        let holds = match &claim.statement {
            Statement::Unchanged(l) => {
                let (old, new) = (previous.result, now.result);
                let is_first = previous.time < self.runs[l.index()].start_time;
                let is_same = old.is_poison == new.is_poison && old.bits == new.bits;
                return self
                    .judge(is_first || is_same, || format!("it changes from {} to {}", old.bits, new.bits));
            }
            _ if now.result.is_poison && matches!(claim.site, Site::Result(_)) => {
                return Some(Outcome::Untested);
            }
            Statement::Equals(expression) => {
                let claimed = expression.evaluate(self)?;
                return self
                    .judge(claimed == bits, || format!("it is {bits}, where the expression is {claimed}"));
            }
            Statement::Alias(other, verdict) => return self.alias(now, &self.latest[*other], *verdict),
            Statement::Signed(low, high) => {
                let number = signed(bits, self.checker.subject.definitions[id].width);
                *low <= number && number <= *high
            }
            Statement::Unsigned(low, high) => *low <= bits && bits <= *high,
            Statement::Bits { mask, are_ones } => bits & mask == if *are_ones { *mask } else { 0 },
            statement => return self.anywhere(statement),
        };
        self.judge(holds, || format!("it is {bits}, read as unsigned"))
    }

    fn alias(&self, access: &Execution, other: &Execution, verdict: Verdict) -> Option<Outcome> {
        if other.time < self.iteration_start_time {
            return Some(Outcome::Untested);
        }
        let [first, second] = [access, other].map(|access| access.address..access.address + access.size);
        let overlap = first.start.max(second.start) < first.end.min(second.end);
        let holds = match verdict {
            Verdict::No => !overlap,
            Verdict::Must => first.start == second.start,
            Verdict::Partial => overlap,
        };
        self.judge(holds, || format!("they touch {second:?} and {first:?}"))
    }

    fn at_loop_end(&self, claim: &Claim, taken: u128, has_left: bool, is_endless: bool) -> Option<Outcome> {
        let seen =
            || if is_endless { "it never ends".into() } else { format!("{taken} back edges are taken") };
        match &claim.statement {
            Statement::Count(count) | Statement::CountAtMost(count) => {
                let claimed = count.evaluate(self)?;
                let is_exact = has_left && matches!(claim.statement, Statement::Count(_));
                let holds = !is_endless && if is_exact { taken == claimed } else { taken <= claimed };
                self.judge(holds, || format!("{}, where the expression is {claimed}", seen()))
            }
            Statement::TripMultiple(_) if !has_left => Some(Outcome::Untested),
            Statement::TripMultiple(multiple) => self.judge((taken + 1).is_multiple_of(*multiple), seen),
            Statement::NoWrap { start, step, is_signed } => {
                let (width, start, step) = (start.width, start.evaluate(self)?, step.evaluate(self)?);
                let travel = signed(step, width) * taken as i128;
                let fits = match is_signed {
                    true => fits_signed(signed(start, width) + travel, width),
                    false => fits_unsigned(start as i128 + travel, width),
                };
                self.judge(fits && (step == 0 || !is_endless), || {
                    format!("it starts at {start}, and {}", seen())
                })
            }
            statement => self.anywhere(statement),
        }
    }

    fn anywhere(&self, statement: &Statement) -> Option<Outcome> {
        let (Statement::Positive(expression) | Statement::Multiple(expression, _)) = statement else {
            unreachable!("a statement at the wrong site")
        };
        let number = signed(expression.evaluate(self)?, expression.width);
        let holds = match statement {
            Statement::Multiple(_, of) => number.unsigned_abs().is_multiple_of(*of),
            _ => number > 0,
        };
        self.judge(holds, || format!("it is {number}"))
    }
}
