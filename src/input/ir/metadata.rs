//! Metadata nodes. Most of a module with debug information is metadata that no fact needs, so a node is
//! decoded only when it is asked for.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::error::{Result, fail};
use super::syntax::{Cursor, Kind, integer_bits, number_of};
use crate::sorting;

/// A way to find a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    /// `!12`
    Numbered(u32),
    /// A node written in place, by its offset in the text.
    Inline(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field<'t> {
    Node(Reference),
    /// Between its quotes, still escaped.
    Text(&'t str),
    /// Modulo 2^128.
    Integer(u128),
    /// The first word of anything else, such as `null` or `DW_TAG_member`.
    Word(&'t str),
}

/// A tuple such as `!{!1, i32 4}`, or a specialized node such as `!DIFile(filename: "a.c")`.
#[derive(Clone, Debug)]
pub struct Node<'t> {
    /// Such as `DIFile`; empty for a tuple.
    pub kind: &'t str,
    /// With their names, which are empty in a tuple.
    fields: Vec<(&'t str, Field<'t>)>,
}

impl<'t> Field<'t> {
    pub fn node(self) -> Option<Reference> {
        if let Field::Node(reference) = self { Some(reference) } else { None }
    }

    pub fn text(self) -> Option<&'t str> {
        if let Field::Text(text) = self { Some(text) } else { None }
    }

    pub fn word(self) -> Option<&'t str> {
        if let Field::Word(word) = self { Some(word).filter(|&it| it != "null") } else { None }
    }

    pub fn integer<T: TryFrom<u128>>(self) -> Option<T> {
        if let Field::Integer(bits) = self { bits.try_into().ok() } else { None }
    }
}

impl<'t> Node<'t> {
    /// The field with this name. One that is left out reads as `null`.
    pub fn get(&self, name: &str) -> Field<'t> {
        self.fields.iter().find(|field| field.0 == name).map_or(Field::Word("null"), |field| field.1)
    }

    /// The field at this position. One past the end reads as `null`.
    pub fn at(&self, position: usize) -> Field<'t> {
        self.fields.get(position).map_or(Field::Word("null"), |field| field.1)
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = Field<'t>> {
        self.fields.iter().map(|field| field.1)
    }
}

struct Definition<'t> {
    number: u32,
    at: usize,
    decoded: OnceLock<Box<Node<'t>>>,
}

/// A module's numbered nodes.
#[derive(Default)]
pub struct Metadata<'t> {
    text: &'t str,
    /// Sorted by number, once `finish` has run.
    definitions: Vec<Definition<'t>>,
    /// Whether some unit was compiled from it.
    pub has_fortran: bool,
}

impl<'t> Metadata<'t> {
    pub fn new(text: &'t str) -> Self {
        Metadata { text, ..Metadata::default() }
    }

    /// Notes where `!12 = ...` stands, and skips it.
    pub fn scan_definition(&mut self, cursor: &mut Cursor) -> Result<()> {
        let number = number_of(cursor.token)?;
        let at = match cursor.skip_usual_definition()? {
            Some(at) => at,
            None => {
                cursor.advance();
                cursor.expect(b'=')?;
                skip_node(cursor)?
            }
        };
        self.has_fortran |=
            cursor.since(at).strip_prefix("!DICompileUnit").is_some_and(|it| it.contains("_Fortran"));
        self.definitions.push(Definition { number, at, decoded: OnceLock::new() });
        Ok(())
    }

    pub fn finish(&mut self) -> Result<()> {
        if !self.definitions.is_sorted_by_key(|definition| definition.number) {
            sorting::sort_by(&mut self.definitions, |a, b| a.number.cmp(&b.number));
        }
        match self.definitions.windows(2).find(|pair| pair[0].number == pair[1].number) {
            Some(pair) => fail(pair[1].at, format!("metadata `!{}` is defined twice", pair[1].number)),
            None => Ok(()),
        }
    }

    fn definition(&self, number: u32) -> Option<&Definition<'t>> {
        // LLVM numbers nodes without gaps, so the search is only for IR that a person wrote.
        self.definitions.get(number as usize).filter(|definition| definition.number == number).or_else(|| {
            let found = self.definitions.binary_search_by_key(&number, |definition| definition.number);
            found.ok().map(|index| &self.definitions[index])
        })
    }

    /// Fails, at the place of use, if the node is not defined. A truncated file shows this way.
    pub fn check(&self, reference: Reference, at: usize) -> Result<Reference> {
        match reference {
            Reference::Numbered(number) if self.definition(number).is_none() => {
                fail(at, format!("use of undefined metadata `!{number}`"))
            }
            _ => Ok(reference),
        }
    }

    /// Where the node stands in the text.
    pub fn offset(&self, reference: Reference) -> usize {
        match reference {
            Reference::Numbered(number) => self.definition(number).map_or(self.text.len(), |found| found.at),
            Reference::Inline(at) => at,
        }
    }

    /// All numbered `DIFile`s.
    pub fn files(&self) -> impl Iterator<Item = Reference> {
        let files = self.definitions.iter().filter(|it| self.text[it.at..].starts_with("!DIFile("));
        files.map(|it| Reference::Numbered(it.number))
    }

    pub fn is_empty_expression(&self, reference: Reference) -> bool {
        self.text[self.offset(reference)..].starts_with("!DIExpression()")
    }

    /// The offset and size, in bits, of an expression that only selects a part of its variable.
    pub fn fragment(&self, reference: Reference) -> Option<(u32, u32)> {
        let rest = self.text[self.offset(reference)..].strip_prefix("!DIExpression(DW_OP_LLVM_fragment, ")?;
        let (offset, size) = rest.split_once(')')?.0.split_once(", ")?;
        offset.parse().ok().zip(size.parse().ok())
    }

    /// The node, kept for all later calls.
    pub fn node(&self, reference: Reference) -> Result<Cow<'_, Node<'t>>> {
        let definition = match reference {
            Reference::Numbered(number) => self.definition(number),
            Reference::Inline(_) => None,
        };
        let Some(definition) = definition else { return self.decode(reference).map(Cow::Owned) };
        if let Some(node) = definition.decoded.get() {
            return Ok(Cow::Borrowed(node));
        }
        let node = self.decode(reference)?;
        Ok(Cow::Borrowed(definition.decoded.get_or_init(|| Box::new(node))))
    }

    /// The node, decoded afresh: for those that only one function asks for.
    pub fn decode(&self, reference: Reference) -> Result<Node<'t>> {
        let mut cursor = Cursor::new(self.text, self.offset(reference));
        let kind = cursor.advance().text.get(1..).unwrap_or_default();
        let (open, close) = if kind.is_empty() { (b'{', b'}') } else { (b'(', b')') };
        cursor.expect(open)?;
        let mut fields = Vec::new();
        while cursor.next_item(fields.is_empty(), close)? {
            let name = cursor.eat_kind(Kind::Label).map_or("", |label| label.text);
            fields.push((name, self.parse_field(&mut cursor)?));
        }
        Ok(Node { kind, fields })
    }

    /// A node, a string, or a run of words and constants such as `i64 8` or `DIFlagA | DIFlagB`.
    pub fn parse_field(&self, cursor: &mut Cursor<'t>) -> Result<Field<'t>> {
        let first = cursor.token;
        if first.kind == Kind::String || (cursor.is(b'!') && cursor.peek().kind == Kind::String) {
            cursor.eat(b'!');
            return cursor.string().map(Field::Text);
        }
        if starts_reference(cursor) {
            return Ok(Field::Node(self.check(parse_reference(cursor)?, first.at)?));
        }
        let mut integer = None;
        while !matches!(cursor.token.kind, Kind::Symbol(b',' | b')' | b'}')) {
            if matches!(cursor.token.kind, Kind::End | Kind::Invalid) {
                return cursor.expected("a metadata field");
            }
            if cursor.opens_group() {
                integer = None;
                cursor.skip_group()?;
            } else {
                integer = integer_bits(cursor.advance());
            }
        }
        Ok(integer.map_or(Field::Word(first.text), Field::Integer))
    }
}

pub fn starts_reference(cursor: &Cursor) -> bool {
    matches!(cursor.token.kind, Kind::MetadataNumber | Kind::MetadataName | Kind::Symbol(b'!'))
        || cursor.word() == "distinct"
}

/// `!12`, or a node written in place.
pub fn parse_reference(cursor: &mut Cursor) -> Result<Reference> {
    if cursor.token.kind == Kind::MetadataNumber {
        cursor.numbered(Kind::MetadataNumber, "metadata").map(Reference::Numbered)
    } else {
        skip_node(cursor).map(Reference::Inline)
    }
}

/// Skips a node's text, and returns where it starts.
fn skip_node(cursor: &mut Cursor) -> Result<usize> {
    cursor.eat_word("distinct");
    let at = cursor.token.at;
    if !cursor.eat(b'!') {
        cursor.expect_kind(Kind::MetadataName, "a metadata node")?;
    }
    cursor.skip_group()?;
    Ok(at)
}
