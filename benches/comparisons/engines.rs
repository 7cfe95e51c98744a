//! A serial program for each function under rayon, against one serial program and one `ascent_par!`.
//!
//! The product's rules keep tables and an interner for each function, which threads cannot share. So this
//! compares the cores of the three analyses, with constant coefficients, on plain tuples.

// The code that Ascent generates clones and borrows uniformly, whatever the column's type.
#![allow(clippy::clone_on_copy, clippy::type_complexity, clippy::unused_unit, clippy::collapsible_if)]

use ascent::{ascent, ascent_par, ascent_source};
use criterion::Criterion;
use loopfacts_core::facts::{self, BinaryOp, FunctionFacts, UnaryOp};
use loopfacts_core::flow::Flow;
use rayon::prelude::*;

use crate::{ANALYSES, group};

/// The number of a function, and that of a value or a loop in it.
type Id = (u32, u32);

ascent_source! { core_analyses:
    /// The relations of the analyses before this one are given, and those after it are not derived.
    relation analysis(usize);
    /// value = scale * operand + offset, for one instruction
    relation step(Id, Id, i64, i64);
    relation leaf(Id);
    relation comes_back(/* phi */ Id, /* loop */ Id, Id);
    relation access(Id, /* pointer */ Id, /* loop */ Id, /* size */ i64);

    relation linear(Id, Id, i64, i64);
    linear(x, x, 1, 0) <-- analysis(0), leaf(x);
    linear(v, x, a.wrapping_mul(*c), b.wrapping_mul(*c).wrapping_add(*d)) <-- analysis(0), linear(y, x, a, b), step(v, y, c, d);

    relation stride(Id, /* loop */ Id, i64);
    stride(p, l, b) <-- analysis(1), comes_back(p, l, next), linear(next, p, 1, b);
    stride(v, l, a.wrapping_mul(*s)) <-- analysis(1), stride(y, l, s), step(v, y, a, _);

    relation class(Id, Option<bool>);
    class(a, Some(s.unsigned_abs() == size.unsigned_abs())) <-- analysis(2), access(a, p, l, size), stride(p, l, s);
    class(a, None) <-- analysis(2), access(a, p, l, _), !stride(p, l, _);
}

ascent! {
    struct Serial;
    include_source!(core_analyses);
}

ascent_par! {
    struct Parallel;
    include_source!(core_analyses);
}

fn inputs(number: u32, facts: &FunctionFacts) -> Serial {
    let (flow, id) = (Flow::of(facts), |value: facts::Value| (number, value.0));
    let constant = |value| {
        facts.constant.binary_search_by_key(&value, |row| row.0).ok().map(|at| facts.constant[at].1 as i64)
    };
    let block = |value| {
        facts.instruction.binary_search_by_key(&value, |row| row.0).ok().map(|at| facts.instruction[at].1)
    };
    let mut program = Serial::default();
    program.step.extend(facts.binary.iter().filter_map(|&(v, op, x, y)| match (op, constant(y)?) {
        (BinaryOp::Add, c) => Some((id(v), id(x), 1, c)),
        (BinaryOp::Sub, c) => Some((id(v), id(x), 1, c.wrapping_neg())),
        (BinaryOp::Mul, c) => Some((id(v), id(x), c, 0)),
        (BinaryOp::Shl, c @ 0..63) => Some((id(v), id(x), 1 << c, 0)),
        _ => None,
    }));
    let extensions = facts.unary.iter().filter(|row| matches!(row.1, UnaryOp::Sext | UnaryOp::Zext));
    program.step.extend(extensions.map(|&(v, _, x)| (id(v), id(x), 1, 0)));
    program.step.extend(facts.gep.iter().map(|&(v, base, offset)| {
        let index = facts.gep_index.binary_search_by_key(&v, |row| row.0).map(|at| facts.gep_index[at]);
        index.map_or((id(v), id(base), 1, offset as i64), |row| (id(v), id(row.2), row.3 as i64, 0))
    }));
    program.step.sort_unstable();
    let is_leaf = |value: &Id| program.step.binary_search_by_key(value, |row| row.0).is_err();
    program.leaf = facts.value.iter().map(|row| id(row.0)).filter(is_leaf).map(|it| (it,)).collect();
    program.comes_back.extend(facts.phi_input.iter().filter_map(|&(phi, from, next)| {
        let l = flow.loops.headed_by(block(phi)?).filter(|&l| flow.loops.contains(l, from))?;
        Some((id(phi), (number, l.0), id(next)))
    }));
    program.access.extend(facts.access.iter().filter_map(|&(v, _, pointer)| {
        let size = facts.access_size[facts.access_size.binary_search_by_key(&v, |row| row.0).ok()?].1;
        Some((id(v), id(pointer), (number, flow.loops.innermost(block(v)?)?.0), size as i64))
    }));
    program
}

/// Runs one analysis in a fresh program, on the rows of all the shards. Gives the program.
macro_rules! run {
    ($program:ident, $analysis:expr, $shards:expr) => {{
        let mut program = $program::default();
        program.analysis = [($analysis,)].into_iter().collect();
        run!(@fill program, $shards, step, leaf, comes_back, access, linear, stride);
        program.run();
        program
    }};
    (@fill $program:ident, $shards:expr, $($relation:ident),*) => {
        $($program.$relation = $shards.iter().flat_map(|shard| shard.$relation.iter().copied()).collect();)*
    };
}

pub fn compare(criterion: &mut Criterion, functions: &[&FunctionFacts]) {
    let mut shards: Vec<Serial> = (0..).zip(functions).map(|(number, facts)| inputs(number, facts)).collect();
    for (analysis, name) in ANALYSES.into_iter().enumerate() {
        let by_shards = |shards: &[Serial]| {
            shards.par_chunks(1).map(|shard| run!(Serial, analysis, shard)).collect::<Vec<_>>()
        };
        let mut group = group(criterion, name);
        group.bench_function("shards", |bencher| bencher.iter(|| by_shards(&shards)));
        group.bench_function("one program", |bencher| bencher.iter(|| run!(Serial, analysis, shards)));
        group.bench_function("ascent_par", |bencher| bencher.iter(|| run!(Parallel, analysis, shards)));
        let (whole, next) = (run!(Parallel, analysis, shards), by_shards(&shards));
        let rows: usize = next.iter().map(|it| it.linear.len() + it.stride.len() + it.class.len()).sum();
        assert_eq!(
            rows,
            whole.linear.len() + whole.stride.len() + whole.class.len(),
            "the engines derive the same rows"
        );
        shards = next;
    }
}
