//! What the source calls values: variables by their debug records, and loads by the members that they read.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::facts::{AccessKind, Symbol, UnaryOp, Value};
use crate::ir::body::Op;
use crate::ir::error::Result;
use crate::ir::metadata::{Field, Metadata, Node, Reference};
use crate::ir::syntax::readable;

/// How many typedefs, nested structs or constant offsets are followed.
const MAX_STEPS: usize = 16;

/// A longer path of members, in bytes, helps no reader.
const MAX_LENGTH: usize = 80;

/// Something in the source that a value is, or is the address of.
#[derive(Clone, Copy)]
struct Source {
    name: Symbol,
    ty: Option<Reference>,
    is_address: bool,
}

/// What follows a source's name to name a part of it, such as `->size.x`, and the type of that part.
type Path = Option<(String, Option<Reference>)>;

type Found<'m, 't> = Option<Cow<'m, Node<'t>>>;
type Sources = FxHashMap<Value, Source>;

impl Lowering<'_, '_> {
    pub(super) fn source_names(&mut self) -> Result<()> {
        let mut sources = FxHashMap::default();
        for binding in &self.body.bindings {
            // Constants are shared, so they are no variable's own. Of several variables the first is kept.
            let value = self.values[binding.value.index()].filter(|_| self.body[binding.value].is_local());
            let is_slot = matches!(self.body[binding.value].op, Op::Alloca { .. });
            // A slot is better known as itself than as a pointer that holds its address.
            let is_better = |known: &Source| is_slot && binding.is_address && !known.is_address;
            if let Some(value) = value.filter(|value| sources.get(value).is_none_or(is_better)) {
                let source =
                    match (self.variable_source(binding.variable, binding.is_address)?, binding.fragment) {
                        (Some(whole), Some(bits)) => self.part_of(whole, bits)?,
                        (whole, _) => whole,
                    };
                sources.extend(source.map(|source| (value, source)));
            }
        }
        for index in 0..self.facts.global.len() {
            let (value,) = self.facts.global[index];
            sources.extend(self.global_source(value)?.map(|source| (value, source)));
        }
        if !sources.is_empty() {
            self.name_loads(&mut sources, &self.passing_values())?;
        }
        self.facts.source_name.extend(sources.into_iter().map(|(value, source)| (value, source.name)));
        self.facts.source_name.sort_unstable_by_key(|row| row.0);
        Ok(())
    }

    /// The values of variables that have others too. A load among them is better known by its member.
    fn passing_values(&self) -> FxHashSet<Value> {
        let bindings = || self.body.bindings.iter().filter(|it| !it.is_address && it.fragment.is_none());
        let counts = bindings().map(|it| (it.variable, it.value)).unique().counts_by(|it| it.0);
        bindings()
            .filter(|it| counts[&it.variable] > 1)
            .filter_map(|it| self.values[it.value.index()])
            .collect()
    }

    fn variable_source(&mut self, variable: Reference, is_address: bool) -> Result<Option<Source>> {
        let node = self.module.metadata.node(variable)?;
        if self.is_hidden_variable(&node)? {
            return Ok(None);
        }
        // flang starts the names of its own temporaries with a dot.
        let name = node.get("name").text().filter(|name| !name.is_empty() && !name.starts_with('.'));
        let name = name.map(|name| self.facts.symbols.get_or_intern(readable(name)));
        Ok(name.map(|name| Source { name, ty: node.get("type").node(), is_address }))
    }

    fn part_of(&mut self, whole: Source, (offset, size): (u32, u32)) -> Result<Option<Source>> {
        let found =
            path(&self.module.metadata, Source { is_address: true, ..whole }, offset.into(), size.into())?;
        Ok(found.map(|(path, ty)| {
            let name = format!("{}{path}", self.facts.symbols.resolve(&whole.name));
            Source { name: self.facts.symbols.get_or_intern(name), ty, is_address: false }
        }))
    }

    /// `this` has no file but that of its function.
    fn is_hidden_variable(&self, variable: &Node<'_>) -> Result<bool> {
        let file = match (variable.get("file").node(), variable.get("scope").node()) {
            (None, Some(scope)) if self.module.hides_system_code() => {
                self.module.metadata.node(scope)?.get("file").node()
            }
            (file, _) => file,
        };
        self.module.is_system_file(file)
    }

    fn global_source(&mut self, value: Value) -> Result<Option<Source>> {
        let metadata = &self.module.metadata;
        let Op::Global(index) = self.body[self.nodes[value.index()]].op else { return Ok(None) };
        let Some(debug) = self.module.globals[index as usize].debug else { return Ok(None) };
        let node = metadata.node(debug)?;
        match (node.get("var").node(), node.get("expr").node()) {
            (Some(variable), Some(expression)) if metadata.is_empty_expression(expression) => {
                self.variable_source(variable, true)
            }
            _ => Ok(None),
        }
    }

    /// Names the loads at a constant offset from a named pointer. Those are named pointers in their turn.
    fn name_loads(&mut self, sources: &mut Sources, passing: &FxHashSet<Value>) -> Result<()> {
        let facts = &mut self.facts;
        let mut bases = vec![None; self.nodes.len()];
        facts.gep.iter().for_each(|&(value, base, offset)| bases[value.index()] = Some((base, offset)));
        facts.gep_index.iter().for_each(|row| bases[row.0.index()] = None);
        for &(value, _, operand) in facts.unary.iter().filter(|row| row.1 == UnaryOp::Copy) {
            bases[value.index()] = Some((operand, 0));
        }
        let named_base = |sources: &Sources, mut pointer: Value| {
            let mut offset = 0i128;
            for _ in 0..MAX_STEPS {
                if let Some(&source) = sources.get(&pointer) {
                    return Some((source, u64::try_from(offset).ok()?));
                }
                let (base, step) = bases[pointer.index()]?;
                (pointer, offset) = (base, offset.checked_add(step)?);
            }
            None
        };
        let mut paths = FxHashMap::<_, Path>::default();
        for &(load, _, pointer) in facts.access.iter().filter(|row| row.1 == AccessKind::Load) {
            let ty = self.body[self.nodes[load.index()]].ty;
            let is_open = !sources.contains_key(&load) || !ty.is_pointer() && passing.contains(&load);
            let size = self.body.types.store_size(ty).filter(|_| ty.is_scalar() && is_open);
            let (Some(size), Some((source, offset))) = (size, named_base(sources, pointer)) else { continue };
            let key = (source.ty, source.is_address, offset, size);
            if let Entry::Vacant(entry) = paths.entry(key) {
                let [offset, size] = [offset, size].map(|bytes| 8 * u128::from(bytes));
                entry.insert(path(&self.module.metadata, source, offset, size)?);
            }
            let Some((path, ty)) = &paths[&key] else { continue };
            let name = format!("{}{path}", facts.symbols.resolve(&source.name));
            if name.len() <= MAX_LENGTH {
                let name = facts.symbols.get_or_intern(name);
                sources.insert(load, Source { name, ty: *ty, is_address: false });
            }
        }
        Ok(())
    }
}

/// The way from a source to the scalar that has exactly these bits of what it points to.
fn path(metadata: &Metadata, source: Source, mut offset: u128, size: u128) -> Result<Path> {
    let (mut ty, mut separator) = (source.ty, ".");
    if !source.is_address {
        let Some(pointer) = underlying(metadata, ty)? else { return Ok(None) };
        separator = match tag(&pointer) {
            "DW_TAG_pointer_type" => "->",
            "DW_TAG_reference_type" | "DW_TAG_rvalue_reference_type" => ".",
            _ => return Ok(None),
        };
        ty = pointer.get("baseType").node();
    }
    let mut path = String::new();
    for _ in 0..MAX_STEPS {
        let Some(node) = underlying(metadata, ty)? else { break };
        if !matches!(tag(&node), "DW_TAG_structure_type" | "DW_TAG_class_type") {
            let is_scalar = node.kind != "DICompositeType" || tag(&node) == "DW_TAG_enumeration_type";
            let is_whole = offset == 0 && node.get("size").integer().is_none_or(|bits: u128| bits == size);
            return Ok((is_scalar && is_whole && separator != "->").then_some((path, ty)));
        }
        let Some(member) = member_at(metadata, &node, offset)? else { break };
        offset -= member.get("offset").integer().unwrap_or(0);
        ty = member.get("baseType").node();
        // A base class or an anonymous struct lends its members to the outer one.
        if let Some(name) = member.get("name").text() {
            path.extend([std::mem::replace(&mut separator, "."), &readable(name)]);
        }
    }
    Ok(None)
}

fn tag<'t>(node: &Node<'t>) -> &'t str {
    if let Field::Word(tag) = node.get("tag") { tag } else { "" }
}

/// The type behind typedefs and qualifiers.
fn underlying<'m, 't>(metadata: &'m Metadata<'t>, mut ty: Option<Reference>) -> Result<Found<'m, 't>> {
    for _ in 0..MAX_STEPS {
        let Some(node) = ty.map(|ty| metadata.node(ty)).transpose()? else { break };
        match tag(&node) {
            "DW_TAG_typedef"
            | "DW_TAG_const_type"
            | "DW_TAG_volatile_type"
            | "DW_TAG_restrict_type"
            | "DW_TAG_atomic_type" => ty = node.get("baseType").node(),
            _ => return Ok(Some(node)),
        }
    }
    Ok(None)
}

/// The member or base class that holds the bit at `offset`, unless it is a bit field.
fn member_at<'m, 't>(metadata: &'m Metadata<'t>, aggregate: &Node, offset: u128) -> Result<Found<'m, 't>> {
    let Some(elements) = aggregate.get("elements").node() else { return Ok(None) };
    let mut base_class = None;
    for element in metadata.node(elements)?.fields().filter_map(Field::node) {
        let member = metadata.node(element)?;
        let Some(within) = offset.checked_sub(member.get("offset").integer().unwrap_or(0)) else { continue };
        match tag(&member) {
            "DW_TAG_member" if member.get("size").integer().is_some_and(|bits: u128| within < bits) => {
                let is_bit_field = member.get("extraData") != Field::Word("null");
                return Ok((!is_bit_field).then_some(member));
            }
            "DW_TAG_inheritance" => {
                let class = underlying(metadata, member.get("baseType").node())?;
                if class.and_then(|class| class.get("size").integer()).is_some_and(|bits: u128| within < bits)
                {
                    base_class = Some(member);
                }
            }
            _ => {}
        }
    }
    Ok(base_class)
}
