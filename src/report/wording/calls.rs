//! Calls in plain words: what they touch, the statements of callees behind that, and what is assumed of them.

use std::sync::Arc;

use itertools::Itertools;
use loopfacts_core::summary::{Behaviour, Deed, Spot, Trail};

use super::names::callable;
use super::{Wording, listed, printable};
use crate::algebra::Sign;
use crate::demangle;
use crate::facts::Effect;
use crate::model::{Access, Loop, Value, rows_with};

/// Such as `f()`.
fn called(symbol: &str) -> String {
    printable(&callable(symbol)) + "()"
}

/// What the source does where the compiler puts a call of these, by a part of their names.
const ENDINGS: &[(&str, &str)] = &[
    ("core9panicking", "panics"),
    ("__cxa_throw", "throws"),
    ("__cxa_rethrow", "throws"),
    ("__throw_", "throws"),
    ("__assert_", "fails an assertion"),
    ("_FortranAStopStatement", "stops"),
    ("llvm.trap", "traps"),
];

fn is_fortran_io(symbol: &str) -> bool {
    symbol.starts_with("@_FortranAio")
}

/// Such as `calls f()`.
fn calling(symbol: &str) -> String {
    if is_fortran_io(symbol) {
        return "does I/O".to_owned();
    }
    if crate::model::reports_bad_index(symbol) {
        return "fails a bounds check".to_owned();
    }
    ENDINGS
        .iter()
        .find(|it| symbol.contains(it.0))
        .map_or_else(|| format!("calls {}", called(symbol)), |it| it.1.to_owned())
}

fn deed(spot: &Spot) -> String {
    let verb = |effect: Effect| if effect == Effect::Read { "reads" } else { "writes" };
    let what = match &spot.deed {
        Deed::Call(callee) if callee.is_empty() => "calls through a pointer".to_owned(),
        Deed::Call(callee) => calling(callee),
        Deed::Global(effect, global) => format!("{} {}", verb(*effect), printable(&demangle(global))),
        Deed::Access(effect, true) => format!("{} through an argument", verb(*effect)),
        Deed::Access(effect, false) => format!("{} through a pointer that may lead anywhere", verb(*effect)),
        Deed::Ordered => "has a volatile, atomic or unknown operation".to_owned(),
        Deed::Loop => "loops".to_owned(),
        Deed::Throw => "throws".to_owned(),
        Deed::Return => "returns".to_owned(),
    };
    format!("{what} {}", place_of(spot))
}

fn place_of(spot: &Spot) -> String {
    match &spot.place {
        Some((file, line)) => {
            format!("at {}:{line}", printable(file.rsplit(['/', '\\']).next().unwrap_or_default()))
        }
        None => format!("in {}", printable(&spot.block)),
    }
}

/// Such as `, which calls g() at a.c:3, which writes last at a.c:9`.
pub fn trail_phrase(trail: &[Arc<Spot>]) -> String {
    trail.iter().map(|it| format!(", which {}", deed(it))).collect()
}

/// The statements behind the first of these that the call does.
pub fn trail_of<'a>(call: Value<'a>, behaviours: &[Behaviour]) -> &'a [Arc<Spot>] {
    let all = rows_with(&call.function.facts.added.trails, call.id, |row| row.0);
    all.iter().find(|row| behaviours.contains(&row.1)).map_or(&[], |row: &(_, _, Trail)| &row.2)
}

/// Why a call blocks a loop.
pub const BLOCKING: &[Behaviour] =
    &[Behaviour::WritesAnywhere, Behaviour::WritesState, Behaviour::ReadsAnywhere];

/// What follows the name of a call that blocks a loop.
pub(super) fn blocking_phrase(call: Value<'_>) -> String {
    let is_state = call.behaves(Behaviour::WritesState) && !call.behaves(Behaviour::WritesAnywhere);
    trail_phrase(trail_of(call, BLOCKING))
        + if is_state { ", which does I/O or keeps hidden state" } else { "" }
}

/// The symbol whose definition in another unit the call is assumed to reach.
pub fn assumed_callee(call: Value<'_>) -> &str {
    match trail_of(call, &[Behaviour::Assumed]).last().map(|it| &it.deed) {
        Some(Deed::Call(callee)) => callee,
        _ => call.callee().unwrap_or_default(),
    }
}

impl<'a> Wording<'a> {
    pub(super) fn call_name(&self, call: Value<'a>) -> String {
        self.callee(call).map_or_else(|| "a call".to_owned(), |it| it + "()")
    }

    /// A call that blocks the loop, with only the last of the statements behind that.
    pub fn call_in_brief(&self, call: Value<'a>, l: Loop<'a>) -> String {
        let (name, place) = (self.call_name(call), self.line_of(call, l));
        match trail_of(call, BLOCKING) {
            _ if call.callee().is_some_and(is_fortran_io) => format!("it does I/O {place}"),
            _ if call.callee().is_some_and(|it| it.starts_with("@_FortranAAssign")) => {
                format!("the array assignment {place} is left to flang's run time, and is not looked into")
            }
            [] if call.behaves(Behaviour::Summarised) => {
                format!("it calls {name} {place}{}", blocking_phrase(call))
            }
            [] => format!("it calls {name} {place}, whose effects are not known"),
            [only] => format!("it calls {name} {place}, which {}", deed(only)),
            [.., last] => {
                format!("it calls {name} {place}, under which {} {}", called(&last.function), deed(last))
            }
        }
    }

    /// `at line 88` in the loop's own file.
    pub fn line_of(&self, instruction: Value<'a>, l: Loop<'a>) -> String {
        match self.place_near(instruction).zip(self.loop_place(l)) {
            Some((own, home)) if own.file() == home.file() && own.line != 0 => {
                format!("at line {}", own.line)
            }
            _ => self.whereabouts(instruction),
        }
    }

    /// Such as `it calls exit() at line 88`.
    pub fn error(&self, l: Loop<'a>, call: Value<'a>) -> String {
        let (name, place) = (self.call_name(call), self.line_of(call, l));
        match trail_of(call, &[Behaviour::MayFail]).last() {
            Some(last) => format!("{name} {place} {}", deed(last)),
            None if call.opcode() == "resume" => format!("it throws {place}"),
            None if call.block().and_then(|it| it.error()) == Some(call) => {
                format!("it {} {place}", calling(call.callee().unwrap_or_default()))
            }
            None if call.opcode() == "invoke" => format!("{name} {place} throws"),
            None => format!("{name} {place} fails"),
        }
    }

    /// Such as `unless it calls exit() at line 88`.
    pub fn unless(&self, errors: impl IntoIterator<Item = (Loop<'a>, Value<'a>)>) -> Option<String> {
        let errors = listed(errors.into_iter().map(|(l, call)| self.error(l, call)), "or");
        (!errors.is_empty()).then(|| format!("unless {errors}"))
    }

    pub(super) fn definition(&self, call: Value<'a>) -> String {
        format!("{} is the one that another unit defines", called(assumed_callee(call)))
    }

    pub(super) fn errno_unread(&self, call: Value<'a>) -> String {
        format!("nothing needs the errno of {} {}", self.call_name(call), self.whereabouts(call))
    }

    /// Such as `4*m B at a + 4*m*i`.
    pub(super) fn extent(&self, touch: Access<'a>) -> String {
        let (place, start) = (touch.block.innermost_loop(), touch.address);
        let start = if start.is_nameless() { "?".to_owned() } else { self.formula(start, place) };
        match touch.length_form() {
            Some(length) => format!(
                "{} B at {start}",
                self.formula(length.resized(Sign::Signed, touch.address.width()), place)
            ),
            None if touch.is_forward() => format!("the bytes from {start}"),
            None => format!("the object of {start}"),
        }
    }

    /// Such as `in fill() at a.c:2 (called at a.c:7)`.
    pub(super) fn within_call(&self, touch: Access<'a>) -> String {
        let place = self.whereabouts(touch.instruction);
        match touch.by_call.and_then(|it| it.trail.last()) {
            Some(last) => format!("in {} {} (called {place})", called(&last.function), place_of(last)),
            None => format!("by {} {place}", self.call_name(touch.instruction)),
        }
    }

    /// All that one call reads and writes.
    pub fn touches(&self, touches: &[Access<'a>]) -> String {
        let with = |verb: &str, writes: bool| {
            let extents = listed(
                touches.iter().filter(|it| it.may_write() == writes).map(|&it| self.extent(it)),
                "and",
            );
            (!extents.is_empty()).then(|| format!("{verb} {extents}"))
        };
        format!(
            "{} {}",
            self.call_name(touches[0].instruction),
            [with("reads", false), with("writes", true)].into_iter().flatten().join("; ")
        )
    }
}
