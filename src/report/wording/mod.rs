//! Findings in a person's words: the source's names and lines, and formulae as one would write them.
//!
//! All text from the input passes through `printable` here.

mod calls;
mod designators;
pub mod directives;
mod formula;
mod induction;
mod labels;
mod names;
mod obstacles;
mod phrases;
mod places;
mod polyhedra;
mod simplify;
mod testing;
mod work;

use std::cell::{Cell, OnceCell};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use calls::{BLOCKING, assumed_callee, trail_of, trail_phrase};
use induction::Induction;
pub use labels::{Label, SourceLocation};
pub(crate) use names::abridged;
pub use names::printable;
pub use phrases::{conditional_stride, limit_phrase};
pub(crate) use phrases::{rule_phrase, spaced};
pub(crate) use places::{Place, exiting_blocks};
pub(crate) use polyhedra::{listed, listed_up_to};
pub(crate) use testing::Testing;
pub(crate) use work::for_plain_sizes;

use crate::analysis::{AccessFindings, Analysis};
use crate::facts::{AccessKind, SourceLanguage};
use crate::model::{Access, Block, Function, Loop, Value};
use crate::rules::regions::Subscripts;

pub struct Wording<'a> {
    function: &'a Function<'a>,
    /// Indexed by loop.
    loops: Vec<NamedLoop<'a>>,
    /// By their numbers, each with its subscripts if those move.
    accesses: Vec<(Access<'a>, Option<Subscripts<'a>>)>,
    loads: FxHashMap<Value<'a>, Access<'a>>,
    last_accesses: OnceCell<FxHashMap<Value<'a>, Access<'a>>>,
    /// The pointers that the source subscripts.
    arrays: FxHashSet<Value<'a>>,
    has_shown_counter: Cell<bool>,
}

#[derive(Clone, Default)]
struct NamedLoop<'a> {
    /// From 1, in the order of the text report.
    number: usize,
    /// The blocks from which the loop can be left.
    exits: Vec<Block<'a>>,
    testing: Testing,
    /// The one that names the loop comes first.
    inductions: Vec<Induction<'a>>,
    /// The pointer or reference by which it walks through memory.
    cursor: Option<&'a str>,
}

impl<'a> Wording<'a> {
    pub fn new(analysis: &Analysis<'a>) -> Self {
        let function = analysis.function;
        let loads =
            analysis.accesses.iter().map(|it| it.access).filter(|it| it.kind == Some(AccessKind::Load));
        let subscripts =
            |it: &AccessFindings<'a>| it.subscripted.as_ref().map(|it| it.subscripts).filter(|it| it.moves());
        let mut wording = Wording {
            function,
            loops: vec![NamedLoop::default(); analysis.loops.len()],
            accesses: analysis.accesses.iter().map(|it| (it.access, subscripts(it))).collect(),
            loads: loads.map(|load| (load.instruction, load)).collect(),
            arrays: function
                .facts
                .designator
                .iter()
                .filter(|row| function.text(row.3).starts_with("{}["))
                .map(|row| function.value(row.1))
                .collect(),
            last_accesses: OnceCell::new(),
            has_shown_counter: Cell::new(false),
        };
        wording.loops.iter_mut().zip(exiting_blocks(function)).for_each(|(named, exits)| named.exits = exits);
        let writes = analysis.accesses.iter().filter(|it| it.access.may_write());
        let writing_blocks: FxHashSet<_> = writes.map(|it| it.access.block).collect();
        // rustc does not keep the source's order of blocks.
        let is_shuffled = function.language() == Some(SourceLanguage::Rust);
        let order = |l: Loop<'a>| (is_shuffled.then(|| wording.loop_place(l).map(|it| it.line)), l.header());
        let path = |l: &Loop<'a>| l.header().loops().map(order).collect_vec().into_iter().rev().collect_vec();
        let in_order = function.loops().sorted_by_cached_key(path);
        let phis = function.facts.phi_input.iter().map(|row| function.value(row.0)).dedup();
        let phis = phis.filter_map(|phi| Some((phi.block()?.headed_loop()?, phi))).into_group_map();
        for (number, l) in (1..).zip(in_order) {
            let named = &mut wording.loops[l.id.index()];
            (named.number, named.testing) = (number, Testing::of(l, &named.exits, &writing_blocks));
            let mut pointers = phis.get(&l).into_iter().flatten().filter(|it| it.is_pointer());
            wording.loops[l.id.index()].cursor = pointers.find_map(|&it| wording.source_name(it));
            wording.loops[l.id.index()].inductions =
                wording.inductions(l, phis.get(&l).map_or(&[], Vec::as_slice));
        }
        wording
    }

    fn named(&self, l: Loop<'a>) -> &NamedLoop<'a> {
        &self.loops[l.id.index()]
    }

    /// From 1, in the order of the text report.
    pub fn loop_position(&self, l: Loop<'a>) -> usize {
        self.named(l).number
    }

    pub fn loop_number(&self, l: Loop<'a>) -> String {
        format!("#{}", self.named(l).number)
    }

    /// Its induction variable, or else its number.
    pub fn loop_name(&self, l: Loop<'a>) -> String {
        self.named(l).inductions.first().map_or_else(|| self.loop_number(l), |it| it.name.clone())
    }

    /// Such as `loop over i`, or else `loop #2`.
    pub fn loop_in_brief(&self, l: Loop<'a>) -> String {
        match (self.has_variable(l), self.named(l).cursor) {
            (true, _) => format!("loop over {}", self.loop_name(l)),
            (_, Some(cursor)) => format!("loop {} over {}", self.loop_number(l), printable(cursor)),
            _ => format!("loop {}", self.loop_number(l)),
        }
    }

    pub fn has_variable(&self, l: Loop<'a>) -> bool {
        !self.named(l).inductions.is_empty()
    }

    /// Otherwise the reader has the IR, and is better served by its names.
    pub fn has_source(&self) -> bool {
        !self.function.facts.source_name.is_empty() || self.function.language().is_some()
    }

    pub(crate) fn testing(&self, l: Loop<'a>) -> Testing {
        self.named(l).testing
    }

    /// Whether some formula so far has a loop's number in place of a variable.
    pub fn has_shown_counter(&self) -> bool {
        self.has_shown_counter.get()
    }
}
