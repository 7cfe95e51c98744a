//! Runs a program by the rules of LLVM's language reference, with poison and undefined behaviour.
//!
//! Where the reference is unclear the machine gives up on the run, which can only weaken the test.

mod inputs;
mod memory;
mod operations;
#[cfg(test)]
mod tests;

pub use inputs::Inputs;

use loopfacts_core::facts::{Block, Flag, UnaryOp};
use loopfacts_core::flow::{Flow, Loop};

use crate::property::bits::mask;
use crate::property::program::{Callee, Id, Op, Program, Type};
use memory::{Contents, Memory, Provenance};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Word {
    /// Arbitrary for poison, so that a claim which depends on them fails.
    pub bits: u128,
    pub is_poison: bool,
    provenance: Option<Provenance>,
}

impl Word {
    pub const POISON: Self = Self { bits: 0, is_poison: true, provenance: None };

    pub fn new(bits: u128) -> Self {
        Self { bits, is_poison: false, provenance: None }
    }

    fn defined(self) -> Result<u128, Discard> {
        if self.is_poison { Err(Discard::Undefined("poison is used")) } else { Ok(self.bits) }
    }
}

/// Why a run says nothing about the claims.
#[derive(Debug, PartialEq)]
pub enum Discard {
    Undefined(&'static str),
    /// It may yet reach undefined behaviour.
    TooLong,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Returned,
    /// A call ended the program.
    Stopped,
    /// The state recurred. There is no loop to blame if the cycle is irreducible.
    Endless(Option<Loop>),
}

/// A whole execution without undefined behaviour.
#[derive(Debug)]
pub struct Trace {
    /// Every value before the first instruction.
    pub initial: Vec<Word>,
    pub path: Vec<Block>,
    /// The result of each phi and instruction along the path.
    pub results: Vec<Word>,
    pub ending: Ending,
}

/// All that the future of a run depends on, besides memory.
#[derive(Clone, PartialEq)]
struct Registers {
    block: Block,
    values: Vec<Word>,
    captured: Option<Word>,
    /// Varies the results of `freeze` and of calls, with a short period so that states still recur.
    phase: u64,
}

struct Snapshot {
    registers: Registers,
    memory: Contents,
    path_length: usize,
}

struct Machine<'a> {
    program: &'a Program,
    flow: &'a Flow,
    inputs: &'a Inputs,
    registers: Registers,
    memory: Memory<'a>,
    trace: Trace,
    /// Whether the program has done anything observable since the last snapshot.
    has_interacted: bool,
}

/// Takes each executed instruction from `fuel`.
pub fn run(program: &Program, flow: &Flow, inputs: &Inputs, fuel: &mut usize) -> Result<Trace, Discard> {
    let values = vec![Word::default(); program.values.len()];
    let mut machine = Machine {
        program,
        flow,
        inputs,
        registers: Registers { block: Block(0), values, captured: inputs.captured, phase: 0 },
        memory: Memory::new(inputs),
        trace: Trace {
            initial: Vec::new(),
            path: vec![Block(0)],
            results: Vec::new(),
            ending: Ending::Returned,
        },
        has_interacted: false,
    };
    for &id in &program.outside {
        machine.registers.values[id] = machine.execute(id)?;
    }
    machine.trace.initial = machine.registers.values.clone();
    machine.trace.ending = machine.run_to_end(fuel)?;
    Ok(machine.trace)
}

impl Machine<'_> {
    fn run_to_end(&mut self, fuel: &mut usize) -> Result<Ending, Discard> {
        // Brent's cycle detection: compare with a snapshot that is renewed at each power of two.
        let mut snapshot: Option<Snapshot> = None;
        let mut turns = 0usize;
        loop {
            let from = self.registers.block;
            let block = &self.program.blocks[from.index()];
            *fuel = fuel.checked_sub(block.phis.len() + block.body.len() + 1).ok_or(Discard::TooLong)?;
            for &id in &block.body {
                let result = self.execute(id)?;
                self.registers.values[id] = result;
                self.trace.results.push(result);
                if matches!(self.program.values[id].op, Op::Call(Callee::StopIf)) && result.bits == 1 {
                    return Ok(Ending::Stopped);
                }
            }
            let selector = block.condition.map(|id| self.registers.values[id].defined()).transpose()?;
            let case =
                block.cases.iter().position(|&case| Some(case) == selector).unwrap_or(block.cases.len());
            let Some(&to) = block.targets.get(case) else { return Ok(Ending::Returned) };
            self.enter(from, to);

            if self.flow.graph.is_retreating(from, to) {
                if let Some(earlier) = &snapshot
                    && earlier.registers == self.registers
                    && earlier.memory == self.memory.contents
                {
                    return self.endless(&self.trace.path[earlier.path_length..]);
                }
                turns += 1;
                if turns.is_power_of_two() {
                    let (registers, memory) = (self.registers.clone(), self.memory.contents.clone());
                    snapshot = Some(Snapshot { registers, memory, path_length: self.trace.path.len() });
                    self.has_interacted = false;
                }
            }
        }
    }

    fn enter(&mut self, from: Block, to: Block) {
        self.registers.block = to;
        self.trace.path.push(to);
        let (phis, first) = (&self.program.blocks[to.index()].phis, self.trace.results.len());
        for &phi in phis {
            self.trace.results.push(self.registers.values[self.program.phi_input(phi, from)]);
        }
        for (offset, &phi) in phis.iter().enumerate() {
            self.registers.values[phi] = self.trace.results[first + offset];
        }
    }

    fn endless(&self, cycle: &[Block]) -> Result<Ending, Discard> {
        let loops = &self.flow.loops;
        let mut never_left =
            loops.around(cycle[0]).filter(|&l| cycle.iter().all(|&block| loops.contains(l, block)));
        let culprit = never_left.clone().next().filter(|&l| cycle.contains(&loops.header(l)));
        let is_marked =
            |l| loops.latches(l).iter().any(|latch| self.program.blocks[latch.index()].must_progress);
        if !self.has_interacted && (self.program.must_progress || never_left.any(is_marked)) {
            return Err(Discard::Undefined("no progress"));
        }
        Ok(Ending::Endless(culprit))
    }

    fn arbitrary(&mut self, id: Id) -> u128 {
        self.registers.phase = (self.registers.phase + 1) % 3;
        self.inputs.noise(id as u64 * 3 + self.registers.phase) & mask(self.program.width_of(id))
    }

    fn execute(&mut self, id: Id) -> Result<Word, Discard> {
        let mut result = self.compute(id)?;
        if result.is_poison {
            result.bits = self.inputs.noise(id as u64) & mask(self.program.width_of(id));
        }
        Ok(result)
    }

    fn compute(&mut self, id: Id) -> Result<Word, Discard> {
        let program = self.program;
        let value = &program.values[id];
        let mut operands = [Word::default(); 3];
        for (position, &operand) in value.operands.iter().enumerate() {
            operands[position] = self.registers.values[operand];
        }
        let [first, second, third] = operands;
        Ok(match value.op {
            Op::IntegerArgument { range } => operations::restrict(self.inputs.given[&id], range),
            Op::PointerArgument { .. } | Op::Global { .. } | Op::Array { .. } | Op::Slot(_) => {
                self.inputs.given[&id]
            }
            Op::Constant(bits) => Word::new(bits),
            // What a rewriting has added must not change the results that the original's calls get.
            Op::Unary(UnaryOp::Freeze) if first.is_poison && value.name.starts_with("%lsr") => {
                Word::new(self.inputs.noise(id as u64) & mask(program.width_of(id)))
            }
            Op::Unary(UnaryOp::Freeze) if first.is_poison => Word::new(self.arbitrary(id)),
            Op::Load { range } => {
                self.has_interacted |= value.flags.contains(&Flag::Volatile);
                let loaded =
                    operations::restrict(self.memory.load(first, program.byte_size(value.ty))?, range);
                Word { provenance: loaded.provenance.filter(|_| value.ty == Type::Pointer), ..loaded }
            }
            Op::Store => {
                self.has_interacted |= value.flags.contains(&Flag::Volatile);
                self.memory.store(first, program.byte_size(program.values[value.operands[1]].ty), second)?;
                Word::default()
            }
            Op::Memset => {
                first.defined()?;
                for offset in 0..third.defined()? {
                    self.memory.store(Word { bits: first.bits + offset, ..first }, 1, second)?;
                }
                Word::default()
            }
            Op::Assume if first.defined()? == 0 => return Err(Discard::Undefined("a false assumption")),
            Op::Assume => Word::default(),
            Op::Call(callee) => self.call(id, callee, first)?,
            _ => operations::pure(program, value, operands, &self.inputs.objects)?,
        })
    }

    /// For all that the analysis knows, any of these functions does input or output.
    fn call(&mut self, id: Id, callee: Callee, argument: Word) -> Result<Word, Discard> {
        argument.defined()?;
        self.has_interacted = true;
        match (callee, self.registers.captured) {
            (Callee::StopIf, _) => return Ok(argument),
            (Callee::Draw, _) => return Ok(Word::new(self.arbitrary(id))),
            (Callee::Capture, _) => self.registers.captured = Some(argument),
            (Callee::Scribble, Some(pointer)) => {
                self.memory.store(pointer, 1, Word::new(self.inputs.noise(0) % 8))?
            }
            (Callee::Scribble, None) => {}
        }
        Ok(Word::default())
    }
}
