//! Gives each field of a small local aggregate a slot of its own, if all accesses are to whole fields at constant offsets.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::facts::{Block, UnaryOp};
use crate::flow::Graph;
use crate::ir::body::{Binding, Body, ConstantKey, Id, Node, Op, Span};
use crate::ir::syntax::{Name, unescape};
use crate::ir::types::{Shape, Type};

/// A larger aggregate stays in memory.
const MAX_BYTES: u64 = 256;

#[derive(Default)]
struct Aggregate {
    size: u64,
    /// By offset, with the type and the size.
    fields: BTreeMap<u64, (Type, u64)>,
    /// Each load and store with its offset.
    accesses: Vec<(Id, u64)>,
    /// Each `memset` with 0, with its bytes.
    clearings: Vec<(Id, std::ops::Range<u64>)>,
    /// Its addresses and lifetime markers.
    idle: Vec<Id>,
    /// Some access does not use its own address.
    has_steps: bool,
    stays: bool,
}

pub fn split(body: &mut Body, graph: &Graph) {
    let size_of = |id: Id| {
        let Op::Alloca { ty, .. } = body[id].op else { return None };
        let is_aggregate = matches!(body.types.shape(ty), Some(Shape::Array { .. } | Shape::Struct { .. }));
        body.types
            .allocation_size(ty)
            .filter(|&it| is_aggregate && it <= MAX_BYTES && body.operands(id).is_empty())
    };
    let small = body
        .instructions(Block(0))
        .iter()
        .filter_map(|&id| Some((id, Aggregate { size: size_of(id)?, ..Aggregate::default() })));
    let mut all: Vec<_> = small.collect();
    if all.is_empty() {
        return;
    }
    find_uses(body, graph, &mut all);
    let mut replaced = FxHashMap::default();
    for (alloca, aggregate) in all.into_iter().filter(|it| it.1.can_split()) {
        aggregate.split(body, alloca, &mut replaced);
    }
    for block in body.blocks.iter_mut().filter(|_| !replaced.is_empty()) {
        let new = block
            .instructions
            .iter()
            .flat_map(|id| replaced.get(id).map_or(std::slice::from_ref(id), Vec::as_slice));
        block.instructions = new.copied().collect();
    }
}

fn find_uses(body: &Body, graph: &Graph, all: &mut [(Id, Aggregate)]) {
    let mut addresses = vec![None; body.nodes.len()];
    all.iter().enumerate().for_each(|(number, it)| addresses[it.0.index()] = Some((number, 0)));
    for &id in graph.order().iter().flat_map(|&block| body.instructions(block)) {
        let Some((number, start)) = body.operands(id).first().and_then(|it| addresses[it.index()]) else {
            continue;
        };
        let step = if body[id].op == Op::Unary(UnaryOp::Copy) && body[id].ty.is_pointer() {
            Some(0)
        } else {
            body.constant_offset(id)
        };
        addresses[id.index()] =
            step.and_then(|it| u64::checked_add_signed(start, it.try_into().ok()?)).map(|it| (number, it));
    }
    for id in body.all_instructions() {
        for (position, (number, offset)) in
            body.operands(id).iter().enumerate().filter_map(|it| Some((it.0, addresses[it.1.index()]?)))
        {
            let aggregate = &mut all[number].1;
            let is_plain = body[id].flags.is_empty();
            match (body[id].op, position, cleared_bytes(body, id)) {
                (Op::Load, 0, _) if is_plain => aggregate.access(body, id, offset, body[id].ty),
                (Op::Store, 1, _) if is_plain => {
                    aggregate.access(body, id, offset, body[body.operands(id)[0]].ty)
                }
                (_, 0, Some(bytes)) => aggregate.clearings.push((id, offset..offset.saturating_add(bytes))),
                _ if addresses[id.index()].is_some() || body.is_lifetime_marker(id) => {
                    aggregate.idle.push(id)
                }
                _ => aggregate.stays = true,
            }
        }
    }
}

fn cleared_bytes(body: &Body, id: Id) -> Option<u64> {
    let is_memset = body.intrinsic(id).is_some_and(|it| it.starts_with("memset.p"));
    let &[_, byte, length, volatile, _callee] = body.operands(id) else { return None };
    body.bits(length)?
        .try_into()
        .ok()
        .filter(|_| is_memset && [byte, volatile].map(|it| body.bits(it)) == [Some(0); 2])
}

impl Aggregate {
    fn access(&mut self, body: &Body, id: Id, offset: u64, ty: Type) {
        let field = (ty, body.types.store_size(ty).unwrap_or(u64::MAX));
        self.stays |= *self.fields.entry(offset).or_insert(field) != field;
        self.has_steps |=
            !body.operands(id).last().is_some_and(|&it| matches!(body[it].op, Op::Alloca { .. }));
        self.accesses.push((id, offset));
    }

    fn can_split(&self) -> bool {
        let ends = self.fields.iter().map(|(offset, field)| offset.saturating_add(field.1));
        let are_apart =
            ends.zip(self.fields.keys().skip(1).chain([&self.size])).all(|(end, &next)| end <= next);
        let cuts = |edge: u64| {
            self.fields.range(..edge).next_back().is_some_and(|(offset, field)| edge < offset + field.1)
        };
        // Promotion takes a slot that is accessed whole as it is.
        let is_whole = self.clearings.is_empty() && !self.has_steps;
        !self.stays
            && !is_whole
            && are_apart
            && !self.clearings.iter().any(|it| cuts(it.1.start) || cuts(it.1.end))
    }

    /// Notes what takes the place of each instruction.
    fn split(self, body: &mut Body, alloca: Id, replaced: &mut FxHashMap<Id, Vec<Id>>) {
        let stem = match &body[alloca].name {
            Name::Text(text) => unescape(text.trim_matches('"')).into_owned(),
            number => format!("slot{number}").into_bytes(),
        };
        let variable = body
            .bindings
            .iter()
            .find(|it| it.value == alloca && it.is_address && it.fragment.is_none())
            .map(|it| it.variable);
        let mut slots = BTreeMap::new();
        for (&offset, &(ty, size)) in &self.fields {
            let name = Name::spell(&[&stem, format!(".{offset}").as_bytes()].concat());
            let op = Op::Alloca { ty, alignment: None };
            let value = body.push(Node {
                opcode: "alloca",
                block: Some(Block(0)),
                name,
                ..Node::new(op, body[alloca].ty, body[alloca].at)
            });
            let fragment = Some((8 * offset as u32, 8 * size as u32));
            body.bindings.extend(variable.map(|variable| Binding {
                value,
                variable,
                is_address: true,
                fragment,
            }));
            slots.insert(offset, value);
        }
        for (access, offset) in self.accesses {
            let pointer = body[access].operands.range().end - 1;
            body.operands[pointer] = slots[&offset];
        }
        for (clearing, bytes) in self.clearings {
            let store = |(offset, &slot): (&u64, &Id)| {
                let ty = self.fields[offset].0;
                let (key, op) = if ty.is_scalar() {
                    (ConstantKey::Bits(0), Op::Constant(0))
                } else {
                    (ConstantKey::Text("zeroinitializer"), Op::Pure)
                };
                let zero = body.constant(key, Node::new(op, ty, 0));
                let operands = Span::append(&mut body.operands, [zero, slot]);
                body.push(Node {
                    opcode: "store",
                    block: body[clearing].block,
                    operands,
                    ..Node::new(Op::Store, Type::Void, 0)
                })
            };
            replaced.insert(clearing, slots.range(bytes).map(store).collect());
        }
        replaced.extend(self.idle.into_iter().map(|it| (it, Vec::new())));
        replaced.insert(alloca, slots.into_values().collect());
    }
}
