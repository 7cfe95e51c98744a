//! The top level of a module. Function bodies and metadata nodes are found but not read.

mod globals;
mod rows;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Unwanted;
use super::attributes::{AttributeParser, Attributes, Place};
use super::data_layout::DataLayout;
use super::error::{Error, Lines, Remark, Result, fail};
use super::metadata::{self, Field, Metadata, Reference};
use super::syntax::{Cursor, Kind, Name};
use super::types::Types;
pub(super) use globals::{Global, GlobalKind, Signature, Variable};

/// A module whose functions can be lowered, in any order and from any thread.
#[derive(Default)]
pub struct Module<'t> {
    pub(super) text: &'t str,
    pub(super) lines: Lines<'t>,
    pub(super) types: Arc<Types>,
    pub(super) metadata: Metadata<'t>,
    pub(super) globals: Vec<Global<'t>>,
    pub(super) global_indices: FxHashMap<Name<'t>, u32>,
    pub(super) attribute_groups: FxHashMap<u32, Attributes>,
    /// Whether the dynamic linker may replace any definition that is not `dso_local`.
    pub(super) semantic_interposition: bool,
    /// Whether some group of attributes has `optnone`.
    pub(super) is_unoptimised: bool,
    /// Warnings about what lies outside the bodies.
    pub(super) remarks: Vec<Remark>,
    /// Empty unless system code is hidden.
    pub(super) system_directories: Vec<PathBuf>,
    pub(super) unwanted: Unwanted,
    /// No pass has rewritten an address, so the types of `getelementptr`s are those that the source declares.
    pub keeps_subscripts: bool,
    /// What the text of its source says, if its loops and variables are as they were written.
    pub outline: Option<&'t super::outline::Outline>,
    functions: Vec<FunctionText>,
    triple: Option<&'t str>,
}

/// A defined function whose body has not been read.
#[derive(Debug)]
pub struct FunctionText {
    name: String,
    /// Its place among the module's globals.
    pub(super) global: u32,
    /// The offset of the body's `{`.
    pub(super) start: usize,
    size: usize,
}

impl FunctionText {
    /// The name as LLVM prints it, with its `@`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of the body in bytes.
    pub fn size(&self) -> usize {
        self.size
    }
}

impl<'t> Module<'t> {
    /// Finds the module's items. An error inside a function's body shows when that function is lowered.
    pub fn parse(text: &'t str) -> std::result::Result<Module<'t>, Error> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let (lines, metadata) = (Lines::new(text), Metadata::new(text));
        let scanner = Scanner {
            cursor: Cursor::new(text, 0),
            types: Types::default(),
            next_number: 0,
            module_flags: None,
            module: Module { text, lines, metadata, ..Module::default() },
        };
        scanner.scan().map_err(|fault| Lines::new(text).error(*fault))
    }

    /// The defined functions, in the order of the text.
    pub fn functions(&self) -> &[FunctionText] {
        &self.functions
    }

    pub fn triple(&self) -> Option<&'t str> {
        self.triple
    }

    /// The text of the function with this index, from the start of the line that opens its body.
    pub fn function_text(&self, index: usize) -> &'t str {
        let FunctionText { start, size, .. } = self.functions[index];
        &self.text[self.text[..start].rfind('\n').map_or(0, |at| at + 1)..start + size]
    }

    pub(super) fn signature(&self, function: &FunctionText) -> &Signature<'t> {
        self.globals[function.global as usize].signature().expect("a body belongs to a function")
    }
}

struct Scanner<'t> {
    cursor: Cursor<'t>,
    types: Types,
    module: Module<'t>,
    /// The number of the next global without a name.
    next_number: u32,
    module_flags: Option<Reference>,
}

impl<'t> Scanner<'t> {
    fn scan(mut self) -> Result<Module<'t>> {
        while self.cursor.token.kind != Kind::End {
            self.item()?;
        }
        self.types.finish()?;
        self.module.metadata.finish()?;
        self.resolve_globals()?;
        self.module.semantic_interposition = self.has_module_flag("SemanticInterposition")?;
        self.module.types = Arc::new(self.types);
        self.module.remarks = self.cursor.warnings;
        Ok(self.module)
    }

    fn item(&mut self) -> Result<()> {
        let cursor = &mut self.cursor;
        match (cursor.token.kind, cursor.word()) {
            (Kind::MetadataNumber, _) => self.module.metadata.scan_definition(cursor),
            (Kind::Global, _) => self.variable_or_alias(),
            (Kind::Local, _) => self.types.parse_definition(cursor),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "target") => self.target(),
            (Kind::MetadataName, _) => {
                let name = cursor.advance().text;
                cursor.expect(b'=')?;
                let list = metadata::parse_reference(cursor)?;
                if name == "!llvm.module.flags" {
                    self.module_flags = Some(list);
                }
                Ok(())
            }
            _ => self.irrelevant_item(),
        }
    }

    fn irrelevant_item(&mut self) -> Result<()> {
        let cursor = &mut self.cursor;
        if cursor.eat_kind(Kind::Comdat).is_some() {
            cursor.expect(b'=')?;
            cursor.expect_word("comdat")?;
            cursor.expect_kind(Kind::Word, "a selection kind").map(drop)
        } else if cursor.eat_kind(Kind::Summary).is_some() {
            cursor.expect(b'=')?;
            cursor.expect_kind(Kind::Label, "a summary entry")?;
            cursor.skip_constant()
        } else if cursor.eat_word("source_filename") {
            cursor.expect(b'=')?;
            cursor.string().map(drop)
        } else if cursor.eat_word("module") {
            cursor.expect_word("asm")?;
            cursor.string().map(drop)
        } else if cursor.word().starts_with("uselistorder") {
            skip_use_list_order(cursor, &mut self.types)
        } else {
            cursor.expected("a function, a global, a type or metadata")
        }
    }

    fn target(&mut self) -> Result<()> {
        let at = self.cursor.advance().at;
        let is_layout = self.cursor.eat_word("datalayout");
        if !is_layout {
            self.cursor.expect_word("triple")?;
        }
        self.cursor.expect(b'=')?;
        let text = self.cursor.string()?;
        if is_layout {
            let layout = DataLayout::parse(text).or_else(|part| {
                fail(at, format!("cannot read `{}` in the data layout", part.escape_debug()))
            })?;
            self.types.data_layout = Arc::new(layout);
        } else {
            self.module.triple = Some(text);
        }
        Ok(())
    }

    fn attributes(&mut self, place: Place) -> Result<AttributeParser> {
        AttributeParser::parse(&mut self.cursor, &mut self.types, place)
    }

    fn attribute_group(&mut self) -> Result<()> {
        let start = self.cursor.advance().at;
        let number = self.cursor.numbered(Kind::AttributeGroup, "a group such as `#0`")?;
        self.cursor.expect(b'=')?;
        self.cursor.expect(b'{')?;
        let list = self.attributes(Place::Definition)?;
        self.module.attribute_groups.entry(number).or_default().include(&list.attributes);
        self.module.is_unoptimised |= self.cursor.since(start).contains(" optnone");
        self.cursor.expect(b'}')
    }

    fn has_module_flag(&self, name: &str) -> Result<bool> {
        let Some(flags) = self.module_flags else { return Ok(false) };
        let metadata = &self.module.metadata;
        for flag in metadata.node(flags)?.fields().filter_map(Field::node) {
            let flag = metadata.node(flag)?;
            if flag.at(1) == Field::Text(name) && flag.at(2) != Field::Integer(0) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// `uselistorder ptr @g, { 1, 0 }` or `uselistorder_bb @f, %block, { 1, 0 }`
pub(super) fn skip_use_list_order(cursor: &mut Cursor, types: &mut Types) -> Result<()> {
    if cursor.advance().text == "uselistorder" {
        types.parse(cursor)?;
    } else {
        cursor.expect_kind(Kind::Global, "a function")?;
        cursor.expect(b',')?;
    }
    if cursor.eat_kind(Kind::Local).is_none() {
        cursor.skip_constant()?;
    }
    cursor.expect(b',')?;
    cursor.skip_group()
}
