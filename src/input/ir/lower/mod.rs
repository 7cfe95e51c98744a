//! States what a checked body says as base facts. Where in doubt it says less, but never leaves out a use
//! of a pointer or an effect on memory.

mod accumulation;
mod aliasing;
mod calls;
mod control;
mod declared;
mod designators;
mod gep;
mod intrinsics;
mod locations;
mod memory;
mod operands;
mod operations;
mod statements;
mod subscripts;
mod variables;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

use super::attributes::{Effects, Mark};
use super::body::{Attachment, Body, Flags, Id, Op};
use super::error::Result;
use super::metadata::Reference;
use super::module::{FunctionText, Module};
use super::syntax::Name;
use super::types::Type;
use crate::facts::{Block, Effect, Flag, FunctionFacts, Memory, SourceLanguage, Symbol, Value};
use crate::flow::{Graph, Loops};

/// Values are numbered in this order: arguments, instructions, then constants as they are first used.
/// The list has the node of each. With `located_loops`, only their accesses and branches get locations.
pub fn lower<'t>(
    module: &Module<'t>,
    function: &FunctionText,
    body: &Body<'t>,
    graph: &Graph,
    located_loops: Option<&Loops>,
) -> Result<(FunctionFacts, Vec<Id>)> {
    let mut facts = FunctionFacts::with_room(body.nodes.len(), body.blocks.len());
    let mut lowering = Lowering {
        module,
        body,
        graph,
        located_loops,
        nameless: facts.symbols.get_or_intern(""),
        facts,
        values: vec![None; body.nodes.len()],
        nodes: Vec::with_capacity(body.nodes.len()),
        null_is_valid: false,
        subprogram: module.globals[function.global as usize].debug,
        language: module.language_of(function)?,
        numbers: FxHashMap::default(),
        spelling: String::new(),
        opcodes: FxHashMap::default(),
        locations: locations::Locations::default(),
        access_types: aliasing::AccessTypes::default(),
    };
    lowering.function(function)?;
    for id in body.all_instructions() {
        lowering.value(id);
    }
    let first_constant = lowering.nodes.len();
    for block in body.block_ids() {
        lowering.block(block)?;
    }
    // A constant's operands join the end of the list as it is worked through.
    let mut next = first_constant;
    while let Some(&constant) = lowering.nodes.get(next) {
        lowering.definition(constant)?;
        next += 1;
    }
    if !module.unwanted.operands {
        lowering.list_operands();
    }
    let sources = (!module.unwanted.source_details).then(|| lowering.variables()).transpose()?;
    let designators = sources.map(|it| lowering.designate(it));
    lowering.state_source()?;
    let is_as_written =
        module.keeps_subscripts || module.signature(function).attributes.marks.has(Mark::OptNone);
    match lowering.language {
        Some(SourceLanguage::Fortran) => lowering.declare_subscripts(designators),
        Some(SourceLanguage::C | SourceLanguage::Cpp) if is_as_written => {
            lowering.declare_subscripts(designators)
        }
        _ => {}
    }
    Ok((lowering.facts, lowering.nodes))
}

struct Lowering<'a, 't> {
    module: &'a Module<'t>,
    body: &'a Body<'t>,
    graph: &'a Graph,
    located_loops: Option<&'a Loops>,
    facts: FunctionFacts,
    /// The value of each node that has one so far.
    values: Vec<Option<Value>>,
    /// The node of each value.
    nodes: Vec<Id>,
    null_is_valid: bool,
    subprogram: Option<Reference>,
    language: Option<SourceLanguage>,
    /// The constants that only the debug information or a type has.
    numbers: FxHashMap<i128, Value>,
    nameless: Symbol,
    /// Scratch space for names.
    spelling: String,
    opcodes: FxHashMap<&'t str, Symbol>,
    locations: locations::Locations,
    access_types: aliasing::AccessTypes<'t>,
}

impl<'t> Lowering<'_, 't> {
    /// The node's value, declared with its name and type when it is first asked for.
    fn value(&mut self, id: Id) -> Value {
        if let Some(value) = self.values[id.index()] {
            return value;
        }
        let value = Value(self.nodes.len() as u32);
        self.values[id.index()] = Some(value);
        self.nodes.push(id);
        let node = &self.body[id];
        let name = match node.op {
            Op::Global(index) => self.global_name('@', &self.module.globals[index as usize].name),
            _ if node.is_local() => self.local_name(&node.name),
            _ => self.nameless,
        };
        self.facts.value.push((value, name));
        if let Type::Pointer(space) = node.ty {
            self.facts.pointer.push((value, self.body.types.data_layout.pointer(space).index_width, space));
        } else if let Some(width) = node.ty.width() {
            self.facts.integer.push((value, width));
        }
        value
    }

    /// A constant of 64 bits. No instruction uses it, so any node will do for it.
    fn number(&mut self, number: i128) -> Value {
        *self.numbers.entry(number).or_insert_with(|| {
            let value = Value(self.nodes.len() as u32);
            self.nodes.push(Id(0));
            self.facts.value.push((value, self.nameless));
            self.facts.integer.push((value, 64));
            self.facts.constant.push((value, u128::from(number as u64)));
            value
        })
    }

    fn global_name(&mut self, sigil: char, name: &Name) -> Symbol {
        self.spelling.clear();
        self.spelling.push(sigil);
        self.spelling.push_str(&name.text().map_or_else(|| name.to_string().into(), Cow::Borrowed));
        self.facts.symbols.get_or_intern(&self.spelling)
    }

    fn local_name(&mut self, name: &Name) -> Symbol {
        match name {
            Name::None => self.nameless,
            Name::Number(number) => {
                self.facts.symbols.add_unique(&["%", itoa::Buffer::new().format(*number)])
            }
            Name::Text(text) => self.facts.symbols.add_unique(&["%", text]),
        }
    }

    fn block(&mut self, block: Block) -> Result<()> {
        let name = self.local_name(&self.body.blocks[block.index()].name);
        self.facts.block.push((block, name));
        self.facts.edge.extend(self.body.successors(block).iter().map(|&successor| (block, successor)));
        for (position, &id) in (0..).zip(self.body.instructions(block)) {
            let (value, node) = (self.value(id), &self.body[id]);
            let symbols = &mut self.facts.symbols;
            let opcode =
                *self.opcodes.entry(node.opcode).or_insert_with(|| symbols.get_or_intern(node.opcode));
            self.facts.instruction.push((value, block, position, opcode));
            if let Some(&pad) = self.body.targets(id).last().filter(|_| node.unwinds) {
                self.facts.unwind_edge.push((block, pad));
            }
            if node.clobbers {
                self.effects(value, Effects::ALL);
            }
            self.definition(id)?;
            self.attachments(id, block)?;
        }
        Ok(())
    }

    /// States what an instruction or a constant is.
    fn definition(&mut self, id: Id) -> Result<()> {
        let (value, node) = (self.value(id), &self.body[id]);
        match (node.op, node.block) {
            (Op::Constant(bits), _) => self.facts.constant.push((value, bits)),
            (Op::Undefined, _) => self.facts.undefined.push((value,)),
            (Op::Global(index), _) => self.global(value, &self.module.globals[index as usize]),
            (Op::Alloca { ty, alignment }, _) => self.alloca(id, ty, alignment),
            (Op::Load | Op::Store | Op::Atomicrmw | Op::Cmpxchg, _) => self.access(id),
            (Op::Call(call), _) => self.call(id, &self.body.calls[call as usize])?,
            (Op::Branch | Op::Switch | Op::Unreachable, Some(block)) => self.terminator(id, block),
            (Op::Other | Op::Unknown, _) => {
                if let ("ret", Some(block), &[result]) = (node.opcode, node.block, self.body.operands(id))
                    && self.is_scalar(result)
                {
                    let result = self.value(result);
                    self.facts.returns.push((block, result));
                }
                self.flags(value, node.flags);
                self.opaque_uses(id, self.body.operands(id));
            }
            _ => {
                if !self.operation(id)? {
                    self.opaque_uses(id, self.body.operands(id));
                    self.accumulation(id);
                }
            }
        }
        Ok(())
    }

    fn attachments(&mut self, id: Id, block: Block) -> Result<()> {
        let value = self.value(id);
        let is_terminator = self.body.terminator(block) == id;
        let is_access = self.facts.access.last().is_some_and(|row| row.0 == value);
        let is_located = self
            .located_loops
            .is_none_or(|loops| (is_terminator || is_access) && loops.innermost(block).is_some());
        for &(kind, node) in self.body.attachments(id) {
            match kind {
                Attachment::Location if !is_located => {}
                Attachment::Tbaa | Attachment::AliasScope | Attachment::Noalias
                    if self.module.unwanted.alias_metadata => {}
                Attachment::Location => self.locate(value, node)?,
                Attachment::Loop if is_terminator => self.latch(block, node)?,
                Attachment::Loop => {}
                Attachment::Range | Attachment::Align | Attachment::Dereferenceable => {
                    self.result_metadata(id, kind, node)?;
                }
                Attachment::Tbaa => self.access_type(value, node)?,
                Attachment::AliasScope | Attachment::Noalias => self.scopes(value, kind, node)?,
            }
        }
        Ok(())
    }

    fn is_scalar(&self, id: Id) -> bool {
        self.body[id].ty.is_scalar()
    }

    /// States the uses, but for those of constants such as floats, which hold no scalar.
    fn opaque_uses(&mut self, user: Id, operands: &[Id]) {
        let user = self.value(user);
        for &operand in operands {
            if self.is_scalar(operand)
                || self.body[operand].is_local()
                || !self.body.operands(operand).is_empty()
            {
                let operand = self.value(operand);
                self.facts.opaque_use.push((user, operand));
            }
        }
    }

    fn flags(&mut self, value: Value, flags: Flags) {
        if !flags.is_empty() {
            self.facts.flag.extend(Flag::iter().filter(|&flag| flags.has(flag)).map(|flag| (value, flag)));
        }
    }

    fn effects(&mut self, value: Value, effects: Effects) {
        for memory in Memory::iter() {
            let present = Effect::iter().filter(|&effect| effects.has(memory, effect));
            self.facts.memory_effect.extend(present.map(|effect| (value, memory, effect)));
        }
    }
}
