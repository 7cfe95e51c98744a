//! Builds valid SSA from assignments to variables, each of which lives in phis or in a stack slot.

use std::collections::BTreeMap;

use itertools::Itertools;
use loopfacts_core::facts::{BinaryOp, Block, Flag, Predicate};

use super::{BOOL, BasicBlock, Id, Op, Program, Type, Value};
use crate::property::bits::{signed, wrap};

/// An index into `Builder::variables`.
pub type Variable = usize;

/// What may be used at one point of the program.
#[derive(Clone, Default)]
struct Scope {
    /// The current value of each variable, or its slot.
    bindings: BTreeMap<Variable, Id>,
    /// The values whose definitions dominate the point, oldest first.
    values: Vec<Id>,
}

enum Entrance {
    /// The edges so far into a block that is not yet open.
    Waiting(Vec<(Block, Scope)>),
    /// The phi of each variable, to which a later edge adds its input.
    Open(Vec<(Variable, Id)>),
}

pub struct Builder {
    pub program: Program,
    current: Block,
    scope: Scope,
    entrances: Vec<Entrance>,
    /// Each variable's type, and whether it lives in a slot.
    variables: Vec<(Type, bool)>,
}

impl Builder {
    pub fn new(pointer_width: u32) -> Self {
        Self {
            program: Program { pointer_width, blocks: vec![BasicBlock::default()], ..Program::default() },
            current: Block(0),
            scope: Scope::default(),
            entrances: vec![Entrance::Open(Vec::new())],
            variables: Vec::new(),
        }
    }

    pub fn type_of(&self, id: Id) -> Type {
        self.program.values[id].ty
    }

    pub fn values_in_scope(&self, ty: Type) -> Vec<Id> {
        self.scope.values.iter().copied().filter(|&id| self.type_of(id) == ty).collect()
    }

    pub fn variables_in_scope(&self, ty: Type) -> Vec<Variable> {
        self.scope.bindings.keys().copied().filter(|&variable| self.variables[variable].0 == ty).collect()
    }

    fn add(&mut self, ty: Type, op: Op, flags: &[Flag], operands: &[Id]) -> Id {
        let id = self.program.values.len();
        self.program.values.push(Value {
            name: format!("%v{id}"),
            ty,
            op,
            flags: flags.into(),
            operands: operands.into(),
        });
        id
    }

    /// An argument, a global or a constant.
    pub fn outside(&mut self, name: &str, ty: Type, op: Op, operands: &[Id]) -> Id {
        let is_literal = matches!(op, Op::Constant(_));
        let id = self.add(ty, op, &[], operands);
        self.program.values[id].name = name.into();
        self.program.outside.push(id);
        if !is_literal {
            self.scope.values.push(id);
        }
        id
    }

    pub fn constant(&mut self, ty: Type, number: i128) -> Id {
        let width = self.program.width(ty);
        let bits = wrap(number, width);
        let name = if ty == BOOL { (bits == 1).to_string() } else { signed(bits, width).to_string() };
        self.outside(&name, ty, Op::Constant(bits), &[])
    }

    pub fn emit(&mut self, ty: Type, op: Op, flags: &[Flag], operands: &[Id]) -> Id {
        let id = self.add(ty, op, flags, operands);
        self.program.blocks[self.current.index()].body.push(id);
        self.scope.values.push(id);
        id
    }

    pub fn binary(&mut self, op: BinaryOp, flags: &[Flag], left: Id, right: Id) -> Id {
        self.emit(self.type_of(left), Op::Binary(op), flags, &[left, right])
    }

    pub fn compare(&mut self, predicate: Predicate, flags: &[Flag], left: Id, right: Id) -> Id {
        self.emit(BOOL, Op::Compare(predicate), flags, &[left, right])
    }

    pub fn declare(&mut self, initial: Id, in_slot: bool) -> Variable {
        let (variable, ty) = (self.variables.len(), self.type_of(initial));
        self.variables.push((ty, in_slot));
        if in_slot {
            let slot = self.add(Type::Pointer, Op::Slot(ty), &[], &[]);
            self.program.blocks[0].body.insert(0, slot);
            self.scope.bindings.insert(variable, slot);
        }
        self.assign(variable, initial);
        variable
    }

    pub fn read(&mut self, variable: Variable) -> Id {
        let binding = self.scope.bindings[&variable];
        match self.variables[variable] {
            (ty, true) => self.emit(ty, Op::Load { range: None }, &[], &[binding]),
            (_, false) => binding,
        }
    }

    pub fn assign(&mut self, variable: Variable, value: Id) {
        if self.variables[variable].1 {
            self.emit(Type::Void, Op::Store, &[], &[self.scope.bindings[&variable], value]);
        } else {
            self.scope.bindings.insert(variable, value);
        }
    }

    pub fn new_block(&mut self) -> Block {
        self.program.blocks.push(BasicBlock::default());
        self.entrances.push(Entrance::Waiting(Vec::new()));
        Block(self.entrances.len() as u32 - 1)
    }

    /// Goes on in a block that has all its edges, other than back edges, and at least one.
    pub fn open(&mut self, block: Block) {
        let Entrance::Waiting(edges) =
            std::mem::replace(&mut self.entrances[block.index()], Entrance::Open(Vec::new()))
        else {
            panic!("{block:?} is opened twice")
        };
        self.current = block;
        self.scope = edges[0].1.clone();
        self.scope.values.retain(|id| edges.iter().all(|(_, scope)| scope.values.contains(id)));
        self.scope
            .bindings
            .retain(|variable, _| edges.iter().all(|(_, scope)| scope.bindings.contains_key(variable)));

        let mut phis = Vec::new();
        for variable in self.scope.bindings.keys().copied().collect_vec() {
            if let (ty, false) = self.variables[variable] {
                let (sources, inputs): (_, Vec<_>) =
                    edges.iter().map(|(from, scope)| (*from, scope.bindings[&variable])).unzip();
                let phi = self.add(ty, Op::Phi(sources), &[], &inputs);
                self.program.blocks[block.index()].phis.push(phi);
                self.scope.bindings.insert(variable, phi);
                phis.push((variable, phi));
            }
        }
        self.entrances[block.index()] = Entrance::Open(phis);
    }

    pub fn jump(&mut self, target: Block) {
        self.terminate(None, &[], &[target]);
    }

    pub fn branch(&mut self, condition: Id, if_true: Block, if_false: Block) {
        self.terminate(Some(condition), &[1], &[if_true, if_false]);
    }

    /// The last target is the default.
    pub fn terminate(&mut self, condition: Option<Id>, cases: &[u128], targets: &[Block]) {
        let block = &mut self.program.blocks[self.current.index()];
        (block.condition, block.cases, block.targets) = (condition, cases.into(), targets.into());
        for target in targets {
            match &mut self.entrances[target.index()] {
                Entrance::Waiting(edges) => edges.push((self.current, self.scope.clone())),
                Entrance::Open(phis) => {
                    for (variable, phi) in phis {
                        if let Value { op: Op::Phi(sources), operands, .. } = &mut self.program.values[*phi] {
                            sources.push(self.current);
                            operands.push(self.scope.bindings[variable]);
                        }
                    }
                }
            }
        }
    }

    /// Marks the block that was just terminated as the latch of a loop that must progress.
    pub fn mark_progress(&mut self) {
        self.program.blocks[self.current.index()].must_progress = true;
    }

    /// Removes each phi that has only one input besides itself, unless `keeps` says otherwise.
    pub fn finish(self, mut keeps: impl FnMut() -> bool) -> Program {
        let mut program = self.program;
        let mut candidates =
            program.blocks.iter().flat_map(|block| block.phis.clone()).filter(|_| !keeps()).collect_vec();
        loop {
            let count = candidates.len();
            candidates.retain(|&phi| {
                let inputs = program.values[phi].operands.iter().copied().filter(|&input| input != phi);
                let Ok(input) = inputs.dedup().exactly_one().map_err(drop) else { return true };
                replace_phi(&mut program, phi, input);
                false
            });
            if candidates.len() == count {
                return program;
            }
        }
    }
}

fn replace_phi(program: &mut Program, phi: Id, replacement: Id) {
    for block in &mut program.blocks {
        block.phis.retain(|&id| id != phi);
    }
    let operands = program.values.iter_mut().flat_map(|value| &mut value.operands);
    let conditions = program.blocks.iter_mut().flat_map(|block| &mut block.condition);
    operands.chain(conditions).filter(|id| **id == phi).for_each(|id| *id = replacement);
}
