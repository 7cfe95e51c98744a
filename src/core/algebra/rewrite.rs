//! Substitution of expressions for atoms.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::expr::{Atom, AtomKind, Expr};

/// What one substitution has made of each expression so far.
#[derive(Default)]
pub struct Memo<'a>(RefCell<FxHashMap<Expr<'a>, Expr<'a>>>);

impl Memo<'_> {
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }
}

impl<'a> Expr<'a> {
    /// Replaces each atom that `replacement` knows, at any depth, and does the same to what it puts in.
    /// Replacements must not lead back to their atom. A part that would grow too large stays as it is.
    pub fn rewritten(self, replacement: &impl Fn(Atom<'a>) -> Option<Expr<'a>>, memo: &Memo<'a>) -> Expr<'a> {
        Rewriter { replacement, memo }.expr(self, 0)
    }

    /// The expression with one atom replaced.
    pub fn with(self, atom: Atom<'a>, replacement: Expr<'a>) -> Expr<'a> {
        self.rewritten(&|it| (it == atom).then_some(replacement), &Memo::default())
    }
}

/// Chains of replacements longer than this are left unfinished, which bounds the stack.
const MAX_DEPTH: usize = 200;

struct Rewriter<'r, 'a, F> {
    replacement: &'r F,
    memo: &'r Memo<'a>,
}

impl<'a, F: Fn(Atom<'a>) -> Option<Expr<'a>>> Rewriter<'_, 'a, F> {
    fn is_settled(&self, atom: Atom<'a>) -> bool {
        atom.operands().next().is_none() && (self.replacement)(atom).is_none()
    }

    fn expr(&self, expr: Expr<'a>, depth: usize) -> Expr<'a> {
        if depth > MAX_DEPTH || expr.atoms().all(|atom| self.is_settled(atom)) {
            return expr;
        }
        if let Some(&known) = self.memo.0.borrow().get(&expr) {
            return known;
        }
        let result = match expr.as_atom() {
            Some(atom) => self.atom(expr, atom, depth + 1),
            None => self.polynomial(expr, depth + 1),
        };
        let result = if result.is_too_large() { expr } else { result };
        self.memo.0.borrow_mut().insert(expr, result);
        result
    }

    fn polynomial(&self, expr: Expr<'a>, depth: usize) -> Expr<'a> {
        expr.with_products(|factors| {
            factors.iter().find(|&&atom| !self.is_settled(atom))?;
            factors.iter().map(|&atom| self.expr(expr.lift(atom), depth)).reduce(|a, b| a * b)
        })
    }

    fn atom(&self, expr: Expr<'a>, atom: Atom<'a>, depth: usize) -> Expr<'a> {
        if let Some(replaced) = (self.replacement)(atom) {
            return self.expr(replaced, depth);
        }
        if atom.operands().all(|operand| self.expr(operand, depth) == operand) {
            return expr;
        }
        let rebuilt = match atom.kind() {
            AtomKind::Extension(sign, x) => self.expr(x, depth).resized(sign, atom.width()),
            AtomKind::Truncation(x) => self.expr(x, depth).truncated(atom.width()),
            AtomKind::Operation(op, x, y) => self.expr(x, depth).apply(op, self.expr(y, depth)),
            _ => expr,
        };
        self.expr(rebuilt, depth)
    }
}
