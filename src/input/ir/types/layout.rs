//! Sizes, alignments and field offsets. A type has none if it is opaque, scalable, recursive, or larger
//! than 2^64 bytes.

use super::{Float, Shape, Type, Types};

/// In bytes.
pub(super) struct Layout {
    store_size: u64,
    alignment: u64,
    field_offsets: Box<[u64]>,
}

impl Types {
    /// How many bytes a store of the type writes.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        match self.scalar_bits(ty) {
            Some(bits) => Some(bits.div_ceil(8)),
            None => Some(self.layout(ty)?.store_size),
        }
    }

    /// How many bytes a store of a scalable vector writes, for each unit of `vscale`.
    pub fn scalable_size(&self, ty: Type) -> Option<u64> {
        let Shape::Vector { length, element, scalable: true } = *self.shape(ty)? else { return None };
        Some(length.checked_mul(self.scalar_bits(element)?)?.div_ceil(8))
    }

    /// The distance between two elements of an array of the type.
    pub fn allocation_size(&self, ty: Type) -> Option<u64> {
        self.store_size(ty)?.checked_next_multiple_of(self.alignment(ty)?)
    }

    /// The alignment that the ABI asks for.
    pub fn alignment(&self, ty: Type) -> Option<u64> {
        Some(match ty {
            Type::Integer(bits) => self.data_layout.integer_alignment(bits.into()),
            Type::Float(_) => self.data_layout.float_alignment(self.scalar_bits(ty)?),
            Type::Pointer(space) => self.data_layout.pointer(space).alignment,
            _ => self.layout(ty)?.alignment,
        })
    }

    pub fn field_offset(&self, ty: Type, field: u64) -> Option<u64> {
        self.layout(ty)?.field_offsets.get(usize::try_from(field).ok()?).copied()
    }

    pub fn scalar_bits(&self, ty: Type) -> Option<u64> {
        Some(match ty {
            Type::Integer(bits) => bits.into(),
            Type::Pointer(space) => self.data_layout.pointer(space).bits.into(),
            Type::Float(Float::Half | Float::Bfloat) => 16,
            Type::Float(Float::Single) => 32,
            Type::Float(Float::Double) => 64,
            Type::Float(Float::Extended) => 80,
            Type::Float(Float::Quad | Float::DoubleDouble) => 128,
            _ => return None,
        })
    }

    fn layout(&self, ty: Type) -> Option<&Layout> {
        let (table, index) = self.locate(ty)?;
        table.layouts[index].as_ref()
    }

    /// The layout of a shape whose members have theirs.
    pub(super) fn lay_out(&self, shape: &Shape) -> Option<Layout> {
        let (store_size, alignment) = match *shape {
            Shape::Array { length, element } => {
                (length.checked_mul(self.allocation_size(element)?)?, self.alignment(element)?)
            }
            Shape::Vector { length, element, scalable: false } => {
                let bits = length.checked_mul(self.scalar_bits(element)?)?;
                (bits.div_ceil(8), self.data_layout.vector_alignment(bits))
            }
            Shape::Struct { ref fields, packed } => return self.lay_out_struct(fields, packed),
            _ => return None,
        };
        Some(Layout { store_size, alignment, field_offsets: Box::default() })
    }

    fn lay_out_struct(&self, fields: &[Type], packed: bool) -> Option<Layout> {
        let (mut end, mut widest) = (0u64, 1);
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let alignment = if packed { 1 } else { self.alignment(field)? };
            let offset = end.checked_next_multiple_of(alignment)?;
            offsets.push(offset);
            end = offset.checked_add(self.allocation_size(field)?)?;
            widest = widest.max(alignment);
        }
        Some(Layout {
            store_size: end.checked_next_multiple_of(widest)?,
            alignment: if packed { 1 } else { widest.max(self.data_layout.aggregate_alignment) },
            field_offsets: offsets.into(),
        })
    }

    /// Lays out all of a module's types, members first. Named structs can nest without bound, hence the stack.
    pub(super) fn lay_out_all(&mut self) {
        let mut seen = vec![false; self.shapes.len()];
        let mut stack: Vec<_> = (0..self.shapes.len()).map(|index| (index, false)).collect();
        while let Some((index, members_done)) = stack.pop() {
            if members_done {
                self.layouts[index] = self.lay_out(&self.shapes[index]);
            } else if !std::mem::replace(&mut seen[index], true) {
                stack.push((index, true));
                let members = match &self.shapes[index] {
                    Shape::Array { element, .. } => std::slice::from_ref(element),
                    Shape::Struct { fields, .. } => fields,
                    _ => &[],
                };
                stack.extend(members.iter().filter_map(|&member| Some((self.locate(member)?.1, false))));
            }
        }
    }
}
