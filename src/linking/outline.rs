//! All that the rest of a program needs of one body: its accesses and calls, by the origins of their pointers.

use std::sync::Arc;

use itertools::chain;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::call::Declared;
use crate::facts::{Effect, Type};
use crate::model::{Moment, Value, rows_with};
use crate::summary::{Behaviour, Id, Origin, Span, Spot, Statement, Step, Summary};

/// A statement's number is that of its value. Until the outline is linked, globals have the numbers of its unit.
#[derive(Default, Serialize, Deserialize)]
pub struct Outline {
    pub(crate) entry: Option<u32>,
    /// The integers and pointers, with their positions, and whether they are `restrict` or `byval`.
    pub(crate) parameters: Vec<(u32, Type, bool)>,
    pub(crate) result: Option<Type>,
    pub(crate) accesses: Vec<Access>,
    pub(crate) cell_loads: Vec<CellLoad>,
    /// What its own statements do on the way to a return.
    pub(crate) shows: Vec<(Statement, Behaviour)>,
    /// In the order of their statements.
    pub(crate) sites: Vec<Site>,
    /// The pointers that it stores, or loses track of.
    pub(crate) kept: Vec<Origin>,
    /// Once it is summarised: the pointers that it or a callee may write through, on any path.
    pub(crate) written: Vec<Origin>,
    pub(crate) returned: Vec<Origin>,
    /// A statement that returns.
    pub(crate) exit: Option<Statement>,
    pub(crate) formula: Vec<Step>,
    /// A loop that must end only if it talks to nobody.
    pub(crate) must_progress: Option<Statement>,
    /// Each with the type of its address, and its name in the source.
    pub(crate) globals: Vec<(u32, Type, Option<Box<str>>)>,
    /// The unit's table lacks one of its globals.
    pub(crate) names_unlisted: bool,
    pub(crate) spots: FxHashMap<Statement, Arc<Spot>>,
    pub(crate) has_loop: bool,
    /// The number of its values.
    pub(crate) size: usize,
}

/// The first of the accesses that are alike.
#[derive(Serialize, Deserialize)]
pub(crate) struct Access {
    pub statement: Statement,
    pub origin: Origin,
    pub effect: Effect,
    pub span: Span,
    /// The pointer that it stores, if that goes to a global.
    pub stored: Option<Origin>,
    /// It lies on the way to a return.
    pub is_usual: bool,
    /// That of the last.
    pub moment: Moment,
}

/// A plain load of an integer or a pointer from a global.
#[derive(Serialize, Deserialize)]
pub(crate) struct CellLoad {
    pub statement: Statement,
    pub origin: Origin,
    pub cell: Span,
    pub of: Type,
    /// The outermost loop around it.
    pub nest: Option<Moment>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Site {
    pub statement: Statement,
    pub callee: Callee,
    pub arguments: Vec<(u32, Type, Passed)>,
    pub result: Option<Type>,
    pub declared: Declared,
    pub moment: Moment,
    pub is_in_loop: bool,
    pub is_usual: bool,
    /// The function may go on after the callee has failed.
    pub catches: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Callee {
    Named(u32),
    /// What a global holds at this offset.
    Stored(u32, u64),
    /// With whether the definition is only assumed to be the one that runs.
    Function(Id, bool),
    Library(Arc<Summary>),
    Unknown,
    Indirect,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Passed {
    /// With its offset.
    Pointer(Origin, Option<i64>),
    /// A signed integer within these bounds.
    Number(i128, i128),
    /// The caller's own argument.
    Own(u32),
    Computed,
}

impl Site {
    pub fn pointers(&self) -> impl Iterator<Item = (u32, Origin, Option<i64>)> + Clone {
        self.arguments.iter().filter_map(|&(at, _, it)| {
            if let Passed::Pointer(origin, offset) = it { Some((at, origin, offset)) } else { None }
        })
    }

    pub fn function(&self) -> Option<Id> {
        if let Callee::Function(id, _) = self.callee { Some(id) } else { None }
    }
}

impl Outline {
    pub(crate) fn site(&self, statement: Statement) -> Option<&Site> {
        rows_with(&self.sites, statement, |it| it.statement).first()
    }

    /// Whether the call has the function's type, as far as integers and pointers go.
    pub(crate) fn takes(&self, site: &Site) -> bool {
        let is_given = |&(position, of, _): &(u32, Type, bool)| {
            site.arguments.iter().any(|it| (it.0, it.1) == (position, of))
        };
        self.parameters.iter().all(is_given)
            && self.result.zip(site.result).is_none_or(|(own, taken)| own == taken)
    }

    pub(crate) fn origins_mut(&mut self) -> impl Iterator<Item = &mut Origin> {
        let passed = self.sites.iter_mut().flat_map(|it| &mut it.arguments);
        let passed = passed
            .filter_map(|it| if let Passed::Pointer(origin, _) = &mut it.2 { Some(origin) } else { None });
        let accessed = self.accesses.iter_mut().flat_map(|it| chain![[&mut it.origin], &mut it.stored]);
        chain![
            accessed,
            self.cell_loads.iter_mut().map(|it| &mut it.origin),
            passed,
            &mut self.kept,
            &mut self.returned
        ]
    }
}

pub(crate) fn type_of(value: Value<'_>) -> Option<Type> {
    let of = if value.is_pointer() {
        Type::Pointer(value.width(), value.address_space)
    } else {
        Type::Integer(value.width())
    };
    value.is_scalar().then_some(of)
}

pub(crate) fn position_of(argument: Value<'_>) -> Option<u32> {
    rows_with(&argument.function.facts.argument, argument.id, |row| row.0).first().map(|row| row.1)
}

pub(crate) fn is_usual(instruction: Value<'_>) -> bool {
    instruction.block().is_some_and(|it| it.error().is_none())
}
