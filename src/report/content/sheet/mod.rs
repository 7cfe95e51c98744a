//! What the page shows of one function: a card for each loop, and for each access in one.

mod listing;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use serde::Serialize;

use super::outline::{AccessOutline, Item, LoopOutline, Outline, regions};
use super::{Grade, Line};
use crate::analysis::{Analysis, Movement};
use crate::explain;
use crate::rules::dependences::{Dependence, Parallelism};
use crate::wording::{Label, Wording, limit_phrase};
use listing::Listing;

/// Further dependences of a loop or an access are only counted.
const LISTED_DEPENDENCES: usize = 8;

#[derive(Serialize)]
pub struct Sheet {
    pub(crate) function: Label,
    /// Each loop comes just before what lies in it.
    pub(crate) cards: Vec<Card>,
    /// What stands in for missing source.
    pub(crate) listing: String,
    /// As `explain` writes them in JSON.
    pub(crate) derivations: String,
}

#[derive(Serialize)]
pub struct Card {
    pub kind: &'static str,
    /// With the kind, its exact text is what `explain` calls the subject.
    pub label: Label,
    /// That of a load's value, by which it is also known.
    pub name: String,
    /// Each heading with its lines.
    pub sections: Vec<(&'static str, Vec<String>)>,
    /// From 0.
    pub listed_line: usize,
    pub parent: Option<usize>,
    pub r#loop: Option<LoopFacts>,
    pub access: Option<AccessFacts>,
}

#[derive(Clone, Serialize)]
pub struct LoopFacts {
    depth: u32,
    count: &'static str,
    runs: String,
    is_affine: bool,
    is_parallel: bool,
    verdict: &'static str,
    blockers: Vec<&'static str>,
    obstacles: Vec<&'static str>,
}

#[derive(Clone, Serialize)]
pub struct AccessFacts {
    writes: bool,
    size: Option<u64>,
    /// Innermost first.
    strides: Vec<Stride>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Serialize)]
struct Stride {
    within: String,
    class: &'static str,
    text: Option<String>,
    bytes: Option<i32>,
}

impl Sheet {
    /// `ir` is the function's text, if the input has one.
    pub(super) fn of<'a>(
        analysis: &Analysis<'a>,
        wording: &Wording<'a>,
        outline: &Outline,
        ir: Option<&str>,
    ) -> Self {
        let mut writer = Writer { analysis, wording, listing: Listing::new(ir), cards: Vec::new() };
        writer.add_items(&outline.loops, None);
        Sheet {
            function: Label::of_function(analysis.function),
            cards: writer.cards,
            listing: writer.listing.into_text(),
            derivations: explain::of_loops(analysis.function.facts, analysis.options),
        }
    }

    /// The source files that it is about.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.cards.iter().filter_map(|it| Some(&it.label.location.as_ref()?.file[..]))
    }
}

struct Writer<'r, 'a> {
    analysis: &'r Analysis<'a>,
    wording: &'r Wording<'a>,
    listing: Listing<'r>,
    cards: Vec<Card>,
}

fn plain(lines: &[Line]) -> Vec<String> {
    lines.iter().map(Line::plain).collect()
}

impl<'a> Writer<'_, 'a> {
    /// A loop's accesses come before its inner loops.
    fn add_items(&mut self, items: &[Item], parent: Option<usize>) {
        for access in items.iter().filter_map(Item::access).ordered_by(|it| it.index) {
            self.add_access(access, parent);
        }
        for item in items {
            if let Item::Loop(inner) = item {
                self.add_loop(inner, parent);
                self.add_items(&inner.body, Some(self.cards.len() - 1));
            }
        }
    }

    fn add_loop(&mut self, outline: &LoopOutline, parent: Option<usize>) {
        let (analysis, wording, findings) =
            (self.analysis, self.wording, &self.analysis.loops[outline.index]);
        let (l, found) = (findings.of, &findings.concurrency);
        // The outline describes a region at its first loop only.
        let region = findings.region.map(|number| regions::description(wording, &analysis.regions[number]));
        let sections = vec![
            ("Count", plain(&outline.count)),
            ("Region", plain(region.as_ref().unwrap_or(&outline.region))),
            ("Iterations", plain(&outline.iterations)),
            ("Dependences", self.dependences(found.dependences.clone())),
            ("Overlaps", plain(&outline.overlaps)),
            ("Limits", analysis.limits.iter().map(|&it| limit_phrase(it).to_owned()).collect()),
        ];
        let (count, back_edges) = match Grade::of(findings) {
            Grade::Exact => ("exact", findings.count.map(|it| it.0)),
            Grade::Proved | Grade::Conditional => {
                ("conditional", findings.conditional.as_ref().map(|it| it.answer))
            }
            Grade::Bound => ("bound", findings.upper_bound()),
            Grade::Unknown => ("unknown", None),
        };
        let r#loop = Some(LoopFacts {
            depth: l.depth(),
            count,
            runs: back_edges.map(|it| wording.runs(it, l)).unwrap_or_default(),
            is_affine: findings.region.is_some(),
            is_parallel: matches!(found.verdict, Parallelism::Parallel | Parallelism::Reduction),
            verdict: found.verdict.into(),
            blockers: found.blockers.iter().map(Into::into).unique().collect(),
            obstacles: findings.obstacles.iter().map(|it| it.kind.into()).unique().collect(),
        });
        let label = wording.loop_label(l);
        let (name, listed_line) = (label.exact.clone(), self.listing.of_loop(l, &label.text));
        self.cards.push(Card {
            kind: "loop",
            label,
            name,
            sections,
            listed_line,
            parent,
            r#loop,
            access: None,
        });
    }

    fn add_access(&mut self, outline: &AccessOutline, parent: Option<usize>) {
        let (wording, findings) = (self.wording, &self.analysis.accesses[outline.index]);
        let own = findings.access;
        let around = own.loops().flat_map(|l| &self.analysis.loops[l.id.index()].concurrency.dependences);
        let dependences = around.filter(|it| it.source == own || it.sink == own).copied().collect();
        let sections =
            vec![("Address", plain(&outline.lines)), ("Dependences", self.dependences(dependences))];
        let stride = |it: &Movement<'a>| Stride {
            within: wording.loop_name(it.of),
            class: it.class.into(),
            text: it.stride.filter(|it| !it.is_zero()).map(|stride| wording.formula(stride, Some(it.of))),
            bytes: it.stride.and_then(|it| it.signed_constant()?.try_into().ok()),
        };
        let strides = findings.movements.iter().map(stride).collect();
        let access = Some(AccessFacts { writes: own.may_write(), size: own.size(), strides });
        let (kind, label) = (own.kind.map_or("", Into::into), wording.access_label(own));
        let (name, listed_line) =
            (own.instruction.name().to_owned(), self.listing.of_access(own, &label.text));
        self.cards.push(Card { kind, label, name, sections, listed_line, parent, r#loop: None, access });
    }

    fn dependences(&self, all: Vec<Dependence<'a>>) -> Vec<String> {
        let (listed, others) = all.split_at(all.len().min(LISTED_DEPENDENCES));
        let more = (!others.is_empty()).then(|| format!("and {} more", others.len()));
        listed.iter().map(|&it| self.wording.dependence(it)).unique().chain(more).collect()
    }
}
