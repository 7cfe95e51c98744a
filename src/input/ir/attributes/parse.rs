//! The syntax of attributes, and of the linkages and calling conventions that stand among them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Attributes, Effects, Mark, Range};
use crate::facts::Memory;
use crate::ir::error::Result;
use crate::ir::syntax::{Cursor, Kind, integer_bits, is_constant_word, is_opcode};
use crate::ir::types::{Types, starts_type};

/// Words that are known to say nothing that the facts state.
static IRRELEVANT: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "private internal available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak
     external default hidden protected dllimport dllexport dso_local dso_preemptable unnamed_addr
     local_unnamed_addr section partition comdat gc
     fast nnan ninf nsz arcp contract afn reassoc
     zeroext signext noext inreg byref elementtype nest nofree nofpclass swiftself swiftasync swifterror immarg
     allocalign allocptr writable initializes dead_on_unwind dead_on_return dereferenceable_or_null
     alignstack allockind alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
     disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize
     naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat
     noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage
     nosync nooutline optdebug optforfuzzing optnone optsize presplitcoroutine safestack
     sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
     sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
     shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
     vscale_range"
        .split_whitespace()
        .collect()
});

/// Where a list of attributes stands, which tells where it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Before the result type of a function or call.
    Result,
    /// After the type of a parameter or argument.
    Parameter,
    /// After a definition's parameters, or in an attribute group: a brace ends the list.
    Definition,
    /// After a declaration's parameters or a call's arguments: any word may start the next item.
    Trailing,
}

/// Collects one list of attributes.
#[derive(Default)]
pub struct AttributeParser {
    pub attributes: Attributes,
    /// The groups that the list names, which a module defines at its end.
    pub groups: SmallVec<[u32; 2]>,
    pub address_space: Option<u32>,
}

impl AttributeParser {
    pub fn parse(cursor: &mut Cursor, types: &mut Types, place: Place) -> Result<Self> {
        let mut list = AttributeParser::default();
        loop {
            let kind = cursor.token.kind;
            match kind {
                Kind::AttributeGroup => list.groups.push(cursor.numbered(Kind::AttributeGroup, "a group")?),
                Kind::String => list.parse_string(cursor)?,
                Kind::Word if list.parse_word(cursor, types, place)? => {}
                _ => return Ok(list),
            }
        }
    }

    fn parse_string(&mut self, cursor: &mut Cursor) -> Result<()> {
        let key = cursor.string()?;
        let value = if cursor.eat(b'=') { cursor.string()? } else { "" };
        if (key, value) == ("null-pointer-is-valid", "true") {
            self.attributes.marks.insert(Mark::NullIsValid);
        }
        Ok(())
    }

    /// Whether the word belongs to the list, and so has been consumed.
    fn parse_word(&mut self, cursor: &mut Cursor, types: &mut Types, place: Place) -> Result<bool> {
        let word = cursor.word();
        if self.note_simple(word) {
            cursor.advance();
            if word == "inalloca" || word == "preallocated" {
                cursor.skip_arguments()?;
            }
            return Ok(true);
        }
        let ends_list = match place {
            Place::Result => starts_type(word),
            Place::Parameter => is_constant_word(word),
            Place::Definition => false,
            Place::Trailing => is_opcode(word) || starts_item(word),
        };
        if ends_list || self.parse_with_arguments(cursor, types)? {
            return Ok(!ends_list);
        }
        let is_known = IRRELEVANT.contains(word) || is_calling_convention(word);
        if !is_known && place == Place::Trailing && cursor.starts_line() {
            return Ok(false);
        }
        let at = cursor.advance().at;
        if !is_known {
            cursor.warn_of_attribute(at, word);
        }
        if cursor.eat(b'=') || word == "cc" {
            cursor.advance();
        }
        cursor.skip_arguments()?;
        Ok(true)
    }

    fn note_simple(&mut self, word: &str) -> bool {
        let (arguments, inaccessible) = (Effects::on(Memory::Arguments), Effects::on(Memory::Inaccessible));
        // `readnone`, `readonly` and `writeonly` mark a parameter and, up to LLVM 15, limit a function.
        let (marks, effects): (&[Mark], _) = match word {
            "noundef" => (&[Mark::Noundef], Effects::ALL),
            "nonnull" => (&[Mark::Nonnull], Effects::ALL),
            "noalias" => (&[Mark::Noalias], Effects::ALL),
            "nocapture" => (&[Mark::NoCapture], Effects::ALL),
            "returned" => (&[Mark::Returned], Effects::ALL),
            "inalloca" | "preallocated" => (&[Mark::Consumed], Effects::ALL),
            "mustprogress" => (&[Mark::MustProgress], Effects::ALL),
            "willreturn" => (&[Mark::WillReturn], Effects::ALL),
            "nounwind" => (&[Mark::NoUnwind], Effects::ALL),
            "returns_twice" => (&[Mark::ReturnsTwice], Effects::ALL),
            "optnone" => (&[Mark::OptNone], Effects::ALL),
            "null_pointer_is_valid" => (&[Mark::NullIsValid], Effects::ALL),
            "readnone" => (&[Mark::NoRead, Mark::NoWrite], Effects::NONE),
            "readonly" => (&[Mark::NoWrite], Effects::READS),
            "writeonly" => (&[Mark::NoRead], Effects::WRITES),
            "argmemonly" => (&[], arguments),
            "inaccessiblememonly" => (&[], inaccessible),
            "inaccessiblemem_or_argmemonly" => (&[], arguments.union(inaccessible)),
            _ => return false,
        };
        marks.iter().for_each(|&mark| self.attributes.marks.insert(mark));
        self.attributes.effects = self.attributes.effects.intersection(effects);
        true
    }

    fn parse_with_arguments(&mut self, cursor: &mut Cursor, types: &mut Types) -> Result<bool> {
        let attributes = &mut self.attributes;
        match cursor.word() {
            "addrspace" => self.address_space = Some(types.parse_address_space(cursor)?),
            "align" => {
                cursor.advance();
                let in_parentheses = !cursor.eat(b'=') && cursor.eat(b'(');
                attributes.alignment = cursor.alignment()?;
                if in_parentheses {
                    cursor.expect(b')')?;
                }
            }
            "dereferenceable" => attributes.dereferenceable = arguments(cursor, Cursor::number)?,
            "captures" => {
                if arguments(cursor, parse_captures_nothing)? {
                    attributes.marks.insert(Mark::NoCapture);
                }
            }
            word @ ("byval" | "sret") => {
                if word == "byval" {
                    attributes.marks.insert(Mark::Byval);
                }
                attributes.pointee = Some(arguments(cursor, |cursor| types.parse(cursor))?);
            }
            "range" => {
                attributes.range = Some(Box::new(arguments(cursor, |cursor| parse_range(cursor, types))?))
            }
            "memory" => {
                attributes.effects = attributes.effects.intersection(arguments(cursor, parse_memory)?)
            }
            "allocsize" => attributes.allocation_size = Some(arguments(cursor, parse_allocation_size)?),
            "prefix" | "prologue" | "personality" => {
                cursor.advance();
                types.parse(cursor)?;
                cursor.skip_constant()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Words other than opcodes that may follow a declaration or a call.
fn starts_item(word: &str) -> bool {
    matches!(word, "to" | "declare" | "define" | "attributes" | "target" | "module" | "source_filename")
}

fn is_calling_convention(word: &str) -> bool {
    word.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with("cc")
        || ["aarch64_", "amdgpu_", "ptx_", "spir_"].iter().any(|target| word.starts_with(target))
}

/// Consumes an attribute's name and parentheses, with `inside` between them.
fn arguments<'t, T>(cursor: &mut Cursor<'t>, inside: impl FnOnce(&mut Cursor<'t>) -> Result<T>) -> Result<T> {
    cursor.advance();
    cursor.expect(b'(')?;
    let value = inside(cursor)?;
    cursor.expect(b')')?;
    Ok(value)
}

/// An address alone gives no way to the memory. A pointer that escapes only through the result is captured.
fn parse_captures_nothing(cursor: &mut Cursor) -> Result<bool> {
    let mut nothing = true;
    loop {
        cursor.eat_kind(Kind::Label);
        let captured = cursor.expect_kind(Kind::Word, "what is captured")?.text;
        nothing &= matches!(captured, "none" | "address" | "address_is_null");
        if !cursor.eat(b',') {
            return Ok(nothing);
        }
    }
}

fn parse_range(cursor: &mut Cursor, types: &mut Types) -> Result<Range> {
    let bound = |cursor: &mut Cursor| {
        let Some(bits) = integer_bits(cursor.token) else { return cursor.expected("an integer") };
        cursor.advance();
        Ok(bits)
    };
    let ty = types.parse(cursor)?;
    let low = bound(cursor)?;
    cursor.expect(b',')?;
    Ok(Range { ty, low, end: bound(cursor)? })
}

fn parse_allocation_size(cursor: &mut Cursor) -> Result<(u32, Option<u32>)> {
    let size = cursor.number()?;
    Ok((size, if cursor.eat(b',') { Some(cursor.number()?) } else { None }))
}

/// `read, argmem: readwrite`: an effect for all memory, then exceptions.
fn parse_memory(cursor: &mut Cursor) -> Result<Effects> {
    // LLVM has more kinds of memory than the facts. Those only add to the kind that includes them.
    let (mut effects, mut added) = (Effects::NONE, Effects::NONE);
    loop {
        let mut location = cursor.eat_kind(Kind::Label);
        if location.is_none() && cursor.peek().kind == Kind::Symbol(b':') {
            location = Some(cursor.advance());
            cursor.advance();
        }
        let access = match cursor.expect_kind(Kind::Word, "a memory effect")?.text {
            "none" => Effects::NONE,
            "read" => Effects::READS,
            "write" => Effects::WRITES,
            _ => Effects::ALL,
        };
        let on = |memory| access.intersection(Effects::on(memory));
        let replace = |memory| effects.without(Effects::on(memory)).union(on(memory));
        match location.map(|token| token.text) {
            None => effects = access,
            Some("argmem") => effects = replace(Memory::Arguments),
            Some("inaccessiblemem") => effects = replace(Memory::Inaccessible),
            Some("errnomem") => added = added.union(on(Memory::Other)),
            Some("target_mem0" | "target_mem1") => added = added.union(on(Memory::Inaccessible)),
            Some(_) => added = added.union(access),
        }
        if !cursor.eat(b',') {
            return Ok(effects.union(added));
        }
    }
}
