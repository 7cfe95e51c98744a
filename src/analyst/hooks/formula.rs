//! The formula of a `call_computes`, and the instructions that compute it.

use crate::algebra::bits;
use crate::facts::{BinaryOp, Block, Flag, FunctionFacts, UnaryOp, Value, Width};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Argument(i128),
    Number(i128),
    Operation(BinaryOp, Box<Term>, Box<Term>),
}

const SIGNS: [(BinaryOp, &str); 3] = [(BinaryOp::Add, "+"), (BinaryOp::Sub, "-"), (BinaryOp::Mul, "*")];

impl Term {
    /// From the text of an `exchange::formula::Formula`.
    pub fn parse(postfix: &str) -> Term {
        let mut stack = Vec::new();
        let number = |text: &str| text.parse().expect("a number");
        for step in postfix.split(' ') {
            let term = match (SIGNS.iter().find(|it| it.1 == step), step.strip_prefix('$')) {
                (Some(&(op, _)), _) => {
                    let [right, left] = [(); 2].map(|()| Box::new(stack.pop().expect("two operands")));
                    Term::Operation(op, left, right)
                }
                (_, Some(position)) => Term::Argument(number(position)),
                _ => Term::Number(number(step)),
            };
            stack.push(term);
        }
        stack.pop().expect("a whole formula")
    }

    pub fn spelled(&self, argument: &dyn Fn(u32) -> String) -> String {
        let grouped = |term: &Term| match term {
            Term::Operation(BinaryOp::Add | BinaryOp::Sub, ..) => format!("({})", term.spelled(argument)),
            _ => term.spelled(argument),
        };
        match self {
            Term::Argument(position) => argument(*position as u32),
            Term::Number(number) => number.to_string(),
            Term::Operation(BinaryOp::Mul, x, y) => format!("{}*{}", grouped(x), grouped(y)),
            Term::Operation(BinaryOp::Sub, x, y) => format!("{} - {}", x.spelled(argument), grouped(y)),
            Term::Operation(_, x, y) => format!("{} + {}", x.spelled(argument), y.spelled(argument)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Integer(Width),
    /// With its address space.
    Pointer(Width, u32),
}

impl Type {
    pub fn of(facts: &FunctionFacts, value: Value) -> Option<Type> {
        let integer = facts.integer.binary_search_by_key(&value, |row| row.0).map(|at| facts.integer[at]);
        let pointer = facts.pointer.binary_search_by_key(&value, |row| row.0).map(|at| facts.pointer[at]);
        integer.map(|row| Type::Integer(row.1)).or(pointer.map(|row| Type::Pointer(row.1, row.2))).ok()
    }
}

/// Adds nameless instructions at the place of a call.
pub struct Emitter<'f> {
    pub facts: &'f mut FunctionFacts,
    pub place: (Block, u32),
    /// Each with its position.
    pub arguments: &'f [(Value, u32, Value)],
    /// That of the call's result.
    pub width: Width,
}

impl Emitter<'_> {
    /// Makes the call the formula plus 0.
    pub fn define(mut self, call: Value, of: Type, term: &Term) -> Result<(), String> {
        match self.emit(term)? {
            (_, found) if found != of => {
                return Err("the formula does not have the type of its result".into());
            }
            (result, Type::Pointer(..)) => self.facts.gep.push((call, result, 0)),
            (result, Type::Integer(_)) => {
                let zero = self.constant(0)?.0;
                self.facts.binary.push((call, BinaryOp::Add, result, zero));
                self.facts.flag.push((call, Flag::Nsw));
            }
        }
        Ok(())
    }

    fn emit(&mut self, term: &Term) -> Result<(Value, Type), String> {
        let integer = Type::Integer(self.width);
        match term {
            Term::Number(number) => self.constant(*number),
            Term::Argument(position) => self.argument(*position),
            Term::Operation(op, x, y) => match (*op, self.emit(x)?, self.emit(y)?) {
                (_, (x, Type::Integer(_)), (y, Type::Integer(_))) => Ok((self.operation(*op, x, y), integer)),
                (BinaryOp::Add, (base, of @ Type::Pointer(..)), (bytes, Type::Integer(_)))
                | (BinaryOp::Add, (bytes, Type::Integer(_)), (base, of @ Type::Pointer(..))) => {
                    Ok(self.step(base, of, bytes))
                }
                (BinaryOp::Sub, (base, of @ Type::Pointer(..)), (bytes, Type::Integer(_))) => {
                    let zero = self.constant(0)?.0;
                    let back = self.operation(BinaryOp::Sub, zero, bytes);
                    Ok(self.step(base, of, back))
                }
                _ => Err("a pointer can only have an integer added or subtracted".into()),
            },
        }
    }

    fn value(&mut self, of: Type) -> Value {
        let value = Value(self.facts.value.len() as u32);
        self.facts.value.push((value, self.facts.symbols.get_or_intern("")));
        match of {
            Type::Integer(width) => self.facts.integer.push((value, width)),
            Type::Pointer(width, space) => self.facts.pointer.push((value, width, space)),
        }
        value
    }

    fn instruction(&mut self, of: Type, opcode: &str) -> Value {
        let value = self.value(of);
        let (block, position) = self.place;
        self.facts.instruction.push((value, block, position, self.facts.symbols.get_or_intern(opcode)));
        value
    }

    fn constant(&mut self, number: i128) -> Result<(Value, Type), String> {
        let (width, unsigned) = (self.width, number as u128 & bits::mask(self.width));
        if bits::signed(unsigned, width) != number {
            return Err(format!("{number} does not fit its {width} bits"));
        }
        let value = self.value(Type::Integer(width));
        self.facts.constant.push((value, unsigned));
        Ok((value, Type::Integer(width)))
    }

    fn argument(&mut self, position: i128) -> Result<(Value, Type), String> {
        let row = self.arguments.iter().find(|row| i128::from(row.1) == position);
        let found = row.and_then(|row| Some((row.2, Type::of(self.facts, row.2)?)));
        match found.ok_or_else(|| format!("it has no integer or pointer as argument {position}"))? {
            (argument, Type::Integer(width)) if width != self.width => {
                let op = if width < self.width { UnaryOp::Sext } else { UnaryOp::Trunc };
                let of = Type::Integer(self.width);
                let value = self.instruction(of, op.into());
                self.facts.unary.push((value, op, argument));
                self.facts.flag.extend((op == UnaryOp::Trunc).then_some((value, Flag::Nsw)));
                Ok((value, of))
            }
            found => Ok(found),
        }
    }

    fn operation(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        let value = self.instruction(Type::Integer(self.width), op.into());
        self.facts.binary.push((value, op, x, y));
        self.facts.flag.push((value, Flag::Nsw));
        value
    }

    fn step(&mut self, base: Value, of: Type, bytes: Value) -> (Value, Type) {
        let value = self.instruction(of, "getelementptr");
        self.facts.gep.push((value, base, 0));
        self.facts.gep_index.push((value, 0, bytes, 1));
        (value, of)
    }
}
