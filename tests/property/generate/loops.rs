//! The shapes of loops: where they test, how they are entered, left and continued.

use loopfacts_core::facts::Block;

use super::Generator;
use super::counters::{Counter, Test};
use crate::property::program::{Id, Op, Type};

#[derive(Clone)]
pub struct OpenLoop {
    header: Block,
    exit: Block,
    /// The leader comes last, so that the others see its old value.
    counters: Vec<Counter>,
    /// The main test, and a second one for further exits.
    tests: [Test; 2],
    must_progress: bool,
}

impl Generator<'_> {
    pub(super) fn any_loop(&mut self) {
        self.loops_left -= 1;
        let leader = self.counter();
        let mut counters = vec![leader];
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let followed = self.pick(&counters);
            counters.insert(0, self.companion(followed));
        }
        let other = self.pick(&counters);
        let tests = [leader, other].map(|counter| self.plan_test(counter, &counters));
        let [header, exit] = [(); 2].map(|()| self.builder.new_block());
        let open = OpenLoop { header, exit, counters, tests, must_progress: self.chance(0.25) };

        let is_rotated = self.chance(0.5);
        self.enter(&open, is_rotated);
        self.open_loops.push(open.clone());
        self.builder.open(header);
        if !is_rotated {
            let (condition, stays_if) = self.main_test(&open);
            self.unless(condition, stays_if, exit);
        }
        self.body();
        self.close(&open, is_rotated);
        self.open_loops.pop();
        self.builder.open(exit);
    }

    fn enter(&mut self, open: &OpenLoop, is_rotated: bool) {
        match self.below(12) {
            0..5 if is_rotated => {
                let guard = self.emit_test(open.tests[0], true);
                if self.chance(0.5) {
                    return self.builder.branch(guard, open.header, open.exit);
                }
                self.unless(guard, true, open.exit);
            }
            5 => {
                let guard = self.emit_test(open.tests[0], true);
                self.builder.emit(Type::Void, Op::Assume, &[], &[guard]);
            }
            6 | 7 => {
                let (guard, stays_if) = (self.condition(), self.chance(0.7));
                self.unless(guard, stays_if, open.exit);
            }
            8 => {
                // Two ways in, with different starts, and no preheader.
                let condition = self.condition();
                self.unless(condition, true, open.header);
                let counter = self.pick(&open.counters);
                let start =
                    if counter.ty == Type::Pointer { self.pointer() } else { self.operand(counter.ty) };
                self.builder.assign(counter.variable, start);
            }
            _ => {}
        }
        self.builder.jump(open.header);
    }

    fn body(&mut self) {
        self.statements(0..=2);
        if self.uses_memory {
            (0..self.pick(&[0, 1, 1, 2, 3])).for_each(|_| self.accesses());
        }
        if self.loops_left > 0 && self.open_loops.len() < 3 && self.chance(0.5) {
            self.any_loop();
            self.use_final_values();
        }
        self.statements(0..=2);
    }

    /// The condition, and its value while the loop goes on.
    fn main_test(&mut self, open: &OpenLoop) -> (Id, bool) {
        let stays_if = self.chance(0.6);
        let first = self.emit_test(open.tests[0], stays_if);
        if self.chance(0.8) {
            return (first, stays_if);
        }
        // Mostly either part ends the loop; sometimes only both together do.
        let is_and = stays_if == self.chance(0.8);
        let second = |generator: &mut Self| match generator.chance(0.7) {
            true => generator.emit_test(open.tests[1], stays_if),
            false => generator.condition(),
        };
        (self.join(first, is_and, second), stays_if)
    }

    /// Advances the counters and takes a back edge, with or without the main test.
    fn close(&mut self, open: &OpenLoop, tests: bool) {
        let early_test = (tests && self.chance(0.25)).then(|| self.main_test(open));
        open.counters.iter().for_each(|&counter| self.advance(counter));
        match early_test.or_else(|| tests.then(|| self.main_test(open))) {
            Some((condition, true)) => self.builder.branch(condition, open.header, open.exit),
            Some((condition, false)) => self.builder.branch(condition, open.exit, open.header),
            None => self.builder.jump(open.header),
        }
        if open.must_progress {
            self.builder.mark_progress();
        }
    }

    /// A further exit or a further latch, of the innermost loop or of one around it.
    pub(super) fn leave_early(&mut self) {
        let depth = self.open_loops.len();
        let skipped = if self.chance(0.8) { depth - 1 } else { self.below(depth as u32) as usize };
        let open = self.open_loops[skipped].clone();
        match self.below(8) {
            0..3 => {
                let stays_if = self.chance(0.5);
                let condition = self.emit_test(open.tests[1], stays_if);
                self.unless(condition, stays_if, open.exit);
            }
            3 | 4 => {
                let condition = self.condition();
                self.unless(condition, false, open.exit);
            }
            5 => self.leave_by_switch(open.exit),
            _ => {
                let (condition, rest, tests) = (self.condition(), self.builder.new_block(), self.chance(0.5));
                self.unless(condition, true, rest);
                if self.chance(0.2) {
                    let counter = self.pick(&open.counters);
                    self.advance(counter);
                }
                self.close(&open, tests);
                self.builder.open(rest);
            }
        }
    }

    fn leave_by_switch(&mut self, exit: Block) {
        let selector = self.integer_counter().unwrap_or_else(|| self.symbolic(self.narrow));
        let (cases, rest) = (self.cases(selector), self.builder.new_block());
        let [first, default] = if self.chance(0.75) { [exit, rest] } else { [rest, exit] };
        let mut targets = vec![first];
        targets.extend(cases[1..].iter().map(|_| self.pick(&[first, first, default])));
        targets.push(default);
        self.builder.terminate(Some(selector), &cases, &targets);
        self.builder.open(rest);
    }

    pub(super) fn innermost_exit(&self) -> Block {
        self.open_loops.last().expect("counters advance inside loops").exit
    }

    /// The current value of an integer counter of some open loop.
    pub(super) fn integer_counter(&mut self) -> Option<Id> {
        let counters = self.open_loops.iter().flat_map(|open| &open.counters);
        let variables: Vec<_> =
            counters.filter(|counter| counter.ty != Type::Pointer).map(|counter| counter.variable).collect();
        self.pick_recent(&variables).map(|variable| self.builder.read(variable))
    }
}
