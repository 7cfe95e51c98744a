//! Debug records, and the calls of `llvm.dbg.*` that came before them.

use smallvec::SmallVec;

use super::Parser;
use crate::facts::Block;
use crate::ir::body::{Assignment, Binding, Id, Op};
use crate::ir::error::Result;
use crate::ir::metadata::{Reference, parse_reference, starts_reference};

#[derive(Clone, Copy)]
enum Operand {
    Value(Id),
    Node(Reference),
    EmptyExpression,
}

impl Parser<'_, '_> {
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let Some(kind) = self.cursor.token.text.strip_prefix("#dbg_") else {
            return self.cursor.expected("an instruction");
        };
        self.cursor.advance();
        if self.module.unwanted.source_details && self.cursor.is(b'(') {
            return self.cursor.skip_group();
        }
        self.debug_operands(kind)
    }

    /// Reads the list in parentheses. A value is a variable only if no expression stands between them.
    pub(super) fn debug_operands(&mut self, kind: &str) -> Result<()> {
        use Operand::{EmptyExpression, Node, Value};

        self.cursor.expect(b'(')?;
        let mut operands = SmallVec::<[Operand; 8]>::new();
        while self.cursor.next_item(operands.is_empty(), b')')? {
            self.cursor.eat_word("metadata");
            operands.push(self.debug_operand()?);
        }
        if let ("value", &[first, Node(variable), expression, ..], Some(_)) =
            (kind, &*operands, self.module.outline)
        {
            let value =
                if let (Value(value), EmptyExpression) = (first, expression) { Some(value) } else { None };
            let block = Block(self.body.blocks.len() as u32);
            self.body.assignments.push(Assignment { variable, block, value, is_merge: false });
        }
        let mut bind = |value, variable, is_address, fragment| {
            if self.body[value].is_local() || self.body[value].op == Op::Forward {
                self.body.bindings.push(Binding { value, variable, is_address, fragment });
            }
        };
        if let ("value", &[Value(value), Node(variable), Node(expression), ..]) = (kind, &*operands)
            && let fragment @ Some(_) = self.module.metadata.fragment(expression)
        {
            bind(value, variable, false, fragment);
        }
        if let (
            "value" | "assign" | "declare" | "addr",
            &[Value(value), Node(variable), EmptyExpression, ..],
        ) = (kind, &*operands)
        {
            bind(value, variable, matches!(kind, "declare" | "addr"), None);
        }
        if let ("assign", &[_, Node(variable), EmptyExpression, _, Value(address), EmptyExpression, ..]) =
            (kind, &*operands)
        {
            bind(address, variable, true, None);
        }
        Ok(())
    }

    fn debug_operand(&mut self) -> Result<Operand> {
        if !starts_reference(&self.cursor) {
            return self.wrapped_value().map(Operand::Value);
        }
        let at = self.cursor.token.at;
        let metadata = &self.module.metadata;
        let node = metadata.check(parse_reference(&mut self.cursor)?, at)?;
        Ok(if metadata.is_empty_expression(node) { Operand::EmptyExpression } else { Operand::Node(node) })
    }
}
