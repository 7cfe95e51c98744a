//! Addresses, and the accesses through them.

use loopfacts_core::facts::{BinaryOp, Flag, UnaryOp};
use rand::seq::SliceRandom;

use super::{BYTE, Generator, WIDE};
use crate::property::program::{Id, Op, Type};

impl Generator<'_> {
    fn index_type(&self) -> Type {
        Type::Int(self.builder.program.pointer_width)
    }

    pub(super) fn declare_bases(&mut self) {
        for name in ["%p", "%q"] {
            let op = Op::PointerArgument { noalias: self.chance(0.25), header: false };
            self.bases.push(self.builder.outside(name, Type::Pointer, op, &[]));
        }
        if !self.uses_memory {
            return;
        }
        let ty = self.index_type();
        let size = if ty == BYTE { self.pick(&[16, 36]) } else { self.pick(&[16, 2048, 2048]) };
        let align = self.pick(&[1, 2, 4]);
        let bytes = || Op::Gep("i8".into(), vec![1]);
        if self.chance(0.5) {
            let global = self.builder.outside("@g", Type::Pointer, Op::Global { size, align }, &[]);
            let middle = self.builder.constant(ty, size as i128 / 2);
            let name = format!("getelementptr (i8, ptr @g, {ty} {})", size / 2);
            self.bases
                .extend([global, self.builder.outside(&name, Type::Pointer, bytes(), &[global, middle])]);
        }
        if self.chance(0.4) {
            let size = size.min(if ty == BYTE { 36 } else { 64 });
            let array = self.builder.emit(Type::Pointer, Op::Array { size, align }, &[], &[]);
            // Reading memory that was never written would give `undef`, which the machine lacks.
            let (zero, length) = (self.builder.constant(BYTE, 0), self.builder.constant(ty, size as i128));
            self.builder.emit(Type::Void, Op::Memset, &[], &[array, zero, length]);
            let middle = self.builder.constant(ty, size as i128 / 2);
            self.bases.extend([
                array,
                self.builder.emit(Type::Pointer, bytes(), &[Flag::Inbounds], &[array, middle]),
            ]);
        }
    }

    /// Often the same as last time, as accesses to one object make the hard alias questions.
    pub(super) fn base(&mut self) -> Id {
        if self.chance(0.55) {
            self.bases.shuffle(self.rng);
        }
        self.bases[0]
    }

    /// A base, or a pointer that is at hand.
    pub(super) fn pointer(&mut self) -> Id {
        let variables = self.builder.variables_in_scope(Type::Pointer);
        match self.below(10) {
            0..4 if !variables.is_empty() => {
                let variable = self.pick(&variables);
                self.builder.read(variable)
            }
            4 | 5 => {
                let values = self.builder.values_in_scope(Type::Pointer);
                self.pick_recent(&values).expect("arguments are in scope")
            }
            6 if self.uses_memory => self.reloaded_base(),
            _ => self.base(),
        }
    }

    fn base_field(&mut self) -> Id {
        let one = self.builder.constant(self.index_type(), 1);
        self.builder.emit(
            Type::Pointer,
            Op::Gep("i8".into(), vec![1]),
            &[Flag::Inbounds],
            &[self.header, one],
        )
    }

    fn reloaded_base(&mut self) -> Id {
        let field = self.base_field();
        self.builder.emit(Type::Pointer, Op::Load { range: None }, &[], &[field])
    }

    pub(super) fn reloaded_bound(&mut self, ty: Type) -> Id {
        let flags = self.volatility();
        let byte = self.builder.emit(BYTE, Op::Load { range: None }, &flags, &[self.header]);
        self.convert(byte, ty)
    }

    fn volatility(&mut self) -> Vec<Flag> {
        if self.chance(0.04) { vec![Flag::Volatile] } else { Vec::new() }
    }

    fn gep_flags(&mut self) -> Vec<Flag> {
        let strength = self.pick(&[Flag::Inbounds, Flag::Inbounds, Flag::Inbounds, Flag::Nusw]);
        [self.some_of(&[strength]), self.rare_flags(&[Flag::Nuw])].concat()
    }

    pub(super) fn element_size(&mut self) -> u128 {
        self.pick(&[1, 1, 1, 2, 2, 3, 4])
    }

    pub(super) fn gep(&mut self, base: Id, index: Id, scale: u128) -> Id {
        let element = match scale {
            1 | 2 | 4 => format!("i{}", 8 * scale),
            _ => format!("[{scale} x i8]"),
        };
        let flags = self.gep_flags();
        self.builder.emit(Type::Pointer, Op::Gep(element, vec![scale]), &flags, &[base, index])
    }

    /// Mostly linear in a counter, with an extension somewhere on the way.
    fn index(&mut self) -> Id {
        let mut index = match self.integer_counter() {
            Some(counter) if self.chance(0.8) => counter,
            _ => self.operand(self.narrow),
        };
        for _ in 0..self.below(3) {
            let ty = self.builder.type_of(index);
            index = match self.below(8) {
                0..3 => {
                    let offset = self.one_of(ty, &[1, 1, 2, -1]);
                    self.binary(BinaryOp::Add, index, offset)
                }
                3 | 4 => self.linear_in(index),
                5 | 6 => self.convert(index, self.index_type()),
                _ => self.any_function_of(index),
            };
        }
        if self.chance(0.6) { self.convert(index, self.index_type()) } else { index }
    }

    pub(super) fn address(&mut self) -> Id {
        let (base, ty) = (self.pointer(), self.index_type());
        match self.below(24) {
            0..3 => base,
            3..6 => {
                let offset = self.one_of(ty, &[0, 1, 1, 2, 3, -1]);
                self.gep(base, offset, 1)
            }
            6 => {
                let (indices, flags) = ([self.index(), self.index()], self.gep_flags());
                let rows = Op::Gep("[3 x i16]".into(), vec![6, 2]);
                self.builder.emit(Type::Pointer, rows, &flags, &[base, indices[0], indices[1]])
            }
            7 | 8 => {
                let (condition, if_true, if_false) = (self.condition(), self.address(), self.address());
                self.builder.emit(Type::Pointer, Op::Select, &[], &[condition, if_true, if_false])
            }
            9 => self.wrapping_address(base),
            10 => {
                let (number, index) =
                    (self.builder.emit(ty, Op::Unary(UnaryOp::Ptrtoint), &[], &[base]), self.index());
                let offset = self.convert(index, ty);
                let moved = self.binary(BinaryOp::Add, number, offset);
                self.builder.emit(Type::Pointer, Op::Unary(UnaryOp::Inttoptr), &[], &[moved, base])
            }
            11 => {
                let op = self.pick(&[UnaryOp::Copy, UnaryOp::Freeze]);
                self.builder.emit(Type::Pointer, Op::Unary(op), &[], &[base])
            }
            _ => {
                let (index, scale) = (self.index(), self.element_size());
                self.gep(base, index, scale)
            }
        }
    }

    /// Goes once or more round the address space, and ends near `base`.
    fn wrapping_address(&mut self, base: Id) -> Id {
        let (ty, parts) = (self.index_type(), self.pick(&[3, 4, 5]));
        let scale = (1 << self.builder.program.pointer_width) / parts + u128::from(self.below(2));
        let (index, factor) = (self.index(), self.builder.constant(ty, parts as i128));
        let index = self.convert(index, ty);
        let index = if self.chance(0.7) { self.binary(BinaryOp::Mul, index, factor) } else { index };
        self.builder.emit(Type::Pointer, Op::Gep(format!("[{scale} x i8]"), vec![scale]), &[], &[base, index])
    }

    pub(super) fn pointer_difference(&mut self) -> Id {
        let ty = self.pick(&[self.index_type(), self.index_type(), BYTE, WIDE]);
        let [left, right] = [(); 2].map(|()| {
            let pointer = self.pointer();
            self.builder.emit(ty, Op::Unary(UnaryOp::Ptrtoint), &[], &[pointer])
        });
        self.binary(BinaryOp::Sub, left, right)
    }

    /// One access, or two that lie close together.
    pub(super) fn accesses(&mut self) {
        let address = self.address();
        self.access(address);
        if self.chance(0.35) {
            let offset = self.one_of(self.index_type(), &[0, 1, 1, 2, -1]);
            let neighbour = self.gep(address, offset, 1);
            self.access(neighbour);
        }
    }

    fn access(&mut self, address: Id) {
        let (ty, flags) = (self.pick(&[BYTE, BYTE, WIDE]), self.volatility());
        match self.below(24) {
            0..9 => {
                let range = self.declared_range(ty);
                self.builder.emit(ty, Op::Load { range }, &flags, &[address])
            }
            9 => {
                let (byte, length) = (self.constant(BYTE), self.one_of(self.index_type(), &[0, 1, 3]));
                self.builder.emit(Type::Void, Op::Memset, &[], &[address, byte, length])
            }
            10 => {
                // The pointer escapes, and may come back as a reloaded base.
                let field = self.base_field();
                self.builder.emit(Type::Void, Op::Store, &flags, &[field, address])
            }
            _ => {
                let stored = self.operand(ty);
                self.builder.emit(Type::Void, Op::Store, &flags, &[address, stored])
            }
        };
    }
}
