//! One function's body as the parser leaves it, promotion edits it and lowering reads it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attributes::{Attributes, Effects, Marks};
use super::locals::Locals;
use super::metadata::{Field, Reference};
use super::syntax::Name;
use super::types::{Type, Types};
use crate::facts::{BinaryOp, Block, Flag, NanOutcome, Predicate, UnaryOp};

/// An argument, instruction or constant: an index into `Body::nodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(pub u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a node is, as far as the facts tell things apart. Operands are in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op<'t> {
    /// Used but not yet defined. Parsing leaves none.
    Forward,
    Argument,
    /// An integer of at most 128 bits, or the null pointer.
    Constant(u128),
    Undefined,
    /// An index into the module's globals.
    Global(u32),
    /// A `metadata` argument of a call.
    Metadata(Field<'t>),

    Binary(BinaryOp),
    /// A cast or a `freeze`. Every `bitcast` is a `Copy` here.
    Unary(UnaryOp),
    AddressSpaceCast,
    Compare(Predicate),
    /// An `fcmp` that tests which operand is the lesser.
    FloatOrder {
        is_less: bool,
        on_nan: NanOutcome,
    },
    Select,
    /// Its targets are the blocks that its operands come from.
    Phi,
    /// With the type that the first index steps over.
    Gep(Type),
    ExtractValue(Member),
    InsertValue(Member),
    /// Any other instruction or constant that has no effect.
    Pure,

    /// Its operand, if it has one, is the number of elements.
    Alloca {
        ty: Type,
        alignment: Option<u64>,
    },
    Load,
    Store,
    Atomicrmw,
    Cmpxchg,
    /// An index into `Body::calls`. The operands are the arguments, the callee, and those of its bundles.
    Call(u32),
    /// A known instruction that is described only by its uses, flags and edges.
    Other,
    /// An instruction that the reader does not know.
    Unknown,

    /// Its operand, if it has one, is the condition.
    Branch,
    /// The selector and the default come first, then the cases.
    Switch,
    Unreachable,
}

/// The indices that lead to a part of an aggregate, if they are few and small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Member {
    indices: [u8; 7],
    depth: u8,
}

impl Member {
    pub fn indices(&self) -> &[u8] {
        &self.indices[..self.depth.into()]
    }

    pub fn then(mut self, index: u64) -> Option<Self> {
        *self.indices.get_mut(usize::from(self.depth))? = index.try_into().ok()?;
        Some(Member { depth: self.depth + 1, ..self })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub fn has(self, flag: Flag) -> bool {
        self.0 & (1 << flag as u16) != 0
    }

    pub fn insert(&mut self, flag: Flag) {
        self.0 |= 1 << flag as u16;
    }

    pub fn remove(&mut self, flag: Flag) {
        self.0 &= !(1 << flag as u16);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// A stretch of one of the body's shared lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Adds the items to the end of a list.
    pub fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Span {
        let start = list.len();
        list.extend(items);
        Span::since(start, list)
    }

    /// From `start` to the end of the list.
    pub fn since<T>(start: usize, list: &[T]) -> Span {
        Span { start: start as u32, end: list.len() as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Node<'t> {
    pub op: Op<'t>,
    pub ty: Type,
    /// That of an argument or an instruction, or of an intrinsic that is called.
    pub name: Name<'t>,
    pub opcode: &'t str,
    pub flags: Flags,
    /// It may read and write any memory, or orders the accesses of other threads.
    pub clobbers: bool,
    /// Its last target is where an exception goes.
    pub unwinds: bool,
    /// `None` unless it is an instruction.
    pub block: Option<Block>,
    pub operands: Span,
    pub targets: Span,
    pub attachments: Span,
    /// The offset in the text.
    pub at: usize,
}

impl<'t> Node<'t> {
    pub fn new(op: Op<'t>, ty: Type, at: usize) -> Self {
        Node {
            op,
            ty,
            name: Name::None,
            opcode: "",
            flags: Flags::default(),
            clobbers: false,
            unwinds: false,
            block: None,
            operands: Span::default(),
            targets: Span::default(),
            attachments: Span::default(),
            at,
        }
    }

    /// Whether it is an argument or an instruction.
    pub fn is_local(&self) -> bool {
        self.block.is_some() || self.op == Op::Argument
    }
}

/// The kinds of metadata on an instruction that bear on the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Location,
    Loop,
    Range,
    Align,
    Dereferenceable,
    Tbaa,
    AliasScope,
    Noalias,
}

/// What a call says of itself, apart from its callee's declaration.
pub struct Call {
    pub attributes: Attributes,
    pub result_attributes: Attributes,
    /// One for each argument.
    pub argument_marks: SmallVec<[Marks; 8]>,
    /// What its operand bundles let the callee do beyond its declaration.
    pub bundle_effects: Effects,
    /// Where each `separate_storage` pair starts among the operands of its bundles.
    pub separate_storage: Vec<u32>,
}

pub struct BasicBlock<'t> {
    pub name: Name<'t>,
    /// Never empty: the last is the terminator.
    pub instructions: Vec<Id>,
}

/// A debug record's word that a value is a variable of the source, or its address.
#[derive(Clone, Copy)]
pub struct Binding {
    pub value: Id,
    pub variable: Reference,
    pub is_address: bool,
    /// If the value is a part of the variable: its offset and size in bits.
    pub fragment: Option<(u32, u32)>,
}

/// A variable that lives in registers gets a value in a block.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub variable: Reference,
    pub block: Block,
    /// `None` if the value is lost, or is only a part of the variable.
    pub value: Option<Id>,
    /// It is one of the values that the variable had on the ways to the block.
    pub is_merge: bool,
}

/// What makes two constants of one type the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ConstantKey<'t> {
    Bits(u128),
    Undefined,
    Global(u32),
    Text(&'t str),
}

#[derive(Default)]
pub struct Body<'t> {
    pub types: Types,
    /// The arguments come first.
    pub nodes: Vec<Node<'t>>,
    pub blocks: Vec<BasicBlock<'t>>,
    pub operands: Vec<Id>,
    pub targets: Vec<Block>,
    pub attachments: Vec<(Attachment, Reference)>,
    pub calls: Vec<Call>,
    pub bindings: Vec<Binding>,
    pub assignments: Vec<Assignment>,
    pub locals: Locals<'t>,
    pub constants: FxHashMap<(Type, ConstantKey<'t>), Id>,
}

impl<'t> std::ops::Index<Id> for Body<'t> {
    type Output = Node<'t>;

    fn index(&self, id: Id) -> &Node<'t> {
        &self.nodes[id.index()]
    }
}

impl<'t> Body<'t> {
    pub fn push(&mut self, node: Node<'t>) -> Id {
        self.nodes.push(node);
        Id(self.nodes.len() as u32 - 1)
    }

    /// The one node for a constant: `node`, if it is the first of its kind.
    pub fn constant(&mut self, key: ConstantKey<'t>, node: Node<'t>) -> Id {
        *self.constants.entry((node.ty, key)).or_insert_with(|| {
            self.nodes.push(node);
            Id(self.nodes.len() as u32 - 1)
        })
    }

    pub fn operands(&self, id: Id) -> &[Id] {
        &self.operands[self[id].operands.range()]
    }

    pub fn targets(&self, id: Id) -> &[Block] {
        &self.targets[self[id].targets.range()]
    }

    pub fn attachments(&self, id: Id) -> &[(Attachment, Reference)] {
        &self.attachments[self[id].attachments.range()]
    }

    /// A call's arguments, its callee, and the operands of its bundles.
    pub fn call_operands(&self, id: Id, call: &Call) -> (&[Id], Id, &[Id]) {
        let (arguments, rest) = self.operands(id).split_at(call.argument_marks.len());
        (arguments, rest[0], &rest[1..])
    }

    /// The name after `llvm.`, if the instruction is a plain call of an intrinsic.
    pub fn intrinsic(&self, id: Id) -> Option<&str> {
        let (Op::Call(call), "call") = (self[id].op, self[id].opcode) else { return None };
        let callee = &self[self.call_operands(id, &self.calls[call as usize]).1];
        if callee.is_local() { None } else { callee.name.text()?.strip_prefix("llvm.") }
    }

    pub fn is_lifetime_marker(&self, id: Id) -> bool {
        self.intrinsic(id).is_some_and(|name| name.starts_with("lifetime.")) && self[id].ty == Type::Void
    }

    /// The bits of an integer constant.
    pub fn bits(&self, id: Id) -> Option<u128> {
        if let Op::Constant(bits) = self[id].op { Some(bits) } else { None }
    }

    pub fn block_ids(&self) -> impl Iterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    pub fn instructions(&self, block: Block) -> &[Id] {
        &self.blocks[block.index()].instructions
    }

    pub fn all_instructions(&self) -> impl Iterator<Item = Id> {
        self.blocks.iter().flat_map(|block| &block.instructions).copied()
    }

    pub fn terminator(&self, block: Block) -> Id {
        *self.instructions(block).last().expect("a block has a terminator")
    }

    /// With repeats, where a terminator names a block twice.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.targets(self.terminator(block))
    }

    pub fn edges(&self) -> impl Iterator<Item = (Block, Block)> {
        self.block_ids().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    /// For every block, the blocks that may branch to it, reachable or not, in order and without repeats.
    pub fn all_predecessors(&self) -> Vec<SmallVec<[Block; 4]>> {
        let mut predecessors = vec![SmallVec::new(); self.blocks.len()];
        for (from, to) in self.edges() {
            if predecessors[to.index()].last() != Some(&from) {
                predecessors[to.index()].push(from);
            }
        }
        predecessors
    }
}
