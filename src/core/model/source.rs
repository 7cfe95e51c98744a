//! The source's variables, loop statements and OpenMP constructs, as far as the facts have them.

use super::{Function, Loop, Value, rows_with};
use crate::facts::{Location, VariableKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub number: u32,
    pub kind: VariableKind,
    /// The line and column at which its scope starts.
    pub scope: (u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopStatement<'a> {
    pub start: (u32, u32),
    pub last_line: u32,
    /// If it has OpenMP's canonical form: its counter, which is empty in a loop over a range.
    pub counter: Option<&'a str>,
}

/// An OpenMP directive, with the lines that it governs.
#[derive(Clone, Copy)]
pub struct Construct<'a> {
    function: &'a Function<'a>,
    pub line: u32,
    pub lines: (u32, u32),
    /// Such as `parallel for`.
    pub name: &'a str,
}

impl<'a> Construct<'a> {
    pub fn is(self, word: &str) -> bool {
        self.name.split(' ').any(|it| it == word)
    }

    pub fn governs(self, line: u32) -> bool {
        (self.lines.0..=self.lines.1).contains(&line)
    }

    /// Each with one of its arguments.
    pub fn clauses(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let rows = rows_with(&self.function.facts.openmp_clause, self.line, |row| row.0);
        rows.iter().map(move |row| (self.function.text(row.1), self.function.text(row.2)))
    }
}

impl<'a> Function<'a> {
    pub fn variables(&'a self) -> impl Iterator<Item = Variable<'a>> {
        self.facts.variable.iter().map(|&(number, name, kind, line, column)| Variable {
            name: self.text(name),
            number,
            kind,
            scope: (line, column),
        })
    }

    pub fn constructs(&'a self) -> impl Iterator<Item = Construct<'a>> + Clone {
        self.facts.openmp_construct.iter().map(move |&(line, first, last, name)| Construct {
            function: self,
            line,
            lines: (first, last),
            name: self.text(name),
        })
    }

    /// The line and column of a place in the function's own text.
    fn own_position(&self, location: Location) -> Option<(u32, u32)> {
        let place = |it: Location| self.facts.location.get(it.index());
        let (at, own) = (place(location)?, place(self.facts.function_location.first()?.0)?);
        let is_inlined = !rows_with(&self.facts.inlined_at, location, |row| row.0).is_empty();
        (at.1 == own.1 && !is_inlined).then_some((at.2, at.3))
    }
}

impl Value<'_> {
    /// The line of the function's own text that the instruction comes from, or was inlined at.
    pub fn own_line(self) -> Option<u32> {
        let facts = self.function.facts;
        let call_site = |it: &Location| Some(rows_with(&facts.inlined_at, *it, |row| row.0).first()?.1);
        let own = rows_with(&facts.located, self.id, |row| row.0).first().map(|row| row.1);
        let outermost = std::iter::successors(own, call_site).take(facts.location.len()).last()?;
        self.function.own_position(outermost).map(|it| it.0)
    }
}

impl<'a> Loop<'a> {
    pub fn statement(self) -> Option<LoopStatement<'a>> {
        let (function, facts) = (self.function, self.function.facts);
        facts.loop_statement.first()?;
        let stated =
            self.latches().find_map(|it| rows_with(&facts.latch_location, it.id, |row| row.0).first());
        let of_test = || rows_with(&facts.located, self.header().terminator().id, |row| row.0).first();
        let location = stated.map(|row| row.1).or_else(|| of_test().map(|row| row.1))?;
        let (line, column) = function.own_position(location)?;
        let rows = rows_with(&facts.loop_statement, line, |row| row.0);
        let row = rows.iter().find(|row| row.1 == column || row.1 == 0)?;
        let counters = rows_with(&facts.canonical_loop, (row.0, row.1), |row| (row.0, row.1));
        let counter = counters.first().map(|row| function.text(row.2));
        Some(LoopStatement { start: (row.0, row.1), last_line: row.2, counter })
    }

    /// Whether each iteration has a variable of its own, or the loop its counter.
    pub fn declares(self, variable: Variable<'a>) -> bool {
        self.statement().is_some_and(|it| it.start <= variable.scope && variable.scope.0 <= it.last_line)
    }

    /// What the text of the loop assigns to, with the line.
    pub fn assignments(self) -> impl Iterator<Item = (u32, &'a str)> {
        let (rows, own) = (&self.function.facts.assigned_name, self.statement());
        let (first, last) = own.map_or(((1, 0), 0), |it| (it.start, it.last_line));
        let later = &rows[rows.partition_point(|row| (row.0, row.1) < first)..];
        later.iter().take_while(move |row| row.0 <= last).map(move |row| (row.0, self.function.text(row.2)))
    }

    pub fn assigned_names(self) -> impl Iterator<Item = &'a str> {
        self.assignments().map(|it| it.1)
    }

    /// The worksharing or `simd` directive that stands before the loop.
    pub fn mark(self) -> Option<Construct<'a>> {
        self.function.facts.openmp_construct.first()?;
        let line = self.statement()?.start.0;
        let is_outermost = self.parent().and_then(Loop::statement).is_none_or(|it| it.start.0 != line);
        let shares =
            |it: &Construct<'a>| ["for", "do", "simd"].iter().any(|word| it.is(word)) && !it.is("taskloop");
        self.function.constructs().find(|it| is_outermost && it.lines.0 == line && shares(it))
    }

    /// The marked loop whose directive shares out the iterations of this one: itself, or one that collapses it.
    pub fn marked_by(self) -> Option<Loop<'a>> {
        let collapses = |it: Construct<'a>| it.clauses().find(|it| it.0 == "collapse")?.1.parse::<u32>().ok();
        let covers =
            |l: &Loop<'a>| l.mark().is_some_and(|it| self.depth() - l.depth() < collapses(it).unwrap_or(1));
        self.header().loops().find(covers)
    }
}
