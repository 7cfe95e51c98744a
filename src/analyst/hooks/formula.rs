//! The formula of a `call_computes`, and the instructions that compute it.

use crate::algebra::bits;
use crate::facts::{BinaryOp, Editor, Flag, Type, UnaryOp, Value, Width};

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

/// Adds a formula's instructions at the place of a call.
pub struct Emitter<'f> {
    pub editor: &'f mut Editor,
    /// Each with its position.
    pub arguments: &'f [(Value, u32, Value)],
    /// That of the call's result.
    pub width: Width,
}

impl Emitter<'_> {
    pub fn emit(&mut self, term: &Term) -> Result<(Value, Type), String> {
        let integer = Type::Integer(self.width);
        match term {
            Term::Number(number) => self.constant(*number),
            Term::Argument(position) => self.argument(*position),
            Term::Operation(op, x, y) => match (*op, self.emit(x)?, self.emit(y)?) {
                (_, (x, Type::Integer(_)), (y, Type::Integer(_))) => {
                    Ok((self.editor.binary(integer, *op, &[Flag::Nsw], [x, y]), integer))
                }
                (BinaryOp::Add, (base, of @ Type::Pointer(..)), (bytes, Type::Integer(_)))
                | (BinaryOp::Add, (bytes, Type::Integer(_)), (base, of @ Type::Pointer(..))) => {
                    Ok((self.editor.gep(base, &[], 0, &[(bytes, 1)]), of))
                }
                (BinaryOp::Sub, (base, of @ Type::Pointer(..)), (bytes, Type::Integer(_))) => {
                    let zero = self.constant(0)?.0;
                    let back = self.editor.binary(integer, BinaryOp::Sub, &[Flag::Nsw], [zero, bytes]);
                    Ok((self.editor.gep(base, &[], 0, &[(back, 1)]), of))
                }
                _ => Err("a pointer can only have an integer added or subtracted".into()),
            },
        }
    }

    fn constant(&mut self, number: i128) -> Result<(Value, Type), String> {
        let (width, of) = (self.width, Type::Integer(self.width));
        if bits::signed(number as u128 & bits::mask(width), width) != number {
            return Err(format!("{number} does not fit its {width} bits"));
        }
        Ok((self.editor.constant(of, number as u128), of))
    }

    fn argument(&mut self, position: i128) -> Result<(Value, Type), String> {
        let (row, of) =
            (self.arguments.iter().find(|row| i128::from(row.1) == position), Type::Integer(self.width));
        let found = row.and_then(|row| Some((row.2, self.editor.type_of(row.2)?)));
        Ok(match found.ok_or_else(|| format!("it has no integer or pointer as argument {position}"))? {
            (x, Type::Integer(width)) if width < self.width => {
                (self.editor.unary(of, UnaryOp::Sext, &[], x), of)
            }
            (x, Type::Integer(width)) if width > self.width => {
                (self.editor.unary(of, UnaryOp::Trunc, &[Flag::Nsw], x), of)
            }
            found => found,
        })
    }
}
