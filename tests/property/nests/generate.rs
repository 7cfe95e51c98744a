//! Random loop nests that are mostly affine, with counters and addresses narrow enough to wrap.

use loopfacts_core::facts::BinaryOp::{self, *};
use loopfacts_core::facts::Predicate::{self, *};
use loopfacts_core::facts::{Flag, UnaryOp};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::property::program::{Builder, Id, Op, Program, Type, Variable};

const BYTE: Type = Type::Int(8);
const WORD: Type = Type::Int(16);

struct Generator<'a> {
    rng: &'a mut ChaCha8Rng,
    builder: Builder,
    /// Of counters and indices.
    ty: Type,
    flag_chance: f64,
    is_signed: bool,
    parameters: [Id; 2],
    header: Id,
    /// Each with the type of its elements, and its row's size.
    arrays: Vec<(Id, Type, Id)>,
    counters: Vec<Variable>,
    total: Variable,
    loops_left: u32,
}

pub fn program(rng: &mut ChaCha8Rng) -> Program {
    let (pointer_width, ty) =
        *[(16, BYTE), (16, BYTE), (16, WORD), (8, BYTE), (8, Type::Int(5))].choose(rng).unwrap();
    let mut builder = Builder::new(pointer_width);
    let parameters =
        ["%n", "%m"].map(|name| builder.outside(name, ty, Op::IntegerArgument { range: None }, &[]));
    let mut arrays = Vec::new();
    for name in ["%a", "%b"] {
        let base = builder.outside(
            name,
            Type::Pointer,
            Op::PointerArgument { noalias: rng.random_bool(0.2), header: false },
            &[],
        );
        let constant = builder.constant(ty, rng.random_range(3..9));
        arrays.push((
            base,
            *[BYTE, WORD].choose(rng).unwrap(),
            *[parameters[0], parameters[1], constant].choose(rng).unwrap(),
        ));
    }
    let header = builder.outside(
        "%header",
        Type::Pointer,
        Op::PointerArgument { noalias: rng.random_bool(0.5), header: true },
        &[],
    );
    let zero = builder.constant(BYTE, 0);
    let mut generator = Generator {
        total: builder.declare(zero, false),
        flag_chance: *[0.0, 0.5, 1.0, 1.0].choose(rng).unwrap(),
        is_signed: rng.random_bool(0.7),
        loops_left: rng.random_range(1..=4),
        counters: Vec::new(),
        builder,
        ty,
        parameters,
        header,
        arrays,
        rng,
    };
    while generator.loops_left > 0 {
        generator.perhaps_guarded(0.15, Generator::counted_loop);
    }
    generator.builder.finish(|| false)
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(self.rng).unwrap()
    }

    fn one_of(&mut self, numbers: &[i128]) -> Id {
        let number = self.pick(numbers);
        self.builder.constant(self.ty, number)
    }

    fn binary(&mut self, op: BinaryOp, left: Id, right: Id) -> Id {
        let is_flagged =
            matches!(op, Add | Sub | Mul) && self.is_signed && self.rng.random_bool(self.flag_chance);
        self.builder.binary(op, if is_flagged { &[Flag::Nsw] } else { &[] }, left, right)
    }

    fn with_constant(&mut self, op: BinaryOp, left: Id, numbers: &[i128]) -> Id {
        let right = self.one_of(numbers);
        self.binary(op, left, right)
    }

    fn resized(&mut self, value: Id, ty: Type) -> Id {
        let extension = if self.is_signed { UnaryOp::Sext } else { UnaryOp::Zext };
        match self.builder.program.width_of(value).cmp(&self.builder.program.width(ty)) {
            std::cmp::Ordering::Less => self.builder.emit(ty, Op::Unary(extension), &[], &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.builder.emit(ty, Op::Unary(UnaryOp::Trunc), &[], &[value]),
        }
    }

    fn predicate(&self, signed: Predicate) -> Predicate {
        if self.is_signed { signed } else { signed.with_sign(loopfacts_core::algebra::Sign::Unsigned) }
    }

    /// The counter this many loops from the innermost, or else a parameter.
    fn counter(&mut self, outwards: usize) -> Id {
        match self.counters.iter().rev().nth(outwards) {
            Some(&counter) => self.builder.read(counter),
            None => self.pick(&self.parameters.clone()),
        }
    }

    fn affine(&mut self, outwards: usize) -> Id {
        let (counter, other) = (self.counter(outwards), self.pick(&[0, 1, 2]));
        let other = self.counter(other);
        let scaled = match self.rng.random_range(0..20) {
            0 | 1 => self.with_constant(Mul, counter, &[2, 2, 3, -1]),
            2 => self.binary(Add, counter, other),
            3 => self.binary(Sub, other, counter),
            4 => {
                let op = self.pick(&[Sdiv, Udiv, Ashr, Srem, Urem, And]);
                self.with_constant(op, counter, &[1, 2, 3])
            }
            5 => {
                let op = self.pick(&[Smin, Smax, Umin]);
                self.binary(op, counter, other)
            }
            6 => self.one_of(&[0, 1]),
            _ => counter,
        };
        if self.rng.random_bool(0.4) { self.with_constant(Add, scaled, &[1, 1, -1, 2, 4]) } else { scaled }
    }

    fn condition(&mut self) -> Id {
        let left = if self.rng.random_bool(0.15) { self.reloaded() } else { self.affine(0) };
        let right = if self.rng.random_bool(0.5) { self.affine(1) } else { self.one_of(&[0, 1, 2]) };
        let predicate = self.pick(&[Slt, Sle, Sgt, Sge, Eq, Ne]);
        let first = self.builder.compare(self.predicate(predicate), &[], left, right);
        if self.rng.random_bool(0.8) {
            return first;
        }
        let (op, second) = (self.pick(&[And, Or]), self.condition());
        self.builder.binary(op, &[], first, second)
    }

    fn reloaded(&mut self) -> Id {
        let byte = self.builder.emit(BYTE, Op::Load { range: None }, &[], &[self.header]);
        self.resized(byte, self.ty)
    }

    fn perhaps_guarded(&mut self, chance: f64, body: fn(&mut Self)) {
        if !self.rng.random_bool(chance) {
            return body(self);
        }
        let [inside, otherwise, after] = [(); 3].map(|()| self.builder.new_block());
        if self.rng.random_bool(0.85) {
            let condition = self.condition();
            self.builder.branch(condition, inside, otherwise);
        } else {
            let selector = self.affine(0);
            self.builder.terminate(Some(selector), &[1, 2, 4], &[inside, after, inside, otherwise]);
        }
        self.builder.open(inside);
        body(self);
        self.builder.jump(after);
        self.builder.open(otherwise);
        if self.rng.random_bool(0.3) {
            self.statement();
        }
        self.builder.jump(after);
        self.builder.open(after);
    }

    fn counted_loop(&mut self) {
        self.loops_left -= 1;
        let low = if self.rng.random_bool(0.15) { self.affine(0) } else { self.one_of(&[0, 0, 0, 1]) };
        let high = match self.rng.random_range(0..10) {
            0..2 => Some(self.affine(0)),
            2..4 => Some(self.one_of(&[2, 3, 4, 5])),
            4 => None,
            _ => Some(self.pick(&self.parameters.clone())),
        };
        let falls = high.filter(|_| self.rng.random_bool(0.15));
        let counter = self.builder.declare(falls.unwrap_or(low), false);
        let (predicate, step) = (self.pick(&[Slt, Slt, Slt, Slt, Sle, Ne]), self.pick(&[1, 1, 1, 1, 2, 3]));
        let test = |this: &mut Self| {
            let (current, high) = (this.builder.read(counter), high.unwrap_or_else(|| this.reloaded()));
            let (left, right) = if falls.is_some() { (low, current) } else { (current, high) };
            this.builder.compare(this.predicate(predicate), &[], left, right)
        };
        let [header, body, exit] = [(); 3].map(|()| self.builder.new_block());
        let is_rotated = self.rng.random_bool(0.5);
        if !is_rotated {
            self.builder.jump(header);
            self.builder.open(header);
        }
        let enters = test(self);
        self.builder.branch(enters, if is_rotated { header } else { body }, exit);
        if is_rotated {
            self.builder.open(header);
            self.builder.jump(body);
        }
        self.builder.open(body);
        self.counters.push(counter);
        self.body(exit);
        self.counters.pop();
        let current = self.builder.read(counter);
        let next = self.with_constant(if falls.is_some() { Sub } else { Add }, current, &[step]);
        self.builder.assign(counter, next);
        match is_rotated.then(|| test(self)) {
            Some(stays) => self.builder.branch(stays, header, exit),
            None => self.builder.jump(header),
        }
        self.builder.open(exit);
    }

    fn body(&mut self, exit: loopfacts_core::facts::Block) {
        if self.rng.random_bool(0.08) {
            let (leaves, rest) = (self.condition(), self.builder.new_block());
            self.builder.branch(leaves, exit, rest);
            self.builder.open(rest);
        }
        let nests = self.loops_left > 0 && self.counters.len() < 3 && self.rng.random_bool(0.7);
        for _ in 0..self.pick(if nests { &[0, 0, 0, 1] } else { &[1, 1, 1, 2] }) {
            self.perhaps_guarded(0.25, Self::statement);
        }
        if nests {
            self.perhaps_guarded(0.15, Self::counted_loop);
        }
    }

    fn address(&mut self, (base, element, row): (Id, Type, Id)) -> Id {
        let [inner, outer] = self.pick(&[[0, 1], [0, 1], [0, 1], [1, 0], [2, 1]]);
        let mut index = self.affine(inner);
        if self.counters.len() > 1 && self.rng.random_bool(0.7) {
            let outer = self.affine(outer);
            let start = self.binary(Mul, outer, row);
            index = self.binary(Add, start, index);
        }
        let index = self.resized(index, Type::Int(self.builder.program.pointer_width));
        let flags: &[Flag] = if self.rng.random_bool(self.flag_chance) { &[Flag::Inbounds] } else { &[] };
        let gep = Op::Gep(element.to_string(), vec![self.builder.program.byte_size(element)]);
        self.builder.emit(Type::Pointer, gep, flags, &[base, index])
    }

    fn statement(&mut self) {
        let [from, to] = [(); 2].map(|()| self.pick(&self.arrays.clone()));
        let source = self.address(from);
        let element = if self.rng.random_bool(0.05) { WORD } else { from.1 };
        let loaded = self.builder.emit(element, Op::Load { range: None }, &[], &[source]);
        match self.rng.random_range(0..10) {
            0 => {
                let (total, more) = (self.builder.read(self.total), self.resized(loaded, BYTE));
                let total = self.builder.binary(Add, &[], total, more);
                self.builder.assign(self.total, total);
            }
            1 | 2 => {
                let one = self.builder.constant(element, 1);
                let more = self.builder.binary(Add, &[], loaded, one);
                self.builder.emit(Type::Void, Op::Store, &[], &[source, more]);
            }
            3 => {
                let (target, zero) = (self.address(to), self.builder.constant(BYTE, 0));
                let length = if self.rng.random_bool(0.5) { to.2 } else { self.one_of(&[2, 4]) };
                let length = self.resized(length, Type::Int(self.builder.program.pointer_width));
                self.builder.emit(Type::Void, Op::Memset, &[], &[target, zero, length]);
            }
            _ => {
                let (target, stored) = (self.address(to), self.resized(loaded, to.1));
                self.builder.emit(Type::Void, Op::Store, &[], &[target, stored]);
            }
        }
    }
}
