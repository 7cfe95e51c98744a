//! Comparisons, and the ways to join them.

use itertools::Itertools;
use loopfacts_core::facts::{BinaryOp, Block, Flag, Predicate};
use strum::IntoEnumIterator;

use super::Generator;
use crate::property::program::{BOOL, Id, Op};

fn swapped(predicate: Predicate) -> Predicate {
    use Predicate::*;
    match predicate {
        Eq | Ne => predicate,
        Ult => Ugt,
        Ule => Uge,
        Ugt => Ult,
        Uge => Ule,
        Slt => Sgt,
        Sle => Sge,
        Sgt => Slt,
        Sge => Sle,
    }
}

pub fn negated(predicate: Predicate) -> Predicate {
    use Predicate::*;
    match predicate {
        Eq => Ne,
        Ne => Eq,
        Ult => Uge,
        Ule => Ugt,
        Ugt => Ule,
        Uge => Ult,
        Slt => Sge,
        Sle => Sgt,
        Sgt => Sle,
        Sge => Slt,
    }
}

impl Generator<'_> {
    pub(super) fn any_predicate(&mut self) -> Predicate {
        self.pick(&Predicate::iter().collect_vec())
    }

    /// Written either way round.
    pub(super) fn compare(&mut self, predicate: Predicate, left: Id, right: Id) -> Id {
        let flags = self.rare_flags(&[Flag::Samesign]);
        if self.chance(0.2) {
            self.builder.compare(swapped(predicate), &flags, right, left)
        } else {
            self.builder.compare(predicate, &flags, left, right)
        }
    }

    pub(super) fn comparison(&mut self, left: Id, right: Id) -> Id {
        let predicate = self.any_predicate();
        self.compare(predicate, left, right)
    }

    pub(super) fn condition(&mut self) -> Id {
        let earlier = self.builder.values_in_scope(BOOL);
        match self.below(20) {
            0 if !earlier.is_empty() => self.pick(&earlier),
            1 => {
                let [left, right] = [(); 2].map(|()| self.pointer());
                self.comparison(left, right)
            }
            2 => {
                let (condition, all_ones) = (self.condition(), self.builder.constant(BOOL, 1));
                self.builder.binary(BinaryOp::Xor, &[], condition, all_ones)
            }
            3..6 => {
                let (first, is_and) = (self.condition(), self.chance(0.6));
                self.join(first, is_and, Self::condition)
            }
            _ => {
                let ty = self.integer_type();
                let left = if self.chance(0.3) { self.argument(ty) } else { self.symbolic(ty) };
                let right = self.operand(ty);
                self.comparison(left, right)
            }
        }
    }

    /// `and` or `or`: as the instruction, as a `select`, or as a phi after a short circuit.
    pub(super) fn join(&mut self, first: Id, is_and: bool, second: impl FnOnce(&mut Self) -> Id) -> Id {
        let decided = self.builder.constant(BOOL, (!is_and).into());
        match self.below(3) {
            0 => {
                let second = second(self);
                self.builder.binary(if is_and { BinaryOp::And } else { BinaryOp::Or }, &[], first, second)
            }
            1 => {
                let second = second(self);
                let operands = if is_and { [first, second, decided] } else { [first, decided, second] };
                self.builder.emit(BOOL, Op::Select, &[], &operands)
            }
            _ => {
                let result = self.builder.declare(decided, false);
                let end = self.builder.new_block();
                self.cut_short(first, is_and, end);
                while self.chance(0.3) {
                    // Now and then the inputs that skip the rest do not agree.
                    if self.chance(0.2) {
                        let other = self.builder.constant(BOOL, is_and.into());
                        self.builder.assign(result, other);
                    }
                    let (middle, goes_on_if) = (self.condition(), self.chance(0.5));
                    self.cut_short(middle, goes_on_if, end);
                }
                let second = second(self);
                self.builder.assign(result, second);
                self.builder.jump(end);
                self.builder.open(end);
                self.builder.read(result)
            }
        }
    }

    fn cut_short(&mut self, condition: Id, goes_on_if: bool, end: Block) {
        let rest = self.builder.new_block();
        let [if_true, if_false] = if goes_on_if { [rest, end] } else { [end, rest] };
        self.builder.branch(condition, if_true, if_false);
        self.builder.open(rest);
    }
}
