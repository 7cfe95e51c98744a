//! The function that a report speaks of: the program, as it is after its slots are promoted.
//!
//! Promotion adds phis and removes accesses. The facts tell which; the run stays that of the program as
//! written, so a wrong promotion shows as false claims.

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_core::facts::{self, Block, FunctionFacts};
use loopfacts_core::flow::{Flow, Loop};

use super::Site;
use super::expression::Term;
use crate::property::program::{Id, Op, Program, block_name};

pub struct Definition {
    pub width: u32,
    /// The block and the position in it, which is 0 for all phis. `None` for what is in no block.
    place: Option<(Block, usize)>,
}

/// What a phi that promotion added takes from one edge.
#[derive(Clone, Copy)]
pub enum Input {
    /// A constant, alone or added to a value.
    Sum(Option<Id>, u128),
    Undefined,
}

pub struct AddedPhi {
    pub id: Id,
    pub inputs: Vec<(Block, Input)>,
}

pub struct Subject<'a> {
    pub program: &'a Program,
    pub flow: &'a Flow,
    /// The program's values, and then the added phis.
    pub definitions: Vec<Definition>,
    /// By block.
    pub added_phis: Vec<Vec<AddedPhi>>,
    names: HashMap<String, Id>,
    /// By block and position, as the report counts them.
    accesses: HashMap<(Block, u32), Id>,
}

impl<'a> Subject<'a> {
    /// `facts` are normalized.
    pub fn new(program: &'a Program, flow: &'a Flow, facts: &FunctionFacts) -> Self {
        let definition = |id| Definition { width: program.width_of(id), place: None };
        let mut subject = Self {
            program,
            flow,
            definitions: (0..program.values.len()).map(definition).collect(),
            added_phis: program.blocks.iter().map(|_| Vec::new()).collect(),
            names: program.outside.iter().map(|&id| (program.values[id].name.clone(), id)).collect(),
            accesses: HashMap::new(),
        };
        for (number, block) in program.numbered_blocks() {
            for (position, &id) in block.phis.iter().map(|phi| (0, phi)).chain((1..).zip(&block.body)) {
                subject.definitions[id].place = Some((number, position));
                subject.names.insert(program.values[id].name.clone(), id);
            }
        }
        let blocks =
            facts.block.iter().map(|(_, name)| subject.block_named(facts.symbols.resolve(name)).unwrap());
        let lowered = Lowered { facts, blocks: blocks.collect() };
        subject.add_phis(&lowered);
        subject.match_accesses(&lowered);
        subject
    }

    fn add_phis(&mut self, lowered: &Lowered) {
        let facts = lowered.facts;
        let phis = facts.phi_input.chunk_by(|a, b| a.0 == b.0);
        let added = phis.filter(|rows| !self.names.contains_key(lowered.name(rows[0].0))).collect_vec();
        for phi in added.iter().map(|rows| rows[0].0) {
            let width = facts
                .integer
                .iter()
                .find(|row| row.0 == phi)
                .map_or(self.program.pointer_width, |row| row.1.into());
            let earlier = self.names.insert(lowered.name(phi).into(), self.definitions.len());
            assert!(earlier.is_none(), "two phis are named `{}`", lowered.name(phi));
            self.definitions.push(Definition { width, place: Some((lowered.place(phi).0, 0)) });
        }
        for rows in added {
            let inputs = rows
                .iter()
                .map(|&(_, from, input)| (lowered.blocks[from.index()], self.input(lowered, input)));
            let phi = AddedPhi { id: self.names[lowered.name(rows[0].0)], inputs: inputs.collect() };
            self.added_phis[lowered.place(rows[0].0).0.index()].push(phi);
        }
    }

    fn input(&self, lowered: &Lowered, value: facts::Value) -> Input {
        let named = |value| self.names.get(lowered.name(value)).copied();
        let constant = lowered.facts.constant.iter().find(|row| row.0 == value);
        match (named(value), constant, lowered.facts.gep.iter().find(|row| row.0 == value)) {
            (Some(id), ..) => Input::Sum(Some(id), 0),
            (_, Some(&(_, bits)), _) => Input::Sum(None, bits),
            (.., Some(&(_, base, offset))) => Input::Sum(named(base), offset as u128),
            _ => Input::Undefined,
        }
    }

    /// Pairs the accesses of the facts with those of the program, other than of promoted slots.
    fn match_accesses(&mut self, lowered: &Lowered) {
        let (program, facts) = (self.program, lowered.facts);
        let kept_slots = facts.stack_slot.iter().map(|&(slot,)| lowered.name(slot)).collect_vec();
        let is_kept = |&&id: &&Id| {
            let pointer = &program.values[program.values[id].operands[0]];
            !self.touches_slot(id) || kept_slots.contains(&pointer.name.as_str())
        };
        let written =
            program.blocks.iter().flat_map(|block| &block.body).filter(|&&id| program.values[id].is_access());
        let places = facts.access.iter().map(|row| lowered.place(row.0)).sorted();
        self.accesses = places.zip_eq(written.filter(is_kept).copied()).collect();
    }

    pub fn value_named(&self, name: &str) -> Result<Id, String> {
        self.names.get(name).copied().ok_or_else(|| format!("there is no value {name}"))
    }

    fn block_named(&self, name: &str) -> Result<Block, String> {
        let mut blocks = self.program.numbered_blocks().map(|(block, _)| block);
        blocks.find(|&block| block_name(block) == name).ok_or_else(|| format!("there is no block {name}"))
    }

    pub fn loop_named(&self, header: &str) -> Result<Loop, String> {
        self.flow.loops.headed_by(self.block_named(header)?).ok_or_else(|| format!("{header} heads no loop"))
    }

    pub fn access_at(&self, block: &str, position: u32) -> Result<Id, String> {
        let access = self.accesses.get(&(self.block_named(block)?, position));
        access.copied().ok_or_else(|| format!("there is no access at {position} in {block}"))
    }

    pub fn touches_slot(&self, access: Id) -> bool {
        matches!(self.program.values[self.program.values[access].operands[0]].op, Op::Slot(_))
    }

    /// `None` as a position is before the block's phis.
    fn place_of(&self, site: Site) -> (Block, Option<usize>) {
        match site {
            Site::Result(id) | Site::Address(id) => self.definitions[id]
                .place
                .map_or((Block(0), None), |(block, position)| (block, Some(position))),
            Site::Loop(l) => (self.flow.loops.header(l), None),
        }
    }

    pub fn is_defined_at(&self, value: Id, site: Site) -> bool {
        let (block, position) = self.place_of(site);
        self.definitions[value].place.is_none_or(|(home, defined)| {
            if home == block {
                Some(defined) <= position
            } else {
                self.flow.dominators.dominates(home, block)
            }
        })
    }

    pub fn has_started_at(&self, l: Loop, site: Site) -> bool {
        self.flow.dominators.dominates(self.flow.loops.header(l), self.place_of(site).0)
    }

    pub fn varies_in(&self, term: &Term, l: Loop) -> bool {
        let loops = &self.flow.loops;
        let any_varies = |terms: &[Term]| terms.iter().any(|term| self.varies_in(term, l));
        let is_inside =
            |id: Id| self.definitions[id].place.is_some_and(|(block, _)| loops.contains(l, block));
        match term {
            Term::Constant(_) => false,
            Term::Value(id) => is_inside(*id),
            Term::Reloaded(id, unchanged_in) => is_inside(*id) && !loops.encloses(*unchanged_in, l),
            Term::Operation(_, operands) => any_varies(operands),
            Term::Cast { operand, .. } => self.varies_in(operand, l),
            Term::Recurrence(differences, inner) => loops.encloses(l, *inner) || any_varies(differences),
        }
    }
}

struct Lowered<'a> {
    facts: &'a FunctionFacts,
    /// The program's number for each block of the facts.
    blocks: Vec<Block>,
}

impl Lowered<'_> {
    fn name(&self, value: facts::Value) -> &str {
        self.facts.symbols.resolve(&self.facts.value[value.index()].1)
    }

    fn place(&self, value: facts::Value) -> (Block, u32) {
        let row = self.facts.instruction.binary_search_by_key(&value, |row| row.0).expect("an instruction");
        let (_, block, position, _) = self.facts.instruction[row];
        (self.blocks[block.index()], position)
    }
}
