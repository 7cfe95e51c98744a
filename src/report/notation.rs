//! Expressions in LLVM's scalar-evolution notation.

use std::fmt::{self, Display, Formatter, Write};

use crate::algebra::{Atom, AtomKind, Expr, Shape, Sign, bits};
use crate::facts::BinaryOp;
use crate::model::Function;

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

    fn list(self, out: &mut Formatter<'_>, operands: &[Expr<'a>], separator: &str) -> fmt::Result {
        for (position, &operand) in operands.iter().enumerate() {
            out.write_str(if position == 0 { "" } else { separator })?;
            self.part(operand).fmt(out)?;
        }
        Ok(())
    }

    fn atom(self, out: &mut Formatter<'_>, atom: Atom<'a>) -> fmt::Result {
        let (width, typed) = (atom.width(), |x: Expr<'a>| Notation::typed(self.function, x));
        match atom.kind() {
            AtomKind::Value(id, _) | AtomKind::Steady(id, _) | AtomKind::Nameless(id) => {
                match self.function.value(id) {
                    value if value.is_pointer() && !self.is_pointer => {
                        write!(out, "(ptrtoint ptr {} to i{width})", value.name())
                    }
                    value => out.write_str(value.name()),
                }
            }
            AtomKind::Extension(Sign::Signed, x) => write!(out, "(sext {} to i{width})", typed(x)),
            AtomKind::Extension(Sign::Unsigned, x) => write!(out, "(zext {} to i{width})", typed(x)),
            AtomKind::Truncation(x) => write!(out, "(trunc {} to i{width})", typed(x)),
            AtomKind::Operation(op, x, y) => {
                let [x, y] = [x, y].map(|operand| Notation::integer(self.function, operand));
                write!(out, "({x} {} {y})", symbol(op))
            }
            AtomKind::Binomial(..) => unreachable!("a binomial has the shape of a recurrence"),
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
        let width = self.expr.width();
        if self.is_typed {
            write!(out, "i{width} ")?;
        }
        match self.expr.shape() {
            Shape::Constant(constant) => {
                out.write_str(itoa::Buffer::new().format(bits::signed(constant, width)))
            }
            Shape::Atom(atom) => self.atom(out, atom),
            Shape::Recurrence(counter, differences) => {
                out.write_char('{')?;
                self.part(differences[0]).fmt(out)?;
                out.write_str(",+,")?;
                Notation { is_pointer: false, ..*self }.list(out, &differences[1..], ",+,")?;
                write!(out, "}}<{}>", self.function.natural_loop(counter.of).header().name())
            }
            Shape::Sum(operands) => {
                out.write_char('(')?;
                self.list(out, &operands, " + ")?;
                out.write_char(')')
            }
            Shape::Product(coefficient, factors) => {
                out.write_char('(')?;
                if coefficient != 1 {
                    write!(out, "{} * ", bits::signed(coefficient, width))?;
                }
                Notation { is_pointer: false, ..*self }.list(out, &factors, " * ")?;
                out.write_char(')')
            }
        }
    }
}
