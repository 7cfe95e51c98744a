//! Expressions in LLVM's scalar-evolution notation.

use std::fmt::{self, Display, Formatter};

use itoa::Buffer;
use serde::{Serialize, Serializer};

use crate::algebra::{Atom, AtomKind, Expr, Shape, Sign, bits};
use crate::facts::BinaryOp;
use crate::model::Function;

/// Most expressions are shorter, and so are allocated once.
const USUAL_BYTES: usize = 48;

/// An expression that must not be nameless, ready to print.
#[derive(Clone, Copy)]
pub struct Notation<'a> {
    function: &'a Function<'a>,
    expr: Expr<'a>,
    /// In an integer, a pointer is written as its `ptrtoint`.
    is_pointer: bool,
    is_typed: bool,
}

impl<'a> Notation<'a> {
    pub fn integer(function: &'a Function<'a>, expr: Expr<'a>) -> Self {
        Notation { function, expr, is_pointer: false, is_typed: false }
    }

    pub fn pointer(function: &'a Function<'a>, expr: Expr<'a>) -> Self {
        Notation { is_pointer: true, ..Self::integer(function, expr) }
    }

    /// An integer after its type, as in `i32 9`.
    pub fn typed(function: &'a Function<'a>, expr: Expr<'a>) -> Self {
        Notation { is_typed: true, ..Self::integer(function, expr) }
    }

    fn part(self, expr: Expr<'a>) -> Self {
        Notation { expr, is_typed: false, ..self }
    }

    fn list(self, out: &mut String, operands: &[Expr<'a>], separator: &str) {
        for (position, &operand) in operands.iter().enumerate() {
            out.push_str(if position == 0 { "" } else { separator });
            self.part(operand).write(out);
        }
    }

    fn atom(self, out: &mut String, atom: Atom<'a>) {
        let (cast, operand) = match atom.kind() {
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) | AtomKind::Nameless(id) => {
                let value = self.function.value(id);
                if self.is_pointer || !value.is_pointer() {
                    return out.push_str(value.name());
                }
                ("(ptrtoint ptr ", Notation::pointer(self.function, self.expr))
            }
            AtomKind::Extension(Sign::Signed, x) => ("(sext ", Notation::typed(self.function, x)),
            AtomKind::Extension(Sign::Unsigned, x) => ("(zext ", Notation::typed(self.function, x)),
            AtomKind::Truncation(x) => ("(trunc ", Notation::typed(self.function, x)),
            AtomKind::Operation(op, x, y) => {
                out.push('(');
                Notation::integer(self.function, x).write(out);
                out.extend([" ", symbol(op), " "]);
                Notation::integer(self.function, y).write(out);
                return out.push(')');
            }
            AtomKind::Binomial(..) => unreachable!("a binomial has the shape of a recurrence"),
        };
        out.push_str(cast);
        operand.write(out);
        out.extend([" to i", Buffer::new().format(atom.width()), ")"]);
    }

    pub(crate) fn text(self) -> String {
        let mut text = String::with_capacity(USUAL_BYTES);
        self.write(&mut text);
        text
    }

    /// Most of a JSON Lines report is written here, which is why it is no `format!`.
    fn write(self, out: &mut String) {
        let width = self.expr.width();
        if self.is_typed {
            out.extend(["i", Buffer::new().format(width), " "]);
        }
        let number = |out: &mut String, bits: u128| match bits::signed(bits, width) {
            small @ -0x8000_0000..0x8000_0000 => out.push_str(Buffer::new().format(small as i32)),
            large => out.push_str(Buffer::new().format(large)),
        };
        match self.expr.shape() {
            Shape::Constant(constant) => number(out, constant),
            Shape::Atom(atom) => self.atom(out, atom),
            Shape::Recurrence(counter, differences) => {
                out.push('{');
                self.part(differences[0]).write(out);
                out.push_str(",+,");
                Notation { is_pointer: false, ..self }.list(out, &differences[1..], ",+,");
                out.extend(["}<", self.function.natural_loop(counter.of).header().name(), ">"]);
            }
            Shape::Sum(operands) => {
                out.push('(');
                self.list(out, &operands, " + ");
                out.push(')');
            }
            Shape::Product(coefficient, factors) => {
                out.push('(');
                if coefficient != 1 {
                    number(out, coefficient);
                    out.push_str(" * ");
                }
                Notation { is_pointer: false, ..self }.list(out, &factors, " * ");
                out.push(')');
            }
        }
    }
}

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Mul => "*",
        BinaryOp::Udiv => "/u",
        BinaryOp::Sdiv => "/s",
        _ => op.into(),
    }
}

impl Display for Notation<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text())
    }
}

impl Serialize for Notation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}
