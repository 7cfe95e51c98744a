//! What to call a value.

use super::{Place, Wording};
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
pub fn abridged(name: &str) -> String {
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

/// A function as a call names it: without parameters, and in Fortran without its module.
pub(super) fn callable(symbol: &str) -> String {
    let name = demangle(symbol);
    let name = if symbol.starts_with("@_Q") { name.rsplit("::").next().unwrap_or_default() } else { &name };
    abridged(without_parameters(name))
}

impl<'a> Wording<'a> {
    pub fn source_name(&self, value: Value<'a>) -> Option<&'a str> {
        let rows = rows_with(&self.function.facts.source_name, value.id, |row| row.0);
        rows.first().map(|row| self.function.text(row.1))
    }

    /// The demangled name of the function that the instruction calls, without its parameters.
    pub fn callee(&self, call: Value<'a>) -> Option<String> {
        let row = rows_with(&self.function.facts.call, call.id, |row| row.0).first()?;
        let name = callable(self.function.text(row.1));
        let name = if self.function.is_fortran() { name.strip_suffix('_').unwrap_or(&name) } else { &name };
        Some(printable(name)).filter(|it| !it.is_empty())
    }

    /// The source's name. Without one, where the value comes from; and without a source, the IR's name.
    pub fn plain_name(&self, value: Value<'a>) -> String {
        match (self.source_name(value), value.name(), value.signed_constant()) {
            (Some(name), ..) => printable(name),
            (_, _, Some(0)) if value.is_pointer() => "null".to_owned(),
            (_, _, Some(number)) => number.to_string(),
            (_, name, _) if name.starts_with("@_") || name.starts_with('@') && self.has_source() => {
                printable(&demangle(name))
            }
            _ if self.has_source() => self.description(value),
            (_, "", _) => "?".to_owned(),
            (_, name, _) => printable(name),
        }
    }

    /// Such as `<value at line 12>`.
    fn description(&self, value: Value<'a>) -> String {
        let argument = rows_with(&self.function.facts.argument, value.id, |row| row.0).first();
        let line = self.place_near(value).map(|it| format!(" at line {}", it.line)).unwrap_or_default();
        match (argument, self.callee(value)) {
            (Some(row), _) => format!("<argument {}>", row.1 + 1),
            (_, Some(callee)) => format!("<{callee}(){line}>"),
            _ if value.opcode() == "alloca" => "<temporary>".to_owned(),
            _ => format!("<value{line}>"),
        }
    }

    /// As in a formula, where a load that the source does not name is told by its address.
    pub fn name(&self, value: Value<'a>) -> String {
        self.formula(value.atom(), value.innermost_loop())
    }

    /// With its line, or else its name in the IR, if another of these values is called the same.
    pub(super) fn name_among(&self, value: Value<'a>, others: &[Value<'a>]) -> String {
        let name = self.name(value);
        match others.iter().any(|&other| other != value && self.name(other) == name) {
            // A container and its elements.
            true if self.has_source()
                && others.iter().any(|it| self.loads.contains_key(it) != self.loads.contains_key(&value)) =>
            {
                let elements = if value.function.is_fortran() { "(…)" } else { "[…]" };
                name + if self.loads.contains_key(&value) { elements } else { "" }
            }
            true if self.has_source() && value.block().is_none() => {
                format!("{name} ({})", self.description(value).trim_matches(['<', '>']))
            }
            true if self.has_source() => format!("{name} {}", self.whereabouts(value)),
            true => format!("{name}{{{}}}", printable(value.name())),
            false => name,
        }
    }

    /// Whether both are loads of what the source calls by one name.
    pub fn are_reloads(&self, first: Value<'a>, second: Value<'a>) -> bool {
        let (Some(a), Some(b)) = (self.loads.get(&first), self.loads.get(&second)) else { return false };
        a.address == b.address || self.name(first) == self.name(second)
    }

    /// An instruction that was moved may have lost its line, and is then near the end of its block.
    pub(super) fn place_near(&self, instruction: Value<'a>) -> Option<Place<'a>> {
        self.place_of(instruction).or_else(|| self.place_of(instruction.block()?.terminator()))
    }

    /// `at a.c:7`; for an instruction that was moved and has no line, that of its block; or else the block.
    pub fn whereabouts(&self, instruction: Value<'a>) -> String {
        let Some(block) = instruction.block() else { return "outside the function".to_owned() };
        let around = || self.loop_place(block.innermost_loop()?);
        match (self.place_of(instruction), self.place_near(instruction).or_else(around)) {
            (Some(place), _) => format!("at {}", place.short()),
            (None, Some(place)) => format!("near {}", place.short()),
            (None, None) if self.has_source() => "at an unknown line".to_owned(),
            (None, None) => format!("in {}", printable(block.name())),
        }
    }

    /// The last, if the instruction has several.
    pub(super) fn access_of(&self, instruction: Value<'a>) -> Option<Access<'a>> {
        let all = || self.accesses.iter().map(|it| (it.0.instruction, it.0)).collect();
        self.last_accesses.get_or_init(all).get(&instruction).copied()
    }

    /// An instruction, so that it can be found: `v->n at a.c:7`, or without a source `load %3 in %loop`.
    pub fn instruction(&self, value: Value<'a>) -> String {
        if value.block().is_none() {
            return self.plain_name(value);
        }
        let (place, callee) = (self.whereabouts(value), self.callee(value).map(|it| it + "()"));
        if !self.has_source() {
            let found =
                format!("{} {place}", printable(format!("{} {}", value.opcode(), value.name()).trim()));
            return callee.map_or(found.clone(), |callee| format!("{callee} ({found})"));
        }
        let access = || self.access_of(value).map(|it| self.cell(it));
        let kind = match value.opcode() {
            "icmp" | "fcmp" | "br" | "switch" => "the test",
            "call" | "invoke" => "a call",
            _ if value.width() == 1 => "the test",
            _ => "the value",
        };
        let name = callee.or_else(access).or_else(|| self.source_name(value).map(printable));
        format!("{} {place}", name.as_deref().unwrap_or(kind))
    }
}
