//! A function's loops as a tree, with the accesses in each, in a person's words.

pub mod accesses;
mod assumptions;
pub mod brief;
pub mod concurrency;
pub mod counts;
pub(crate) mod overlaps;
pub(super) mod regions;

use std::collections::HashMap;

use itertools::{Itertools, chain};
use loopfacts_core::sorting::Ordered;
use serde::{Deserialize, Serialize};

use super::Line;
use super::Role::{Doubtful, Faint, Strong};
use crate::analysis::{Analysis, LoopFindings};
use crate::model::{Access, Block, Loop};
use crate::without_parameters;
use crate::wording::{Label, Wording, abridged, limit_phrase};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    /// A line or two for each loop.
    #[default]
    Brief,
    Full,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub title: Line,
    /// The outermost ones.
    pub loops: Vec<Item>,
    pub notes: Vec<Line>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Item {
    Loop(Box<LoopOutline>),
    Access(AccessOutline),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct LoopOutline {
    /// Among the record's loops.
    pub index: usize,
    pub title: Line,
    /// Whether the title has a place in the source.
    pub is_located: bool,
    pub count: Vec<Line>,
    pub region: Vec<Line>,
    pub iterations: Vec<Line>,
    /// What lies directly in the loop, in the order of the IR.
    pub body: Vec<Item>,
    /// What its calls touch, and the arrays that may overlap.
    pub overlaps: Vec<Line>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct AccessOutline {
    /// Among the record's accesses.
    pub index: usize,
    /// The first is its title.
    pub lines: Vec<Line>,
}

impl Item {
    pub fn access(&self) -> Option<&AccessOutline> {
        if let Item::Access(access) = self { Some(access) } else { None }
    }

    /// All its lines, and those of what lies in it.
    pub fn lines(&self) -> Vec<&Line> {
        match self {
            Item::Access(access) => access.lines.iter().collect(),
            Item::Loop(l) => l.lines(),
        }
    }
}

impl LoopOutline {
    pub fn lines(&self) -> Vec<&Line> {
        let body = self.body.iter().flat_map(Item::lines);
        chain![[&self.title], &self.count, &self.iterations, &self.region, body, &self.overlaps].collect()
    }
}

impl Outline {
    pub(super) fn without_loops(analysis: &Analysis<'_>) -> Self {
        Outline { title: title(analysis, Detail::Full) + "  no loops", loops: Vec::new(), notes: Vec::new() }
    }

    pub(super) fn of<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, detail: Detail) -> Self {
        let loops = tree(analysis, wording, detail);
        let mut notes = Vec::new();
        if wording.has_shown_counter() {
            notes.push(Faint.span("#N in a formula is the iteration of loop #N, from 0."));
        }
        if analysis.function.has_stray_cycle() {
            notes.push(Doubtful.span("not analysed:") + " a cycle that is no natural loop");
        }
        notes.extend(analysis.limits.iter().map(|&it| Doubtful.span("limit hit:") + " " + limit_phrase(it)));
        Outline { title: title(analysis, detail), loops, notes }
    }
}

fn title(analysis: &Analysis<'_>, detail: Detail) -> Line {
    let Label { text, location, .. } = Label::of_function(analysis.function);
    let text = if detail == Detail::Brief && location.is_some() {
        abridged(without_parameters(&text))
    } else {
        text
    };
    match location {
        Some(location) => Strong.span(text) + "  " + Faint.span(location.file_and_line()),
        None => Strong.span(text),
    }
}

fn tree<'a>(analysis: &Analysis<'a>, wording: &Wording<'a>, detail: Detail) -> Vec<Item> {
    let mut bodies: HashMap<Option<Loop<'a>>, Vec<(Block<'a>, Item)>> = HashMap::new();
    // The loops keep their places among the accesses, and take them in the order of their numbers.
    let in_order = |body: Option<Vec<(Block<'a>, Item)>>| {
        let mut items = body.into_iter().flatten().ordered_by(|it| it.0).map(|it| it.1).collect_vec();
        let mut loops = items
            .iter_mut()
            .filter_map(|it| if let Item::Loop(l) = it { Some(l) } else { None })
            .collect_vec();
        let taken = loops
            .iter_mut()
            .map(|it| std::mem::take(*it))
            .ordered_by(|it| wording.loop_position(analysis.loops[it.index].of))
            .collect_vec();
        loops.into_iter().zip(taken).for_each(|(place, l)| *place = l);
        items
    };
    let in_loops = || {
        analysis
            .accesses
            .iter()
            .filter(|it| detail == Detail::Full && it.access.block.innermost_loop().is_some())
    };
    for (findings, placement) in in_loops().zip(analysis.placements(in_loops().map(|it| it.access))) {
        let (block, index) = (findings.access.block, findings.access.number as usize);
        let access = AccessOutline { index, lines: accesses::lines(wording, findings, placement) };
        bodies.entry(block.innermost_loop()).or_default().push((block, Item::Access(access)));
    }
    // From the end, inner loops come before their outer ones.
    for findings in analysis.loops.iter().rev() {
        let l = findings.of;
        if detail == Detail::Brief && brief::is_made_up(analysis, wording, l) {
            continue;
        }
        let describe = if detail == Detail::Brief { brief::natural_loop } else { natural_loop };
        let outline = describe(analysis, wording, findings, in_order(bodies.remove(&Some(l))));
        bodies.entry(l.parent()).or_default().push((l.header(), Item::Loop(Box::new(outline))));
    }
    in_order(bodies.remove(&None))
}

fn natural_loop<'a>(
    analysis: &Analysis<'a>,
    wording: &Wording<'a>,
    findings: &LoopFindings<'a>,
    body: Vec<Item>,
) -> LoopOutline {
    let (l, place) = (findings.of, wording.loop_place(findings.of));
    let inner = body.iter().filter_map(|item| match item {
        Item::Loop(inner) => Some(&analysis.loops[inner.index]),
        Item::Access(_) => None,
    });
    let touches = analysis
        .touches
        .iter()
        .copied()
        .filter(|it| it.block.innermost_loop() == Some(l) && it.instruction.is_told_by_touches())
        .collect_vec();
    let call = |all: &[Access<'a>]| {
        Line::from(wording.touches(all)) + "  " + Faint.span(accesses::whereabouts(wording, all[0]))
    };
    let calls = touches.chunk_by(|a, b| a.instruction == b.instruction).map(call);
    LoopOutline {
        index: l.id.index(),
        title: Strong.span(wording.loop_title(l)) + "  " + Faint.span(wording.loop_whereabouts(l)),
        is_located: place.is_some(),
        count: counts::lines(wording, findings),
        region: regions::lines(wording, analysis, findings, &inner.collect_vec()),
        iterations: concurrency::lines(wording, analysis, findings),
        overlaps: calls
            .chain(overlaps::lines(wording, findings))
            .chain(brief::bounds_checks(wording, findings))
            .collect(),
        body,
    }
}
