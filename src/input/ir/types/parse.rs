//! The syntax of types.

use std::borrow::Cow;

use super::{Shape, Type, Types};
use crate::ir::error::{Result, fail};
use crate::ir::syntax::{Cursor, Kind, Name, Token};

/// LLVM's widest integer.
const MAX_BITS: u32 = 1 << 23;

/// Whether the word starts a type.
pub fn starts_type(word: &str) -> bool {
    simple_type(word).is_some() || matches!(word, "target" | "x86_mmx" | "x86_amx")
}

fn simple_type(word: &str) -> Option<Type> {
    Some(match word {
        "ptr" => Type::Pointer(0),
        "void" => Type::Void,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        "token" => Type::Token,
        _ => match word.strip_prefix('i') {
            Some(bits) => Type::Integer(bits.parse().ok()?),
            None => Type::Float(word.parse().ok()?),
        },
    })
}

fn type_name(token: Token<'_>) -> Cow<'_, str> {
    match Name::of(token) {
        Name::Text(text) => text,
        number => Cow::Owned(number.to_string()),
    }
}

impl Types {
    pub fn parse(&mut self, cursor: &mut Cursor) -> Result<Type> {
        let mut ty = self.parse_start(cursor)?;
        loop {
            ty = match cursor.token.kind {
                Kind::Symbol(b'*') => {
                    cursor.advance();
                    Type::Pointer(0)
                }
                Kind::Symbol(b'(') => self.parse_function(cursor, ty)?,
                Kind::Word if cursor.token.text == "addrspace" => {
                    let space = self.parse_address_space(cursor)?;
                    if !cursor.eat(b'*') && !ty.is_pointer() {
                        return cursor.expected("`*`");
                    }
                    Type::Pointer(space)
                }
                _ => return Ok(ty),
            };
        }
    }

    /// `addrspace(1)`, or `addrspace("A")` for one that the data layout names.
    pub fn parse_address_space(&self, cursor: &mut Cursor) -> Result<u32> {
        cursor.expect_word("addrspace")?;
        cursor.expect(b'(')?;
        let space = match cursor.eat_kind(Kind::String) {
            None => cursor.number()?,
            Some(name) => match name.text {
                "\"A\"" => self.data_layout.stack_space,
                "\"G\"" => self.data_layout.global_space,
                "\"P\"" => self.data_layout.program_space,
                _ => return fail(name.at, "expected the address space \"A\", \"G\" or \"P\""),
            },
        };
        cursor.expect(b')')?;
        Ok(space)
    }

    fn parse_start(&mut self, cursor: &mut Cursor) -> Result<Type> {
        let token = cursor.token;
        if let Some(ty) = simple_type(cursor.word()) {
            if matches!(ty, Type::Integer(bits) if !(1..=MAX_BITS).contains(&bits)) {
                return fail(token.at, format!("an integer type has 1 to {MAX_BITS} bits"));
            }
            cursor.advance();
            return Ok(ty);
        }
        if cursor.eat_kind(Kind::Local).is_some() {
            return self.named_type(token);
        }
        let shape = self.parse_shape(cursor)?;
        Ok(self.intern(shape))
    }

    fn parse_shape(&mut self, cursor: &mut Cursor) -> Result<Shape> {
        cursor.enter()?;
        let shape = if cursor.eat(b'[') {
            let (length, element) = self.parse_sequence(cursor, b']')?;
            Shape::Array { length, element }
        } else if cursor.is(b'{') {
            Shape::Struct { fields: self.parse_fields(cursor)?, packed: false }
        } else if cursor.eat(b'<') {
            self.parse_angled(cursor)?
        } else if cursor.eat_word("x86_mmx") {
            Shape::Vector { length: 1, element: Type::Integer(64), scalable: false }
        } else if matches!(cursor.word(), "target" | "x86_amx") {
            let word = cursor.advance();
            if word.text == "target" {
                cursor.skip_group()?;
            }
            Shape::Opaque(cursor.since(word.at).split_whitespace().collect())
        } else {
            return cursor.expected("a type");
        };
        cursor.leave();
        Ok(shape)
    }

    /// A vector or a packed struct, after its `<`.
    fn parse_angled(&mut self, cursor: &mut Cursor) -> Result<Shape> {
        if cursor.is(b'{') {
            let fields = self.parse_fields(cursor)?;
            cursor.expect(b'>')?;
            return Ok(Shape::Struct { fields, packed: true });
        }
        let scalable = cursor.eat_word("vscale");
        if scalable {
            cursor.expect_word("x")?;
        }
        let (length, element) = self.parse_sequence(cursor, b'>')?;
        Ok(Shape::Vector { length, element, scalable })
    }

    fn parse_sequence(&mut self, cursor: &mut Cursor, close: u8) -> Result<(u64, Type)> {
        let length = cursor.number()?;
        cursor.expect_word("x")?;
        let element = self.parse(cursor)?;
        cursor.expect(close)?;
        Ok((length, element))
    }

    fn parse_fields(&mut self, cursor: &mut Cursor) -> Result<Box<[Type]>> {
        cursor.expect(b'{')?;
        let mut fields = Vec::new();
        while cursor.next_item(fields.is_empty(), b'}')? {
            fields.push(self.parse(cursor)?);
        }
        Ok(fields.into())
    }

    fn parse_function(&mut self, cursor: &mut Cursor, result: Type) -> Result<Type> {
        cursor.enter()?;
        cursor.expect(b'(')?;
        let (mut parameters, mut variadic) = (Vec::new(), false);
        while cursor.next_item(parameters.is_empty() && !variadic, b')')? {
            if cursor.eat_kind(Kind::Ellipsis).is_some() {
                variadic = true;
            } else {
                parameters.push(self.parse(cursor)?);
            }
        }
        cursor.leave();
        Ok(self.intern(Shape::Function { result, parameters: parameters.into(), variadic }))
    }

    /// Whether the module has a type with the name of this local.
    pub fn is_named(&self, token: Token) -> bool {
        self.module.as_deref().unwrap_or(self).named.contains_key(&*type_name(token))
    }

    fn named_type(&mut self, token: Token) -> Result<Type> {
        let name = type_name(token);
        if let Some(&ty) = self.module.as_deref().unwrap_or(self).named.get(&*name) {
            return Ok(ty);
        }
        if self.module.is_some() {
            return fail(token.at, format!("use of undefined type `%{name}`"));
        }
        let ty = Type::Compound(self.push(Shape::Opaque("opaque".to_owned()), None));
        self.undefined.insert(name.to_string(), token.at);
        self.named.insert(name.into_owned(), ty);
        Ok(ty)
    }

    /// `%name = type ...`
    pub fn parse_definition(&mut self, cursor: &mut Cursor) -> Result<()> {
        let token = cursor.advance();
        let name = type_name(token);
        cursor.expect(b'=')?;
        cursor.expect_word("type")?;
        if self.named.contains_key(&*name) && !self.undefined.contains_key(&*name) {
            return fail(token.at, format!("type `%{name}` is defined twice"));
        }
        let is_opaque = cursor.eat_word("opaque");
        if is_opaque || cursor.is(b'{') || (cursor.is(b'<') && cursor.peek().kind == Kind::Symbol(b'{')) {
            let ty = self.named_type(token)?;
            self.undefined.remove(&*name);
            if let (false, Type::Compound(index)) = (is_opaque, ty) {
                self.shapes[index as usize] = self.parse_shape(cursor)?;
            }
            return Ok(());
        }
        // Any other definition only gives a second name to a type.
        let ty = self.parse(cursor)?;
        match self.named.insert(name.to_string(), ty) {
            Some(_) => fail(token.at, format!("`%{name}` is used before its definition but is not a struct")),
            None => Ok(()),
        }
    }

    /// Closes a module's table, once all its definitions are read.
    pub fn finish(&mut self) -> Result<()> {
        if let Some((name, &at)) = self.undefined.iter().min_by_key(|&(_, at)| at) {
            return fail(at, format!("use of undefined type `%{name}`"));
        }
        self.lay_out_all();
        Ok(())
    }
}
