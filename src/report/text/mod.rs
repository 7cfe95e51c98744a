//! The text report: a function's loops as a tree, with the accesses in each.

pub mod accesses;
mod assumptions;
pub(super) mod concurrency;
pub mod counts;
pub(super) mod overlaps;
pub(super) mod regions;
mod repeats;
pub mod style;
mod summary;

use itertools::Itertools;
pub use repeats::{ToldLoops, essence};
use style::{DOUBTFUL, FAINT, STRONG, paint};
pub use summary::Summary;

use super::demangle;
use super::wording::{Wording, limit_phrase, printable};
use crate::analysis::{AccessFindings, Analysis, LoopFindings, Placement};
use crate::model::{Block, Loop};

/// What lies directly in a loop.
enum Item<'r, 'a> {
    Access(&'r AccessFindings<'a>, Placement<'a>),
    Loop(&'r LoopFindings<'a>),
}

impl<'a> Item<'_, 'a> {
    fn block(&self) -> Block<'a> {
        match self {
            Item::Access(findings, _) => findings.access.block,
            Item::Loop(findings) => findings.of.header(),
        }
    }

    fn parent(&self) -> Option<Loop<'a>> {
        match self {
            Item::Access(..) => self.block().innermost_loop(),
            Item::Loop(findings) => findings.of.parent(),
        }
    }
}

struct Tree<'r, 'a> {
    analysis: &'r Analysis<'a>,
    wording: &'r Wording<'a>,
    /// In the order of the IR.
    items: std::collections::HashMap<Option<Loop<'a>>, Vec<Item<'r, 'a>>>,
}

pub(super) fn render(analysis: &Analysis<'_>) -> String {
    let function = analysis.function;
    let wording = Wording::new(analysis);
    let mut title = paint(STRONG, printable(&demangle(function.facts.function_name())));
    title.extend(wording.function_place().map(|place| format!("  {}", paint(FAINT, place.full()))));
    if analysis.loops.is_empty() && !function.has_stray_cycle() {
        return format!("{title}  no loops\n\n");
    }

    let in_loops = || analysis.accesses.iter().filter(|it| it.access.block.innermost_loop().is_some());
    let placements = analysis.placements(in_loops().map(|it| it.access));
    let accesses = in_loops().zip(placements).map(|(findings, placement)| Item::Access(findings, placement));
    let items = accesses.chain(analysis.loops.iter().map(Item::Loop)).sorted_by_key(Item::block);
    let mut lines =
        Tree { analysis, wording: &wording, items: items.into_group_map_by(Item::parent) }.body(None);

    if wording.has_shown_counter() {
        lines.push(paint(FAINT, "#N in a formula is the iteration of loop #N, from 0."));
    }
    if function.has_stray_cycle() {
        lines.push(paint(DOUBTFUL, "not analysed:") + " a cycle that is no natural loop");
    }
    lines.extend(
        analysis.limits.iter().map(|&it| format!("{} {}", paint(DOUBTFUL, "limit hit:"), limit_phrase(it))),
    );
    format!("{title}\n  {}\n\n", lines.join("\n  "))
}

impl<'a> Tree<'_, 'a> {
    fn body(&self, of: Option<Loop<'a>>) -> Vec<String> {
        let paragraphs = self.items.get(&of).into_iter().flatten().map(|item| match *item {
            Item::Access(findings, placement) => accesses::lines(self.wording, findings, placement),
            Item::Loop(findings) => self.natural_loop(findings),
        });
        // Unoptimised code loads one thing again and again on a line.
        let paragraphs = paragraphs.collect_vec();
        let repeats = paragraphs.iter().counts();
        let with_repeats = |paragraph: &Vec<String>| {
            let mut lines = paragraph.clone();
            if let times @ 2.. = repeats[paragraph] {
                lines[0] += &paint(FAINT, format!(" ×{times}"));
            }
            lines
        };
        paragraphs.iter().unique().flat_map(with_repeats).collect()
    }

    fn natural_loop(&self, findings: &LoopFindings<'a>) -> Vec<String> {
        let (wording, l) = (self.wording, findings.of);
        let variable = wording.loop_variable(l).map(|it| format!(" over {it}")).unwrap_or_default();
        let place = wording
            .loop_place(l)
            .map_or_else(|| format!("at {}", printable(l.header().name())), |it| it.to_string());
        let title = format!(
            "{}  {}",
            paint(STRONG, format!("loop {}{variable}", wording.loop_number(l))),
            paint(FAINT, place)
        );
        let items = self.items.get(&Some(l)).into_iter().flatten();
        let inner = items
            .filter_map(|item| if let Item::Loop(inner) = *item { Some(inner) } else { None })
            .collect_vec();
        let inside = [
            counts::lines(wording, findings),
            regions::lines(wording, self.analysis, findings, &inner),
            concurrency::lines(wording, self.analysis, findings),
            self.body(Some(l)),
            overlaps::lines(wording, findings),
        ];
        let guide = paint(FAINT, "│");
        std::iter::once(title)
            .chain(inside.into_iter().flatten().map(|line| format!("{guide} {line}")))
            .collect()
    }
}
