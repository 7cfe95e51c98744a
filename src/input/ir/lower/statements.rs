//! The variables, loop statements and OpenMP constructs of a function whose source text is known.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::facts::{SourceLanguage, VariableKind};
use crate::ir::body::Op;
use crate::ir::error::Result;
use crate::ir::metadata::Reference;
use crate::ir::outline::Construct;
use crate::ir::syntax::readable;

/// Types and scopes are followed through this many nodes.
const MAX_LINKS: usize = 64;

impl Lowering<'_, '_> {
    pub(super) fn state_source(&mut self) -> Result<()> {
        let (Some(outline), Some(&(start,))) = (self.module.outline, self.facts.function_location.first())
        else {
            return Ok(());
        };
        let ((_, file, first, _, within), facts) = (self.facts.location[start.index()], &mut self.facts);
        if Path::new(facts.symbols.resolve(&file)).file_name() != Some(outline.file.as_ref()) {
            return Ok(());
        }
        let own = facts.location.iter().filter(|row| row.1 == file && row.4 == within);
        let lines = first..=own.map(|row| row.2).max().unwrap_or(first);
        for it in outline.loops.iter().filter(|it| lines.contains(&it.line)) {
            facts.loop_statement.push((it.line, it.column, it.last_line));
            let counter = it.counter.as_ref().map(|it| facts.symbols.get_or_intern(it));
            facts.canonical_loop.extend(counter.map(|counter| (it.line, it.column, counter)));
        }
        if facts.loop_statement.is_empty() {
            return Ok(());
        }
        for (line, column, name) in outline.assignments.iter().filter(|it| lines.contains(&it.0)) {
            facts.assigned_name.push((*line, *column, facts.symbols.get_or_intern(name)));
        }
        for it in
            outline.constructs.iter().filter(|it| lines.contains(&it.line) || it.name == "threadprivate")
        {
            facts.openmp_construct.push((
                it.line,
                it.lines.0,
                it.lines.1,
                facts.symbols.get_or_intern(&it.name),
            ));
            for (clause, argument) in &it.clauses {
                let [clause, argument] = [clause, argument].map(|it| facts.symbols.get_or_intern(it));
                facts.openmp_clause.push((it.line, clause, argument));
            }
        }
        let guards =
            |it: &&Construct| matches!(&it.name[..], "atomic" | "critical") && !lines.contains(&it.line);
        if outline.constructs.iter().find(guards).is_some() {
            facts.openmp_construct.push((u32::MAX, 0, u32::MAX, facts.symbols.get_or_intern("elsewhere")));
        }
        self.state_variables()
    }

    fn state_variables(&mut self) -> Result<()> {
        let (body, mut numbers) = (self.body, FxHashMap::default());
        for it in &body.assignments {
            let Some(number) = self.variable_number(it.variable, &mut numbers)? else { continue };
            let value = it.value.filter(|&id| body[id].is_local() || matches!(body[id].op, Op::Global(_)));
            self.facts
                .variable_value
                .extend(value.and_then(|id| Some((number, it.block, self.values[id.index()]?))));
            let is_merge =
                it.value.is_some_and(|id| body[id].op == Op::Phi && body[id].block == Some(it.block));
            let rows =
                if it.is_merge || is_merge { &mut self.facts.merged } else { &mut self.facts.assigned };
            rows.push((number, it.block));
        }
        let locals = body.bindings.iter().filter(|it| it.is_address);
        let mut cells: Vec<_> =
            locals.filter_map(|it| Some((it.variable, self.values[it.value.index()]?))).collect();
        for &(value,) in &self.facts.global {
            let Op::Global(index) = body[self.nodes[value.index()]].op else { continue };
            let Some(debug) = self.module.globals[index as usize].debug else { continue };
            cells.extend(self.module.metadata.node(debug)?.get("var").node().map(|it| (it, value)));
        }
        for (variable, value) in cells {
            let number = self.variable_number(variable, &mut numbers)?;
            self.facts.variable_address.extend(number.map(|it| (it, value)));
        }
        Ok(())
    }

    /// `None` for a variable of an inlined function, or one that the compiler has made up.
    fn variable_number(
        &mut self,
        variable: Reference,
        numbers: &mut FxHashMap<Reference, Option<u32>>,
    ) -> Result<Option<u32>> {
        if let Some(&known) = numbers.get(&variable) {
            return Ok(known);
        }
        let metadata = &self.module.metadata;
        let node = metadata.node(variable)?;
        let (scope, is_global) = (node.get("scope").node(), node.kind == "DIGlobalVariable");
        let mut around = std::iter::successors(scope, |&it| metadata.node(it).ok()?.get("scope").node());
        let is_own = is_global || around.by_ref().take(MAX_LINKS).any(|it| Some(it) == self.subprogram);
        let is_written = |name: &&str| is_own && !name.is_empty() && !self.is_made_up(name);
        let Some(name) = node.get("name").text().filter(is_written) else {
            return Ok(*numbers.entry(variable).or_default());
        };
        let own_line = node.get("line").integer();
        let is_declared =
            self.module.outline.zip(own_line).is_some_and(|(it, line)| it.declarations.contains(&line));
        let (line, column) = match (scope.map(|it| metadata.node(it)).transpose()?, self.language) {
            _ if is_global => (None, None),
            (_, Some(SourceLanguage::Fortran)) if is_declared => (own_line, None),
            (None, _) => (None, None),
            (Some(scope), _) => (scope.get("line").integer(), scope.get("column").integer()),
        };
        let (number, kind) = (self.facts.variable.len() as u32, self.kind_of(node.get("type").node()));
        let name = self.facts.symbols.get_or_intern(readable(name));
        self.facts.variable.push((number, name, kind, line.unwrap_or(0), column.unwrap_or(0)));
        Ok(*numbers.entry(variable).or_insert(Some(number)))
    }

    fn kind_of(&self, mut ty: Option<Reference>) -> VariableKind {
        let mut is_array = false;
        for _ in 0..MAX_LINKS {
            let Some(node) = ty.and_then(|it| self.module.metadata.node(it).ok()) else { break };
            match (node.get("tag").word().unwrap_or_default(), node.get("encoding").word()) {
                (_, Some(_)) if is_array => return VariableKind::Array,
                (_, Some("DW_ATE_float")) => return VariableKind::Real,
                (_, Some("DW_ATE_boolean")) => return VariableKind::Logical,
                (_, Some("DW_ATE_signed" | "DW_ATE_signed_char")) => return VariableKind::Signed,
                (_, Some("DW_ATE_unsigned" | "DW_ATE_unsigned_char")) => return VariableKind::Unsigned,
                ("DW_TAG_pointer_type", _) if !is_array => return VariableKind::Pointer,
                ("DW_TAG_array_type", _) => is_array = true,
                ("DW_TAG_typedef" | "DW_TAG_const_type" | "DW_TAG_restrict_type", _) => {}
                _ => break,
            }
            ty = node.get("baseType").node();
        }
        VariableKind::Other
    }
}
