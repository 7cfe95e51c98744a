//! The fast algorithms against the definitions, on seeded random graphs.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::facts::Block;

#[derive(Debug)]
struct Naive {
    blocks: Vec<Block>,
    edges: Vec<(Block, Block)>,
}

impl Naive {
    fn random(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let size = rng.random_range(1..14);
        let mut edges: Vec<_> = (1..size).map(|to| (Block(to - 1), Block(to))).collect();
        edges.retain(|_| rng.random_bool(0.85));
        for _ in 0..rng.random_range(0..=size) {
            edges.push((Block(rng.random_range(0..size)), Block(rng.random_range(0..size))));
        }
        Self { blocks: (0..size).map(Block).collect(), edges }
    }

    fn reaches(&self, start: Block, goal: Block, avoided: Option<Block>) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if Some(block) != avoided && seen.insert(block) {
                pending.extend(self.edges.iter().filter(|edge| edge.0 == block).map(|edge| edge.1));
            }
        }
        seen.contains(&goal)
    }

    fn is_reachable(&self, block: Block) -> bool {
        self.reaches(Block(0), block, None)
    }

    fn dominates(&self, above: Block, below: Block) -> bool {
        self.is_reachable(below) && !self.reaches(Block(0), below, Some(above))
    }

    fn latches(&self, header: Block) -> Vec<Block> {
        self.select(|from| self.edges.contains(&(from, header)) && self.dominates(header, from))
    }

    fn body(&self, header: Block) -> Vec<Block> {
        let latches = self.latches(header);
        let reaches_latch = |block| latches.iter().any(|&to| self.reaches(block, to, Some(header)));
        self.select(|block| block == header || self.is_reachable(block) && reaches_latch(block))
    }

    fn select(&self, test: impl Fn(Block) -> bool) -> Vec<Block> {
        self.blocks.iter().copied().filter(|&block| test(block)).collect()
    }
}

fn flow(block_count: usize, edges: impl IntoIterator<Item = (Block, Block)>) -> Flow {
    let graph = Graph::new(block_count, edges);
    let dominators = Dominators::new(&graph);
    let loops = Loops::new(&graph, &dominators);
    Flow { graph, dominators, loops }
}

fn samples() -> impl Iterator<Item = (Naive, Flow)> {
    (0..500).map(Naive::random).map(|naive| {
        let flow = flow(naive.blocks.len(), naive.edges.clone());
        (naive, flow)
    })
}

#[test]
fn graphs_hold_the_reachable_edges() {
    for (naive, Flow { graph, .. }) in samples() {
        let is_edge = |from, to| naive.is_reachable(from) && naive.edges.contains(&(from, to));
        for &block in &naive.blocks {
            assert_eq!(graph.is_reachable(block), naive.is_reachable(block), "{naive:?}");
            assert_eq!(graph.successors(block), naive.select(|to| is_edge(block, to)));
            assert_eq!(graph.predecessors(block), naive.select(|from| is_edge(from, block)));
        }
        for (rank, &from) in (0..).zip(graph.order()) {
            assert_eq!(graph.rank(from), rank);
            for &to in graph.successors(from) {
                assert!(!graph.is_retreating(from, to) || naive.reaches(to, from, None));
            }
        }
    }
}

#[test]
fn dominators_match_their_definition() {
    for (naive, Flow { graph, dominators, .. }) in samples() {
        for (&a, &b) in iproduct!(&naive.blocks, &naive.blocks) {
            assert_eq!(dominators.dominates(a, b), naive.dominates(a, b), "{naive:?}");
        }
        let deepest = |blocks: Vec<Block>| blocks.into_iter().max_by_key(|&b| dominators.depth(b));
        for &a in graph.order() {
            let strict = naive.select(|above| above != a && dominators.dominates(above, a));
            assert_eq!(dominators.depth(a) as usize, strict.len());
            assert_eq!(dominators.immediate(a), deepest(strict));
            assert_eq!(dominators.children(a), naive.select(|b| dominators.immediate(b) == Some(a)));
            for &b in graph.order() {
                let shared = naive.select(|c| dominators.dominates(c, a) && dominators.dominates(c, b));
                assert_eq!(Some(dominators.common(a, b)), deepest(shared), "{naive:?}");
            }
        }
    }
}

#[test]
fn loops_match_their_definition() {
    for (naive, Flow { loops, .. }) in samples() {
        let headers = naive.select(|block| !naive.latches(block).is_empty());
        assert_eq!(naive.select(|block| loops.headed_by(block).is_some()), headers, "{naive:?}");
        assert_eq!(loops.len(), headers.len());
        for l in loops.all() {
            let header = loops.header(l);
            let body = naive.body(header);
            assert_eq!(loops.latches(l), naive.latches(header));
            assert_eq!(naive.select(|block| loops.contains(l, block)), body, "{naive:?}");
            assert_eq!(naive.select(|block| loops.around(block).contains(&l)), body);
            assert_eq!(loops.depth(l) as usize, loops.around(header).count());
            assert_eq!(loops.is_leaf(l), headers.iter().filter(|h| body.contains(h)).count() == 1);
        }
        let path = |l| loops.around(loops.header(l)).map(|l| loops.header(l)).collect_vec();
        assert!(loops.all().map(|l| path(l).into_iter().rev().collect_vec()).is_sorted());
    }
}

#[test]
fn a_very_deep_nest_is_cut_at_the_limit() {
    let depth = 100_000;
    let last = 2 * depth - 1;
    let chain = (0..last).map(|from| (Block(from), Block(from + 1)));
    let back = (0..depth).map(|header| (Block(last - header), Block(header)));
    let Flow { dominators, loops, .. } = flow(last as usize + 1, chain.chain(back));
    assert!(loops.is_too_deep());
    assert_eq!(loops.len(), MAX_DEPTH as usize);
    assert_eq!(loops.innermost(Block(depth)), Some(Loop(MAX_DEPTH - 1)));
    assert_eq!(loops.headed_by(Block(MAX_DEPTH)), None);
    assert_eq!(dominators.common(Block(last), Block(7)), Block(7));
}
