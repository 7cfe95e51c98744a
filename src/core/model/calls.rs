//! What summaries say of a function's calls, and the error paths that end in one.

use super::function::{Function, rows_with};
use super::handles::{Block, Value};
use crate::algebra::Expr;
use crate::facts::{CallTouch, Effect, Flag, Memory, Promise};
use crate::summary::Behaviour;

/// How every path from the start of a block ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate<'a> {
    Open,
    /// In `unreachable`, with no call before it.
    Undefined,
    Error(Value<'a>),
}

pub fn reports_bad_index(symbol: &str) -> bool {
    let parts = [
        "panic_bounds_check",
        "slice_index_fail",
        "_index_len_fail",
        "slice_index_order_fail",
        "__throw_out_of_range",
    ];
    parts.iter().any(|it| symbol.contains(it))
}

impl<'a> Value<'a> {
    /// Whether the IR lacks the value.
    #[inline]
    pub fn is_added(self) -> bool {
        self.function.facts.added.includes(self.id)
    }

    pub fn behaves(self, behaviour: Behaviour) -> bool {
        self.matters(self.function.facts.added.behaviours.binary_search(&(self.id, behaviour)).is_ok())
    }

    pub fn touches(self) -> &'a [CallTouch] {
        rows_with(&self.function.facts.added.touches, self.id, |it| it.call)
    }

    /// Otherwise the call keeps its loop serial, whatever it touches.
    pub fn is_told_by_touches(self) -> bool {
        let writes = || self.touches().iter().any(|it| it.effect == Effect::Write);
        !(self.behaves(Behaviour::WritesState) || self.behaves(Behaviour::ReadsAnywhere) && writes())
    }

    /// Whether the call may read through its arguments in a way that no touch describes.
    pub fn reads_arguments(self) -> bool {
        self.function.facts.memory_effect.binary_search(&(self.id, Memory::Arguments, Effect::Read)).is_ok()
    }

    /// The name of the global that the instruction calls, with its `@`.
    pub fn callee(self) -> Option<&'a str> {
        let row = rows_with(&self.function.facts.call, self.id, |row| row.0).first()?;
        Some(self.function.text(row.1)).filter(|it| !it.is_empty())
    }

    /// Whether it is the call by which Rust or the C++ library reports an index that is out of bounds.
    pub fn reports_bad_index(self) -> bool {
        self.callee().is_some_and(reports_bad_index)
    }

    /// The integers and pointers among them, with their positions.
    pub fn arguments(self) -> impl Iterator<Item = (u32, Value<'a>)> + Clone {
        let rows = rows_with(&self.function.facts.call_argument, self.id, |row| row.0);
        rows.iter().map(move |row| (row.1, self.function.value(row.2)))
    }

    /// The closed forms of those at the call.
    pub fn argument_forms(self) -> impl Iterator<Item = Expr<'a>> {
        self.arguments().map(move |it| self.closed_here(it.1.form()))
    }

    pub fn promises(self, position: u32, promise: Promise) -> bool {
        self.function.facts.call_promise.binary_search(&(self.id, position, promise)).is_ok()
    }

    /// Whether the result of the call follows from its arguments, and from what it reads in its touches.
    pub fn is_pure_call(self) -> bool {
        let others = rows_with(&self.function.facts.added.behaviours, self.id, |row| row.0);
        let is_impure = |it: Behaviour| {
            it <= Behaviour::ReadsState || matches!(it, Behaviour::ReadsErrno | Behaviour::Allocates)
        };
        self.is_scalar()
            && self.behaves(Behaviour::Summarised)
            && !others.iter().any(|row| is_impure(row.1))
            && self.touches().iter().all(|it| it.effect == Effect::Read)
    }

    /// Whether the operand is one only because a load or a call is known to give it.
    pub fn is_forwarded_from(self, operand: Value<'a>) -> bool {
        self.copied() == Some(operand)
            && (self.opcode() == "load"
                || self.callee().is_some() && self.arguments().all(|it| it.1 != operand))
    }
}

impl<'a> Block<'a> {
    /// The call or the throw in which every path from here ends, with no cycle on the way.
    pub fn error(self) -> Option<Value<'a>> {
        let fates = self.function.fates.get_or_init(|| self.function.find_fates());
        if let Fate::Error(call) = fates.get(self.id.index())? { Some(*call) } else { None }
    }
}

impl<'a> Function<'a> {
    /// Empty if no path ends in an error.
    fn find_fates(&'a self) -> Vec<Fate<'a>> {
        let facts = self.facts;
        let endless = facts.added.behaviours.iter().filter(|row| row.1 == Behaviour::NeverReturns);
        if facts.dead_end.is_empty() && facts.unwind_edge.is_empty() && endless.clone().next().is_none() {
            return Vec::new();
        }
        let mut fates = vec![Fate::Open; facts.block.len()];
        facts.dead_end.iter().for_each(|(block,)| fates[block.index()] = Fate::Undefined);
        for call in facts.flag.iter().filter(|row| row.1 == Flag::MayNotReturn).map(|row| self.value(row.0)) {
            // The assembly of a naked function returns, although `unreachable` follows it.
            if let Some(block) = call.block().filter(|it| facts.dead_end.binary_search(&(it.id,)).is_ok()) {
                fates[block.id.index()] = call.callee().map_or(Fate::Open, |_| Fate::Error(call));
            }
        }
        for call in endless.rev().map(|row| self.value(row.0)).filter(|it| it.opcode() == "call") {
            call.block().into_iter().for_each(|block| fates[block.id.index()] = Fate::Error(call));
        }
        for block in self.flow.graph.order().iter().rev().map(|&id| self.block(id)) {
            let after =
                |to: Block<'a>| if block.to(to).is_retreating() { Fate::Open } else { fates[to.id.index()] };
            let (last, is_open) = (block.terminator(), block.successors().any(|to| after(to) == Fate::Open));
            let mut errors = block.successors().map(after).filter(|&it| it != Fate::Undefined);
            fates[block.id.index()] = match (fates[block.id.index()], last.opcode()) {
                (Fate::Open, "resume") => Fate::Error(last),
                (Fate::Open, "invoke")
                    if !is_open && block.successors().any(|to| after(to) == Fate::Undefined) =>
                {
                    Fate::Error(last)
                }
                (Fate::Open, _) if !is_open => errors.next().unwrap_or(Fate::Open),
                (own, _) => own,
            };
        }
        fates
    }
}
