//! A program in something like C, for reading a failure.

use std::fmt::{Display, Formatter, Result};

use itertools::Itertools;

use super::language::*;

impl Display for Index {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Index::Number(number) => number.fmt(out),
            Index::Variable(name) => name.fmt(out),
            Index::Reload => "*v".fmt(out),
            Index::Binary(op, left, right) => write!(out, "({left} {op} {right})"),
            Index::Low(bits, whole) => write!(out, "({whole} % {})", 1 << bits),
        }
    }
}

impl Display for Cell {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "{}[{}]", self.array, self.index)
    }
}

impl Display for Data {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Data::Number(number) => number.fmt(out),
            Data::Variable(name) => name.fmt(out),
            Data::Load(cell) => cell.fmt(out),
            Data::Binary(op, left, right) => write!(out, "({left} {op} {right})"),
            Data::Choice { first, second, is_true_on_nan, takes_less } => {
                let (yes, no) = if *takes_less { (first, second) } else { (second, first) };
                write!(out, "({first} {} {second} ? {yes} : {no})", if *is_true_on_nan { "!>=" } else { "<" })
            }
            Data::RoundingMode => "mode".fmt(out),
        }
    }
}

impl Display for Statement {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Statement::Set(name, data) => write!(out, "{name} = {data};"),
            Statement::SetIndex(name, index) => write!(out, "{name} = {index};"),
            Statement::Store(cell, data) => write!(out, "{cell} = {data};"),
            Statement::Clear(cell, cells) => write!(out, "clear(&{cell}, {cells});"),
            Statement::SetRoundingMode(mode) => write!(out, "mode = {mode};"),
            Statement::If(_, (left, order, right), body) => {
                write!(out, "if ({left} {order} {right}) {{ {} }}", body.iter().format(" "))
            }
            Statement::For(Header { site, counter, start, order, bound, step, tests_at_bottom }, body) => {
                let kind = if *tests_at_bottom { "do" } else { "for" };
                write!(
                    out,
                    "loop{site}: {kind} ({counter} = {start}; {counter} {order} {bound}; {counter} += {step}) "
                )?;
                write!(out, "{{ {} }}", body.iter().format(" "))
            }
        }
    }
}

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(
            out,
            "// data: {:?}, indices: {:?}\n{}",
            self.data,
            self.indices,
            self.body.iter().format("\n")
        )
    }
}
