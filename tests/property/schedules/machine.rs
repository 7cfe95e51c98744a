//! Runs a program, and hands one loop to a schedule.

use std::collections::BTreeMap;

use loopfacts_core::facts::Operator;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::language::*;

/// `a` and `b` point to the middle of objects that reach this far either way.
const REACH: i64 = 300;
const OUT: i64 = 4 * REACH;
const LOCAL: i64 = OUT + 4;
const FUEL: usize = 3000;

/// Undefined behaviour, or a run that is too long.
#[derive(Debug)]
pub struct Undefined;

pub type Outcome<T = ()> = Result<T, Undefined>;

/// A double holds every number of these programs.
pub type Variables = BTreeMap<Name, f64>;

pub type Accumulators = BTreeMap<usize, (Site, f64)>;

/// Sees a run, and may take over its loops.
pub trait Supervisor {
    /// A loop's test, a branch or an access is about to run.
    fn visit(&mut self, _: &Machine, _: Site) {}
    fn iterate(&mut self, _: &Machine, _: Site) {}
    /// `None` leaves the loop to the machine.
    fn take_over(&mut self, _: &mut Machine, _: &Header, _: &[Statement]) -> Option<Outcome> {
        None
    }
}

impl Supervisor for () {}

#[derive(Clone)]
pub struct Machine {
    pub data: Arithmetic,
    indices: Arithmetic,
    pub variables: Variables,
    memory: Vec<f64>,
    /// Where `b` points.
    b: i64,
    rounding_mode: f64,
    fuel: usize,
    /// Of the loops that are running.
    pub iterations: BTreeMap<Site, i128>,
    /// How many branches the running statement is under.
    pub guards: usize,
    /// Accesses that go to the running thread's own accumulators, which are by address, with a site of theirs.
    pub diverted: BTreeMap<Site, Operator>,
    pub accumulators: Accumulators,
    pub has_compared_nan: bool,
    pub may_have_rounded: bool,
}

pub fn identity(operator: Operator) -> f64 {
    match operator {
        Operator::Mul | Operator::Fmul => 1.0,
        Operator::And => -1.0,
        Operator::Smin => i32::MAX.into(),
        Operator::Smax => i32::MIN.into(),
        Operator::Fmin => f64::INFINITY,
        Operator::Fmax => f64::NEG_INFINITY,
        _ => 0.0,
    }
}

impl Machine {
    /// The data are small; or some are large enough to round and to overflow; or some are NaNs; or all are fractions.
    pub fn random(program: &Program, rng: &mut ChaCha8Rng) -> Self {
        let large = if program.data == Arithmetic::Double { 1e20 } else { 2e9 };
        let numbers: &[f64] = match rng.random_range(0..4) {
            0 => &[large, -large, 1.0],
            1 if program.data == Arithmetic::Double => &[f64::NAN, 1.0, 2.0, 3.0, 5.0],
            2 if program.data == Arithmetic::Double => &[0.1, 0.7, -2.3, 33.3],
            _ => &[-3.0, -1.0, 1.0, 2.0, 3.0, 4.0, 7.0],
        };
        let mut memory: Vec<f64> = (0..LOCAL + LOCAL_CELLS).map(|_| *numbers.choose(rng).unwrap()).collect();
        memory[OUT as usize..][..2].copy_from_slice(&[2.0, 3.0]);
        let overlaps = !program.is_restrict && rng.random_bool(0.2);
        let parameters = [("n", 0..6), ("m", 0..6), ("k", -1..4)];
        Machine {
            data: program.data,
            indices: program.indices,
            variables: parameters
                .map(|(name, range)| (name, rng.random_range::<i32, _>(range).into()))
                .into(),
            memory,
            b: if overlaps { REACH + rng.random_range(-2..3) } else { 3 * REACH },
            rounding_mode: 1.0,
            fuel: FUEL,
            iterations: BTreeMap::new(),
            guards: 0,
            diverted: BTreeMap::new(),
            accumulators: BTreeMap::new(),
            has_compared_nan: false,
            may_have_rounded: false,
        }
    }

    pub fn has_overlap(&self) -> bool {
        self.b != 3 * REACH
    }

    pub fn local(&mut self) -> &mut [f64] {
        &mut self.memory[LOCAL as usize..]
    }

    pub fn cell(&mut self, address: usize) -> &mut f64 {
        &mut self.memory[address]
    }

    /// The first cell that the caller can tell apart.
    pub fn difference(&self, other: &Machine) -> Option<String> {
        let mut cells = self.memory[..LOCAL as usize].iter().zip(&other.memory).enumerate();
        let (at, (own, others)) = cells.find(|(_, (a, b))| a != b && !(a.is_nan() && b.is_nan()))?;
        Some(format!(
            "cell {at} is {others} in place of {own} (a is at {REACH}, b at {}, out at {OUT})",
            self.b
        ))
    }

    fn calculate(&mut self, arithmetic: Arithmetic, op: Op, left: f64, right: f64) -> Outcome<f64> {
        fn apply<T: std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<Output = T>>(
            op: Op,
            a: T,
            b: T,
        ) -> T {
            match op {
                Op::Add => a + b,
                Op::Sub => a - b,
                Op::Mul => a * b,
            }
        }
        if arithmetic == Arithmetic::Double {
            let result = apply(op, left, right);
            self.may_have_rounded |= result.abs() > 1e15 || result.fract().abs() > 0.0;
            return Ok(result);
        }
        let result = apply(op, left as i64, right as i64);
        if arithmetic == Arithmetic::Signed && i32::try_from(result).is_err() {
            Err(Undefined)
        } else {
            Ok((result as i32).into())
        }
    }

    /// As a reduction joins its threads' results.
    pub fn combine(&mut self, operator: Operator, total: f64, part: f64) -> Outcome<f64> {
        match operator {
            Operator::Smin | Operator::Fmin => Ok(if part < total { part } else { total }),
            Operator::Smax | Operator::Fmax => Ok(if part > total { part } else { total }),
            Operator::And => Ok(f64::from(total as i32 & part as i32)),
            Operator::Or => Ok(f64::from(total as i32 | part as i32)),
            Operator::Mul | Operator::Fmul => self.calculate(self.data, Op::Mul, total, part),
            _ => self.calculate(self.data, Op::Add, total, part),
        }
    }

    fn index(&mut self, index: &Index) -> Outcome<f64> {
        Ok(match index {
            Index::Number(number) => *number as f64,
            Index::Variable(name) => *self.variables.get(name).ok_or(Undefined)?,
            Index::Reload => self.variables["m"],
            Index::Binary(op, left, right) => {
                let (left, right) = (self.index(left)?, self.index(right)?);
                self.calculate(self.indices, *op, left, right)?
            }
            Index::Low(bits, whole) => (self.index(whole)? as i32 & ((1 << bits) - 1)).into(),
        })
    }

    fn extended(&mut self, index: &Index) -> Outcome<i64> {
        let number = self.index(index)? as i32;
        Ok(if self.indices == Arithmetic::Signed { number.into() } else { (number as u32).into() })
    }

    fn holds(&mut self, left: &Index, order: Order, right: &Index) -> Outcome<bool> {
        let (left, right) = (self.extended(left)?, self.extended(right)?);
        Ok(match order {
            Order::Less => left < right,
            Order::AtMost => left <= right,
            Order::Differs => left != right,
        })
    }

    fn address(&mut self, cell: &Cell, cells: i64, by: &mut dyn Supervisor) -> Outcome<usize> {
        by.visit(self, cell.site);
        let (start, valid) = match cell.array {
            "a" => (REACH, 2 - REACH..REACH - 2),
            "b" => (self.b, 2 - REACH..REACH - 2),
            "out" => (OUT, 0..4),
            _ => (LOCAL, 0..LOCAL_CELLS),
        };
        let index = self.extended(&cell.index)?;
        let is_valid = cells >= 0 && valid.contains(&index) && index + cells <= valid.end;
        is_valid.then_some((start + index) as usize).ok_or(Undefined)
    }

    fn place(&mut self, cell: &Cell, by: &mut dyn Supervisor) -> Outcome<&mut f64> {
        let address = self.address(cell, 1, by)?;
        Ok(match self.diverted.get(&cell.site) {
            Some(&operator) => {
                &mut self.accumulators.entry(address).or_insert((cell.site, identity(operator))).1
            }
            None => &mut self.memory[address],
        })
    }

    fn value(&mut self, data: &Data, by: &mut dyn Supervisor) -> Outcome<f64> {
        Ok(match data {
            Data::Number(number) => *number as f64,
            Data::Variable(name) => self.variables[name],
            Data::Load(cell) => *self.place(cell, by)?,
            Data::Binary(op, left, right) => {
                let (left, right) = (self.value(left, by)?, self.value(right, by)?);
                self.calculate(self.data, *op, left, right)?
            }
            Data::Choice { first, second, is_true_on_nan, takes_less } => {
                let (first, second) = (self.value(first, by)?, self.value(second, by)?);
                let order = first.partial_cmp(&second);
                self.has_compared_nan |= order.is_none();
                if order.map_or(*is_true_on_nan, |it| it.is_lt()) == *takes_less { first } else { second }
            }
            Data::RoundingMode => self.rounding_mode,
        })
    }

    pub fn run(&mut self, statements: &[Statement], by: &mut dyn Supervisor) -> Outcome {
        for statement in statements {
            self.fuel = self.fuel.checked_sub(1).ok_or(Undefined)?;
            match statement {
                Statement::Set(name, data) => {
                    let value = self.value(data, by)?;
                    self.variables.insert(name, value);
                }
                Statement::SetIndex(name, index) => {
                    let value = self.index(index)?;
                    self.variables.insert(name, value);
                }
                Statement::Store(cell, data) => *self.place(cell, by)? = self.value(data, by)?,
                Statement::Clear(cell, cells) => {
                    let cells = self.extended(cells)?;
                    let start = self.address(cell, cells, by)?;
                    self.memory[start..][..cells as usize].fill(0.0);
                }
                Statement::SetRoundingMode(mode) => self.rounding_mode = self.index(mode)?,
                Statement::If(site, (left, order, right), body) => {
                    by.visit(self, *site);
                    if self.holds(left, *order, right)? {
                        self.guards += 1;
                        self.run(body, by)?;
                        self.guards -= 1;
                    }
                }
                Statement::For(header, body) => {
                    by.take_over(self, header, body).unwrap_or_else(|| self.run_loop(header, body, by))?
                }
            }
        }
        Ok(())
    }

    pub fn run_loop(&mut self, header: &Header, body: &[Statement], by: &mut dyn Supervisor) -> Outcome {
        let Header { site, counter, order, ref bound, .. } = *header;
        let current = Index::Variable(counter);
        let advance = [Statement::SetIndex(counter, current.clone().with(Op::Add, header.step.clone()))];
        self.run(&[Statement::SetIndex(counter, header.start.clone())], by)?;
        for iteration in 0.. {
            self.iterations.insert(site, iteration);
            by.visit(self, site);
            if !header.tests_at_bottom && !self.holds(&current, order, bound)? {
                break;
            }
            by.iterate(self, site);
            self.run(body, by)?;
            self.run(&advance, by)?;
            if header.tests_at_bottom && !self.holds(&current, order, bound)? {
                break;
            }
        }
        self.iterations.remove(&site);
        Ok(())
    }
}
