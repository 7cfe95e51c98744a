//! Statements, and control flow other than loops.

use std::ops::RangeInclusive;

use itertools::Itertools;
use loopfacts_core::facts::{BinaryOp, Block};
use rand::RngExt;

use super::{BYTE, Generator};
use crate::property::bits::wrap;
use crate::property::program::{Callee, Id, Op, Type};

impl Generator<'_> {
    pub(super) fn statements(&mut self, count: RangeInclusive<u32>) {
        for _ in 0..self.rng.random_range(count) {
            if self.statements_left > 0 {
                self.statements_left -= 1;
                self.statement();
            }
        }
    }

    fn statement(&mut self) {
        let is_in_loop = !self.open_loops.is_empty();
        match self.below(40) {
            0..14 if self.uses_memory && (is_in_loop || self.chance(0.3)) => self.accesses(),
            14..17 => self.conditional(),
            17 => self.switch(),
            18 | 19 => self.assumption(),
            20 => self.call(),
            21..25 if is_in_loop => self.leave_early(),
            25 | 26 => self.merged_choice(),
            27 | 28 => self.reassignment(),
            29 => drop(self.pointer_difference()),
            30 if self.chance(0.4) => self.irreducible_cycle(),
            31 if self.loops_left > 0 && self.open_loops.len() < 3 => self.any_loop(),
            _ => self.computation(),
        }
    }

    fn computation(&mut self) {
        let ty = self.integer_type();
        let mut value = self.symbolic(ty);
        for _ in 0..=self.below(3) {
            value = self.any_function_of(value);
        }
    }

    /// Reads what a loop has left in its variables.
    pub(super) fn use_final_values(&mut self) {
        for _ in 0..self.below(3) {
            let ty = self.integer_type();
            let value = self.symbolic(ty);
            self.linear_in(value);
        }
        if self.uses_memory && self.chance(0.25) {
            self.accesses();
        }
    }

    fn reassignment(&mut self) {
        let ty = self.pick(&[self.narrow, self.narrow, Type::Pointer]);
        let variables = self.builder.variables_in_scope(ty);
        let Some(variable) = self.pick_recent(&variables) else { return };
        let old = self.builder.read(variable);
        let new = if ty == Type::Pointer { self.address() } else { self.any_function_of(old) };
        self.builder.assign(variable, new);
    }

    /// Runs `arm` in each of the blocks, with its position, and then joins them.
    pub(super) fn arms(&mut self, blocks: &[Block], mut arm: impl FnMut(&mut Self, usize)) {
        let end = self.builder.new_block();
        for (position, &block) in blocks.iter().enumerate() {
            self.builder.open(block);
            arm(self, position);
            self.builder.jump(end);
        }
        self.builder.open(end);
    }

    /// Goes on in a new block if the condition has the given value, and otherwise goes to `target`.
    pub(super) fn unless(&mut self, condition: Id, stays_if: bool, target: Block) {
        let rest = self.builder.new_block();
        let [if_true, if_false] = if stays_if { [rest, target] } else { [target, rest] };
        self.builder.branch(condition, if_true, if_false);
        self.builder.open(rest);
    }

    pub(super) fn either(&mut self, condition: Id, arm: impl FnMut(&mut Self, usize)) {
        let blocks = [(); 2].map(|()| self.builder.new_block());
        self.builder.branch(condition, blocks[0], blocks[1]);
        self.arms(&blocks, arm);
    }

    fn conditional(&mut self) {
        let condition = self.condition();
        if self.chance(0.5) {
            return self.either(condition, |generator, _| generator.statements(1..=2));
        }
        let end = self.builder.new_block();
        self.unless(condition, true, end);
        self.statements(1..=2);
        self.builder.jump(end);
        self.builder.open(end);
    }

    /// A phi that does the work of a `select`.
    fn merged_choice(&mut self) {
        let (condition, arms) = if self.uses_memory && self.chance(0.5) {
            (self.condition(), [self.address(), self.address()])
        } else {
            let value = self.symbolic(self.narrow);
            self.choice(value)
        };
        let variable = self.declare(arms[0]);
        self.either(condition, |generator, position| generator.builder.assign(variable, arms[position]));
        self.builder.read(variable);
    }

    pub(super) fn cases(&mut self, selector: Id) -> Vec<u128> {
        let width = self.builder.program.width_of(selector);
        (0..=self.below(3)).map(|_| wrap(self.rng.random_range(-2..8), width)).unique().collect()
    }

    /// Several cases, and the default, may share a target.
    fn switch(&mut self) {
        let selector = self.symbolic(self.narrow);
        let cases = self.cases(selector);
        let mut targets = vec![self.builder.new_block()];
        for _ in &cases {
            let target = if self.chance(0.3) { self.pick(&targets) } else { self.builder.new_block() };
            targets.push(target);
        }
        self.builder.terminate(Some(selector), &cases, &targets);
        self.arms(&targets.into_iter().unique().collect_vec(), |generator, _| generator.statements(0..=1));
    }

    fn assumption(&mut self) {
        let condition = self.condition();
        self.builder.emit(Type::Void, Op::Assume, &[], &[condition]);
    }

    fn call(&mut self) {
        let callee =
            self.pick(&[Callee::StopIf, Callee::StopIf, Callee::Draw, Callee::Capture, Callee::Scribble]);
        let (ty, arguments) = match callee {
            Callee::StopIf => (Type::Void, vec![self.condition()]),
            Callee::Capture => (Type::Void, vec![self.pointer()]),
            Callee::Draw => (BYTE, Vec::new()),
            Callee::Scribble => (Type::Void, Vec::new()),
        };
        self.builder.emit(ty, Op::Call(callee), &[], &arguments);
    }

    /// Two blocks that each lead to the other, and can each be entered first.
    fn irreducible_cycle(&mut self) {
        let start = self.operand(self.narrow);
        let (counter, enters_first) = (self.declare(start), self.condition());
        let [first, second, end] = [(); 3].map(|()| self.builder.new_block());
        self.builder.branch(enters_first, first, second);
        for (block, next) in [(first, second), (second, first)] {
            self.builder.open(block);
            let (old, step) = (self.builder.read(counter), self.one_of(self.narrow, &[1, 1, 2]));
            let new = self.binary(BinaryOp::Add, old, step);
            self.builder.assign(counter, new);
            if self.uses_memory {
                self.accesses();
            }
            let bound = self.argument(self.narrow);
            let stays = self.comparison(new, bound);
            self.builder.branch(stays, next, end);
        }
        self.builder.open(end);
    }
}
