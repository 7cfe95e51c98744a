//! Closed forms: what an open form becomes when solved phis and the counts of finished loops are put in.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::function::Function;
use super::handles::{Loop, Value};
use super::journal::Read;
use crate::algebra::{Atom, AtomKind, Expr, Memo};
use crate::flow;

pub(super) struct Solutions<'a> {
    of_atoms: FxHashMap<Atom<'a>, Expr<'a>>,
    /// For each loop, its counter after it has ended.
    last_counters: Vec<Option<Expr<'a>>>,
    /// By the innermost loop of the place, which decides the loops that are finished there.
    memos: Vec<Memo<'a>>,
}

impl Solutions<'_> {
    pub fn new(loops: usize) -> Self {
        let memos = (0..=loops).map(|_| Memo::default()).collect();
        Solutions { of_atoms: FxHashMap::default(), last_counters: vec![None; loops], memos }
    }
}

impl<'a> Function<'a> {
    /// Records equalities, of which the first for an atom stands. Says whether any was new.
    pub fn solve(&self, equalities: &[(Atom<'a>, Expr<'a>)]) -> bool {
        let known = self.solutions.borrow().of_atoms.len();
        for &(atom, solution) in equalities {
            self.solutions.borrow_mut().of_atoms.entry(atom).or_insert(solution);
        }
        let is_news = self.solutions.borrow().of_atoms.len() > known;
        self.forget_closed_forms_if(is_news)
    }

    /// Records the counters of loops after their end. Says whether any was new.
    pub fn finish(&self, last_counters: &[(Loop<'a>, Expr<'a>)]) -> bool {
        let mut is_news = false;
        for &(ended, counter) in last_counters {
            is_news |=
                self.solutions.borrow_mut().last_counters[ended.id.index()].replace(counter) != Some(counter);
        }
        self.forget_closed_forms_if(is_news)
    }

    pub fn is_solved(&self, atom: Atom<'a>) -> bool {
        self.solutions.borrow().of_atoms.contains_key(&atom)
    }

    fn forget_closed_forms_if(&self, is_news: bool) -> bool {
        if is_news {
            self.solutions.borrow_mut().memos.iter_mut().for_each(Memo::clear);
            self.forget_knowledge();
        }
        is_news
    }

    /// The closed form at a place whose innermost loop is `place`.
    pub fn closed(&self, expr: Expr<'a>, place: Option<Loop<'a>>) -> Expr<'a> {
        self.note(Read::Closed(expr, place));
        let solutions = self.solutions.borrow();
        if solutions.of_atoms.is_empty() {
            return expr;
        }
        let replacement = |atom| self.substitution(&solutions, atom, place)?.put_in_for(atom);
        expr.rewritten(&replacement, &solutions.memos[place.map_or(0, |place| place.id.index() + 1)])
    }

    /// All that `closed` puts in.
    pub(super) fn substitutions(&self, expr: Expr<'a>, place: Option<Loop<'a>>) -> Vec<Substitution<'a>> {
        let (solutions, made) = (self.solutions.borrow(), RefCell::new(Vec::new()));
        let replacement = |atom| {
            let substitution = self.substitution(&solutions, atom, place)?;
            substitution.put_in_for(atom).inspect(|_| made.borrow_mut().push(substitution))
        };
        expr.rewritten(&replacement, &Memo::default());
        made.into_inner().into_iter().unique().collect()
    }

    fn substitution(
        &self,
        solutions: &Solutions<'a>,
        atom: Atom<'a>,
        place: Option<Loop<'a>>,
    ) -> Option<Substitution<'a>> {
        match atom.kind() {
            AtomKind::Binomial(counter, _) => {
                let is_running = place.is_some_and(|place| self.flow.loops.encloses(counter.of, place.id));
                let last = solutions.last_counters[counter.of.index()].filter(|_| !is_running)?;
                Some(Substitution::Ended(counter.of, last))
            }
            _ => solutions.of_atoms.get(&atom).map(|&closed| Substitution::Solved(atom, closed)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Substitution<'a> {
    Solved(Atom<'a>, Expr<'a>),
    /// A loop has ended with this counter.
    Ended(flow::Loop, Expr<'a>),
}

impl<'a> Substitution<'a> {
    fn put_in_for(self, atom: Atom<'a>) -> Option<Expr<'a>> {
        match (self, atom.kind()) {
            (Self::Ended(_, last), AtomKind::Binomial(_, order)) => last.choose(order, atom.width()),
            (Self::Ended(_, closed) | Self::Solved(_, closed), _) => Some(closed),
        }
    }
}

impl<'a> Loop<'a> {
    /// The closed form in this loop, outside its inner ones.
    pub fn closed(self, expr: Expr<'a>) -> Expr<'a> {
        self.function.closed(expr, Some(self))
    }
}

impl<'a> Value<'a> {
    /// The closed form where the value is defined.
    pub fn evolution(self) -> Expr<'a> {
        self.closed_here(self.form())
    }

    /// The closed form of an expression at this instruction.
    pub fn closed_here(self, expr: Expr<'a>) -> Expr<'a> {
        self.function.closed(expr, self.innermost_loop())
    }
}
