//! The one way in which knowledge is added to a function's facts: by summaries, forwarded loads and hooks alike.
//!
//! Values, blocks and accesses keep their numbers. A new instruction has no name, and runs just before the one whose
//! position it shares.

use serde::{Deserialize, Serialize};

use super::{BinaryOp, Block, Flag, FunctionFacts, UnaryOp, Value, Width};
use crate::algebra::{Range, bits};
use crate::model::rows_with;

/// That of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Integer(Width),
    /// With its address space.
    Pointer(Width, u32),
}

impl Type {
    pub fn of(facts: &FunctionFacts, value: Value) -> Option<Type> {
        let integer = rows_with(&facts.integer, value, |row| row.0).first().map(|row| Type::Integer(row.1));
        integer.or_else(|| {
            rows_with(&facts.pointer, value, |row| row.0).first().map(|row| Type::Pointer(row.1, row.2))
        })
    }

    pub fn width(self) -> Width {
        let (Type::Integer(width) | Type::Pointer(width, _)) = self;
        width
    }
}

pub struct Editor {
    pub facts: FunctionFacts,
    /// Where new instructions go.
    pub place: (Block, u32),
}

impl Editor {
    pub fn new(facts: FunctionFacts) -> Self {
        Editor { facts, place: (Block(0), 0) }
    }

    pub fn finish(mut self) -> FunctionFacts {
        self.facts.normalize();
        self.facts
    }

    pub fn move_before(&mut self, instruction: Value) {
        let (_, block, position, _) = rows_with(&self.facts.instruction, instruction, |row| row.0)[0];
        self.place = (block, position);
    }

    pub fn type_of(&self, value: Value) -> Option<Type> {
        Type::of(&self.facts, value)
    }

    pub fn value(&mut self, of: Type, name: &str) -> Value {
        let value = Value(self.facts.value.len() as u32);
        self.facts.added.first_value.get_or_insert(value);
        self.facts.value.push((value, self.facts.symbols.get_or_intern(name)));
        match of {
            Type::Integer(width) => self.facts.integer.push((value, width)),
            Type::Pointer(width, space) => self.facts.pointer.push((value, width, space)),
        }
        value
    }

    pub fn constant(&mut self, of: Type, number: u128) -> Value {
        let value = self.value(of, "");
        self.facts.constant.push((value, number & bits::mask(of.width())));
        value
    }

    /// The caller adds the row that defines it.
    pub fn instruction(&mut self, of: Type, opcode: &str, flags: &[Flag]) -> Value {
        let (value, (block, position)) = (self.value(of, ""), self.place);
        self.facts.instruction.push((value, block, position, self.facts.symbols.get_or_intern(opcode)));
        self.facts.flag.extend(flags.iter().map(|&flag| (value, flag)));
        value
    }

    pub fn binary(&mut self, of: Type, op: BinaryOp, flags: &[Flag], [x, y]: [Value; 2]) -> Value {
        let value = self.instruction(of, op.into(), flags);
        self.facts.binary.push((value, op, x, y));
        value
    }

    pub fn unary(&mut self, of: Type, op: UnaryOp, flags: &[Flag], x: Value) -> Value {
        let value = self.instruction(of, op.into(), flags);
        self.facts.unary.push((value, op, x));
        value
    }

    /// `base + offset + Σ scale * index`
    pub fn gep(&mut self, base: Value, flags: &[Flag], offset: i128, terms: &[(Value, u64)]) -> Value {
        let value =
            self.instruction(self.type_of(base).expect("a base is a pointer"), "getelementptr", flags);
        self.facts.gep.push((value, base, offset));
        self.facts.gep_index.extend((0..).zip(terms).map(|(at, &(index, scale))| (value, at, index, scale)));
        value
    }

    /// A load or a call gives this value, which dominates it.
    pub fn equate(&mut self, instruction: Value, value: Value) {
        self.facts.unary.push((instruction, UnaryOp::Copy, value));
    }

    /// The rules intersect the ranges that are declared of a value.
    pub fn bound(&mut self, integer: Value, range: Range) {
        let mask = bits::mask(range.width);
        let intervals = [(range.smin as u128 & mask, range.smax as u128 & mask), (range.umin, range.umax)];
        let telling = intervals.into_iter().filter(|(low, high)| high.wrapping_sub(*low) & mask != mask);
        self.facts.declared_range.extend(telling.map(|(low, high)| (integer, low, high)));
    }
}
