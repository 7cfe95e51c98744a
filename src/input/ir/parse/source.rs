//! Where in the text the parts of a body stand. Only recorded for a function that is to be patched.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Parser;
use crate::ir::body::Id;

#[derive(Default)]
pub struct Source {
    /// The offsets of the tokens that may name a value or a block. A type can have the same spelling.
    pub names: Vec<usize>,
    pub mentions: Vec<Mention>,
    pub instruction_ends: FxHashMap<Id, usize>,
    pub block_starts: Vec<usize>,
    pub(super) last_type: Range<usize>,
}

/// A value as an operand, in a constant, or in debug information.
pub struct Mention {
    pub id: Id,
    pub span: Range<usize>,
    /// Its type, which is empty for a callee.
    pub type_span: Range<usize>,
}

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn record(&mut self, start: usize, note: impl FnOnce(&mut Source, Range<usize>)) {
        if let Some(source) = &mut self.source {
            note(source, start..self.cursor.end().max(start));
        }
    }

    pub(super) fn record_name(&mut self, at: usize) {
        self.record(at, |source, _| source.names.push(at));
    }
}
