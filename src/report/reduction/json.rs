//! The reduction of one function, as a line of JSON.

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::Spelling;
use crate::analysis::Analysis;
use crate::reduce::{Candidate, Cost, GroupPlan, LoopReduction, Reduction, Target, Verdict};

#[derive(Serialize)]
struct FunctionRecord<'a> {
    function: &'a str,
    target: &'a str,
    loops: Vec<LoopRecord<'a>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct LoopRecord<'a> {
    header: &'a str,
    rewritten: bool,
    obstacle: Option<&'static str>,
    optimal: Option<bool>,
    before: Option<Cost>,
    after: Option<Cost>,
    groups: Vec<GroupRecord<'a>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct GroupRecord<'a> {
    kind: &'static str,
    line: String,
    uses: Vec<UseRecord<'a>>,
    chosen: FormulaRecord,
    lost: Option<Vec<FormulaRecord>>,
}

#[derive(Serialize)]
struct UseRecord<'a> {
    value: &'a str,
    user: &'a str,
    opcode: &'a str,
    offset: String,
}

#[derive(Serialize)]
struct FormulaRecord {
    formula: String,
    rule: &'static str,
    verdict: &'static str,
    price: u64,
}

pub fn render<'a>(
    analysis: &Analysis<'a>,
    reduction: &Reduction<'a>,
    target: &Target,
    is_verbose: bool,
) -> String {
    let record = |LoopReduction { of, outcome }: &LoopReduction<'a>| {
        let plan = outcome.as_ref().ok();
        LoopRecord {
            header: of.header().name(),
            rewritten: plan.is_some_and(|plan| plan.is_rewritten),
            obstacle: outcome.as_ref().err().map(Into::into),
            optimal: plan.map(|plan| plan.is_optimal),
            before: plan.map(|plan| plan.before),
            after: plan.map(|plan| plan.after),
            groups: plan
                .iter()
                .flat_map(|plan| &plan.groups)
                .map(|it| group_record(it, is_verbose))
                .collect(),
        }
    };
    let loops = reduction.loops.iter().map(record).collect();
    let function =
        FunctionRecord { function: analysis.function.facts.function_name(), target: target.name(), loops };
    crate::json_line(function)
}

fn group_record<'a>(plan: &GroupPlan<'a>, is_verbose: bool) -> GroupRecord<'a> {
    let (group, spelling) = (plan.group, Spelling(plan.group.of));
    let formula = |candidate: &Candidate<'a>| FormulaRecord {
        formula: spelling.formula(group, candidate.formula),
        rule: candidate.origin.into(),
        verdict: candidate.verdict.into(),
        price: candidate.price,
    };
    let uses = group.members.iter().map(|&(above, used)| UseRecord {
        value: used.value.name(),
        user: used.user.name(),
        opcode: used.user.opcode(),
        offset: spelling.immediate(group, above),
    });
    GroupRecord {
        kind: group.key.kind.into(),
        line: spelling.line(group.key.line),
        uses: uses.collect(),
        chosen: formula(&plan.chosen()),
        lost: is_verbose.then(|| {
            plan.candidates.iter().filter(|it| it.verdict != Verdict::Chosen).map(formula).collect()
        }),
    }
}
