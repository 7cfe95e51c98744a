//! What to call a value.

use super::Wording;
use crate::model::{Access, Value, rows_with};
use crate::{demangle, without_parameters};

/// In bytes.
const MAX_TEMPLATE_NAME: usize = 32;

/// The text with escapes for all that a terminal would obey and not show.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Leaves out the arguments of templates, if they make the name long.
pub(super) fn abridged(name: &str) -> String {
    let is_balanced = name.matches('<').count() == name.matches('>').count();
    if name.len() <= MAX_TEMPLATE_NAME || !is_balanced {
        return name.to_owned();
    }
    let (mut short, mut depth) = (String::new(), 0usize);
    for character in name.chars() {
        match (character, depth) {
            ('<', 0) => short.push_str("<…>"),
            (_, 0) => short.push(character),
            _ => {}
        }
        depth = (depth + usize::from(character == '<')).saturating_sub((character == '>').into());
    }
    short
}

impl<'a> Wording<'a> {
    pub fn source_name(&self, value: Value<'a>) -> Option<&'a str> {
        let rows = rows_with(&self.function.facts.source_name, value.id, |row| row.0);
        rows.first().map(|row| self.function.text(row.1))
    }

    /// The demangled name of the function that the instruction calls, without its parameters.
    pub fn callee(&self, call: Value<'a>) -> Option<String> {
        let row = rows_with(&self.function.facts.call, call.id, |row| row.0).first()?;
        let name = demangle(self.function.text(row.1));
        Some(without_parameters(&name)).filter(|it| !it.is_empty()).map(|it| printable(&abridged(it)))
    }

    /// The source's name, or else the IR's.
    pub fn plain_name(&self, value: Value<'a>) -> String {
        match (self.source_name(value), value.name(), value.signed_constant()) {
            (Some(name), ..) => printable(name),
            (_, _, Some(0)) if value.is_pointer() => "null".to_owned(),
            (_, _, Some(number)) => number.to_string(),
            (_, "", _) => "?".to_owned(),
            (_, name, _) if name.starts_with("@_") => printable(&demangle(name)),
            (_, name, _) => printable(name),
        }
    }

    /// As in a formula, where a load that the source does not name is told by its address.
    pub fn name(&self, value: Value<'a>) -> String {
        self.formula(value.atom(), value.innermost_loop())
    }

    /// With the IR's name in braces, if another of these values is called the same.
    pub(super) fn name_among(&self, value: Value<'a>, others: &[Value<'a>]) -> String {
        let name = self.name(value);
        let is_ambiguous = others.iter().any(|&other| other != value && self.name(other) == name);
        if is_ambiguous { format!("{name}{{{}}}", printable(value.name())) } else { name }
    }

    /// The member that a load reads, such as `s->n`.
    pub fn member(&self, load: Value<'a>) -> Option<String> {
        self.source_name(load).filter(|name| name.contains("->") || name.contains('.')).map(printable)
    }

    /// The same for any access: a store goes by the loads of its address.
    pub(super) fn member_at(&self, access: Access<'a>) -> Option<String> {
        self.member(access.instruction)
            .or_else(|| self.member(*self.members.get(&(access.address, access.size()))?))
    }

    /// Whether both are loads of what the source calls by one name.
    pub fn are_reloads(&self, first: Value<'a>, second: Value<'a>) -> bool {
        let (Some(a), Some(b)) = (self.loads.get(&first), self.loads.get(&second)) else { return false };
        a.address == b.address || self.name(first) == self.name(second)
    }

    /// `at a.c:7`; for an instruction that was moved and has no line, that of its block; or else the block.
    pub fn whereabouts(&self, instruction: Value<'a>) -> String {
        let Some(block) = instruction.block() else { return "outside the function".to_owned() };
        match (self.place_of(instruction), self.place_of(block.terminator())) {
            (Some(place), _) => format!("at {}", place.short()),
            (None, Some(place)) => format!("near {}", place.short()),
            (None, None) => format!("in {}", printable(block.name())),
        }
    }

    /// An instruction, so that it can be found in the source and in the IR: `v->n (load %3 at a.c:7)`.
    pub fn instruction(&self, value: Value<'a>) -> String {
        if value.block().is_none() {
            return self.plain_name(value);
        }
        let place = self.whereabouts(value);
        let found = format!("{} {place}", printable(format!("{} {}", value.opcode(), value.name()).trim()));
        let name = Some(value).filter(|it| it.is_scalar()).map(|it| self.name(it));
        let name = name.filter(|name| !name.starts_with(['%', '?']) && !name.starts_with("load("));
        match name.or_else(|| self.callee(value).map(|callee| callee + "()")) {
            Some(name) => format!("{name} ({found})"),
            None => found,
        }
    }
}
