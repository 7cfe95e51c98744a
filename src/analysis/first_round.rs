//! The core analyses on their own, before ranges and counts feed back. The imperative versions in
//! `tests/imperative` are held equal to this, and timed against it.

use itertools::Itertools;

use super::evolution::Evolution;
use super::reasons::movements;
use super::{Movement, inputs, pairs};
use crate::algebra::Expr;
use crate::model::{Access, Function, Value, View};
use crate::rules::Solved;
use crate::rules::structure::Structure;

pub struct FirstRound<'a> {
    pub function: &'a Function<'a>,
    pub structure: Solved<Structure<'a>>,
}

impl<'a> FirstRound<'a> {
    pub fn new(function: &'a Function<'a>) -> Self {
        FirstRound { function, structure: inputs::solved_structure(function) }
    }

    fn scalars(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.function.live_values().filter(|value| value.is_scalar())
    }

    /// The accesses in loops.
    pub fn accesses(&self) -> Vec<Access<'a>> {
        pairs::accesses(self.function).into_iter().filter(|it| it.block.innermost_loop().is_some()).collect()
    }

    /// Each scalar with its base, if it is a pointer, and its sum.
    pub fn decompose(&self) -> Vec<(Value<'a>, Option<Value<'a>>, Expr<'a>)> {
        let mut rules = inputs::steps(self.function);
        let room = self.function.facts.value.len();
        (rules.decomposed, rules.chained) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for value in self.scalars() {
            if value.is_pointer() {
                rules.chained.push((value,))
            } else {
                rules.decomposed.push((value.wrapped(),))
            }
        }
        let rules = rules.solved(self.function);
        let integers = rules
            .linear
            .iter()
            .filter(|row| row.0.view == View::Wrapped)
            .map(|&(it, sum)| (it.value, None, sum));
        let mut found = Vec::with_capacity(room);
        found.extend(integers);
        found.extend(rules.displaced.iter().map(|&(pointer, base, sum)| (pointer, Some(base), sum)));
        found
    }

    /// Each scalar with its closed form.
    pub fn evolve(&self) -> Vec<(Value<'a>, Expr<'a>)> {
        Evolution::first_round(self.function, &self.structure);
        self.scalars().map(|value| (value, value.evolution())).collect()
    }

    /// After `evolve`.
    pub fn classify(&self) -> Vec<(Access<'a>, Movement<'a>)> {
        let accesses = self.accesses().into_iter().map(|it| (it.instruction, it)).collect_vec();
        if accesses.is_empty() {
            return Vec::new();
        }
        let mut rules = inputs::reasons(self.function, &self.structure);
        rules.access = accesses;
        let rules = rules.solved(self.function);
        movements(&rules).collect()
    }
}
