//! The instructions that compute a stated formula.

use std::cell::RefCell;
use std::cmp::Ordering;

use crate::algebra::bits;
use crate::exchange::formula::{Formula, Step};
use crate::exchange::ids::Kind;
use crate::facts::BinaryOp::{self, Add, And, Ashr, Mul, Or, Sdiv, Shl, Smax, Smin, Srem, Sub, Xor};
use crate::facts::{Block, Editor, Flag, FunctionFacts, Type, UnaryOp, Value, Width};
use crate::flow::Flow;
use crate::model::rows_with;

#[rustfmt::skip]
pub const SIGNS: [(BinaryOp, &str); 12] = [
    (Add, "+"), (Sub, "-"), (Mul, "*"), (Sdiv, "/"), (Srem, "%"), (Shl, "<<"), (Ashr, ">>"),
    (And, "&"), (Or, "|"), (Xor, "^"), (Smin, "min"), (Smax, "max"),
];

type Emitted = Result<(Value, Type), String>;

/// Adds instructions just before one of the IR's.
pub struct Emitter<'f> {
    pub editor: &'f mut Editor,
    pub original: &'f FunctionFacts,
    pub flow: &'f Flow,
    pub before: Value,
    /// That of the result.
    pub width: Width,
}

impl Emitter<'_> {
    pub fn emit(mut self, formula: &Formula) -> Emitted {
        self.editor.move_before(self.before);
        let this = RefCell::new(&mut self);
        formula
            .fold(|step| this.borrow_mut().leaf(step), |sign, x, y| this.borrow_mut().operation(sign, x?, y?))
    }

    fn leaf(&mut self, step: &Step) -> Emitted {
        match *step {
            Step::Number(number) => self.constant(number),
            Step::Argument(position) => {
                let arguments = rows_with(&self.original.call_argument, self.before, |row| row.0);
                let row = arguments.iter().find(|row| i128::from(row.1) == position);
                row.and_then(|row| self.resized(row.2))
                    .ok_or_else(|| format!("it has no integer or pointer as argument {position}"))
            }
            Step::Variable(id, _) if id.kind == Kind::Loop => self.iteration(Block(id.number)),
            Step::Variable(id, _) if self.is_available(Value(id.number)) => self
                .resized(Value(id.number))
                .ok_or_else(|| "the formula has a value that is no integer or pointer".into()),
            _ => Err("the formula has a value that is not computed before that, on every path".into()),
        }
    }

    fn operation(&mut self, sign: &str, x: (Value, Type), y: (Value, Type)) -> Emitted {
        let (op, integer) =
            (SIGNS.iter().find(|it| it.1 == sign).expect("a sign").0, Type::Integer(self.width));
        let flags = if matches!(op, Add | Sub | Mul | Shl) { &[Flag::Nsw][..] } else { &[] };
        match (op, x, y) {
            (_, (x, Type::Integer(_)), (y, Type::Integer(_))) => {
                Ok((self.editor.binary(integer, op, flags, [x, y]), integer))
            }
            (Add, (base, of @ Type::Pointer(..)), (bytes, Type::Integer(_)))
            | (Add, (bytes, Type::Integer(_)), (base, of @ Type::Pointer(..))) => {
                Ok((self.editor.gep(base, &[], 0, &[(bytes, 1)]), of))
            }
            (Sub, (base, of @ Type::Pointer(..)), (bytes, Type::Integer(_))) => {
                let zero = self.constant(0)?.0;
                let back = self.editor.binary(integer, Sub, flags, [zero, bytes]);
                Ok((self.editor.gep(base, &[], 0, &[(back, 1)]), of))
            }
            _ => Err("a pointer can only have an integer added or subtracted".into()),
        }
    }

    fn constant(&mut self, number: i128) -> Emitted {
        let (width, of) = (self.width, Type::Integer(self.width));
        if bits::signed(number as u128 & bits::mask(width), width) != number {
            return Err(format!("{number} does not fit its {width} bits"));
        }
        Ok((self.editor.constant(of, number as u128), of))
    }

    fn resized(&mut self, x: Value) -> Option<(Value, Type)> {
        let (own, of) = (self.editor.type_of(x)?, Type::Integer(self.width));
        Some(match (own, own.width().cmp(&self.width)) {
            (Type::Integer(_), Ordering::Less) => (self.editor.unary(of, UnaryOp::Sext, &[], x), of),
            (Type::Integer(_), Ordering::Greater) => {
                (self.editor.unary(of, UnaryOp::Trunc, &[Flag::Nsw], x), of)
            }
            _ => (x, own),
        })
    }

    fn is_available(&self, value: Value) -> bool {
        let (block, position) = self.editor.place;
        let precedes = |row: &(_, Block, u32, _)| {
            if row.1 == block { row.2 < position } else { self.flow.dominators.dominates(row.1, block) }
        };
        value.index() < self.original.value.len()
            && rows_with(&self.original.instruction, value, |row| row.0).iter().all(precedes)
    }

    /// A phi that counts from 0.
    fn iteration(&mut self, header: Block) -> Emitted {
        let (place, of, loops) = (self.editor.place, Type::Integer(self.width), &self.flow.loops);
        let l = loops.headed_by(header).filter(|&l| loops.contains(l, place.0));
        let l = l.ok_or("the formula has the iteration of a loop that is not around that")?;
        self.editor.place = (header, 0);
        let (phi, [zero, one]) =
            (self.editor.instruction(of, "phi", &[]), [0, 1].map(|it| self.editor.constant(of, it)));
        let terminators = self.original.terminators();
        for &from in self.flow.graph.predecessors(header) {
            self.editor.move_before(terminators[from.index()].expect("a block has a terminator"));
            let input = if loops.contains(l, from) {
                self.editor.binary(of, Add, &[Flag::Nsw], [phi, one])
            } else {
                zero
            };
            self.editor.facts.phi_input.push((phi, from, input));
        }
        self.editor.place = place;
        Ok((phi, of))
    }
}
