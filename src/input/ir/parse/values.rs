//! Operands: local values, globals and constants.

use super::{Mention, Parser};
use crate::algebra::bits::mask;
use crate::ir::body::{ConstantKey, Id, Node, Op, Span};
use crate::ir::error::{Result, fail};
use crate::ir::metadata::{Field, starts_reference};
use crate::ir::syntax::{Kind, Name, Token, integer_bits};
use crate::ir::types::{Shape, Type};

impl<'t> Parser<'_, 't> {
    pub(super) fn parse_type(&mut self) -> Result<Type> {
        let at = self.cursor.token.at;
        let ty = self.body.types.parse(&mut self.cursor)?;
        self.record(at, |source, span| source.last_type = span);
        Ok(ty)
    }

    /// Reads a type and a value of it, as the next operand, and returns the type.
    pub(super) fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.parse_type()?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// As `typed_operand`, where only one type will do.
    pub(super) fn operand_of_type(&mut self, expected: Type) -> Result<()> {
        let at = self.cursor.token.at;
        let ty = self.typed_operand()?;
        if ty == expected { Ok(()) } else { self.mismatch(at, "the operand", ty, expected) }
    }

    /// As `typed_operand`, where only one class of types will do.
    pub(super) fn operand_that_is(&mut self, class: &str, is_member: fn(Type) -> bool) -> Result<Type> {
        let at = self.cursor.token.at;
        let ty = self.typed_operand()?;
        if is_member(ty) { Ok(ty) } else { self.wrong_class(at, class, ty) }
    }

    /// As `operand_that_is`, but a vector of the class will do too.
    pub(super) fn operand_with_lanes(&mut self, class: &str, is_member: fn(Type) -> bool) -> Result<Type> {
        let at = self.cursor.token.at;
        let ty = self.typed_operand()?;
        if is_member(self.body.types.lane(ty)) { Ok(ty) } else { self.wrong_class(at, class, ty) }
    }

    #[cold]
    pub(super) fn wrong_class<T>(&self, at: usize, class: &str, ty: Type) -> Result<T> {
        fail(at, format!("expected {class}, found type `{}`", self.body.types.show(ty)))
    }

    /// Reads a value whose type is known, as the next operand.
    pub(super) fn operand(&mut self, ty: Type) -> Result<()> {
        let id = self.value(ty)?;
        self.pending.push(id);
        Ok(())
    }

    pub(super) fn value(&mut self, ty: Type) -> Result<Id> {
        let Some(source) = &self.source else { return self.unrecorded_value(ty) };
        let (at, type_span) = (self.cursor.token.at, source.last_type.clone());
        let id = self.unrecorded_value(ty)?;
        self.record(at, |source, span| {
            // A constant has types inside it, and the next operand may share this one's.
            source.last_type = type_span.clone();
            source.mentions.push(Mention { id, span, type_span });
        });
        Ok(id)
    }

    fn unrecorded_value(&mut self, ty: Type) -> Result<Id> {
        let token = self.cursor.token;
        match (token.kind, ty) {
            (_, Type::Void) => fail(token.at, "an operand cannot have type `void`"),
            (_, Type::Metadata) => self.metadata_value(),
            (Kind::Local, _) if self.in_constant => self.cursor.expected("a constant"),
            (Kind::Local, Type::Label) => {
                self.cursor.advance();
                self.label(Name::of(token), token.at)?;
                Ok(self.inexpressible(ty, token.at))
            }
            (Kind::Local, _) => {
                self.cursor.advance();
                self.use_value(token, ty)
            }
            (Kind::Global, _) => {
                self.cursor.advance();
                self.global(token, ty)
            }
            _ => self.literal(ty)?.map_or_else(|| self.compound_constant(ty), Ok),
        }
    }

    /// The address of a global, which must have type `ty` unless that is unknown.
    pub(super) fn global(&mut self, token: Token<'t>, ty: Type) -> Result<Id> {
        let name = Name::of(token);
        let Some(&index) = self.module.global_indices.get(&name) else {
            return fail(token.at, format!("use of undefined global `@{name}`"));
        };
        let actual = match self.module.globals[index as usize].address_space {
            None if ty.is_pointer() => ty,
            space => Type::Pointer(space.unwrap_or(0)),
        };
        if ty != actual && ty != Type::Unknown {
            return self.mismatch(token.at, &format!("`@{name}`"), actual, ty);
        }
        Ok(self.body.constant(ConstantKey::Global(index), Node::new(Op::Global(index), actual, token.at)))
    }

    /// A constant of one token, if one comes.
    fn literal(&mut self, ty: Type) -> Result<Option<Id>> {
        let token = self.cursor.token;
        let other = (ConstantKey::Text(token.text), Op::Pure);
        let number = |bits: u128| match ty {
            Type::Integer(_) => ty.width().map_or(other, |width| {
                let bits = bits & mask(width);
                (ConstantKey::Bits(bits), Op::Constant(bits))
            }),
            Type::Pointer(_) => (ConstantKey::Bits(0), Op::Constant(0)),
            _ => other,
        };
        let (fits, (key, op)) = match (integer_bits(token), self.cursor.word()) {
            (Some(bits), "true" | "false") => (ty == Type::BOOL, number(bits)),
            (Some(bits), _) => (ty.is_integer(), number(bits)),
            (_, "null") => (ty.is_pointer(), number(0)),
            (_, "zeroinitializer") => (true, number(0)),
            (_, "undef" | "poison") => (true, (ConstantKey::Undefined, Op::Undefined)),
            (_, "none") => (ty == Type::Token, other),
            _ if token.kind == Kind::Float => (ty.is_float(), other),
            _ => return Ok(None),
        };
        if !fits {
            return self.cursor.expected(&format!("a value of type `{}`", self.body.types.show(ty)));
        }
        self.cursor.advance();
        Ok(Some(self.body.constant(key, Node::new(op, ty, token.at))))
    }

    /// A constant that has been consumed from `at` on, and of which nothing can be said.
    pub(super) fn inexpressible(&mut self, ty: Type, at: usize) -> Id {
        self.body.constant(ConstantKey::Text(self.cursor.since(at)), Node::new(Op::Pure, ty, at))
    }

    /// An aggregate or a constant expression.
    fn compound_constant(&mut self, ty: Type) -> Result<Id> {
        let at = self.cursor.token.at;
        let first_operand = self.pending.len();
        let mut node = Node::new(Op::Pure, ty, at);
        self.cursor.enter()?;
        let was_in_constant = std::mem::replace(&mut self.in_constant, true);
        match self.cursor.token.kind {
            Kind::Word => self.constant_expression(&mut node)?,
            Kind::Symbol(b'[' | b'{' | b'<') if self.body.types.shape(ty).is_some() => self.aggregate()?,
            _ => return self.cursor.expected(&format!("a value of type `{}`", self.body.types.show(ty))),
        }
        self.in_constant = was_in_constant;
        self.cursor.leave();
        if node.ty != ty {
            return self.mismatch(at, "the constant", node.ty, ty);
        }
        node.operands = Span::append(&mut self.body.operands, self.pending.drain(first_operand..));
        Ok(self.body.constant(ConstantKey::Text(self.cursor.since(at)), node))
    }

    fn constant_expression(&mut self, node: &mut Node<'t>) -> Result<()> {
        let word = self.cursor.advance();
        node.opcode = word.text;
        match word.text {
            "c" if matches!(self.body.types.shape(node.ty), Some(Shape::Array { .. })) => {
                self.cursor.string().map(drop)
            }
            "dso_local_equivalent" | "no_cfi" => self.operand(node.ty),
            "blockaddress" => self.cursor.skip_group(),
            "splat" | "ptrauth" => {
                self.cursor.expect(b'(')?;
                self.elements(b')')
            }
            _ if self.operation(node)? => Ok(()),
            _ if self.cursor.is(b'(') => {
                let text = format!("unknown constant `{}` is taken to be any value", word.text);
                self.cursor.warn(word.at, text);
                self.cursor.skip_group()
            }
            _ => fail(word.at, format!("expected a value, found `{}`", word.text)),
        }
    }

    fn aggregate(&mut self) -> Result<()> {
        match self.cursor.advance().text {
            "[" => self.elements(b']'),
            "{" => self.elements(b'}'),
            _ if self.cursor.eat(b'{') => {
                self.elements(b'}')?;
                self.cursor.expect(b'>')
            }
            _ => self.elements(b'>'),
        }
    }

    /// Typed operands with commas between them, up to and including `close`.
    pub(super) fn elements(&mut self, close: u8) -> Result<()> {
        let first = self.pending.len();
        while self.cursor.next_item(self.pending.len() == first, close)? {
            self.typed_operand()?;
        }
        Ok(())
    }

    /// What follows the type `metadata`. A value wrapped this way is not used.
    fn metadata_value(&mut self) -> Result<Id> {
        let at = self.cursor.token.at;
        let field = if starts_reference(&self.cursor) {
            self.module.metadata.parse_field(&mut self.cursor)?
        } else {
            self.wrapped_value()?;
            Field::Word("")
        };
        Ok(self.body.push(Node::new(Op::Metadata(field), Type::Metadata, at)))
    }

    /// A typed value that stands as metadata.
    pub(super) fn wrapped_value(&mut self) -> Result<Id> {
        match self.parse_type()? {
            Type::Metadata => self.cursor.expected("a value that is not metadata"),
            ty => self.value(ty),
        }
    }
}
