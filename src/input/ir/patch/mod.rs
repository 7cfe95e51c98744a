//! Edits the text of a module: new instructions, replaced operands, and the removal of what falls dead.
//!
//! A patch speaks of a function's facts with its stack slots kept. All other text stays as it is, but for
//! the numbers of unnamed values and blocks, which older versions of LLVM want without gaps.

mod liveness;
mod module;
mod names;
mod preheaders;
mod spelling;
mod write;

use rustc_hash::FxHashMap;

use super::body::{Body, Id};
use super::error::{self, Error};
use super::module::{FunctionText, Module};
use super::parse::Source;
use super::{lower, parse};
use crate::facts::{BinaryOp, Block, Predicate, UnaryOp, Value, Width};
use crate::flow::Graph;
pub use module::Patched;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Old(Value),
    /// An index into `Patch::instructions`.
    New(usize),
    Constant(u128, Width),
}

/// No new instruction has a flag, so none makes poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Not one of the operations that are intrinsics.
    Binary(BinaryOp, Operand, Operand),
    Cast(UnaryOp, Operand, Width),
    Compare(Predicate, Operand, Operand),
    Select(Operand, Operand, Operand),
    Freeze(Operand),
    Vscale(Width),
    /// A pointer to bytes, plus a number of bytes.
    Offset(Operand, Operand),
    /// The pointer as one to bytes. Where pointers are opaque it is the operand itself.
    Bytes(Operand),
    /// The pointer with the type of the old one. Where pointers are opaque it is the operand itself.
    Like(Operand, Value),
    /// What the header's phi takes as its loop is entered.
    Entry(Value),
    /// A phi that takes the first operand as the loop is entered, and the second from its latch.
    Recurrence(Operand, Operand),
}

/// Instructions at one place stand in the order of the patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Before(Value),
    /// On the way into the loop with this header. A block is made for that where none exists.
    Preheader(Block),
    /// Among the phis of this header.
    Header(Block),
}

/// The operands that a replacement applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Users {
    All,
    One(Value),
    /// The input of a phi from one block.
    Input(Value, Block),
}

/// The changes to one function.
#[derive(Debug, Default)]
pub struct Patch {
    pub instructions: Vec<(Place, Instruction)>,
    pub replacements: Vec<(Users, Value, Operand)>,
    /// The one latch of each header that is named in a place.
    pub latches: FxHashMap<Block, Block>,
    /// Instructions without effects, which go if nothing uses them any more.
    pub retired: Vec<Value>,
    /// Instructions that lose the flags which could make them poison.
    pub unflagged: Vec<Value>,
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }
}

impl Instruction {
    fn operands(self) -> impl Iterator<Item = Operand> {
        use Instruction::*;
        let operands = match self {
            Select(a, b, c) => [Some(a), Some(b), Some(c)],
            Binary(_, a, b) | Compare(_, a, b) | Offset(a, b) | Recurrence(a, b) => [Some(a), Some(b), None],
            Cast(_, a, _) | Freeze(a) | Bytes(a) | Like(a, _) => [Some(a), None, None],
            Vscale(_) | Entry(_) => [None; 3],
        };
        operands.into_iter().flatten()
    }
}

/// A function's text, and a patch for it.
struct Subject<'a, 't> {
    text: &'t str,
    body: &'a Body<'t>,
    source: &'a Source,
    patch: &'a Patch,
    /// The node of each value of the facts.
    nodes: &'a [Id],
    replacements: FxHashMap<(Option<Id>, Option<Block>, Id), Operand>,
}

impl Subject<'_, '_> {
    fn node(&self, value: Value) -> Id {
        self.nodes[value.index()]
    }

    /// What takes the place of an instruction's operand. `from` is the block of a phi's input.
    fn replacement(&self, user: Id, from: Option<Block>, old: Id) -> Option<Operand> {
        let find = |key| self.replacements.get(&key).copied();
        find((Some(user), from, old)).or_else(|| find((None, None, old)))
    }
}

impl Module<'_> {
    /// The body of `self.functions()[index]` with the patch applied.
    pub fn patch(&self, index: usize, patch: &Patch) -> Result<Patched, Error> {
        self.patch_function(&self.functions()[index], patch).map_err(|fault| self.lines.error(*fault))
    }

    fn patch_function(&self, function: &FunctionText, patch: &Patch) -> error::Result<Patched> {
        let (body, mut source) = parse::parse_with_source(self, function)?;
        let graph = Graph::new(body.blocks.len(), body.edges());
        let (_, nodes) = lower::lower(self, function, &body, &graph, None)?;
        let span = function.start..function.start + function.size();
        names::complete(&mut source, self.text, span.clone());
        let keyed = |&(users, old, new): &(Users, Value, Operand)| {
            let (user, from) = match users {
                Users::All => (None, None),
                Users::One(user) => (Some(user), None),
                Users::Input(phi, from) => (Some(phi), Some(from)),
            };
            ((user.map(|user| nodes[user.index()]), from, nodes[old.index()]), new)
        };
        let replacements = patch.replacements.iter().map(keyed).collect();
        let subject =
            Subject { text: self.text, body: &body, source: &source, patch, nodes: &nodes, replacements };
        Ok(write::write(&subject, function, span))
    }
}
