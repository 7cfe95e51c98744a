//! What the ids in analysts' rows stand for, kept after the analysis of their function is gone.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::derived::Derived;
use super::text::accesses::what;
use super::wording::{Place, Wording, printable};
use super::{Notation, demangle};
use crate::algebra::Expr;
use crate::analysis::Analysis;
use crate::exchange::ids::{Id, Kind};
use crate::facts;
use crate::model::{Access, Block, Loop, Value, rows_with};

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct SourceLocation {
    /// As the compiler was given it.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1; 0 if it is not known.
    pub column: u32,
}

impl From<Place<'_>> for SourceLocation {
    fn from(place: Place<'_>) -> Self {
        SourceLocation { file: place.file(), line: place.line, column: place.column }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// For a person.
    pub text: String,
    /// As in the JSON Lines report.
    pub exact: String,
    pub location: Option<SourceLocation>,
}

#[derive(Default)]
pub struct Legend(FxHashMap<Id, Label>);

impl Legend {
    /// Labels the function, and those of the ids that it has.
    pub fn of(function: usize, derived: &Derived<'_, '_>, ids: impl IntoIterator<Item = Id>) -> Self {
        let mut ids = ids.into_iter().unique().peekable();
        let own = Id { function: function as u32, kind: Kind::Function, number: 0 };
        let mut labels = FxHashMap::from_iter([(own, function_label(derived.analysis))]);
        if ids.peek().is_some() {
            let labeller = Labeller::new(derived.analysis);
            labels.extend(ids.filter_map(|id| Some((id, labeller.any(derived, id)?))));
        }
        Legend(labels)
    }

    pub fn extend(&mut self, other: Legend) {
        self.0.extend(other.0);
    }

    pub fn get(&self, id: Id) -> Option<&Label> {
        self.0.get(&id)
    }
}

/// The text with a name or a formula for each token of an id.
pub fn decoded<'l>(mut text: &str, label: impl Fn(Id) -> Option<&'l Label>) -> String {
    let mut result = String::new();
    while let Some((before, id, after)) = Id::first_in(text) {
        result.extend([before, label(id).map_or("?", |it| &it.text)]);
        text = after;
    }
    result + text
}

/// Whether the id is of a loop, or of something in one.
pub fn is_in_loop(analysis: &Analysis<'_>, id: Id) -> bool {
    match id.kind {
        Kind::Loop => true,
        Kind::Access => analysis.accesses[id.number as usize].access.block.innermost_loop().is_some(),
        Kind::Value => analysis.function.value(facts::Value(id.number)).innermost_loop().is_some(),
        _ => false,
    }
}

pub(super) fn function_label(analysis: &Analysis<'_>) -> Label {
    let function = analysis.function;
    let (name, location) = (function.facts.function_name(), function.facts.function_location.first());
    let location = location.and_then(|row| Place::new(function, row.0)).map(Into::into);
    Label { text: printable(&demangle(name)), exact: name.to_owned(), location }
}

pub(super) struct Labeller<'r, 'a> {
    analysis: &'r Analysis<'a>,
    pub wording: Wording<'a>,
}

impl<'r, 'a> Labeller<'r, 'a> {
    pub fn new(analysis: &'r Analysis<'a>) -> Self {
        Self { analysis, wording: Wording::new(analysis) }
    }

    /// `None` for a number that the function does not have, which only a forged token holds.
    fn any(&self, derived: &Derived<'_, 'a>, id: Id) -> Option<Label> {
        let (function, number) = (self.analysis.function, id.number as usize);
        let block = || Some(function.block(function.facts.block.get(number)?.0));
        Some(match id.kind {
            Kind::Function => function_label(self.analysis),
            Kind::Value => self.value(function.value(function.facts.value.get(number)?.0)),
            Kind::Block => self.block(block()?),
            Kind::Loop => self.natural_loop(block()?.headed_loop()?),
            Kind::Access => self.access(self.analysis.accesses.get(number)?.access),
            Kind::Expr => self.expression(*derived.expressions.get(number)?),
            Kind::Location => {
                let place = Place::new(function, facts::Location(id.number))?;
                Label { text: place.short(), exact: place.full(), location: Some(place.into()) }
            }
            Kind::Condition => {
                let assumptions = derived.conditions.get(number)?.iter();
                let text = assumptions.map(|&it| self.wording.assumption(it)).unique().join(" and ");
                let text = if text.is_empty() { "nothing".to_owned() } else { text };
                Label { exact: text.clone(), text, location: None }
            }
        })
    }

    /// An instruction that was moved may have lost its line, and is then near the end of its block.
    fn location(&self, instruction: Value<'a>) -> Option<SourceLocation> {
        let near = || self.wording.place_of(instruction.block()?.terminator());
        self.wording.place_of(instruction).or_else(near).map(Into::into)
    }

    fn value(&self, value: Value<'a>) -> Label {
        let is_call = !rows_with(&value.function.facts.call, value.id, |row| row.0).is_empty();
        let unnamed = value.block().filter(|_| value.name().is_empty());
        let text = match (self.wording.callee(value), unnamed) {
            (Some(callee), _) if is_call => callee + "()",
            (_, Some(_)) => value.opcode().to_owned(),
            _ if value.is_scalar() => self.wording.name(value),
            _ => self.wording.plain_name(value),
        };
        let exact = match unnamed {
            Some(block) => format!("{}:{}", block.name(), value.position()),
            None if value.name().is_empty() => text.clone(),
            None => value.name().to_owned(),
        };
        Label { text, exact, location: self.location(value) }
    }

    fn block(&self, block: Block<'a>) -> Label {
        let exact = block.name().to_owned();
        Label { text: printable(&exact), exact, location: self.location(block.terminator()) }
    }

    pub fn natural_loop(&self, l: Loop<'a>) -> Label {
        let variable = self.wording.loop_variable(l).map(|it| format!(" over {it}")).unwrap_or_default();
        Label {
            text: format!("loop {}{variable}", self.wording.loop_number(l)),
            exact: l.header().name().to_owned(),
            location: self.wording.loop_place(l).map(Into::into),
        }
    }

    pub fn access(&self, access: Access<'a>) -> Label {
        let address = self.wording.formula(access.address, access.block.innermost_loop());
        Label {
            text: format!("{} at {address}", what(&self.wording, access)),
            exact: format!("{}:{}", access.block.name(), access.instruction.position()),
            location: self.location(access.instruction),
        }
    }

    /// As it reads in the deepest loop whose counter it has.
    fn expression(&self, expr: Expr<'a>) -> Label {
        let function = self.analysis.function;
        let text = self.wording.formula(expr, self.wording.deepest_loop(expr.atoms_within(|_| true)));
        let exact =
            if expr.is_nameless() { text.clone() } else { Notation::pointer(function, expr).to_string() };
        Label { text, exact, location: None }
    }
}
