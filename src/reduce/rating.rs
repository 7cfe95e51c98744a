//! The cost of a formula: the instructions that its uses still need, and its registers.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cost::Cost;
use super::setup::Setup;
use super::weights::Weights;
use super::{Feature, Size, Target};
use crate::algebra::Expr;
use crate::model::Loop;
use crate::rules::reduction::{Formula, Group, Kind, Role, Use, registers};
use crate::sorting::Ordered;

/// Stands for the access behind an index, of which nothing is known.
pub const ANY_SIZE: Size = Size { bytes: 1, is_scalable: false };

pub struct Rater<'r, 'a> {
    pub of: Loop<'a>,
    pub target: &'r Target,
    pub weights: &'r Weights<'a>,
    pub setup: &'r Setup<'a>,
    pub lengths: FxHashMap<Expr<'a>, u32>,
}

/// The multiplies and adds for `base + scale * x + offset`.
pub fn arithmetic(target: &Target, has_base: bool, scale: i64, has_offset: bool) -> (u32, u32) {
    let is_fused = target.adds_scaled(scale) && (has_base || target.has(Feature::AddWithOffset));
    let negation = u32::from(scale < 0 && !has_base && target.has(Feature::TwoAddress));
    match (has_base || scale != 1, is_fused) {
        (false, _) => (0, has_offset.into()),
        (true, true) => (0, 1 + u32::from(has_offset && !target.has(Feature::AddWithOffset))),
        (true, false) if target.has(Feature::AddWithOffset) => {
            (1, u32::from(has_base || has_offset).max(negation))
        }
        (true, false) => (1, u32::from(has_base) + u32::from(has_offset)),
    }
}

/// Whether a comparison needs an instruction besides its branch.
pub fn needs_compare(target: &Target, is_with_zero: bool, follows_add: bool) -> bool {
    let is_free = is_with_zero
        && (target.has(Feature::BranchOnZero) || follows_add && target.has(Feature::AddSetsFlags));
    !is_free && !target.has(Feature::BranchOnRegisters)
}

impl<'a> Rater<'_, 'a> {
    /// With the recurrence's step, where that is no immediate.
    pub fn registers(&self, formula: Formula<'a>) -> SmallVec<[Expr<'a>; 4]> {
        let step = registers::line(self.of, formula.scaled).step;
        let is_immediate = |(unit, is_scalable)| {
            registers::ratio(step, unit).is_some_and(|count| self.target.adds(count, is_scalable))
        };
        let units = [(step.number(1), false), (registers::vscale(self.of, step.width()), true)];
        formula.registers().chain((!units.into_iter().any(is_immediate)).then_some(step)).collect()
    }

    pub fn register(&mut self, register: Expr<'a>) -> Cost {
        let line = registers::line(self.of, register);
        let length = self.setup.length(line.start, self.target, &mut self.lengths);
        if line.step.is_zero() {
            self.weights.invariant(register, length + u32::from(register.constant().is_some()))
        } else {
            self.weights.recurrence(length.max(1))
        }
    }

    /// Without its registers.
    pub fn formula(&self, group: Group<'a>, formula: Formula<'a>) -> Cost {
        let mut cost = Cost::default();
        // The uses in one block share their code, which runs as often as the most frequent of them needs.
        let mut done = SmallVec::<[_; 8]>::new();
        let mut is_first = |used: Use<'a>, offset: Option<i64>| {
            let key = (used.block(), used.is_late, offset);
            !done.contains(&key) && {
                done.push(key);
                true
            }
        };
        let has_offsets = group.members.iter().any(|member| formula.offset + member.0 != 0);
        let bases = formula.bases().count() as u32;
        let more_adds = bases.saturating_sub(1) + u32::from(formula.unfolded != 0);
        let combining = |has_offset| arithmetic(self.target, bases > 0, formula.scale, has_offset);
        for &(above, used) in group.members.iter().ordered_by(|it| Reverse(self.weights.of_use(it.1))) {
            let (offset, weight) = (formula.offset + above, self.weights.of_use(used));
            cost.immediate(offset);
            match used.role {
                Role::Address(size) => {
                    let has_index = bases > 0 || formula.scale != 1;
                    let is_folded = self.target.folds_index(formula.scale, size)
                        && (!has_offsets || self.target.has(Feature::IndexWithOffset));
                    if has_index && is_folded {
                        cost.index();
                    }
                    if is_first(used, None) {
                        let (multiplies, adds) = if is_folded { (0, 0) } else { combining(false) };
                        cost.run(multiplies, adds + more_adds, weight);
                    }
                    if !self.target.folds_offset(offset, size) && is_first(used, Some(offset)) {
                        cost.run(0, 1, weight);
                    }
                }
                Role::Index | Role::Value => {
                    let is_folded = used.role == Role::Index
                        && self.target.has(Feature::IndexWithOffset)
                        && self.target.folds_offset(offset, ANY_SIZE);
                    let offset = if is_folded { 0 } else { offset };
                    if is_first(used, Some(offset)) {
                        let (multiplies, adds) = combining(offset != 0);
                        cost.run(multiplies, adds + more_adds, weight);
                    }
                }
                Role::Test(_) => {
                    let follows_add = used.is_late && formula.scaled.width() == formula.width;
                    if needs_compare(self.target, bases == 0 && offset == 0, follows_add) {
                        cost.compare(weight);
                    }
                }
            }
        }
        debug_assert!(group.key.kind == Kind::Address || formula.global.is_none());
        cost
    }
}
