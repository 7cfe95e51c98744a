//! Every relation that a rule file can use without declaring it.

use std::sync::LazyLock;

use itertools::Itertools;

use super::derived::{Column, DERIVED};
use crate::exchange::ids::Kind;
use crate::facts::{Domain, IdKind, RELATIONS};
use crate::report::Severity;

pub const FINDING: &str = "finding";

/// No file may declare these. Any other name is free, so that a new relation breaks no file.
pub const RESERVED: [&str; 5] = [FINDING, "pure_call", "call_computes", "value_in_range", "disjoint_bases"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// With its index in `RELATIONS`.
    Base(usize),
    /// With its index in `DERIVED`.
    Derived(usize),
    Hook,
    Finding,
}

pub struct Relation {
    pub name: &'static str,
    pub doc: String,
    pub origin: Origin,
    pub columns: Vec<(&'static str, Column)>,
    /// The first column names the function, which no other column would tell.
    pub leads_with_function: bool,
}

const VALUE: Column = Column::Id(Kind::Value);

type Columns = &'static [(&'static str, Column)];

const HOOKS: &[(&str, Columns, &str)] = &[
    (
        "pure_call",
        &[("call", VALUE)],
        "The call returns, touches no memory, and gives a result that depends on its arguments alone.",
    ),
    (
        "call_computes",
        &[("call", VALUE), ("formula", Column::Formula)],
        "The call is pure and gives this formula of its arguments, such as `arg(0) * arg(2) + arg(1)`. The \
         arguments are read as signed, and no step overflows the result's type. A pointer plus an integer \
         counts bytes.",
    ),
    (
        "value_in_range",
        &[("value", VALUE), ("low", Column::Number), ("high", Column::Number)],
        "The integer always lies from `low` to `high`, inclusive.",
    ),
    (
        "disjoint_bases",
        &[("first", VALUE), ("second", VALUE)],
        "The two pointers of one function, both made outside its loops, point into different objects.",
    ),
    (
        "call_reads",
        &[("call", VALUE), ("position", Column::Number), ("bytes", Column::Formula)],
        "The call may read this many bytes from its pointer argument on. It returns, keeps no pointer, and touches \
         only what this hook and the next state.",
    ),
    (
        "call_writes",
        &[("call", VALUE), ("position", Column::Number), ("bytes", Column::Formula)],
        "The same for bytes that it may write. Those that it also reads need a row of `call_reads` too.",
    ),
    (
        "value_computes",
        &[("value", VALUE), ("formula", Column::Formula)],
        "The integer or pointer instruction equals this formula of earlier values and of `iteration(l)` for loops \
         around it. Those are read as signed, and no step overflows its type.",
    ),
    (
        "loop_takes",
        &[("header", Column::Id(Kind::Loop)), ("runs", Column::Formula)],
        "The body of the loop runs this often, or not at all if that is negative, as in `loop_runs`. The formula is of \
         values from before the loop.",
    ),
    (
        "accumulator",
        &[("phi", VALUE), ("operator", Column::Text)],
        "Its loop only accumulates into the header phi, with an associative and commutative operator: one of \
         `Operator`, such as `\"add\"`, or any other word.",
    ),
    (
        "distinct_indices",
        &[("load", VALUE)],
        "The cells that the load reads in one run of a loop hold different indices, or pointers to rows that do not \
         overlap.",
    ),
];

const FINDING_COLUMNS: Columns = &[
    ("place", Column::Other("Place")),
    ("severity", Column::words::<Severity>("Severity")),
    ("rule", Column::Text),
    ("message", Column::Other("String")),
];

pub static CATALOG: LazyLock<Vec<Relation>> = LazyLock::new(|| {
    let base = RELATIONS.iter().enumerate().map(|(index, it)| {
        let columns = it.columns.iter().map(|&(name, domain)| (name, column(domain))).collect_vec();
        Relation::new(it.name, it.doc, Origin::Base(index), &columns)
    });
    let derived = DERIVED
        .iter()
        .enumerate()
        .map(|(index, it)| Relation::new(it.name, it.doc, Origin::Derived(index), it.columns));
    let hooks = HOOKS.iter().map(|(name, columns, doc)| Relation::new(name, doc, Origin::Hook, columns));
    let doc =
        "A diagnostic. Any id can stand for the place, and ids in the message print as names and formulae.";
    base.chain(derived)
        .chain(hooks)
        .chain([Relation::new(FINDING, doc, Origin::Finding, FINDING_COLUMNS)])
        .collect()
});

fn column(domain: Domain) -> Column {
    match domain {
        Domain::Id(IdKind::Value) => VALUE,
        Domain::Id(IdKind::Block) => Column::Id(Kind::Block),
        Domain::Id(IdKind::Location) => Column::Id(Kind::Location),
        Domain::Number => Column::Small,
        Domain::WideNumber => Column::Number,
        Domain::Bits => Column::Unsigned,
        Domain::Text => Column::Text,
        Domain::Word { name, words } => Column::Word { name, words },
    }
}

impl Relation {
    fn new(name: &'static str, doc: &str, origin: Origin, columns: &[(&'static str, Column)]) -> Self {
        let is_about_function = name.starts_with("function") || !matches!(columns[0].1, Column::Id(_));
        let leads_with_function = is_about_function && origin != Origin::Finding;
        let function = leads_with_function.then_some(("function", Column::Id(Kind::Function)));
        let columns = function.into_iter().chain(columns.iter().copied()).collect();
        Relation { name, doc: doc.split_whitespace().join(" "), origin, columns, leads_with_function }
    }

    pub fn named(name: &str) -> Option<&'static Relation> {
        CATALOG.iter().find(|relation| relation.name == name)
    }

    /// Whether loopfacts gives the rows, and rules only read them.
    pub fn is_given(&self) -> bool {
        matches!(self.origin, Origin::Base(_) | Origin::Derived(_))
    }

    /// Such as `loop_parent(loop: Loop, parent: Loop)`.
    pub fn signature(&self) -> String {
        let mut columns = self.columns.iter().map(|(name, column)| format!("{name}: {}", column.rust_type()));
        format!("{}({})", self.name, columns.join(", "))
    }
}

/// The name of each type of words, with its words.
pub fn word_types() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    let columns = CATALOG.iter().flat_map(|relation| &relation.columns);
    let types = columns.filter_map(|(_, column)| match *column {
        Column::Word { name, words } => Some((name, words)),
        _ => None,
    });
    types.unique_by(|it| it.0).map(|(name, words)| (name, words()))
}

/// `UnitStride` for `unit_stride`.
pub fn variant(word: &str) -> String {
    word.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}

/// The candidate that the name is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored =
        candidates.into_iter().map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate));
    let is_close = |&(distance, candidate): &(usize, &str)| {
        distance <= name.len() / 3 || name.len() > 3 && candidate.contains(name)
    };
    scored.filter(is_close).min().map(|it| it.1)
}
