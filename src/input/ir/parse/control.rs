//! Terminators, phis and exception handling.

use super::Parser;
use crate::facts::Flag;
use crate::ir::body::{Node, Op};
use crate::ir::error::Result;
use crate::ir::types::Type;

impl<'t> Parser<'_, 't> {
    pub(super) fn ret(&mut self) -> Result<()> {
        let at = self.cursor.token.at;
        match self.parse_type()? {
            ty if ty != self.result => self.mismatch(at, "the returned value", ty, self.result),
            Type::Void => Ok(()),
            ty => self.operand(ty),
        }
    }

    pub(super) fn branch(&mut self, node: &mut Node<'t>) -> Result<()> {
        node.op = Op::Branch;
        if self.cursor.word() != "label" {
            self.operand_of_type(Type::BOOL)?;
            self.cursor.expect(b',')?;
            self.target()?;
            self.cursor.expect(b',')?;
        }
        self.target()
    }

    pub(super) fn switch(&mut self, node: &mut Node<'t>) -> Result<()> {
        node.op = Op::Switch;
        let ty = self.operand_that_is("an integer", Type::is_integer)?;
        self.cursor.expect(b',')?;
        self.target()?;
        self.cursor.expect(b'[')?;
        self.in_constant = true;
        while !self.cursor.eat(b']') {
            self.operand_of_type(ty)?;
            self.cursor.expect(b',')?;
            self.target()?;
        }
        self.in_constant = false;
        Ok(())
    }

    pub(super) fn indirect_branch(&mut self) -> Result<()> {
        self.operand_that_is("a pointer", Type::is_pointer)?;
        self.cursor.expect(b',')?;
        self.target_list()
    }

    /// `[label %a, label %b]`
    pub(super) fn target_list(&mut self) -> Result<()> {
        self.cursor.expect(b'[')?;
        let first = self.body.targets.len();
        while self.cursor.next_item(self.body.targets.len() == first, b']')? {
            self.target()?;
        }
        Ok(())
    }

    pub(super) fn phi(&mut self, node: &mut Node<'t>) -> Result<()> {
        self.flags(node, &[])?;
        (node.op, node.ty) = (Op::Phi, self.parse_type()?);
        let mut has_input = self.cursor.is(b'[');
        while has_input {
            self.cursor.expect(b'[')?;
            self.operand(node.ty)?;
            self.cursor.expect(b',')?;
            self.bare_target()?;
            self.cursor.expect(b']')?;
            has_input = self.more();
        }
        Ok(())
    }

    pub(super) fn landing_pad(&mut self, node: &mut Node<'t>) -> Result<()> {
        node.ty = self.parse_type()?;
        self.cursor.eat_word("cleanup");
        while self.cursor.eat_word("catch") || self.cursor.eat_word("filter") {
            self.typed_operand()?;
        }
        Ok(())
    }

    /// `resume` and the funclet instructions. They run the unwinder, which may touch any memory.
    pub(super) fn exception_handling(&mut self, node: &mut Node<'t>) -> Result<()> {
        node.clobbers = true;
        node.flags.insert(Flag::MayNotReturn);
        if node.opcode == "resume" {
            return self.typed_operand().map(drop);
        }
        let is_return = matches!(node.opcode, "catchret" | "cleanupret");
        self.cursor.expect_word(if is_return { "from" } else { "within" })?;
        self.operand(Type::Token)?;
        node.ty = if is_return { Type::Void } else { Type::Token };
        match node.opcode {
            "catchret" => {
                self.cursor.expect_word("to")?;
                self.target()
            }
            "cleanupret" => self.unwind_target(node),
            "catchswitch" => {
                if self.cursor.peek().text == "]" {
                    return self.cursor.expected("a list of at least one handler");
                }
                self.target_list()?;
                self.unwind_target(node)
            }
            _ => {
                self.cursor.expect(b'[')?;
                self.elements(b']')
            }
        }
    }

    /// `unwind label %pad` or `unwind to caller`
    pub(super) fn unwind_target(&mut self, node: &mut Node<'t>) -> Result<()> {
        self.cursor.expect_word("unwind")?;
        if self.cursor.eat_word("to") {
            return self.cursor.expect_word("caller");
        }
        node.unwinds = true;
        self.target()
    }
}
