//! Integer operands and operations.

use std::cmp::Ordering;

use itertools::Itertools;
use loopfacts_core::facts::{BinaryOp, Flag, UnaryOp};
use rand::RngExt;
use strum::IntoEnumIterator;

use super::{BYTE, Generator, WIDE};
use crate::property::program::{BOOL, Id, Op, Type};

impl Generator<'_> {
    pub(super) fn integer_type(&mut self) -> Type {
        self.pick(&[self.narrow, self.narrow, self.narrow, self.narrow, self.narrow, WIDE, WIDE, BYTE])
    }

    pub(super) fn one_of(&mut self, ty: Type, numbers: &[i128]) -> Id {
        let number = self.pick(numbers);
        self.builder.constant(ty, number)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Id {
        let least = 1 << (self.builder.program.width(ty) - 1);
        let any = self.rng.random_range(-least..least);
        self.one_of(ty, &[0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 7, 10, -1, -1, -2, least, least - 1, any, any])
    }

    /// Something that is already at hand, and is no literal.
    pub(super) fn symbolic(&mut self, ty: Type) -> Id {
        let variables = self.builder.variables_in_scope(ty);
        if self.chance(0.4)
            && let Some(variable) = self.pick_recent(&variables)
        {
            return self.builder.read(variable);
        }
        let values = self.builder.values_in_scope(ty);
        match self.pick_recent(&values) {
            Some(value) if ty == self.narrow || self.chance(0.5) => value,
            _ => {
                let narrow = self.symbolic(self.narrow);
                self.convert(narrow, ty)
            }
        }
    }

    pub(super) fn operand(&mut self, ty: Type) -> Id {
        if self.chance(0.35) { self.constant(ty) } else { self.symbolic(ty) }
    }

    pub(super) fn argument(&mut self, ty: Type) -> Id {
        let arguments = self.builder.values_in_scope(self.narrow);
        let argument = self.pick(&arguments[..3]);
        self.convert(argument, ty)
    }

    pub(super) fn convert(&mut self, value: Id, ty: Type) -> Id {
        let program = &self.builder.program;
        let (op, flags) = match program.width_of(value).cmp(&program.width(ty)) {
            Ordering::Equal => return value,
            Ordering::Greater => (UnaryOp::Trunc, self.rare_flags(&[Flag::Nuw, Flag::Nsw])),
            Ordering::Less if self.chance(0.5) => (UnaryOp::Zext, self.rare_flags(&[Flag::Nneg])),
            Ordering::Less => (UnaryOp::Sext, Vec::new()),
        };
        self.builder.emit(ty, Op::Unary(op), &flags, &[value])
    }

    pub(super) fn rare_flags(&mut self, flags: &[Flag]) -> Vec<Flag> {
        if self.chance(0.4) { self.some_of(flags) } else { Vec::new() }
    }

    /// With some of the flags that the operation may have.
    pub(super) fn binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Id {
        use BinaryOp::*;
        let flags = match op {
            Add | Sub | Mul | Shl => self.some_of(&[Flag::Nuw, Flag::Nsw]),
            Udiv | Sdiv | Lshr | Ashr => self.rare_flags(&[Flag::Exact]),
            Or => self.some_of(&[Flag::Disjoint]),
            _ => Vec::new(),
        };
        self.builder.binary(op, &flags, left, right)
    }

    /// Applies the operation to `left` and to a right operand that suits it.
    fn apply(&mut self, op: BinaryOp, left: Id) -> Id {
        use BinaryOp::*;
        let ty = self.builder.type_of(left);
        let right = match op {
            Shl | Lshr | Ashr if self.chance(0.8) => self.one_of(ty, &[1, 1, 2, 3]),
            Udiv | Sdiv | Urem | Srem if self.chance(0.8) => self.one_of(ty, &[2, 2, 3, 4, 5, -1, -2]),
            And | Or if self.chance(0.6) => self.one_of(ty, &[1, 3, 7, 6, -2, -4]),
            _ => self.operand(ty),
        };
        let may_swap = matches!(op, Add | Sub | Mul | And | Or | Xor | UsubSat);
        if may_swap && self.chance(0.25) {
            self.binary(op, right, left)
        } else {
            self.binary(op, left, right)
        }
    }

    /// One more term or factor.
    pub(super) fn linear_in(&mut self, value: Id) -> Id {
        use BinaryOp::*;
        let op = self.pick(&[Add, Add, Add, Add, Sub, Sub, Mul, Mul, Shl, Or]);
        self.apply(op, value)
    }

    pub(super) fn any_function_of(&mut self, value: Id) -> Id {
        let ty = self.builder.type_of(value);
        match self.below(20) {
            0..6 => self.linear_in(value),
            6..12 => {
                let op = self.pick(&BinaryOp::iter().collect_vec());
                self.apply(op, value)
            }
            12..14 => {
                let other = self.pick(&[self.narrow, BYTE, WIDE]);
                let converted = self.convert(value, other);
                let changed = if self.chance(0.5) { self.linear_in(converted) } else { converted };
                self.convert(changed, ty)
            }
            14 => {
                let op =
                    self.pick(&[UnaryOp::Abs, UnaryOp::Abs, UnaryOp::Ctpop, UnaryOp::Ctlz, UnaryOp::Cttz]);
                let flags = self.some_of(if op == UnaryOp::Ctpop { &[] } else { &[Flag::EdgeIsPoison] });
                self.builder.emit(ty, Op::Unary(op), &flags, &[value])
            }
            15 => self.builder.emit(ty, Op::Unary(UnaryOp::Freeze), &[], &[value]),
            16 => {
                let (op, other) =
                    (self.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul]), self.operand(ty));
                self.checked(op, value, other).0
            }
            17 => {
                let condition = self.condition();
                let bit = self.convert(condition, ty);
                self.binary(BinaryOp::Add, value, bit)
            }
            _ => {
                let (condition, [if_true, if_false]) = self.choice(value);
                self.builder.emit(ty, Op::Select, &[], &[condition, if_true, if_false])
            }
        }
    }

    /// A condition and two arms: often a minimum or a maximum, or just short of one.
    pub(super) fn choice(&mut self, value: Id) -> (Id, [Id; 2]) {
        let ty = self.builder.type_of(value);
        let other = self.operand(ty);
        let condition = if self.chance(0.75) { self.comparison(value, other) } else { self.condition() };
        let arms = match self.below(6) {
            0 | 1 => [value, other],
            2 => [other, value],
            3 => {
                let offset = self.constant(ty);
                [value, other].map(|arm| self.binary(BinaryOp::Add, arm, offset))
            }
            4 => {
                let zero = self.builder.constant(ty, 0);
                [self.binary(BinaryOp::Sub, zero, value), value]
            }
            _ => [value, self.operand(ty)],
        };
        (condition, arms)
    }

    /// The result of an overflow intrinsic, and its overflow bit.
    pub(super) fn checked(&mut self, op: BinaryOp, left: Id, right: Id) -> (Id, Id) {
        let (width, flag) = (self.builder.program.width_of(left), self.pick(&[Flag::Nsw, Flag::Nuw]));
        let pair = self.builder.emit(Type::Checked(width), Op::Checked(op, flag), &[], &[left, right]);
        let result = self.builder.emit(Type::Int(width), Op::Field(0), &[], &[pair]);
        (result, self.builder.emit(BOOL, Op::Field(1), &[], &[pair]))
    }
}
