//! What each value is, in one table.

use loopfacts_analysis::FirstRound;
use loopfacts_core::facts::{self, BinaryOp, Predicate, UnaryOp};
use loopfacts_core::model::{Function, Value};

#[derive(Clone, Copy)]
pub enum Definition {
    Opaque,
    Binary(BinaryOp, facts::Value, facts::Value),
    Unary(UnaryOp, facts::Value),
    Compare(Predicate, facts::Value, facts::Value),
    Gep(facts::Value, i128),
    /// A select, or a phi that acts as one: the condition and the two arms.
    Choice(facts::Value, facts::Value, facts::Value),
    /// Any other phi that is on no cycle.
    Merge,
    HeaderPhi,
}

pub struct Definitions<'a> {
    pub function: &'a Function<'a>,
    table: Vec<Definition>,
}

impl<'a> Definitions<'a> {
    /// Of the operations alone. Phis and selects stay opaque.
    pub fn of_operations(function: &'a Function<'a>) -> Self {
        let (facts, mut table) = (function.facts, vec![Definition::Opaque; function.facts.value.len()]);
        facts.binary.iter().for_each(|&(v, op, x, y)| table[v.index()] = Definition::Binary(op, x, y));
        facts.unary.iter().for_each(|&(v, op, x)| table[v.index()] = Definition::Unary(op, x));
        facts
            .compare
            .iter()
            .for_each(|&(v, predicate, x, y)| table[v.index()] = Definition::Compare(predicate, x, y));
        facts.gep.iter().for_each(|&(v, base, offset)| table[v.index()] = Definition::Gep(base, offset));
        Definitions { function, table }
    }

    /// Which phis are choices is a matter of control flow, which both sides get ready-made.
    pub fn of(round: &FirstRound<'a>) -> Self {
        let mut all = Self::of_operations(round.function);
        for &(phi, edge, _) in &round.structure.phi_input {
            all.table[phi.id.index()] =
                if edge.to.headed_loop().is_some() { Definition::HeaderPhi } else { Definition::Merge };
        }
        for &(phi,) in round
            .structure
            .cyclic_phi
            .iter()
            .filter(|row| row.0.block().is_some_and(|it| it.headed_loop().is_none()))
        {
            all.table[phi.id.index()] = Definition::Opaque;
        }
        for &(value, condition, x, y) in &round.structure.choice {
            all.table[value.id.index()] = Definition::Choice(condition.id, x.id, y.id);
        }
        all
    }

    pub fn get(&self, value: Value<'a>) -> Definition {
        self.table[value.id.index()]
    }
}
