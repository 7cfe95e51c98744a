//! `getelementptr`, as a base, a constant offset and scaled indices.

use smallvec::SmallVec;

use super::Lowering;
use crate::algebra::bits::signed;
use crate::facts::Flag;
use crate::ir::body::{Flags, Id};
use crate::ir::error::{Result, fail};
use crate::ir::types::{Shape, Type};

/// What one index adds to the address.
enum Step {
    Field { offset: u64 },
    Element { size: u64 },
}

/// The sum of a `getelementptr`'s steps.
struct Offset {
    constant: i128,
    /// The position, the index and its scale.
    terms: SmallVec<[(u32, Id, u64); 2]>,
    flags: Flags,
}

impl Lowering<'_, '_> {
    pub(super) fn gep(&mut self, id: Id, source: Type) -> Result<()> {
        let (base, indices) = (self.body.operands(id)[0], &self.body.operands(id)[1..]);
        let Some(offset) = self.offset(id, source, indices)? else {
            self.derived_pointer(id, base);
            self.opaque_uses(id, indices);
            if let (Some(scale), &[index]) = (self.body.types.scalable_size(source), indices)
                && scale.is_power_of_two()
                && self.body[id].ty.is_pointer()
                && self.is_scalar(index)
            {
                let row = (self.value(id), self.value(base), self.value(index), scale);
                self.facts.scalable_gep.push(row);
            }
            return Ok(());
        };
        let (value, base) = (self.value(id), self.value(base));
        self.facts.gep.push((value, base, offset.constant));
        self.flags(value, offset.flags);
        for (position, index, scale) in offset.terms {
            if scale == 0 {
                self.opaque_uses(id, &[index]);
            } else {
                let index = self.value(index);
                self.facts.gep_index.push((value, position, index, scale));
            }
        }
        Ok(())
    }

    /// `None` if a size is not a known constant.
    fn offset(&self, id: Id, source: Type, indices: &[Id]) -> Result<Option<Offset>> {
        let (body, node) = (self.body, &self.body[id]);
        let Type::Pointer(space) = node.ty else { return Ok(None) };
        let width = body.types.data_layout.pointer(space).index_width;
        let mut offset = Offset { constant: 0, terms: SmallVec::new(), flags: node.flags };
        let mut ty = source;
        for (position, &index) in (0..).zip(indices) {
            let step;
            (step, ty) = match position {
                0 => (body.types.allocation_size(ty).map(|size| Step::Element { size }), ty),
                _ => self.step_into(id, ty, index)?,
            };
            let Some(index_width) = body[index].ty.width() else { return Ok(None) };
            let constant = body.bits(index).map(|bits| signed(bits, index_width.min(width)));
            let (count, size) = match (step, constant) {
                (Some(Step::Field { offset }), _) => (Some(1), offset),
                (_, Some(0)) => continue,
                (None, _) => return Ok(None),
                (Some(Step::Element { size }), count) => (count, size),
            };
            // LLVM's flags speak of the size cut to the index width.
            if signed(size.into(), width) != size.into() {
                offset.flags = Flags::default();
            }
            let Some(count) = count else {
                offset.terms.push((position, index, size));
                continue;
            };
            let sum = count.checked_mul(size.into()).and_then(|bytes| offset.constant.checked_add(bytes));
            let Some(sum) = sum else { return Ok(None) };
            offset.constant = sum;
            // `nuw` reads each offset as unsigned, which the one signed sum cannot show.
            if count < 0 || signed(sum as u128, width) != sum {
                offset.flags.remove(Flag::Nuw);
            }
        }
        Ok(Some(offset))
    }

    /// The step that an index takes within an aggregate, and the type that it arrives at.
    fn step_into(&self, id: Id, ty: Type, index: Id) -> Result<(Option<Step>, Type)> {
        let types = &self.body.types;
        let element_step = |element| types.allocation_size(element).map(|size| Step::Element { size });
        let complain =
            |problem: &str| fail(self.body[id].at, format!("`getelementptr` {problem} `{}`", types.show(ty)));
        match types.shape(ty) {
            Some(&Shape::Array { element, .. }) => Ok((element_step(element), element)),
            // The lanes of a vector are packed, so they lie as in an array only if they need no padding.
            Some(&Shape::Vector { element, .. }) => {
                let is_unpadded =
                    types.allocation_size(element).map(|size| 8 * size) == types.scalar_bits(element);
                Ok((element_step(element).filter(|_| is_unpadded), element))
            }
            Some(Shape::Struct { .. }) => {
                let field = self.body.bits(index).and_then(|bits| u64::try_from(bits).ok());
                let Some((field, member)) = field.and_then(|field| Some((field, types.member(ty, field)?)))
                else {
                    return complain("needs a constant that names a field of");
                };
                Ok((types.field_offset(ty, field).map(|offset| Step::Field { offset }), member))
            }
            _ => complain("cannot index into"),
        }
    }
}
