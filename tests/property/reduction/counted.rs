//! Counted loops over arrays at eight bits, where a scaled or widened exit test easily overflows.

use itertools::Itertools;
use loopfacts_core::facts::{BinaryOp, Flag, Predicate, UnaryOp};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use strum::IntoEnumIterator;

use crate::property::program::{Builder, Callee, Op, Program, Type};

const BYTE: Type = Type::Int(8);

pub fn program(rng: &mut ChaCha8Rng) -> Program {
    let mut builder = Builder::new(8);
    let ty = *[BYTE, BYTE, Type::Int(4)].choose(rng).unwrap();
    let array =
        builder.outside("%a", Type::Pointer, Op::PointerArgument { noalias: false, header: false }, &[]);
    let [first, bound, other] = ["%s", "%n", "%m"].map(|name| {
        let range = rng.random_ratio(1, 4).then(|| (rng.random_range(0..2), rng.random_range(3..8)));
        builder.outside(name, ty, Op::IntegerArgument { range }, &[])
    });
    let start = if rng.random_bool(0.5) { first } else { builder.constant(ty, rng.random_range(0..2)) };
    let step = builder.constant(ty, *[1, 1, 1, 1, -1, -1, 2, 3, -2].choose(rng).unwrap());
    let predicates = Predicate::iter().chain([Predicate::Ne; 8]).collect_vec();
    let predicate = *predicates.choose(rng).unwrap();
    let flags = [Flag::Nsw, Flag::Nuw].into_iter().filter(|_| rng.random_bool(0.4)).collect_vec();

    let counter = builder.declare(start, false);
    let zero = builder.constant(BYTE, 0);
    let index = builder.declare(zero, false);
    let [header, exit] = [(); 2].map(|()| builder.new_block());
    if rng.random_bool(0.5) {
        let enters = builder.compare(predicate, &[], start, bound);
        builder.branch(enters, header, exit);
    } else {
        builder.jump(header);
    }
    builder.open(header);
    let (current, position) = (builder.read(counter), builder.read(index));
    let stay_if = |builder: &mut Builder, predicate, left, right| {
        let (stays, rest) = (builder.compare(predicate, &[], left, right), builder.new_block());
        builder.branch(stays, rest, exit);
        builder.open(rest);
    };
    let is_rotated = rng.random_bool(0.6);
    if !is_rotated {
        stay_if(&mut builder, predicate, current, bound);
    }
    for _ in 0..rng.random_range(1..=2) {
        let subscript = match rng.random_range(0..3) {
            0 if ty == BYTE => current,
            0 => builder.emit(
                BYTE,
                Op::Unary(*[UnaryOp::Sext, UnaryOp::Zext].choose(rng).unwrap()),
                &[],
                &[current],
            ),
            _ => position,
        };
        let size = *[1, 2, 3, 4, 8, 12].choose(rng).unwrap();
        let flags = if rng.random_bool(0.7) { &[Flag::Inbounds][..] } else { &[] };
        let address = builder.emit(
            Type::Pointer,
            Op::Gep(format!("[{size} x i8]"), vec![size]),
            flags,
            &[array, subscript],
        );
        match rng.random_range(0..5) {
            0 => builder.emit(Type::Void, Op::Call(Callee::Capture), &[], &[address]),
            _ => builder.emit(Type::Void, Op::Store, &[], &[address, zero]),
        };
    }
    match rng.random_range(0..6) {
        0 => stay_if(&mut builder, Predicate::Ne, current, other),
        1 => {
            let stops = builder.compare(Predicate::Eq, &[], current, other);
            builder.emit(Type::Void, Op::Call(Callee::StopIf), &[], &[stops]);
        }
        _ => {}
    }
    let one = builder.constant(BYTE, 1);
    let (next, following) = (
        builder.binary(BinaryOp::Add, &flags, current, step),
        builder.binary(BinaryOp::Add, &[], position, one),
    );
    builder.assign(counter, next);
    builder.assign(index, following);
    if is_rotated {
        let stays = builder.compare(predicate, &[], next, bound);
        builder.branch(stays, header, exit);
    } else {
        builder.jump(header);
    }
    builder.open(exit);
    let last = builder.read(index);
    builder.emit(Type::Void, Op::Store, &[], &[array, last]);
    builder.finish(|| false)
}
