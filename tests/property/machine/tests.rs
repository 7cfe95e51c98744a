//! The machine on cases whose outcome the language reference states.

use loopfacts_core::facts::{BinaryOp, Flag, Predicate};
use loopfacts_core::flow::Loop;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::{Discard, Ending, Inputs, Trace, run};
use crate::property::counts::Shape;
use crate::property::program::{Builder, Op, Program, Type};

fn outcome(program: &Program) -> Result<Trace, Discard> {
    run(program, &program.flow(), &Inputs::random(program, &mut ChaCha8Rng::seed_from_u64(0)), &mut 10_000)
}

/// `None` is poison.
fn i4_result(op: BinaryOp, flags: &[Flag], left: i128, right: i128) -> Result<Option<u128>, Discard> {
    let mut builder = Builder::new(8);
    let [left, right] = [left, right].map(|number| builder.constant(Type::Int(4), number));
    builder.binary(op, flags, left, right);
    let result = outcome(&builder.program)?.results[0];
    Ok((!result.is_poison).then_some(result.bits))
}

#[test]
fn flags_make_poison_and_division_is_undefined() {
    assert_eq!(i4_result(BinaryOp::Add, &[Flag::Nuw], 7, 1), Ok(Some(8)));
    assert_eq!(i4_result(BinaryOp::Add, &[Flag::Nsw], 7, 1), Ok(None));
    assert_eq!(i4_result(BinaryOp::Shl, &[Flag::Nsw], -1, 3), Ok(Some(8)));
    assert_eq!(i4_result(BinaryOp::Lshr, &[], 1, 4), Ok(None));
    assert_eq!(i4_result(BinaryOp::Ashr, &[Flag::Exact], -3, 1), Ok(None));
    assert_eq!(i4_result(BinaryOp::Urem, &[], 1, 0), Err(Discard::Undefined("division by zero")));
    assert_eq!(i4_result(BinaryOp::Sdiv, &[], -8, -1), Err(Discard::Undefined("division overflows")));
}

#[test]
fn an_endless_loop_is_defined_unless_it_must_progress_or_branches_on_poison() {
    let ending = |flags, must_progress| {
        let shape = Shape { predicate: Predicate::Ne, flags, must_progress, is_rotated: false };
        outcome(&shape.program([Some(0), Some(2), Some(5)]).0).map(|trace| trace.ending)
    };
    assert_eq!(ending(&[], false), Ok(Ending::Endless(Some(Loop(0)))));
    assert_eq!(ending(&[], true), Err(Discard::Undefined("no progress")));
    assert_eq!(ending(&[Flag::Nuw], false), Err(Discard::Undefined("poison is used")));
}

#[test]
fn an_address_may_wrap_back_into_its_object_only_without_flags() {
    let load_at = |flags: &[Flag], index| {
        let mut builder = Builder::new(8);
        let base = builder.outside("@g", Type::Pointer, Op::Global { size: 16, align: 1 }, &[]);
        let index = builder.constant(Type::Int(8), index);
        let address = builder.emit(Type::Pointer, Op::Gep("i32".into(), vec![4]), flags, &[base, index]);
        builder.emit(Type::Int(8), Op::Load { range: None }, &[], &[address]);
        outcome(&builder.program).map(drop)
    };
    assert_eq!(load_at(&[Flag::Inbounds], 3), Ok(()));
    assert_eq!(load_at(&[Flag::Inbounds], 4), Err(Discard::Undefined("out of bounds")));
    assert_eq!(load_at(&[], 65), Ok(()));
    for flag in [Flag::Inbounds, Flag::Nusw, Flag::Nuw] {
        assert_eq!(load_at(&[flag], 65), Err(Discard::Undefined("poison is used")));
    }
}
