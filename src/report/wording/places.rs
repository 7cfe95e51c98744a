//! Where things are in the source.

use std::fmt::{self, Display, Formatter};
use std::iter::successors;
use std::path::Path;

use super::names::abridged;
use super::{Wording, printable};
use crate::facts::Location;
use crate::model::{Block, Function, Loop, Value, rows_with};

#[derive(Clone, Copy)]
pub struct Place<'a> {
    function: &'a Function<'a>,
    location: Location,
    file: &'a str,
    pub line: u32,
    pub column: u32,
    /// The source's name of the function that the line lies in.
    pub within: &'a str,
}

impl<'a> Place<'a> {
    pub fn new(function: &'a Function<'a>, location: Location) -> Option<Self> {
        let &(_, file, line, column, within) =
            rows_with(&function.facts.location, location, |row| row.0).first()?;
        let (file, within) = (function.text(file), function.text(within));
        Some(Place { function, location, file, line, column, within })
    }

    pub fn of(instruction: Value<'a>) -> Option<Self> {
        let function = instruction.function;
        Place::new(function, rows_with(&function.facts.located, instruction.id, |row| row.0).first()?.1)
    }

    /// Where the front end says that the loop starts, or else where it branches.
    pub fn of_loop(l: Loop<'a>, exits: &[Block<'a>]) -> Option<Self> {
        let row =
            |latch: Block<'a>| rows_with(&l.function.facts.latch_location, latch.id, |row| row.0).first();
        let stated = l.latches().find_map(|latch| Place::new(l.function, row(latch)?.1));
        // The test of a `for` or a `do` comes before its body, and an error path or an inlined call lies in the body.
        let is_usual =
            |block: &Block<'a>| !block.successors().any(|to| !l.contains(to) && to.error().is_some());
        let branches = exits.iter().copied().filter(is_usual).chain(l.latches()).chain([l.header()]);
        let first = || {
            branches
                .filter_map(|it| Place::of(it.terminator()))
                .min_by_key(|it| (it.and_call_sites().count(), it.line))
        };
        stated.or_else(first)
    }

    /// This place, and then the calls that it was inlined at, from the inside out.
    pub fn and_call_sites(self) -> impl Iterator<Item = Place<'a>> {
        let facts = self.function.facts;
        let call_site = move |place: &Place<'a>| {
            Place::new(self.function, rows_with(&facts.inlined_at, place.location, |row| row.0).first()?.1)
        };
        successors(Some(self), call_site).take(facts.location.len()).filter(|place| place.line != 0)
    }

    /// The call in the analysed function itself that this place was inlined at.
    pub fn outermost_call_site(self) -> Option<Place<'a>> {
        self.and_call_sites().skip(1).last()
    }

    /// `file` may leave out leading directories.
    pub fn is_at(self, file: &str, line: u32) -> bool {
        self.line == line && Path::new(self.file).ends_with(file)
    }

    pub fn file(self) -> String {
        printable(self.file)
    }

    /// `file:line`, with the file's directories.
    pub fn full(self) -> String {
        format!("{}:{}", self.file(), self.line)
    }

    /// `file:line`, without them.
    pub fn short(self) -> String {
        format!("{}:{}", printable(self.file.rsplit(['/', '\\']).next().unwrap_or_default()), self.line)
    }
}

impl Display for Place<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.short())?;
        let Some(call_site) = self.outermost_call_site() else { return Ok(()) };
        write!(out, " in {}, inlined at {}", printable(&abridged(self.within)), call_site.short())
    }
}

impl<'a> Wording<'a> {
    pub fn place_of(&self, instruction: Value<'a>) -> Option<Place<'a>> {
        Place::of(instruction)
    }

    pub fn loop_whereabouts(&self, l: Loop<'a>) -> String {
        match self.loop_place(l) {
            Some(place) => place.to_string(),
            None if self.has_source() => "at an unknown line".to_owned(),
            None => format!("at {}", printable(l.header().name())),
        }
    }

    pub fn loop_place(&self, l: Loop<'a>) -> Option<Place<'a>> {
        Place::of_loop(l, &self.named(l).exits)
    }
}

/// For each loop, the blocks from which it can be left.
pub fn exiting_blocks<'a>(function: &'a Function<'a>) -> Vec<Vec<Block<'a>>> {
    let mut exits = vec![Vec::new(); function.flow.loops.len()];
    for &(from, to) in &function.facts.edge {
        let (from, to) = (function.block(from), function.block(to));
        from.loops().take_while(|l| !l.contains(to)).for_each(|l| exits[l.id.index()].push(from));
    }
    exits
}
