//! What the source calls values, by their debug records.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use crate::facts::{SourceLanguage, Symbol, Value};
use crate::ir::body::{Binding, Op};
use crate::ir::error::Result;
use crate::ir::metadata::{Field, Node, Reference};
use crate::ir::source_types::{Pointer, Sought};
use crate::ir::syntax::readable;

/// Something in the source that a value is, or is the address of.
#[derive(Clone, Copy)]
pub struct Source {
    /// `None` for a load that only its designator names.
    pub name: Option<Symbol>,
    pub pointer: Option<Pointer>,
}

pub type Sources = FxHashMap<Value, Source>;

impl Lowering<'_, '_> {
    pub(super) fn variables(&mut self) -> Result<Sources> {
        let mut sources = Sources::default();
        let bindings = &self.body.bindings;
        // Of several variables the first is kept, and a whole one before a part.
        let (parts, wholes): (Vec<&Binding>, Vec<_>) =
            bindings.iter().partition(|it| it.fragment.is_some() && self.body[it.value].op != Op::Argument);
        for binding in wholes.into_iter().chain(parts) {
            // Constants are shared, so they are no variable's own.
            let value = self.values[binding.value.index()].filter(|_| self.body[binding.value].is_local());
            let is_slot = matches!(self.body[binding.value].op, Op::Alloca { .. });
            // A slot is better known as itself than as a pointer that holds its address.
            let is_better = |known: &Source| {
                is_slot && binding.is_address && !matches!(known.pointer, Some(Pointer::Address(_)))
            };
            let Some(value) = value.filter(|value| sources.get(value).is_none_or(is_better)) else {
                continue;
            };
            if !self.is_handed_to_callee(binding)? {
                let whole =
                    self.variable_source(binding.variable, binding.is_address || binding.fragment.is_some())?;
                let source = binding.fragment.map_or(whole, |bits| self.part_of(whole?, bits));
                sources.extend(source.map(|source| (value, source)));
            }
        }
        for binding in bindings
            .iter()
            .filter(|it| self.body[it.value].op == Op::Phi && it.fragment.is_some_and(|it| it.0 == 0))
        {
            if let Some((value, variable)) =
                self.values[binding.value.index()].zip(self.counter_of_range(binding.variable)?)
            {
                let source = self.variable_source(variable, false)?;
                sources.extend(source.map(|source| (value, source)));
            }
        }
        for index in 0..self.facts.global.len() {
            let (value,) = self.facts.global[index];
            sources.extend(self.global_source(value)?.map(|source| (value, source)));
        }
        Ok(sources)
    }

    /// The values of variables that have others too. A load among them is better known by what it reads.
    pub(super) fn passing_values(&self) -> FxHashSet<Value> {
        let bindings = || self.body.bindings.iter().filter(|it| !it.is_address && it.fragment.is_none());
        let counts = bindings().map(|it| (it.variable, it.value)).unique().counts_by(|it| it.0);
        bindings()
            .filter(|it| counts[&it.variable] > 1)
            .filter_map(|it| self.values[it.value.index()])
            .collect()
    }

    /// The `i` of Rust's `for i in a..b`, given the range. The record of `i` itself is often lost with an empty block.
    fn counter_of_range(&self, range: Reference) -> Result<Option<Reference>> {
        let (metadata, range) = (&self.module.metadata, self.module.metadata.node(range)?);
        let name = |field: Field<'_>| field.node().and_then(|it| metadata.node(it).ok()?.get("name").text());
        let is_range = range.get("name").text() == Some("iter")
            && name(range.get("type")).is_some_and(|it| it.starts_with("Range"));
        let Some(subprogram) = self.subprogram.filter(|_| is_range) else { return Ok(None) };
        let Some(locals) = metadata.node(subprogram)?.get("retainedNodes").node() else { return Ok(None) };
        let outer_scope = |local: Reference| {
            metadata.node(metadata.node(local).ok()?.get("scope").node()?).ok()?.get("scope").node()
        };
        Ok(metadata
            .node(locals)?
            .fields()
            .filter_map(Field::node)
            .find(|&it| outer_scope(it) == range.get("scope").node()))
    }

    /// A parameter of an inlined function names only what that function makes of it.
    fn is_handed_to_callee(&self, binding: &Binding) -> Result<bool> {
        let variable = self.module.metadata.node(binding.variable)?;
        let is_parameter = variable.get("arg").integer::<u32>().is_some();
        Ok(is_parameter
            && variable.get("scope").node() != self.subprogram
            && self.body[binding.value].op != Op::Phi)
    }

    pub(super) fn is_made_up(&self, name: &str) -> bool {
        match self.language {
            Some(SourceLanguage::Rust) => name == "iter",
            Some(SourceLanguage::Cpp) => {
                ["__range", "__begin", "__end"].iter().any(|it| name.starts_with(it))
            }
            _ => name.starts_with('.') || name.starts_with("__vla_expr"),
        }
    }

    fn variable_source(&mut self, variable: Reference, is_address: bool) -> Result<Option<Source>> {
        let node = self.module.metadata.node(variable)?;
        let Some(name) = node.get("name").text().filter(|name| !name.is_empty() && !self.is_made_up(name))
        else {
            return Ok(None);
        };
        let pointer = node.get("type").node().map(if is_address { Pointer::Address } else { Pointer::Value });
        let is_hidden = self.is_hidden_variable(&node)?;
        Ok((!is_hidden)
            .then(|| Source { name: Some(self.facts.symbols.get_or_intern(readable(name))), pointer }))
    }

    fn part_of(&mut self, whole: Source, (offset, size): (u32, u32)) -> Option<Source> {
        let sought = Sought { offset: (offset / 8).into(), size: Some((size / 8).into()), scale: 0 };
        let path = self.source_types().path(whole.pointer?, sought).filter(|it| it.dimensions.is_empty())?;
        Some(Source { name: Some(self.spelled(&path.text, whole.name?)), pointer: path.target })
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
}
