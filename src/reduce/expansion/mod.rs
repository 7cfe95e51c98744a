//! Turns the chosen formulae into a patch.
//!
//! New instructions have no flags and cannot trap, so they are poison only where one of their leaves is.

mod invariants;
mod poison;
mod uses;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Plan;
use crate::algebra::Expr;
use crate::facts::{BinaryOp, Width};
use crate::ir::patch::{Instruction, Operand, Patch, Place, Users};
use crate::model::{Block, Loop, Value};
use crate::rules::reduction::{Formula, Role, Use, registers};
use crate::sorting::sorted_by_key;
use invariants::Invariants;
use uses::Recipe;

/// An operand, which is a pointer to bytes or an integer.
#[derive(Clone, Copy)]
struct Term {
    operand: Operand,
    is_pointer: bool,
}

#[derive(Default)]
struct Builder<'a> {
    patch: Patch,
    /// What each block computes already. Its instructions are added in the order in which they run.
    known: FxHashMap<(Option<Block<'a>>, Place, Instruction), Operand>,
    /// How the values of rewritten loops are computed after those, for the loops that follow.
    exports: FxHashMap<Value<'a>, Vec<Export<'a>>>,
}

#[derive(Clone)]
struct Export<'a> {
    recipe: Recipe<'a>,
    /// The latch, if the recipe only holds where that dominates.
    after: Option<Block<'a>>,
}

/// Where new instructions go.
#[derive(Clone, Copy)]
enum Site<'a> {
    Before(Value<'a>),
    Preheader(Loop<'a>),
}

impl Term {
    fn integer(operand: Operand) -> Self {
        Term { operand, is_pointer: false }
    }
}

fn constant(number: i64, width: Width) -> Operand {
    Operand::Constant(number as u128 & crate::algebra::bits::mask(width), width)
}

impl<'a> Builder<'a> {
    fn push(&mut self, place: Place, instruction: Instruction) -> Operand {
        self.patch.instructions.push((place, instruction));
        Operand::New(self.patch.instructions.len() - 1)
    }

    fn add(&mut self, site: Site<'a>, instruction: Instruction) -> Operand {
        let (place, key) = match site {
            Site::Before(anchor) => {
                let block = anchor.block().expect("an anchor is an instruction");
                (Place::Before(anchor.id), (Some(block), Place::Header(block.id), instruction))
            }
            Site::Preheader(l) => {
                (Place::Preheader(l.header().id), (None, Place::Preheader(l.header().id), instruction))
            }
        };
        self.known.get(&key).copied().unwrap_or_else(|| {
            let operand = self.push(place, instruction);
            self.known.insert(key, operand);
            operand
        })
    }

    /// At most one of the two is a pointer.
    fn sum(&mut self, site: Site<'a>, a: Term, b: Term) -> Term {
        let instruction = match (a.is_pointer, b.is_pointer) {
            (true, _) => Instruction::Offset(a.operand, b.operand),
            (_, true) => Instruction::Offset(b.operand, a.operand),
            _ => Instruction::Binary(BinaryOp::Add, a.operand, b.operand),
        };
        Term { operand: self.add(site, instruction), is_pointer: a.is_pointer || b.is_pointer }
    }

    fn product(&mut self, site: Site<'a>, x: Operand, factor: Operand) -> Operand {
        let instruction = match factor {
            Operand::Constant(1, _) => return x,
            Operand::Constant(power, width) if power.is_power_of_two() => {
                Instruction::Binary(BinaryOp::Shl, x, Operand::Constant(power.trailing_zeros().into(), width))
            }
            Operand::Constant(_, width) if factor == constant(-1, width) => {
                Instruction::Binary(BinaryOp::Sub, constant(0, width), x)
            }
            _ => Instruction::Binary(BinaryOp::Mul, x, factor),
        };
        self.add(site, instruction)
    }
}

/// A recurrence's phi, and what it becomes at the end of the latch.
#[derive(Clone, Copy)]
struct Recurrence {
    early: Term,
    late: Term,
}

/// A use, with the formula that it gets and its own offset.
type Task<'a> = (Use<'a>, Recipe<'a>);

pub fn expand<'p, 'a: 'p>(plans: impl Iterator<Item = (Loop<'a>, &'p Plan<'a>)>) -> Patch {
    let mut builder = Builder::default();
    let tasks = plans.flat_map(|(l, plan)| prepare(&mut builder, l, plan));
    let place =
        |&(used, _): &Task<'a>| (used.block(), used.anchor.position(), is_comparison(used), used.user);
    // The operands of a comparison that moves are replaced together.
    let go_together =
        |&(a, _): &Task<'a>, &(b, _): &Task<'a>| a.user == b.user && is_comparison(a) && is_comparison(b);
    for tasks in sorted_by_key(tasks, place).chunk_by(go_together) {
        rewrite(&mut builder, tasks);
    }
    builder.patch
}

/// Whether a new comparison takes the place of the use's user.
fn is_comparison(used: Use<'_>) -> bool {
    matches!(used.role, Role::Test(_)) || used.from.is_none() && used.anchor != used.user
}

/// Makes a loop's registers, and says how each use is computed from them.
fn prepare<'a>(builder: &mut Builder<'a>, l: Loop<'a>, plan: &Plan<'a>) -> Vec<Task<'a>> {
    builder.patch.latches.insert(l.header().id, plan.latch.id);
    builder.patch.retired.extend(plan.opened.iter().map(|it| it.id));
    let mut invariants = Invariants::new(l, plan, poison::leaves_to_freeze(l, plan));
    let mut recurrences: FxHashMap<Expr<'a>, Recurrence> = FxHashMap::default();
    let mut tasks = Vec::new();
    for group in &plan.groups {
        let formula: Formula<'a> = group.chosen().formula;
        let recurrence = *recurrences.entry(formula.scaled).or_insert_with(|| {
            let line = registers::line(l, formula.scaled);
            let (start, step) = (invariants.term(builder, line.start), invariants.term(builder, line.step));
            let phi = builder.patch.instructions.len();
            let early = Term { operand: Operand::New(phi), ..start };
            let merge = Instruction::Recurrence(start.operand, Operand::New(phi + 1));
            builder.push(Place::Header(l.header().id), merge);
            let increment = if start.is_pointer {
                Instruction::Offset(early.operand, step.operand)
            } else {
                Instruction::Binary(BinaryOp::Add, early.operand, step.operand)
            };
            let operand = builder.push(Place::Before(plan.latch.terminator().id), increment);
            Recurrence { early, late: Term { operand, ..start } }
        });
        let bases = formula.bases().chain(formula.global).map(|base| invariants.term(builder, base));
        let (bases, is_scalable) = (SmallVec::from_iter(bases), group.group.key.unit.constant().is_none());
        for &(above, used) in group.group.members {
            let scaled = if used.is_late { recurrence.late } else { recurrence.early };
            let offset = formula.offset + above;
            let recipe = Recipe { formula, scaled, bases: bases.clone(), offset, is_scalable };
            if !l.defines(used.user) && !matches!(used.role, Role::Test(_)) {
                let export = Export { recipe: recipe.clone(), after: used.is_late.then_some(plan.latch) };
                builder.exports.entry(used.value).or_default().push(export);
            }
            tasks.push((used, recipe));
        }
    }
    tasks
}

/// There is more than one task only for a comparison.
fn rewrite<'a>(builder: &mut Builder<'a>, tasks: &[Task<'a>]) {
    let (used, recipe) = &tasks[0];
    let site = Site::Before(used.anchor);
    if !is_comparison(*used) {
        let users = used.from.map_or(Users::One(used.user.id), |from| Users::Input(used.user.id, from.id));
        let new = recipe.value(builder, site, used.value);
        return builder.patch.replacements.push((users, used.value.id, new));
    }
    let comparison = match used.role {
        Role::Test(predicate) => recipe.test(builder, site, predicate),
        _ => {
            let old = used.user.comparison().expect("only a comparison moves");
            let new = old.map(|side| match tasks.iter().find(|(used, _)| used.value == side) {
                Some((_, recipe)) => recipe.value(builder, site, side),
                None => builder.after_loop(site, side),
            });
            Instruction::Compare(new.predicate, new.left, new.right)
        }
    };
    let new = builder.add(site, comparison);
    let users = if used.anchor == used.user { Users::All } else { Users::One(used.anchor.id) };
    builder.patch.replacements.push((users, used.user.id, new));
    builder.patch.retired.push(used.user.id);
}

impl<'a> Builder<'a> {
    /// An old value for new code. That of a rewritten loop is computed from the loop's new registers, so
    /// that its old ones can go.
    fn after_loop(&mut self, site: Site<'a>, value: Value<'a>) -> Operand {
        let block = match site {
            Site::Before(anchor) => anchor.block(),
            Site::Preheader(l) => Some(l.header()),
        };
        let holds = |export: &&Export<'a>| {
            block.is_some_and(|block| {
                block.innermost_loop() != value.innermost_loop()
                    && export.after.is_none_or(|latch| latch.dominates(block))
            })
        };
        match self.exports.get(&value).and_then(|exports| exports.iter().find(holds)).cloned() {
            Some(export) => export.recipe.value(self, site, value),
            None => Operand::Old(value.id),
        }
    }
}
