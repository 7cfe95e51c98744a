//! What the functions of a program tell of each other.
//!
//! Each body is read once for its `Outline`. `Linked::new` summarises those, callees first. A few bodies are then
//! reviewed for ranges and extents. At last `inform` adds to a function's facts what concerns it.

mod basis;
mod call;
mod callers;
mod extents;
mod formula;
mod globals;
mod grounds;
mod inform;
mod library;
mod outline;
mod overview;
mod reader;
mod review;
mod summarise;
mod symbols;
mod touches;
mod variables;

use std::sync::Arc;

pub use inform::Purpose;
pub use library::Library;
use loopfacts_analysis as analysis;
use loopfacts_core::{algebra, facts, flow, model, parallel, polyhedra, sorting, summary};
use loopfacts_rules as rules;
pub use outline::Outline;
pub use overview::Overview;
pub use review::Review;
use serde::{Deserialize, Serialize};
pub use symbols::{Table, Unit};

use crate::callers::Arguments;
use crate::facts::{FunctionFacts, ModuleFacts};
use crate::review::Wanted;
use crate::summary::{Behaviour, Id, Summary, WorkSummary};
use crate::symbols::Symbol;

/// How far the units are one program.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Trust {
    /// A definition in another unit may be one that never runs, such as a test's stub.
    Assumed,
    #[default]
    Linked,
    /// And no other code calls them, or names their variables.
    Whole,
}

#[derive(Serialize, Deserialize)]
pub struct Linked {
    trust: Trust,
    /// As they were given.
    tables: Vec<Table>,
    /// By unit, the number among `functions` of each of its own.
    numbers: Vec<Vec<Option<Id>>>,
    symbols: Vec<Symbol>,
    /// In an order that that of the units does not change.
    functions: Vec<Function>,
    /// The cycles of calls, by level. Each calls only itself and lower levels.
    levels: Vec<Vec<Vec<Id>>>,
    /// Some pointer to `errno` is not followed, so that any load may read it.
    has_lost_errno: bool,
    /// A function that reads `errno` may be called through a pointer.
    has_indirect_errno_reader: bool,
}

/// One definition. An inline function has one in each unit that uses it.
#[derive(Serialize, Deserialize)]
struct Function {
    unit: usize,
    /// Among those of its unit.
    number: usize,
    symbol: Id,
    outline: Outline,
    is_recursive: bool,
    summary: Summary,
    work: Option<Arc<WorkSummary>>,
    wanted: Wanted,
    arguments: Arguments,
}

impl Linked {
    pub fn new(units: Vec<Unit>, trust: Trust, library: &Library) -> Self {
        let mut linked = symbols::link(units, trust, library);
        linked.summarise();
        let is_indirect_reader = |it: &Function| {
            it.summary.has(Behaviour::ReadsErrno) && linked.symbols[it.symbol as usize].is_taken
        };
        linked.has_indirect_errno_reader = linked.functions.iter().any(is_indirect_reader);
        linked.classify_symbols();
        linked.find_wanted();
        linked
    }

    /// All the steps, for units whose facts are all at hand.
    pub fn of_facts(units: &[(&ModuleFacts, &[FunctionFacts])], trust: Trust, library: &Library) -> Self {
        let unit = |(module, functions): &(&ModuleFacts, &[FunctionFacts])| {
            let table = Table::of(module);
            Unit {
                name: String::new(),
                outlines: functions.iter().map(|it| Some(Outline::of(it, &table))).collect(),
                table,
            }
        };
        let mut linked = Self::new(units.iter().map(unit).collect(), trust, library);
        let wanted =
            (0..units.len()).flat_map(|unit| linked.to_review(unit).into_iter().map(move |it| (unit, it)));
        linked
            .conclude(wanted.filter_map(|(unit, it)| linked.review(unit, it, &units[unit].1[it])).collect());
        linked
    }

    fn function(&self, id: Id) -> &Function {
        &self.functions[id as usize]
    }

    /// With its `@`.
    fn name(&self, symbol: Id) -> &str {
        &self.symbols[symbol as usize].name
    }
}
