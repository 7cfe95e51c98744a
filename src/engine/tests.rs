#![allow(clippy::clone_on_copy, clippy::collapsible_if, clippy::unused_unit)]

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use upstream::aggregators::count;

use super::Solved;

upstream::ascent! {
    struct Paths;

    relation edge(u8, u8);
    relation path(u8, u8);
    path(a, b) <-- edge(a, b);
    path(a, c) <-- path(a, b), path(b, c);

    relation one_way(u8, u8);
    one_way(a, b) <-- path(a, b), !path(b, a);

    relation reach(u8, usize);
    reach(a, nodes) <-- edge(a, _), agg nodes = count() in path(a, _);
}

impl Paths {
    fn solved(self) -> Solved<Self> {
        Solved::by(self, Self::run)
    }
}

fn sorted<T: Ord + Copy>(rows: &[T]) -> Vec<T> {
    itertools::sorted(rows.iter().copied()).collect()
}

/// The sizes pass those at which a table starts to hash, and at which its list and its chains move while it is read.
#[test]
fn recursion_negation_and_aggregates_agree_with_a_plain_search() {
    for nodes in [1, 3, 6, 12, 30, 70] {
        let mut random = ChaCha8Rng::seed_from_u64(nodes.into());
        let edges: BTreeSet<(u8, u8)> = (0..nodes + nodes / 2)
            .map(|_| (random.random_range(0..nodes), random.random_range(0..nodes)))
            .collect();
        let mut paths = edges.clone();
        for _ in 0..nodes {
            let longer =
                paths.iter().flat_map(|&(a, b)| edges.range((b, 0)..=(b, u8::MAX)).map(move |it| (a, it.1)));
            paths.extend(longer.collect::<Vec<_>>());
        }
        let one_way: Vec<_> = paths.iter().copied().filter(|&(a, b)| !paths.contains(&(b, a))).collect();
        let reach = edges.iter().map(|&(a, _)| (a, paths.range((a, 0)..=(a, u8::MAX)).count()));

        let rules = Paths { edge: edges.iter().copied().collect(), ..Paths::default() }.solved();
        assert_eq!(sorted(&rules.reach), Vec::from_iter(BTreeSet::from_iter(reach)));
        assert_eq!(sorted(&rules.one_way), one_way);
        assert_eq!(sorted(&rules.path), Vec::from_iter(paths));
    }
}

#[test]
fn a_panic_ends_the_run_that_it_is_in() {
    let chain = || Paths { edge: (0..40).map(|it| (it, it + 1)).collect(), ..Paths::default() };
    let interrupted = || {
        super::scratch::during(&mut || {
            let mut rules = chain();
            rules.run();
            panic!("with rows in the arena");
        })
    };
    assert!(std::panic::catch_unwind(interrupted).is_err());
    assert!(std::panic::catch_unwind(|| chain().run()).is_err(), "no run is open");
    assert_eq!(chain().solved().path.len(), 40 * 41 / 2);
}

#[test]
#[should_panic = "runs through `solved`"]
fn a_program_cannot_run_without_its_memory() {
    Paths { edge: vec![(0, 1)], ..Paths::default() }.run();
}

fn after_its_run() -> Paths {
    let mut rules = Paths { edge: vec![(0, 1), (1, 2)], ..Paths::default() };
    super::scratch::during(&mut || rules.run());
    rules
}

#[test]
#[should_panic = "runs once"]
fn a_second_run_cannot_write_to_the_memory_of_the_first() {
    after_its_run().solved();
}

#[test]
#[should_panic = "runs once"]
fn a_second_run_cannot_read_the_memory_of_the_first() {
    Paths { edge: vec![], path: vec![], one_way: vec![], reach: vec![], ..after_its_run() }.run();
}
