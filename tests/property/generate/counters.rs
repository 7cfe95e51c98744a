//! The variables that a loop changes, and the tests that end it.

use loopfacts_core::facts::{BinaryOp, Predicate, UnaryOp};

use super::conditions::negated;
use super::{BYTE, Generator, WIDE};
use crate::property::program::{BOOL, Id, Op, Type, Variable};

#[derive(Clone, Copy)]
pub struct Counter {
    pub variable: Variable,
    pub ty: Type,
    rises: bool,
    update: Update,
}

#[derive(Clone, Copy)]
enum Update {
    /// By an operand from before the loop.
    Apply(BinaryOp, Id),
    /// A pointer moves by an index and a scale.
    Advance(Id, u128),
    /// In a wider type, and back.
    AddWidened(Id),
    /// With an overflow intrinsic, leaving the loop on overflow.
    AddChecked(Id),
    /// The same in both arms of a branch, or in one arm only.
    AddInArms { step: Id, in_both: bool },
    /// Adds another counter, which makes a recurrence of a higher order.
    Accumulate(Variable),
    /// Takes another counter's value.
    Trail(Variable),
}

#[derive(Clone, Copy)]
enum Bound {
    Fixed(Id),
    /// Computed inside the loop from two values from before it.
    Recomputed(BinaryOp, Id, Id),
    Reloaded,
    Moving(Variable),
}

/// The loop goes on while `counter + offset`, converted to `ty`, and the bound satisfy the predicate.
#[derive(Clone, Copy)]
pub struct Test {
    counter: Counter,
    offset: Option<Id>,
    ty: Type,
    predicate: Predicate,
    bound: Bound,
}

impl Generator<'_> {
    /// A start or a bound.
    fn limit(&mut self, ty: Type, likely: &[i128]) -> Id {
        match self.below(10) {
            0..3 => self.one_of(ty, likely),
            3 => self.constant(ty),
            4..7 => self.argument(ty),
            7 | 8 => self.symbolic(ty),
            _ => {
                let value = self.symbolic(ty);
                self.any_function_of(value)
            }
        }
    }

    /// The step, and whether it is meant to be positive.
    fn step(&mut self, ty: Type) -> (Id, bool) {
        match self.below(12) {
            0..7 => (self.one_of(ty, &[1, 1, 1, 1, 1, 2, 2, 3, 4]), true),
            7..9 => (self.one_of(ty, &[-1, -1, -1, -2, -3]), false),
            9 => (self.constant(ty), true),
            _ => (self.limit(ty, &[1]), true),
        }
    }

    pub(super) fn counter(&mut self) -> Counter {
        if self.chance(0.17) {
            let (start, (step, rises), scale) = (self.pointer(), self.step(self.narrow), self.element_size());
            return Counter {
                variable: self.declare(start),
                ty: Type::Pointer,
                rises,
                update: Update::Advance(step, scale),
            };
        }
        let ty = self.integer_type();
        let (step, mut rises) = self.step(ty);
        let update = match self.below(24) {
            0..3 => {
                let op = self.pick(&[BinaryOp::Shl, BinaryOp::Lshr, BinaryOp::Lshr, BinaryOp::Ashr]);
                rises = op == BinaryOp::Shl;
                Update::Apply(op, self.one_of(ty, &[1, 1, 2]))
            }
            3 => {
                let op = self.pick(&[BinaryOp::Mul, BinaryOp::Udiv, BinaryOp::Sdiv]);
                rises = op == BinaryOp::Mul;
                Update::Apply(op, self.one_of(ty, &[2, 3, -1]))
            }
            4 | 5 => {
                rises = !rises;
                Update::Apply(BinaryOp::Sub, step)
            }
            6 => Update::AddWidened(self.convert(step, WIDE)),
            7 => Update::AddChecked(step),
            8 | 9 => Update::AddInArms { step, in_both: self.chance(0.6) },
            _ => Update::Apply(BinaryOp::Add, step),
        };
        let start = match update {
            Update::Apply(BinaryOp::Shl | BinaryOp::Mul, _) => self.limit(ty, &[1]),
            _ if rises && self.chance(0.4) => self.one_of(ty, &[0, 0, 1]),
            _ => self.limit(ty, if rises { &[0] } else { &[5, 7] }),
        };
        Counter { variable: self.declare(start), ty, rises, update }
    }

    /// A variable that changes along with `leader`.
    pub(super) fn companion(&mut self, leader: Counter) -> Counter {
        let Counter { variable, ty, .. } = leader;
        let inherited = self.builder.variables_in_scope(ty);
        let update = match self.below(7) {
            0 | 1 if ty != Type::Pointer => Update::Accumulate(variable),
            2 => Update::Trail(variable),
            // A variable of an earlier or an enclosing loop is carried through this one.
            3 if inherited[0] != variable => return Counter { variable: self.pick(&inherited), ..leader },
            _ => return self.counter(),
        };
        let start = if ty == Type::Pointer { self.pointer() } else { self.limit(ty, &[0, -1]) };
        Counter { variable: self.declare(start), update, ..leader }
    }

    pub(super) fn advance(&mut self, counter: Counter) {
        let old = self.builder.read(counter.variable);
        let new = match counter.update {
            Update::Apply(op, operand) => self.binary(op, old, operand),
            Update::Advance(index, scale) => self.gep(old, index, scale),
            Update::AddWidened(step) => {
                let wide = self.convert(old, WIDE);
                let sum = self.binary(BinaryOp::Add, wide, step);
                self.convert(sum, counter.ty)
            }
            Update::AddChecked(step) => {
                let (sum, overflows) = self.checked(BinaryOp::Add, old, step);
                self.unless(overflows, false, self.innermost_exit());
                sum
            }
            Update::AddInArms { step, in_both } => {
                let condition = self.condition();
                return self.either(condition, |generator, arm| {
                    if in_both || arm == 0 {
                        generator.advance(Counter { update: Update::Apply(BinaryOp::Add, step), ..counter });
                    }
                });
            }
            Update::Accumulate(other) => {
                let addend = self.builder.read(other);
                self.binary(BinaryOp::Add, old, addend)
            }
            Update::Trail(other) => self.builder.read(other),
        };
        self.builder.assign(counter.variable, new);
    }

    /// Plans a test of `counter` before the loop. `others` may serve as a bound that moves too.
    pub(super) fn plan_test(&mut self, counter: Counter, others: &[Counter]) -> Test {
        use Predicate::*;
        let predicate = match (self.chance(0.15), counter.rises) {
            (true, _) => self.any_predicate(),
            (false, true) => self.pick(&[Slt, Slt, Ult, Ult, Sle, Ule, Ne, Ne]),
            (false, false) => self.pick(&[Sgt, Sgt, Ugt, Ugt, Sge, Uge, Ne, Ne]),
        };
        let plain = |bound| Test { counter, offset: None, ty: counter.ty, predicate, bound };
        let rival = others.iter().find(|other| other.ty == counter.ty && other.variable != counter.variable);
        if let Some(rival) = rival.filter(|_| self.chance(0.3)) {
            return plain(Bound::Moving(rival.variable));
        }
        if counter.ty == Type::Pointer {
            let scale = if let Update::Advance(_, scale) = counter.update { scale } else { 1 };
            let start = self.builder.read(counter.variable);
            let length = self.limit(self.narrow, if counter.rises { &[4, 6] } else { &[-4, -6] });
            return plain(Bound::Fixed(if self.chance(0.8) {
                self.gep(start, length, scale)
            } else {
                self.base()
            }));
        }

        let ty = if self.chance(0.25) { self.pick(&[self.narrow, BYTE, WIDE, WIDE]) } else { counter.ty };
        let offset = self.chance(0.12).then(|| self.operand(counter.ty));
        let limit = self.limit(ty, if counter.rises { &[4, 6, 7, 12] } else { &[0, 0, -1, 1] });
        let bound = match self.below(12) {
            0..3 if self.uses_memory => Bound::Reloaded,
            3 => {
                let op =
                    self.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::And, BinaryOp::Smin]);
                Bound::Recomputed(op, limit, self.operand(ty))
            }
            _ => Bound::Fixed(limit),
        };
        Test { counter, offset, ty, predicate, bound }
    }

    /// A condition that equals `stays_if` while the loop goes on.
    pub(super) fn emit_test(&mut self, test: Test, stays_if: bool) -> Id {
        let mut value = self.builder.read(test.counter.variable);
        if let Some(offset) = test.offset {
            value = self.binary(BinaryOp::Add, value, offset);
        }
        value = self.convert(value, test.ty);
        let bound = match test.bound {
            Bound::Fixed(bound) => bound,
            Bound::Recomputed(op, left, right) => self.binary(op, left, right),
            Bound::Reloaded => self.reloaded_bound(test.ty),
            Bound::Moving(variable) => self.builder.read(variable),
        };
        let condition =
            self.compare(if stays_if { test.predicate } else { negated(test.predicate) }, value, bound);
        if self.chance(0.03) {
            return self.builder.emit(BOOL, Op::Unary(UnaryOp::Freeze), &[], &[condition]);
        }
        condition
    }
}
