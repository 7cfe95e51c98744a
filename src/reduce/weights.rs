//! Guesses at how often each place in and around a loop runs, and at how many registers are free.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Target;
use super::body::{self, Body};
use super::cost::{Cost, INSTRUCTION};
use super::solver::Price;
use crate::algebra::Expr;
use crate::analysis::LoopFindings;
use crate::model::{Block, Loop, Value};
use crate::rules::reduction::Uses;

/// The iterations of a loop whose count is known as it starts, and of any other, which is mostly a search.
const COUNTED_TRIPS: u128 = 12;
const OTHER_TRIPS: u128 = 3;
/// Beyond this, set-up is as good as free.
const MOST_TRIPS: u128 = 100;
/// Registers for what an iteration computes and forgets.
const TEMPORARIES: usize = 3;

pub struct Weights<'a> {
    of: Loop<'a>,
    blocks: FxHashMap<Block<'a>, Price>,
    /// The price of an instruction that runs once for each run of the loop.
    pub once: Price,
    pub free_registers: usize,
    /// The invariants that the loop needs for more than its induction expressions.
    needed: FxHashSet<Expr<'a>>,
}

impl<'a> Weights<'a> {
    pub fn new(findings: &LoopFindings<'a>, body: &Body<'a>, uses: &Uses<'a, '_>, target: &Target) -> Self {
        let l = findings.of;
        let lines: FxHashMap<_, _> = uses.line.iter().copied().collect();
        let tests: FxHashSet<_> = uses.zero_test.iter().map(|row| row.0).collect();
        let is_other =
            |user: &Value<'a>| !lines.contains_key(user) && !tests.contains(user) && !user.is_phi();
        let others = body.imports.iter().filter(|row| is_other(&row.0));
        let needed: FxHashSet<_> = others
            .filter(|row| !body::is_stack_slot(row.1))
            .map(|row| lines.get(&row.1).copied().unwrap_or(row.1.atom()))
            .collect();
        let carried = uses.returns_with.iter().filter(|row| !lines.contains_key(&row.0)).count();
        let is_call = |it: &&Value<'a>| body::callee(**it).is_some() && !it.is_intrinsic();
        let calls = body.instructions.iter().filter(is_call);
        let has_call = calls.filter_map(|it| it.block()).any(|block| l.always_runs(block));
        let taken = needed.len() + carried + if has_call { 0 } else { TEMPORARIES };
        Weights {
            of: l,
            blocks: frequencies(l, &body.blocks),
            once: INSTRUCTION / trips(findings) as Price,
            free_registers: (target.registers(has_call) as usize).saturating_sub(taken),
            needed,
        }
    }

    /// The price of an instruction that stands before this one.
    pub fn at(&self, place: Value<'a>) -> Price {
        place.block().and_then(|block| self.blocks.get(&block)).copied().unwrap_or(self.once)
    }

    /// The price of an instruction for a use. That for a phi after the loop can sink onto the exit.
    pub fn of_use(&self, used: crate::rules::reduction::Use<'a>) -> Price {
        if self.of.defines(used.user) { self.at(used.anchor) } else { self.once }
    }

    /// The cost of holding an invariant that takes so many instructions. It may be there anyway.
    pub fn invariant(&self, expr: Expr<'a>, setup: u32) -> Cost {
        let base = || self.of.function.value_of(expr.plus(-(expr.constant_term() as i128)).as_atom()?);
        let is_slot = expr.terms().len() == 1 && base().is_some_and(body::is_stack_slot);
        if is_slot || self.needed.contains(&expr) { Cost::default() } else { self.register(setup) }
    }

    /// A register also costs a little for what it displaces around the loop.
    fn register(&self, setup: u32) -> Cost {
        Cost { registers: 1, setup, price: Price::from(setup) * self.once + self.once / 2, ..Cost::default() }
    }

    /// The cost of a recurrence whose start takes so many instructions.
    pub fn recurrence(&self, setup: u32) -> Cost {
        let register = self.register(setup);
        Cost { recurrences: 1, price: register.price + INSTRUCTION, ..register }
    }

    pub fn with_spills(&self, cost: Cost) -> Cost {
        let spills = (cost.registers as usize).saturating_sub(self.free_registers) as u32;
        Cost { spills, price: cost.price + Price::from(spills) * SPILL, ..cost }
    }
}

/// A spilled register is loaded in each iteration.
pub const SPILL: Price = INSTRUCTION;

fn trips(findings: &LoopFindings<'_>) -> u128 {
    let guess = match findings.count {
        Some((count, _)) if count.constant().is_some() => MOST_TRIPS,
        Some(_) => COUNTED_TRIPS,
        None => OTHER_TRIPS,
    };
    findings.constant_max.map_or(guess, |most| guess.min(most.saturating_add(1)))
}

/// Each branch within the loop goes either way equally often.
fn frequencies<'a>(l: Loop<'a>, blocks: &[Block<'a>]) -> FxHashMap<Block<'a>, Price> {
    let mut weights = FxHashMap::default();
    for &block in blocks {
        let weight = weights.entry(block).or_insert(0);
        *weight = if l.always_runs(block) { INSTRUCTION } else { (*weight).max(INSTRUCTION / 16) };
        let weight = *weight;
        let is_onward = |&to: &Block<'a>| l.contains(to) && !block.to(to).is_retreating();
        let onward = block.successors().filter(is_onward).collect_vec();
        onward.iter().for_each(|&to| *weights.entry(to).or_insert(0) += weight / onward.len() as Price);
    }
    weights
}
