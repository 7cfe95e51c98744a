//! A trace, block by block, in the terms of the analysis.

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_analysis::Analysis;
use loopfacts_core::model::{Access, Block, Loop, Node, Scope, Value};

use crate::property::machine::{Ending, Trace};
use crate::property::program::{Id, Op, Program, block_name};

pub struct Touch<'a> {
    pub access: Access<'a>,
    pub id: Id,
    pub address: u128,
    pub size: u128,
}

impl Touch<'_> {
    pub fn meets(&self, other: &Touch) -> bool {
        self.address.max(other.address) < (self.address + self.size).min(other.address + other.size)
    }
}

/// One execution of a block.
pub struct Visit<'a> {
    pub block: Block<'a>,
    /// The loop whose run starts here.
    pub enters: Option<Loop<'a>>,
    /// The latest iteration of every loop, and the latest bits of every value as the block ends.
    pub iterations: Vec<i128>,
    pub values: Vec<u128>,
    pub touches: Vec<Touch<'a>>,
}

impl<'a> Visit<'a> {
    pub fn iteration(&self, l: Loop<'a>) -> i128 {
        self.iterations[l.id.index()]
    }
}

pub struct Execution<'r, 'a> {
    pub program: &'r Program,
    pub analysis: &'r Analysis<'a>,
    pub has_returned: bool,
    visits: Vec<Visit<'a>>,
    ids: HashMap<&'r str, Id>,
}

/// One run of a scope.
#[derive(Clone, Copy)]
pub struct Run<'r, 'a> {
    pub execution: &'r Execution<'r, 'a>,
    pub scope: Scope<'a>,
    pub visits: &'r [Visit<'a>],
}

impl<'r, 'a> Execution<'r, 'a> {
    /// The analysis must have kept the stack slots, so that blocks and instructions are the program's.
    pub fn new(program: &'r Program, analysis: &'r Analysis<'a>, trace: &Trace) -> Self {
        let mut values = trace.initial.iter().map(|word| word.bits).collect_vec();
        let (mut results, mut iterations) = (trace.results.iter(), vec![0; analysis.loops.len()]);
        let function = analysis.function;
        let blocks: HashMap<_, _> = function
            .facts
            .block
            .iter()
            .map(|row| function.block(row.0))
            .map(|it| (it.name().to_owned(), it))
            .collect();
        let mut visits: Vec<Visit<'a>> = Vec::new();
        for &number in &trace.path {
            let (block, written) = (blocks[&block_name(number)], &program.blocks[number.index()]);
            let enters = block.headed_loop().filter(|l| !l.contains(visits[visits.len() - 1].block));
            if let Some(l) = block.headed_loop() {
                iterations[l.id.index()] = if enters.is_some() { 0 } else { iterations[l.id.index()] + 1 };
            }
            let mut accesses = analysis.accesses.iter().map(|it| it.access).filter(|it| it.block == block);
            let mut touches = Vec::new();
            for (&id, result) in written.phis.iter().chain(&written.body).zip(&mut results) {
                let value = &program.values[id];
                let size = match value.op {
                    Op::Load { .. } => Some(program.byte_size(value.ty)),
                    Op::Store => Some(program.byte_size(program.values[value.operands[1]].ty)),
                    Op::Memset => Some(values[value.operands[2]]),
                    _ => None,
                };
                touches.extend(size.map(|size| Touch {
                    access: accesses.next().unwrap(),
                    id,
                    address: values[value.operands[0]],
                    size,
                }));
                values[id] = result.bits;
            }
            visits.push(Visit {
                block,
                enters,
                iterations: iterations.clone(),
                values: values.clone(),
                touches,
            });
        }
        let ids = program.values.iter().enumerate().map(|(id, value)| (value.name.as_str(), id)).collect();
        Execution { program, analysis, has_returned: trace.ending == Ending::Returned, visits, ids }
    }

    pub fn id(&self, value: Value<'a>) -> Id {
        self.ids[value.name()]
    }

    /// That of a row of loops lasts until the next starts, or their level's iteration ends.
    pub fn runs(&'r self, scope: Scope<'a>) -> impl Iterator<Item = Run<'r, 'a>> {
        let is_entry = move |it: &Visit<'a>| {
            scope.entry == Node::Block(it.block) || it.enters.map(Node::Loop) == Some(scope.entry)
        };
        self.visits.iter().positions(is_entry).map(move |start| {
            let is_inside = |it: &&Visit<'a>| {
                !is_entry(it) && (scope.first != scope.last || scope.first.contains(it.block))
            };
            let length = 1 + self.visits[start + 1..].iter().take_while(is_inside).count();
            Run { execution: self, scope, visits: &self.visits[start..start + length] }
        })
    }
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn touches(self) -> impl Iterator<Item = (&'r Visit<'a>, &'r Touch<'a>)> + Clone {
        let entry = self.scope.entry;
        let inside = self.visits.iter().filter(move |it| Node::Block(it.block) != entry);
        inside.flat_map(|visit| visit.touches.iter().map(move |touch| (visit, touch)))
    }
}
