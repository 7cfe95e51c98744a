//! Warnings about rules that compile, and are most likely not what their author meant.

use itertools::Itertools;

use super::catalog::closest;
use super::plan::Plan;
use super::source::Source;
use super::syntax::{Mention, Rule};
use crate::files::Diagnostic;

/// Each relation with a column of the IR's names, and the signs that those start with.
const NAMES: &[(&str, &str)] = &[("call", "@"), ("function", "@"), ("value", "%@"), ("block", "%")];

pub fn of(source: &Source, plan: &Plan) -> Vec<Diagnostic> {
    let about = |rule: &Rule| {
        let built_in = rule.body.iter().filter(|it| plan.built_in(&it.name).is_some());
        built_in.filter_map(|it| missing_sign(source, it)).chain(lone_variables(source, rule)).collect_vec()
    };
    plan.outline.rules.iter().flat_map(about).collect()
}

fn missing_sign(source: &Source, mention: &Mention) -> Option<Diagnostic> {
    let (signs, (name, span)) =
        (NAMES.iter().find(|it| it.0 == mention.name)?.1, mention.texts.get(1)?.as_ref()?);
    let help = format!("names are spelled as in the IR: `\"{}{name}\"`", &signs[..1]);
    let cause = format!("no row of `{}` has the name `{name}`", mention.name);
    (!name.is_empty() && !name.starts_with(|it| signs.contains(it)))
        .then(|| source.error_with(span, &cause, "", &[help]))
}

/// The text also has the uses in format strings, which no token shows.
fn lone_variables(source: &Source, rule: &Rule) -> Vec<Diagnostic> {
    let words = source.text[rule.span.clone()].split(|it: char| !it.is_alphanumeric() && it != '_');
    let (counts, all) = (words.counts(), rule.heads.iter().chain(&rule.body));
    let variables = || {
        all.clone().flat_map(|it| it.arguments.iter().flatten()).filter(|it| rule.span.contains(&it.1.start))
    };
    let is_lone = |name: &str| {
        !name.starts_with('_') && !["true", "false"].contains(&name) && counts.get(name) == Some(&1)
    };
    let bound = rule
        .body
        .iter()
        .flat_map(|it| it.arguments.iter().flatten())
        .filter(|it| rule.span.contains(&it.1.start));
    let warning = |(name, span): &(String, _)| {
        let others = variables().map(|it| &it.0[..]).filter(|it| it != name);
        let guess =
            closest(name, others).map(|it| format!("did you mean `{it}`? If not, ")).unwrap_or_default();
        let help = format!("{guess}write `_` for a column that does not matter");
        source.error_with(span, &format!("`{name}` is used only once, so it joins nothing"), "", &[help])
    };
    bound.filter(|it| is_lone(&it.0)).map(warning).collect()
}
