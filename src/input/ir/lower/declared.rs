//! What attributes and metadata declare of the function, its arguments, globals and results.

use super::Lowering;
use crate::algebra::bits::mask;
use crate::facts::{Attribute, Property, Value, Width};
use crate::ir::attributes::{Attributes, Mark};
use crate::ir::body::{Attachment, Id, Op};
use crate::ir::error::Result;
use crate::ir::metadata::{Field, Reference};
use crate::ir::module::{FunctionText, Global, GlobalKind, Variable};
use crate::ir::types::Type;

impl Lowering<'_, '_> {
    pub(super) fn function(&mut self, function: &FunctionText) -> Result<()> {
        let name = self.facts.symbols.get_or_intern(function.name());
        self.facts.function.push((name,));
        let signature = self.module.signature(function);
        let marks = signature.attributes.marks;
        self.null_is_valid = marks.has(Mark::NullIsValid);
        let properties = [
            (Mark::MustProgress, Property::MustProgress),
            (Mark::WillReturn, Property::WillReturn),
            (Mark::NullIsValid, Property::NullIsValid),
        ];
        self.facts.property.extend(marks.select(&properties).map(|property| (property,)));
        for (position, parameter) in (0..).zip(&signature.parameters) {
            let value = self.value(Id(position));
            self.facts.argument.push((value, position));
            self.attributes(Id(position), &parameter.attributes);
        }
        self.facts.source_language.extend(self.language.map(|it| (it,)));
        match self.subprogram {
            Some(subprogram) => self.locate_function(subprogram),
            None => Ok(()),
        }
    }

    /// States the attributes of an argument or of a call's result.
    pub(super) fn attributes(&mut self, id: Id, attributes: &Attributes) {
        let (value, ty, marks) = (self.value(id), self.body[id].ty, attributes.marks);
        if marks.has(Mark::Noundef) && ty.is_scalar() {
            self.facts.attribute.push((value, Attribute::Noundef));
        }
        if let Some(range) = attributes.range.as_ref().filter(|range| range.ty == ty) {
            self.range(id, range.low, range.end);
        }
        if !ty.is_pointer() {
            return;
        }
        let of_pointers = [
            (Mark::Noalias, Attribute::Noalias),
            (Mark::Byval, Attribute::Byval),
            (Mark::Nonnull, Attribute::Nonnull),
        ];
        self.facts.attribute.extend(marks.select(&of_pointers).map(|attribute| (value, attribute)));
        self.alignment(value, attributes.alignment);
        let pointee_size = attributes.pointee.and_then(|pointee| self.body.types.store_size(pointee));
        self.dereferenceable(id, attributes.dereferenceable.max(pointee_size.unwrap_or(0)));
        // An `sret` pointer may point into something larger, but a `byval` one is a fresh copy.
        if let Some(pointee) = attributes.pointee.filter(|_| marks.has(Mark::Byval)) {
            let size = self.body.types.allocation_size(pointee);
            self.facts.object_size.extend(size.map(|bytes| (value, bytes)));
        }
    }

    fn alignment(&mut self, value: Value, bytes: u64) {
        if bytes.is_power_of_two() {
            raise(&mut self.facts.alignment, value, bytes);
        }
    }

    /// The relation says that the pointer is not null, which follows only where null cannot be read.
    fn dereferenceable(&mut self, id: Id, bytes: u64) {
        if bytes > 0 && self.body[id].ty == Type::Pointer(0) && !self.null_is_valid {
            let value = self.value(id);
            raise(&mut self.facts.dereferenceable, value, bytes);
        }
    }

    /// States that an integer lies from `low` up to but not including `end`, unless a narrower range is known.
    fn range(&mut self, id: Id, low: u128, end: u128) {
        let Some(width) = self.body[id].ty.width() else { return };
        let wrap = |bits: u128| bits & mask(width);
        if wrap(low) == wrap(end) {
            return;
        }
        let row = (self.value(id), wrap(low), wrap(end.wrapping_sub(1)));
        let span = |(_, low, high): (Value, u128, u128)| wrap(high.wrapping_sub(low));
        match self.facts.declared_range.last_mut() {
            Some(known) if known.0 == row.0 => *known = std::cmp::min_by_key(*known, row, |&row| span(row)),
            _ => self.facts.declared_range.push(row),
        }
    }

    /// Reads `!range`, `!align` or `!dereferenceable`.
    pub(super) fn result_metadata(&mut self, id: Id, kind: Attachment, list: Reference) -> Result<()> {
        let (value, node, list) = (self.value(id), &self.body[id], self.module.metadata.node(list)?);
        let bytes = list.at(0).integer().unwrap_or(0);
        match (kind, node.op, node.ty.width()) {
            (Attachment::Align, Op::Load, _) if node.ty.is_pointer() => self.alignment(value, bytes),
            (Attachment::Dereferenceable, Op::Load, _) => self.dereferenceable(id, bytes),
            (Attachment::Range, Op::Load | Op::Call(_), Some(width)) => {
                let bounds: Option<Vec<u128>> = list.fields().map(Field::integer).collect();
                if let Some((low, end)) = bounds.and_then(|bounds| covering_range(&bounds, width)) {
                    self.range(id, low, end);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn global(&mut self, value: Value, global: &Global) {
        self.facts.global.push((value,));
        if global.is_extern_weak {
            self.facts.attribute.push((value, Attribute::ExternWeak));
        }
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(value, variable, global.is_dso_local),
            GlobalKind::Indirect => self.facts.attribute.push((value, Attribute::Indirect)),
            // A function's address may carry a mode in its low bits, whatever its alignment.
            GlobalKind::Function(_) => {}
        }
    }

    fn variable(&mut self, value: Value, variable: &Variable, is_dso_local: bool) {
        let types = &self.body.types;
        if variable.is_constant {
            self.facts.attribute.push((value, Attribute::Constant));
        }
        let alignment = variable.alignment.or(types.alignment(variable.ty));
        self.facts.alignment.extend(alignment.map(|bytes| (value, bytes)));
        if variable.is_definitive && (is_dso_local || !self.module.semantic_interposition) {
            self.facts.object_size.extend(types.allocation_size(variable.ty).map(|bytes| (value, bytes)));
        }
    }
}

/// Keeps one row for a value, with the largest bound. A value's rows are stated one after the other.
fn raise(rows: &mut Vec<(Value, u64)>, value: Value, bytes: u64) {
    match rows.last_mut() {
        Some(row) if row.0 == value => row.1 = row.1.max(bytes),
        _ => rows.push((value, bytes)),
    }
}

/// The smallest range that covers pairs of a low bound and an end: all but the widest gap between them.
/// `None` unless they go round the integers at most once, in order, as LLVM demands.
fn covering_range(bounds: &[u128], width: Width) -> Option<(u128, u128)> {
    let distance = |from: u128, to: u128| to.wrapping_sub(from) & mask(width);
    let first = *bounds.first()?;
    let in_order = bounds.windows(2).all(|pair| distance(first, pair[0]) < distance(first, pair[1]));
    if !in_order || !bounds.len().is_multiple_of(2) {
        return None;
    }
    let around_gaps = (1..bounds.len()).step_by(2).map(|end| (bounds[(end + 1) % bounds.len()], bounds[end]));
    around_gaps.max_by_key(|&(low, end)| distance(end, low))
}
