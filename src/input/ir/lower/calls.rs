//! Calls: what the call and its callee's declaration promise, taken together.

use super::Lowering;
use super::intrinsics::is_pure;
use crate::facts::{Effect, Flag, Memory, Promise};
use crate::ir::attributes::{Attributes, Effects, Mark, Marks};
use crate::ir::body::{Call, Id, Op};
use crate::ir::error::Result;
use crate::ir::module::Signature;
use crate::ir::types::{Shape, Type};

impl<'a, 't> Lowering<'a, 't> {
    pub(super) fn call(&mut self, id: Id, call: &Call) -> Result<()> {
        let (arguments, callee, bundle_operands) = self.body.call_operands(id, call);
        let signature = self.matching_signature(id, callee, arguments);
        self.opaque_uses(id, bundle_operands);
        self.attributes(id, &call.result_attributes);
        if let Some(signature) = signature {
            self.attributes(id, &signature.result_attributes);
        }
        if self.intrinsic(id, call)? {
            return Ok(());
        }
        self.callee(id, callee);
        self.accumulation(id);
        let mut attributes = self.callee_attributes(id, signature);
        attributes.effects = attributes.effects.union(call.bundle_effects);
        attributes.include(&call.attributes);
        let mut effects = attributes.effects;
        for (position, &argument) in arguments.iter().enumerate() {
            let parameter = signature.and_then(|signature| signature.parameters.get(position));
            let declared = parameter.map_or(Marks::default(), |parameter| parameter.attributes.marks);
            effects = effects.union(self.argument(id, call, position, declared));
            // `Arguments` means the scalar ones, so what lies behind a vector of pointers is `Other`.
            if self.may_hold_pointers(self.body[argument].ty) {
                effects = effects.union(effects.moved(Memory::Arguments, Memory::Other));
            }
        }
        let value = self.value(id);
        self.effects(value, effects);
        if !(attributes.marks.has(Mark::WillReturn) && attributes.marks.has(Mark::NoUnwind)) {
            self.facts.flag.push((value, Flag::MayNotReturn));
        }
        if attributes.marks.has(Mark::ReturnsTwice) || self.body.intrinsic(id) == Some("eh.sjlj.setjmp") {
            self.facts.returns_twice.push((value,));
        }
        // Without `noalias`, the result may be a part of an older and larger object, as that of a pool is.
        let is_fresh = call.result_attributes.marks.has(Mark::Noalias)
            || signature.is_some_and(|it| it.result_attributes.marks.has(Mark::Noalias));
        let factors = attributes.allocation_size.filter(|_| is_fresh && self.body[id].ty.is_pointer());
        let size = factors.and_then(|factors| self.allocation_size(arguments, factors));
        self.facts.object_size.extend(size.map(|bytes| (value, bytes)));
        Ok(())
    }

    /// The callee's declaration, if the call has its type: otherwise its attributes say nothing of the call.
    fn matching_signature(&self, id: Id, callee: Id, arguments: &[Id]) -> Option<&'a Signature<'t>> {
        let Op::Global(index) = self.body[callee].op else { return None };
        self.module.globals[index as usize].signature().filter(|signature| {
            let (given, taken) = (arguments.len(), signature.parameters.len());
            let mut pairs = signature.parameters.iter().zip(arguments);
            signature.result == self.body[id].ty
                && (given == taken || (given > taken && signature.variadic))
                && pairs.all(|(parameter, &given)| parameter.ty == self.body[given].ty)
        })
    }

    fn callee_attributes(&self, id: Id, signature: Option<&Signature>) -> Attributes {
        let mut attributes = signature.map(|signature| signature.attributes.clone()).unwrap_or_default();
        if self.body.intrinsic(id).is_some_and(is_pure) {
            attributes.effects = Effects::NONE;
            attributes.marks.insert(Mark::WillReturn);
            attributes.marks.insert(Mark::NoUnwind);
        }
        attributes
    }

    pub(super) fn callee(&mut self, id: Id, callee: Id) {
        let node = &self.body[callee];
        let name = match node.op {
            Op::Global(index) => self.global_name('@', &self.module.globals[index as usize].name),
            _ if !node.is_local() && node.name.text().is_some() => self.global_name('@', &node.name),
            _ => {
                self.opaque_uses(id, &[callee]);
                self.nameless
            }
        };
        let value = self.value(id);
        self.facts.call.push((value, name));
    }

    /// States an argument and its promises. Returns the effects that passing it has by itself.
    pub(super) fn argument(&mut self, id: Id, call: &Call, position: usize, declared: Marks) -> Effects {
        let (value, argument) = (self.value(id), self.body.operands(id)[position]);
        if !self.is_scalar(argument) {
            self.opaque_uses(id, &[argument]);
            return Effects::NONE;
        }
        let row = (value, position as u32, self.value(argument));
        self.facts.call_argument.push(row);
        let written = call.argument_marks[position];
        let marks = written.union(declared);
        let mut promise = |promise| self.facts.call_promise.push((value, position as u32, promise));
        if marks.has(Mark::Returned) && self.body[argument].ty == self.body[id].ty {
            promise(Promise::Returned);
        }
        if !self.body[argument].ty.is_pointer() {
            return Effects::NONE;
        }
        if marks.has(Mark::Consumed) {
            return Effects::on(Memory::Arguments);
        }
        // The callee gets a copy, and whatever it declares is about that.
        if marks.has(Mark::Byval) {
            [Promise::NoCapture, Promise::NoWrite].into_iter().for_each(promise);
            return Effects::of(Memory::Arguments, Effect::Read);
        }
        if marks.has(Mark::NoCapture) {
            promise(Promise::NoCapture);
        }
        for (mark, effect, kept) in
            [(Mark::NoRead, Effect::Read, Promise::NoRead), (Mark::NoWrite, Effect::Write, Promise::NoWrite)]
        {
            if written.has(mark)
                || (declared.has(mark) && !call.bundle_effects.has(Memory::Arguments, effect))
            {
                promise(kept);
            }
        }
        Effects::NONE
    }

    fn may_hold_pointers(&self, ty: Type) -> bool {
        match self.body.types.shape(ty) {
            Some(Shape::Vector { element, .. }) => element.is_pointer(),
            shape => shape.is_some(),
        }
    }

    fn allocation_size(&self, arguments: &[Id], (size, count): (u32, Option<u32>)) -> Option<u64> {
        let factor = |position: u32| {
            let argument = *arguments.get(position as usize)?;
            let (bits, width) = (self.body.bits(argument)?, self.body[argument].ty.width()?);
            // The attribute does not say whether the argument is signed.
            u64::try_from(bits).ok().filter(|_| bits >> (width - 1) == 0)
        };
        factor(size)?.checked_mul(count.map_or(Some(1), factor)?)
    }
}
