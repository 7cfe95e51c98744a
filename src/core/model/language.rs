//! What the source language declares of arrays: subscripts with their extents, and Fortran's descriptors.

use super::{Access, Function, Value, rows_with};
use crate::algebra::{Atom, Expr};
use crate::facts::SourceLanguage;

/// The first dimension of a descriptor starts here, and each has as many bytes.
const DIMENSION_BYTES: u128 = 24;

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub rank: usize,
    /// In bytes.
    pub element: u64,
}

/// What a descriptor has for each dimension, in this order.
#[derive(Clone, Copy, PartialEq)]
pub enum Inquiry {
    Lower,
    Extent,
    Stride,
}

impl<'a> Function<'a> {
    pub fn language(&self) -> Option<SourceLanguage> {
        self.facts.source_language.first().map(|row| row.0)
    }

    pub fn is_fortran(&self) -> bool {
        self.language() == Some(SourceLanguage::Fortran)
    }
}

impl<'a> Value<'a> {
    /// If this is the address of an array, read from its descriptor.
    pub fn descriptor(self) -> Option<Descriptor> {
        let &(_, rank, element) = rows_with(&self.function.facts.descriptor, self.id, |row| row.0).first()?;
        Some(Descriptor { rank: rank.min(15) as usize, element })
    }

    pub fn is_exclusive_array(self) -> bool {
        self.function.facts.exclusive_array.binary_search(&(self.id,)).is_ok()
    }

    /// What the atom reads of this array's descriptor, and of which dimension, from 0.
    pub fn inquiry(self, atom: Atom<'a>) -> Option<(Inquiry, usize)> {
        let (rank, load) = (self.descriptor()?.rank, self.function.value_behind(atom)?);
        let place = |it: Value<'a>| Some(self.function.without_reloads(it.loaded_from()?));
        let (start, own) = (place(self)?, place(load)?);
        let offset = Some(own).filter(|it| it.width() == start.width())?.offset_from(start)?;
        let dimension =
            usize::try_from(offset / DIMENSION_BYTES).ok()?.checked_sub(1).filter(|&it| it < rank)?;
        Some((
            [Inquiry::Lower, Inquiry::Extent, Inquiry::Stride][(offset % DIMENSION_BYTES / 8) as usize],
            dimension,
        ))
    }
}

impl<'a> Access<'a> {
    /// Each subscript on the way to the address, with the extent that it may not leave.
    pub fn declared_subscripts(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let function = self.block.function;
        let argument = self
            .pointer
            .gep()
            .filter(|it| self.pointer.is_added() && it.1 >= 0 && self.pointer.indices().next().is_none());
        let pointer = argument.map_or(self.pointer, |it| it.0);
        let is_touched = self.is_forward() && (self.by_call.is_some() || self.least_size > 0);
        let rows = rows_with(&function.facts.declared_subscript, pointer.id, |row| row.0);
        rows.iter().filter(move |_| is_touched).map(|row| (function.value(row.1), function.value(row.2)))
    }

    /// Whether a step of this many bytes leads to the next or the previous element. In a Fortran array with a
    /// descriptor, those are along the first dimension.
    pub fn is_next_door(self, step: Expr<'a>) -> bool {
        let is_first_stride = |stride: Expr<'a>| {
            let arrays = self.address.atoms().filter_map(|it| self.block.function.value_behind(it));
            arrays
                .into_iter()
                .any(|array| stride.as_atom().and_then(|it| array.inquiry(it)) == Some((Inquiry::Stride, 0)))
        };
        match step.signed_constant() {
            Some(bytes) => self.size().is_some_and(|size| bytes.unsigned_abs() == size.into()),
            None => is_first_stride(step) || is_first_stride(-step),
        }
    }
}
