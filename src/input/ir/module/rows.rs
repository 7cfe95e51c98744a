//! The module's own facts: its symbols, what mentions them, and what its variables start as.

use super::{Global, GlobalKind, Module};
use crate::algebra::bits;
use crate::facts::{Linkage, ModuleFacts, Symbol, SymbolKind};
use crate::ir::error::Result;
use crate::ir::syntax::{Cursor, Kind, Name, integer_bits, unescape};
use crate::ir::types::{Shape, Type, Types};

/// Of a larger variable, the initialiser is left out.
const MAX_INITIALISED_BYTES: u64 = 4096;

impl Module<'_> {
    /// Neither sorted nor free of duplicates.
    pub fn facts(&self) -> ModuleFacts {
        let (mut facts, mut types) = (ModuleFacts::default(), Types::extending(&self.types));
        for global in &self.globals {
            let name = symbol(&mut facts, &global.name);
            let is_interposable =
                global.linkage == Linkage::External && self.semantic_interposition && !global.is_dso_local;
            let linkage = if is_interposable { Linkage::Replaceable } else { global.linkage };
            let kind = match &global.kind {
                GlobalKind::Function(_) => SymbolKind::Function,
                GlobalKind::Variable(it) if it.is_constant => SymbolKind::Constant,
                GlobalKind::Variable(_) => SymbolKind::Variable,
                GlobalKind::Indirect => SymbolKind::Alias,
            };
            facts.symbol.push((name, kind, linkage));
            facts.mentioned.extend(global.is_exposed.then_some((name,)));
            facts.thread_local.extend(global.is_thread_local.then_some((name,)));
            self.add_mentions(global, &mut facts);
            if let GlobalKind::Variable(variable) = &global.kind
                && let Some(at) = variable.initialiser.filter(|_| linkage != Linkage::Replaceable)
                && let Some(size) = types.allocation_size(variable.ty).filter(|&it| it <= MAX_INITIALISED_BYTES)
                // String literals are many, and bound no loop.
                && !global.name.text().is_some_and(|it| it.starts_with(".str") || it.starts_with("alloc_"))
            {
                let mut reader = Initialiser {
                    cursor: Cursor::new(self.text, at),
                    types: &mut types,
                    facts: &mut facts,
                    name,
                };
                if reader.constant(variable.ty, 0).is_ok() {
                    facts.initialised.push((name, size));
                }
            }
        }
        facts
    }

    fn add_mentions(&self, global: &Global, facts: &mut ModuleFacts) {
        if memchr::memchr(b'@', self.text[global.rest.clone()].as_bytes()).is_none() {
            return;
        }
        let mut cursor = Cursor::new(self.text, global.rest.start);
        while cursor.token.at < global.rest.end && cursor.token.kind != Kind::End {
            let token = cursor.advance();
            if token.kind == Kind::Global {
                let name = symbol(facts, &Name::of(token));
                facts.mentioned.push((name,));
            }
        }
    }
}

fn symbol(facts: &mut ModuleFacts, name: &Name) -> Symbol {
    facts.symbols.get_or_intern(format!("@{name}"))
}

struct Initialiser<'r, 't> {
    cursor: Cursor<'t>,
    types: &'r mut Types,
    facts: &'r mut ModuleFacts,
    name: Symbol,
}

impl Initialiser<'_, '_> {
    /// Recurses along brackets, whose nesting the scanner has limited.
    fn constant(&mut self, ty: Type, offset: u64) -> Result<()> {
        let (token, bytes) = (self.cursor.token, self.types.store_size(ty).unwrap_or(0));
        let is_aggregate = matches!(self.types.shape(ty), Some(Shape::Array { .. } | Shape::Struct { .. }));
        // The bits beyond an odd width are unspecified.
        let number =
            integer_bits(token).zip(ty.width()).filter(|it| u64::from(it.1) == 8 * bytes || it.1 == 1);
        match (self.cursor.word(), number) {
            ("zeroinitializer", _) => {}
            ("null", _) if ty == Type::Pointer(0) => {}
            (_, Some((number, width))) => self.integer(offset, bytes, number & bits::mask(width)),
            ("c", _) => {
                self.cursor.advance();
                let text = unescape(self.cursor.string()?);
                (offset..offset + bytes).zip(&*text).for_each(|(at, &byte)| self.integer(at, 1, byte.into()));
                return Ok(());
            }
            _ if is_aggregate && self.cursor.opens_group() => return self.aggregate(ty, offset),
            _ if token.kind == Kind::Global => {
                let target = symbol(self.facts, &Name::of(token));
                self.facts.initial_address.push((self.name, offset, bytes, target));
            }
            _ => self.unknown(offset, bytes),
        }
        self.cursor.skip_constant()
    }

    fn integer(&mut self, offset: u64, bytes: u64, number: u128) {
        self.facts.initial_integer.extend((number != 0).then_some((self.name, offset, bytes, number)));
    }

    fn unknown(&mut self, offset: u64, bytes: u64) {
        match self.facts.initial_unknown.last_mut() {
            Some(last) if last.0 == self.name && last.1 + last.2 == offset => last.2 += bytes,
            _ => self.facts.initial_unknown.extend((bytes > 0).then_some((self.name, offset, bytes))),
        }
    }

    fn aggregate(&mut self, ty: Type, offset: u64) -> Result<()> {
        let is_packed = self.cursor.eat(b'<');
        let close = if self.cursor.advance().text == "[" { b']' } else { b'}' };
        let (mut index, mut end) = (0, 0);
        while self.cursor.next_item(index == 0, close)? {
            let member = self.types.parse(&mut self.cursor)?;
            let at = match self.types.shape(ty) {
                Some(&Shape::Array { length, .. }) if index < length => {
                    self.types.allocation_size(member).map(|it| it * index)
                }
                _ => self.types.field_offset(ty, index),
            };
            let Some(at) = at.filter(|_| self.types.member(ty, index) == Some(member)) else {
                return self.cursor.expected("a member of the type");
            };
            self.unknown(offset + end, at - end);
            self.constant(member, offset + at)?;
            (index, end) = (index + 1, at + self.types.store_size(member).unwrap_or(0));
        }
        self.unknown(offset + end, self.types.store_size(ty).unwrap_or(end) - end);
        if is_packed { self.cursor.expect(b'>') } else { Ok(()) }
    }
}
