//! Sentences in words. Formulae are exact and in the IR's names; subscripts and domains read as in the text report.

use itertools::Itertools;

use super::definitions::{definition, operand};
use crate::Notation;
use crate::algebra::{Comparison, Expr, Range, Sign};
use crate::facts::Predicate::*;
use crate::model::journal::{Sentence, Term};
use crate::model::{Function, Value, View};
use crate::polyhedra::Condition;
use crate::wording::{Wording, printable, trail_phrase};

pub(super) struct Sentences<'w, 'a> {
    pub function: &'a Function<'a>,
    pub wording: &'w Wording<'a>,
}

pub(super) fn expression<'a>(function: &'a Function<'a>, expr: Expr<'a>) -> String {
    if expr.is_nameless() { "?".to_owned() } else { Notation::pointer(function, expr).to_string() }
}

impl<'a> Sentences<'_, 'a> {
    pub fn of(&self, claim: &Sentence<'a>) -> String {
        let terms = claim.terms.iter().map(|term| self.term(term));
        printable(&claim.text.split("{}").map(str::to_owned).interleave(terms).join(""))
    }

    /// The value whose definition the claim is.
    pub fn defined_by(claim: &Sentence<'a>) -> Option<Value<'a>> {
        if let [Term::Definition(v)] = claim.terms[..] { Some(v) } else { None }
    }

    fn term(&self, term: &Term<'a>) -> String {
        match *term {
            Term::Value(v) => match v.block().filter(|_| v.name().is_empty() && !v.is_added()) {
                Some(block) => format!("{} at {}:{}", v.opcode(), block.name(), v.position()),
                None => operand(v),
            },
            Term::Definition(v) => definition(v),
            Term::CastedValue(t) => match t.view {
                View::Wrapped => operand(t.value),
                View::Wide(sign, width) => {
                    let cast = if sign == Sign::Signed { "sext" } else { "zext" };
                    format!("({cast} i{} {} to i{width})", t.value.width(), operand(t.value))
                }
            },
            Term::Block(block) => block.name().to_owned(),
            Term::Loop(l) => format!("loop {}", l.header().name()),
            Term::Access(a) => {
                let of_callee = if a.may_write() { "callee's write" } else { "callee's read" };
                let kind =
                    a.by_call.map_or(a.kind.map_or("call", Into::into), |_| of_callee).replace('_', " ");
                format!("the {kind} through {}", operand(a.pointer))
            }
            Term::Expr(expr) => expression(self.function, expr),
            Term::Comparison(c) => self.comparison(c),
            Term::Range(range) => described(range),
            Term::Number(number) => number.to_string(),
            Term::Ground(number) => {
                let (value, text, trail) = &self.function.facts.added.grounds[number];
                let steps = trail_phrase(trail).replacen(", which", ": it", 1);
                format!("{}: {text}{steps}", self.term(&Term::Value(self.function.value(*value))))
            }
            Term::Word(word) => word.replace('_', " "),
            Term::Assumed(ref all) if !all.is_empty() => ", under assumptions".to_owned(),
            Term::Assumed(_) | Term::Needed(..) => String::new(),
            Term::Integer(number) => self.wording.integer(number, self.wording.home(&[number])),
            Term::Condition(condition, _) if condition == Condition::ALWAYS => "every iteration".to_owned(),
            Term::Condition(condition, block) => self.wording.condition(condition, block.innermost_loop()),
            Term::Assumption(assumption) => self.wording.assumption(assumption),
            Term::Joined(separator, ref terms) => terms.iter().map(|it| self.term(it)).join(separator),
            Term::Citing(ref shown, _) => self.term(shown),
        }
    }

    fn comparison(&self, c: Comparison<Expr<'a>>) -> String {
        let symbol = match c.predicate {
            Eq => "==",
            Ne => "!=",
            Ult => "<u",
            Ule => "<=u",
            Ugt => ">u",
            Uge => ">=u",
            Slt => "<s",
            Sle => "<=s",
            Sgt => ">s",
            Sge => ">=s",
        };
        format!("{} {symbol} {}", expression(self.function, c.left), expression(self.function, c.right))
    }
}

/// The intervals that say something, and the known low bits.
fn described(range: Range) -> String {
    let (full, known) = (Range::full(range.width), (range.zeros | range.ones).trailing_ones());
    if let Some(constant) = range.constant() {
        return if range.width == 1 { constant.to_string() } else { range.smin.to_string() };
    }
    let low_bits =
        Range::with_bits(range.zeros & ((1 << known) - 1), range.ones & ((1 << known) - 1), range.width);
    let signed = (range.smin, range.smax) != (low_bits.smin, low_bits.smax);
    let unsigned =
        (range.umin, range.umax) != (low_bits.umin, low_bits.umax) && (range.smin < 0) != (range.smax < 0);
    let parts = [
        signed.then(|| format!("from {} to {}", range.smin, range.smax)),
        unsigned.then(|| format!("from {} to {} as unsigned", range.umin, range.umax)),
        (known > 0).then(|| format!("{} modulo {}", low_bits.ones, 1u128 << known)),
    ];
    match parts.into_iter().flatten().join(", and ") {
        text if !text.is_empty() => text,
        _ if range == full => "any number".to_owned(),
        _ => format!("a number with the bits {:#x} clear and {:#x} set", range.zeros, range.ones),
    }
}
