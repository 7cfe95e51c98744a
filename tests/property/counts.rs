//! Every plain counted loop at four bits: each predicate, flag, start, step and bound, rotated or not.

use itertools::{Itertools, iproduct};
use loopfacts_core::facts::{BinaryOp, Flag, Predicate};
use strum::IntoEnumIterator;

use crate::property::claims::{Kind, Tally};
use crate::property::machine::Inputs;
use crate::property::program::{Builder, Id, Op, Program, Type};
use crate::property::trial::{Trial, check_all};

const NIBBLE: Type = Type::Int(4);

/// Enough to see any four-bit loop end or repeat.
const FUEL: usize = 1000;

/// `for (i = start; i PREDICATE bound; i += step)`, or the `do` loop that tests `i + step`.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub predicate: Predicate,
    pub flags: &'static [Flag],
    pub must_progress: bool,
    pub is_rotated: bool,
}

/// The start, the step and the bound; `None` for an argument.
type Operands = [Option<u8>; 3];

impl Shape {
    fn all() -> impl Iterator<Item = Self> + Clone {
        let promises: [(&[Flag], bool); 5] = [
            (&[], false),
            (&[], true),
            (&[Flag::Nuw], false),
            (&[Flag::Nsw], false),
            (&[Flag::Nuw, Flag::Nsw], false),
        ];
        iproduct!(Predicate::iter(), promises, [false, true]).map(
            |(predicate, (flags, must_progress), is_rotated)| Self {
                predicate,
                flags,
                must_progress,
                is_rotated,
            },
        )
    }

    /// The program and its arguments.
    pub fn program(self, operands: Operands) -> (Program, Vec<Id>) {
        let (mut builder, mut arguments) = (Builder::new(16), Vec::new());
        builder.program.must_progress = self.must_progress;
        let [start, step, bound] = std::array::from_fn(|position| match operands[position] {
            Some(number) => builder.constant(NIBBLE, number.into()),
            None => {
                let name = ["%start", "%step", "%bound"][position];
                arguments.push(builder.outside(name, NIBBLE, Op::IntegerArgument { range: None }, &[]));
                arguments[arguments.len() - 1]
            }
        });
        let counter = builder.declare(start, false);
        let [header, exit] = [(); 2].map(|()| builder.new_block());
        builder.jump(header);
        builder.open(header);
        let current = builder.read(counter);
        if !self.is_rotated {
            let (stays, body) = (builder.compare(self.predicate, &[], current, bound), builder.new_block());
            builder.branch(stays, body, exit);
            builder.open(body);
        }
        let next = builder.binary(BinaryOp::Add, self.flags, current, step);
        builder.assign(counter, next);
        if self.is_rotated {
            let stays = builder.compare(self.predicate, &[], next, bound);
            builder.branch(stays, header, exit);
        } else {
            builder.jump(header);
        }
        builder.open(exit);
        (builder.finish(|| false), arguments)
    }
}

/// Runs the loop on every combination of its arguments' values.
fn check(shape: Shape, operands: Operands) -> Result<Tally, String> {
    let (program, arguments) = shape.program(operands);
    let mut trial = Trial::new(&program);
    for nibbles in 0..1u128 << (4 * arguments.len()) {
        let values = arguments.iter().enumerate().map(|(position, &id)| (id, nibbles >> (4 * position) & 15));
        trial.try_inputs(Inputs::of_integers(values), FUEL);
    }
    if !trial.has_runs() {
        return Ok(Tally::default());
    }
    trial.check(true).map_err(|failure| format!("{shape:?} with {operands:?}, {failure}"))
}

fn constants() -> impl Iterator<Item = Option<u8>> + Clone {
    (0..16).map(Some)
}

/// A stride of 1 takes every case. Any other is a prime, so as to vary every dimension.
fn check_cases(operands: impl Iterator<Item = Operands> + Clone, stride: usize) -> Tally {
    let cases = iproduct!(Shape::all(), operands).step_by(stride).collect_vec();
    check_all(&cases, |&(shape, operands)| check(shape, operands))
}

/// There are half a million loops with constant limits.
fn sampling(stride: usize) -> usize {
    if std::env::var_os("LOOPFACTS_EXHAUSTIVE").is_some() { 1 } else { stride }
}

#[test]
fn counts_hold_for_every_predicate_step_and_flag() {
    let operands = constants().chain([None]).map(|step| [None, step, None]);
    check_cases(operands, 1).assert_at_least(&[(Kind::SymbolicCount, 300)]);
}

#[test]
fn counts_hold_with_one_constant_limit() {
    let operands = iproduct!(constants(), constants().chain([None]))
        .flat_map(|(limit, step)| [[limit, step, None], [None, step, limit]]);
    check_cases(operands, sampling(101)).assert_at_least(&[(Kind::SymbolicCount, 100)]);
}

#[test]
fn counts_hold_with_constant_limits() {
    let operands = iproduct!(constants(), constants().chain([None]), constants()).map(Operands::from);
    check_cases(operands, sampling(601)).assert_at_least(&[(Kind::ConstantCount, 300)]);
}
