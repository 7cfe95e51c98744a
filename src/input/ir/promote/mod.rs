//! Turns stack slots whose address does not escape into SSA values, as LLVM's `mem2reg` does.
//!
//! `slots` finds them, `placement` decides where they need phis, `renaming` gives each load its value,
//! and `trivial` drops the phis that merge only one value.

mod descriptors;
mod placement;
mod renaming;
mod slots;
mod trivial;

use super::body::{Assignment, Binding, Body, ConstantKey, Id, Node, Op, Span};
use super::error::Result;
use super::locals::Local;
use super::metadata::Metadata;
use super::syntax::{Name, unescape};
use crate::facts::Block;
use crate::flow::{Dominators, Graph};
pub use descriptors::unpack_descriptors;
use slots::{Slot, Slots};

/// Promoting a slot that holds another's address can free that one too. Each round is linear, and
/// real code needs two or three.
const MAX_ROUNDS: usize = 8;

/// A phi that promotion adds.
struct Phi {
    id: Id,
    slot: usize,
    block: Block,
}

/// For every node, the value that takes its place, or else the node itself.
struct Replacements(Vec<Id>);

impl Replacements {
    fn set(&mut self, old: Id, new: Id) {
        self.0[old.index()] = new;
    }

    fn is_replaced(&self, id: Id) -> bool {
        self.0[id.index()] != id
    }

    /// Follows replacements to their end, halving the path on the way.
    fn resolve(&mut self, mut id: Id) -> Id {
        while self.is_replaced(id) {
            let skipped = self.0[self.0[id.index()].index()];
            self.set(id, skipped);
            id = skipped;
        }
        id
    }
}

pub fn promote(body: &mut Body, graph: &Graph, dominators: &Dominators, metadata: &Metadata) -> Result<()> {
    for _ in 0..MAX_ROUNDS {
        let slots = Slots::find(body, graph);
        if slots.list.is_empty() {
            break;
        }
        let undefined: Vec<Id> = (slots.list.iter())
            .map(|slot| body.constant(ConstantKey::Undefined, Node::new(Op::Undefined, slot.ty, 0)))
            .collect();
        let places = placement::place(&slots.list, graph, dominators);
        let phis = create_phis(body, &slots.list, places, &undefined);
        let mut replacements = Replacements((0..body.nodes.len() as u32).map(Id).collect());
        let stored = renaming::rename(body, &slots, &phis, undefined, graph, dominators, &mut replacements);
        trivial::remove(body, &phis, dominators, &mut replacements);
        note_assignments(body, &slots.list, &phis, &stored, &mut replacements);
        let phis: Vec<Phi> = phis.into_iter().filter(|phi| !replacements.is_replaced(phi.id)).collect();
        name_phis(body, &slots.list, &phis, metadata)?;
        move_bindings(body, &slots, &phis, &stored, &mut replacements);
        rewrite(body, &slots, &phis, &mut replacements);
        if !slots.hold_addresses {
            break;
        }
    }
    Ok(())
}

/// Makes the phis, sorted by block, with an undefined input from every predecessor.
fn create_phis(
    body: &mut Body,
    slots: &[Slot],
    mut places: Vec<(Block, usize)>,
    undefined: &[Id],
) -> Vec<Phi> {
    places.sort_unstable();
    let predecessors = body.all_predecessors();
    let create = |(block, slot): (Block, usize)| {
        let sources = &predecessors[block.index()];
        let node = Node {
            opcode: "phi",
            block: Some(block),
            operands: Span::append(&mut body.operands, sources.iter().map(|_| undefined[slot])),
            targets: Span::append(&mut body.targets, sources.iter().copied()),
            ..Node::new(Op::Phi, slots[slot].ty, 0)
        };
        Phi { id: body.push(node), slot, block }
    };
    places.into_iter().map(create).collect()
}

/// Calls the phis of slot `%i`, or of a numbered slot for the variable `i`, `%i.0`, `%i.1` and so on.
fn name_phis(body: &mut Body, slots: &[Slot], phis: &[Phi], metadata: &Metadata) -> Result<()> {
    let mut next_suffix = rustc_hash::FxHashMap::<Vec<u8>, usize>::default();
    for phi in phis {
        let slot = &slots[phi.slot];
        let variable = match slot.variable {
            Some(variable) => metadata.node(variable)?.get("name").text().filter(|name| !name.is_empty()),
            None => None,
        };
        let stem = match (&body[slot.alloca].name, variable) {
            (Name::Text(text), _) => unescape(text.trim_matches('"')).into_owned(),
            (_, Some(variable)) => unescape(variable).into_owned(),
            (number, None) => format!("slot{number}").into_bytes(),
        };
        let suffix = next_suffix.entry(stem.clone()).or_default();
        let name = loop {
            let name = Name::spell(&[&stem, format!(".{suffix}").as_bytes()].concat());
            *suffix += 1;
            if body.locals.get(&name).is_none() {
                break name;
            }
        };
        body.locals.insert(name.clone(), Local::Value(phi.id));
        body.nodes[phi.id.index()].name = name;
    }
    Ok(())
}

/// The phis are all that were placed, for even one that merges a single value shows its variable to be live.
fn note_assignments(
    body: &mut Body,
    slots: &[Slot],
    phis: &[Phi],
    stored: &[(usize, Id, Block)],
    replacements: &mut Replacements,
) {
    let merges = phis.iter().map(|phi| ((phi.slot, phi.id, phi.block), true));
    body.assignments.extend(merges.chain(stored.iter().map(|&it| (it, false))).filter_map(
        |(it, is_merge)| {
            Some(Assignment { variable: slots[it.0].variable?, value: Some(it.1), block: it.2, is_merge })
        },
    ));
    body.assignments.iter_mut().flat_map(|it| &mut it.value).for_each(|it| *it = replacements.resolve(*it));
}

/// Hands each slot's variable on to the values that it held.
fn move_bindings(
    body: &mut Body,
    slots: &Slots,
    phis: &[Phi],
    stored: &[(usize, Id, Block)],
    replacements: &mut Replacements,
) {
    body.bindings
        .retain(|binding| slots.of(binding.value).is_none() || replacements.is_replaced(binding.value));
    // A value takes its first variable's name, so a phi is called after its own slot, not after a copy.
    let held = phis.iter().map(|phi| (phi.slot, phi.id)).chain(stored.iter().map(|it| (it.0, it.1)));
    body.bindings.extend(held.filter_map(|(slot, value)| {
        Some(Binding { value, variable: slots.list[slot].variable?, is_address: false, fragment: None })
    }));
    for binding in &mut body.bindings {
        binding.value = replacements.resolve(binding.value);
    }
}

fn rewrite(body: &mut Body, slots: &Slots, phis: &[Phi], replacements: &mut Replacements) {
    for block in &mut body.blocks {
        block.instructions.retain(|&id| slots.of(id).is_none());
    }
    for group in phis.chunk_by(|first, second| first.block == second.block) {
        body.blocks[group[0].block.index()].instructions.splice(0..0, group.iter().map(|phi| phi.id));
    }
    for operand in &mut body.operands {
        *operand = replacements.resolve(*operand);
    }
}
