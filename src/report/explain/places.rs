//! From a place on the command line to the loops, accesses and values there.

use std::path::Path;

use itertools::{Itertools, chain};

use crate::analysis::Analysis;
use crate::facts::FunctionFacts;
use crate::model::{Access, Loop, Value};
use crate::wording::Wording;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Every loop and access.
    Everywhere,
    Line {
        file: String,
        line: u32,
    },
    /// An instruction by its block and its position there, as reports give it.
    Position {
        block: String,
        index: u32,
    },
    /// A value or block of the IR, or a variable of the source.
    Name(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject<'a> {
    Loop(Loop<'a>),
    Access(Access<'a>),
    Value(Value<'a>),
}

impl Place {
    /// `file:line`, `%block:index`, or a name.
    pub fn new(text: &str) -> Self {
        match text.rsplit_once(':').and_then(|(left, number)| Some((left.to_owned(), number.parse().ok()?))) {
            Some((block, index)) if block.starts_with('%') => Place::Position { block, index },
            Some((file, line)) => Place::Line { file, line },
            None => Place::Name(text.to_owned()),
        }
    }

    /// The function's lines in the place's file.
    pub fn lines_in(&self, facts: &FunctionFacts) -> Vec<u32> {
        let Place::Line { file, .. } = self else { return Vec::new() };
        let in_file =
            facts.location.iter().filter(|row| Path::new(facts.symbols.resolve(&row.1)).ends_with(file));
        in_file.map(|row| row.2).collect()
    }

    /// Spares most functions their analysis.
    pub fn may_be_in(&self, facts: &FunctionFacts) -> bool {
        !matches!(self, Place::Line { line, .. } if !self.lines_in(facts).contains(line))
    }

    pub(super) fn subjects<'a>(&self, analysis: &Analysis<'a>, wording: &Wording<'a>) -> Vec<Subject<'a>> {
        let function = analysis.function;
        let loops = |is_here: &dyn Fn(Loop<'a>) -> bool| {
            function.loops().filter(|&l| is_here(l)).map(Subject::Loop).collect_vec()
        };
        let accesses = |is_here: &dyn Fn(Access<'a>) -> bool| {
            let all = analysis.accesses.iter().map(|it| it.access);
            all.filter(|&a| is_here(a)).map(Subject::Access).collect_vec()
        };
        let values = |is_here: &dyn Fn(Value<'a>) -> bool| {
            let named = function.live_values().filter(|v| v.is_scalar() && !v.name().is_empty());
            named.filter(|&v| is_here(v)).map(Subject::Value).collect_vec()
        };
        let found = match self {
            Place::Everywhere => [loops(&|_| true), accesses(&|_| true)].concat(),
            Place::Line { file, line } => {
                let is_here = |place: Option<crate::wording::Place<'a>>| {
                    place.is_some_and(|it| it.and_call_sites().any(|it| it.is_at(file, *line)))
                };
                let main = [
                    loops(&|l| is_here(wording.loop_place(l))),
                    accesses(&|a| is_here(wording.place_of(a.instruction))),
                ];
                let main = main.concat();
                if main.is_empty() { values(&|v| is_here(wording.place_of(v))) } else { main }
            }
            Place::Position { block, index } => {
                let is_here =
                    |v: Value<'a>| v.position() == *index && v.block().is_some_and(|it| it.name() == block);
                [accesses(&|a| is_here(a.instruction)), values(&is_here)].concat()
            }
            Place::Name(name) => {
                let is_named =
                    |it: &str| !it.is_empty() && (it == name || it.strip_prefix(['%', '@']) == Some(name));
                let in_ir = chain!(
                    loops(&|l| is_named(l.header().name())),
                    accesses(&|a| is_named(a.instruction.name()) || is_named(a.pointer.name())),
                    accesses(&|a| is_named(a.block.name()) && a.block.headed_loop().is_none()),
                    values(&|v| is_named(v.name())),
                );
                in_ir.chain(values(&|v| wording.source_name(v) == Some(name))).collect()
            }
        };
        found.into_iter().unique().collect()
    }
}
