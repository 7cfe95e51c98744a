//! The reduction of each loop, for a person.

use itertools::Itertools;
use loopfacts_core::sorting::Ordered;

use super::Spelling;
use crate::analysis::Analysis;
use crate::demangle;
use crate::reduce::{Cost, GroupPlan, INSTRUCTION, LoopReduction, Plan, Reduction, Verdict};
use crate::rules::reduction::Obstacle;
use crate::text::style::{DOUBTFUL, FAINT, GOOD, STRONG, paint};
use crate::wording::{Wording, printable};

/// A group with more uses than this shows only its first ones, unless the report is verbose.
const SHOWN_USES: usize = 4;

pub fn render<'a>(analysis: &Analysis<'a>, reduction: &Reduction<'a>, is_verbose: bool) -> String {
    let wording = Wording::new(analysis);
    let mut lines = vec![paint(STRONG, printable(&demangle(analysis.function.facts.function_name())))];
    for LoopReduction { of, outcome } in &reduction.loops {
        let place = wording.loop_place(*of).map(|place| format!("  {}", paint(FAINT, place.short())));
        let verdict = outcome.as_ref().map_or_else(|&obstacle| obstacle_phrase(obstacle), plan_phrase);
        lines.push(format!("  loop {}{}  {verdict}", of.header().name(), place.unwrap_or_default()));
        let Ok(plan) = outcome else { continue };
        plan.groups.iter().for_each(|group| add_group(&mut lines, Spelling(*of), group, is_verbose));
        lines.push(format!("    as written  {}", cost_phrase(plan.before)));
        lines.push(format!("    formulae    {}", cost_phrase(plan.after)));
    }
    lines.join("\n") + "\n\n"
}

fn obstacle_phrase(obstacle: Obstacle) -> String {
    let reason = match obstacle {
        Obstacle::SeveralLatches => "it has several latches",
        Obstacle::TooManyInstructions => "it is past the limit on instructions",
        Obstacle::StackSlots => "it counts in stack slots, if at all; run mem2reg first",
        Obstacle::NoUses => "it uses no induction expression",
        Obstacle::NoPreheader => "no code can be put on the way into it",
        Obstacle::NoRoom => "no code may stand before one of its uses",
        Obstacle::TooManyUses => "it is past the limit on uses",
        Obstacle::TooManyLoops => "it is past the limit on loops in a function",
    };
    let phrase = format!("left as it is: {reason}");
    if obstacle.is_limit() { paint(DOUBTFUL, phrase) } else { phrase }
}

fn plan_phrase(plan: &Plan<'_>) -> String {
    let (before, after) = (price(plan.before.price), price(plan.after.price));
    let search =
        if plan.is_optimal { "proved optimal".to_owned() } else { paint(DOUBTFUL, "the search hit a limit") };
    match plan.is_rewritten {
        true => format!("{}: cost {before} to {after}, {search}", paint(GOOD, "reduced")),
        false => format!("left as it is: cost {before}, against {after} for the best formulae, {search}"),
    }
}

/// In instructions for each iteration.
fn price(price: u64) -> String {
    format!("{:.2}", price as f64 / INSTRUCTION as f64)
}

fn cost_phrase(cost: Cost) -> String {
    let parts = [
        ("registers", cost.registers),
        ("recurrences", cost.recurrences),
        ("multiplies", cost.multiplies),
        ("base adds", cost.base_adds),
        ("compares", cost.compares),
        ("scale cost", cost.scale_cost),
        ("immediate cost", cost.immediate_cost),
        ("set-up", cost.setup),
        ("spills", cost.spills),
    ];
    parts.iter().filter(|part| part.1 > 0).map(|(name, count)| format!("{name} {count}")).join(", ")
}

fn add_group<'a>(lines: &mut Vec<String>, spelling: Spelling<'a>, plan: &GroupPlan<'a>, is_verbose: bool) {
    let group = plan.group;
    let shown = if is_verbose { group.members.len() } else { SHOWN_USES };
    let mut uses = group.members.iter().take(shown).map(|it| spelling.use_of(it.1)).join(", ");
    if group.members.len() > shown {
        uses += &format!(" and {} more", group.members.len() - shown);
    }

    let kind = <&str>::from(group.key.kind).replace('_', " ");
    lines.push(format!("    {kind:<10}  {}  {}", spelling.group(group), paint(FAINT, uses)));
    let candidates = plan.candidates.iter().filter(|it| is_verbose || it.verdict == Verdict::Chosen);
    for candidate in candidates.ordered_by(|it| (it.verdict, it.price)) {
        let formula = spelling.formula(group, candidate.formula);
        let fate = match candidate.verdict {
            Verdict::Chosen => "chosen".to_owned(),
            Verdict::Outpriced => format!("the loop would cost {}", price(candidate.price)),
            Verdict::Superset => "another needs only some of its registers".to_owned(),
            Verdict::Dominated => "dominated on dedicated registers".to_owned(),
        };
        let rule = <&str>::from(candidate.origin).replace('_', " ");
        let note = is_verbose.then(|| format!("  {}", paint(FAINT, format!("[{rule}: {fate}]"))));
        let mark = if candidate.verdict == Verdict::Chosen { '=' } else { ' ' };
        lines.push(format!("{:14}{mark} {formula}{}", "", note.unwrap_or_default()));
    }
}
