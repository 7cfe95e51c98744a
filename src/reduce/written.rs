//! The cost of a loop as it is written: its induction instructions, less those that a back end folds into
//! addresses. Where in doubt this counts too little, which leaves the loop alone.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::cost::Cost;
use super::rating::{ANY_SIZE, arithmetic, needs_compare};
use super::solver::Price;
use super::weights::Weights;
use super::{Feature, Size, Target};
use crate::algebra::Expr;
use crate::facts::BinaryOp;
use crate::model::{Block, Loop, Value};
use crate::rules::reduction::{Role, Use, Uses};

/// A back end looks through this many instructions for one address.
const MAX_FOLDED: usize = 6;

/// `Σ scale * value + offset`
#[derive(Clone)]
struct Sum<'a> {
    terms: SmallVec<[(Value<'a>, i64); 3]>,
    offset: i64,
}

impl<'a> Sum<'a> {
    fn of(value: Value<'a>) -> Self {
        Sum { terms: smallvec![(value, 1)], offset: 0 }
    }

    /// Whether it is one value plus the offset.
    fn is_plain(&self) -> bool {
        matches!(self.terms[..], [(_, 1)])
    }
}

struct Written<'r, 'a> {
    of: Loop<'a>,
    target: &'r Target,
    weights: &'r Weights<'a>,
    lines: FxHashMap<Value<'a>, Expr<'a>>,
    operations: FxHashMap<Value<'a>, (BinaryOp, Value<'a>, Value<'a>)>,
    geps: FxHashMap<Value<'a>, (Value<'a>, i128)>,
    /// What each header phi comes back as.
    increments: FxHashMap<Value<'a>, Value<'a>>,
    /// The values that must be in registers, each with an instruction that reads it.
    pending: Vec<(Value<'a>, Value<'a>)>,
    /// The scaled indices that take an instruction of their own.
    scaled: FxHashSet<(Value<'a>, i64)>,
    cost: Cost,
}

pub fn cost<'a>(l: Loop<'a>, uses: &Uses<'a, '_>, target: &Target, weights: &Weights<'a>) -> Cost {
    let mut written = Written {
        of: l,
        target,
        weights,
        lines: uses.line.iter().copied().collect(),
        operations: uses.operation.iter().map(|&(v, op, x, y)| (v, (op, x, y))).collect(),
        geps: uses.gep.iter().map(|&(v, base, offset)| (v, (base, offset))).collect(),
        increments: uses.returns_with.iter().copied().collect(),
        pending: Vec::new(),
        scaled: FxHashSet::default(),
        cost: Cost::default(),
    };
    let mut addresses = FxHashSet::default();
    for &(used,) in &uses.induction_use {
        if !matches!(used.role, Role::Address(_)) || addresses.insert((used.value, used.block())) {
            written.add_use(used);
        }
    }
    written.add_registers();
    weights.with_spills(written.cost)
}

impl<'a> Written<'_, 'a> {
    fn varies(&self, value: Value<'a>) -> bool {
        self.of.defines(value) && self.lines.get(&value).is_none_or(|line| line.varies_in(self.of.counter()))
    }

    fn add_use(&mut self, used: Use<'a>) {
        let weight = self.weights.of_use(used);
        match used.role {
            Role::Address(size) => self.add_address(used, size, weight),
            Role::Index if self.target.has(Feature::IndexWithOffset) => {
                let sum = self.folded(Sum::of(used.value), Sum::is_plain);
                self.pending.push((sum.terms[0].0, used.user));
            }
            Role::Index | Role::Value => self.pending.push((used.value, used.user)),
            Role::Test(_) => {
                let test = used.user.comparison().expect("a test is a comparison");
                let is_with_zero = test.right.constant() == Some(0) && test.predicate.sign().is_none();
                let follows_add = !test.left.is_phi() && test.left.block() == Some(used.block());
                if needs_compare(self.target, is_with_zero, follows_add) {
                    self.cost.compare(weight);
                }
                self.pending.extend([(test.left, used.user), (test.right, used.user)]);
            }
        }
    }

    fn is_mode(&self, sum: &Sum<'a>, size: Size) -> bool {
        match sum.terms[..] {
            [(_, scale)] => scale == 1 || self.target.folds_index(scale, size),
            [(_, 1), (_, scale)] | [(_, scale), (_, 1)] => {
                self.target.folds_index(scale, size)
                    && (sum.offset == 0 || self.target.has(Feature::IndexWithOffset))
            }
            _ => false,
        }
    }

    fn add_address(&mut self, used: Use<'a>, size: Size, weight: Price) {
        let fits = |sum: &Sum<'a>| self.is_mode(sum, size) && self.target.folds_offset(sum.offset, size);
        let sum = self.folded(Sum::of(used.value), fits);
        // An index whose scale does not fit is multiplied, and the product goes into the address.
        let multiplied = self
            .opened(&sum, 0)
            .filter(|it| sum.terms.len() == 1 && it.terms.len() == 2 && self.target.folds_index(1, size));
        let sum = multiplied.unwrap_or(sum);
        for &(value, scale) in &sum.terms {
            if scale != 1
                && !self.target.folds_index(scale, size)
                && self.varies(value)
                && self.scaled.insert((value, scale))
            {
                self.cost.run(1, 0, weight);
            }
        }
        if sum.terms.len() > 1 {
            self.cost.index();
        }
        self.read(&sum, used.user, used.value);
    }

    fn read(&mut self, sum: &Sum<'a>, reader: Value<'a>, result: Value<'a>) {
        for &(value, _) in &sum.terms {
            if value.width() < result.width() && self.varies(value) && self.scaled.insert((value, 0)) {
                self.cost.run(0, 1, self.weights.at(value));
            }
            self.pending.push((value, reader));
        }
    }

    /// The sum with one of its terms replaced by what that is computed from.
    fn opened(&self, sum: &Sum<'a>, position: usize) -> Option<Sum<'a>> {
        let (value, scale) = sum.terms[position];
        if !self.varies(value) || sum.terms.iter().any(|term| term.0.width() > value.width()) {
            return None;
        }
        let small = |it: Value<'a>| i32::try_from(it.signed_constant()?).ok().map(i64::from);
        let (terms, offset): (SmallVec<[_; 3]>, i64) =
            match (self.geps.get(&value), self.operations.get(&value)) {
                (Some(&(base, offset)), _) => {
                    let indices = value.indices().map(|(index, scale)| (index, scale.min(1 << 31) as i64));
                    ([(base, 1)].into_iter().chain(indices).collect(), i32::try_from(offset).ok()?.into())
                }
                (_, Some(&(op, x, y))) => match (op, small(y)) {
                    (BinaryOp::Add, Some(constant)) => (smallvec![(x, 1)], constant),
                    (BinaryOp::Sub, Some(constant)) => (smallvec![(x, 1)], -constant),
                    (BinaryOp::Add, None) => (smallvec![(x, 1), (y, 1)], 0),
                    (BinaryOp::Mul, Some(constant)) => (smallvec![(x, constant)], 0),
                    (BinaryOp::Shl, Some(amount @ 0..31)) => (smallvec![(x, 1 << amount)], 0),
                    _ => return None,
                },
                _ if value.opcode() == "bitcast" => (value.operands().map(|x| (x, 1)).collect(), 0),
                _ => return None,
            };
        let mut opened = sum.clone();
        opened.terms.remove(position);
        for (part, factor) in terms {
            opened.terms.push((part, factor.checked_mul(scale)?));
        }
        opened.offset = sum.offset.checked_add(offset.checked_mul(scale)?)?;
        Some(opened)
    }

    fn folded(&self, mut sum: Sum<'a>, fits: impl Fn(&Sum<'a>) -> bool) -> Sum<'a> {
        for _ in 0..MAX_FOLDED {
            match (0..sum.terms.len()).find_map(|position| self.opened(&sum, position).filter(&fits)) {
                Some(opened) => sum = opened,
                None => break,
            }
        }
        sum
    }

    fn add_registers(&mut self) {
        let mut seen = FxHashSet::default();
        let mut copies: FxHashMap<Value<'a>, Price> = FxHashMap::default();
        while let Some((value, reader)) = self.pending.pop() {
            if let Some(&increment) = self.increments.get(&value) {
                let copy = copies.entry(value).or_default();
                *copy = self.copy_price(increment, reader).max(*copy);
            }
            if value.constant().is_some() || !seen.insert(value) {
                continue;
            }
            match self.increments.get(&value) {
                Some(&increment) => {
                    self.cost += self.weights.recurrence(1);
                    self.add_increment(value, increment, &mut seen);
                }
                None if self.varies(value) => self.add_instruction(value),
                None => {
                    let line = self.lines.get(&value).copied().unwrap_or(value.atom());
                    let is_computed = self.of.defines(value) || super::body::is_global(value);
                    self.cost += self.weights.invariant(line, is_computed.into());
                }
            }
        }
        copies.into_values().filter(|&price| price > 0).for_each(|price| self.cost.run(0, 1, price));
    }

    /// A phi that is read after its increment needs a second register, and a copy on the back edge. Within
    /// one block a back end can often change the order.
    fn copy_price(&self, increment: Value<'a>, reader: Value<'a>) -> Price {
        let leads_to_reader = |block: Block<'a>| block.successors().any(|to| Some(to) == reader.block());
        let is_exit_phi = reader.is_phi() && !self.of.defines(reader);
        let is_later =
            increment.precedes(reader) || is_exit_phi && increment.block().is_some_and(leads_to_reader);
        match (is_later, increment.block() == reader.block()) {
            (false, _) => 0,
            (true, true) => self.weights.at(increment) / 4,
            (true, false) => self.weights.at(increment),
        }
    }

    /// The recurrence's own price covers one instruction.
    fn add_increment(&mut self, phi: Value<'a>, increment: Value<'a>, seen: &mut FxHashSet<Value<'a>>) {
        if !self.varies(increment) || increment == phi {
            return;
        }
        if seen.insert(increment) {
            self.add_instruction(increment);
        }
        let refund = self.weights.at(increment).min(self.cost.price);
        self.cost.price -= refund;
        self.cost.base_adds = self.cost.base_adds.saturating_sub(1);
    }

    fn add_instruction(&mut self, value: Value<'a>) {
        let weight = self.weights.at(value);
        let adds_as_address = self.target.has(Feature::AddWithOffset);
        let fits = |sum: &Sum<'a>| if adds_as_address { self.is_mode(sum, ANY_SIZE) } else { sum.is_plain() };
        let Some(sum) = self.opened(&Sum::of(value), 0) else {
            let operation = self.operations.get(&value).map(|it| it.0);
            let (multiplies, adds) = match operation {
                Some(BinaryOp::Mul | BinaryOp::Shl) => (1, 0),
                Some(BinaryOp::Sub | BinaryOp::Xor)
                    if self.target.has(Feature::TwoAddress)
                        && !self.increments.values().any(|&it| it == value) =>
                {
                    (0, 2)
                }
                _ => (0, u32::from(!matches!(value.opcode(), "trunc" | "bitcast"))),
            };
            self.cost.run(multiplies, adds, weight);
            self.pending.extend(value.operands().map(|operand| (operand, value)));
            return;
        };
        let sum = self.folded(sum, fits);
        let varying = sum.terms.iter().filter(|term| self.varies(term.0));
        let scale = varying.map(|term| term.1).max_by_key(|scale| scale.unsigned_abs()).unwrap_or(1);
        let (multiplies, adds) = arithmetic(self.target, sum.terms.len() > 1, scale, sum.offset != 0);
        self.cost.run(multiplies, adds + (sum.terms.len() as u32).saturating_sub(2), weight);
        self.read(&sum, value, value);
    }
}
