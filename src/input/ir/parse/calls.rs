//! `call`, `invoke` and `callbr`.

use smallvec::SmallVec;

use super::Parser;
use crate::ir::attributes::{AttributeParser, Effects, Marks, Place};
use crate::ir::body::{Call, ConstantKey, Id, Node, Op};
use crate::ir::error::{Result, fail};
use crate::ir::syntax::{Kind, Name};
use crate::ir::types::{Shape, Type};

impl<'t> Parser<'_, 't> {
    /// Reads what follows the opcode, and tells whether that is an instruction rather than debug information.
    pub(super) fn call(&mut self, node: &mut Node<'t>) -> Result<bool> {
        let result = self.attributes(Place::Result)?;
        let written_type = self.parse_type()?;
        node.ty = match self.body.types.shape(written_type) {
            Some(Shape::Function { result, .. }) => *result,
            _ => written_type,
        };
        if let (Some(kind), "call", Type::Void) =
            (self.cursor.token.text.strip_prefix("@llvm.dbg."), node.opcode, node.ty)
        {
            self.cursor.advance();
            self.debug_operands(kind)?;
            self.attributes(Place::Trailing)?;
            return Ok(false);
        }
        let callee =
            self.callee(result.address_space.unwrap_or(self.body.types.data_layout.program_space))?;
        let argument_marks = self.arguments()?;
        self.check_arguments(written_type, node.at)?;
        self.pending.push(callee);
        let AttributeParser { mut attributes, groups, .. } = self.attributes(Place::Trailing)?;
        for group in groups.iter().filter_map(|number| self.module.attribute_groups.get(number)) {
            attributes.include(group);
        }
        let (bundle_effects, separate_storage) = self.bundles()?;
        if node.opcode != "call" {
            self.cursor.expect_word("to")?;
            self.target()?;
            if node.opcode == "invoke" { self.unwind_target(node) } else { self.target_list() }?;
        }
        node.op = Op::Call(self.body.calls.len() as u32);
        let result_attributes = result.attributes;
        let call = Call { attributes, result_attributes, argument_marks, bundle_effects, separate_storage };
        self.body.calls.push(call);
        Ok(true)
    }

    fn attributes(&mut self, place: Place) -> Result<AttributeParser> {
        AttributeParser::parse(&mut self.cursor, &mut self.body.types, place)
    }

    fn callee(&mut self, address_space: u32) -> Result<Id> {
        let (token, ty) = (self.cursor.token, Type::Pointer(address_space));
        if self.cursor.eat_word("asm") {
            while self.cursor.eat_kind(Kind::Word).is_some() {}
            self.cursor.string()?;
            self.cursor.expect(b',')?;
            self.cursor.string()?;
            return Ok(self.inexpressible(ty, token.at));
        }
        if self.cursor.eat_kind(Kind::Global).is_none() {
            self.record(token.at, |source, _| source.last_type = 0..0);
            return self.value(ty);
        }
        // An intrinsic needs no declaration.
        if token.text.starts_with("@llvm.") && !self.module.global_indices.contains_key(&Name::of(token)) {
            let node = Node { name: Name::of(token), ..Node::new(Op::Pure, ty, token.at) };
            return Ok(self.body.constant(ConstantKey::Text(token.text), node));
        }
        let callee = self.global(token, Type::Unknown)?;
        if let Op::Global(index) = self.body[callee].op {
            let name = &self.module.globals[index as usize].name;
            if self.body[callee].name == Name::None
                && name.text().is_some_and(|text| text.starts_with("llvm."))
            {
                self.body.nodes[callee.index()].name = name.clone();
            }
        }
        Ok(callee)
    }

    fn arguments(&mut self) -> Result<SmallVec<[Marks; 8]>> {
        self.cursor.expect(b'(')?;
        let mut marks = SmallVec::new();
        while self.cursor.next_item(marks.is_empty(), b')')? {
            // A `musttail` call passes its caller's variable arguments on.
            if self.cursor.eat_kind(Kind::Ellipsis).is_some() {
                self.cursor.expect(b')')?;
                break;
            }
            let ty = self.parse_type()?;
            let is_bare = ty == Type::Metadata || self.cursor.token.kind != Kind::Word;
            marks.push(if is_bare {
                Marks::default()
            } else {
                self.attributes(Place::Parameter)?.attributes.marks
            });
            self.operand(ty)?;
        }
        Ok(marks)
    }

    /// Holds the arguments against the call's function type, if it spells one out.
    fn check_arguments(&self, written_type: Type, at: usize) -> Result<()> {
        let Some(Shape::Function { parameters, variadic, .. }) = self.body.types.shape(written_type) else {
            return Ok(());
        };
        let (given, taken) = (self.pending.len(), parameters.len());
        if given < taken || (given > taken && !variadic) {
            return fail(at, format!("the call has {given} arguments where its type takes {taken}"));
        }
        match self.pending.iter().zip(parameters).find(|&(&argument, &ty)| self.body[argument].ty != ty) {
            Some((&argument, &ty)) => self.mismatch(at, "an argument", self.body[argument].ty, ty),
            None => Ok(()),
        }
    }

    /// `[ "tag"(i32 %x), ... ]`: returns what the bundles let the callee do, and the separate pairs.
    fn bundles(&mut self) -> Result<(Effects, Vec<u32>)> {
        let (mut effects, mut separate, first) = (Effects::NONE, Vec::new(), self.pending.len());
        if !self.cursor.eat(b'[') {
            return Ok((effects, separate));
        }
        let mut is_first = true;
        while self.cursor.next_item(std::mem::take(&mut is_first), b']')? {
            let (tag, start) = (self.cursor.string()?, self.pending.len());
            effects = effects.union(match tag {
                "ptrauth" | "kcfi" | "convergencectrl" => Effects::NONE,
                "deopt" | "funclet" => Effects::READS,
                _ => Effects::ALL,
            });
            self.cursor.expect(b'(')?;
            self.elements(b')')?;
            if tag == "separate_storage" && self.pending.len() == start + 2 {
                separate.push((start - first) as u32);
            }
        }
        Ok((effects, separate))
    }
}
