//! Global variables, aliases and the headers of functions.

use std::ops::Range;

use smallvec::SmallVec;

use super::{FunctionText, Scanner};
use crate::facts;
use crate::ir::attributes::{AttributeParser, Attributes, Place};
use crate::ir::error::{Result, fail};
use crate::ir::metadata::{self, Reference};
use crate::ir::syntax::{Kind, Name, Token, is_constant_word};
use crate::ir::types::Type;

pub struct Global<'t> {
    pub name: Name<'t>,
    pub kind: GlobalKind<'t>,
    /// Unknown for an alias of a constant expression, whose type is not written.
    pub address_space: Option<u32>,
    pub is_extern_weak: bool,
    pub is_dso_local: bool,
    /// Code can reach it without its name, as through the bounds of its section.
    pub is_exposed: bool,
    pub is_thread_local: bool,
    /// The `!dbg` attachment.
    pub debug: Option<Reference>,
    pub linkage: facts::Linkage,
    /// The text after its name, without a body, in which it may mention other globals.
    pub rest: Range<usize>,
    at: usize,
}

pub enum GlobalKind<'t> {
    Variable(Variable),
    Function(Signature<'t>),
    /// An alias or an ifunc.
    Indirect,
}

pub struct Variable {
    pub ty: Type,
    pub is_constant: bool,
    /// Defined here, with a linkage that lets no different definition take its place.
    pub is_definitive: bool,
    pub alignment: Option<u64>,
    /// The offset of the constant that it starts as.
    pub initialiser: Option<usize>,
}

pub struct Signature<'t> {
    pub result: Type,
    pub result_attributes: Attributes,
    pub parameters: Vec<Parameter<'t>>,
    pub variadic: bool,
    pub attributes: Attributes,
    groups: SmallVec<[u32; 2]>,
}

pub struct Parameter<'t> {
    pub ty: Type,
    pub attributes: Attributes,
    pub name: Option<Token<'t>>,
}

impl<'t> Global<'t> {
    pub fn signature(&self) -> Option<&Signature<'t>> {
        if let GlobalKind::Function(signature) = &self.kind { Some(signature) } else { None }
    }
}

/// The words between a global's `=` and its kind.
#[derive(Default)]
struct Linkage {
    is_declaration: bool,
    is_extern_weak: bool,
    is_replaceable: bool,
    is_dso_local: bool,
    is_internal: bool,
    is_copy: bool,
    is_set_outside: bool,
    has_section: bool,
    is_thread_local: bool,
    address_space: u32,
}

impl Linkage {
    /// Whether the word is known.
    fn add(&mut self, word: &str) -> bool {
        match word {
            "external" => self.is_declaration = true,
            "extern_weak" => (self.is_declaration, self.is_extern_weak) = (true, true),
            "weak" | "linkonce" | "common" | "appending" => self.is_replaceable = true,
            "private" | "internal" => (self.is_dso_local, self.is_internal) = (true, true),
            "dso_local" | "hidden" | "protected" => self.is_dso_local = true,
            "weak_odr" | "linkonce_odr" | "available_externally" => self.is_copy = true,
            "externally_initialized" => self.is_set_outside = true,
            "default" | "dso_preemptable" | "unnamed_addr" | "local_unnamed_addr" | "dllimport"
            | "dllexport" => {}
            "thread_local" => self.is_thread_local = true,
            _ => return false,
        }
        true
    }

    fn stated(&self) -> facts::Linkage {
        match self {
            Linkage { is_declaration: true, .. } => facts::Linkage::Declared,
            Linkage { is_replaceable: true, .. } => facts::Linkage::Replaceable,
            Linkage { is_internal: true, .. } => facts::Linkage::Internal,
            Linkage { is_copy: true, .. } => facts::Linkage::Odr,
            _ => facts::Linkage::External,
        }
    }
}

impl<'t> Scanner<'t> {
    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let name = self.cursor.advance();
        self.cursor.expect(b'=')?;
        let mut linkage = self.linkage()?;
        let keyword = self.cursor.advance().text;
        let ty = self.types.parse(&mut self.cursor)?;
        let is_indirect = matches!(keyword, "alias" | "ifunc");
        let address_space = if is_indirect { self.aliasee()? } else { Some(linkage.address_space) };
        let initialiser = (!is_indirect && !linkage.is_declaration).then_some(self.cursor.token.at);
        if initialiser.is_some() {
            self.cursor.skip_constant()?;
        }
        let (alignment, debug) = self.global_properties(&mut linkage)?;
        let variable = Variable {
            ty,
            is_constant: keyword == "constant",
            is_definitive: !linkage.is_declaration && !linkage.is_replaceable,
            alignment,
            initialiser: initialiser.filter(|_| !linkage.is_set_outside),
        };
        let kind = if is_indirect { GlobalKind::Indirect } else { GlobalKind::Variable(variable) };
        self.add(name, kind, address_space, &linkage, debug).map(drop)
    }

    fn linkage(&mut self) -> Result<Linkage> {
        let mut linkage = Linkage::default();
        loop {
            match self.cursor.word() {
                "global" | "constant" | "alias" | "ifunc" => return Ok(linkage),
                "" => return self.cursor.expected("`global`, `constant`, `alias` or `ifunc`"),
                "addrspace" => {
                    linkage.address_space = self.types.parse_address_space(&mut self.cursor)?;
                    continue;
                }
                word if linkage.add(word) => {}
                word => {
                    // It may be a new kind of linkage.
                    linkage.is_replaceable = true;
                    self.cursor.warn_of_attribute(self.cursor.token.at, word);
                }
            }
            self.cursor.advance();
            self.cursor.skip_arguments()?;
        }
    }

    /// Skips what an alias stands for, and returns its address space if that is written.
    fn aliasee(&mut self) -> Result<Option<u32>> {
        self.cursor.expect(b',')?;
        let ty = if is_constant_word(self.cursor.word()) {
            Type::Unknown
        } else {
            self.types.parse(&mut self.cursor)?
        };
        self.cursor.skip_constant()?;
        Ok(if let Type::Pointer(space) = ty { Some(space) } else { None })
    }

    /// What follows the initializer: returns the alignment and the `!dbg` attachment.
    fn global_properties(&mut self, linkage: &mut Linkage) -> Result<(Option<u64>, Option<Reference>)> {
        let (mut alignment, mut debug) = (None, None);
        while self.cursor.eat(b',') {
            if self.cursor.token.kind == Kind::MetadataName {
                self.attachment(&mut debug)?;
            } else if self.cursor.eat_word("align") {
                alignment = Some(self.cursor.alignment()?);
            } else {
                linkage.has_section |=
                    self.cursor.expect_kind(Kind::Word, "a property of the global")?.text == "section";
                self.cursor.skip_arguments()?;
                self.cursor.eat_kind(Kind::String);
            }
        }
        self.attributes(Place::Trailing)?;
        Ok((alignment, debug))
    }

    fn attachment(&mut self, debug: &mut Option<Reference>) -> Result<()> {
        let name = self.cursor.advance().text;
        let node = metadata::parse_reference(&mut self.cursor)?;
        if name == "!dbg" {
            debug.get_or_insert(node);
        }
        Ok(())
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let is_definition = self.cursor.advance().text == "define";
        let mut debug = None;
        while self.cursor.token.kind == Kind::MetadataName {
            self.attachment(&mut debug)?;
        }
        let mut linkage = Linkage { is_declaration: !is_definition, ..Linkage::default() };
        while linkage.add(self.cursor.word()) {
            self.cursor.advance();
        }
        let result_attributes = self.attributes(Place::Result)?.attributes;
        let result = self.types.parse(&mut self.cursor)?;
        let name = self.cursor.expect_kind(Kind::Global, "the function's name")?;
        let (parameters, variadic) = self.parameters()?;
        let place = if is_definition { Place::Definition } else { Place::Trailing };
        let AttributeParser { attributes, groups, address_space } = self.attributes(place)?;
        while is_definition && self.cursor.token.kind == Kind::MetadataName {
            self.attachment(&mut debug)?;
        }
        let signature = Signature { result, result_attributes, parameters, variadic, attributes, groups };
        let kind = GlobalKind::Function(signature);
        let address_space = address_space.or(Some(self.types.data_layout.program_space));
        let global = self.add(name, kind, address_space, &linkage, debug)?;
        if is_definition { self.body(global) } else { Ok(()) }
    }

    fn parameters(&mut self) -> Result<(Vec<Parameter<'t>>, bool)> {
        self.cursor.expect(b'(')?;
        let mut parameters = Vec::new();
        while self.cursor.next_item(parameters.is_empty(), b')')? {
            if self.cursor.eat_kind(Kind::Ellipsis).is_some() {
                self.cursor.expect(b')')?;
                return Ok((parameters, true));
            }
            let ty = self.types.parse(&mut self.cursor)?;
            let attributes = self.attributes(Place::Parameter)?.attributes;
            parameters.push(Parameter { ty, attributes, name: self.cursor.eat_kind(Kind::Local) });
        }
        Ok((parameters, false))
    }

    fn body(&mut self, global: u32) -> Result<()> {
        if !self.cursor.is(b'{') {
            return self.cursor.expected("`{`");
        }
        let start = self.cursor.token.at;
        let name = format!("@{}", self.module.globals[global as usize].name);
        if !self.cursor.skip_body()? {
            return fail(start, format!("the file ends before the body of `{name}` is closed"));
        }
        let size = self.cursor.since(start).len();
        self.module.functions.push(FunctionText { name, global, start, size });
        Ok(())
    }

    fn add(
        &mut self,
        name: Token<'t>,
        kind: GlobalKind<'t>,
        address_space: Option<u32>,
        linkage: &Linkage,
        debug: Option<Reference>,
    ) -> Result<u32> {
        let mut global = Global {
            name: Name::of(name),
            kind,
            address_space,
            is_extern_weak: linkage.is_extern_weak,
            is_dso_local: linkage.is_dso_local,
            is_exposed: linkage.has_section || linkage.is_set_outside,
            is_thread_local: linkage.is_thread_local,
            debug,
            linkage: linkage.stated(),
            rest: name.at + name.text.len()..self.cursor.end(),
            at: name.at,
        };
        if global.name == Name::None {
            global.name = Name::Number(self.next_number);
        }
        if let Name::Number(number) = global.name {
            self.next_number = number.saturating_add(1);
        }
        let index = self.module.globals.len() as u32;
        if self.module.global_indices.insert(global.name.clone(), index).is_some() {
            return fail(global.at, format!("`@{}` is defined twice", global.name));
        }
        self.module.globals.push(global);
        Ok(index)
    }

    /// Follows the references to attribute groups and metadata, which come after the globals.
    pub(super) fn resolve_globals(&mut self) -> Result<()> {
        let module = &mut self.module;
        for global in &mut module.globals {
            if let Some(debug) = global.debug {
                module.metadata.check(debug, global.at)?;
            }
            if let GlobalKind::Function(signature) = &mut global.kind {
                // LLVM too takes a group that is never defined to be empty.
                for group in signature.groups.iter().filter_map(|number| module.attribute_groups.get(number))
                {
                    signature.attributes.include(group);
                }
            }
        }
        Ok(())
    }
}
