//! The checker accepts true claims and refuses false ones, of every kind.

use loopfacts_core::facts::{BinaryOp, Predicate};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::property::machine::Inputs;
use crate::property::program::{Builder, Op, Program, Type};
use crate::property::trial::Trial;

/// `i = 0; do { n = *header; *(i16 *)(p + i) = 0; p[i + 1] = i; i += 2; } while (i < n)`
fn program() -> Program {
    let (byte, mut builder) = (Type::Int(8), Builder::new(8));
    let [header, p] = [("%header", true), ("%p", false)].map(|(name, header)| {
        builder.outside(name, Type::Pointer, Op::PointerArgument { noalias: false, header }, &[])
    });
    let [zero, one, two] = [0, 1, 2].map(|number| builder.constant(byte, number));
    let wide_zero = builder.constant(Type::Int(16), 0);
    let counter = builder.declare(zero, false);
    let [body, exit] = [(); 2].map(|()| builder.new_block());
    builder.jump(body);
    builder.open(body);
    let i = builder.read(counter);
    let n = builder.emit(byte, Op::Load { range: None }, &[], &[header]);
    let first = builder.emit(Type::Pointer, Op::Gep("i8".into(), vec![1]), &[], &[p, i]);
    let second = builder.emit(Type::Pointer, Op::Gep("i8".into(), vec![1]), &[], &[first, one]);
    builder.emit(Type::Void, Op::Store, &[], &[first, wide_zero]);
    builder.emit(Type::Void, Op::Store, &[], &[second, i]);
    let next = builder.binary(BinaryOp::Add, &[], i, two);
    builder.assign(counter, next);
    let more = builder.compare(Predicate::Ult, &[], next, n);
    builder.branch(more, body, exit);
    builder.open(exit);
    let mut program = builder.finish(|| false);
    for (id, name) in [(i, "%i"), (n, "%n"), (next, "%next")] {
        program.values[id].name = name.into();
    }
    program
}

fn value(keys: &str) -> String {
    format!(r#"{{"values": [{{"value": "%i", {keys}}}]}}"#)
}

fn counts(keys: &str) -> String {
    format!(r#"{{"loops": [{{"header": "%b1", {keys}}}]}}"#)
}

fn address(text: &str) -> String {
    format!(r#"{{"accesses": [{{"block": "%b1", "index": 5, "address": "{text}"}}]}}"#)
}

fn verdict(word: &str) -> String {
    let accesses = r#"[{"block": "%b1", "index": 4}, {"block": "%b1", "index": 5}]"#;
    format!(r#"{{"accesses": {accesses}, "aliases": [{{"first": 0, "second": 1, "verdict": "{word}"}}]}}"#)
}

fn conditional(count: &str, is_proved: bool, further: &str) -> String {
    let unchanged =
        format!(r#"{{"kind": "unchanged", "value": "%n", "loop": "%b1", "proved": {is_proved}}}"#);
    counts(&format!(
        r#""conditional": {{"backedge_taken": "{count}", "proved": false, "assumptions": [{unchanged}{further}]}}"#
    ))
}

#[test]
fn true_claims_pass_and_false_ones_fail() {
    let count = "((-1 + (1 umax %n)) /u 2)";
    let positive = r#", {"kind": "positive", "expression": "%n", "proved": false}"#;
    let no_wrap = |start| {
        format!(
            r#", {{"kind": "no_wrap", "expression": "i8 {{{start},+,2}}<%b1>", "signed": true, "loop": "%b1", "proved": true}}"#
        )
    };
    let true_and_false = [
        [r#""scev": "{0,+,2}<nuw><%b1>""#, r#""scev": "{0,+,2,+,1}<%b1>""#].map(value),
        [r#""scev": "(trunc i16 (2 * {0,+,1}<%b1>) to i8)""#, r#""scev": "(-2 + %next)""#].map(value),
        [r#""scev": "(%i lshr 0)""#, r#""scev": "{%i,+,0}<%b1>""#].map(value),
        [r#""signed": ["0", "127"]"#, r#""signed": ["1", "127"]"#].map(value),
        [r#""unsigned": ["0", "126"]"#, r#""unsigned": ["0", "2"]"#].map(value),
        [r#""known_zeros": "1""#, r#""known_ones": "1""#].map(value),
        [r#""max_backedge_taken": "63""#, r#""max_backedge_taken": "1""#].map(counts),
        [r#""symbolic_max_backedge_taken": "i8 63""#, r#""backedge_taken": "i8 63""#].map(counts),
        [r#""trip_multiple": "1""#, r#""trip_multiple": "2""#].map(counts),
        ["{(1 + %p),+,2}<%b1>", "{%p,+,2}<%b1>"].map(address),
        ["partial", "no"].map(verdict),
        ["partial", "must"].map(verdict),
        [conditional(count, false, ""), conditional(count, true, "")],
        [positive, ""].map(|further| conditional("((-1 + %n) /u 2)", false, further)),
        [0, 126].map(|start| conditional(count, false, &no_wrap(start))),
    ];

    let (program, mut rng) = (program(), ChaCha8Rng::seed_from_u64(0));
    let mut trial = Trial::new(&program);
    for _ in 0..600 {
        trial.try_inputs(Inputs::random(&program, &mut rng), 1000);
    }
    let facts = trial.lower(true).unwrap();
    for [truth, falsehood] in true_and_false {
        assert_eq!(trial.check_report(&facts, &truth).err(), None);
        assert!(trial.check_report(&facts, &falsehood).is_err(), "{falsehood} passed");
    }
}
