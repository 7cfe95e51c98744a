//! What the page shows of one function: a card for each loop, and for each access in one.

use anstream::adapter::strip_str;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::listing::Listing;
use crate::Stated;
use crate::analysis::{AccessFindings, Analysis, LoopFindings, Movement, Placement};
use crate::legend::{Label, Labeller, function_label};
use crate::model::{Access, Loop};
use crate::rules::dependences::{Dependence, Parallelism};
use crate::text::{accesses, concurrency, counts, overlaps, regions};
use crate::wording::{Testing, limit_phrase};

/// Further dependences of a loop or an access are only counted.
const LISTED_DEPENDENCES: usize = 8;

pub struct Sheet {
    pub(super) function: Label,
    /// Each loop comes just before what lies in it.
    pub(super) cards: Vec<Card>,
    /// What stands in for missing source.
    pub(super) listing: String,
    /// As `explain` writes them in JSON.
    pub(super) derivations: String,
}

#[derive(Serialize)]
pub(super) struct Card {
    /// With the kind, as `explain` calls it. A load is also known by its value's name.
    #[serde(rename = "name")]
    pub place: String,
    pub kind: &'static str,
    /// Each heading with its lines.
    sections: Vec<(&'static str, Vec<String>)>,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub label: Label,
    /// From 0.
    #[serde(skip)]
    pub listed_line: usize,
    #[serde(skip)]
    pub parent: Option<usize>,
    #[serde(skip)]
    pub r#loop: Option<LoopFacts>,
    #[serde(skip)]
    pub access: Option<AccessFacts>,
}

#[derive(Clone, Serialize)]
pub(super) struct LoopFacts {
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
pub(super) struct AccessFacts {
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
    pub fn of(analysis: &Analysis<'_>, ir: Option<&str>, statements: &[Stated], derivations: String) -> Self {
        let in_loops = || analysis.accesses.iter().filter(|it| !it.movements.is_empty());
        let placed = in_loops().zip(analysis.placements(in_loops().map(|it| it.access)));
        let mut writer = Writer {
            analysis,
            labeller: Labeller::new(analysis),
            listing: Listing::new(ir),
            statements,
            loops: analysis
                .loops
                .iter()
                .sorted_by_key(|it| it.of.header())
                .into_group_map_by(|it| it.of.parent())
                .into_iter()
                .collect(),
            accesses: placed.into_group_map_by(|it| it.0.movements[0].of).into_iter().collect(),
            cards: Vec::new(),
        };
        writer.add_loops_in(None, None);
        Sheet {
            function: function_label(analysis),
            cards: writer.cards,
            listing: writer.listing.into_text(),
            derivations,
        }
    }

    /// The source files that it is about.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.cards.iter().filter_map(|it| Some(&it.label.location.as_ref()?.file[..]))
    }
}

impl Card {
    pub fn answers(&self) -> impl Iterator<Item = &String> {
        [&self.label.text].into_iter().chain(self.sections.iter().flat_map(|it| &it.1))
    }
}

struct Writer<'r, 'a> {
    analysis: &'r Analysis<'a>,
    labeller: Labeller<'r, 'a>,
    listing: Listing<'r>,
    statements: &'r [Stated],
    /// By the loop that they lie in directly.
    loops: FxHashMap<Option<Loop<'a>>, Vec<&'r LoopFindings<'a>>>,
    accesses: FxHashMap<Loop<'a>, Vec<(&'r AccessFindings<'a>, Placement<'a>)>>,
    cards: Vec<Card>,
}

impl<'a> Writer<'_, 'a> {
    fn add_loops_in(&mut self, outer: Option<Loop<'a>>, parent: Option<usize>) {
        for findings in self.loops.get(&outer).cloned().unwrap_or_default() {
            let (own, card) = (Some(self.cards.len()), self.natural_loop(findings));
            self.cards.push(Card { parent, ..card });
            for (findings, placement) in self.accesses.remove(&findings.of).unwrap_or_default() {
                let card = self.access(findings, placement);
                self.cards.push(Card { parent: own, ..card });
            }
            self.add_loops_in(Some(findings.of), own);
        }
    }

    fn card(
        &self,
        kind: &'static str,
        label: Label,
        listed_line: usize,
        sections: Vec<(&'static str, Vec<String>)>,
    ) -> Card {
        let stated = self.statements.iter().map(|it| format!("{}, by {}", it.text, it.rules)).collect();
        let plain = |lines: Vec<String>| lines.iter().map(|it| strip_str(it).to_string()).collect();
        let all = sections.into_iter().chain([("May rest on what hooks state", stated)]);
        let sections =
            all.filter(|it| !it.1.is_empty()).map(|(heading, lines)| (heading, plain(lines))).collect();
        let (place, name) = (label.exact.clone(), label.exact.clone());
        Card { place, name, kind, sections, label, listed_line, parent: None, r#loop: None, access: None }
    }

    fn natural_loop(&mut self, findings: &LoopFindings<'a>) -> Card {
        let (analysis, wording, l) = (self.analysis, &self.labeller.wording, findings.of);
        let inner = self.loops.get(&Some(l)).map_or(&[][..], Vec::as_slice);
        let sections = vec![
            ("Count", counts::lines(wording, findings)),
            ("Region", self.region(findings, inner)),
            ("Iterations", concurrency::lines(wording, analysis, findings)),
            ("Dependences", self.dependences(findings.concurrency.dependences.iter())),
            ("Overlaps", overlaps::lines(wording, findings)),
            ("Limits", analysis.limits.iter().map(|&it| limit_phrase(it).to_owned()).collect()),
        ];
        let (count, back_edges) = match (findings.count, &findings.conditional, findings.upper_bound()) {
            (Some((count, _)), ..) => ("exact", Some(count)),
            (_, Some(conditional), _) => ("conditional", Some(conditional.answer)),
            (.., Some(bound)) => ("bound", Some(bound)),
            _ => ("unknown", None),
        };
        let (more, verdict) =
            (u8::from(wording.testing(l) == Testing::AtTheBottom), findings.concurrency.verdict);
        let facts = LoopFacts {
            depth: l.depth(),
            count,
            runs: back_edges.map(|it| wording.count(it, more, l)).unwrap_or_default(),
            is_affine: findings.region.is_some(),
            is_parallel: matches!(verdict, Parallelism::Parallel | Parallelism::Reduction),
            verdict: verdict.into(),
            blockers: findings.concurrency.blockers.iter().map(Into::into).unique().collect(),
            obstacles: findings.obstacles.iter().map(|it| it.kind.into()).unique().collect(),
        };
        let label = self.labeller.natural_loop(l);
        let line = self.listing.of_loop(l, &label.text);
        Card { r#loop: Some(facts), ..self.card("loop", label, line, sections) }
    }

    /// The text report describes a region at its first loop only.
    fn region(&self, findings: &LoopFindings<'a>, inner: &[&LoopFindings<'a>]) -> Vec<String> {
        let first = findings.region.map(|number| self.analysis.regions[number].scope.first);
        let described = first.map_or(findings, |first| &self.analysis.loops[first.id.index()]);
        regions::lines(&self.labeller.wording, self.analysis, described, inner)
    }

    fn access(&mut self, findings: &AccessFindings<'a>, placement: Placement<'a>) -> Card {
        let (wording, access) = (&self.labeller.wording, findings.access);
        let around = access.loops().flat_map(|l| &self.analysis.loops[l.id.index()].concurrency.dependences);
        let is_own = |it: Access<'a>| it == access;
        let sections = vec![
            ("Address", accesses::lines(wording, findings, placement)),
            ("Dependences", self.dependences(around.filter(|it| is_own(it.source) || is_own(it.sink)))),
        ];
        let stride = |it: &Movement<'a>| Stride {
            within: wording.loop_name(it.of),
            class: it.class.into(),
            text: it.stride.filter(|it| !it.is_zero()).map(|stride| wording.formula(stride, Some(it.of))),
            bytes: it.stride.and_then(|it| it.signed_constant()?.try_into().ok()),
        };
        let facts = AccessFacts {
            writes: access.may_write(),
            size: access.size(),
            strides: findings.movements.iter().map(stride).collect(),
        };
        let label = self.labeller.access(access);
        let line = self.listing.of_access(access, &label.text);
        let card = self.card(access.kind.map_or("", Into::into), label, line, sections);
        Card { name: access.instruction.name().to_owned(), access: Some(facts), ..card }
    }

    fn dependences<'d>(&self, mut all: impl Iterator<Item = &'d Dependence<'a>>) -> Vec<String>
    where
        'a: 'd,
    {
        let listed = all.by_ref().take(LISTED_DEPENDENCES);
        let mut lines = listed
            .map(|&it| self.labeller.wording.dependence(&self.analysis.accesses, it))
            .unique()
            .collect_vec();
        lines.extend(
            Some(all.count()).filter(|&others| others > 0).map(|others| format!("and {others} more")),
        );
        lines
    }
}
