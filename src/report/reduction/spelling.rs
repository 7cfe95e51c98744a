//! Registers and formulae as text, with the names of the IR.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use crate::algebra::{Atom, AtomKind, Expr, Sign, bits};
use crate::model::Loop;
use crate::rules::reduction::registers::{self, Leaf};
use crate::rules::reduction::{Formula, Group, Role, Use};

#[derive(Clone, Copy)]
pub struct Spelling<'a>(pub Loop<'a>);

/// Signed terms as `a + b - c`.
fn sum(terms: impl IntoIterator<Item = String>) -> String {
    let add = |sum: String, term: String| match term.strip_prefix('-') {
        Some(magnitude) => format!("{sum} - {magnitude}"),
        None => format!("{sum} + {term}"),
    };
    terms.into_iter().reduce(add).unwrap_or_else(|| "0".to_owned())
}

fn scaled(scale: i128, factor: String) -> String {
    match scale {
        1 => factor,
        -1 => format!("-{factor}"),
        _ => format!("{scale}*{factor}"),
    }
}

impl<'a> Spelling<'a> {
    /// An invariant, or `{start,+,step}`.
    pub fn line(self, expr: Expr<'a>) -> String {
        let line = registers::line(self.0, expr);
        let start = self.invariant(line.start);
        if line.step.is_zero() { start } else { format!("{{{start},+,{}}}", self.invariant(line.step)) }
    }

    fn invariant(self, expr: Expr<'a>) -> String {
        let signed = |number| bits::signed(number, expr.width());
        let root = registers::root(self.0, expr);
        let terms = expr
            .terms()
            .iter()
            .ordered_by(|term| (Some(term.factors[0]) != root, signed(term.coefficient) < 0));
        let terms = terms.map(|term| {
            scaled(signed(term.coefficient), term.factors.iter().map(|&it| self.atom(it)).join("*"))
        });
        sum(terms.chain((expr.constant_term() != 0).then(|| signed(expr.constant_term()).to_string())))
    }

    fn atom(self, atom: Atom<'a>) -> String {
        let name = match (registers::leaf(self.0, atom), atom.kind()) {
            (Some(Leaf::Value(value)), _) => return value.name().to_owned(),
            (Some(Leaf::Entry(phi)), _) => return format!("entry({})", phi.name()),
            (Some(Leaf::Vscale), _) => return "vscale".to_owned(),
            (_, AtomKind::Extension(Sign::Signed, _)) => "sext",
            (_, AtomKind::Extension(Sign::Unsigned, _)) => "zext",
            (_, AtomKind::Operation(op, ..)) => op.into(),
            _ => "trunc",
        };
        format!("{name}({})", atom.operands().map(|it| self.invariant(it)).join(", "))
    }

    pub fn immediate(self, group: Group<'a>, count: i64) -> String {
        if group.key.unit.constant().is_some() || count == 0 {
            count.to_string()
        } else {
            scaled(count.into(), "vscale".to_owned())
        }
    }

    /// Its line, and the range of its offsets.
    pub fn group(self, group: Group<'a>) -> String {
        match group.greatest_offset() {
            0 => self.line(group.key.line),
            last => format!("{} + [0, {}]", self.line(group.key.line), self.immediate(group, last)),
        }
    }

    /// Each register stands in `reg(…)`.
    pub fn formula(self, group: Group<'a>, formula: Formula<'a>) -> String {
        let register = |expr| format!("reg({})", self.line(expr));
        let cut = if formula.scaled.width() > formula.width { "trunc " } else { "" };
        let recurrence = format!("{cut}{}", register(formula.scaled));
        let offset = (formula.offset != 0).then(|| self.immediate(group, formula.offset));
        if group.is_test() {
            return format!("{recurrence} == {}", sum(formula.bases().map(register).chain(offset)));
        }
        let unfolded =
            (formula.unfolded != 0).then(|| format!("add({})", self.immediate(group, formula.unfolded)));
        let registers = formula.bases().map(register).chain([scaled(formula.scale.into(), recurrence)]);
        sum(formula.global.map(|it| self.line(it)).into_iter().chain(registers).chain(offset).chain(unfolded))
    }

    /// As in `%p in store`, or `%done` for a test.
    pub fn use_of(self, used: Use<'a>) -> String {
        let user = if used.user.name().is_empty() { used.user.opcode() } else { used.user.name() };
        let place = if self.0.defines(used.user) { "" } else { " after the loop" };
        match used.role {
            Role::Test(_) => user.to_owned(),
            _ => format!("{} in {user}{place}", used.value.name()),
        }
    }
}
