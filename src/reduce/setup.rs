//! How an invariant is computed before the loop. The cost model and the expansion follow the same recipes.

use rustc_hash::FxHashMap;

use super::{Target, body};
use crate::algebra::{Atom, AtomKind, Expr, bits};
use crate::facts::BinaryOp::{self, Add, Mul, Smax, Smin, Sub, Umax, Umin};
use crate::model::{Loop, Value};
use crate::rules::reduction::registers::{self, Leaf};
use crate::sorting::sorted_by_key;

/// The last step in computing an expression.
pub enum Recipe<'a> {
    Constant(u128),
    Reuse(Value<'a>),
    Atom(Atom<'a>),
    /// `add`, `sub` or `mul`. If the sum is a pointer, so is the first operand.
    Binary(BinaryOp, Expr<'a>, Expr<'a>),
}

#[derive(Clone)]
pub struct Setup<'a> {
    of: Loop<'a>,
    /// What instructions before the loop have computed, those with the most terms first.
    held: Vec<(Expr<'a>, Value<'a>)>,
}

/// Only this many are searched for the parts of a sum.
const MAX_HELD: usize = 128;

impl<'a> Setup<'a> {
    pub fn new(of: Loop<'a>, reusable: &[(Value<'a>, Expr<'a>)]) -> Self {
        let is_computed = |expr: Expr<'a>| !matches!(expr.kind(), Some(AtomKind::Value(..)));
        let held = reusable.iter().map(|&(value, expr)| (expr, value)).filter(|it| is_computed(it.0));
        let mut held = sorted_by_key(held, |&(expr, value)| (std::cmp::Reverse(expr.terms().len()), value));
        held.truncate(MAX_HELD);
        Setup { of, held }
    }

    pub fn held(&self) -> impl Iterator<Item = Expr<'a>> {
        self.held.iter().map(|it| it.0)
    }

    /// Gives up the instructions that read one of these leaves.
    pub fn forget(&mut self, leaves: &[Atom<'a>]) {
        self.held.retain(|&(expr, _)| !registers::leaves(expr).iter().any(|leaf| leaves.contains(leaf)));
    }

    pub fn recipe(&self, expr: Expr<'a>) -> Recipe<'a> {
        if let Some(constant) = expr.constant() {
            return Recipe::Constant(constant);
        }
        if let Some(&(_, value)) = self.held.iter().find(|it| it.0 == expr) {
            return Recipe::Reuse(value);
        }
        if let Some(atom) = expr.as_atom() {
            return Recipe::Atom(atom);
        }
        let is_part = |part: &Expr<'a>| {
            part.width() == expr.width()
                && part.terms().iter().all(|term| expr.terms().contains(term))
                && (part.terms().len() > 1
                    || part.constant_term() == expr.constant_term() && part.constant_term() != 0)
        };
        // The least number is its own negation.
        let is_negative = |term: &Expr<'a>| term.terms()[0].coefficient > bits::sign_bit(expr.width());
        let scale = expr.common_scale();
        if let Some(part) = self.held().find(is_part) {
            return self.sum(part, expr - part);
        }
        let constant = expr.number(expr.constant_term());
        let negative = registers::terms(expr).find(is_negative);
        let root = registers::root(self.of, expr).map(|root| expr.lift(root));
        let quotient = expr.split_multiple(scale).filter(|_| scale > 1);
        match (expr.terms(), root, quotient, negative) {
            ([_], _, _, Some(term)) if !constant.is_zero() => Recipe::Binary(Sub, constant, -term),
            _ if !constant.is_zero() => self.sum(expr - constant, constant),
            ([term], ..) if term.coefficient != 1 => {
                Recipe::Binary(Mul, expr.product_of(1, term.factors), expr.number(term.coefficient))
            }
            ([term], ..) => {
                Recipe::Binary(Mul, expr.lift(term.factors[0]), expr.product_of(1, &term.factors[1..]))
            }
            (_, Some(root), ..) => self.sum(root, expr - root),
            (_, _, Some((quotient, _)), _) => Recipe::Binary(Mul, quotient, expr.number(scale)),
            (.., Some(term)) => Recipe::Binary(Sub, expr - term, -term),
            _ => {
                let last = registers::terms(expr).last().expect("a sum has terms");
                self.sum(expr - last, last)
            }
        }
    }

    fn sum(&self, a: Expr<'a>, b: Expr<'a>) -> Recipe<'a> {
        let (first, second) = if registers::root(self.of, b).is_some() { (b, a) } else { (a, b) };
        Recipe::Binary(Add, first, second)
    }

    /// How many instructions the expression takes.
    pub fn length(&self, expr: Expr<'a>, target: &Target, known: &mut FxHashMap<Expr<'a>, u32>) -> u32 {
        if let Some(&length) = known.get(&expr) {
            return length;
        }
        let mut length_of = |part| self.length(part, target, known);
        let length = match self.recipe(expr) {
            Recipe::Constant(_) | Recipe::Reuse(_) => 0,
            Recipe::Atom(atom) => {
                let own = match (atom.kind(), registers::leaf(self.of, atom)) {
                    (AtomKind::Extension(..), _) => 1,
                    (AtomKind::Operation(Smin | Smax | Umin | Umax, ..), _) => 3,
                    (AtomKind::Operation(..), _) => 2,
                    (_, Some(Leaf::Value(value))) => body::is_global(value).into(),
                    _ => 0,
                };
                own + atom.operands().map(length_of).sum::<u32>()
            }
            Recipe::Binary(op, a, b) => {
                let is_fused =
                    |by: Expr<'a>| by.signed_constant().is_some_and(|scale| target.adds_scaled(scale as i64));
                match (op, self.recipe(b)) {
                    (Add, Recipe::Binary(Mul, x, by)) if is_fused(by) => 1 + length_of(a) + length_of(x),
                    _ => 1 + length_of(a) + length_of(b),
                }
            }
        };
        known.insert(expr, length);
        length
    }
}
