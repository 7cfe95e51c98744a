//! The test's own form of a function: what the generator builds, and the machine runs.

mod builder;
mod print;

pub use builder::{Builder, Variable};

use loopfacts_core::facts::{BinaryOp, Block, Flag, Predicate, UnaryOp};
use loopfacts_core::flow::{Dominators, Flow, Graph, Loops};

/// An index into `Program::values`.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Void,
    Int(u32),
    Pointer,
    /// The result of an overflow intrinsic: an integer, and one more bit above it.
    Checked(u32),
}

pub const BOOL: Type = Type::Int(1);

/// A half-open range that may wrap, as LLVM writes it.
pub type Range = (u128, u128);

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    IntegerArgument {
        range: Option<Range>,
    },
    /// A `header` points at a byte and then a pointer, which loops reload as a bound and a base.
    PointerArgument {
        noalias: bool,
        header: bool,
    },
    Constant(u128),
    Global {
        size: u128,
        align: u128,
    },
    Array {
        size: u128,
        align: u128,
    },
    Slot(Type),
    Binary(BinaryOp),
    /// `inttoptr` has a second operand, which is not printed: the pointer that it is based on.
    Unary(UnaryOp),
    Compare(Predicate),
    /// An overflow intrinsic: the operation, and the flag whose breach it reports.
    Checked(BinaryOp, Flag),
    Field(u32),
    Select,
    /// The block from which each operand comes.
    Phi(Vec<Block>),
    /// The element type, and the scale of each index.
    Gep(String, Vec<u128>),
    Load {
        range: Option<Range>,
    },
    /// The pointer comes first, as in every access.
    Store,
    Memset,
    Assume,
    Call(Callee),
}

/// External functions. The analysis sees only their declarations.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Callee {
    /// Ends the program if its argument is true.
    StopIf,
    /// Returns some byte.
    Draw,
    /// Keeps its pointer argument.
    Capture,
    /// Writes through the pointer that was kept.
    Scribble,
}

#[derive(Clone, Debug)]
pub struct Value {
    /// As it is printed in an operand.
    pub name: String,
    pub ty: Type,
    pub op: Op,
    pub flags: Vec<Flag>,
    pub operands: Vec<Id>,
}

impl Value {
    pub fn is_access(&self) -> bool {
        matches!(self.op, Op::Load { .. } | Op::Store | Op::Memset)
    }
}

#[derive(Clone, Debug, Default)]
pub struct BasicBlock {
    pub phis: Vec<Id>,
    pub body: Vec<Id>,
    /// With a condition, `targets` are the cases' and then the default. A branch has the one case 1.
    pub condition: Option<Id>,
    pub cases: Vec<u128>,
    /// Empty for a return.
    pub targets: Vec<Block>,
    pub must_progress: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub pointer_width: u32,
    pub must_progress: bool,
    pub values: Vec<Value>,
    /// Arguments, globals, constants and constant expressions.
    pub outside: Vec<Id>,
    pub blocks: Vec<BasicBlock>,
}

impl Program {
    pub fn width(&self, ty: Type) -> u32 {
        match ty {
            Type::Void => 1,
            Type::Int(width) => width,
            Type::Pointer => self.pointer_width,
            Type::Checked(width) => width + 1,
        }
    }

    pub fn width_of(&self, id: Id) -> u32 {
        self.width(self.values[id].ty)
    }

    pub fn byte_size(&self, ty: Type) -> u128 {
        self.width(ty).div_ceil(8).into()
    }

    pub fn phi_input(&self, phi: Id, from: Block) -> Id {
        let Value { op: Op::Phi(sources), operands, .. } = &self.values[phi] else {
            panic!("{phi} is no phi")
        };
        operands[sources.iter().position(|&source| source == from).expect("an input for each edge")]
    }

    pub fn numbered_blocks(&self) -> impl Iterator<Item = (Block, &BasicBlock)> {
        (0..).map(Block).zip(&self.blocks)
    }

    /// The library's control flow is safe to borrow: its own tests hold it to the definitions.
    pub fn flow(&self) -> Flow {
        let edges =
            self.numbered_blocks().flat_map(|(from, block)| block.targets.iter().map(move |&to| (from, to)));
        let graph = Graph::new(self.blocks.len(), edges);
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        Flow { graph, dominators, loops }
    }
}

pub fn block_name(block: Block) -> String {
    format!("%b{}", block.0)
}
