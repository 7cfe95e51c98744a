//! The instructions that allocate, read and write memory.

use super::Parser;
use crate::facts::Flag;
use crate::ir::body::{Node, Op};
use crate::ir::error::Result;
use crate::ir::syntax::Kind;
use crate::ir::types::{Shape, Type, starts_type};

impl<'t> Parser<'_, 't> {
    pub(super) fn alloca(&mut self, node: &mut Node<'t>) -> Result<()> {
        self.cursor.eat_word("inalloca");
        self.cursor.eat_word("swifterror");
        self.flags(node, &[])?;
        let ty = self.parse_type()?;
        let (mut alignment, mut space) = (None, 0);
        while self.more() {
            match self.cursor.word() {
                "align" => {
                    self.cursor.advance();
                    alignment = Some(self.cursor.alignment()?);
                }
                "addrspace" => space = self.body.types.parse_address_space(&mut self.cursor)?,
                word if word.is_empty() || starts_type(word) => {
                    self.operand_that_is("an integer", Type::is_integer)?;
                }
                _ => self.unknown_option()?,
            }
        }
        (node.op, node.ty) = (Op::Alloca { ty, alignment }, Type::Pointer(space));
        Ok(())
    }

    pub(super) fn load(&mut self, node: &mut Node<'t>) -> Result<()> {
        self.flags(node, &[Flag::Atomic, Flag::Volatile])?;
        (node.op, node.ty) = (Op::Load, self.parse_type()?);
        if node.ty == Type::Void {
            return self.wrong_class(node.at, "a type that can be loaded", node.ty);
        }
        self.cursor.expect(b',')?;
        self.address()?;
        self.ordering_and_alignment(node)
    }

    pub(super) fn store(&mut self, node: &mut Node<'t>) -> Result<()> {
        node.op = Op::Store;
        self.flags(node, &[Flag::Atomic, Flag::Volatile])?;
        self.typed_operand()?;
        self.cursor.expect(b',')?;
        self.address()?;
        self.ordering_and_alignment(node)
    }

    /// `cmpxchg`, `atomicrmw` or `fence`
    pub(super) fn atomic(&mut self, node: &mut Node<'t>) -> Result<()> {
        node.flags.insert(Flag::Atomic);
        if node.opcode == "fence" {
            return self.ordering_and_alignment(node);
        }
        // The other words, `weak` and the operation, do not bear on the facts.
        while self.cursor.token.kind == Kind::Word && !starts_type(self.cursor.word()) {
            if self.cursor.advance().text == "volatile" {
                node.flags.insert(Flag::Volatile);
            }
        }
        self.address()?;
        self.cursor.expect(b',')?;
        (node.op, node.ty) = (Op::Atomicrmw, self.typed_operand()?);
        if node.opcode == "cmpxchg" {
            self.cursor.expect(b',')?;
            self.operand_of_type(node.ty)?;
            let pair = Shape::Struct { fields: Box::new([node.ty, Type::BOOL]), packed: false };
            (node.op, node.ty) = (Op::Cmpxchg, self.body.types.intern(pair));
        }
        self.ordering_and_alignment(node)
    }

    pub(super) fn va_arg(&mut self, node: &mut Node<'t>) -> Result<()> {
        self.typed_operand()?;
        self.cursor.expect(b',')?;
        (node.ty, node.clobbers) = (self.parse_type()?, true);
        Ok(())
    }

    fn address(&mut self) -> Result<()> {
        self.operand_that_is("a pointer", Type::is_pointer).map(drop)
    }

    fn ordering_and_alignment(&mut self, node: &mut Node<'t>) -> Result<()> {
        if node.flags.has(Flag::Atomic) {
            if self.cursor.eat_word("syncscope") {
                self.cursor.skip_group()?;
            }
            for _ in 0..if node.op == Op::Cmpxchg { 2 } else { 1 } {
                node.clobbers |= self.cursor.expect_kind(Kind::Word, "an ordering")?.text != "unordered";
            }
        }
        while self.more() {
            if self.cursor.eat_word("align") {
                self.cursor.alignment()?;
            } else {
                self.unknown_option()?;
            }
        }
        Ok(())
    }
}
