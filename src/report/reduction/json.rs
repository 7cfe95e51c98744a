//! The reduction of one function, as a line of JSON.

use itertools::Itertools;

use super::Spelling;
use crate::object::{Object, object};
use crate::reduce::{Candidate, GroupPlan, LoopReduction, Reduction, Target, Verdict};

pub fn render(function: &str, reduction: &Reduction<'_>, target: &Target, is_verbose: bool) -> String {
    let loops = reduction.loops.iter().map(|it| natural_loop(it, is_verbose)).collect_vec();
    crate::json_line(object! { function: function, target: target.name(), loops: loops })
}

fn natural_loop(LoopReduction { of, outcome }: &LoopReduction<'_>, is_verbose: bool) -> Object {
    let plan = outcome.as_ref().ok();
    object! {
        header: of.header().name(),
        rewritten: plan.is_some_and(|plan| plan.is_rewritten),
        obstacle: outcome.as_ref().err().map(<&str>::from),
        optimal: plan.map(|plan| plan.is_optimal),
        before: plan.map(|plan| plan.before),
        after: plan.map(|plan| plan.after),
        groups: plan.iter().flat_map(|plan| &plan.groups).map(|it| group(it, is_verbose)).collect_vec(),
    }
}

fn group<'a>(plan: &GroupPlan<'a>, is_verbose: bool) -> Object {
    let (group, spelling) = (plan.group, Spelling(plan.group.of));
    let formula = |candidate: &Candidate<'a>| {
        object! {
            formula: spelling.formula(group, candidate.formula),
            rule: <&str>::from(candidate.origin),
            verdict: <&str>::from(candidate.verdict),
            price: candidate.price,
        }
    };
    let uses = group.members.iter().map(|&(above, used)| {
        object! {
            value: used.value.name(),
            user: used.user.name(),
            opcode: used.user.opcode(),
            offset: spelling.immediate(group, above),
        }
    });
    let lost = plan.candidates.iter().filter(|it| it.verdict != Verdict::Chosen);
    object! {
        kind: <&str>::from(group.key.kind),
        line: spelling.line(group.key.line),
        uses: uses.collect_vec(),
        chosen: formula(&plan.chosen()),
        lost: is_verbose.then(|| lost.map(formula).collect_vec()),
    }
}
