//! What a way of computing a loop's uses costs: its parts counted, and one price to compare it by.

use std::ops::AddAssign;

use serde::Serialize;

use super::solver::Price;

/// The price of one instruction in every iteration.
pub const INSTRUCTION: Price = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cost {
    /// The recurrences among them.
    pub registers: u32,
    pub recurrences: u32,
    pub multiplies: u32,
    /// Of bases and of offsets that no address takes. In a loop as it is written, also extensions and copies.
    pub base_adds: u32,
    pub compares: u32,
    /// Addresses with an index.
    pub scale_cost: u32,
    /// Immediates that need more than a byte.
    pub immediate_cost: u32,
    /// Instructions that run once for each run of the loop.
    pub setup: u32,
    /// Registers beyond those that the target has free.
    pub spills: u32,
    /// In thousandths of an instruction for each iteration.
    pub price: Price,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.registers += other.registers;
        self.recurrences += other.recurrences;
        self.multiplies += other.multiplies;
        self.base_adds += other.base_adds;
        self.compares += other.compares;
        self.scale_cost += other.scale_cost;
        self.immediate_cost += other.immediate_cost;
        self.setup += other.setup;
        self.spills += other.spills;
        self.price += other.price;
    }
}

/// These only break ties between equal numbers of instructions.
const SCALE: Price = 2;
const IMMEDIATE: Price = 1;

impl Cost {
    /// Counts instructions, each of which costs `weight`.
    pub(super) fn run(&mut self, multiplies: u32, adds: u32, weight: Price) {
        self.multiplies += multiplies;
        self.base_adds += adds;
        self.price += Price::from(multiplies + adds) * weight;
    }

    pub(super) fn compare(&mut self, weight: Price) {
        self.compares += 1;
        self.price += weight;
    }

    pub(super) fn index(&mut self) {
        self.scale_cost += 1;
        self.price += SCALE;
    }

    pub(super) fn immediate(&mut self, number: i64) {
        let is_long = i8::try_from(number).is_err();
        self.immediate_cost += u32::from(is_long);
        self.price += Price::from(is_long) * IMMEDIATE;
    }
}
