//! The report's expressions, and their values at a point of a run.

use loopfacts_core::flow::Loop;

use crate::property::bits::{mask, signed, wrap};
use crate::property::program::Id;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Operator {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "*")]
    Mul,
    #[strum(serialize = "/u")]
    Udiv,
    #[strum(serialize = "/s")]
    Sdiv,
    Smax,
    Smin,
    Umax,
    #[strum(serialize = "umin", serialize = "umin_seq")]
    Umin,
    Shl,
    Lshr,
    Ashr,
    And,
    Or,
    Xor,
}

#[derive(Clone, Debug)]
pub enum Term {
    /// Not yet cut to its width.
    Constant(u128),
    Value(Id),
    /// A load that is assumed to give one value throughout a run of the loop.
    Reloaded(Id, Loop),
    Operation(Operator, Vec<Term>),
    Cast {
        operand: Box<Term>,
        from: u32,
        is_signed: bool,
    },
    Recurrence(Vec<Term>, Loop),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub term: Term,
    pub width: u32,
}

/// A point of a run.
pub trait Moment {
    fn bits(&self, value: Id) -> u128;
    /// The back edges taken in the loop's present or latest run.
    fn iteration(&self, of: Loop) -> u128;
    fn was_executed_in(&self, value: Id, run_of: Loop) -> bool;
}

impl Expression {
    /// `None` if it names a load that has not run yet.
    pub fn evaluate(&self, moment: &impl Moment) -> Option<u128> {
        self.term.evaluate(self.width, moment)
    }
}

impl Term {
    fn evaluate(&self, width: u32, moment: &impl Moment) -> Option<u128> {
        let bits = match self {
            Self::Constant(bits) => *bits,
            Self::Value(id) => moment.bits(*id),
            Self::Reloaded(id, l) => moment.was_executed_in(*id, *l).then(|| moment.bits(*id))?,
            Self::Operation(operator, operands) => {
                let mut result = operands[0].evaluate(width, moment)?;
                for operand in &operands[1..] {
                    result = operator.apply(result, operand.evaluate(width, moment)?, width) & mask(width);
                }
                result
            }
            Self::Cast { operand, from, is_signed: true } => {
                wrap(signed(operand.evaluate(*from, moment)?, *from), width)
            }
            Self::Cast { operand, from, is_signed: false } => operand.evaluate(*from, moment)?,
            Self::Recurrence(differences, l) => {
                // {a,+,b,+,c} in iteration k is a·C(k,0) + b·C(k,1) + c·C(k,2).
                let (iteration, mut binomial, mut sum) = (moment.iteration(*l), 1u128, 0u128);
                for (order, difference) in (0..).zip(differences) {
                    sum = sum.wrapping_add(difference.evaluate(width, moment)?.wrapping_mul(binomial));
                    binomial = binomial * iteration.saturating_sub(order) / (order + 1);
                }
                sum
            }
        };
        Some(bits & mask(width))
    }

    pub fn has_recurrence(&self) -> bool {
        match self {
            Self::Constant(_) | Self::Value(_) | Self::Reloaded(..) => false,
            Self::Operation(_, operands) => operands.iter().any(Self::has_recurrence),
            Self::Cast { operand, .. } => operand.has_recurrence(),
            Self::Recurrence(..) => true,
        }
    }
}

impl Operator {
    /// Total: a divisor of 0 counts as 1, and a long shift shifts everything out.
    fn apply(self, left: u128, right: u128, width: u32) -> u128 {
        let as_signed = |bits| signed(bits, width);
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Mul => left.wrapping_mul(right),
            Self::Udiv => left / right.max(1),
            Self::Sdiv => as_signed(left).wrapping_div(if right == 0 { 1 } else { as_signed(right) }) as u128,
            Self::Smax => as_signed(left).max(as_signed(right)) as u128,
            Self::Smin => as_signed(left).min(as_signed(right)) as u128,
            Self::Umax => left.max(right),
            Self::Umin => left.min(right),
            Self::Shl | Self::Lshr if right >= width.into() => 0,
            Self::Shl => left << right,
            Self::Lshr => left >> right,
            Self::Ashr => (as_signed(left) >> right.min(127)) as u128,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
        }
    }
}
