//! An Ascent program over loopfacts' relations: the bytes by which each loop's accesses move, in all.
//!
//!     cargo run --example strides -- facts/matmul

// Ascent names each `_` with a number.
#![allow(clippy::just_underscores_and_digits)]

use ascent::aggregators::sum;
use ascent::ascent_run;
use loopfacts::{Access, Error, Loop, Relations};

fn main() -> Result<(), Error> {
    let input = std::env::args().nth(1).unwrap_or_else(|| "facts/matmul".into());
    report(&input)?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn report(input: &str) -> Result<Vec<String>, Error> {
    let relations = Relations::analyze(input, &["natural_loop", "access_constant_stride"])?;
    let (loops, strides) = (relations.rows("natural_loop")?, relations.rows("access_constant_stride")?);
    let mut results = ascent_run! {
        relation natural_loop(Loop, i128) = loops;
        relation stride(Access, Loop, i128) = strides;

        relation distance(Access, Loop, i128);
        distance(a, l, bytes.abs()) <-- stride(a, l, bytes);

        relation traffic(Loop, i128);
        traffic(l, total) <-- natural_loop(l, _), agg total = sum(bytes) in distance(_, l, bytes);
    };
    results.traffic.sort();
    let line = |(l, total): &(Loop, i128)| relations.decode(&format!("{}, {l}: {total} B", l.function()));
    Ok(results.traffic.iter().map(line).collect())
}

#[test]
fn sums_the_strides_of_the_sample() {
    let expected =
        ["multiply, loop #1 over i: 0 B", "multiply, loop #2 over j: 16 B", "multiply, loop #3 over k: 8 B"];
    assert_eq!(report("facts/matmul").unwrap()[..3], expected);
}
