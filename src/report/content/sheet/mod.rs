//! What the page shows of one function: a card for each loop, and for each access in one.

mod listing;

use std::collections::HashMap;

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;
use serde::{Deserialize, Serialize};

use super::outline::{AccessOutline, Item, LoopOutline, Outline, regions};
use super::{Grade, Line, Parts, Word};
use crate::analysis::{Analysis, Limit, LoopFindings, Movement, Proof};
use crate::explain;
use crate::model::{Access, Assumption, Value};
use crate::rules::dependences::{Blocker, Dependence, Parallelism, Undecided};
use crate::rules::reasons::Cause;
use crate::rules::regions::Hindrance;
use crate::wording::{Label, Wording, limit_phrase};
use listing::Listing;

/// Past this many lines of a function, the lists of its cards end with a number.
const MAX_LINES: usize = 3000;
/// And each list past this many.
const MAX_LISTED: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Sheet {
    pub(crate) function: Label,
    /// Each loop comes just before what lies in it.
    pub(crate) cards: Vec<Card>,
    /// What stands in for missing source.
    pub(crate) listing: String,
    /// As `explain` writes them in JSON.
    pub(crate) derivations: Option<String>,
    /// What the lists of the cards are made of.
    pub(crate) lines: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Card {
    pub kind: Word,
    /// With the kind, its exact text is what `explain` calls the subject.
    pub label: Label,
    /// That of a load's value, by which it is also known.
    pub name: String,
    /// Each heading with its lines.
    pub sections: Vec<(Word, Vec<String>)>,
    /// By heading: all of what a section has only a part of, as numbers of the sheet's lines, and how many are still left out.
    pub lists: Vec<(Word, Vec<usize>, usize)>,
    /// From 0.
    pub listed_line: usize,
    pub parent: Option<usize>,
    pub r#loop: Option<LoopFacts>,
    pub access: Option<AccessFacts>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LoopFacts {
    depth: u32,
    count: Word,
    runs: String,
    is_affine: bool,
    is_parallel: bool,
    /// Whether the verdict has an assumption that is neither proved nor a matter of clauses.
    is_conditional: bool,
    verdict: Word,
    blockers: Vec<Word>,
    obstacles: Vec<Word>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AccessFacts {
    writes: bool,
    size: Option<u64>,
    /// Innermost first.
    strides: Vec<Stride>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Stride {
    within: String,
    class: Word,
    text: Option<String>,
    bytes: Option<i32>,
}

impl Sheet {
    pub(super) fn of<'a>(
        analysis: &Analysis<'a>,
        wording: &Wording<'a>,
        outline: &Outline,
        parts: Parts<'_>,
    ) -> Self {
        let all = analysis.loops.iter().flat_map(|it| &it.concurrency.dependences);
        let ends = all.flat_map(|&it| {
            [it.source, it.sink].into_iter().dedup().map(move |end| (end, Entry::Dependence(it)))
        });
        let (listing, (cards, lines, numbers)) = (Listing::new(parts.ir), Default::default());
        let mut writer =
            Writer { analysis, wording, listing, cards, lines, numbers, by_access: ends.into_group_map() };
        writer.add_items(&outline.loops, None);
        Sheet {
            function: Label::of_function(analysis.function),
            cards: writer.cards,
            listing: writer.listing.into_text(),
            derivations: parts
                .derivations
                .then(|| explain::of_loops(analysis.function.facts, analysis.options)),
            lines: writer.lines,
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
    lines: Vec<String>,
    numbers: HashMap<Entry<'a>, usize>,
    by_access: HashMap<Access<'a>, Vec<Entry<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entry<'a> {
    Dependence(Dependence<'a>),
    Blocker(Blocker<'a>),
    Assumption(Assumption<'a>),
    Overlap(Value<'a>, Value<'a>),
}

/// Whether the limit may have cost the loop an answer.
fn concerns<'a>(limit: Limit, findings: &LoopFindings<'a>, analysis: &Analysis<'a>) -> bool {
    let (l, found) = (findings.of, &findings.concurrency);
    let own = || analysis.accesses.iter().filter(move |it| l.contains(it.access.block));
    let is_crowded =
        |it: &Dependence<'a>| it.distances.is_err_and(|it| it <= Undecided::TooManyInOneIteration);
    match limit {
        Limit::ExpressionSize | Limit::Effort => {
            let mut reasons =
                own().flat_map(|it| &it.movements).filter_map(|it| it.reason).chain(findings.reason);
            reasons.any(|it| it.cause == Cause::Limit)
        }
        Limit::LoopDepth => l.depth() >= loopfacts_core::flow::MAX_DEPTH,
        Limit::RegionSize => findings.obstacles.iter().any(|it| it.kind == Hindrance::TooLarge),
        Limit::DependencePairs => {
            found.blockers.contains(&Blocker::Unanalysed) || found.dependences.iter().any(is_crowded)
        }
        Limit::AliasPairs => l.is_leaf() && own().count() > crate::analysis::MAX_GROUP,
    }
}

fn word(it: impl Into<&'static str>) -> Word {
    Word::Borrowed(it.into())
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
        let sections = [
            ("Count", plain(&outline.count)),
            ("Region", plain(region.as_ref().unwrap_or(&outline.region))),
            ("Iterations", plain(&outline.iterations)),
            ("Dependences", Vec::new()),
            ("Overlaps", plain(&outline.overlaps)),
            (
                "Limits",
                analysis
                    .limits
                    .iter()
                    .filter(|&&it| concerns(it, findings, analysis))
                    .map(|&it| limit_phrase(it).to_owned())
                    .collect(),
            ),
        ];
        let is_cut = |heading: &str| {
            sections.iter().any(|it| it.0 == heading && it.1.iter().any(|line| line.contains(" more")))
        };
        let open = |all: &[(Assumption<'a>, Proof)]| {
            all.iter().filter(|it| !it.1.is_proved()).map(|it| Entry::Assumption(it.0)).collect_vec()
        };
        let blockers = found.blockers.iter().map(|&it| Entry::Blocker(it)).collect_vec();
        let wholes = [
            ("Region", findings.region.map(|it| open(&analysis.regions[it].assumptions)).unwrap_or_default()),
            (
                "Iterations",
                if found.verdict == Parallelism::Blocked {
                    blockers
                } else {
                    [blockers, open(&found.assumptions)].concat()
                },
            ),
            ("Dependences", found.dependences.iter().map(|&it| Entry::Dependence(it)).collect()),
            ("Overlaps", findings.may_overlap.iter().map(|&(a, b)| Entry::Overlap(a, b)).collect()),
        ];
        let wholes = wholes.into_iter().filter(|it| it.0 == "Dependences" || is_cut(it.0));
        let lists = wholes.filter_map(|(heading, all)| self.list(heading, &all)).collect();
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
            count: count.into(),
            runs: back_edges.map(|it| wording.runs(it, l)).unwrap_or_default(),
            is_affine: findings.region.is_some(),
            is_parallel: matches!(found.verdict, Parallelism::Parallel | Parallelism::Reduction),
            is_conditional: found
                .assumptions
                .iter()
                .any(|it| !it.1.is_proved() && !matches!(it.0, Assumption::Private(_))),
            verdict: word(found.verdict),
            blockers: found.blockers.iter().map(word).unique().collect(),
            obstacles: findings.obstacles.iter().map(|it| word(it.kind)).unique().collect(),
        });
        let label = wording.loop_label(l);
        let (name, listed_line) = (label.exact.clone(), self.listing.of_loop(l, &label.text));
        self.cards.push(Card {
            kind: "loop".into(),
            label,
            name,
            sections: sections.map(|it| (it.0.into(), it.1)).into(),
            lists,
            listed_line,
            parent,
            r#loop,
            access: None,
        });
    }

    fn add_access(&mut self, outline: &AccessOutline, parent: Option<usize>) {
        let (wording, findings) = (self.wording, &self.analysis.accesses[outline.index]);
        let own = findings.access;
        let dependences = self.by_access.remove(&own).unwrap_or_default();
        let lists = Vec::from_iter(self.list("Dependences", &dependences));
        let sections = vec![("Address".into(), plain(&outline.lines)), ("Dependences".into(), Vec::new())];
        let stride = |it: &Movement<'a>| Stride {
            within: wording.loop_name(it.of),
            class: word(it.class),
            text: it.stride.filter(|it| !it.is_zero()).map(|stride| wording.formula(stride, Some(it.of))),
            bytes: it.stride.and_then(|it| it.signed_constant()?.try_into().ok()),
        };
        let strides = findings.movements.iter().map(stride).collect();
        let access = Some(AccessFacts { writes: own.may_write(), size: own.size(), strides });
        let (kind, label) = (own.kind.map(word).unwrap_or_default(), wording.access_label(own));
        let (name, listed_line) =
            (own.instruction.name().to_owned(), self.listing.of_access(own, &label.text));
        self.cards.push(Card {
            kind,
            label,
            name,
            sections,
            lists,
            listed_line,
            parent,
            r#loop: None,
            access,
        });
    }

    fn list(&mut self, heading: &'static str, all: &[Entry<'a>]) -> Option<(Word, Vec<usize>, usize)> {
        let wording = self.wording;
        let number = |&entry: &Entry<'a>| {
            if !self.numbers.contains_key(&entry) && self.lines.len() < MAX_LINES {
                self.numbers.insert(entry, self.lines.len());
                self.lines.push(match entry {
                    Entry::Dependence(it) => wording.dependence(it),
                    Entry::Blocker(it) => wording.blocker(it),
                    Entry::Assumption(it) => wording.assumption(it),
                    Entry::Overlap(a, b) => format!("{} with {}", wording.name(a), wording.name(b)),
                });
            }
            self.numbers.get(&entry).copied()
        };
        let listed = all.iter().take(MAX_LISTED).filter_map(number).collect_vec();
        (!all.is_empty()).then(|| (heading.into(), listed.clone(), all.len() - listed.len()))
    }
}
