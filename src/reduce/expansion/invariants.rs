//! The code before a loop, for its bases and for the starts and steps of its recurrences.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Site, Term};
use crate::Plan;
use crate::algebra::{Atom, AtomKind, Expr, Sign};
use crate::facts::{BinaryOp, Predicate, UnaryOp};
use crate::ir::patch::{Instruction, Operand};
use crate::model::{Loop, Value};
use crate::rules::reduction::registers::{self, Leaf};
use crate::setup::{Recipe, Setup};

pub struct Invariants<'a> {
    of: Loop<'a>,
    setup: Setup<'a>,
    frozen: Vec<Atom<'a>>,
    /// The instructions whose flags no form before the loop rests on.
    opened: FxHashSet<Value<'a>>,
    known: FxHashMap<Expr<'a>, Term>,
}

impl<'a> Invariants<'a> {
    pub fn new(of: Loop<'a>, plan: &Plan<'a>, frozen: Vec<Atom<'a>>) -> Self {
        let mut setup = plan.setup.clone();
        setup.forget(&frozen);
        let opened = plan.opened.iter().copied().collect();
        Invariants { of, setup, frozen, opened, known: FxHashMap::default() }
    }

    /// A pointer if the expression has a root. A recipe has fewer terms, factors or constants than its expression.
    pub(super) fn term(&mut self, builder: &mut Builder<'a>, expr: Expr<'a>) -> Term {
        if let Some(&term) = self.known.get(&expr) {
            return term;
        }
        let site = Site::Preheader(self.of);
        let is_pointer = registers::root(self.of, expr).is_some();
        let operand = match self.setup.recipe(expr) {
            Recipe::Constant(bits) => Operand::Constant(bits, expr.width()),
            Recipe::Reuse(value) => {
                self.drop_flags(builder, value);
                let old = Operand::Old(value.id);
                if is_pointer { builder.add(site, Instruction::Bytes(old)) } else { old }
            }
            Recipe::Atom(atom) => self.atom(builder, atom),
            Recipe::Binary(op, a, b) => {
                let first = if is_pointer { self.term(builder, a).operand } else { self.integer(builder, a) };
                let second = self.integer(builder, b);
                match op {
                    _ if is_pointer => builder.add(site, Instruction::Offset(first, second)),
                    BinaryOp::Mul => builder.product(site, first, second),
                    _ => builder.add(site, Instruction::Binary(op, first, second)),
                }
            }
        };
        *self.known.entry(expr).or_insert(Term { operand, is_pointer })
    }

    fn integer(&mut self, builder: &mut Builder<'a>, expr: Expr<'a>) -> Operand {
        let Term { operand, is_pointer } = self.term(builder, expr);
        let address = Instruction::Cast(UnaryOp::Ptrtoint, operand, expr.width());
        if is_pointer { builder.add(Site::Preheader(self.of), address) } else { operand }
    }

    /// A reused instruction may have been poison, unnoticed, where its new users need its value.
    fn drop_flags(&mut self, builder: &mut Builder<'a>, value: Value<'a>) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if self.opened.remove(&value) {
                builder.patch.unflagged.push(value.id);
                pending.extend(value.operands());
            }
        }
    }

    fn atom(&mut self, builder: &mut Builder<'a>, atom: Atom<'a>) -> Operand {
        let site = Site::Preheader(self.of);
        let mut operand = match (registers::leaf(self.of, atom), atom.kind()) {
            (Some(Leaf::Value(value)), _) => builder.after_loop(site, value),
            (Some(Leaf::Entry(phi)), _) => builder.add(site, Instruction::Entry(phi.id)),
            (Some(Leaf::Vscale), _) => builder.add(site, Instruction::Vscale(atom.width())),
            (_, AtomKind::Extension(Sign::Signed, x)) => self.cast(builder, UnaryOp::Sext, x, atom),
            (_, AtomKind::Extension(Sign::Unsigned, x)) => self.cast(builder, UnaryOp::Zext, x, atom),
            (_, AtomKind::Truncation(x)) => self.cast(builder, UnaryOp::Trunc, x, atom),
            (_, AtomKind::Operation(op, x, y)) => {
                let (x, y) = (self.integer(builder, x), self.integer(builder, y));
                operation(builder, site, op, x, y)
            }
            _ => unreachable!("an invariant has no counter, and a form no nameless value"),
        };
        if self.frozen.contains(&atom) {
            operand = builder.add(site, Instruction::Freeze(operand));
        }
        if registers::is_pointer(self.of, atom) {
            operand = builder.add(site, Instruction::Bytes(operand));
        }
        operand
    }

    fn cast(&mut self, builder: &mut Builder<'a>, op: UnaryOp, x: Expr<'a>, result: Atom<'a>) -> Operand {
        let x = self.integer(builder, x);
        builder.add(Site::Preheader(self.of), Instruction::Cast(op, x, result.width()))
    }
}

/// Forms divide and shift only by constants that make neither a trap nor poison.
fn operation<'a>(builder: &mut Builder<'a>, site: Site<'a>, op: BinaryOp, x: Operand, y: Operand) -> Operand {
    let predicate = match op {
        BinaryOp::Smin => Predicate::Slt,
        BinaryOp::Smax => Predicate::Sgt,
        BinaryOp::Umin => Predicate::Ult,
        BinaryOp::Umax => Predicate::Ugt,
        _ => return builder.add(site, Instruction::Binary(op, x, y)),
    };
    let condition = builder.add(site, Instruction::Compare(predicate, x, y));
    builder.add(site, Instruction::Select(condition, x, y))
}
