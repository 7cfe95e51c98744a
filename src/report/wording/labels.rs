//! What to call a function, a value, a loop or an access once its analysis is gone.

use serde::{Deserialize, Serialize};

use super::{Place, Wording, printable, spaced};
use crate::algebra::Expr;
use crate::facts::Location;
use crate::model::{Access, Block, Function, Loop, Value, rows_with};
use crate::{Notation, demangle};

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceLocation {
    /// As the compiler was given it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1; 0 if it is not known.
    pub column: u32,
}

impl SourceLocation {
    pub(crate) fn file_and_line(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

impl From<Place<'_>> for SourceLocation {
    fn from(place: Place<'_>) -> Self {
        SourceLocation { file: place.file(), line: place.line, column: place.column }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// For a person.
    pub text: String,
    /// As in the JSON Lines report.
    pub exact: String,
    pub location: Option<SourceLocation>,
}

impl Label {
    pub fn of_function<'a>(function: &'a Function<'a>) -> Self {
        let (name, location) = (function.facts.function_name(), function.facts.function_location.first());
        let place = location.and_then(|row| Place::new(function, row.0));
        // flang marks the program and procedures outside modules in ways that their names alone do not show.
        let plain = place
            .filter(|_| function.is_fortran() && (name.ends_with('_') || name == "@_QQmain"))
            .map(|it| it.within.to_lowercase());
        Label {
            text: printable(&plain.unwrap_or_else(|| demangle(name))),
            exact: name.to_owned(),
            location: place.map(Into::into),
        }
    }
}

impl<'a> Wording<'a> {
    pub fn location_label(&self, location: Location) -> Option<Label> {
        let place = Place::new(self.function, location)?;
        Some(Label { text: place.short(), exact: place.full(), location: Some(place.into()) })
    }

    fn location(&self, instruction: Value<'a>) -> Option<SourceLocation> {
        self.place_near(instruction).map(Into::into)
    }

    pub fn value_label(&self, value: Value<'a>) -> Label {
        let is_call = !rows_with(&value.function.facts.call, value.id, |row| row.0).is_empty();
        let unnamed = value.block().filter(|_| value.name().is_empty());
        let text = match (self.callee(value), unnamed) {
            (Some(callee), _) if is_call => callee + "()",
            (_, Some(_)) => value.opcode().to_owned(),
            _ if value.is_scalar() => self.name(value),
            _ => self.plain_name(value),
        };
        let exact = match unnamed {
            Some(block) => format!("{}:{}", block.name(), value.position()),
            None if value.name().is_empty() => text.clone(),
            None => value.name().to_owned(),
        };
        Label { text, exact, location: self.location(value) }
    }

    pub fn block_label(&self, block: Block<'a>) -> Label {
        let exact = block.name().to_owned();
        Label { text: printable(&exact), exact, location: self.location(block.terminator()) }
    }

    /// Such as `loop #2 over i`.
    pub fn loop_title(&self, l: Loop<'a>) -> String {
        let variable = self.loop_variable(l).map(|it| format!(" over {it}")).unwrap_or_default();
        format!("loop {}{variable}", self.loop_number(l))
    }

    pub fn loop_label(&self, l: Loop<'a>) -> Label {
        let location = self.loop_place(l).map(Into::into);
        Label { text: self.loop_title(l), exact: l.header().name().to_owned(), location }
    }

    /// Such as `load 4 B`, or `load 4 B of s->n`.
    pub fn operation(&self, access: Access<'a>) -> String {
        let kind = access.kind.map_or_else(|| "anything".to_owned(), |kind| spaced(kind.into()));
        let size = access.size().map(|bytes| format!(" {bytes} B")).unwrap_or_default();
        kind + &size + &self.designator(access).map(|name| format!(" of {name}")).unwrap_or_default()
    }

    pub fn access_label(&self, access: Access<'a>) -> Label {
        let address = || format!(" at {}", self.formula(access.address, access.block.innermost_loop()));
        Label {
            text: self.operation(access) + &self.designator(access).map_or_else(address, |_| String::new()),
            exact: format!("{}:{}", access.block.name(), access.instruction.position()),
            location: self.location(access.instruction),
        }
    }

    /// As it reads in the deepest loop whose counter it has.
    pub fn expression_label(&self, expr: Expr<'a>) -> Label {
        let text = self.formula(expr, self.deepest_loop(expr.atoms_within(|_| true)));
        let exact =
            if expr.is_nameless() { text.clone() } else { Notation::pointer(self.function, expr).text() };
        Label { text, exact, location: None }
    }
}
