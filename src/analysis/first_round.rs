//! The core analyses on their own, before ranges and counts feed back. The imperative versions in
//! `tests/imperative` are held equal to this, and timed against it.

use itertools::Itertools;

use super::evolution::Evolution;
use super::findings::{Movement, movements};
use super::{Stopwatch, decomposition, inputs, pairs};
use crate::algebra::Expr;
use crate::model::{Access, Function, Value, View};
use crate::rules::structure::Structure;

pub struct FirstRound<'a> {
    pub function: &'a Function<'a>,
    pub structure: Structure<'a>,
}

impl<'a> FirstRound<'a> {
    pub fn new(function: &'a Function<'a>) -> Self {
        let mut structure = inputs::structure(function);
        structure.run();
        function.set_guards(std::mem::take(&mut structure.guard), std::mem::take(&mut structure.edge_guard));
        // These readings serve only the counts.
        structure.headroom.clear();
        FirstRound { function, structure }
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
        let mut rules = decomposition::inputs(self.function);
        rules.asked = self.scalars().map(|value| (value,)).collect();
        rules.run();
        let integers = rules
            .linear
            .iter()
            .filter(|row| row.0.view == View::Wrapped)
            .map(|&(it, sum)| (it.value, None, sum));
        integers
            .chain(rules.displaced.iter().map(|&(pointer, base, sum)| (pointer, Some(base), sum)))
            .collect()
    }

    /// Each scalar with its closed form.
    pub fn evolve(&self) -> Vec<(Value<'a>, Expr<'a>)> {
        Evolution::first_round(self.function, &self.structure, &Stopwatch::default());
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
        rules.run();
        movements(&rules).collect()
    }
}
