//! The questions that a case may ask about strength reduction.

use itertools::Itertools;

use super::{Answer, UNKNOWN, word};
use crate::analysis::Analysis;
use crate::reduce::{GroupPlan, Reduction, Target};
use crate::report::reduction::Spelling;

/// `rest` is the rule that `made` asks about, and then the target, which is x86-64 by default.
pub(super) fn answer<'a>(analysis: &Analysis<'a>, question: &str, header: &str, rest: &[&str]) -> Answer {
    let (rule, target) = match (question == "made", rest) {
        (false, []) => ("", "x86-64"),
        (false, &[target]) => ("", target),
        (true, &[rule]) => (rule, "x86-64"),
        (true, &[rule, target]) => (rule, target),
        _ => return Err(UNKNOWN.into()),
    };
    let target = Target::shipped(target).ok_or_else(|| format!("no shipped target is called {target}"))?;
    let loops = Reduction::of(analysis, &target).loops;
    let found = loops.into_iter().find(|it| it.of.header().name() == header);
    let reduced = found.ok_or_else(|| format!("no innermost loop has the header {header}"))?;
    let (plan, spelling) = match reduced.outcome {
        Ok(plan) => (plan, Spelling(reduced.of)),
        Err(obstacle) => return Ok(Some(word(obstacle))),
    };
    let describe = |it: &GroupPlan<'a>| match question {
        "groups" => Some(format!("{} {}", word(it.group.key.kind), spelling.group(it.group))),
        "formulae" => Some(spelling.formula(it.group, it.chosen().formula)),
        _ => {
            let made = it.candidates.iter().filter(|it| <&str>::from(it.origin) == rule);
            made.map(|made| spelling.formula(it.group, made.formula))
                .min_by_key(|text| (text.len(), text.clone()))
        }
    };
    Ok(match question {
        "reduction" => Some(if plan.is_rewritten { "reduced" } else { "kept" }.to_owned()),
        _ => Some(plan.groups.iter().filter_map(describe).join(" | ")).filter(|it| !it.is_empty()),
    })
}
